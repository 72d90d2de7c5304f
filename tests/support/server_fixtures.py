"""Real server processes on free loopback ports. tests/support/servers.py has their methods."""

import pytest


@pytest.fixture
def start_server(tmp_path):
    """Start `sidecue WORDS…`, by default `serve`. Each is killed after the test, which fails if one logged a crash."""
    from tests.support.servers import Server

    servers = []

    def start(*words, env=None, **details):
        servers.append(Server(tmp_path / f"server-{len(servers)}", tmp_path / "data", words, env, **details))
        return servers[-1].start()

    yield start
    for server in servers:
        server.kill()
    for server in servers:
        assert "Traceback" not in server.log(), server.log()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    """One server for all the tests that only start sessions on it. It saves each of them a second."""
    from tests.support.servers import Server

    folder = tmp_path_factory.mktemp("server")
    with Server(folder, folder / "data") as server:
        yield server


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture
def nginx(tmp_path):
    """`nginx(server)` runs the configuration in docs/deployment.md, and returns its URL, which ends in `/quiz`."""
    from tests.support.servers import Nginx

    proxies = []

    def start(server, **details):
        proxies.append(Nginx(tmp_path / f"nginx-{len(proxies)}", server, **details))
        return proxies[-1].start().url

    yield start
    for proxy in proxies:
        proxy.stop()


@pytest.fixture(scope="session")
def shared_nodes(tmp_path_factory):
    """Two servers on a Valkey of their own."""
    from tests.support.needs import program
    from tests.support.servers import Server
    from tests.support.services import Valkey

    folder = tmp_path_factory.mktemp("nodes")
    with (
        Valkey(program("valkey-server", "redis-server"), folder / "valkey") as broker,
        Server(folder / "a", folder / "a", ["serve", "--broker", broker.url]) as first,
        Server(folder / "b", folder / "b", ["serve", "--broker", broker.url]) as second,
    ):
        yield [first, second]


@pytest.fixture(params=["sqlite", "valkey"])
def nodes(request):
    """Runs a test on each back end: one server on SQLite, then two on Valkey."""
    found = request.getfixturevalue("shared_server" if request.param == "sqlite" else "shared_nodes")
    servers = found if isinstance(found, list) else [found]
    before = [len(server.log()) for server in servers]
    yield servers
    for server, length in zip(servers, before, strict=True):
        assert "Traceback" not in server.log()[length:], server.log()[length:]


@pytest.fixture
def stage_on():
    """`stage_on(servers, cues, **options)` starts a session, whose connections are closed after the test."""
    from tests.support.peers import Stage

    stages = []

    def start(*arguments, **options):
        stages.append(Stage(*arguments, **options))
        return stages[-1]

    yield start
    for stage in stages:
        stage.close()
