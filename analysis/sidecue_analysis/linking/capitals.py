"""Tells the capitals of names from those of sentences, captions, German nouns and emphasis."""

import re
from collections import Counter

from sidecue_analysis.linking.homographs import reads_as_place
from sidecue_analysis.linking.passage import Passage

_ADDRESS = re.compile(r"[@#/\\_=]$")
_FRESH_START = re.compile(r"[:\"“„«‘—…*•\n]|\s['\-–]|--|\.\.")


class Capitals:
    """`marked` says for each word whether it is a name, or part of one."""

    def __init__(self, passage: Passage, caption_starts: set[int]) -> None:
        self.passage, self.tokens, self.lexicon, self.cues = passage, passage.tokens, passage.lexicon, passage.cues
        self._nouns, self._caption_starts = passage.language.capitalises_nouns, caption_starts
        telling = [token for index, token in enumerate(self.tokens) if self.case_tells(index)]
        self._usage = Counter((token.lower, token.capitalised) for token in telling)
        self.marked: list[bool] = []
        for index, token in enumerate(self.tokens):
            plain = not token.capitalised or token.lower[0] in "0123456789'" or _ADDRESS.search(token.gap)
            self.marked.append(not plain and self._is_marked(index))

    def case_tells(self, index: int) -> bool:
        """Whether a common word would be in lower case here."""
        token = self.tokens[index]
        if self._nouns or index in self.passage.starts:
            return False
        if token.begin in self._caption_starts and not self.passage.place_cue(index, index + 1):
            return False
        return token.gap == " " or not _FRESH_START.search(token.gap)

    def _is_marked(self, index: int) -> bool:
        """Whether a word has its capital because it is, or is part of, a name."""
        token, word = self.tokens[index], self.tokens[index].lower
        if word in self.cues.calendar:
            return self._is_surname(index)
        if len(word) == 1 or (token.text.isupper() and self.lexicon.is_ordinary(word)):
            return self._is_initial(index) if len(word) == 1 else self._is_acronym(index)
        if self.lexicon.is_function(word) or word.startswith("i'"):
            return word in self.cues.particles and self.case_tells(index) and self._capital_at(index + 1)
        if self.case_tells(index):
            return True
        if self.lexicon.is_ordinary(word):
            return self._is_name_though_common(index)
        return self._follows_name(index) or self._capital_at(index + 1) or self._stands_alone(index)

    def _capital_at(self, index: int) -> bool:
        return self.passage.joined(index) and self.tokens[index].capitalised

    def _follows_name(self, index: int) -> bool:
        return self.passage.joined(index) and self.marked[index - 1]

    def _is_surname(self, index: int) -> bool:
        last = self.passage.before(index)
        given = self._follows_name(index) and self.lexicon.is_given_name(last, common=self._nouns)
        return given or last in self.cues.honorifics

    def _is_initial(self, index: int) -> bool:
        word = self.tokens[index].lower
        letter = not self.lexicon.is_function(word) and self.case_tells(index)
        opens = self._capital_at(index + 1) and (letter or self.tokens[index + 1].gap.startswith("."))
        return word != "i" and (opens or self._follows_name(index))

    def _is_acronym(self, index: int) -> bool:
        """As "WHO" and "US" are, and a shouted word is not."""
        token = self.tokens[index]
        known = any(one.spelling == token.text for one in self.passage.bearers(index, index + 1))
        determined = self.passage.before(index) in self.cues.definite and self.lexicon.is_function(token.lower)
        return (known or determined) and token.lower not in self.cues.interjections

    def _stands_alone(self, index: int) -> bool:
        """A word in no dictionary may be a slip or slang. Something else must show that it is a name."""
        token, passage, name = self.tokens[index], self.passage, (index, index + 1)
        if self._nouns:
            return not passage.is_modified(index) or bool(passage.bearers(*name)) or token.text.isupper()
        listed = self.lexicon.is_proper(token.lower) or self.lexicon.is_personal(token.lower) or passage.bearers(*name)
        cued = self._usage[token.lower, True] or passage.person_cue(*name) or passage.place_cue(*name)
        return bool(listed or cued or not token.text.istitle())

    def _is_name_though_common(self, index: int) -> bool:
        """For a common word whose capital may have another reason, as in "Rose smiled" and "New York is"."""
        word, passage = self.tokens[index].lower, self.passage
        head = word in self.cues.organisation_heads or word in self.cues.place_heads  # "Max Planck Institut"
        if self._is_surname(index) or (self._follows_name(index) and (head or not self._nouns)):
            return word not in self.cues.titles or self.lexicon.is_surname(word)
        habit = self._usage[word, True] > self._usage[word, False] and not passage.is_modified(index)
        following = passage.after(index + 1)
        national = self.lexicon.is_nationality(word) and following not in self.cues.determiners
        if habit or national or self._opens_name(index) or reads_as_place(passage, index, index + 1):
            return True
        listed = passage.in_glossary(index, index + 1)
        acts = listed and passage.after(index + 1) in self.cues.auxiliaries and not self._usage[word, False]
        return acts or bool(
            passage.person_cue(index, index + 1) and (listed or self.lexicon.is_given_name(word, common=True))
        )

    def _opens_name(self, index: int) -> bool:
        word, following, cues = self.tokens[index].lower, self.passage.after(index + 1), self.cues
        if not self._capital_at(index + 1) or self.lexicon.is_function(following):
            return False
        if self._nouns and self.lexicon.is_ordinary(following):
            return self.lexicon.is_given_name(word, common=True)
        headed = word in cues.compass or (following in cues.heads and not self._usage[following, False])
        opener = word in cues.heads or word in cues.name_openers or self.lexicon.is_given_name(word)
        return opener or (headed and self.passage.language.title_case)
