"""Whether an independent reader, a model that finds answers in passages, agrees with a draft."""

from collections.abc import Sequence
from dataclasses import replace

from sidecue_analysis.lang import fold
from sidecue_analysis.models import Answer, Reader
from sidecue_generator.programme.draft import Draft, Rejected, Verified
from sidecue_generator.programme.facts import Fact
from sidecue_generator.programme.script import Range, Script, stems

READER_AGREES = 0.5
RIVAL_PASSAGES = 3
_READ_ALONE = 0.25
_READER_IN_DOUBT = 0.4
"""Times the probability that the reader keeps for other answers."""


def check_by_reading(script: Script, reader: Reader, drafts: Sequence[Verified]) -> list[Verified | Rejected]:
    """The reader must find each draft's answer in its passage.

    It is timid in a long passage with poor punctuation, so it then gets the statement alone.
    """
    first = read(script, reader, [(one.draft, _passage(script, one.draft)) for one in drafts])
    timid = [one for one, answer in zip(drafts, first, strict=True) if answer.probability < READER_AGREES]
    alone = read(script, reader, [(one.draft, script.passage(*one.draft.fact.range, before=0)) for one in timid])
    second = dict(zip(timid, alone, strict=True))
    found = zip(drafts, first, strict=True)
    return [_agreed(script, one, second.get(one, answer), _READ_ALONE * (one in second)) for one, answer in found]


def _agreed(script: Script, verified: Verified, answer: Answer, doubt: float) -> Verified | Rejected:
    if answer.probability < READER_AGREES or not _is_the_answer(script, verified.draft, answer):
        return Rejected("the reader does not find this answer in the passage")
    doubt += 1 - answer.probability
    return replace(verified.doubted(_READER_IN_DOUBT * doubt), agreement=1 - doubt)


def check_for_rivals(
    script: Script, reader: Reader, drafts: Sequence[Verified], facts: Sequence[Fact]
) -> list[Verified | Rejected]:
    """The reader must not be as sure of another answer where the programme says much the same."""
    rivals = [(one, rival) for one in drafts for rival in _rival_passages(script, one.draft, facts)]
    answers = read(script, reader, [(one.draft, rival) for one, rival in rivals])
    beaten = {
        one
        for (one, _), other in zip(rivals, answers, strict=True)
        if other.probability >= max(one.agreement, READER_AGREES) and not _is_the_answer(script, one.draft, other)
    }
    return [Rejected("another part of the programme gives another answer") if one in beaten else one for one in drafts]


def _passage(script: Script, draft: Draft) -> Range:
    return draft.source or script.passage(*draft.fact.range, before=4, after=1)


def read(script: Script, reader: Reader, pairs: Sequence[tuple[Draft, Range]]) -> list[Answer]:
    """The reader's answer to each draft in the passage beside it, with the show's offsets."""
    asked = [(draft.asked(script), script.text.text[begin:end].replace("\n", " ")) for draft, (begin, end) in pairs]
    return [
        Answer(begin + answer.begin, begin + answer.end, answer.probability)
        for (_, (begin, _)), answer in zip(pairs, reader.read(asked), strict=True)
    ]


def _is_the_answer(script: Script, draft: Draft, found: Answer) -> bool:
    fact, said = draft.fact, script.stems(found.begin, found.end)
    own = stems(script.parse(draft.right(script)))
    if draft.answer:
        return bool(own & said) or fold(draft.answer) in script.text.folded[found.begin - 8 : found.end + 8]
    if found.begin < fact.end and fact.begin < found.end:
        return len(said - own) <= (4 if fact.sort == "reason" else 2) + len(own)
    return fold(draft.right(script)).rpartition(" ")[2] in script.text.folded[found.begin : found.end].split()


def _rival_passages(script: Script, draft: Draft, facts: Sequence[Fact]) -> list[Range]:
    """The statements elsewhere that offer an answer of the same sort, and share the most words with the question."""
    asked, own = stems(script.parse(draft.question)), _passage(script, draft)
    shared = {
        fact.statement: len(asked & script.stems(fact.statement.begin, fact.statement.end))
        for fact in facts
        if fact.sort == draft.fact.sort and not own[0] <= fact.begin < own[1]
    }
    alike = sorted((one for one in shared if shared[one] >= max(len(asked) / 2, 1)), key=lambda one: -shared[one])
    return [script.passage(one.begin, one.end, before=1) for one in alike[:RIVAL_PASSAGES]]
