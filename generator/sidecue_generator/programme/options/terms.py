"""Wrong terms from those that the show explains, and wrong long forms of an abbreviation."""

from collections.abc import Iterator
from functools import cached_property

from sidecue_analysis import layers
from sidecue_analysis.lang import fold
from sidecue_analysis.text import Token
from sidecue_generator.programme.draft import Draft
from sidecue_generator.programme.facts import Fact
from sidecue_generator.programme.facts.terms import introduced
from sidecue_generator.programme.options.likeness import distinct, is_as_long
from sidecue_generator.programme.script import Range, Script
from sidecue_generator.programme.statements import is_off_limits


class WrongTerms:
    def __init__(self, script: Script) -> None:
        self._script = script

    def like(self, draft: Draft) -> list[str]:
        """The likeliest first. None is said beside the answer, where it may be another word for it."""
        script, fact = self._script, draft.fact
        if fact.sort == "abbreviation":
            return list(self._long_forms(fact))
        around, answer = script.passage(*fact.statement.range, before=1, after=1), script.text.words(*fact.range)
        beside = f"{script.said(*around)} {draft.question}"
        head = {answer[0 if script.language.head_first else -1].stem} if answer[1:] else set()
        return distinct(script, self._alike(self._explained, fact), beside, head)

    def _alike(self, terms: list[Range], fact: Fact) -> Iterator[str]:
        script, answer = self._script, self._script.text.words(*fact.range)
        for term in sorted(terms, key=lambda term: abs(term[0] - fact.begin)):
            if self._is_alike(term, answer) and not is_off_limits(script, *term):
                said = script.said(*term)
                yield said if script.language.capitalises_nouns else said[0].lower() + said[1:]

    @cached_property
    def _explained(self) -> list[Range]:
        script = self._script
        defined = [(one.begin, one.end) for one in script.show.document.select(layers.Definition)]
        cued = (script.sentences.at(cue.start()) for cue in script.finds("term_cue", 0, len(script.text.text)))
        return defined + [term for one in cued if one for term in introduced(script, (one.begin, one.end))]

    def _is_alike(self, term: Range, answer: list[Token]) -> bool:
        script, words = self._script, self._script.text.words(*term)
        if not words or abs(len(words) - len(answer)) > 1 or any(script.names.at(word.begin) for word in words):
            return False
        head = 0 if script.language.head_first else -1
        plural = {one[head].key.endswith(script.language.plural_endings) for one in (words, answer)}
        is_a_noun = script.syntax.tag(words[head]) in ("NN", "NNS", "") and not words[0].text.isupper()
        as_long = is_as_long(script.said(*term), script.said(answer[0].begin, answer[-1].end))
        return is_a_noun and as_long and (len(plural) == 1 or script.language.capitalises_nouns)

    def _long_forms(self, fact: Fact) -> Iterator[str]:
        """The right one with another word of the same sort and initial in one place."""
        words = self._script.said(*fact.range).split()
        for name in ("name_heads", "name_qualifiers"):
            listed = self._script.table.spelled(name)
            for index, word in enumerate(words):
                others = [one for one in listed if one[0] == word[0] and fold(one) not in map(fold, words)]
                if word in listed and others[1:]:
                    yield from (" ".join([*words[:index], other, *words[index + 1 :]]) for other in others[:3])
                    return
