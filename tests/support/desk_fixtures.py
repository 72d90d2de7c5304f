"""A server whose desk has a small archive."""

import shutil

import pytest


@pytest.fixture(scope="session")
def desk_folder(tmp_path_factory, places_folder):
    """A data folder with the analysed archive, and its index in SQLite."""
    from tests.support.desk import fill_index, fill_store

    data = shutil.copytree(places_folder, tmp_path_factory.mktemp("desk") / "data")
    fill_store(data)
    fill_index(data, data / "search.sqlite")
    return data


def _serve(folder, data, env=None):
    from tests.support.servers import Server
    from tests.support.studio import Operator

    with Server(folder, data, ["serve", "--no-studio-worker", "--no-archive-worker"], env) as server:
        yield Operator(server)
    assert "Traceback" not in server.log(), server.log()


@pytest.fixture(scope="session")
def journalist(tmp_path_factory, desk_folder):
    """An operator who has signed in. Tests keep to drafts and shows of their own."""
    yield from _serve(tmp_path_factory.mktemp("desk-server"), desk_folder)


@pytest.fixture
def solr_journalist(tmp_path, desk_folder, solr_url):
    """The same archive, with Solr for its only index."""
    from tests.support.desk import fill_index

    left_out = shutil.ignore_patterns("search.*", "desk.*", "studio", "sessions*", "*.lock")
    data = shutil.copytree(desk_folder, tmp_path / "solr-data", ignore=left_out)
    fill_index(data, solr_url)
    yield from _serve(tmp_path / "server", data, {"SIDECUE_SEARCH": solr_url})
