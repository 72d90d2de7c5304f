"""Coarse parts of speech, one letter a word, so that phrases can be found with regular expressions.

| D determiner | M possessive | A adjective | N noun       | P proper noun | 9 number      | S the 's of possession |
| O of         | I preposition | C and, or  | V verb       | X auxiliary   | G participle  | B adverb               |
| U pronoun    | W a word that opens a clause | , comma    | - dash, colon or bracket      | . full stop            |
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

from msgspec import Struct

from sidecue_analysis import layers
from sidecue_analysis.document import Document
from sidecue_analysis.extraction.sharing import shared
from sidecue_analysis.lang import Language
from sidecue_analysis.text import Text, Token, text_of

MAX_WORDS = 120
"""A longer sentence is read no further."""

_END, _KEY = attrgetter("end"), attrgetter("key")
_SHORT_FORMS = ("address", "company_forms", "abbreviations")
_QUOTATION_MARKS = frozenset("\"“”„«»‘’'")
_MARKS = dict.fromkeys(".!?", ".") | {",": ",", "&": "C", "/": "C"}
_PENN = {"NN": "N", "JJ": "A", "RB": "B", "VB": "V", "CD": "9", "IN": "I", "UH": "B", "WR": "W", "MD": "X", "RP": "B"}
_CLOSED_CLASSES = (
    ("O", "of"), ("C", "conjunctions"), ("M", "possessives"), ("I", "prepositions"), ("D", "determiners"),
    ("X", "auxiliaries"), ("W", "joiners"), ("U", "pronouns"), ("U", "personal"), ("U", "pointers"),
    ("W", "connectives"), ("B", "negations"), ("B", "interjections"), ("B", "other_function"), ("B", "weekdays"),
)  # fmt: skip


class Word(Struct, frozen=True, gc=False):
    """A word with its hyphens, a figure with its currency, or a mark. `head` is the folded part after any hyphen."""

    begin: int
    end: int
    text: str
    lower: str
    key: str
    head: str
    stem: str
    quoted: bool = False

    @property
    def capitalised(self) -> bool:
        return self.text != self.text.lower()


@dataclass(frozen=True, eq=False)
class Tagged:
    """One sentence. `tags` has a letter for each of `words`. Methods take the words `first:last`."""

    text: Text
    begin: int
    end: int
    words: list[Word]
    tags: str

    def key(self, index: int) -> str:
        """Return a word in its folded form, or nothing if the sentence has no such word."""
        return self.words[index].key if 0 <= index < len(self.words) else ""

    def index(self, offset: int) -> int:
        """Return the first word that ends after this character."""
        return bisect_right(self.words, offset, key=_END)

    def span(self, first: int, last: int) -> tuple[int, int]:
        return self.words[first].begin, self.words[last - 1].end

    def find(self, pattern: re.Pattern[str], first: int = 0, last: int = MAX_WORDS) -> re.Match[str] | None:
        last = min(last, len(self.words))
        return self.text.find(pattern, *self.span(first, last)) if first < last else None

    def after(self, pattern: re.Pattern[str], first: int) -> int | None:
        """Return the word that follows the pattern, if that matches at the word `first`."""
        match = first < len(self.words) and self.text.opens_with(pattern, self.words[first].begin, self.end)
        return self.index(match.end()) if match else None

    @property
    def is_cut_off(self) -> bool:
        """Whether it may be the rest of a phrase, as after "Vice" and a long pause."""
        before = self.text.tokens(max(self.begin - 30, 0), self.begin)[-1:]
        return any(one.is_word and (one.capitalised or not one.stem) for one in before)

    def has(self, listed: frozenset[str], first: int = 0, last: int = MAX_WORDS) -> bool:
        return not listed.isdisjoint(map(_KEY, self.words[first:last]))

    def say(self, first: int, last: int) -> str:
        """Return the words as they are written, without quotation marks or notes such as [MUSIC]."""
        parts = [self.words[first].text]
        for before, word in zip(self.words[first:last], self.words[first + 1 : last], strict=False):
            spaced = " " in self.text.folded[before.end : word.begin] and word.key not in (",", ".")
            parts.append(" " * (spaced or before.begin == before.end) + word.text)
        return "".join(parts).replace("--", " – ").replace("  ", " ")


@shared(layers.Sentence, layers.Caption)
def tagged_sentences(document: Document) -> list[Tagged]:
    """Return the document's sentences, one for each span of that layer."""
    text, captions = text_of(document), [one.begin for one in document.select(layers.Caption)]
    breaks = frozenset(captions if _drops_commas(text.text, captions) else ())
    return [tag(text, one.begin, one.end, breaks) for one in document.select(layers.Sentence)]


def tag(text: Text, begin: int, end: int, breaks: frozenset[int] = frozenset()) -> Tagged:
    """Tag one sentence. A comma may have been left out before any offset in `breaks`."""
    words = list(_words(text, text.tokens(begin, end)[:MAX_WORDS]))
    language = text.language
    tags = [_usual_tag(language, word.text, word.lower, word.key, index == 0) for index, word in enumerate(words)]
    (_settle_by_penn_tags if text.lexicon.has_tags else _settle_by_neighbours)(language, words, tags)
    for index in [at for at in range(len(words) - 1, 0, -1) if words[at].begin in breaks] if breaks else ():
        titled = tags[index] == "P" and words[index - 1].key in language.table("roles").words("roles")
        if not titled and _lacks_comma("".join(tags), index):
            words.insert(index, Word(words[index - 1].end, words[index - 1].end, ",", ",", ",", ",", ""))
            tags.insert(index, ",")
    return Tagged(text, begin, end, words, "".join(tags))


def _drops_commas(text: str, captions: Sequence[int]) -> bool:
    """Some style guides let the end of a caption stand for a comma."""
    closing = sum(text[begin - 2 : begin - 1] == "," for begin in captions)
    return len(captions) >= 50 and closing < text.count(",") / 25


def _lacks_comma(tags: str, index: int) -> bool:
    opening = "DMU" if tags[0] in "WI" else "DM"
    return tags[index - 1] in "NP" and (tags[index] in opening or tags[index - 1 : index + 1] == "NP")


def _words(text: Text, tokens: list[Token]) -> Iterator[Word]:
    runs: list[list[Token]] = []
    for token in tokens:
        touches = runs and token.gap != " "
        if touches and (_continues(runs[-1][-1], token) or _is_abbreviated(text, runs[-1][-1], token, tokens[-1])):
            runs[-1].append(token)
        else:
            runs.append([token])
    quoted = False
    for run in runs:
        begin, last = run[0].begin, run[-1]
        if last.text in "'’`´" and not quoted and text.folded[begin - 1 : begin] == "s":
            yield Word(begin, last.end, "’" if last.text == "’" else "'", "'s", "'s", "'s", "")
        elif last.text in _QUOTATION_MARKS:
            quoted = not quoted and not text.text[begin - 1 : begin].isalnum()
        elif len(run) == 1:
            yield Word(begin, last.end, last.text, last.lower, last.key, last.key, last.stem, quoted)
        else:
            written, stop = text.text[begin : last.end], last.end - (last.text == "." and run[0].is_word)
            key, stem = text.folded[begin:stop], last.stem or run[0].stem
            yield Word(
                begin, last.end, written, written[: stop - begin].lower(), key, key.rpartition("-")[2], stem, quoted
            )


def _is_abbreviated(text: Text, word: Token, stop: Token, closing: Token) -> bool:
    """Whether a full stop is that of "Dr." or of an initial."""
    if stop.text != "." or stop is closing or word.end != stop.begin or not word.capitalised:
        return False
    return len(word.text) <= 2 or any(word.key in text.language.table("roles").words(name) for name in _SHORT_FORMS)


def _continues(last: Token, token: Token) -> bool:
    if token.is_word and token.gap in ("-", "‐", "&"):
        return last.is_word
    if last.end != token.begin:
        return False
    return (
        (last.text in "$£€" and token.key[0].isdigit())
        or (last.key[0].isdigit() and token.text in "%°")
        or ("/" in (last.text, token.text) and len(last.text + token.text) <= 3)
        or (token.text == last.text and token.text in "-.")
    )


@lru_cache(maxsize=50_000)
def _usual_tag(language: Language, written: str, lower: str, key: str, opens: bool) -> str:
    """The tag of a word out of context."""
    if not any(map(str.isalnum, key)):
        return _MARKS.get(key, "-")
    if key == "'s":
        return "S"
    if key[0].isdigit() or key[0] in "$£€":
        return "A" if key[-1].isalpha() else "9"
    closed = _closed_classes(language).get(lower)
    if closed and not (len(written) > 1 and written.isupper()):
        return closed
    lexicon, head = language.lexicon, lower.rpartition("-")[2]
    if written != lower and _is_proper(language, written, head, opens):
        return "P"
    if lower in _numerals(language):
        return "9"
    if lexicon.has_tags:
        return _from_penn(lexicon.tag(lower) or lexicon.tag(head), lower)
    return _from_form(language, written, lower, opens)


def _from_form(language: Language, written: str, lower: str, opens: bool) -> str:
    lexicon = language.lexicon
    if language.capitalises_nouns and written != lower and not (opens and lexicon.spelling(lower).islower()):
        return "N"
    if lower.endswith(language.adverb_endings):
        return "B"
    if lexicon.lemma(lower).endswith(language.infinitive_endings):
        return "V"
    return "A" if language.capitalises_nouns else "N"


def _is_proper(language: Language, written: str, head: str, opens: bool) -> bool:
    by_position = not opens and not language.capitalises_nouns
    given = language.lexicon.is_given_name(head, common=True) and not language.lexicon.spelling(head).islower()
    return by_position or given or written.isupper() or not language.lexicon.is_ordinary(head)


def _from_penn(penn: str, lower: str) -> str:
    if penn in ("VBN", "VBG", "VBD") or (not penn and lower.endswith(("ed", "ing"))):
        return "A" if "-" in lower else "G"
    usual = _PENN.get(penn[:2], "B" if lower.endswith("ly") else "N")
    return "N" if "-" in lower and usual not in "A9" else usual


@cache
def _closed_classes(language: Language) -> dict[str, str]:
    listed = language.table("words").spelled
    fused = language.table("statements").spelled
    tags = {word: tag for tag, name in reversed(_CLOSED_CLASSES) for word in listed(name)}
    return tags | dict.fromkeys(fused("fused"), "I") | dict.fromkeys(fused("fused_of"), "O")


@cache
def _numerals(language: Language) -> frozenset[str]:
    return frozenset(language.numerals()) | language.words("scales")


def _settle_by_neighbours(language: Language, words: list[Word], tags: list[str]) -> None:
    """With no tags to go by, a word that might be a verb is none after an article."""
    relatives = language.table("statements").words("relatives")
    for index in range(1, len(tags)):
        before, after = tags[index - 1], tags[index + 1 : index + 2]
        if tags[index] == "V" and language.capitalises_nouns:
            tags[index] = "A" if before in "DMIOA" and after in (["N"], ["P"], ["A"]) else "V"
        elif tags[index] in "VB" and before in "DMO9" and words[index].stem:
            infinitive = words[index].lower.endswith(language.infinitive_endings) and after not in ([], ["."], [","])
            tags[index] = "V" if before == "O" and infinitive else "N"
        elif tags[index] == "N" and language.head_first and before == "U" and not words[index - 1].stem:
            tags[index] = "V"
        elif words[index].key in relatives and _opens_clause(before, tags[index], after):
            tags[index] = "W"
        elif before in "NP" and words[index].key in language.table("statements").words("genitives"):
            tags[index] = "O"


def _opens_clause(before: str, tag: str, after: list[str]) -> bool:
    """Whether a relative pronoun is one here, though it may be an article too."""
    return before == "," and after not in (["N"], ["A"], ["P"]) if tag == "D" else before in ",NP"


def _settle_by_penn_tags(language: Language, words: list[Word], tags: list[str]) -> None:
    """Tell nouns from verbs, and participles from the past tense, from left to right."""
    has_verb = False
    for index, word in enumerate(words):
        before, after = tags[index - 1] if index else ".", tags[index + 1] if index + 1 < len(tags) else "."
        if word.key == "that" and (before in "NPVGA," or after in "DUVXM"):
            tags[index] = "W" if index else "U"
        elif tags[index] == "S" and before in "UWD":
            tags[index] = "X"
        elif settle := _SETTLERS.get(tags[index]):
            last = words[max(index - 1, 0)]
            tags[index] = settle(_Context(language, word, last, before, after, has_verb, tags[0] == "W"))
        contracted = tags[index] == "U" and "'" in word.key
        has_verb = tags[index] in "VX" or contracted or (has_verb and tags[index] not in "W-" + "," * (tags[0] in "WI"))


class _Context(NamedTuple):
    language: Language
    word: Word
    last: Word
    before: str
    after: str
    has_verb: bool
    subordinate: bool

    def penn(self, word: Word) -> str:
        return self.language.lexicon.tag(word.lower)

    @property
    def in_noun_phrase(self) -> bool:
        if self.before == "D":
            return self.last.key in self.language.words("articles") or self.after in "VXO."
        return self.before in "MASO" or (self.before == "I" and self.last.key != "to")


def _settle_verb(at: _Context) -> str:
    # A verb would agree with the noun before it, and is not the clause's second.
    disagrees = (at.penn(at.last) == "NNS") == (at.penn(at.word) == "VBZ")
    compound = at.before in "N9" and (disagrees or (at.has_verb and at.after == "N"))
    subject = at.before in "PN" and at.after == "X" and not at.has_verb
    return "N" if at.in_noun_phrase or subject or (compound and at.after not in "DMU") else "V"


def _settle_participle(at: _Context) -> str:
    gerund = at.word.key.endswith("ing")
    if at.after in "NAP" and (at.before in "DMAS9" or (at.before in "IO,.-" and not gerund)):
        return "A"
    if gerund:
        return "N" if at.before in "DMAS" or (at.before in "NPO" and at.after in "NVX,.") else "G"
    finite = at.before in "UW" or (not at.has_verb and at.before in "NPBD9,")
    return "V" if finite or (at.penn(at.word) == "VBD" and at.before not in "XB") else "G"


def _settle_noun(at: _Context) -> str:
    plural_subject = at.before == "." and at.penn(at.word) == "NNS"
    if at.in_noun_phrase or plural_subject or not can_be_verb(at.language, at.word.lower):
        return "N"
    if at.last.key in at.language.words("before_verbs") and at.before != ".":
        return "V" if at.last.key != "to" or at.after in "DMUA" else "N"
    if at.after in "DMU" and at.before in "NPWCB." and (not at.has_verb or at.before in "CB"):
        return "V"
    agrees = (at.penn(at.word) == "NNS") != (at.penn(at.last) == "NNS")
    lacks_verb = not at.has_verb and at.before in "NPWB" and at.after in "IANPB9W" + "," * at.subordinate
    return "V" if agrees and lacks_verb else "N"


def _settle_adjective(at: _Context) -> str:
    """An adjective ends a noun phrase only where it must be a noun, as in "the lemon tart comes"."""
    opened = at.before in "DM" or (at.before == "N" and at.penn(at.last) == "NN")
    return "N" if opened and at.after in "VX." and at.penn(at.word) == "JJ" else "A"


_SETTLERS = {"A": _settle_adjective, "V": _settle_verb, "G": _settle_participle, "N": _settle_noun}


@lru_cache(maxsize=20_000)
def can_be_verb(language: Language, lower: str) -> bool:
    lemma = language.lexicon.lemma(lower)
    forms = (lemma + "ed", lemma + "d", lemma + lemma[-1] + "ed", lemma[:-1] + "ied", lemma + "ing", lemma[:-1] + "ing")
    return any(language.lexicon.tag(form) in ("VBD", "VBN", "VBG") for form in forms)
