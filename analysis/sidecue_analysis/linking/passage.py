"""A text as words, and what the words around a name say about it. A name is the words `first:stop`."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cached_property

from sidecue_analysis.document import Spans
from sidecue_analysis.knowledge import PLACE_TYPES, Candidate, Knowledge
from sidecue_analysis.layers import Recased
from sidecue_analysis.text import Text, Token, is_abbreviation, tokenize

NONE, WEAK, STRONG = 0, 1, 2
"""How clear a cue is."""

Extent = tuple[int, int]

_QUOTES = frozenset("\"“”„«»‘’'")
_SCORE = re.compile(r"\b\d\d?[-–]\d\d?\b(?! [a-z]{3,}s\b)", re.IGNORECASE)
_INSIDE_NAME = re.compile(r"\s{0,3}|[-‐–'’]| ?& ?")
_INSIDE_KNOWN_NAME = re.compile(r"[\s\-‐–'’&+/!:]{0,3}|\.")


class Passage:
    """`starts` are the first words of the sentences."""

    def __init__(
        self, text: Text, starts: Iterable[int], knowledge: Knowledge, restored: Spans[Recased] | None = None
    ) -> None:
        self.text, self.tokens, self.knowledge = text.text, text.all_words, knowledge
        self.language, self.lexicon, self.cues = text.language, text.lexicon, text.language.cues
        self.starts = {*starts, 0, len(self.tokens)}
        self._restored = restored

    @cached_property
    def known(self) -> dict[int, dict[int, list[Candidate]]]:
        """The candidates for each known name, by its first word and then, longest first, by its stop."""
        begins = [token.begin for token in self.tokens]
        found: dict[int, dict[int, list[Candidate]]] = {}
        for match in self.knowledge.scan(self.text):
            first, stop = bisect_left(begins, match.begin), bisect_left(begins, match.end)
            if first == stop or begins[first] != match.begin:
                continue
            if (last := self.tokens[stop - 1]).end - last.text.endswith(".") != match.end:
                continue
            marks = {self.tokens[index].gap.strip() for index in range(first + 1, stop) if not self._within(index)}
            if not marks:
                found.setdefault(first, {})[stop] = match.candidates
                continue
            candidates = [one for one in match.candidates if all(mark and mark in one.spelling for mark in marks)]
            # "Paris, Texas" is two names, even where an article has that title.
            if candidates := [one for one in candidates if "," not in marks or one.type not in (*PLACE_TYPES, "other")]:
                found.setdefault(first, {})[stop] = candidates
        return found

    @cached_property
    def _joined(self) -> set[int]:
        return {
            index
            for index, token in enumerate(self.tokens)
            if token.gap == " "
            or _INSIDE_NAME.fullmatch(token.gap)
            or (token.gap.rstrip() == "." and is_abbreviation(self.tokens[index - 1], self.language))
        } - self.starts

    def _within(self, index: int) -> bool:
        plain = index not in self.starts and _INSIDE_KNOWN_NAME.fullmatch(self.tokens[index].gap)
        return bool(plain) or self.joined(index)

    def bearers(self, first: int, stop: int) -> list[Candidate]:
        """Those that have the words as their proper name, or as their name in the glossary."""
        return [one for one in self.known.get(first, {}).get(stop, ()) if one.in_glossary or is_proper(one)]

    def places(self, first: int, stop: int) -> list[Candidate]:
        return [one for one in self.bearers(first, stop) if one.type in PLACE_TYPES]

    def in_glossary(self, first: int, stop: int) -> bool:
        return any(one.in_glossary for one in self.bearers(first, stop))

    def is_restored(self, index: int) -> bool:
        """Whether a word's case is our guess, and so no evidence."""
        return bool(self._restored and self._restored.at(self.tokens[index].begin))

    def offsets(self, first: int, stop: int) -> tuple[int, int]:
        return self.tokens[first].begin, self.tokens[stop - 1].end

    def lower(self, first: int, stop: int) -> list[str]:
        return [token.lower for token in self.tokens[first:stop]]

    def words_of(self, name: str) -> list[Token]:
        """The words of a name from the knowledge, split as the text is."""
        return [token for token in tokenize(name, self.language) if token.is_word]

    def joined(self, index: int) -> bool:
        """Whether a word and the one before it could be in one name."""
        return index in self._joined

    def before(self, index: int, distance: int = 1) -> str:
        """The word that far before a word, in lower case. Empty if punctuation comes between."""
        joined = self._joined
        clear = index in joined and (distance == 1 or joined.issuperset(range(index - distance + 1, index)))
        return self.tokens[index - distance].lower if clear else ""

    def after(self, stop: int, distance: int = 1) -> str:
        joined = self._joined
        clear = stop in joined and (distance == 1 or joined.issuperset(range(stop + 1, stop + distance)))
        return self.tokens[stop + distance - 1].lower if clear else ""

    def comma_at(self, index: int) -> bool:
        return index not in self.starts and self.tokens[index].gap.strip() == ","

    def are_listed(self, stop: int, first: int) -> bool:
        """Whether just a comma or a conjunction parts a name that ends at `stop` from one that starts at `first`."""
        return (
            self.comma_at(first)
            if stop == first
            else stop + 1 == first and self.before(first) in self.cues.conjunctions
        )

    def is_quoted(self, first: int, stop: int) -> bool:
        """Whether it stands alone in quotation marks, as the name of a work or a ship does."""
        begin, end = self.offsets(first, stop)
        closed = self.text[end : end + 2].lstrip(" ,.")[:1] in _QUOTES
        return closed and first not in self.starts and self.text[max(begin - 2, 0) : begin].rstrip()[-1:] in _QUOTES

    def nearby(self, first: int, stop: int, reach: int) -> set[str]:
        """The other words of the sentence, up to `reach` on each side."""
        left = next((index for index in range(first, first - reach, -1) if index in self.starts), first - reach)
        right = next((index for index in range(stop, stop + reach) if index in self.starts), stop + reach)
        return {*self.lower(left, first), *self.lower(stop, right)}

    def is_modified(self, first: int) -> bool:
        """Whether it follows a determiner or an adjective, as common nouns do and most names do not."""
        word = self.before(first)
        if word in self.cues.compass or word in self.cues.determiners:
            return word != "that" and word not in self.cues.compass
        if self.language.capitalises_nouns:
            declined = word.endswith(("e", "en", "er", "es", "em")) and self.lexicon.spelling(word).islower()
            return declined and self.before(first, 2) in self.cues.determiners
        return not self.lexicon.is_function(word) and self.lexicon.tag(word) in ("JJ", "JJS", "JJR", "CD")

    def ends_phrase(self, stop: int) -> bool:
        """Whether no noun follows that the name would merely describe, as in "in turkey fat"."""
        word = self.after(stop)
        if not self.lexicon.has_tags or not word or self.lexicon.is_function(word) or word in self.cues.calendar:
            return True
        return self.tokens[stop].gap != "-" and (
            word in ("last", "next") or self.lexicon.tag(word).startswith(("VB", "RB", "IN", "CD"))
        )

    def has_article(self, first: int, stop: int) -> bool:
        """Whether a definite article is its own, and not that of a noun after it."""
        return self.before(first) in self.cues.definite and self.ends_phrase(stop)

    def apposition(self, stop: int) -> list[str]:
        """The words that describe it, as in "Ann Lee, a nurse from Hull," or "Ann Lee is a nurse"."""
        first = stop + (self.after(stop) in self.cues.auxiliaries)
        unpunctuated = self.after(stop) in self.cues.indefinite and self.is_restored(stop)
        if first in self.starts or not (first > stop or self.comma_at(stop) or unpunctuated):
            return []
        return [self.tokens[first].lower, *filter(None, (self.after(first + 1, step) for step in range(1, 7)))]

    def place_cue(self, first: int, stop: int) -> int:
        """How clearly the words around it make it a place."""
        cues, word = self.cues, self.before(first)
        if self._is_called_a_place(first, stop) or self._has_institution(stop):
            return STRONG
        if self.after(stop) == "'s":
            return STRONG if self.after(stop, 2) in cues.settlements else NONE
        if word in cues.locatives or (word in cues.compass and word not in cues.determiners):
            return STRONG
        if word in cues.directions:
            return STRONG if cues.travel & self.nearby(first, stop, 5) else WEAK
        return WEAK if word in cues.travel else NONE

    def person_cue(self, first: int, stop: int) -> int:
        """How clearly the words around it make it a person."""
        cues, last, after = self.cues, self.tokens[first - 1], self.after(stop)
        greeted = first not in self.starts and last.lower in cues.greetings and not after
        if self.before(first) in cues.titles or (greeted and self.lexicon.is_given_name(self.tokens[first].lower)):
            return STRONG
        if self.comma_at(first) and last.lower in cues.private_roles:
            return WEAK if after else STRONG
        if self.place_cue(first, stop) or self.before(first) in cues.of or self.is_modified(first):
            return NONE
        related = after == "'s" and self.after(stop, 2) in cues.private_roles
        acts = after in cues.person_verbs or self.before(first) in cues.naming
        return WEAK if related or acts or self._is_addressed(first, stop) else NONE

    def is_institution(self, first: int, stop: int) -> bool:
        """Whether a town's name is here its team, university or firm: "Leeds beat Hull", "a degree from Oxford"."""
        cues, before, after = self.cues, self.before(first), self.after(stop)
        if self.before(first, 2) in cues.settlements or self._has_institution(stop):
            return False
        if cues.business & {self.before(first, 2), before, after, self.after(stop, 2)} or self._is_among_firms(first):
            return True
        if before in cues.club_articles and cues.fixtures & self.nearby(first, stop, 3):
            return True
        if before in cues.locatives or (before in cues.directions - {"from"} and self.place_cue(first, stop) == STRONG):
            return False
        scholarly = after in cues.academic or (before in ("at", "from") and cues.academic & self.nearby(first, stop, 6))
        nicknamed = self.is_restored(first) and before == "the" and self.lexicon.tag(after) == "NNS"
        return bool(scholarly or nicknamed) or self.is_sporting(first, stop)

    def is_sporting(self, first: int, stop: int) -> bool:
        """Whether it stands in a sports report. Beyond the next sentence the sport may be another story's."""
        starts = [index for index in range(stop, stop + 30) if index in self.starts]
        reach = max(first - 30, 0), starts[1] if starts[1:] else stop + 30
        return self._count_sport(self.cues.sport_cues, *reach) >= 2 or self.is_team(first, stop)

    def is_team(self, first: int, stop: int) -> bool:
        """Whether a place's name is here its team: "Peru beat Chile 2-0", but not "a match in Peru"."""
        cues, before, after = self.cues, self.before(first), self.after(stop)
        left = self.before(first, 2) if before in cues.directions or before in cues.definite else ""
        beside = {before, after, left, self.after(stop, 2) if after in cues.auxiliaries else ""}
        plays = bool(beside & cues.fixtures) and before not in cues.locatives and before not in cues.of
        return plays and self._count_sport(cues.sports, max(first - 20, 0), stop + 20) > 0

    def is_river(self, first: int, stop: int) -> bool:
        """Whether it is the river that a country, a state or a firm is named after: "barges on the Mississippi"."""
        named = stop - first == 1 and self.tokens[first].lower in self.cues.rivers
        return named and (self.after(stop) in self.cues.waters or self.has_article(first, stop))

    def is_in_title(self, first: int, stop: int) -> bool:
        """Whether it is only part of a quoted title, as in "Last Tango in Paris"."""
        for left in range(first, max(first - 5, 0), -1):
            for right in range(stop, min(stop + 5, len(self.tokens) + 1)):
                if (left, right) != (first, stop) and self.is_quoted(left, right):
                    content = [one for one in self.tokens[left:right] if not self.lexicon.is_function(one.lower)]
                    titled = len(content) > stop - first and all(one.text.istitle() for one in content)
                    return titled and not self.is_restored(first) and not self.language.capitalises_nouns
        return False

    def is_food(self, first: int, stop: int) -> bool:
        """Whether it is part of a set phrase, such as "Brazil nut", or stands among the words of a recipe."""
        cooked = self.cues.kitchen & self.nearby(first, stop, 5) and self.place_cue(first, stop) != STRONG
        return stop - first == 1 and (self.after(stop) in self.cues.set_phrases or bool(cooked))

    def _is_among_firms(self, first: int) -> bool:
        """As in "companies like Toyota" and "firms such as Nokia"."""
        named = self.before(first, 2), self.before(first, 3)
        return self.before(first) in self.cues.examples and not self.cues.firms.isdisjoint(named)

    def _count_sport(self, words: frozenset[str], first: int, stop: int) -> int:
        scored = _SCORE.search(self.text, *self.offsets(first, min(stop, len(self.tokens))))
        return len(words.intersection(self.lower(first, stop))) + bool(scored)

    def _is_addressed(self, first: int, stop: int) -> bool:
        """As in "Come in, Sydney.", but not in a list."""
        last, following = self.tokens[first - 1], self.tokens[min(stop, len(self.tokens) - 1)]
        listed = following.capitalised or {last.lower, following.lower} & self.cues.conjunctions
        alone = not last.capitalised and (stop in self.starts or not listed)
        return self.comma_at(first) and not self.after(stop) and alone

    def _has_institution(self, stop: int) -> bool:
        """As in "Leeds City Council" and "Leeds police", but not "Leicester City"."""
        word = self.after(stop, 2) if self.after(stop) in self.cues.settlements else self.after(stop)
        return word in self.cues.civic and word not in self.cues.settlements

    def _is_called_a_place(self, first: int, stop: int) -> bool:
        """As in "Hull, a port", "the capital, Lima", "the city of Bath" and "die Stadt Essen"."""
        cues, described, word = self.cues, self.apposition(stop)[:4], self.before(first)
        called = described if described and described[0] in cues.determiners else []
        if self.comma_at(first) or (word and self.language.capitalises_nouns):
            called = [*called, self.tokens[first - 1].lower]
        of = self.before(first, 2) if word in cues.of and self.after(stop) != "'s" else ""
        return bool(cues.settlements.intersection(called) - cues.titles) or of in cues.settlements or of in cues.compass


def is_proper(candidate: Candidate) -> bool:
    """Concepts, such as "death", are spelled in lower case."""
    return candidate.spelling != candidate.spelling.lower()
