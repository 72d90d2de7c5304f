import re
import time

import httpx
import pytest
from starlette.testclient import TestClient

from sidecue_server import Extension, Settings, create_app, open_broker
from sidecue_server.studio import editing, login, publishing, sessions, shows
from tests.support.studio import Operator

ROUTES = [
    (method, "/studio" + re.sub(r"{.*?}", "1", path))
    for part in (shows, editing, publishing, sessions)
    for method, path, _ in part.ROUTES
]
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


def test_a_form_carries_the_token_in_a_field_and_signs_out(operator):
    token = operator.http.headers.pop("X-CSRF-Token")
    assert operator.http.post("/logout", data={"csrf": token}).status_code == 303
    assert operator.http.get("/studio").status_code == 403


def test_a_login_ends_with_time_a_new_key_or_a_changed_cookie(tmp_path, monkeypatch):
    def client(key, **details):
        app = create_app(Settings(key), open_broker(tmp_path / f"{key}.sqlite"), [Extension(login.ROUTES)])
        return TestClient(app, "https://tv.test", follow_redirects=False, **details)

    def is_signed_in(browser, cookie):
        return browser.get("/login", headers={"Cookie": f"{login.COOKIE}={cookie}"}).status_code == 303

    old = client("old")
    reply = old.post("/login", data={"key": "old"})
    cookie = reply.cookies[login.COOKIE]
    assert "Secure" in reply.headers["set-cookie"]
    assert is_signed_in(old, cookie)
    assert not is_signed_in(client("new"), cookie)
    assert not is_signed_in(old, cookie.replace("1.", "1.9", 1))
    later = time.time() + login.LOGIN_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert not is_signed_in(old, cookie)


def test_a_browser_gets_a_refusal_as_a_page(operator):
    reply = operator.http.get("/studio/shows/gone", headers=PAGE)
    assert (reply.status_code, "<h1>That did not work</h1>" in reply.text) == (404, True)
    assert "script-src 'self';" in reply.headers["content-security-policy"]


def test_after_many_wrong_keys_the_form_asks_for_patience(tmp_path):
    app = create_app(Settings("right"), open_broker(tmp_path / "sessions.sqlite"), [Extension(login.ROUTES)])
    with TestClient(app, follow_redirects=False) as browser:
        replies = (browser.post("/login", data={"key": "wrong"}) for _ in range(1000))
        assert "too many wrong keys" in next(reply for reply in replies if reply.status_code == 429).text
