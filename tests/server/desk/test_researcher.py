import json
import shutil
from contextlib import closing, nullcontext

import pytest

from sidecue_analysis.search import open_index
from sidecue_core import SidecueError
from sidecue_server.desk.researcher import Researcher, Sources
from tests.support.archive import add_text
from tests.support.needs import INPUTS, free_port
from tests.support.web import off_the_loop

WORDS = "Dredgers are deepening the harbour channel for larger tankers."


def researcher(folder, knowledge, index):
    return Researcher(Sources(folder, folder / "archive.sqlite", index, "index", lambda: nullcontext(knowledge)), print)


def test_a_podcast_plays_from_its_address_and_lists_and_removed_items_are_left_out(
    tmp_path, sqlite_store, places_knowledge
):
    podcast = {"@type": "AudioObject", "name": "Dredging", "contentUrl": "https://radio.example/1.mp3"}
    add_text(sqlite_store, "podcast", f"Dredging\n{WORDS}", **podcast)
    add_text(sqlite_store, "front", WORDS, **{"@type": "CollectionPage"})
    add_text(sqlite_store, "removed", WORDS)
    with closing(open_index(tmp_path / "search.sqlite")) as index:
        index.update([sqlite_store.results(item) for item in sqlite_store.ids()])
    sqlite_store.remove("removed")
    found = json.loads(researcher(tmp_path, places_knowledge, tmp_path / "search.sqlite").suggest(WORDS))["related"]
    assert found["articles"] == []
    assert [(one["media"], one["cue"]["text"]) for one in found["moments"]] == [(podcast["contentUrl"], WORDS)]


def indexed(folder, knowledge, store):
    with closing(open_index(folder / "search.sqlite")) as index:
        index.update([store.results(item) for item in store.ids()])
    return researcher(folder, knowledge, folder / "search.sqlite")


def test_a_story_from_several_sources_is_suggested_once(tmp_path, sqlite_store, places_knowledge):
    for item, name in ("wire", "Dredging"), ("paper", "Dredging"), ("comment", "A deeper port"):
        add_text(sqlite_store, item, f"{name}\n\n{WORDS}", name=name, publisher=item)
    found = json.loads(indexed(tmp_path, places_knowledge, sqlite_store).suggest(WORDS))["related"]
    assert sorted(one["title"] for one in found["articles"]) == ["A deeper port", "Dredging"]


@pytest.mark.parametrize(
    ("words", "excerpt"),
    [
        ("harbour", ["Dredgers are deepening the ", "harbour", " channel for larger tankers."]),
        ("tankers", ["Dredgers are deepening the harbour channel for larger ", "tankers", "."]),
        ("mud", [WORDS]),
    ],
)
def test_an_excerpt_repeats_neither_the_headline_nor_the_description(
    tmp_path, sqlite_store, places_knowledge, words, excerpt
):
    add_text(sqlite_store, "story", f"Mud & the harbour\n\n{WORDS}", name="Mud & the harbour", description=WORDS)
    found = indexed(tmp_path, places_knowledge, sqlite_store).search(json.dumps({"text": words}).encode())
    assert [one["excerpt"] for one in json.loads(found)["results"]] == [excerpt]


def test_a_posts_cue_is_headed_by_its_account(tmp_path, sqlite_store, places_knowledge):
    add_text(sqlite_store, "post", WORDS, name=WORDS[:20], publisher="Harbour Watch", **{"@type": "SocialMediaPosting"})
    (post,) = json.loads(indexed(tmp_path, places_knowledge, sqlite_store).suggest(WORDS))["related"]["posts"]
    assert (post["cue"]["title"], post["cue"]["text"]) == ("Harbour Watch", WORDS)


def test_names_still_come_while_the_index_is_down(tmp_path, places_knowledge):
    desk = researcher(tmp_path, places_knowledge, f"http://127.0.0.1:{free_port()}/solr/sidecue")
    found = json.loads(desk.suggest("The rains came early to Kenya."))
    assert [one["name"] for one in found["names"]] == ["Kenya"]
    assert "Solr cannot be reached" in found["problem"]


def test_a_recording_that_is_added_twice_is_kept_once(tmp_path, places_knowledge):
    desk = researcher(tmp_path, places_knowledge, tmp_path / "search.sqlite")
    for _ in range(2):
        (item,) = json.loads(desk.add_file(shutil.copy(INPUTS / "c608.mov", tmp_path / "x.mov"), "Voyage.mov"))["items"]
    assert [desk.media(item)] == list(map(str, (tmp_path / "desk" / "media").iterdir()))
    assert [(one.name, one.share) for one in desk.archive_state().additions] == [("Voyage.mov", 0)]


def test_a_private_address_is_fetched_only_for_an_admin(tmp_path, places_knowledge, web):
    with pytest.raises(SidecueError, match="a private address"):
        off_the_loop(researcher(tmp_path, places_knowledge, tmp_path / "search.sqlite").add_address, web.url, False)
    assert web.log == []
