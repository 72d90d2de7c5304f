"""Enough of word classes to find nouns and verbs without a tagger."""

from collections.abc import Iterator
from functools import cache

from sidecue_analysis.lexicon.reading import Reading, Word
from sidecue_analysis.text.lexicon import lexicon

_INFINITIVES = {"de": ("en", "ern", "eln"), "es": ("ar", "er", "ir", "ír"), "fr": ("er", "ir", "re")}
_ADVERBS = {"es": "mente", "fr": "ement"}
_OF = frozenset({"de", "d'", "del"})


class Classes:
    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.dictionary = lexicon(reading.language)
        self.head_first = reading.language in ("es", "fr")
        self._is_verb = cache(self._look_up_verb)

    def zipf(self, word: Word) -> float:
        return min(map(self.dictionary.zipf, self._lower(word).removesuffix("'s").split("-")))

    def tag(self, word: Word) -> str:
        return self.dictionary.tag(word.key.removesuffix("'s"))

    def is_lower_case(self, word: Word) -> bool:
        """Usually so inside a sentence."""
        return self.dictionary.is_ordinary(self._lower(word)) and self.dictionary.spelling(self._lower(word)).islower()

    def is_name(self, word: Word, opening: Word) -> bool:
        """Capitalised for a better reason than opening its sentence, or being a German noun."""
        if self.reading.written(word).islower():
            return False
        by_position = word is not opening and self.reading.language != "de"
        return by_position or not self.dictionary.is_ordinary(self._lower(word))

    def is_verb(self, word: Word) -> bool:
        """Usually a verb, out of context."""
        if word.key in self.reading.lexicon.words("auxiliaries"):
            return True
        return self.reading.written(word).islower() and self._is_verb(self._lower(word))

    def is_command(self, words: list[Word]) -> bool:
        """As in "Bake the loaf" or "Add 3 eggs"."""
        first, second = words[0], words[1]
        if first.key in self.reading.lexicon.grammar or not first.key.isalpha():
            return False
        if self.reading.language != "en":
            return self._is_verb(self._lower(first)) and self.is_lower_case(first)
        before_object = second.key in self.reading.lexicon.words("determiners") or second.key[0].isdigit()
        return before_object or self.tag(first) in ("VB", "VBP")

    def noun_phrases(self, words: list[Word]) -> Iterator[list[Word]]:
        """Those of one sentence, without their articles. A word that is part of a name must come with no stem."""
        first = 0
        while first < len(words):
            last = self._reach(words, first)
            phrase = words[first:last]
            while phrase and not self._may_end(words, first + len(phrase) - 1):
                phrase.pop()
            if phrase:
                yield phrase
            first = max(last, first + 1)

    def _reach(self, words: list[Word], first: int) -> int:
        """Where the noun phrase that starts at `first` ends."""
        if not self._may_start(words, first):
            return first
        last = first + 1
        while last < len(words) and not words[last - 1].key.endswith("'s"):
            word = words[last]
            if self.head_first and word.key in _OF and last == first + 1 < len(words) - 1 and words[last + 1].stem:
                return last if self.is_verb(words[last + 1]) else last + 2
            if not word.stem or not self._may_follow(words, last):
                break
            last += 1
        return last

    def _may_start(self, words: list[Word], index: int) -> bool:
        word = words[index]
        if not word.stem:
            return False
        before = words[index - 1].key if index else ""
        after_article = before in self.reading.lexicon.words("determiners")
        if self.reading.language == "de":
            capital = self.reading.written(word).istitle() and not (index == 0 and self.is_lower_case(word))
            return capital or (after_article and index + 1 < len(words) and not words[index + 1].stem)
        if self.head_first:
            return after_article or (before in _OF and not self.is_verb(word))
        if before in ("to", "i", "we", "you", "they", "he", "she", "it", "will", "can", "would", "must", "should"):
            return False
        if self._takes_object(words, index) and not after_article:
            return False
        return self.tag(word) in ("NN", "NNS", "JJ", "JJS", "") or (after_article and self.tag(word) == "VB")

    def _may_follow(self, words: list[Word], index: int) -> bool:
        word, last = words[index], words[index - 1]
        if self.head_first:
            return not self.is_verb(word) and not word.key.endswith(_ADVERBS[self.reading.language])
        if self.reading.language == "de" or self.tag(last) == "NNS":
            return False
        if self.tag(word) == "NNS" and self.tag(last) != "JJ" and self._is_present_tense(words, index):
            return False
        return self.tag(word) in ("NN", "NNS", "JJ", "")

    def _takes_object(self, words: list[Word], index: int) -> bool:
        return index + 1 < len(words) and words[index + 1].key in self.reading.lexicon.words("articles")

    def _is_present_tense(self, words: list[Word], index: int) -> bool:
        """As "changes" is in "the octopus changes colour": the sentence has had no verb yet, and none follows."""
        lexicon = self.reading.lexicon
        before, after = words[max(index - 8, 0) : index], words[index + 1 : index + 2]
        if not after or not after[0].key[0].isalnum() or self.is_verb(after[0]):
            return False
        return self._takes_object(words, index) or not any(
            self.is_verb(word) or word.key in lexicon.words("prepositions") for word in before
        )

    def _may_end(self, words: list[Word], index: int) -> bool:
        """An English adjective ends a noun phrase only where it must be a noun, as in "the lemon tart comes"."""
        if self.reading.language != "en" or not self.tag(words[index]).startswith("JJ"):
            return True
        compound = index > 1 and self.tag(words[index - 1]) == "NN"
        return compound and words[index - 2].key in self.reading.lexicon.words("articles")

    def _look_up_verb(self, word: str) -> bool:
        if self.reading.language == "en":
            return self.dictionary.tag(word).startswith("VB")
        return self.dictionary.lemma(word).endswith(_INFINITIVES[self.reading.language])

    def _lower(self, word: Word) -> str:
        return self.reading.written(word).lower().replace("’", "'")
