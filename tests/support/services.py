"""Real MongoDB, Solr and Valkey on free loopback ports, for the tests, the benchmarks and `.ci/services`."""

import contextlib
import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

from tests.support.needs import free_port

START_SECONDS = 240


class Service:
    """One server process. It keeps its port and its files when it is stopped and started again."""

    def __init__(self, program, folder):
        self.program = Path(program)
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.process = None

    def environment(self):
        return {}

    def launch(self):
        with (self.folder / "output.log").open("ab") as log:
            self.process = subprocess.Popen(
                [str(word) for word in [self.program, *self.arguments()]],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | self.environment(),
                start_new_session=True,
            )
        return self

    def wait(self):
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if self.ready():
                    return self
            time.sleep(0.1)
        self.stop(kill=True)
        output = (self.folder / "output.log").read_text(errors="replace")
        raise RuntimeError(f"{self.program.name} did not start:\n{output[-2000:]}")

    def start(self):
        return self.launch().wait()

    def stop(self, kill=False):
        """End the server, in good order or as a crash would."""
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL if kill else signal.SIGTERM)
            self.process.wait()

    def restart(self, kill=False):
        self.stop(kill)
        self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop(kill=True)


class Valkey(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def arguments(self):
        return ["--bind", "127.0.0.1", "--port", self.port, "--dir", self.folder, "--appendonly", "yes", "--save", ""]

    def command(self, line):
        with socket.create_connection(("127.0.0.1", self.port), timeout=30) as connection:
            connection.sendall(line + b"\r\n")
            return connection.recv(100).strip()

    def ready(self):
        return self.command(b"PING") == b"+PONG"


class MongoDB(Service):
    @property
    def url(self):
        return f"mongodb://127.0.0.1:{self.port}"

    def arguments(self):
        address = ["--bind_ip", "127.0.0.1", "--port", self.port, "--nounixsocket"]
        return ["--dbpath", self.folder, *address, "--wiredTigerCacheSizeGB", "1"]

    def ready(self):
        socket.create_connection(("127.0.0.1", self.port), timeout=30).close()
        return True


class Solr(Service):
    """Solr as conda-forge lays it out. With `cloud`, it is one SolrCloud node with its own ZooKeeper."""

    def __init__(self, program, folder, cloud=False):
        super().__init__(program, folder)
        self.cloud = cloud
        self.prefix = self.program.parent.parent
        configsets = self.prefix / "libexec/apache-solr/server/solr/configsets"
        if not (self.folder / "configsets").exists():
            shutil.copytree(configsets / "_default", self.folder / "configsets/_default", copy_function=shutil.copyfile)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/solr"

    def arguments(self):
        mode = [] if self.cloud else ["--user-managed"]
        return ["start", "-f", *mode, "--force", "-p", self.port, "-m", "1g", "--solr-home", self.folder]

    def environment(self):
        return {
            "SOLR_JAVA_HOME": str(self.prefix / "lib/jvm"),
            "SOLR_HOST_BIND": "127.0.0.1",
            "SOLR_HOST_ADVERTISE": "127.0.0.1",
            "SOLR_LOGS_DIR": str(self.folder),
            "SOLR_PID_DIR": str(self.folder),
            "STOP_PORT": str(free_port()),
        }

    def ready(self):
        return "solr_home" in _get(f"{self.url}/admin/info/system")


def _get(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=120) as reply:
        return json.load(reply)


def make_solr_core(server, name):
    """The URL of a core with Solr's default configuration, as `solr create` would make it."""
    home = Path(_get(f"{server}/admin/info/system")["solr_home"])
    if not (home / name).exists():
        shutil.copytree(home / "configsets/_default", home / name)
        _get(f"{server}/admin/cores?action=CREATE&name={name}&instanceDir={name}")
    for _ in range(START_SECONDS * 10):  # After a restart, Solr answers before its cores are loaded.
        with contextlib.suppress(OSError):
            _get(f"{server}/{name}/schema/name")
            break
        time.sleep(0.1)
    return f"{server}/{name}"


@contextlib.contextmanager
def solr_core(server):
    """The URL of a new core."""
    name = f"test_{secrets.token_hex(4)}"
    url = make_solr_core(server, name)
    try:
        yield url
    finally:
        _get(f"{server}/admin/cores?action=UNLOAD&core={name}&deleteInstanceDir=true")


@contextlib.contextmanager
def mongodb_database(server):
    """The URL of a new database."""
    import pymongo

    name = f"test_{secrets.token_hex(4)}"
    try:
        yield f"{server}/{name}"
    finally:
        with pymongo.MongoClient(server) as client:
            client.drop_database(name)
