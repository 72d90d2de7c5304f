"""A "now speaking" card for each named speaker: at their first turn, and again after a long absence."""

from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from sidecue_analysis.knowledge import name_key
from sidecue_analysis.layers import Speaker
from sidecue_core.cues import Card, Entity
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.cards import card_forms
from sidecue_generator.pacing import seconds_for
from sidecue_generator.programme import source, wording
from sidecue_generator.reference import Reference
from sidecue_generator.show import Show

ABSENCE_SECONDS = 600.0
SHORTEST_TURN = 5.0
_LONGEST_PAUSE = 10.0
_PATIENCE = 20.0
_SURE = 0.8


@dataclass
class _Turn:
    who: Speaker
    first: tuple[int, int]
    start: float
    end: float


def speaking_cards(reference: Reference) -> Iterator[Candidate]:
    show = reference.show
    last_heard: dict[str, tuple[float, int]] = {}
    for turn in _turns(show):
        name = turn.who.speaker
        heard, returns = last_heard.get(name, (turn.start, 0))
        returns += turn.start - heard > ABSENCE_SECONDS
        last_heard[name] = turn.end, returns
        if turn.end - turn.start < SHORTEST_TURN or not (card := _card(reference, turn)) or not card.entity:
            continue
        yield Candidate(
            # The first has the id of the person's ordinary card, so that only one of the two is aired.
            id=stable_id("c", card.entity.id, *[returns] * bool(returns)),
            family="speaking",
            body=card,
            earliest=turn.start,
            patience=min(max(turn.end - turn.start - seconds_for(card), 0.2), _PATIENCE),
            weight=1.0 if heard == turn.start or returns else 0.6,
        )


def _turns(show: Show) -> list[_Turn]:
    """Runs of one person's sentences, with nobody else's between them."""
    turns: list[_Turn] = []
    after = 0
    for span in show.document.select(Speaker):
        start, end = show.times(span.begin, span.end)
        follows = turns and span.begin - after < 4 and start - turns[-1].end < _LONGEST_PAUSE
        if follows and turns[-1].who.speaker == span.speaker:
            turns[-1].end = end
        else:
            turns.append(_Turn(span, (span.begin, span.end), start, end))
        after = span.end
    return turns


def _card(reference: Reference, turn: _Turn) -> Card | None:
    show, who = reference.show, turn.who
    id = who.id or "speaker:" + name_key(who.speaker).replace(" ", "-")
    entry = show.knowledge.get(id) if who.id else None
    blocked = reference.blocks(entry, "card") if entry else show.settings.blocklist.blocks_option(who.speaker)
    if blocked or id in show.settings.corrections:
        return None
    entity = Entity(id, who.speaker, "person")
    plain = Card(v=1, title=who.speaker, text=who.role or "", entity=entity, source=source(show))
    card = next(iter(card_forms(reference, entry) if entry else ()), plain)
    return replace(
        card,
        text=f"{wording(show.language).say('now_speaking')} {card.text}".strip(),
        evidence=show.evidence(*turn.first),
        confidence=who.confidence,
        review=who.confidence < _SURE,
    )
