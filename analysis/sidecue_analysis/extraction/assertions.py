"""The plain facts within speech, which runs on with "and" and "so" and is seldom plain as a whole."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sidecue_analysis.extraction.statements import LONGEST, SHORTEST, stands_alone, starts_afresh
from sidecue_analysis.extraction.tagging import Tagged

_JOINT = re.compile(r"(?<=.)(?:[,-]?[CW]|-)(?=[BWI]{0,3}9?,?(?:U|D?[ANPS9]+(?:[OI]D?[ANPS9]+)*)B?[VX])")
_SUBJECT_AND_VERB = re.compile(
    r"(?:[IBG][^W,]*,|I(?!DN+[^9PN])[BD]?[9PN]+|ID(?=9))?D?[ANPS9][ANPS9CODIG]*(?<=[NP9G])(?:,[^,]*,)?B?[VX]"
)


def asserted_clauses(sentence: Tagged) -> Iterator[Tagged]:
    """Yield each main clause that the speaker vouches for and that can be read alone, less words such as "really"."""
    language = sentence.text.language
    table = language.table("statements")
    if len(sentence.words) < SHORTEST or sentence.key(len(sentence.tags) - 1) == "?":
        return
    sentence = _without(sentence, table.words("padding"))
    joints = [match for match in _JOINT.finditer(sentence.tags) if sentence.has(table.words("joints"), *match.span())]
    for first in _starts(sentence, joints):
        main = _SUBJECT_AND_VERB.match(sentence.tags, first)
        if not main or sentence.words[first].quoted or sentence.after(table.pattern("leaning"), first):
            continue
        if sentence.find(table.pattern("unasserted"), 0, main.end() + 2) or sentence.find(language.pattern("hedge")):
            return
        ends = (last for last in _ends(sentence, main.end(), joints) if SHORTEST <= last - first <= LONGEST)
        if last := next((last for last in ends if stands_alone(sentence, first, last)), 0):
            yield replace(sentence, words=sentence.words[first:last], tags=sentence.tags[first:last])


def _without(sentence: Tagged, padding: frozenset[str]) -> Tagged:
    if not sentence.has(padding):
        return sentence
    kept = [at for at, word in enumerate(sentence.words) if word.key not in padding or sentence.tags[at - 1] in "D,"]
    return replace(sentence, words=[sentence.words[at] for at in kept], tags="".join(sentence.tags[at] for at in kept))


def _starts(sentence: Tagged, joints: list[re.Match[str]]) -> Iterator[int]:
    """Where a clause may start, past words such as "And of course" and "It turns out that"."""
    pattern = sentence.text.language.table("statements").pattern
    goes_on = sentence.has(sentence.text.language.table("statements").words("joints"), 0, 1)
    opening = [0] if sentence.words and (goes_on or starts_afresh(sentence)) else []
    for first in (*opening, *(match.end() for match in joints if _opens_clause(sentence.tags, *match.span()))):
        while after := max(sentence.after(pattern(name), first) or 0 for name in ("lead_in", "sequel", "vouching")):
            first = after
        yield first


def _opens_clause(tags: str, first: int, last: int) -> bool:
    """Not so for the "and" of "boats and barges are", nor for one within a clause that "who" or "when" opens."""
    listing = tags[first] == "C" and tags[first - 1] in "NPA9" and tags[last] not in "BI"
    return not listing and bool(re.fullmatch("(?:.*,)?[^W]*[VX][^W]*", tags[1:first]))


def _ends(sentence: Tagged, verb: int, joints: list[re.Match[str]]) -> list[int]:
    """Where a clause may end and still be true, the latest first."""
    tags, paired = sentence.tags, sentence.has(sentence.text.language.table("statements").words("pairing"), verb)
    stop = next((one.start() for one in joints if one.start() > verb + 1 and not paired), len(tags) - 1)
    whole = [stop] * (stop < len(tags) - 1 or sentence.key(stop) == ".")
    asides = [match.start() for match in re.compile("(?<=[NP9]),(?=[UWG])").finditer(tags, verb + 2, stop)]
    return [*whole, *reversed(asides)]
