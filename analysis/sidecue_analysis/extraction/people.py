"""The names in a sentence that may be people's, whether or not any knowledge has heard of them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sidecue_analysis import layers
from sidecue_analysis.document import Document
from sidecue_analysis.extraction.tagging import Tagged, Word
from sidecue_analysis.lang import Language, fold

_LONGEST = 4
_RARE = 3.2
"""On the Zipf scale. "Harvard" is commoner, and no first name."""


@lru_cache(maxsize=20_000)
def is_role(language: Language, key: str) -> bool:
    """Return whether a folded word is a noun for what a person does, such as "vice-president"."""
    table, head = language.table("roles"), key.rpartition("-")[2]
    if head in table.words("after_roles") and "-" in key:
        head = key.split("-")[-2]
    return head in table.words("roles") or any(map(table.pattern("role").fullmatch, (key, head)))


def is_first_name(language: Language, key: str) -> bool:
    """Return whether a role noun that opens a name is more likely a part of it, as "Mason" and "Dean" are."""
    listed = language.table("roles").words
    return language.lexicon.is_given_name(key, common=True) and key not in listed("address") | listed("titles")


def has_role_noun(language: Language, words: str) -> bool:
    """Return whether any of the words is a noun for a role."""
    return any(is_role(language, word) for word in re.findall(r"[\w-]+", fold(words)))


def is_vague(language: Language, role: str) -> bool:
    """Return whether a role leaves out of what, as "owner" and "prime minister" do."""
    return language.table("roles").words("vague").issuperset(fold(role).replace("-", " ").split())


class People:
    """It is generous, since a name alone makes no card. The `names` layer settles doubts."""

    def __init__(self, document: Document, language: Language) -> None:
        self._names, self._recased = document.select(layers.Name), document.select(layers.Recased)
        self._recognised = layers.is_recognised(document)
        self._language, self._lexicon = language, language.lexicon
        self._listed = language.table("roles").words

    def in_sentence(self, sentence: Tagged) -> Iterator[tuple[int, int]]:
        """Yield the words `first:last` of each name. A surname alone needs a title, or to be known as one."""
        if not any(word.text != word.lower for word in sentence.words[1:]) and not sentence.tags.startswith(("P", "N")):
            return
        for run in re.finditer(
            "x+(?:p{1,2}x+)*", "".join(self._shape(sentence, *pair) for pair in enumerate(sentence.tags))
        ):
            first, last = self._trimmed(sentence.words, *run.span())
            titles = [index for index in range(first, last - 1) if self._is_title(sentence.words[index])]
            if titles and titles[-1] == last - 2 and self._lexicon.is_given_name(sentence.key(last - 2), common=True):
                titles.pop()  # "Dean" may be a first name.
            elif titles == [first] and is_first_name(self._language, sentence.key(first)):
                titles.pop()
            start = titles[-1] + 1 if titles else first
            titled = bool(titles) or (first > 0 and self._is_title(sentence.words[first - 1]))
            if last - start > 1 and self._ends_office(sentence, start):
                start, titled = start + 1, True
            if (begin := self._start(sentence.words, start, last, titled)) is not None:
                yield begin - bool(begin > start and re.fullmatch(r"[A-Z]\.", sentence.words[begin - 1].text)), last

    def is_full(self, words: list[Word]) -> bool:
        """Return whether these are a given name and a surname that can be trusted to be spelled right."""
        if len(words) < 2:
            return False
        if not self._recognised and not self._recased.at(words[0].begin):
            return True
        surname = words[-1].lower.rpartition("-")[2]
        known = self._lexicon.is_surname(surname)
        plausible = known or not self._lexicon.is_ordinary(surname)
        return self._is_given(words[0]) and (known if self._recognised else plausible)

    def is_sure_surname(self, word: Word, title: str) -> bool:
        """Return whether one word after a title is a surname, and is spelled as someone who knew the person would."""
        lexicon = self._lexicon
        if self._recognised or self._recased.at(word.begin):
            known = lexicon.is_surname(word.lower) or lexicon.is_proper(word.lower)
            if not known or lexicon.is_ordinary(word.lower):
                return False
        # A "champion" may be a team, but a "philosopher" is a person.
        personal = self._type(word) == "other" and self._language.table("roles").pattern("agent").fullmatch(title)
        if title in self._listed("styles") and self._type(word) != "organisation" and lexicon.is_surname(word.lower):
            return True
        given = lexicon.is_given_name(word.lower, common=True)
        return not given and not self._is_noun(word) and (self._type(word) in (None, "person") or bool(personal))

    def _ends_office(self, sentence: Tagged, index: int) -> bool:
        """As "State" does in "Secretary of State Okafor"."""
        listed = index > 1 and sentence.key(index) in self._listed("portfolios")
        return listed and bool(re.search("OD?$", sentence.tags[:index]))

    def _shape(self, sentence: Tagged, index: int, tag: str) -> str:
        """x for a word that may be part of a name, and p for a particle such as "van"."""
        word = sentence.words[index]
        if word.capitalised and (tag in "PN" or self._is_given(word)) and word.key[0].isalpha():
            opens_plainly = index == 0 and tag != "P" and not self._is_given(word) and not self._type(word)
            return " " if opens_plainly and not self._is_title(word) else "x"
        if word.lower in self._language.cues.particles:
            return "p" if tag != "O" or (index and self._is_given(sentence.words[index - 1])) else " "
        # Case that we restored ourselves misses the surnames that no list has.
        unknown = tag in "NV" and not self._lexicon.is_ordinary(word.lower) and self._recased.at(word.begin)
        return "x" if unknown and index and self._is_given(sentence.words[index - 1]) else " "

    def _trimmed(self, words: list[Word], first: int, last: int) -> tuple[int, int]:
        """Without the common nouns that follow a name, in a language that gives them capitals."""
        while self._language.capitalises_nouns and last - first > 1 and self._is_noun(words[last - 1]):
            if self._is_given(words[last - 2]) or self._is_title(words[last - 2]):
                break
            last -= 1
        return first, last

    def _start(self, words: list[Word], first: int, last: int, titled: bool) -> int | None:
        """Where the name starts that ends this run of capitals."""
        if not self._can_end(words, first, last):
            return None
        kind, surname = self._type(words[last - 1]), words[last - 1]
        if last - first == 1:
            return first if kind == "person" or (titled and not self._is_noun(surname)) else None
        unusual, free = titled or not self._lexicon.is_ordinary(surname.lower), kind not in ("place", "organisation")
        for index in range(max(first, last - _LONGEST), last - 1):
            given = self._is_given(words[index]) and (titled or free)
            if given or self._starts_person(words[index], index == first, unusual):
                return index
        return self._unlisted_start(words, first, last, unusual) if free else None

    def _unlisted_start(self, words: list[Word], first: int, last: int, unusual: bool) -> int | None:
        if self._lexicon.is_nationality(words[last - 2].lower):
            return None
        if not unusual:
            # A first name that no list has, before a surname such as "Rice".
            rare = not self._lexicon.is_ordinary(words[last - 2].lower) and self._is_rare(words[last - 2])
            return last - 2 if rare and self._lexicon.is_surname(words[last - 1].lower, common=True) else None
        plain = all(map(self._is_noun, words[first:last])) or self._lexicon.is_nationality(words[first].lower)
        return first if last - first < _LONGEST and not plain else None

    def _can_end(self, words: list[Word], first: int, last: int) -> bool:
        """Not so for "Trust", "Ltd", "Village Hall", an abbreviation or a role."""
        word = words[last - 1]
        firm = word.lower in self._language.cues.organisation_heads or word.lower in self._listed("company_forms")
        if last - first > 2 and all(map(self._is_noun, words[last - 2 : last])):
            return False
        short = (
            "." in word.key or (word.text[-1].isupper() and not word.text.istitle())
        ) and word.key not in self._listed("after_names")
        role = is_role(self._language, word.key) and not (last > 1 and self._precedes_surname(*words[last - 2 : last]))
        return not (short or role or (firm and self._type(word) != "person"))

    def _precedes_surname(self, before: Word, word: Word) -> bool:
        """As in "Ada Baker" and "Senator Baker", but not in "Head Baker"."""
        styled = before.capitalised and before.key in self._listed("address") | self._listed("styles")
        return self._is_given(before) or (styled and self._lexicon.is_surname(word.lower, common=True))

    def _starts_person(self, word: Word, opens: bool, unusual: bool) -> bool:
        name = self._names.at(word.begin)
        return bool(name and name.type == "person" and (opens or name.begin == word.begin) and (unusual or name.sure))

    def _is_rare(self, word: Word) -> bool:
        return word.text.istitle() and self._lexicon.has_tags and self._lexicon.zipf(word.lower) < _RARE

    def _is_title(self, word: Word) -> bool:
        listed = word.key in self._listed("address") or word.key in self._listed("after_roles")
        return listed or is_role(self._language, word.key) or word.key.removesuffix("s") in self._listed("styles")

    def _is_given(self, word: Word) -> bool:
        given = word.lower.partition("-")[0]
        if not word.capitalised or self._lexicon.is_function(given):
            return False
        return self._lexicon.is_given_name(given, common=self._lexicon.is_ordinary(given))

    def _is_noun(self, word: Word) -> bool:
        lower = word.lower.rpartition("-")[2]
        return self._lexicon.is_ordinary(lower) and not self._lexicon.is_surname(lower, common=True)

    def _type(self, word: Word) -> str | None:
        name = self._names.at(word.begin)
        return name.type if name else None
