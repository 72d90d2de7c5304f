"""What is known about single words of a language. Every method takes a word in lower case."""

from functools import cache, lru_cache
from typing import NamedTuple

from sidecue_analysis.text import sources
from sidecue_analysis.text.grammar import grammar

_GERMAN_ENDINGS = ("e", "en", "n", "er", "nen", "se")
_GERMAN_SUFFIXES = ("ung", "heit", "keit", "schaft", "tion", "tät", "ismus", "nis", "tum")
_UMLAUTS = {"a": "ä", "o": "ö", "u": "ü"}
_FEW_BEARERS = 5e-6


class Entry(NamedTuple):
    ordinary: bool
    proper: bool
    spelling: str


class Lexicon:
    def __init__(self, language: str) -> None:
        self.language = language
        self.grammar = words = grammar(language)
        self._function = frozenset().union(
            *(words.determiners, words.possessives, words.pronouns, words.auxiliaries, words.conjunctions),
            *(words.locatives, words.directions, words.of, words.other_function, words.interjections),
        )
        self._entry = lru_cache(maxsize=100_000)(self._look_up)

    def zipf(self, word: str) -> float:
        """How common a word is: 7 for "the", 5 for "market", 3 for once in a million words, 0 if never seen."""
        return sources.frequencies(self.language, "best", 2.0).get(word.casefold(), 0.0)

    def lemma(self, word: str) -> str:
        """The dictionary form, in lower case."""
        forms = sources.dictionary(self.language)
        return (forms.get(word) or forms.get(word.capitalize()) or word).lower()

    def tag(self, word: str) -> str:
        """An English word's commonest Penn Treebank tag, such as NN, JJ or VBD. Empty if unknown or not English."""
        return sources.english_tags().get(word, "") if self.language == "en" else ""

    def is_function(self, word: str) -> bool:
        """A stop word: an article, pronoun, preposition, auxiliary, filler or the like."""
        return word in self._function if self._function else self.zipf(word) >= 5.9

    def is_ordinary(self, word: str) -> bool:
        """In use as a common word, whether or not it is also a name: "table", "turkey", "Essen"."""
        return self._entry(word).ordinary

    def is_proper(self, word: str) -> bool:
        """In the dictionary as a name or a word made from one, whether or not it is also a common word."""
        return self._entry(word).proper

    def spelling(self, word: str) -> str:
        """How the word is usually written inside a sentence: "table", "London", "NASA", "Haus"."""
        return self._entry(word).spelling

    def is_given_name(self, word: str, *, common: bool = False) -> bool:
        return word in sources.personal_names("first_names", self.language if common else None)

    def is_surname(self, word: str, *, common: bool = False) -> bool:
        return word in sources.personal_names("last_names", self.language if common else None)

    def is_rare_pairing(self, given: str, surname: str) -> bool:
        """Whether few people bear both, though each is common: "Tony Blair", but not "Michael Jackson"."""
        shares = sources.name_weights("first_names").get(given, 1), sources.name_weights("last_names").get(surname, 1)
        return self.language == "en" and shares[0] * shares[1] < _FEW_BEARERS

    def is_nationality(self, word: str) -> bool:
        """An English word such as "kenyan" or "victorian", which has a capital but names nothing."""
        if self.language != "en" or self.is_function(word):
            return False
        tags, title = sources.english_tags(), word.removesuffix("s").capitalize()
        people = title.endswith(("ian", "ean", "can", "ese", "ish")) or tags.get(title + "s") == "NNPS"
        if tags.get(title) != "JJ" and not (people and title.endswith(("an", "ese", "ish", "i"))):
            return False
        return self.is_proper(title.lower()) and not self.is_given_name(word, common=True) and not self._is_plain(word)

    def is_group(self, word: str) -> bool:
        """An English name with a plural, such as "hindu" or "vikings"."""
        return self.language == "en" and sources.english_tags().get(word.removesuffix("s").capitalize() + "s") == "NNPS"

    def is_in_dictionary(self, word: str) -> bool:
        """Listed in lower case, even if only in a rare sense, as "japan" and "chad" are."""
        return sources.dictionary(self.language).get(word, "").islower()

    def _is_plain(self, word: str) -> bool:
        return self.is_ordinary(word) and sources.english_tags().get(word) == "JJ"

    def _look_up(self, word: str) -> Entry:
        if self.language == "en" and word.partition("'")[0] == "i":
            return Entry(True, False, word.capitalize())
        if self.is_function(word) or not word[:1].isalpha():
            return Entry(True, False, word)
        if self.language == "en":
            return self._english(word)
        if word.upper() in sources.dictionary(self.language) and not self.is_in_dictionary(word):
            return Entry(False, True, word.upper())
        return self._german(word) if self.language == "de" else self._other(word)

    def _english(self, word: str) -> Entry:
        tags, forms = sources.english_tags(), sources.dictionary("en")
        title, upper = word.capitalize(), word.upper()
        named = tags.get(title, "").startswith("NNP")
        proper = named or forms.get(title, "")[:1].isupper()
        listed = self.is_in_dictionary(word)
        if "." in word and tags.get(upper) == "NNP":
            ordinary = False
        elif tags.get(word, "FW") not in ("FW", "NNP", "NNPS"):
            ordinary = (listed or not proper) and not (named and self._outgrows_lemma(word))
        else:
            ordinary = listed and not named and not (proper and self.is_international(word))
        if ordinary:
            return Entry(True, proper, word)
        if not proper and (tags.get(upper) == "NNP" or upper in forms or "." in word):
            return Entry(False, True, upper)
        if word.startswith(("mc", "o'")) and len(word) > 4:
            return Entry(False, True, title[:2] + word[2:].capitalize())
        return Entry(False, proper, title if proper else word)

    def _german(self, word: str) -> Entry:
        forms, title = sources.dictionary("de"), word.capitalize()
        lemma = forms.get(title, "")
        if self.is_in_dictionary(word):
            # "haus" is listed as a form of "hausen". The commoner lemma decides between noun and verb.
            inflected = forms[word] != word or word.endswith("en") or forms.get(word + "e") == word
            noun = lemma[:1].isupper() and (not inflected or self.zipf(lemma) > self.zipf(forms[word]) + 0.3)
            return Entry(True, False, title if noun else word)
        if not lemma:
            compound = any(self._is_german_noun(word[cut:]) for cut in range(max(4, len(word) - 20), len(word) - 3))
            return Entry(compound, False, title if compound else word)
        noun = self._is_german_noun(word) and not self.is_given_name(word, common=True)
        return Entry(noun, not noun, title)

    def _is_german_noun(self, word: str) -> bool:
        """Common nouns have plurals and case endings. Names have only the genitive -s."""
        forms, title = sources.dictionary("de"), word.capitalize()
        lemma = forms.get(title)
        if lemma is None:
            return False
        if title not in (lemma, lemma + "s") or word.endswith(_GERMAN_SUFFIXES):
            return True
        vowel = max(lemma.replace("au", "a-").lower().rfind(letter) for letter in _UMLAUTS)
        mutated = lemma[:vowel] + _UMLAUTS[lemma[vowel].lower()] + lemma[vowel + 1 :] if vowel >= 0 else lemma
        plurals = {stem.capitalize() + ending for stem in (lemma, mutated) for ending in ("", *_GERMAN_ENDINGS)}
        return any(forms.get(form) == lemma for form in plurals - {lemma.capitalize()})

    def _other(self, word: str) -> Entry:
        title = word.capitalize()
        proper = sources.dictionary(self.language).get(title, "")[:1].isupper()
        ordinary = self.is_in_dictionary(word) and not (proper and self._outgrows_lemma(word))
        return Entry(ordinary, proper, title if proper and not ordinary else word)

    def _outgrows_lemma(self, word: str) -> bool:
        """Far commoner than the word it seems a form of: "wales" is seldom the plural of "wale"."""
        return self.zipf(word) > self.zipf(self.lemma(word)) + 1.0

    def is_international(self, word: str) -> bool:
        """About as common in other languages as in this one, as names are."""
        abroad = [sources.frequencies(other, "small", 3.0).get(word, 0.0) for other in ("de", "es", "fr")]
        return sorted(abroad)[1] > max(self.zipf(word) - 0.7, 0)


@cache
def lexicon(language: str) -> Lexicon:
    """The lexicon for a two-letter language code. It knows nothing of a language that our sources lack."""
    return Lexicon(language)
