"""Finds names by their capital letters and by the knowledge, and says what kind each is."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from sidecue_analysis.document import Document
from sidecue_analysis.knowledge import Candidate, Knowledge
from sidecue_analysis.knowledge.entity import PLACE_TYPES
from sidecue_analysis.layers import Caption, Recased, Sentence
from sidecue_analysis.linking.capitals import Capitals
from sidecue_analysis.linking.homographs import bearers, is_famous
from sidecue_analysis.linking.passage import Passage
from sidecue_analysis.text import text_of

_SOUND = re.compile(r"\[[^\[\]]{0,80}\]|\([^a-z()]{0,80}\)")
_LONGEST = 12


class Name(NamedTuple):
    """The tokens `first:stop`."""

    first: int
    stop: int


def passage_of(document: Document) -> Passage:
    """The cased view, in its sentences."""
    text = text_of(document)
    starts = (bisect_left(text.all_words, (sentence.begin,)) for sentence in document.select(Sentence))
    return Passage(text, starts, document.select(Recased))


class Finder:
    def __init__(self, document: Document, passage: Passage, knowledge: Knowledge) -> None:
        self.passage = passage
        self.lexicon = passage.lexicon
        self.cues = passage.cues
        self.tokens = passage.tokens
        self._knowledge = knowledge
        self.known = passage.known(knowledge)
        captions = document.select(Caption)
        sounds = _SOUND.finditer(passage.text) if captions else ()
        self._unspoken = {offset for sound in sounds for offset in range(*sound.span())}
        self._capitals = Capitals(passage, self.known, {caption.begin for caption in captions})
        self._marked = self._capitals.marked
        self._surnames = {
            self.tokens[stop - 1].lower
            for first, stops in self.known.items()
            for stop, candidates in stops.items()
            if stop - first > 1 and candidates[0].type == "person"
        }

    def names(self) -> Iterator[Name]:
        first = 0
        while first < len(self.tokens):
            if self.tokens[first].begin in self._unspoken:
                first += 1
            elif stop := self._known_stop(first):
                yield Name(first, stop)
                first = stop
            elif self._marked[first]:
                stop = self._run_stop(first)
                yield from self._split(first, stop)
                first = stop
            else:
                first += 1

    def candidates(self, first: int, stop: int) -> list[Candidate]:
        return bearers(self.known, first, stop)

    def _known_stop(self, first: int) -> int | None:
        """The end of the longest known name that starts here and is not the start of a longer, unknown one."""
        for stop in self.known.get(first, ()):
            candidates = self.candidates(first, stop)
            if any(self._is_listed(first, stop, one) for one in candidates if one.in_glossary):
                return stop
            whole = not self._continues(stop) and not (
                self._is_head(self.tokens[stop - 1].lower) and self._complement(stop)
            )
            if whole and stop - first > 1 and any(self._is_written_as(first, stop, one) for one in candidates):
                return stop
        return None

    def _is_listed(self, first: int, stop: int, candidate: Candidate) -> bool:
        """The glossary's names count in any case, except a single common word that stands for a proper name."""
        if stop - first > 1:
            return True
        if candidate.type in ("other", "language", "currency") and not candidate.spelling.isupper():
            return not self._continues(stop)
        return not self.tokens[first].capitalised and not self.lexicon.is_ordinary(self.tokens[first].lower)

    def _is_written_as(self, first: int, stop: int, candidate: Candidate) -> bool:
        said, written = self.tokens[first:stop], self.passage.words_of(candidate.spelling)
        if len(said) != len(written):
            return all(self._marked[first:stop])
        if not said[0].capitalised and (written[0].capitalised or self.lexicon.is_function(said[0].lower)):
            return False
        if not said[0].capitalised and said[1].lower in self.cues.of and not candidate.in_glossary:
            return False  # "A city of Peru" is about Peru, even where the knowledge has a class of that name.
        if said[0].lower in self.cues.definite and said[1].text.isupper() and not written[1].text.isupper():
            return False  # "The WHO" is no band.
        content = [pair for pair in zip(said, written, strict=True) if not self.lexicon.is_function(pair[0].lower)]
        lacking = [mine for mine, theirs in content if theirs.capitalised and not mine.capitalised]
        if lacking and not (lacking == said[-1:] and said[-1].lower in self.cues.place_heads):
            return False
        if self.lexicon.is_function(said[-1].lower) and not said[-1].capitalised:
            return False
        if self.lexicon.is_function(said[0].lower) and first + 1 < stop and self.candidates(first + 1, stop):
            return self._capitals.case_tells(first)
        return any(self._marked[first:stop]) or (len(content) > 1 and candidate.type != "work")

    def _continues(self, index: int) -> bool:
        """Whether the name before a token goes on through it."""
        if not self.passage.joined(index):
            return False
        if self._marked[index]:
            return not self.passage.is_title(self.tokens[index].lower) or self.lexicon.is_surname(
                self.tokens[index].lower
            )
        return False

    def _complement(self, stop: int) -> int:
        """How many words such as "of the" tie a name to the next, as in "University of Kent", which is not Kent."""
        passage, cues, word = self.passage, self.cues, self.tokens[stop - 1].lower
        if passage.after(stop) not in cues.of or passage.language.capitalises_nouns:
            return 0
        if word in cues.settlements | cues.compass or word in cues.offices - cues.event_heads:
            return 0
        count = 1 + (passage.after(stop, 2) in cues.definite)
        head = self._is_head(word) or (
            self.lexicon.is_ordinary(word) and self._capitals.case_tells(stop - 1) and not self.lexicon.is_surname(word)
        )
        return count if head and passage.after(stop, count + 1) and self._marked[stop + count] else 0

    def _is_head(self, word: str) -> bool:
        cues = self.cues
        return word in cues.organisation_heads or word in cues.event_heads or word in cues.place_heads

    def _run_stop(self, first: int) -> int:
        stop = first + 1
        while stop - first < _LONGEST and self.passage.joined(stop):
            if self._marked[stop]:
                stop += 1
            elif link := self._complement(stop) or self._conjunction(first, stop) or self._particles(first, stop):
                stop += link + 1
            else:
                break
        return stop

    def _conjunction(self, first: int, stop: int) -> int:
        """1 if "and" does not end the name, as in "the Leeds and Liverpool Canal" or "the Health and Safety Act"."""
        passage = self.passage
        if passage.after(stop) != "and" or passage.before(first) != "the" or self._is_head(self.tokens[stop - 1].lower):
            return 0
        end = stop + 1
        while end - stop < 5 and passage.joined(end) and self._marked[end]:
            end += 1
        separate = self.candidates(stop + 1, end) or any(one.type == "country" for one in self.candidates(first, stop))
        return int(end - stop > 2 and self._is_head(self.tokens[end - 1].lower) and not separate)

    def _particles(self, first: int, stop: int) -> int:
        """How many words such as "van der" join the name so far to a surname."""
        for count in (1, 2):
            word = self.passage.after(stop, count)
            if word not in self.cues.particles:
                break
            native = self.lexicon.is_function(word)
            if native and not (stop - first == 1 and self.lexicon.is_given_name(self.tokens[first].lower)):
                break
            if self.passage.joined(stop + count) and self._marked[stop + count]:
                return count
        return 0

    def _split(self, first: int, stop: int) -> Iterator[Name]:
        """Part a run such as "French Prime Minister Jean Castex" into its names, without the title."""
        said = self.passage.lower(first, stop)
        heads = (self.cues.place_heads, self.cues.organisation_heads)
        titles = [index for index in range(first, stop) if self._is_title_at(first, index)]
        if self.candidates(first, stop) and not (titles and len(said) == 1):
            yield Name(first, stop)
        elif titles and not any(said[-1] in kind for kind in heads):
            yield from self._qualifier(first, titles[0])
            if titles[-1] + 1 < stop:
                yield Name(titles[-1] + 1, stop)
        elif cut := next((cut for cut in range(first + 1, stop) if self._is_place_before(first, cut, stop)), None):
            yield Name(first, cut)
            if self.candidates(cut, stop) or not self.cues.civic.issuperset(said[cut - first :]):
                yield from self._split(cut, stop)
        elif (
            len(said) > 1 and said[0] in self.cues.compass and said[0].endswith("ern") and self._places(first + 1, stop)
        ):
            yield Name(first + 1, stop)
        elif cut := next((cut for cut in range(first + 1, stop) if self._parts_at(first, cut, stop)), None):
            yield from self._qualifier(first, cut)
            yield Name(cut, stop)
        elif len(said) > 1 or len(said[0]) > 1:
            yield Name(first, stop)

    def _is_title_at(self, first: int, index: int) -> bool:
        word, last = self.tokens[index].lower, self.tokens[index - 1].lower
        titled = self.passage.is_title(last) or self.lexicon.is_given_name(last) if index > first else False
        surname = self.lexicon.is_surname(word) and (titled or self.passage.is_title(self.passage.before(index)))
        return self.passage.is_title(word) and not surname

    def _qualifier(self, first: int, stop: int) -> Iterator[Name]:
        """The known name or nationality in the words before a title: "US" in "Former US Vice"."""
        for left in range(first, stop):
            for right in range(stop, left, -1):
                said = self.passage.lower(left, right)
                rest = [token.lower for token in self.tokens[first:left] + self.tokens[right:stop]]
                named = self.candidates(left, right) or self.lexicon.is_nationality(said[0])
                telling = len(said) > 1 or self.tokens[left].text.isupper() or not self.lexicon.is_ordinary(said[0])
                if named and telling and all(map(self.lexicon.is_ordinary, rest)):
                    yield Name(left, right)
                    return

    def _places(self, first: int, stop: int) -> list[Candidate]:
        return [one for one in self.candidates(first, stop) if one.type in PLACE_TYPES]

    def _is_place_before(self, first: int, cut: int, stop: int) -> bool:
        """Whether a run opens with a place that is meant: "Leeds City Council", "Paris Texas", "Peru Chile Cuba"."""
        places, rest = self._places(first, cut), self.passage.lower(cut, stop)
        if not places or (
            cut - first == 1 and self.lexicon.is_ordinary(self.tokens[first].lower) and not self._places(cut, stop)
        ):
            return False
        if self.cues.civic.issuperset(rest):
            return rest[-1] not in self.cues.settlements
        if (
            self.passage.is_restored(first)
            and rest[0] in self._surnames
            and not self.lexicon.is_given_name(self.tokens[first].lower)
        ):
            return True
        named = self._knowledge.related([one.id for one in places]).values()
        if any(one.id in ids for one in self._places(cut, stop) for ids in named if one.type in ("country", "region")):
            return True
        following = [one for end in range(cut + 1, stop + 1) for one in self._places(cut, end)]
        famous = is_famous(places[0]) and any(map(is_famous, following))
        unpunctuated = self.passage.is_restored(first) or self.tokens[cut].text.isupper() or "-" in self.tokens[cut].gap
        return famous and unpunctuated and not self.lexicon.is_given_name(self.tokens[first].lower, common=True)

    def _parts_at(self, first: int, cut: int, stop: int) -> bool:
        """Whether two names merely stand side by side: "Kenyan David Rudisha", "US Congress"."""
        right = self.candidates(cut, stop)
        if stop - cut > 1 and any(one.type == "person" or one.in_glossary for one in right):
            return not self.lexicon.is_given_name(self.tokens[cut - 1].lower, common=True)
        national = cut - first == 1 and self.lexicon.is_nationality(self.tokens[first].lower)
        return national and stop - cut > 1 and self.lexicon.is_given_name(self.tokens[cut].lower, common=True)
