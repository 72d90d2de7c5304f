"""Finds names by their capital letters and by the knowledge, and says what kind each is."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from sidecue_analysis.document import TRANSCRIPT, Document
from sidecue_analysis.knowledge import Candidate, Knowledge
from sidecue_analysis.linking.doubt import is_proper, reads_as_place
from sidecue_analysis.text.lexicon import lexicon
from sidecue_analysis.text.passage import Passage
from sidecue_analysis.text.tokens import tokenize

_SOUND = re.compile(r"\[[^\[\]]{0,80}\]|\([^a-z()]{0,80}\)")
_ADDRESS = re.compile(r"[@#/\\_=]$")
_FRESH_START = re.compile(r"[:\"“„«‘—…*•\n]|\s['\-–]|--|\.\.")
_LONGEST = 12


class Name(NamedTuple):
    """The tokens `first:stop`."""

    first: int
    stop: int


def passage_of(document: Document) -> Passage:
    """The cased view, in its sentences."""
    text = document.views["cased"].text
    tokens, starts = [], []
    for sentence in document.layers["sentences"].spans:
        starts.append(len(tokens))
        tokens += tokenize(text, sentence.begin, sentence.end)
    return Passage(text, tokens, lexicon(document.layers["language"].data["language"]), starts)


class Finder:
    def __init__(self, document: Document, passage: Passage, knowledge: Knowledge) -> None:
        self.passage = passage
        self.words = passage.words
        self.grammar = passage.grammar
        self.tokens = passage.tokens
        self.known = passage.known(knowledge)
        captions = document.layers[TRANSCRIPT].spans
        self._caption_starts = {caption.begin for caption in captions}
        sounds = _SOUND.finditer(passage.text) if captions else ()
        self._unspoken = {offset for sound in sounds for offset in range(*sound.span())}
        telling = [token for index, token in enumerate(self.tokens) if self._case_tells(index)]
        self._usage = Counter((token.lower, token.capitalised) for token in telling)
        self._marked: list[bool] = []
        for index in range(len(self.tokens)):
            self._marked.append(self._is_marked(index))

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
        return [one for one in self.known.get(first, {}).get(stop, ()) if one.in_glossary or is_proper(one)]

    def _case_tells(self, index: int) -> bool:
        """Whether a common word would be in lower case here."""
        token = self.tokens[index]
        if self.words.language == "de" or index in self.passage.starts:
            return False
        continued = self.passage.before(index) in self.grammar.locatives | self.grammar.directions | self.grammar.of
        return (continued or token.begin not in self._caption_starts) and not _FRESH_START.search(token.gap)

    def _is_marked(self, index: int) -> bool:
        """Whether a word has its capital because it is, or is part of, a name."""
        token, passage, words = self.tokens[index], self.passage, self.words
        word, last = token.lower, passage.before(index)
        if not token.capitalised or word[0].isdigit() or word == "'s" or _ADDRESS.search(token.gap):
            return False
        follows = bool(last) and self._marked[index - 1]
        surname = (follows and words.is_given_name(last)) or last in self.grammar.honorifics
        if word in self.grammar.calendar:
            return surname
        if len(token.text) == 1:
            return (follows and word != "i") or (word != "i" and self._initial_at(index))
        if token.text.isupper() and words.is_ordinary(word):
            return any(one.spelling.replace(".", "") == token.text for one in self.candidates(index, index + 1))
        if words.is_function(word) or word.startswith("i'"):
            return word in self.grammar.particles and self._case_tells(index) and self._capital_at(index + 1)
        if self._case_tells(index):
            return True
        if not words.is_ordinary(word):
            return self._stands_alone(index) or follows or self._capital_at(index + 1)
        if surname or (follows and words.language != "de"):
            return not passage.is_title(word) or words.is_surname(word)
        if self._opens_name(index):
            return True
        habit = self._usage[word, True] > self._usage[word, False] and not passage.is_modified(index)
        return habit or reads_as_place(passage, self.known, index, index + 1) or self._is_someone(index)

    def _initial_at(self, index: int) -> bool:
        return self._capital_at(index + 1) and self.tokens[index + 1].gap.startswith(".")

    def _capital_at(self, index: int) -> bool:
        return self.passage.joined(index) and self.tokens[index].capitalised

    def _stands_alone(self, index: int) -> bool:
        """A word in no dictionary may be a slip or slang. Something else must show that it is a name."""
        token, words = self.tokens[index], self.words
        if words.language == "de" and self.passage.is_modified(index):
            return bool(self.candidates(index, index + 1)) or token.text.isupper()
        if words.is_proper(token.lower) or self.candidates(index, index + 1) or not token.text.istitle():
            return True
        listed = words.is_given_name(token.lower) or words.is_surname(token.lower) or self._usage[token.lower, True]
        cued = self.passage.person_cue(index, index + 1) or self.passage.place_cue(index, index + 1)
        return bool(listed or cued or words.language == "de")

    def _opens_name(self, index: int) -> bool:
        word, following, grammar = self.tokens[index].lower, self.passage.after(index + 1), self.grammar
        if not self._capital_at(index + 1) or self.words.is_function(following):
            return False
        if self.words.language == "de" and self.words.is_ordinary(following):
            return self.words.is_given_name(word, common=True)
        heads = (grammar.name_openers, grammar.organisation_heads, grammar.event_heads, grammar.place_heads)
        if self.words.language == "en" and (word in grammar.compass or not self._usage[following, False]):
            named = any(following in kind for kind in heads[1:])
            if named or word in grammar.compass:
                return True
        return any(word in kind for kind in heads) or self.words.is_given_name(word)

    def _is_someone(self, index: int) -> bool:
        """A common word that opens a sentence as a name: "Rose smiled", or one that the glossary lists."""
        word = self.tokens[index].lower
        listed = any(one.in_glossary for one in self.candidates(index, index + 1))
        acts = self.passage.after(index + 1) in self.grammar.auxiliaries and not self._usage[word, False]
        cued = self.passage.person_cue(index, index + 1) or (listed and acts)
        return bool(cued) and (listed or self.words.is_given_name(word, common=True))

    def _known_stop(self, first: int) -> int | None:
        """The end of the longest known name that starts here and is not the start of a longer, unknown one."""
        for stop in self.known.get(first, ()):
            candidates = self.candidates(first, stop)
            if any(self._is_listed(first, stop, one) for one in candidates if one.in_glossary):
                return stop
            whole = not self._continues(stop) and not self._is_headed(first, stop)
            if whole and stop - first > 1 and any(self._is_written_as(first, stop, one) for one in candidates):
                return stop
        return None

    def _is_listed(self, first: int, stop: int, candidate: Candidate) -> bool:
        """The glossary's names count in any case, except a single common word that stands for a proper name."""
        if stop - first > 1:
            return True
        if candidate.type in ("other", "language", "currency") and not candidate.spelling.isupper():
            return not self._continues(stop)
        return not self.tokens[first].capitalised and not self.words.is_ordinary(self.tokens[first].lower)

    def _is_written_as(self, first: int, stop: int, candidate: Candidate) -> bool:
        said, written = self.tokens[first:stop], tokenize(candidate.spelling)
        if len(said) != len(written):
            return all(self._marked[first:stop])
        if not said[0].capitalised and (written[0].capitalised or self.words.is_function(said[0].lower)):
            return False
        content = [pair for pair in zip(said, written, strict=True) if not self.words.is_function(pair[0].lower)]
        lacking = [mine for mine, theirs in content if theirs.capitalised and not mine.capitalised]
        if lacking and not (lacking == said[-1:] and said[-1].lower in self.grammar.place_heads):
            return False
        if self.words.is_function(said[-1].lower) and not said[-1].capitalised:
            return False
        if self.words.is_function(said[0].lower) and first + 1 < stop and self.candidates(first + 1, stop):
            return self._case_tells(first)
        return any(self._marked[first:stop]) or (len(content) > 1 and candidate.type != "work")

    def _continues(self, index: int) -> bool:
        """Whether the name before a token goes on through it."""
        if not self.passage.joined(index):
            return False
        if self._marked[index]:
            return not self.passage.is_title(self.tokens[index].lower) or self.words.is_surname(
                self.tokens[index].lower
            )
        return False

    def _is_headed(self, first: int, stop: int) -> bool:
        """As in "University of Kent", which is not Kent."""
        word, grammar = self.tokens[stop - 1].lower, self.grammar
        head = word in grammar.organisation_heads or word in grammar.event_heads or word in grammar.place_heads
        linked = self.passage.after(stop) in grammar.of and self.passage.joined(stop + 1) and self._marked[stop + 1]
        return head and linked and word not in grammar.settlements and self.words.language != "de"

    def _run_stop(self, first: int) -> int:
        stop = first + 1
        while stop - first < _LONGEST and self.passage.joined(stop):
            if self._marked[stop]:
                stop += 1
            elif self._is_headed(first, stop):
                stop += 2
            elif particles := self._particles(first, stop):
                stop += particles + 1
            else:
                break
        return stop

    def _particles(self, first: int, stop: int) -> int:
        """How many words such as "van der" join the name so far to a surname."""
        for count in (1, 2):
            word = self.passage.after(stop, count)
            if word not in self.grammar.particles:
                break
            native = self.words.is_function(word)
            if native and not (stop - first == 1 and self.words.is_given_name(self.tokens[first].lower)):
                break
            if self.passage.joined(stop + count) and self._marked[stop + count]:
                return count
        return 0

    def _split(self, first: int, stop: int) -> Iterator[Name]:
        """Part a run such as "French Prime Minister Jean Castex" into its names, without the title."""
        said = [token.lower for token in self.tokens[first:stop]]
        heads = (self.grammar.place_heads, self.grammar.organisation_heads)
        titles = [first + at for at, word in enumerate(said) if self._is_title_at(first, first + at) and word]
        if self.candidates(first, stop) and not (titles and len(said) == 1):
            yield Name(first, stop)
        elif titles and not any(said[-1] in kind for kind in heads):
            yield from self._qualifier(first, titles[0])
            if titles[-1] + 1 < stop:
                yield Name(titles[-1] + 1, stop)
        elif cut := next((cut for cut in range(first + 1, stop) if self._parts_at(first, cut, stop)), None):
            yield from self._qualifier(first, cut)
            yield Name(cut, stop)
        elif len(said) > 1 or len(said[0]) > 1:
            yield Name(first, stop)

    def _is_title_at(self, first: int, index: int) -> bool:
        word, last = self.tokens[index].lower, self.tokens[index - 1].lower
        titled = self.passage.is_title(last) or self.words.is_given_name(last) if index > first else False
        surname = self.words.is_surname(word) and (titled or self.passage.is_title(self.passage.before(index)))
        return self.passage.is_title(word) and not surname

    def _qualifier(self, first: int, stop: int) -> Iterator[Name]:
        """The known name or nationality in the words before a title: "US" in "Former US Vice"."""
        for left in range(first, stop):
            for right in range(stop, left, -1):
                said = [token.lower for token in self.tokens[left:right]]
                rest = [token.lower for token in self.tokens[first:left] + self.tokens[right:stop]]
                named = self.candidates(left, right) or self.words.is_nationality(said[0])
                telling = len(said) > 1 or self.tokens[left].text.isupper() or not self.words.is_ordinary(said[0])
                if named and telling and all(map(self.words.is_ordinary, rest)):
                    yield Name(left, right)
                    return

    def _parts_at(self, first: int, cut: int, stop: int) -> bool:
        """Whether two names merely stand side by side: "Kenyan David Rudisha", "US Congress"."""
        right = self.candidates(cut, stop)
        if stop - cut > 1 and any(one.type == "person" or one.in_glossary for one in right):
            return not self.words.is_given_name(self.tokens[cut - 1].lower, common=True)
        national = cut - first == 1 and self.words.is_nationality(self.tokens[first].lower)
        return national and stop - cut > 1 and self.words.is_given_name(self.tokens[cut].lower, common=True)
