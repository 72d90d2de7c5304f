"""Step 3: wrong options of the answer's own sort and form, none of which is true as well."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from sidecue_analysis.lang import fold
from sidecue_analysis.models import Models
from sidecue_generator.programme.checks import read
from sidecue_generator.programme.draft import Draft, Rejected, Verified
from sidecue_generator.programme.facts import NAMES, TERMS, Fact
from sidecue_generator.programme.options.guesses import with_guesses
from sidecue_generator.programme.options.likeness import is_as_long
from sidecue_generator.programme.options.names import WrongNames
from sidecue_generator.programme.options.terms import WrongTerms
from sidecue_generator.programme.script import Script, stems
from sidecue_generator.questions import distractors
from sidecue_generator.reference import Reference

WRONG = 3
GUESSED = ("term", "detail", "reason", "person")
CONSIDERED = 5
"""How many of the likeliest wrong options the models are asked about."""
READER_ACCEPTS = 0.5
"""The probability from which the reader's finding a wrong option as the answer rejects it."""


class Options:
    def __init__(self, script: Script, reference: Reference, facts: Sequence[Fact], models: Models) -> None:
        self._script, self._models, self._reader = script, models, models.reader
        self._names, self._terms = WrongNames(script, reference, facts), WrongTerms(script)

    def with_guesses(self, verified: Sequence[Verified]) -> list[Verified]:
        """The local model, if it is there, gives wrong options to each term, detail, reason or person."""
        writer, embedder = self._models.writer, self._models.embedder
        if not (writer and embedder):
            return list(verified)
        drafts = [one.draft for one in verified if self._wants_guesses(one.draft)]
        better = dict(zip(drafts, with_guesses(self._script, writer, embedder, drafts), strict=True))
        return [replace(one, draft=better.get(one.draft, one.draft)) for one in verified]

    def _wants_guesses(self, draft: Draft) -> bool:
        """So does a firm, a work or a place, where the show names too few others."""
        fact = draft.fact
        if self._script.table.pattern("renaming").search(fold(draft.question)):
            return False
        is_lone = fact.sort in ("name", "place") and len(self._names.like(fact, draft.question)) < 2
        return is_lone or fact.sort in GUESSED

    def wrong(self, draft: Draft) -> list[str]:
        """The wrong options of a draft whose answer is no number."""
        fact, right = draft.fact, draft.right(self._script)
        if draft.answer:
            offered = self._checked(draft.wrong, right, fact)
        elif fact.sort == "member":
            offered = list(fact.others)
        elif draft.wrong or (self._models.writer and fact.sort == "person"):  # The show's others are seldom alike.
            offered = list(draft.wrong)
        elif fact.sort in NAMES:
            offered = self._names.like(fact, draft.question)
        else:
            offered = self._terms.like(draft) if fact.sort in TERMS else []
        refuted = self._refuted(draft, offered[:CONSIDERED] if self._reader else offered)
        few = draft.wrong or len(refuted) <= WRONG
        wrong = refuted[:WRONG] if few else distractors(right, refuted, self._script.show.random(draft.question))
        if not wrong or len(wrong) < 2:
            raise Rejected("there are too few options that are surely wrong")
        return wrong

    def _checked(self, offered: Iterable[str], right: str, fact: Fact) -> list[str]:
        """A writer's own options."""
        wrong = list({fold(one): one for one in offered if one and fold(one) != fold(right)}.values())
        said = self._script.stems(fact.statement.begin, fact.statement.end)
        wrong = [one for one in wrong if not (own := stems(self._script.parse(one))) or not own <= said]
        if len(wrong) < 2:
            raise Rejected("the wrong options are repeated, or are true")
        if not all(is_as_long(one, right, slack=15) for one in wrong):
            raise Rejected("the options differ too much in length")
        return wrong

    def _refuted(self, draft: Draft, options: list[str]) -> list[str]:
        """Those that the reader does not take for the answer anywhere in the show."""
        script = self._script
        if self._reader:
            places = [
                (option, match)
                for option in options
                for match in list(re.finditer(rf"\b{re.escape(fold(option))}\b", script.text.folded))[:2]
            ]
            pairs = [(draft, script.passage(*match.span(), before=1)) for _, match in places]
            for (option, match), found in zip(places, read(script, self._reader, pairs), strict=True):
                if found.probability >= READER_ACCEPTS and found.begin < match.end() and match.start() < found.end:
                    options = [other for other in options if other != option]
        return options
