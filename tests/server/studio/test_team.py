import re
import secrets
from contextlib import closing

import pytest
from redis import Redis

from sidecue_server.studio.accounts import ROLES, Accounts
from sidecue_server.studio.extension import ENDPOINTS
from tests.support.peers import Peer
from tests.support.servers import until
from tests.support.studio import Operator, edit

PASSWORD = "a long enough password"


@pytest.fixture
def member(operator):
    """`member(role)` has signed in with a new account, which is removed afterwards."""
    names = []

    def add(role):
        names.append(name := f"Ada {secrets.token_hex(3)}")
        operator.call("POST", "/studio/team", data={"name": name, "role": role, "password": PASSWORD})
        signed_in = Operator(operator.server, name=name, password=PASSWORD)
        signed_in.name = name
        return signed_in

    yield add
    for name in names:
        operator.http.post("/studio/team/remove", data={"name": name})


@pytest.mark.parametrize("role", ["host", "editor"])
def test_a_role_is_refused_just_the_routes_above_it(member, role):
    http = member(role).http
    for one in ENDPOINTS:
        reply = http.request(one.method, "/studio" + re.sub(r"{.*?}", "1", one.path))
        assert ("your role does not allow" in reply.text) == (ROLES.index(one.role) > ROLES.index(role)), one


def test_an_editor_publishes_a_host_goes_on_air_and_neither_manages_the_team(member):
    editor, host = member("editor"), member("host")
    show = editor.add_show()
    editor.change(show, {"cue:a": edit(0, 9)})
    assert editor.publish(show).status_code == 204
    assert "#key=" in host.http.get(f"/studio/sessions/{host.start_session(show, 1)}").text
    assert f"<bdi>{editor.name}</bdi></strong> published version 1" in editor.http.get(f"{show}/history").text
    refusals = [
        host.http.post(f"{show}/draft", json=[]),
        host.http.get("/desk"),
        editor.http.post(f"{show}/delete"),
        editor.http.post("/studio/team/change", data={"name": editor.name, "role": "admin"}),
    ]
    assert [reply.json()["code"] for reply in refusals] == ["forbidden"] * 4


def test_a_new_role_holds_at_once_and_removal_ends_logins_for_good(operator, member):
    ada = member("admin")
    operator.call("POST", "/studio/team/change", data={"name": ada.name, "role": "host", "password": ""})
    assert (ada.http.get("/studio").status_code, ada.http.get("/studio/team").status_code) == (200, 403)
    operator.call("POST", "/studio/team/remove", data={"name": ada.name})
    operator.call("POST", "/studio/team", data={"name": ada.name, "role": "admin", "password": PASSWORD})
    assert ada.http.get("/studio").json()["code"] == "signed_out"


@pytest.mark.parametrize("how", ["page", "command", "password"])
def test_a_members_console_link_ends_with_their_account(operator, member, sidecue, how):
    ada, bo, server = member("host"), member("host"), operator.server
    show = operator.add_show()
    operator.change(show, {"cue:a": edit(0, 9)})
    operator.publish(show)
    code = ada.start_session(show, 1)
    keys = [re.search(r"#key=(\w+)", one.http.get(f"/studio/sessions/{code}").text)[1] for one in (ada, bo, operator)]
    consoles = [Peer(server.url, code).hello("console", key=key) for key in keys]
    if how == "command":
        assert sidecue("accounts", "remove", ada.name, "--data", server.data).code == 0
    else:
        form = {"name": ada.name, "role": "host", "password": "another long password"}
        operator.call("POST", "/studio/team/" + ("remove" if how == "page" else "change"), data=form)
    assert consoles[0].closing() == ("bad_key", 4401)
    mistyped = keys[1].split("_")[0] + "_" + keys[0].split("_")[1]
    replies = [server.request("GET", f"/api/sessions/{code}", key).status_code for key in (*keys, mistyped)]
    assert replies == [401, 200, 200, 401]
    consoles[1].send("hold")
    consoles[2].expect("state", held=True)
    for console in consoles:
        console.close()


def test_a_members_key_works_and_ends_on_a_machine_that_has_no_accounts(shared_nodes):
    studio, other = shared_nodes
    operator = Operator(studio)
    operator.call("POST", "/studio/team", data={"name": "Ada", "role": "host", "password": PASSWORD})
    ada, show = Operator(studio, name="Ada", password=PASSWORD), operator.add_show()
    operator.change(show, {"cue:a": edit(0, 9)})
    operator.publish(show)
    code = ada.start_session(show, 1)
    key = re.search(r"#key=(\w+)", ada.http.get(f"/studio/sessions/{code}").text)[1]
    with closing(Peer(other.url, code).hello("host", key=key)) as player:
        operator.call("POST", "/studio/team/remove", data={"name": "Ada"})
        assert other.request("GET", f"/api/sessions/{code}", key).status_code == 401
        assert player.closing() == ("bad_key", 4401)
    with Redis.from_url(studio.words[studio.words.index("--broker") + 1]) as broker:
        assert broker.delete("sidecue:revoked")  # As when it is restored from an older snapshot.
        until(lambda: broker.exists("sidecue:revoked"))
    assert other.request("GET", f"/api/sessions/{code}", key).status_code == 401


def test_changing_ones_password_needs_the_old_one_and_ends_ones_logins(member):
    ada = member("host")
    assert ada.http.post("/studio/password", data={"current": "a guess", "password": "x" * 12}).status_code == 403
    ada.call("POST", "/studio/password", data={"current": PASSWORD, "password": "e\u0301" * 12})
    assert ada.http.get("/studio").status_code == 403
    assert Operator(ada.server, name=ada.name.upper(), password="é" * 12).http.get("/studio").status_code == 200


def test_the_command_manages_accounts_and_stores_only_hashes(sidecue, tmp_path):
    def accounts(*words, typed=PASSWORD):
        return sidecue("accounts", *words, "--data", tmp_path, stdin=f"{typed}\n")

    for words in ("add", "Ada"), ("add", "Bo", "--role", "host"), ("add", "Cy"), ("remove", "cy"):
        assert accounts(*words).code == 0
    accounts("role", "ada", "--role", "admin")
    accounts("password", "Bo", typed="another long password")
    assert accounts("list").out == "Ada\tadmin\nBo\thost\n"
    refusals = [accounts("add", " ADA"), accounts("add", "Di", typed="short"), accounts("remove", "Cy")]
    for refused, cause in zip(refusals, ["has that name already", "10 to 200", "no account named 'Cy'"], strict=True):
        assert (refused.code, cause in refused.err) == (2, True)
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("studio/*"))
    assert (b"$argon2id$" in stored, b"password" in stored) == (True, False)
    held = Accounts(tmp_path)
    assert held.has_password(held.named("Bo"), "another long password")
    held.close()


def test_a_host_cannot_read_a_draft_on_paper_or_through_the_search(member):
    editor, host = member("editor"), member("host")
    show = editor.add_show("Xylo night")
    editor.change(show, {"cue:a": edit(0, 9, kind="quiz", question="Who wins Zorbo?", options=["A", "B"], answer=1)})
    assert ["Zorbo" in one.http.get(f"{show}/paper").text for one in (editor, host)] == [True, False]
    assert [len(one.call("GET", "/studio/shows?q=zorbo")) for one in (editor, host)] == [1, 0]
    assert len(host.call("GET", "/studio/shows?q=xylo")) == 1
