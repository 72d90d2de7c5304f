"""Tells the capitals of names from those of sentences, captions, German nouns and emphasis."""

import re
from collections import Counter

from sidecue_analysis.linking.homographs import bearers, reads_as_place
from sidecue_analysis.linking.passage import Known, Passage

_ADDRESS = re.compile(r"[@#/\\_=]$")
_FRESH_START = re.compile(r"[:\"“„«‘—…*•\n]|\s['\-–]|--|\.\.")


class Capitals:
    """`marked` says for each token whether it is a name, or part of one."""

    def __init__(self, passage: Passage, known: Known, caption_starts: set[int]) -> None:
        self.passage = passage
        self.language = passage.language
        self.lexicon = passage.lexicon
        self.cues = passage.cues
        self.tokens = passage.tokens
        self.known = known
        self._caption_starts = caption_starts
        telling = [token for index, token in enumerate(self.tokens) if self.case_tells(index)]
        self._usage = Counter((token.lower, token.capitalised) for token in telling)
        self.marked: list[bool] = []
        for index in range(len(self.tokens)):
            self.marked.append(self._is_marked(index))

    def case_tells(self, index: int) -> bool:
        """Whether a common word would be in lower case here."""
        token = self.tokens[index]
        if self.language.capitalises_nouns or index in self.passage.starts:
            return False
        if token.begin in self._caption_starts and not self.passage.place_cue(index, index + 1):
            return False
        return token.gap == " " or not _FRESH_START.search(token.gap)

    def _is_marked(self, index: int) -> bool:
        """Whether a word has its capital because it is, or is part of, a name."""
        token, passage, lexicon = self.tokens[index], self.passage, self.lexicon
        word, last = token.lower, passage.before(index)
        if not token.capitalised or word[0].isdigit() or word == "'s" or _ADDRESS.search(token.gap):
            return False
        follows = bool(last) and self.marked[index - 1]
        surname = (
            follows and lexicon.is_given_name(last, common=self.language.capitalises_nouns)
        ) or last in self.cues.honorifics
        if word in self.cues.calendar:
            return surname
        if len(token.text) == 1:
            letter = not lexicon.is_function(word) and self.case_tells(index) and self._capital_at(index + 1)
            return word != "i" and (follows or letter or self._initial_at(index))
        if token.text.isupper() and lexicon.is_ordinary(word):
            known = any(one.spelling == token.text for one in bearers(self.known, index, index + 1))
            return (
                known or word == "us" or (last in self.cues.definite and lexicon.is_function(word))
            ) and word not in self.cues.interjections
        if lexicon.is_function(word) or word.startswith("i'"):
            return word in self.cues.particles and self.case_tells(index) and self._capital_at(index + 1)
        if self.case_tells(index):
            return True
        if not lexicon.is_ordinary(word):
            return self._stands_alone(index) or follows or self._capital_at(index + 1)
        if surname or (follows and not self.language.capitalises_nouns):
            return not passage.is_title(word) or lexicon.is_surname(word)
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
        token, lexicon = self.tokens[index], self.lexicon
        if self.language.capitalises_nouns and self.passage.is_modified(index):
            return bool(bearers(self.known, index, index + 1)) or token.text.isupper()
        if lexicon.is_proper(token.lower) or bearers(self.known, index, index + 1) or not token.text.istitle():
            return True
        listed = lexicon.is_given_name(token.lower) or lexicon.is_surname(token.lower) or self._usage[token.lower, True]
        cued = self.passage.person_cue(index, index + 1) or self.passage.place_cue(index, index + 1)
        return bool(listed or cued or self.language.capitalises_nouns)

    def _opens_name(self, index: int) -> bool:
        word, following, cues = self.tokens[index].lower, self.passage.after(index + 1), self.cues
        if not self._capital_at(index + 1) or self.lexicon.is_function(following):
            return False
        if self.language.capitalises_nouns and self.lexicon.is_ordinary(following):
            return self.lexicon.is_given_name(word, common=True)
        heads = (cues.name_openers, cues.organisation_heads, cues.event_heads, cues.place_heads)
        if self.language.title_case and (word in cues.compass or not self._usage[following, False]):
            named = any(following in kind for kind in heads[1:])
            if named or word in cues.compass:
                return True
        return any(word in kind for kind in heads) or self.lexicon.is_given_name(word)

    def _is_someone(self, index: int) -> bool:
        """A common word that opens a sentence as a name: "Rose smiled", or one that the glossary lists."""
        word = self.tokens[index].lower
        listed = any(one.in_glossary for one in bearers(self.known, index, index + 1))
        acts = self.passage.after(index + 1) in self.cues.auxiliaries and not self._usage[word, False]
        cued = self.passage.person_cue(index, index + 1) or (listed and acts)
        return bool(cued) and (listed or self.lexicon.is_given_name(word, common=True))
