import sqlite3
import time
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import Raw
from msgspec.json import decode, encode

from sidecue_core.errors import SidecueError
from sidecue_server.live.records import RefusedError
from sidecue_server.studio import jobs
from sidecue_server.studio.drafts import Change
from sidecue_server.studio.jobs import Findings, Outcome
from sidecue_server.studio.library import Library
from sidecue_server.studio.records import Details
from tests.support.screens import card, quiz
from tests.support.studio import edit


@pytest.fixture
def library(tmp_path):
    with closing(Library(tmp_path)) as opened:
        yield opened


@pytest.fixture
def show(library):
    return library.create(Details("Tonight"))


def change(key, value, stamp=0):
    return Change(key, stamp, Raw(encode(value)))


def generate(library, show, cues, spares=()):
    library.jobs.enqueue(show)
    library.jobs.finish(library.jobs.claim()[1], Outcome(list(cues), list(spares), Findings(), None, []))


def titles(library, show):
    return [cue.body["title"] for cue in library.drafts.cues(show)]


def test_generating_again_replaces_only_what_was_not_touched(library, show):
    generate(library, show, [card("kept", 0, 9), card("rejected", 10, 19), card("old", 20, 29), card("gone", 30, 39)])
    edits = [change("cue:kept", edit(0, 9, title="Mine")), change("cue:rejected", edit(10, 19, "rejected"))]
    library.drafts.apply(show, [*edits, change("cue:own", edit(50, 59))])
    generate(library, show, [card("rejected", 10, 19), card("old", 20, 29, title="New"), card("fresh", 40, 49)])
    assert titles(library, show) == ["Mine", "New", "Fresh", "Own"]


def test_a_new_cue_that_lands_on_an_edited_one_is_only_suggested(library, show):
    generate(library, show, [card("there", 20, 29)])
    library.drafts.apply(show, [change("cue:own", edit(0, 25))])
    generate(library, show, [card("new", 5, 15), card("there", 20, 29)], [quiz("q", 100, 115)])
    assert titles(library, show) == ["Own", "There"]
    assert [one.key for one in library.drafts.suggestions(show, 90, None)] == ["cue:q", "cue:new"]
    assert [one.key for one in library.drafts.suggestions(show, 90, "card")] == ["cue:new"]


@pytest.mark.parametrize(("until", "start"), [(25, 39), (200, 5)])
def test_a_glossarys_card_takes_the_next_free_place_or_else_overlaps(library, show, until, start):
    library.drafts.apply(show, [change("cue:own", edit(0, until))])
    hero = card("hero", 5, 15, entity={"id": "glossary:hero"})
    for _ in range(2):
        generate(library, show, [hero, card("lost", 15, 24), card("next", 30, 39)])
        assert [cue.start for cue in library.drafts.cues(show) if cue.id == "hero"] == [start]
        assert library.jobs.findings(show).displaced[0] == "Lost"


def test_an_unfinished_cue_is_stored_as_typed_and_never_airs(library, show):
    half = edit(0, 9, "unfinished", kind="quiz", question="Which", options=["One", ""])
    library.drafts.apply(show, [change("cue:a", half)])
    generate(library, show, [card("a", 0, 9)])
    assert (decode(library.drafts.entries(show)[1][0].edit), library.drafts.cues(show)) == (half, [])


def test_the_second_of_two_tabs_is_told_and_stores_nothing(library, show):
    stamps, _ = library.drafts.apply(show, [change("cue:a", edit(0, 9, title="First"))])
    late = [change("cue:b", edit(10, 19)), change("cue:a", edit(0, 9, title="Second"))]
    _, (conflict,) = library.drafts.apply(show, late)
    assert (conflict.stamp, decode(conflict.edit)["body"]["title"]) == (stamps["cue:a"], "First")
    assert titles(library, show) == ["First"]


def test_a_repeated_request_is_no_conflict_and_no_change(library, show):
    changes = [change("cue:a", edit(0, 9)), change("shift", 2)]
    assert library.drafts.apply(show, changes) == library.drafts.apply(show, changes) == ({"cue:a": 1, "shift": 1}, [])
    assert library.get(show).revision == 1


def test_the_shift_moves_cues_and_their_evidence_and_cuts_at_the_start(library, show):
    said = {"text": "Hello.", "start": 18, "end": 19.5}
    generate(library, show, [card("lost", 0, 9), card("cut", 9, 15), card("moved", 20, 29, evidence=said)])
    library.drafts.apply(show, [change("shift", -10)])
    library.add_cue(show, card("added", 40, 45))
    cues = library.drafts.cues(show)
    assert [(cue.id, cue.start, cue.end) for cue in cues] == [("cut", 0, 5), ("moved", 10, 19), ("added", 40, 45)]
    assert cues[1].body["evidence"] == {"text": "Hello.", "start": 8, "end": 9.5}


def test_an_added_cue_awaits_review_and_replaces_none(library, show):
    library.add_cue(show, quiz("q", 0, 15))
    assert library.drafts.counts()[show] == {"open": 1}
    with pytest.raises(RefusedError, match="has that cue already"):
        library.add_cue(show, card("q", 20, 30))
    with pytest.raises(RefusedError, match="no such show"):
        library.add_cue("gone", card("c", 20, 30))


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("cue:a", edit(9, 9), "must end after it starts"),
        ("cue:a", edit(0, 9, title=" "), "not a valid card"),
        ("cue:a", edit(0, 9, kind="quiz", question="Why?", options=["a", "b"], answer=2), "options count from 0 to 1"),
        ("cue:a", edit(0, 9, "maybe"), "verdict"),
        ("cue:a", edit(0, 9, url="javascript:void(0)"), "url"),
        ("cue:a", edit(0, 9, more="x" * 600_000), "limit of 512 KiB"),
        ("cue:a", edit(0, 9, "unfinished", options=7), "options"),
        ("cue:a", edit(0, 9) | {"unplaced": True}, "no start yet"),
        ("cue:a-->b", edit(0, 9), "cannot hold `-->`"),
        ("shift", 1e9, "<= 360000"),
        ("name:Q1", {"to": "Q2"}, "was"),
        ("colour", 1, "expected a cue, a name or the shift"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_edit_is_named_and_stores_nothing(library, show, key, value, cause):
    with pytest.raises(SidecueError, match=cause):
        library.drafts.apply(show, [change("cue:fine", edit(0, 9)), change(key, value)])
    assert library.drafts.entries(show) == (0, [])


def test_only_a_kept_correction_reaches_later_shows_until_it_is_undone(library, show):
    kept, once = ({"was": "Paris", "to": to, "name": None, "keep": keep} for to, keep in (("Q2", True), (None, False)))
    stamps, _ = library.drafts.apply(show, [change("name:Q1", kept), change("name:Q3", once)])
    assert library.get(show).job.state == "queued"
    assert library.drafts.corrections(show) == {"Q1": "Q2", "Q3": None}
    assert library.drafts.corrections(library.create(Details("Later"))) == {"Q1": "Q2"}
    library.drafts.apply(show, [change("name:Q1", None, stamps["name:Q1"])])
    assert library.drafts.corrections(library.create(Details("Later still"))) == {}


def test_a_run_that_was_overtaken_stores_nothing(library, show):
    library.jobs.enqueue(show)
    _, lease = library.jobs.claim()
    assert library.jobs.claim() is None
    library.jobs.enqueue(show)
    library.jobs.finish(lease, Outcome([card("stale", 0, 9)], [], Findings(), None, []))
    assert (library.jobs.renew(lease), titles(library, show), library.get(show).job.state) == (False, [], "queued")


def test_a_job_whose_worker_keeps_dying_fails(library, show, monkeypatch):
    library.jobs.enqueue(show)
    claims = []
    for _ in range(jobs.MAX_ATTEMPTS + 1):
        claims.append(library.jobs.claim())
        monkeypatch.setattr(time, "time", lambda later=time.time() + jobs.LEASE_SECONDS + 1: later)  # noqa: B008
    assert [claim and claim[0] for claim in claims] == [show, show, show, None]
    assert "died 3 times" in library.get(show).job.note


def test_a_library_from_a_newer_release_is_refused(library, tmp_path):
    with closing(sqlite3.connect(tmp_path / "studio/studio.sqlite")) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(SidecueError, match=r"studio\.sqlite: written by a newer Sidecue"):
        Library(tmp_path)


IDS = st.sampled_from("abc")
STEPS = st.one_of(
    st.tuples(st.just("generate"), st.dictionaries(IDS, st.integers(0, 30))),
    st.tuples(st.just("fetch"), st.integers(0, 1)),
    st.tuples(st.just("edit"), st.integers(0, 1), IDS, st.none() | st.integers(0, 30)),
)


@settings(max_examples=80, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(STEPS, max_size=15))
def test_two_tabs_never_replace_an_edit_unseen_and_end_up_alike(library, steps):
    show, tabs, revisions, stored = library.create(Details("Tonight")), [{}, {}], [0, 0], {}

    def fetch(tab):
        revisions[tab], entries = library.drafts.entries(show, revisions[tab])
        tabs[tab] |= {one.key: (one.stamp, decode(one.made), decode(one.edit)) for one in entries}

    for kind, *details in steps:
        if kind == "generate":
            generate(library, show, [card(id, start, start + 9) for id, start in details[0].items()])
        elif kind == "fetch":
            fetch(*details)
        else:
            tab, key, value = details[0], f"cue:{details[1]}", details[2] and edit(details[2], details[2] + 9)
            stamp, made, seen = tabs[tab].get(key, (0, None, None))
            stamps, _ = library.drafts.apply(show, [change(key, value or None, stamp)])
            if stamps:
                assert stored.get(key) in (seen, value or None)
                stored[key], tabs[tab][key] = value or None, (stamps[key], made, value or None)
    whole = {one.key: (one.stamp, decode(one.made), decode(one.edit)) for one in library.drafts.entries(show)[1]}
    assert {key: one[2] for key, one in whole.items() if one[2]} == {key: one for key, one in stored.items() if one}
    for tab in 0, 1:
        fetch(tab)
        assert {key: one for key, one in tabs[tab].items() if one[1] or one[2]} == whole
