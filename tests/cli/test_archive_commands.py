"""The archive's commands, with the real analysers."""

import json

import pytest

from sidecue_analysis.store import Queue, open_store
from tests.support.needs import free_port
from tests.support.services import solr_core

SHOW = """1
00:00:05,000 --> 00:00:09,000
Good evening. Tonight we are in Nairobi, the capital of Kenya.

2
00:00:09,000 --> 00:00:14,500
The coffee harvest is the best that farmers here have seen.
"""


@pytest.fixture
def files(tmp_path):
    (tmp_path / "show.srt").write_text(SHOW)
    (tmp_path / "article.txt").write_text("Farmers in Peru expect that the coffee harvest will be late this year.")
    return tmp_path / "show.srt", tmp_path / "article.txt"


@pytest.fixture(params=["embedded", "services"])
def back_ends(request, monkeypatch):
    if request.param == "services":
        monkeypatch.setenv("SIDECUE_STORE", request.getfixturevalue("mongodb_url"))
        monkeypatch.setenv("SIDECUE_SEARCH", request.getfixturevalue("solr_url"))


def test_from_files_to_search_and_export(sidecue, back_ends, places_data, files, tmp_path):
    def search(*words):
        return json.loads(sidecue("search", *words, "--json").out)

    show, article = sidecue("ingest", *files, "--source", "Channel One", "--date", "20 Jan 2015").out.split()
    assert sidecue("ingest", files[0]).out.split() == [show]
    assert [(hit["id"], hit["title"]) for hit in search("nairobi")["hits"]] == [(show, "show")]
    assert "No worker has seen" in sidecue("status").out

    assert sidecue("worker", "--until-idle").code == 0
    status = json.loads(sidecue("status", "--json").out)
    assert {"entities", "segments"} <= {queue["name"] for queue in status["queues"] if queue["counts"]["done"] == 2}
    assert all(queue["counts"]["done"] == sum(queue["counts"].values()) for queue in status["queues"])
    found = search("coffee", "--filter", "entity=Kenya", "--facets")
    assert [hit["segments"][0]["link"] for hit in found["hits"]] == ["#t=5,14.5"]
    assert [found["facets"][facet][0]["value"] for facet in ("source", "date", "language")] == [
        "Channel One",
        "2015-01",
        "en",
    ]
    assert [hit["id"] for hit in search("--similar", show)["hits"]] == [article]
    assert "#t=5,14.5  " in sidecue("search", "-coffee").out

    assert sidecue("export", show, "-o", tmp_path / "show.xmi").err == ""
    assert b"Sentence" in (tmp_path / "TypeSystem.xml").read_bytes()
    assert sidecue("ingest", tmp_path / "show.xmi").out.split() == [show]
    assert json.loads(sidecue("status", "--json").out) == status

    assert sidecue("remove", article).code == 0
    assert search("coffee")["total"] == 1
    assert sidecue("index", "rebuild").out == "Items in the index: 1\n"
    assert search("--filter", "entity=Nairobi")["total"] == 1


def test_an_items_own_glossary_links_its_names(sidecue, places_data, tmp_path):
    (tmp_path / "a.txt").write_text("The farmers met Wanjiru Kamau at the mill, and she thanked them.")
    (tmp_path / "names.csv").write_text("name,type,description\nWanjiru Kamau,person,She runs the mill.\n")
    sidecue("ingest", tmp_path / "a.txt", "--glossary", tmp_path / "names.csv")
    queues = "language,tokens,cased,sentences,names,keyphrases,roles,entities"
    assert sidecue("worker", "--until-idle", "--only", queues).code == 0
    assert json.loads(sidecue("search", "--filter", "entity=Wanjiru Kamau", "--json").out)["total"] == 1
    assert "sentiment" not in sidecue("status").out


def test_a_bad_file_does_not_stop_the_others(sidecue, files, tmp_path):
    result = sidecue("ingest", tmp_path / "absent.srt", *files)
    assert (result.code, len(result.out.split())) == (2, 2)
    assert result.err == f"sidecue: {tmp_path / 'absent.srt'}: cannot be read: No such file or directory\n"


def test_status_shows_failures_until_they_are_retried(sidecue, files, tmp_path):
    item = sidecue("ingest", files[1]).out.strip()
    with open_store(tmp_path / "data/archive.sqlite") as store:
        store.queues.declare([Queue("faces", "1", {"*": []}, outside=True)])
        store.queues.fail(store.queues.claim({"faces": "1"}, "w")[0], "no\npicture", retry=False)
    assert f"  {item} (article): no picture" in sidecue("status").out
    assert "faces  failed" in sidecue("status", item).out
    assert sidecue("queue", "retry", "faces").out == "Queued again: 1\n"
    assert "faces  pending" in sidecue("status", item).out
    assert sidecue("queue", "drop", "faces").code == 0
    assert "faces" not in sidecue("status").out


def test_the_solr_schema_may_be_set_up_twice(sidecue, solr_server, monkeypatch):
    with solr_core(solr_server) as url:
        monkeypatch.setenv("SIDECUE_SEARCH", url)
        assert sidecue("index", "setup").out.startswith("Added ")
        assert sidecue("index", "setup").out == "The schema is up to date.\n"
    result = sidecue("search", "word")
    assert (result.code, "solr create -c" in result.err) == (2, True)


def test_ingest_works_with_solr_down_and_search_says_so(sidecue, files, monkeypatch):
    monkeypatch.setenv("SIDECUE_SEARCH", f"http://ann:secret@127.0.0.1:{free_port()}/solr/items")
    assert sidecue("ingest", files[0]).code == 0
    result = sidecue("search", "coffee")
    assert (result.code, result.err.count("\n"), "secret" in result.err) == (2, 1, False)
    assert "Solr cannot be reached" in result.err


@pytest.mark.parametrize(
    ("settings", "words", "message"),
    [
        ({"SIDECUE_STORE": "postgres://db/x"}, "status", "SIDECUE_STORE: expected a URL such as mongodb://"),
        ({"SIDECUE_SEARCH": "http://127.0.0.1:1/solr"}, "search x", "expected a core's URL"),
        ({}, "ingest a.txt --date 01/02/2015", "--date: '01/02/2015' could have its day or its month first"),
        ({}, "ingest a.mp4 b.mp4 --subtitles a.srt", "--subtitles: these go with one video"),
        ({}, "export nothing -o a.xmi", "the archive has no item 'nothing'"),
        ({}, "search --filter Kenya", "expected a filter such as entity=Kenya"),
        ({}, "queue retry faces", "there is no queue 'faces'"),
        ({}, "keys add", "expected `keys add NAME`"),
    ],
)
def test_bad_input_is_one_message(sidecue, monkeypatch, settings, words, message):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    result = sidecue(*words.split())
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err
