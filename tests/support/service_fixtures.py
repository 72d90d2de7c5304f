"""Real services. SIDECUE_TEST_MONGODB and SIDECUE_TEST_SOLR name running ones; otherwise those on PATH are started."""

import os

import pytest

from tests.support.needs import program
from tests.support.services import MongoDB, Solr, Valkey, mongodb_database, solr_core


def _running(variable, service, name, folders):
    if os.environ.get(variable):
        yield os.environ[variable].rstrip("/")
    else:
        with service(program(name), folders.mktemp(name)) as started:
            yield started.url


@pytest.fixture(scope="session")
def mongodb_server(tmp_path_factory):
    yield from _running("SIDECUE_TEST_MONGODB", MongoDB, "mongod", tmp_path_factory)


@pytest.fixture
def mongodb_url(mongodb_server):
    """An empty database, as SIDECUE_STORE names it."""
    with mongodb_database(mongodb_server) as url:
        yield url


@pytest.fixture(scope="session")
def solr_server(tmp_path_factory):
    yield from _running("SIDECUE_TEST_SOLR", Solr, "solr", tmp_path_factory)


@pytest.fixture(scope="session")
def shared_solr_core(solr_server):
    with solr_core(solr_server) as url:
        yield url


@pytest.fixture
def solr_url(shared_solr_core):
    """An empty core, as SIDECUE_SEARCH names it."""
    import httpx

    everything = {"delete": {"query": "*:*"}}
    httpx.post(f"{shared_solr_core}/update?softCommit=true", json=everything, timeout=120).raise_for_status()
    return shared_solr_core


@pytest.fixture(scope="session")
def valkey_server(tmp_path_factory):
    with Valkey(program("valkey-server", "redis-server"), tmp_path_factory.mktemp("valkey")) as server:
        yield server


@pytest.fixture
def valkey(valkey_server):
    """An empty, running Valkey, with `url`, `stop(kill=False)`, `start()` and `restart(kill=False)`."""
    if valkey_server.process.poll() is not None:
        valkey_server.start()
    assert valkey_server.command(b"FLUSHALL") == b"+OK"
    return valkey_server
