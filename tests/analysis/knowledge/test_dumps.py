import bz2
import gzip
import json
import lzma
import os
import subprocess
import sys

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st

from sidecue_analysis.knowledge import Time, dumps
from sidecue_analysis.knowledge.database import KnowledgeDatabase
from sidecue_analysis.knowledge.store import StoredKnowledge
from sidecue_analysis.knowledge.triples import read_triple
from sidecue_core.errors import SidecueError
from tests.support.needs import shared
from tests.support.wiki_fixtures import dump, item

ANN, BOB = item("Q1", "Ann Lee", P31="Q5"), item("Q2", "Bob Ray", P31="Q5")
LABEL = "<http://www.w3.org/2000/01/rdf-schema#label>"


def resource(name):
    return f"<http://dbpedia.org/resource/{name}>"


def triple(subject, predicate, value):
    return f"{resource(subject)} <http://dbpedia.org/ontology/{predicate}> {value} .\n"


@pytest.fixture
def load(tmp_path):
    store = StoredKnowledge(KnowledgeDatabase(None))

    def load(*files):
        paths = [tmp_path / f"file{number}" for number in range(len(files))]
        for path, data in zip(paths, files, strict=True):
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        dumps.import_dumps(store.database, paths, lambda message: None, load.warnings.append)
        return store

    load.warnings = []
    return load


@pytest.mark.parametrize(
    "data",
    [
        dump(ANN, BOB),
        gzip.compress(dump(ANN, BOB)),
        bz2.compress(dump(ANN, BOB)),
        lzma.compress(dump(ANN, BOB)),
        b"\xef\xbb\xbf" + dump(ANN, BOB).replace(b"\n", b"\r\n\r\n"),
        f"{json.dumps(ANN)}\n{json.dumps(BOB)}",
        json.dumps([ANN, BOB]),
        json.dumps([ANN, BOB], indent=2),
        json.dumps({"entities": {"Q1": ANN, "Q2": BOB}}, indent=2),
    ],
    ids=["plain", "gzip", "bzip2", "xz", "windows", "lines", "one line", "indented", "saved reply"],
)
def test_wikidata_in_every_wrapping(load, data):
    assert [person.name for person in load(data).of_type("person")] == ["Ann Lee", "Bob Ray"]
    assert load.warnings == []


def test_a_saved_item_imports(load):
    assert load(shared("replies/wikidata-entitydata/Q1299.json").read_bytes()).get("Q1299").type == "organisation"


def test_importing_again_replaces_an_item(load):
    store = load(dump(item("Q1", "Old Name", P19="Q8")))
    assert store.get("Q1").name == "Old Name"
    load(dump(item("Q1", "New Name", P19="Q9")))
    assert list(store.lookup(["old name", "new name"])) == ["new name"]
    assert (store.having("P19", "Q8"), store.get("Q1").items("P19")) == ([], ["Q9"])


def test_dbpedia_spread_over_files_becomes_one_entity(load):
    labels = f'{resource("Zo%C3%AB_Ray")} {LABEL} "Zo\\u00EB Ray"@en .\n{resource("Z._Ray")} {LABEL} "Z. Ray"@en .\n'
    facts = (
        "# started\n"
        + triple("Zoë_Ray", "abstract", '"She said \\"hi\\"."@en')
        + triple("Z._Ray", "wikiPageRedirects", resource("Zoë_Ray"))
        + triple("Ray", "wikiPageDisambiguates", resource("Zoë_Ray"))
        + triple("Zoë_Ray", "birthDate", '"1970-01-01"^^<http://www.w3.org/2001/XMLSchema#date>')
        + triple("Zoë_Ray", "abstract", '"Zei hoi."@nl')
    )
    load(labels)
    store = load(facts)
    zoe = store.get("https://en.wikipedia.org/wiki/Zo%C3%AB_Ray")
    assert (zoe.name, zoe.aliases, zoe.facts("P569")[0].time) == ("Zoë Ray", ["Z. Ray"], Time(1970))
    assert {language: abstract.text for language, abstract in zoe.abstracts.items()} == {"en": 'She said "hi".'}
    assert zoe.abstracts["en"].source.licence == "CC BY-SA"
    assert {key: len(found) for key, found in store.lookup(["z ray", "ray"]).items()} == {"z ray": 1}


@given(st.text())
def test_literals_read_as_rdflib_writes_them(text):
    graph = rdflib.Graph().add((rdflib.URIRef("urn:s"), rdflib.URIRef("urn:p"), rdflib.Literal(text, lang="en")))
    assert read_triple(graph.serialize(format="nt").strip()) == ("urn:s", "urn:p", text, "en")


def test_a_bad_line_is_skipped_with_its_number(load):
    store = load(dump(ANN, {"id": "Q3", "labels": 5}, BOB))
    assert len(store.of_type("person")) == 2
    assert len(load.warnings) == 1
    assert "line 3: skipped" in load.warnings[0]


def test_odd_subjects_cannot_spoil_the_knowledge(load):
    store = load("".join(triple(name, "abstract", '"Text."@en') for name in ("語" * 900, "x" * 2000)))
    assert store.get(f"dbpedia:{'語' * 900}").abstracts["en"].source.url is None
    assert "line 2: skipped: the subject is longer" in load.warnings[0]


def test_a_dump_without_its_end_is_reported(load):
    load(dump(ANN, BOB)[:-3])
    assert "may have been cut short" in load.warnings[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"name,type\nAnn,person\n", "it is neither"),
        (b"<html>\n<body>\n", "line 1: expected `<subject>"),
        (b'{"name": "x"}', "expected an entity with an `id`"),
        (b"[" * 100_000, "not Wikidata's JSON"),
        (gzip.compress(dump(*[item(f"Q{n}", f"N {n}") for n in range(5, 3000)]))[:-500], "damaged or cut short"),
    ],
    ids=["empty", "csv", "html", "other json", "nested", "cut short"],
)
def test_a_bad_file_is_refused_and_nothing_is_imported(load, data, cause):
    store = load(dump(ANN))
    with pytest.raises(SidecueError, match=cause):
        load(dump(BOB), data)
    assert list(store.get_many(["Q1", "Q2", "Q5"])) == ["Q1"]


def test_an_endless_line_is_refused(load, monkeypatch):
    monkeypatch.setattr(dumps, "MAX_LINE_BYTES", 1000)
    with pytest.raises(SidecueError, match="line 2: longer than the limit"):
        load(b"[\n" + b" " * 5000)


def test_a_killed_import_leaves_the_old_knowledge_whole(places_data, sidecue, tmp_path):
    pipe = tmp_path / "dump.json"
    os.mkfifo(pipe)
    importer = subprocess.Popen([sys.executable, "-m", "sidecue_cli", "knowledge", "import", pipe])
    try:
        with pipe.open("wb") as stream:
            # A pipe holds little, so once this is written the importer has stored several batches.
            stream.write(dump(*(item(f"Q{number}", f"Newcomer {number}") for number in range(1, 5000)))[:-3])
            stream.flush()
            assert sidecue("knowledge", "show", "Kenya").code == 0
            importer.kill()
    finally:
        importer.kill()
        importer.wait()
    assert sidecue("knowledge", "show", "Newcomer 1").code == 1
    assert "Nairobi" in sidecue("knowledge", "show", "Kenya").out


def test_the_command_counts_entities_and_names_a_missing_file(places_data, sidecue, tmp_path):
    (tmp_path / "people.json").write_bytes(dump(ANN, BOB))
    result = sidecue("knowledge", "import", tmp_path / "people.json", tmp_path / "absent.nt")
    assert (result.code, result.err) == (2, f"sidecue: {tmp_path / 'absent.nt'}: no such file\n")
    assert sidecue("knowledge", "import", tmp_path / "people.json").out.endswith("people.json: 2 entities\n")
    assert sidecue("knowledge", "show", "ann", "lee").out.startswith("Ann Lee (person, Q1)")
