import json
from types import SimpleNamespace

from sidecue_core.timeline import Timeline
from sidecue_server.live import events
from sidecue_server.live.audience import MAX_RECENT, Audience
from sidecue_server.live.frames import payloads_of
from sidecue_server.live.metrics import Counters
from sidecue_server.live.records import Options, SessionRecord, ViewerRecord
from sidecue_server.live.script import Item, Script
from sidecue_server.live.session import Session

CARD = {"v": 1, "kind": "card", "title": "Kenya", "text": "A country."}


class Phone(SimpleNamespace):
    __hash__ = object.__hash__


def audience_of(*items):
    session = Session(SessionRecord("SHOW", "uid", "", None, Options(), False, 0, 0), Script(list(items)))
    return Audience(session, {}, Counters())


def join(audience, now):
    """Returns the messages of each write."""
    writes = []
    phone = Phone(descriptor=-1, write=lambda data: writes.append(list(map(json.loads, payloads_of(data)))))
    audience.welcome_phone(phone, ViewerRecord(str(now), "Ada"), "token", False, now)
    return writes


def test_the_messages_of_one_change_are_one_write():
    audience = audience_of(Item("a", CARD, 100, 110), Item("b", CARD, 101, 110))
    writes = join(audience, 0)
    audience.apply(events.Entry(1, events.Moved(0, Timeline(100, 1, 0))), 0)
    assert [[one["type"] for one in write] for write in writes] == [["welcome"], ["timeline", "cue", "cue", "state"]]


def test_a_welcome_has_only_the_most_recent_of_the_cues_that_have_ended():
    audience = audience_of()
    for number in range(50):
        audience.apply(events.Entry(number + 1, events.Added(0, str(number), CARD, 0, 1000, on_clock=True)), 0)
    assert [len(join(audience, now)[0][0]["cues"]) for now in (500, 2000)] == [50, MAX_RECENT]
