from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import Raw
from msgspec.json import decode, encode

from sidecue_server.live.records import RefusedError
from sidecue_server.studio.drafts import Change
from sidecue_server.studio.jobs import Findings, Outcome
from sidecue_server.studio.library import Library
from sidecue_server.studio.records import Attachment, Details
from sidecue_server.studio.staging import Staged
from tests.support.screens import card
from tests.support.studio import edit


@pytest.fixture
def library(tmp_path):
    with closing(Library(tmp_path)) as opened:
        yield opened


def put(library, show, key, value, who="", tab=""):
    stamps = {entry.key: entry.stamp for entry in library.drafts.entries(show)[1]}
    assert library.drafts.apply(show, [Change(key, stamps.get(key, 0), Raw(encode(value)))], who, tab)[1] == []


def staged(library, kind, data):
    with closing(library.staging.begin("")) as upload:
        upload.path.write_bytes(data)
        upload.ready(Staged(kind, Attachment("mine", upload.path.name, len(data))))
    return {kind: upload.id}


def save(library, show, title, files):
    library.save(show, Details(title), files, library.get(show).revised)


def state(library, show):
    found = library.get(show)
    entries = {one.key: (one.spare, decode(one.made), decode(one.edit)) for one in library.drafts.entries(show)[1]}
    return found.details, {kind: library.path(found, kind).read_bytes() for kind in found.files}, entries


def test_typing_is_one_event_but_another_tabs_or_persons_is_its_own(library):
    show = library.create(Details("Tonight"), who="Ada")
    for who, tab, title in ("Ada", "1", "K"), ("Ada", "1", "Kenya"), ("Ada", "2", "Peru"), ("Bo", "2", "Chile"):
        put(library, show, "cue:a", edit(0, 9, title=title, text=""), who, tab)
    put(library, show, "cue:a", edit(0, 9, "rejected", title="Chile", text=""), "Cy")
    told = [(one.who, *[(each.verb, each.was, each.now) for each in one.changes]) for one in library.events(show)]
    assert told == [
        ("Cy", ("rejected", "", "Chile")),
        ("Bo", ("reworded", "Peru", "Chile")),
        ("Ada", ("reworded", "Kenya", "Peru")),
        ("Ada", ("added", "", "Kenya")),
        ("Ada",),
    ]


def test_a_replaced_video_is_deleted_so_restoring_keeps_the_present_one(library):
    show = library.create(Details("Old"), staged(library, "video", b"old"))
    save(library, show, "New", staged(library, "video", b"new"))
    library.restore(show, library.events(show)[-1].id)
    assert state(library, show) == (Details("Old"), {"video": b"new"}, {})
    assert len(list(library.path(library.get(show), "video").parent.iterdir())) == 1


def test_another_shows_state_cannot_be_restored(library):
    one, other = (library.create(Details(title)) for title in "AB")
    with pytest.raises(RefusedError, match="no such state"):
        library.restore(one, library.events(other)[0].id)


IDS, STARTS = st.sampled_from("abc"), st.integers(0, 30)
STEPS = st.one_of(
    st.tuples(st.just("generate"), st.dictionaries(IDS, STARTS)),
    st.tuples(st.just("edit"), IDS, st.none() | STARTS, st.sampled_from(["accepted", "rejected", "unfinished"])),
    st.tuples(st.just("shift"), STARTS),
    st.tuples(st.just("save"), IDS, st.none() | st.binary(min_size=1, max_size=2)),
    st.tuples(st.just("restore"), STARTS),
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(STEPS, max_size=12))
def test_every_earlier_state_comes_back_exactly(library, steps):
    show = library.create(Details("Tonight"))
    states = {library.events(show)[0].id: state(library, show)}
    for step in steps:
        match step:
            case "generate", starts:
                library.jobs.enqueue(show)
                cues = [card(id, start, start + 9) for id, start in starts.items()]
                library.jobs.finish(library.jobs.claim()[1], Outcome(cues, [], Findings(), None, []))
            case "edit", id, start, verdict:
                put(library, show, f"cue:{id}", None if start is None else edit(start, start + 9, verdict), tab="1")
            case "shift", seconds:
                put(library, show, "shift", seconds)
            case "save", title, data:
                save(library, show, title, staged(library, "subtitles", data) if data else {"subtitles": None})
            case "restore", number:
                library.restore(show, list(states)[number % len(states)])
        states[library.events(show)[0].id] = state(library, show)
    for event, expected in states.items():
        library.restore(show, event)
        assert state(library, show) == expected
    library.delete(show)
