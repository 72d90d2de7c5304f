"""The compose file and its proxy, as far as they run without a container engine."""

import contextlib
import json
import os
import ssl
import subprocess

import httpx
import pytest

from sidecue_cli.app import build_parser
from tests.support.needs import ROOT, free_port, program
from tests.support.peers import SHOW, Peer
from tests.support.servers import until


def compose(**settings):
    words = [program("docker-compose"), "-f", ROOT / "deploy/compose.yaml", "config", "--format", "json"]
    return subprocess.run(words, env={"PATH": os.environ["PATH"], **settings}, capture_output=True, text=True)


def test_only_the_proxy_is_published_and_only_it_is_trusted():
    services = json.loads(compose(SIDECUE_DOMAIN="quiz.example").stdout)["services"]
    node, proxy = services["sidecue"], services["proxy"]
    assert "ports" not in node
    assert node["environment"]["SIDECUE_PUBLIC_URL"] == "https://quiz.example"
    assert proxy["networks"]["default"]["ipv4_address"] in str(
        build_parser().parse_args(node["command"]).trusted_proxies
    )


def test_a_missing_domain_is_asked_for():
    assert "Set SIDECUE_DOMAIN" in compose().stderr


@pytest.fixture
def caddy(start_server, tmp_path):
    """The server, the proxy's URL, and a context that trusts the proxy's own certificate."""
    executable, port = program("caddy"), free_port()
    url = f"https://127.0.0.1:{port}"
    server = start_server("serve", "--public-url", url)
    site = (ROOT / "deploy/Caddyfile").read_text().replace("sidecue:8000", f"127.0.0.1:{server.port}")
    local = "admin off\nskip_install_trust\nlocal_certs\nauto_https disable_redirects\ndefault_bind 127.0.0.1"
    (tmp_path / "Caddyfile").write_text(f"{{\n{local}\n}}\n{site}")
    settings = {"SIDECUE_DOMAIN": f"127.0.0.1:{port}", "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}

    def answers():
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{url}/healthz", verify=False, trust_env=False).status_code == 200

    with subprocess.Popen([executable, "run"], cwd=tmp_path, env=settings) as proxy:
        try:
            until(answers)
            yield server, url, ssl.create_default_context(cafile=tmp_path / "caddy/pki/authorities/local/root.crt")
        finally:
            proxy.kill()


def test_a_show_runs_through_caddy_over_tls(caddy):
    server, url, trust = caddy
    with httpx.Client(verify=trust, trust_env=False) as http:
        key = {"Authorization": f"Bearer {server.operator_key}"}
        started = http.post(f"{url}/api/sessions", json={"show": server.add_show(SHOW)}, headers=key).json()
        assert started["join_url"] == f"{url}/join/{started['session']}"
        for path in "metrics", "/metrics", "%6detrics", "metrics/":
            assert http.get(f"{url}/{path}").status_code == 403
    with (
        contextlib.closing(Peer(url, started["session"], ssl=trust).hello("viewer")) as phone,
        contextlib.closing(Peer(url, started["session"], ssl=trust)) as host,
    ):
        host.hello("host", key=started["host_key"]).seek(301)
        assert phone.answer("q1", 1) == "ack"
