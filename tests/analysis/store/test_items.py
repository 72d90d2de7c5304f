"""The store's contract for items and layers. Every test runs on SQLite and on MongoDB."""

import os
import sqlite3

import pytest

from sidecue_analysis.analyser import MEDIA
from sidecue_analysis.document import Layer, Span, View
from sidecue_analysis.store import Item, NoSuchItem, Queue, Unavailable, open_store
from sidecue_analysis.transcript import Caption, transcript_layer
from sidecue_core.errors import SidecueError
from tests.support.archive import COUNT, VERSIONS, WORDS, add_text, states, transcript
from tests.support.needs import free_port


def test_an_item_comes_back_whole_after_reopening(store, store_location):
    odd = {"$set": 1, "a.b": [2**70, None, "nul\0"], "": {"_id": "😀"}}
    item = Item("a", "captioned-media", {"name": "News"}, odd, {"media": "/shows/a.mp4"})
    captions = transcript_layer([Caption(1, 2.5, "Good 😀 evening", "Ann")])
    assert store.add(item, [captions, Layer("marks", spans=[Span(5, 6, odd)])])
    with open_store(store_location) as again:
        assert again.item("a") == item
        document = again.document("a")
    assert document.metadata == {"name": "News", MEDIA: "/shows/a.mp4"}
    assert document.layers["transcript"] == captions
    assert document.layers["marks"].spans == [Span(5, 6, odd)]
    assert document.views["transcript"].times(0, 14) == (1, 2.5)


def test_adding_twice_makes_one_item_and_queues_nothing_again(store):
    store.queues.declare([WORDS])
    assert add_text(store, "a")
    store.queues.complete(store.queues.claim(VERSIONS, "w")[0], Layer("words"))
    assert not add_text(store, "a")
    assert (store.size(), list(store.ids()), states(store, "a")) == (1, ["a"], {"words": "done"})


def test_a_new_transcript_takes_away_the_layers_of_the_old_one(store):
    store.queues.declare([WORDS, COUNT])
    store.add(Item("a", "text"), [transcript("one two three"), Layer("given", spans=[Span(8, 13)])])
    store.queues.complete(store.queues.claim(VERSIONS, "w")[0], Layer("words", spans=[Span(8, 13)]))
    store.queues.complete(store.queues.claim(VERSIONS, "w")[0], Layer("count"))
    add_text(store, "a", "short")
    assert list(store.document("a").layers) == ["transcript"]
    assert states(store, "a") == {"words": "pending", "count": "waiting"}
    add_text(store, "a", "one two three")
    assert states(store, "a") == {"words": "pending", "count": "waiting"}


def test_a_parser_gives_metadata_but_never_a_path(store):
    store.queues.declare([Queue("transcript", "1", {"page": ["page"]})])
    store.add(Item("a", "page", {"name": "Given"}), [Layer("page", data={"body": "<p>Hi"})])
    found = {"metadata": {"name": "Parsed", "genre": "News", MEDIA: "/elsewhere"}}
    parsed = Layer("transcript", data=found, views=[View("transcript", "Hi")])
    store.queues.complete(store.queues.claim({"transcript": "1"}, "w")[0], parsed)
    assert store.document("a").metadata == {"name": "Given", "genre": "News"}


def test_flattened_results_follow_the_layers(store):
    store.queues.declare([Queue("entities", "1", {"text": ["transcript"]})])
    add_text(store, "a", "Peru")
    assert store.results("a").whole.entities == []
    linked = Layer("entities", spans=[Span(0, 4, {"id": "Q419", "name": "Peru", "type": "place"})])
    store.queues.complete(store.queues.claim({"entities": "1"}, "w")[0], linked)
    assert [entity.id for entity in store.results("a").whole.entities] == ["Q419"]
    assert store.results("a") == store.results("a")


def test_a_removed_item_is_gone_and_can_come_back(store):
    store.queues.declare([WORDS])
    add_text(store, "a")
    add_text(store, "b")
    store.remove("a")
    assert ("a" in store, store.size(), list(store.ids())) == (False, 1, ["b"])
    assert [lease.item for lease in store.queues.claim(VERSIONS, "w", count=5)] == ["b"]
    for name in ("a", "never", "no/such $id"):
        with pytest.raises(NoSuchItem):
            store.document(name)
    assert add_text(store, "a")


def test_limits_are_the_same_on_both_back_ends(store):
    with pytest.raises(SidecueError, match="the limit is 256 KiB"):
        add_text(store, "a", name="x" * 300_000)
    with pytest.raises(SidecueError, match="the limit is 15 MiB"):
        add_text(store, "a", os.urandom(15 << 20).hex())
    add_text(store, "long", "word " * 4_000_000)
    assert len(store.document("long").views["transcript"].text) == 20_000_000
    assert list(store.ids()) == ["long"]


def test_replaced_layers_take_no_room(store, store_location):
    for number in range(5):
        add_text(store, "a", f"take {number}")
        store.results("a")
    if isinstance(store_location, str):
        import pymongo

        with pymongo.MongoClient(store_location) as client:
            assert client.get_default_database().layers.count_documents({}) == 2
    else:
        assert sqlite3.connect(store_location).execute("SELECT count(*) FROM layers").fetchone() == (2,)


def test_an_archive_from_a_newer_release_is_refused(store, store_location):
    if isinstance(store_location, str):
        import pymongo

        with pymongo.MongoClient(store_location) as client:
            client.get_default_database().settings.update_one({"_id": "format"}, {"$set": {"value": "2"}})
    else:
        sqlite3.connect(store_location).execute("PRAGMA user_version = 2")
    with pytest.raises(SidecueError, match="newer Sidecue"):
        open_store(store_location)


def test_keys_open_one_queue_until_revoked(store):
    store.queues.declare([WORDS])
    key = store.keys.add("faces")
    assert (store.keys.queue_of(key), store.keys.queue_of(key + "x"), store.keys.names()) == ("faces", None, ["faces"])
    for name, cause in [("faces", "has a key already"), ("words", "own workers"), ("A b", "small letters")]:
        with pytest.raises(SidecueError, match=cause):
            store.keys.add(name)
    store.keys.revoke("faces")
    assert store.keys.queue_of(key) is None


def test_mongodb_out_of_reach_is_named_without_its_password():
    with pytest.raises(Unavailable, match="cannot be reached") as caught:
        open_store(f"mongodb://ann:secret@127.0.0.1:{free_port()}/a?serverSelectionTimeoutMS=50")
    assert "secret" not in str(caught.value)


def test_another_file_is_not_taken_for_an_archive(tmp_path):
    (tmp_path / "archive.sqlite").write_text("not a database " * 20)
    with pytest.raises(SidecueError, match=r"archive\.sqlite: damaged"):
        open_store(tmp_path / "archive.sqlite")
