"""Knowledge that is built once a run: the places alone, and the places with both shared files.

`*_knowledge` is open and must not be written to. `*_data` fills this test's own data folder, for commands.
"""

import os
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.needs import shared

SHARED_DUMPS = ("knowledge/wikidata-slice.json.gz", "knowledge/dbpedia-abstracts.nt.gz")


def _quiet(message):
    pass


def _build(folder, dumps=()):
    from sidecue_analysis.knowledge.dumps import import_dumps
    from sidecue_analysis.knowledge.library import open_database

    with closing(open_database(folder, _quiet)) as database:
        if dumps:
            import_dumps(database, dumps, _quiet, pytest.fail)
    return folder


def _copy(source, target):
    target.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source / "knowledge.sqlite", target / "knowledge.sqlite")
    return target


def _open(folder):
    from sidecue_analysis.knowledge import open_knowledge

    with closing(open_knowledge(folder, _quiet)) as knowledge:
        yield knowledge


def _own_copy(source):
    folder = _copy(source, Path(os.environ["SIDECUE_DATA"]))
    yield folder
    for file in folder.glob("knowledge.sqlite*"):  # Copies for a whole run would fill the disk.
        file.unlink()


@pytest.fixture(scope="session")
def places_folder(tmp_path_factory):
    return _build(tmp_path_factory.mktemp("places"))


@pytest.fixture(scope="session")
def full_folder(tmp_path_factory, places_folder):
    dumps = [shared(name) for name in SHARED_DUMPS]
    return _build(_copy(places_folder, tmp_path_factory.mktemp("full")), dumps)


@pytest.fixture(scope="session")
def places_knowledge(places_folder):
    yield from _open(places_folder)


@pytest.fixture(scope="session")
def full_knowledge(full_folder):
    yield from _open(full_folder)


@pytest.fixture
def places_data(own_settings, places_folder):
    yield from _own_copy(places_folder)


@pytest.fixture
def full_data(own_settings, full_folder):
    yield from _own_copy(full_folder)
