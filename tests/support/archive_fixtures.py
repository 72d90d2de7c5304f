"""An empty store and an empty index, on each of their back ends."""

from contextlib import closing

import pytest


class Clock:
    def __init__(self):
        self.now = 1_800_000_000.0

    def __call__(self):
        return self.now


@pytest.fixture
def store_clock():
    return Clock()


@pytest.fixture(params=["sqlite", "mongodb"])
def store_location(request, tmp_path):
    return tmp_path / "archive.sqlite" if request.param == "sqlite" else request.getfixturevalue("mongodb_url")


@pytest.fixture
def store(store_location, store_clock):
    from sidecue_analysis.store import open_store

    with open_store(store_location, store_clock) as opened:
        yield opened


@pytest.fixture
def sqlite_store(tmp_path):
    from sidecue_analysis.store import open_store

    with open_store(tmp_path / "archive.sqlite") as opened:
        yield opened


@pytest.fixture(params=["sqlite", "solr"])
def index_location(request, tmp_path):
    return tmp_path / "search.sqlite" if request.param == "sqlite" else request.getfixturevalue("solr_url")


@pytest.fixture
def index(index_location):
    from sidecue_analysis.search import open_index

    with closing(open_index(index_location)) as opened:
        yield opened
