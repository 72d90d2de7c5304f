"""Whether an independent reader, a model that finds answers in passages, agrees with a draft."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sidecue_analysis.lang import fold
from sidecue_analysis.models import Answer, Reader
from sidecue_generator.programme.draft import Draft, Rejected, Verified
from sidecue_generator.programme.facts import Fact
from sidecue_generator.programme.script import Range, Script, stems

READER_AGREES = 0.5
RIVAL_PASSAGES = 3
_UNREAD, _READ_ALONE = 0.15, 0.25
_READER_IN_DOUBT = 0.4
"""Times the probability that the reader keeps for other answers."""


def check_by_reading(
    script: Script, reader: Reader | None, drafts: Sequence[Verified], facts: Sequence[Fact]
) -> Iterator[Verified | Rejected]:
    """The reader must find each draft's answer in its passage, and no other where the programme says much the same."""
    if not reader:
        yield from (one.doubted(_UNREAD * (one.draft.signs is None)) for one in drafts)
        return
    for one in drafts:
        near = script.passage(*one.draft.fact.range, before=4, after=1)
        passage = one.draft.passage.range if one.draft.passage else near
        [answer] = read(script, reader, [(one.draft, passage)])
        if is_timid := answer.probability < READER_AGREES:  # As it is in a long passage with poor punctuation.
            [answer] = read(script, reader, [(one.draft, script.passage(*one.draft.fact.range, before=0))])
        if answer.probability < READER_AGREES or not _is_the_answer(script, one.draft, answer):
            yield Rejected("the reader does not find this answer in the passage")
            continue
        rivals = [(one.draft, rival) for rival in _rival_passages(script, one.draft, passage, facts)]
        others = (other for other in read(script, reader, rivals) if other.probability >= answer.probability)
        if any(not _is_the_answer(script, one.draft, other) for other in others):
            yield Rejected("another part of the programme gives another answer")
        else:
            doubt = 1 - answer.probability + is_timid * _READ_ALONE
            yield replace(one.doubted(_READER_IN_DOUBT * doubt), agreement=1 - doubt)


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


def _rival_passages(script: Script, draft: Draft, own: Range, facts: Sequence[Fact]) -> list[Range]:
    """The statements elsewhere that offer an answer of the same sort, and share the most words with the question."""
    asked = stems(script.parse(draft.question))
    shared = {
        fact.statement: len(asked & script.stems(fact.statement.begin, fact.statement.end))
        for fact in facts
        if fact.sort == draft.fact.sort and not own[0] <= fact.begin < own[1]
    }
    alike = sorted((one for one in shared if shared[one] >= max(len(asked) / 2, 1)), key=lambda one: -shared[one])
    return [script.passage(one.begin, one.end, before=1) for one in alike[:RIVAL_PASSAGES]]
