"""What the programme is speaking of at each moment, as a heading for a question that does not say so itself."""

import math
import re
from collections import defaultdict
from itertools import pairwise
from typing import Literal, NamedTuple

from sidecue_analysis import layers
from sidecue_analysis.lang import fold
from sidecue_generator.programme.script import Range, Script
from sidecue_generator.programme.spelling import is_spelled_surely

REACH = 3000
"""In characters, on each side."""
_HALF_LIFE_BEFORE, _HALF_LIFE_AFTER = 900, 400
"""In characters: a mention this far off counts half."""
_LEAST_NAME = 1.0
_JUST_NAMED = 0.75
_LEAST_THROUGHOUT = 6
_LEAD = 1.7
"""How many times as much the subject must be mentioned as its nearest rival."""
_AREAS = ("city", "region", "country", "continent")

Kind = Literal["venue", "thing", "person", "area"]


class Topic(NamedTuple):
    """A `venue` is a house, an inn or a museum that the show visits."""

    words: str
    kind: Kind


def area_at(script: Script, offset: int, noun: str) -> str | None:
    """The town or the country that "the city" or "the country" means, if the story names one far more than others."""
    sorts = ("country",) if noun in script.table.words("countries") else ("city", "region")
    named = _named(script, _around(script, offset)).items()
    areas = {one: said for one, said in named if one.kind == "area" and script.linked[one.words].type in sorts}
    ranked = sorted(
        ((_weight(said, offset), one.words) for one, said in areas.items() if said[0] < offset), reverse=True
    )
    rival = ranked[1][0] if ranked[1:] else 0
    return ranked[0][1] if ranked and ranked[0][0] > max(_LEAST_NAME, _LEAD * rival) else None


def _around(script: Script, offset: int) -> Range:
    story = script.show.document.select(layers.Story).at(offset)
    begin, end = (story.begin, story.end) if story else (0, len(script.text.text))
    return max(begin, offset - REACH), min(end, offset + REACH)


def topic_at(script: Script, offset: int) -> Topic | None:
    """The venue that the show is at or, failing that, what it names far more than anything else around an offset."""
    around = _around(script, offset)
    named = {topic: said for topic, said in _named(script, around).items() if topic.kind != "area"}
    venues = {topic: said for topic, said in named.items() if topic.kind == "venue" and said[0] < offset}
    if venues and (venue := _current_venue(script, venues, offset)):
        return venue
    others = {topic: said for topic, said in named.items() if topic.kind != "venue"}
    return _leading(others, offset) or script.once(_throughout)


def _current_venue(script: Script, venues: dict[Topic, list[int]], offset: int) -> Topic | None:
    """The last one named, if it outweighs the others and the show is still there."""
    story = script.show.document.select(layers.Story).at(offset)
    last = max(venues, key=lambda topic: max(one for one in venues[topic] if one < offset))
    weights = {topic: _weight(said, offset) for topic, said in venues.items()}
    leads = all(weights[last] > _LEAD * weight for topic, weight in weights.items() if topic != last)
    is_current = weights[last] > _JUST_NAMED or venues[last][-1] > offset or (story and last.words in story.title)
    return last if leads and is_current and not _has_moved_on(script, venues[last], offset) else None


def _throughout(script: Script) -> Topic | None:
    """The thing that the whole show is about."""
    length = len(script.text.text)
    counted = (item for item in _named(script, (0, length)).items() if item[0].kind != "area")
    for topic, said in sorted(counted, key=lambda item: -len(item[1]))[:1]:
        is_steady = all(later - earlier < length / 4 for earlier, later in pairwise([0, *said, length]))
        if is_steady and len(said) >= max(length / _HALF_LIFE_BEFORE, _LEAST_THROUGHOUT):
            return topic
    return None


def _weight(said: list[int], offset: int) -> float:
    return sum(
        math.exp2(-abs(one - offset) / (_HALF_LIFE_BEFORE if one < offset else _HALF_LIFE_AFTER)) for one in said
    )


def _leading(mentions: dict[Topic, list[int]], offset: int) -> Topic | None:
    """The next story may have begun since the last mention, so one must come on each side."""
    ranked = sorted(((_weight(said, offset), topic) for topic, said in mentions.items()), reverse=True)
    if not ranked or ranked[0][0] < max([_LEAST_NAME, *(_LEAD * weight for weight, _ in ranked[1:2])]):
        return None
    said = mentions[ranked[0][1]]
    return ranked[0][1] if said[0] < offset < said[-1] else None


def _has_moved_on(script: Script, said: list[int], offset: int) -> bool:
    """Whether the show names the venue no more, and has turned to another or opened a sentence with a new name."""
    since = script.sentences.at(max(one for one in said if one < offset))
    if not since or said[-1] > offset:
        return not since
    names = (name for name in script.names.covered(since.end, offset) if name.type != "person")
    opens = any(
        (sentence := script.sentences.at(name.begin))
        and name.begin - sentence.begin <= len("The ")
        and script.said(name.begin, name.end) not in script.speakers
        for name in names
    )
    return opens or script.says("another_venue", since.end, offset)


def _named(script: Script, around: Range) -> dict[Topic, list[int]]:
    """Where each is mentioned. "Wolski's" counts for "Wolski's Tavern"."""
    topics = script.once(_topics)
    found = defaultdict(list)
    for name in script.whole_names.covered(*around):
        if topic := topics.get(script.said(name.begin, name.end)):
            found[topic].append(name.begin)
    return found


def _topics(script: Script) -> dict[str, Topic]:
    names = {script.said(name.begin, name.end): name for name in script.whole_names}
    topics = {said: topic for said, name in names.items() if (topic := _topic(script, said, name))}
    fuller = defaultdict(set)
    for topic in topics.values():
        if topic.kind == "venue" and " " in topic.words:
            fuller[re.sub("['’]s$", "", topic.words.split()[0])].add(topic)
            fuller[topic.words.split()[-1]].add(topic)
    for said in names:
        longer = fuller[re.sub("['’]s$", "", said)]
        if len(longer) == 1 and said not in script.linked and not (said in topics and topics[said].kind == "person"):
            (only,) = longer
            topics[said] = only
    return topics


def _topic(script: Script, said: str, name: layers.Name) -> Topic | None:
    lexicon, entry, words = script.text.lexicon, script.linked.get(said), fold(said).split()
    if not is_spelled_surely(script, said):
        return None
    if words[1:] and (words[-1] in script.table.words("venues") or words[0] in script.table.words("leading_heads")):
        return None if script.says("institution", name.begin, name.end) else Topic(said, "venue")
    if name.type != "person" and words[1:] and lexicon.is_given_name(words[0], common=True):
        return None
    if name.type == "person" and (full := script.full_name(said)):
        return Topic(full, "person") if full not in script.speakers else None
    if entry and entry.type in _AREAS:
        return Topic(said, "area")
    return Topic(said, "thing") if _names_a_thing(script, said, name) else None


def _names_a_thing(script: Script, said: str, name: layers.Name) -> bool:
    lexicon = script.text.lexicon
    is_half_a_name = not said.split()[1:] and (name.type == "person" or lexicon.is_personal(said.lower()))
    is_no_name = lexicon.is_nationality(said.lower()) or said.lower() in script.language.words("units")
    joined = re.match(r"\s(?:and|&)\s[A-Z]", script.text.text[name.end : name.end + 6])
    return not (is_no_name or is_half_a_name or joined or script.is_common(said) or said in script.speakers)
