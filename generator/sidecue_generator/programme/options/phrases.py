"""Wrong terms, things and reasons, from the show and the local models."""

import re
from collections import Counter
from collections.abc import Sequence

from sidecue_analysis import layers
from sidecue_analysis.lang import fold
from sidecue_analysis.models import Models
from sidecue_analysis.text import Token
from sidecue_generator.programme.draft import Draft
from sidecue_generator.programme.facts import REASONS, Fact
from sidecue_generator.programme.options.likeness import distinct, is_as_long
from sidecue_generator.programme.script import STORY_REACH, Script, stems, words_of

NOUNS_ALIKE, REASONS_ALIKE = (0.33, 0.72), (0.1, 0.55)
"""A phrase less like the answer than this is of another sort, and one more like it may mean the same."""
_TO_THE_POINT = {"thing": 0.45, "purpose": 0.15, "cause": 0.15}
"""How well one from another sentence of the show must fit."""
_GUESSES = 14
_THEMES = 3
_NEAREST = 60
_KNOWN_ZIPF = 2.5
_TERM_ZIPF = 4.0

_GUESS = "Answer the question. {question}"


class WrongPhrases:
    def __init__(self, script: Script, facts: Sequence[Fact], models: Models) -> None:
        self._script, self._facts = script, facts
        self._embedder, self._writer = models.embedder, models.writer

    def like(self, draft: Draft) -> list[str]:
        """The likeliest first."""
        script, fact = self._script, draft.fact
        right = script.said(*fact.range)
        answer, themes = words_of(script.parse(right)), self._themes(fact)
        around = script.passage(*fact.statement.range, before=1, after=1)
        borrowed = [said for said, offset in self._in_the_show(fact) if not around[0] <= offset < around[1]]
        offered = dict.fromkeys([*borrowed, *self._guesses(draft)])
        formed = [one for one in offered if self._has_the_form(one, answer, fact)]
        fitting = self._fitting(draft, formed, set(borrowed), themes)
        if fact.sort in REASONS:
            shared = stems(script.parse(f"{draft.question} {themes}")) | {answer[0].stem}
            return distinct(script, fitting, script.said(*around), shared - stems(answer[1:]))
        head = {answer[-1].stem} if answer[1:] else set()
        return distinct(script, fitting, f"{script.said(*around)} {draft.question}", head)

    def _in_the_show(self, fact: Fact) -> list[tuple[str, int]]:
        """Those of the same sort, the nearest first."""
        script, document = self._script, self._script.show.document
        ranges = [one.range for one in self._facts if one.sort == fact.sort]
        if fact.sort == "term":
            keys = document.select(layers.Keyphrase) if self._embedder else []
            explained = [one for one in document.select(layers.Definition) if one.term in one.meaning]
            ranges += [(one.begin, one.end) for one in (*explained, *keys)]
            ranges = [one for one in ranges if self._is_a_term(*one)]
        ranges.sort(key=lambda one: abs(one[0] - fact.begin))
        return [(script.said(begin, end), begin) for begin, end in ranges[:_NEAREST]]

    def _is_a_term(self, begin: int, end: int) -> bool:
        script, words = self._script, self._script.text.words(begin, end)
        rare = words[1:] or min(map(script.syntax.zipf, words)) < _TERM_ZIPF
        return bool(rare) and not script.is_guarded(begin, end)

    def _themes(self, fact: Fact) -> str:
        """The story's commonest key phrases, but for those in the answer."""
        script = self._script
        keys = script.show.document.select(layers.Keyphrase).covered(fact.begin - STORY_REACH, fact.end + STORY_REACH)
        own = script.stems(*fact.range)
        counts = Counter(
            script.said(key.begin, key.end) for key in keys if own.isdisjoint(script.stems(key.begin, key.end))
        )
        return ", ".join(phrase for phrase, _ in counts.most_common(_THEMES))

    def _guesses(self, draft: Draft) -> list[str]:
        """The local model's, made without the passage. Its guesses at a reason are too often nonsense."""
        if not self._writer or draft.has_gap or draft.fact.sort in REASONS:
            return []
        guesses = self._writer.alternatives(_GUESS.format(question=draft.question), "", _GUESSES)
        return [re.sub(r"^(?:an?|the) ", "", guess.rstrip(". ").lower()) for guess in guesses]

    def _fitting(self, draft: Draft, offered: list[str], borrowed: set[str], themes: str) -> list[str]:
        """A noun must be like the answer. A reason must be unlike it, but to the point of the question."""
        if not (self._embedder and offered):
            return offered
        is_reason = draft.fact.sort in REASONS
        answer, question, *others = self._embedder.embed(
            [draft.right(self._script), f"{draft.question} {themes}", *offered]
        )
        least, most = REASONS_ALIKE if is_reason else NOUNS_ALIKE
        fit = {
            option: float(vector @ (question if is_reason else answer))
            for option, vector in zip(offered, others, strict=True)
            if least <= answer @ vector <= most
        }
        kept = [one for one in fit if one not in borrowed or fit[one] >= _TO_THE_POINT.get(draft.fact.sort, 0)]
        return sorted(kept, key=lambda one: -fit[one])

    def _has_the_form(self, option: str, answer: list[Token], fact: Fact) -> bool:
        script, words = self._script, self._script.parse(option)
        if not words or any(script.table.pattern(name).search(fold(option)) for name in ("private", "coarse")):
            return False
        if not all(word.is_word and word.key != "s" and script.syntax.zipf(word) >= _KNOWN_ZIPF for word in words):
            return False
        if fact.sort in REASONS:
            return words[0].key == answer[0].key and is_as_long(option, script.said(*fact.range), 15)
        if not script.language.capitalises_nouns and not all(map(script.syntax.is_lower_case, words)):
            return False
        plural = [one[-1].key.endswith(script.language.plural_endings) for one in (words, answer)]
        noun = all(word.stem for word in words) and script.syntax.tag(words[-1]) in ("NN", "NNS", "")
        agrees = plural[0] == plural[1] or fact.sort == "thing"
        return noun and agrees and abs(len(words) - len(answer)) <= 1 and is_as_long(option, script.said(*fact.range))
