"""The documented nginx configuration, on a real nginx."""

import contextlib
import re
import ssl
from urllib.parse import urljoin

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.needs import free_port
from tests.support.peers import SHOW, Peer


def test_a_show_runs_over_tls_under_a_prefix_and_idles_past_the_proxys_timeout(start_server, nginx, tmp_path):
    port = free_port()
    server = start_server("serve", "--public-url", f"https://127.0.0.1:{port}/quiz", "--heartbeat", 1)
    url = nginx(server, tls=True, timeout="4s", port=port)
    trust = ssl.create_default_context(cafile=tmp_path / "nginx-0/fullchain.pem")
    with httpx.Client(
        verify=trust, trust_env=False, headers={"Authorization": f"Bearer {server.operator_key}"}
    ) as http:
        started = http.post(f"{url}/api/sessions", json={"show": server.add_show(SHOW)}).json()
        assert started["join_url"] == f"{url}/join/{started['session']}"
        links = re.findall(r'(?:src|href)="([^"#?]+\.(?:js|css))"', http.get(started["join_url"]).text)
        assert links
        assert {http.get(urljoin(started["join_url"], link)).status_code for link in links} == {200}
        served = server.metric("sidecue_responses_total", status=200)
        assert {http.get(f"{url}/static/css/base.css").status_code for _ in range(20)} == {200}
        assert server.metric("sidecue_responses_total", status=200) - served < 10
        assert http.get(f"{url}/metrics").status_code == 403
        for path in "quiz/metrics", "quiz/%6detrics", "quiz/quiz/metrics":
            assert http.get(f"{url}/{path}").status_code == 404

    with contextlib.closing(Peer(url, started["session"], ssl=trust).hello("viewer")) as phone:
        # A socket that the server does not ping, because it never says hello, shows that nginx's timeout has passed.
        with contextlib.closing(Peer(url, started["session"], ssl=trust)) as unpinged, pytest.raises(ConnectionClosed):
            unpinged.socket.recv(60)
        with contextlib.closing(Peer(url, started["session"], ssl=trust)) as host:
            host.hello("host", key=started["host_key"]).seek(301)
            assert phone.answer("q1", 1) == "ack"
    assert unpinged.socket.close_code == 1006


def test_a_proxy_may_pass_the_prefix_on(start_server, nginx):
    server = start_server("serve", "--public-url", "http://tv.example/quiz/")
    url, session = nginx(server, keep_prefix=True), server.start_session()
    with httpx.Client(trust_env=False) as http:
        assert {http.get(f"{url}/{path}").status_code for path in ("", "healthz", f"join/{session.code}")} == {200}
        assert http.get(f"{url}/api/shows", headers={"Origin": url}).headers["access-control-allow-origin"] == "*"
    with contextlib.closing(Peer(url, session.code)) as phone:
        assert phone.hello("viewer").welcome["session"] == session.code
