"""Finds where names begin and end, by their capital letters and by the knowledge."""

import re
from collections.abc import Iterator, Sequence

from sidecue_analysis.knowledge import Candidate
from sidecue_analysis.layers import Caption
from sidecue_analysis.linking.capitals import Capitals
from sidecue_analysis.linking.homographs import is_famous
from sidecue_analysis.linking.passage import Extent, Passage

_SOUND_NOTE = re.compile(r"\[[^\[\]]{0,80}\]|\([^a-z()]{0,80}\)")
_MAX_WORDS = 12


class Finder:
    def __init__(self, passage: Passage, captions: Sequence[Caption]) -> None:
        self.passage, self.tokens, self.lexicon, self.cues = passage, passage.tokens, passage.lexicon, passage.cues
        notes = _SOUND_NOTE.finditer(passage.text) if captions else ()
        self._unspoken = {offset for note in notes for offset in range(*note.span())}
        self._capitals = Capitals(passage, {caption.begin for caption in captions})
        self._marked = self._capitals.marked

    def names(self) -> Iterator[Extent]:
        first = 0
        while first < len(self.tokens):
            stop = None
            if self.tokens[first].begin not in self._unspoken:
                if stop := self._known_stop(first):
                    yield first, stop
                elif self._marked[first]:
                    yield from self._split(first, stop := self._run_stop(first))
            first = stop or first + 1

    def _known_stop(self, first: int) -> int | None:
        """The end of the longest known name that starts here and is not the start of a longer, unknown one."""
        for stop in self.passage.known.get(first, ()):
            candidates = self.passage.bearers(first, stop)
            if any(self._is_listed(first, stop, one) for one in candidates if one.in_glossary):
                return stop
            if stop - first > 1 and any(self._is_written_as(first, stop, one) for one in candidates):
                headed = self.tokens[stop - 1].lower in self.cues.heads and self._complement(stop)
                if not headed and not self._continues(stop):
                    return stop
        return None

    def _is_listed(self, first: int, stop: int, candidate: Candidate) -> bool:
        """The glossary's names count in any case, except a single common word that stands for a proper name."""
        if (
            stop - first == 1
            and candidate.type in ("other", "language", "currency")
            and not candidate.spelling.isupper()
        ):
            return not self._continues(stop)
        return stop - first > 1 or not (
            self.tokens[first].capitalised or self.lexicon.is_ordinary(self.tokens[first].lower)
        )

    def _is_written_as(self, first: int, stop: int, candidate: Candidate) -> bool:
        said, written = self.tokens[first:stop], self.passage.words_of(candidate.spelling)
        if len(said) != len(written):
            return all(self._marked[first:stop])
        content = [pair for pair in zip(said, written, strict=True) if not self.lexicon.is_function(pair[0].lower)]
        lacking = [mine for mine, theirs in content if theirs.capitalised and not mine.capitalised]
        if lacking not in ([], [word for word in said[-1:] if word.lower in self.cues.place_heads]):
            return False
        if not self._has_whole_ends(first, stop, candidate):
            return False
        if self.lexicon.is_function(said[0].lower) and self.passage.bearers(first + 1, stop):
            return self._capitals.case_tells(first)
        return any(self._marked[first:stop]) or (len(content) > 1 and candidate.type != "work")

    def _has_whole_ends(self, first: int, stop: int, candidate: Candidate) -> bool:
        """ "A city of Peru" is about Peru, even where the knowledge has a class of that name."""
        start, second, last = self.tokens[first], self.tokens[first + 1], self.tokens[stop - 1]
        if any(self.lexicon.is_function(token.lower) and not token.capitalised for token in (start, last)):
            return False
        if start.lower in self.cues.definite and second.text.isupper() and second.text not in candidate.spelling:
            return False  # "The WHO" is no band.
        return start.capitalised or candidate.in_glossary or second.lower not in self.cues.of

    def _continues(self, index: int) -> bool:
        """Whether the name before a word goes on through it."""
        word = self.passage.after(index)
        return bool(word) and self._marked[index] and (word not in self.cues.titles or self.lexicon.is_surname(word))

    def _complement(self, stop: int) -> int:
        """How many words such as "of the" tie a name to the next, as in "University of Kent", which is not Kent."""
        passage, cues, word = self.passage, self.cues, self.tokens[stop - 1].lower
        if passage.after(stop) not in cues.of or passage.language.capitalises_nouns:
            return 0
        if word in cues.settlements or word in cues.compass or (word in cues.offices and word not in cues.event_heads):
            return 0
        count = 1 + (passage.after(stop, 2) in cues.definite)
        noun = (
            self.lexicon.is_ordinary(word) and self._capitals.case_tells(stop - 1) and not self.lexicon.is_surname(word)
        )
        return (
            count
            if (noun or word in cues.heads) and passage.after(stop, count + 1) and self._marked[stop + count]
            else 0
        )

    def _run_stop(self, first: int) -> int:
        stop = first + 1
        while stop - first < _MAX_WORDS and self.passage.joined(stop):
            if self._marked[stop]:
                stop += 1
            elif link := self._complement(stop) or self._conjunction(first, stop) or self._particles(first, stop):
                stop += link + 1
            else:
                break
        return stop

    def _conjunction(self, first: int, stop: int) -> int:
        """1 if "and" does not end the name, as in "the Leeds and Liverpool Canal" or "the Health and Safety Act"."""
        passage, end = self.passage, stop + 1
        if passage.after(stop) != "and" or passage.before(first) != "the" or passage.before(stop) in self.cues.heads:
            return 0
        while end - stop < 5 and passage.joined(end) and self._marked[end]:
            end += 1
        separate = passage.bearers(stop + 1, end) or any(one.type == "country" for one in passage.bearers(first, stop))
        return int(end - stop > 2 and self.tokens[end - 1].lower in self.cues.heads and not separate)

    def _particles(self, first: int, stop: int) -> int:
        """How many words such as "van der" join the name so far to a surname."""
        given = stop - first == 1 and self.lexicon.is_given_name(self.tokens[first].lower)
        for count in (1, 2):
            word = self.passage.after(stop, count)
            if word not in self.cues.particles or (self.lexicon.is_function(word) and not given):
                break
            if self.passage.joined(stop + count) and self._marked[stop + count]:
                return count
        return 0

    def _split(self, first: int, stop: int) -> Iterator[Extent]:
        """Part a run such as "French Prime Minister Jean Castex" into its names, without the title."""
        last = self.tokens[stop - 1].lower
        titles = [index for index in range(first, stop) if self._is_title_at(first, index)]
        if self.passage.bearers(first, stop) and not (titles and stop - first == 1):
            yield first, stop
        elif titles and last not in self.cues.place_heads and last not in self.cues.organisation_heads:
            yield from self._qualifier(first, titles[0])
            if titles[-1] + 1 < stop:
                yield titles[-1] + 1, stop
        elif stop - first > 1 or len(last) > 1:
            yield from self._split_untitled(first, stop)

    def _split_untitled(self, first: int, stop: int) -> Iterator[Extent]:
        word, cuts = self.tokens[first].lower, range(first + 1, stop)
        if cut := next((cut for cut in cuts if self._is_place_before(first, cut, stop)), None):
            yield first, cut
            if self.passage.bearers(cut, stop) or not self.cues.civic.issuperset(self.passage.lower(cut, stop)):
                yield from self._split(cut, stop)
        elif word in self.cues.compass and word.endswith("ern") and self.passage.places(first + 1, stop):
            yield first + 1, stop
        elif cut := next((cut for cut in cuts if self._parts_at(first, cut, stop)), None):
            yield from self._qualifier(first, cut)
            yield cut, stop
        else:
            yield first, stop

    def _is_title_at(self, first: int, index: int) -> bool:
        word, last = self.tokens[index].lower, self.passage.before(index)
        named = last in self.cues.titles or (index > first and self.lexicon.is_given_name(last))
        return word in self.cues.titles and not (named and self.lexicon.is_surname(word))

    def _qualifier(self, first: int, stop: int) -> Iterator[Extent]:
        """The known name or nationality in the words before a title: "US" in "Former US Vice"."""
        for left in range(first, stop):
            for right in range(stop, left, -1):
                word, rest = self.tokens[left], self.passage.lower(first, left) + self.passage.lower(right, stop)
                named = self.passage.bearers(left, right) or self.lexicon.is_nationality(word.lower)
                telling = right - left > 1 or word.text.isupper() or not self.lexicon.is_ordinary(word.lower)
                telling = telling or self.lexicon.is_nationality(word.lower)
                if named and telling and all(map(self.lexicon.is_ordinary, rest)):
                    yield left, right
                    return

    def _is_place_before(self, first: int, cut: int, stop: int) -> bool:
        """Whether a run opens with a place that is meant: "Leeds City Council", "Paris Texas", "Peru Chile Cuba"."""
        passage, word = self.passage, self.tokens[first].lower
        places, others, rest = passage.places(first, cut), passage.places(cut, stop), passage.lower(cut, stop)
        if not places or (cut - first == 1 and self.lexicon.is_ordinary(word) and not others):
            return False
        if self.cues.civic.issuperset(rest):
            return rest[-1] not in self.cues.settlements
        areas = {one.id for one in others if one.type in ("country", "region")}
        if any(areas & ids for ids in passage.knowledge.related([one.id for one in places]).values()):
            return True
        unpunctuated = passage.is_restored(first) or self.tokens[cut].text.isupper() or "-" in self.tokens[cut].gap
        following = (one for end in range(cut + 1, stop + 1) for one in passage.places(cut, end))
        famous = is_famous(places[0]) and any(map(is_famous, following))
        return famous and unpunctuated and not self.lexicon.is_given_name(word, common=True)

    def _parts_at(self, first: int, cut: int, stop: int) -> bool:
        """Whether a name merely stands after other words: "Kenyan David Rudisha", "Secretary of State Ann Lee"."""
        lexicon, left, right = self.lexicon, self.passage.lower(first, cut), self.passage.lower(cut, stop)
        if len(right) < 2 or lexicon.is_given_name(left[-1], common=True):
            return False
        if any(one.type == "person" or one.in_glossary for one in self.passage.bearers(cut, stop)):
            return True
        described = lexicon.is_nationality(left[-1]) or lexicon.is_group(left[-1])
        described = described or (lexicon.is_ordinary(left[-1]) and not lexicon.is_given_name(left[-1]))
        headed = {left[0], right[-1]} & (self.cues.heads | self.cues.name_openers) and not lexicon.is_surname(right[-1])
        return described and not headed and len(right) <= 3 and lexicon.is_given_name(right[0], common=True)
