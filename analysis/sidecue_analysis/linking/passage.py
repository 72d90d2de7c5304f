"""A text as tokens, and what the words around a name say about it. A name is the tokens `first:stop`."""

import re
from collections.abc import Iterable

from sidecue_analysis.document import Spans
from sidecue_analysis.knowledge import Candidate, Knowledge
from sidecue_analysis.layers import Recased
from sidecue_analysis.text import Text, Token, is_abbreviation, tokenize

NONE, WEAK, STRONG = 0, 1, 2

Known = dict[int, dict[int, list[Candidate]]]
"""The candidates for each known name, by its first token and then, longest first, by its stop."""

_QUOTES = frozenset("\"“”„«»‘’'")
_SCORE = re.compile(r"\b\d\d?[-–]\d\d?\b(?! [a-z]{3,}s\b)", re.IGNORECASE)
_INSIDE_NAME = re.compile(r"\s{0,3}|[-‐–'’]| ?& ?")
_INSIDE_KNOWN_NAME = re.compile(r"[\s\-‐–'’&+/!:]{0,3}|\.")


class Passage:
    def __init__(self, text: Text, starts: Iterable[int], restored: Spans[Recased] | None = None) -> None:
        self.text = text.text
        self.tokens = text.all_words
        self.language = text.language
        self.lexicon = text.lexicon
        self.cues = text.language.cues
        self.starts = {*starts, 0, len(self.tokens)}
        self._restored = restored

    def is_restored(self, index: int) -> bool:
        """Whether a token's case is our guess, and so no evidence."""
        return bool(self._restored and self._restored.at(self.tokens[index].begin))

    def surface(self, first: int, stop: int) -> str:
        return " ".join(self.text[self.tokens[first].begin : self.tokens[stop - 1].end].split())

    def lower(self, first: int, stop: int) -> list[str]:
        return [token.lower for token in self.tokens[first:stop]]

    def words_of(self, name: str) -> list[Token]:
        """The words of a name from the knowledge, split as the text is."""
        return [token for token in tokenize(name, self.language) if token.is_word]

    def joined(self, index: int) -> bool:
        """Whether a token and the one before it could be in one name."""
        if index in self.starts or not 0 < index < len(self.tokens):
            return False
        gap = self.tokens[index].gap
        shortened = gap.rstrip() == "." and is_abbreviation(self.tokens[index - 1], self.language)
        return shortened or bool(_INSIDE_NAME.fullmatch(gap))

    def before(self, index: int, distance: int = 1) -> str:
        """The word that far before a token, in lower case. Empty if punctuation comes between."""
        clear = all(self.joined(index - step) for step in range(distance))
        return self.tokens[index - distance].lower if clear else ""

    def after(self, stop: int, distance: int = 1) -> str:
        clear = all(self.joined(stop + step) for step in range(distance))
        return self.tokens[stop + distance - 1].lower if clear else ""

    def comma_at(self, index: int) -> bool:
        return index not in self.starts and self.tokens[index].gap.strip() == ","

    def is_quoted(self, first: int, stop: int) -> bool:
        """Whether it stands alone in quotation marks, as the name of a work or a ship does."""
        begin, end = self.tokens[first].begin, self.tokens[stop - 1].end
        closed = self.text[end : end + 2].lstrip(" ,.")[:1] in _QUOTES
        return closed and first not in self.starts and self.text[max(begin - 2, 0) : begin].rstrip()[-1:] in _QUOTES

    def nearby(self, first: int, stop: int, reach: int) -> list[str]:
        """The other words of the sentence, up to `reach` on each side."""
        left, right = first, stop
        while left not in self.starts and first - left < reach:
            left -= 1
        while right not in self.starts and right - stop < reach:
            right += 1
        return [token.lower for token in self.tokens[left:first] + self.tokens[stop:right]]

    def known(self, knowledge: Knowledge) -> Known:
        """The names in the knowledge that are whole tokens here, and that no sentence or clause ends within."""
        firsts = {token.begin: index for index, token in enumerate(self.tokens)}
        stops = {token.end - token.text.endswith("."): index + 1 for index, token in enumerate(self.tokens)}
        found: Known = {}
        for match in knowledge.scan(self.text):
            first, stop = firsts.get(match.begin), stops.get(match.end)
            if first is None or stop is None:
                continue
            marks = {self.tokens[index].gap.strip() for index in range(first + 1, stop) if not self._within(index)}
            candidates = [one for one in match.candidates if all(mark and mark in one.spelling for mark in marks)]
            # "Paris, Texas" is two names, even where an article has that title.
            candidates = [one for one in candidates if "," not in marks or one.type not in ("city", "region", "other")]
            if candidates:
                found.setdefault(first, {})[stop] = candidates
        return found

    def _within(self, index: int) -> bool:
        plain = index not in self.starts and _INSIDE_KNOWN_NAME.fullmatch(self.tokens[index].gap)
        return bool(plain) or self.joined(index)

    def is_modified(self, first: int) -> bool:
        """Whether it follows a determiner or an adjective, as common nouns do and most names do not."""
        word, cues = self.before(first), self.cues
        if word in cues.compass:
            return False
        if word in cues.determiners or word in cues.possessives:
            return word != "that"
        if self.language.capitalises_nouns:
            declined = word.endswith(("e", "en", "er", "es", "em")) and self.lexicon.spelling(word).islower()
            return declined and self.before(first, 2) in cues.determiners | cues.possessives
        return not self.lexicon.is_function(word) and self.lexicon.tag(word) in ("JJ", "JJS", "JJR", "CD")

    def ends_phrase(self, stop: int) -> bool:
        """Whether no noun follows that the name would merely describe, as in "in turkey fat"."""
        word = self.after(stop)
        if not self.lexicon.has_tags or not word or self.lexicon.is_function(word) or word in self.cues.calendar:
            return True
        return word in ("last", "next") or self.lexicon.tag(word).startswith(("VB", "RB", "IN", "CD"))

    def place_cue(self, first: int, stop: int) -> int:
        """How clearly the words around it make it a place."""
        cues = self.cues
        if self._is_called(stop, cues.settlements) or self._has_institution(stop):
            return STRONG
        if self.comma_at(first) and self.tokens[first - 1].lower in cues.settlements - cues.offices:
            return STRONG
        distance = 1 + (self.before(first) in cues.compass and self.before(first) not in cues.determiners)
        word, earlier = self.before(first, distance), self.before(first, distance + 1)
        if self.after(stop) == "'s":
            return STRONG if self.after(stop, 2) in cues.settlements else NONE
        if word in cues.locatives or distance == 2 or (word in cues.settlements and self.language.capitalises_nouns):
            return STRONG
        if word in cues.of and (earlier in cues.settlements or earlier in cues.compass):
            return STRONG
        if word in cues.directions:
            return STRONG if cues.travel.intersection(self.nearby(first, stop, 5)) else WEAK
        return WEAK if word in cues.travel else NONE

    def person_cue(self, first: int, stop: int) -> int:
        """How clearly the words around it make it a person."""
        cues = self.cues
        if self.is_title(self.before(first)):
            return STRONG
        if self.comma_at(first) and self.tokens[first - 1].lower in cues.private_roles:
            return WEAK if self.after(stop) else STRONG
        greeted = first not in self.starts and self.tokens[first - 1].lower in cues.greetings
        if greeted and not self.after(stop) and self.lexicon.is_given_name(self.tokens[first].lower):
            return STRONG
        if self.place_cue(first, stop) or self.before(first) in cues.of or self.is_modified(first):
            return NONE
        beside = self.tokens[max(first - 1, 0)], self.tokens[min(stop, len(self.tokens) - 1)]
        alone = (
            not any(token.capitalised or token.lower in cues.conjunctions for token in beside) or stop in self.starts
        )
        addressed = self.comma_at(first) and not self.after(stop) and alone and not beside[0].capitalised
        if addressed or (self.after(stop) == "'s" and self.after(stop, 2) in cues.private_roles):
            return WEAK
        return WEAK if self.after(stop) in cues.person_verbs or self.before(first) in cues.naming else NONE

    def is_institution(self, first: int, stop: int) -> bool:
        """Whether a town's name is here its team, university or firm: "Leeds beat Hull", "a degree from Oxford"."""
        cues, before = self.cues, self.before(first)
        if self.before(first, 2) in cues.settlements or self._has_institution(stop):
            return False
        if not cues.business.isdisjoint((self.before(first, 2), self.after(stop), self.after(stop, 2), before)):
            return True
        if before in cues.club_articles and cues.fixtures & {*self.nearby(first, stop, 3)}:
            return True  # "El Valencia ganó"
        if before in cues.locatives or (
            before in cues.directions and before != "from" and self.place_cue(first, stop) == STRONG
        ):
            return False
        scholarly = before in ("at", "from") and not cues.academic.isdisjoint(self.nearby(first, stop, 6))
        # Beyond the next sentence the sport may be another story's.
        starts = [index for index in range(stop, stop + 30) if index in self.starts]
        around = self.tokens[max(first - 30, 0) : starts[1] if starts[1:] else stop + 30]
        score = _SCORE.search(self.text, around[0].begin, around[-1].end)
        sporting = len(cues.sport_cues.intersection(token.lower for token in around)) + bool(score) >= 2
        nicknamed = self.is_restored(first) and before == "the" and self.lexicon.tag(self.after(stop)) == "NNS"
        return scholarly or sporting or nicknamed or self.after(stop) in cues.academic or self.is_team(first, stop)

    def is_team(self, first: int, stop: int) -> bool:
        """Whether a place's name is here its team: "Peru beat Chile 2-0", but not "a match in Peru"."""
        cues, beside = self.cues, {self.before(first), self.after(stop)}
        if self.before(first) in cues.locatives or self.before(first) in cues.of:
            return False
        if self.after(stop) in cues.auxiliaries:
            beside.add(self.after(stop, 2))
        if self.before(first) in cues.directions | cues.definite:
            beside.add(self.before(first, 2))
        around = self.tokens[max(first - 20, 0) : stop + 20]
        scored = _SCORE.search(self.text, around[0].begin, around[-1].end)
        return bool(beside & cues.fixtures) and bool(scored or any(token.lower in cues.sports for token in around))

    def is_river(self, first: int, stop: int) -> bool:
        """Whether it is the river that a country, a state or a firm is named after: "barges on the Mississippi"."""
        if stop - first > 1 or self.tokens[first].lower not in self.cues.rivers:
            return False
        return self.after(stop) in self.cues.waters or self.has_article(first, stop)

    def has_article(self, first: int, stop: int) -> bool:
        """Whether a definite article is its own, and not that of a noun after it."""
        return self.before(first) in self.cues.definite and self.ends_phrase(stop)

    def is_in_title(self, first: int, stop: int) -> bool:
        """Whether it is only part of a quoted title, as in "Last Tango in Paris"."""
        for left in range(first, max(first - 5, 0), -1):
            for right in range(stop, min(stop + 5, len(self.tokens) + 1)):
                if (left, right) != (first, stop) and self.is_quoted(left, right):
                    content = [one for one in self.tokens[left:right] if not self.lexicon.is_function(one.lower)]
                    titled = len(content) > stop - first and all(one.text.istitle() for one in content)
                    return titled and not self.is_restored(first) and not self.language.capitalises_nouns
        return False

    def is_title(self, word: str) -> bool:
        return word in self.cues.honorifics or word in self.cues.offices or word in self.cues.private_roles

    def apposition(self, stop: int) -> list[str]:
        """The words that describe it, as in "Ann Lee, a nurse from Hull," or "Ann Lee is a nurse"."""
        if stop in self.starts:
            return []
        unpunctuated = self.is_restored(stop) and self.after(stop) in self.cues.indefinite
        first = stop + (self.after(stop) in self.cues.auxiliaries)
        if first in self.starts or (first == stop and not self.comma_at(stop) and not unpunctuated):
            return []
        return [self.tokens[first].lower, *filter(None, (self.after(first + 1, step) for step in range(1, 7)))]

    def is_on_the_menu(self, first: int, stop: int) -> bool:
        """Whether it is part of a set phrase, such as "Brazil nut", or stands among the words of a recipe."""
        if stop - first > 1:
            return False
        if self.after(stop) in self.cues.set_phrases:
            return True
        return self.place_cue(first, stop) != STRONG and not self.cues.kitchen.isdisjoint(self.nearby(first, stop, 5))

    def _has_institution(self, stop: int) -> bool:
        """As in "Leeds City Council" and "Leeds police", but not "Leicester City"."""
        words = self.after(stop), self.after(stop, 2)
        return words[words[0] in self.cues.settlements] in self.cues.civic - self.cues.settlements

    def _is_called(self, stop: int, kinds: frozenset[str]) -> bool:
        words = self.apposition(stop)[:4]
        described = bool(words) and words[0] in self.cues.determiners
        return described and any(word in kinds and not self.is_title(word) for word in words)
