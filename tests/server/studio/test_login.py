import hmac
import re
import time
from contextlib import ExitStack, closing

import httpx
import pytest
from starlette.testclient import TestClient

from sidecue_server import Settings, create_app, open_broker
from sidecue_server.studio import login
from sidecue_server.studio.accounts import Accounts
from sidecue_server.studio.extension import ENDPOINTS
from tests.support.studio import Operator

ROUTES = [(one.method, "/studio" + re.sub(r"{.*?}", "1", one.path)) for one in ENDPOINTS]
KEY = "a key of enough length"
PAGE = {"Accept": "text/html"}


@pytest.fixture
def stranger(studio_server):
    with httpx.Client(base_url=studio_server.url, trust_env=False, verify=False) as client:
        yield client


def test_every_route_needs_the_login(stranger):
    assert {stranger.request(*route).json()["code"] for route in ROUTES} == {"signed_out"}


@pytest.mark.parametrize("token", ["", "wrong", "of another login"])
def test_every_change_needs_the_logins_own_token(operator, studio_server, token):
    other = Operator(studio_server).http.headers["X-CSRF-Token"]
    operator.http.headers["X-CSRF-Token"] = other if token == "of another login" else token
    changes = [route for route in [*ROUTES, ("POST", "/logout")] if route[0] != "GET"]
    assert {operator.http.request(*route).json()["code"] for route in changes} == {"bad_token"}


def test_signing_in_leads_back_to_the_page_that_was_asked_for(stranger, studio_server):
    form = stranger.get("/studio/sessions", headers=PAGE, follow_redirects=True)
    refused = stranger.post(form.url, data={"key": "a guess"})
    assert (refused.status_code, "not the operator’s key" in refused.text, len(stranger.cookies)) == (403, True, 0)
    welcomed = stranger.post(form.url, data={"key": f" {studio_server.operator_key}\n"})
    assert welcomed.headers["location"] == "./studio/sessions"
    assert {"HttpOnly", "SameSite=lax"} <= set(welcomed.headers["set-cookie"].split("; "))
    assert studio_server.operator_key not in welcomed.headers["set-cookie"]


@pytest.mark.parametrize("onward", ["//tv.example", "https://tv.example", "/\\tv.example", "studio/../..", "a\r\nb"])
def test_signing_in_leads_to_no_other_site(operator, onward):
    assert operator.http.get("/login", params={"next": onward}).headers["location"] == "./studio"


def test_a_refused_token_comes_back_with_the_present_one(operator):
    token, operator.http.headers["X-CSRF-Token"] = operator.http.headers["X-CSRF-Token"], "of an earlier login"
    assert operator.http.post("/studio/shows").headers["X-CSRF-Token"] == token


def test_a_form_carries_the_token_in_a_field_and_signing_out_ends_copies_of_the_cookie(operator, stranger):
    token, cookie = operator.http.headers.pop("X-CSRF-Token"), operator.http.cookies[login.COOKIE]
    assert operator.http.post("/logout", data={"csrf": token}).status_code == 303
    assert operator.http.get("/studio").status_code == 403
    assert stranger.get("/studio", headers={"Cookie": f"{login.COOKIE}={cookie}"}).status_code == 403


def test_a_program_uses_the_operators_key_and_finds_every_route_in_openapi(studio_server):
    asked = {"details": {"title": "By a script"}}
    assert studio_server.request("POST", "/studio/shows", json=asked).status_code == 201
    assert studio_server.request("POST", "/studio/shows", "a guess", json=asked).status_code == 401
    described = studio_server.http.get("/openapi.json").json()
    for one in ENDPOINTS:
        operation = described["paths"][f"/studio{one.path}"][one.method.lower()]
        assert {name for way in operation["security"] for name in way} <= set(
            described["components"]["securitySchemes"]
        )
    ids = [operation["operationId"] for item in described["paths"].values() for operation in item.values()]
    assert len(ids) == len(set(ids))


@pytest.fixture
def client(tmp_path):
    """`client(key, folder)` is a browser at a server that has the login alone."""
    with ExitStack() as stack:

        def start(key=KEY, folder="data"):
            (tmp_path / folder).mkdir(exist_ok=True)
            broker = open_broker(tmp_path / f"{key}-{folder}.sqlite")
            app = create_app(Settings(key), broker, [login.login_extension(tmp_path / folder)])
            return stack.enter_context(TestClient(app, "https://tv.test", follow_redirects=False))

        yield start


def is_signed_in(browser, cookie):
    return browser.get("/login", headers={"Cookie": f"{login.COOKIE}={cookie}"}).status_code == 303


def test_a_login_ends_with_time_a_new_key_or_a_changed_cookie(client, monkeypatch):
    old = client()
    reply = old.post("/login", data={"key": KEY})
    cookie = reply.cookies[login.COOKIE]
    assert "Secure" in reply.headers["set-cookie"]
    assert is_signed_in(old, cookie)
    assert not is_signed_in(client(f"another {KEY}"), cookie)
    assert not is_signed_in(old, cookie.replace("2.", "2.9", 1))
    later = time.time() + login.LOGIN_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert not is_signed_in(old, cookie)


def test_knowing_the_key_does_not_make_a_cookie(client):
    server, elsewhere = client(), client(folder="other")
    assert not is_signed_in(server, elsewhere.post("/login", data={"key": KEY}).cookies[login.COOKIE])
    text = f"1.{int(time.time()) + 60}.{'0' * 32}"
    assert not is_signed_in(server, f"{text}.{hmac.digest(KEY.encode(), f'login {text}'.encode(), 'sha256').hex()}")


def test_forged_cookies_count_as_wrong_keys_but_a_stale_one_only_once(client):
    browser = client()
    for _ in range(150):
        is_signed_in(browser, "2.1.a..stale")
    assert browser.post("/login", data={"key": "wrong"}).status_code == 403
    for number in range(150):
        is_signed_in(browser, f"2.1.a..{number}")
    assert 429 in {browser.post("/login", data={"key": "wrong"}).status_code for _ in range(5)}


def test_a_browser_gets_a_refusal_as_a_page(operator):
    reply = operator.http.get("/studio/shows/gone", headers=PAGE)
    assert (reply.status_code, "<h1>That did not work</h1>" in reply.text) == (404, True)
    assert "script-src 'self';" in reply.headers["content-security-policy"]


def test_after_many_wrong_keys_the_form_asks_for_patience_yet_the_right_key_works(client):
    browser = client()
    replies = (browser.post("/login", data={"key": "wrong"}) for _ in range(1000))
    assert "too many wrong keys" in next(reply for reply in replies if reply.status_code == 429).text
    assert browser.post("/login", data={"key": KEY}).status_code == 303


def test_wrong_passwords_lock_out_neither_a_neighbour_nor_the_owners_browser(client, tmp_path):
    browser = client()
    with closing(Accounts(tmp_path / "data")) as accounts:
        for name in "Ada", "Bo":
            accounts.add(name, "editor", f"the password of {name}")

    def sign_in(name, password, device=""):
        browser.cookies.clear()
        return browser.post("/login", data={"name": name, "password": password}, headers={"Cookie": device})

    device = f"{login.DEVICE_COOKIE}={sign_in(' ADA', 'the password of Ada').cookies[login.DEVICE_COOKIE]}"
    for name in "Ada", "Nobody":
        assert [sign_in(name, "a guess").status_code for _ in range(11)] == [403] * 10 + [429]
    assert sign_in("Ada", "the password of Ada").status_code == 429
    assert sign_in("Ada", "the password of Ada", device).status_code == 303
    assert sign_in("Bo", "the password of Bo").status_code == 303
