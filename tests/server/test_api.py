import argparse
import json
import re

import jsonschema
import pytest
from starlette.testclient import TestClient

from sidecue_cli.app import build_parser
from sidecue_cli.extensions import extensions
from sidecue_core.errors import SidecueError
from sidecue_core.track import MAX_TRACK_BYTES, write_track
from sidecue_server import Settings, create_app, open_broker
from sidecue_server.api import API
from tests.support.needs import ROOT
from tests.support.peers import SHOW


@pytest.fixture
def api(shared_server):
    return shared_server


def refusal(reply):
    assert reply.json().keys() == {"code", "message"}
    return reply.status_code, reply.json()["code"]


def test_every_route_that_names_a_key_refuses_the_wrong_ones(api):
    session, show, headers = api.start_session(), api.add_show(SHOW), {"X-Forwarded-For": ""}
    checked = 0
    for path, methods in API.openapi.items():
        for method, about in methods.items():
            wrong = [None, "wrong"] + [session.key] * (about["security"] == [{"operator": []}])
            for key in wrong if about["security"] else []:
                headers["X-Forwarded-For"] = f"203.0.114.{checked}"
                url = (
                    path.format(session=session.code, show=show, code="NONE", viewer="none")
                    + f"?key={api.operator_key}"
                )
                expected = (404, "unknown_show") if about["operationId"] == "get_show" else (401, "bad_key")
                expected = (401, "unknown_token") if about["security"] == [{"viewer": []}] else expected
                assert refusal(api.request(method, url, key, headers=headers)) == expected, (method, path)
                checked += 1
    assert checked > 30


def test_a_chosen_session_id_ignores_case_and_is_taken_once(nodes):
    reply = nodes[0].request("POST", "/api/sessions", json={"session": "Late-Show_1"})
    assert (reply.status_code, reply.json()["session"]) == (201, "Late-Show_1")
    assert refusal(nodes[-1].request("POST", "/api/sessions", json={"session": "LATE-show_1"})) == (409, "taken")
    assert nodes[-1].request("GET", "/api/sessions/late-show_1", reply.json()["host_key"]).json()["show"] is None
    assert "Late-Show_1" in [one["session"] for one in nodes[-1].request("GET", "/api/sessions").json()["sessions"]]
    assert refusal(nodes[0].request("POST", "/api/sessions", json={"show": "none"})) == (404, "unknown_show")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "truncated"),
        ("[]", "object"),
        ('{"session": "a/b"}', "letters"),
        ('{"session": ""}', "letters"),
        ('{"options": {"dealy": 1}}', "dealy"),
        ('{"options": {"delay": 301}}', "300"),
        ('{"options": {"clip": [9, 3]}}', "clip"),
        ('{"options": {"max_lag": 121}}', "120"),
        ('{"options": {"max_lag": 5, "speed_points": true}}', "false lag"),
        ('{"options": {"starts_at": 1767225600}}', "milliseconds"),
        ('{"options": {"starts_at": 9767225600000}}', "400 days"),
        ('{"options": {"breaks": [[60, 30]]}}', "starts_at"),
        pytest.param('{"x": ' + "[" * 60_000, "nested|truncated", id="deep"),
    ],
)
def test_a_bad_request_names_its_cause(api, body, cause):
    reply = api.request("POST", "/api/sessions", content=body)
    assert refusal(reply) == (400, "bad_request")
    assert re.search(cause, reply.json()["message"])


def test_a_bad_track_is_refused_with_its_line(api):
    reply = api.request("POST", "/api/shows", content=write_track(SHOW).replace('"answer":2', '"answer":7'))
    assert refusal(reply) == (400, "bad_request")
    assert "line 11, cue 'q2'" in reply.json()["message"]
    script = {"media": "javascript:alert(1)"}
    assert refusal(api.request("POST", "/api/shows", content=write_track(SHOW), params=script)) == (400, "bad_request")


def test_a_body_past_its_limit_is_refused_with_or_without_a_length(api):
    assert refusal(api.request("POST", "/api/sessions", content=iter([b" " * 40_000] * 2))) == (413, "too_large")
    assert refusal(api.request("POST", "/api/shows", content=b" " * (MAX_TRACK_BYTES + 1))) == (413, "too_large")


def test_unknown_routes_and_methods_give_json(api):
    assert refusal(api.request("GET", "/api/nothing")) == (404, "not_found")
    assert refusal(api.request("PUT", "/api/sessions")) == (405, "method_not_allowed")
    assert refusal(api.request("GET", "/api/sessions/NOBODY/results")) == (404, "unknown_session")


def test_another_origin_may_use_the_api_and_responses_are_locked_down(api):
    asking = {"Origin": "https://tv.example", "Access-Control-Request-Method": "GET"}
    reply = api.http.options(
        "/api/sessions/A/cues.vtt", headers=asking | {"Access-Control-Request-Headers": "authorization"}
    )
    assert (reply.status_code, reply.headers["access-control-allow-origin"]) == (200, "*")
    refused = api.http.get("/api/shows", headers=asking).headers
    assert (refused["access-control-allow-origin"], refused["cache-control"]) == ("*", "no-store")
    assert "default-src 'none'" in refused["content-security-policy"]
    assert "access-control-allow-origin" not in api.http.get("/metrics", headers=asking).headers


def test_replies_fit_the_openapi_description_and_the_manual_has_every_route(stage_on, api):
    series = api.request("POST", "/api/series").json()["series"]
    stage = stage_on([api], series=series)
    stage.ask(stage.host(), "q1", {(phone := stage.phone()): 1})
    names = {"session": stage.session.code, "show": stage.get().json()["show"]["id"], "code": series}
    described, checked = api.http.get("/openapi.json").json()["paths"], 0
    manual = (ROOT / "docs/http-api.md").read_text()
    for path, methods in API.openapi.items():
        assert all(f"`{method.upper()} {path}`" in manual for method in methods), path
        content = described[path].get("get", {}).get("responses", {}).get("200", {}).get("content", {})
        if "application/json" in content:
            key = phone.welcome["token"] if path.startswith("/api/join") else api.operator_key
            jsonschema.validate(
                api.request("GET", path.format(**names), key).json(), content["application/json"]["schema"]
            )
            checked += 1
    assert checked == 15


def test_the_openapi_description_and_the_router_have_the_same_routes(tmp_path):
    args = build_parser().parse_args(["serve", "--data", str(tmp_path)], argparse.Namespace(worker=0))
    app = create_app(Settings("k" * 16), open_broker(tmp_path / "sessions.sqlite"), extensions(args))
    with TestClient(app) as client:
        paths = client.get("/openapi.json").json()["paths"]
    served = {(method, route.path_format) for route in app.routes for method in getattr(route, "methods", ["GET"])}
    described = {(method.upper(), path) for path, item in paths.items() for method in item}
    assert {route for route in served if route[0] != "HEAD"} == described


def test_a_key_that_can_be_guessed_is_refused_in_any_asgi_server():
    with pytest.raises(SidecueError, match="at least 16"):
        Settings("1391")


def test_the_openapi_description_has_every_api_route_with_its_keys(server):
    described = server.http.get("/openapi.json").json()
    operations = {(method, path): one for path, item in described["paths"].items() for method, one in item.items()}
    keys = {route: [name for way in one["security"] for name in way] for route, one in operations.items()}
    assert {name for names in keys.values() for name in names} == set(described["components"]["securitySchemes"])
    assert len({one["operationId"] for one in operations.values()}) == len(operations)
    assert keys["get", "/join/{session}"] == keys["get", "/ws/{session}"] == keys["get", "/static/{path}"] == []
    assert keys["get", "/api/search"] == ["analyser", "operator"]
    assert keys["post", "/api/leases/{lease}/result"] == ["analyser"]
    claim = operations["post", "/api/queues/{queue}/claim"]["requestBody"]["content"]["application/json"]["schema"]
    assert claim["required"] == ["version"]
    for (method, path), names in keys.items():
        if names and (method, path) != ("get", "/api/shows/{show}"):
            assert server.http.request(method, path).status_code == (403 if "login" in names else 401), path


def test_results_span_pages_of_viewers(stage_on, nodes):
    stage = stage_on(nodes)
    for number in range(260):
        stage.phone(name=f"V{number}").close()
    assert list(stage.scores()) == [f"V{number}" for number in range(260)]
    assert stage.get("/viewers.csv").text.count("\n") == 261
    listed = stage.get("/viewers").json()
    assert (len(listed["viewers"]), listed["more"]) == (200, True)
    assert [one["name"] for one in stage.get("/viewers?name=v259").json()["viewers"]] == ["V259"]


def test_metrics_count_and_logs_are_json_without_secrets(stage_on, server):
    stage = stage_on([server])
    phone = stage.phone(name="Ada Lovelace")
    stage.ask(stage.host(), "q1", {phone: 1})
    assert phone.answer("q2", 1) == "not_open"
    server.request("GET", f"/api/sessions/{stage.session.code}/results?key={stage.session.key}")
    names = ("viewers", "screens", "sessions", "answers_total", "errors_total")
    assert [server.metric(f"sidecue_{name}") for name in names] == [1] * 5
    manual = (ROOT / "docs/deployment.md").read_text()
    assert all(name in manual for name in re.findall(r"TYPE (sidecue_\w+)", server.http.get("/metrics").text))
    assert server.stop() == 0
    lines = [json.loads(line) for line in server.log().splitlines()]
    assert "/api/sessions/{session}/results" in [line.get("route") for line in lines]
    stored = b"".join(path.read_bytes() for path in server.data.glob("sessions.*")).decode("latin-1")
    for secret in server.operator_key, stage.session.key, phone.welcome["token"]:
        assert secret not in server.log() + server.printed() + stored
    assert "Lovelace" not in server.log()
