"""A shallow parser that takes an English sentence apart into simple clauses, or gives up.

It matches regular expressions against the tags of `sidecue_analysis.extraction`, to which it adds four:
Y is a word of a date, Q qualifies a number as "about" does, T opens an infinitive, and R is a relative pronoun.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise
from typing import Literal, NamedTuple

from sidecue_analysis import layers
from sidecue_analysis.extraction import Tagged, tag, tagged_sentences
from sidecue_generator.programme.script import Range, Script

Kind = Literal["noun", "prepositional", "infinitive", "participle", "adverb", "other"]

_NOMINAL = r"[DM]{0,2}(?:(?<=[DM])Y+)?(?:Q*9|B?A(?:[,C](?=A))?|(?<=[DMA])G|[NP]S?)*(?:[NP]S?|Q*9)(?![NP9S])"
_BASE = rf"(?:U|{_NOMINAL}|D?[AB]?Y+|D(?=O))"
_STATE = r"(?:(?<=P),P(?=[,.]|I[^Y])|(?<=N),PP+(?=[,.]))?"
"""As in "Dayton, Ohio" and "the architect, Ada Hill"."""
_NOUN = rf"{_BASE}(?:O{_BASE})*{_STATE}(?:(?:(?<=N)CA?N+|(?<=P)CP+)(?![NPSVX]))?"
_SUBJECT = re.compile(
    rf"({_BASE}(?:[OC]{_BASE})*(?:I{_BASE}(?:O{_BASE})*)?)(,[^,.]+,|-[^-.]+-|(?<=P),(?=V))?(?=B*[VXG])"
)
_VERB = re.compile(r"B*(?:X(?:B*X)*(?:B*[GV])?|[VG])")
_PHRASES: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("prepositional", re.compile(rf"B?[IO]+{_NOUN}")),
    ("noun", re.compile(_NOUN)),
    ("infinitive", re.compile(r"T+B?.(?:[^-,.WRCVX]|(?<=NB)V(?=I))*")),
    ("participle", re.compile(r"[IO]?B?G[^-,.WRCVX]*")),
    ("adverb", re.compile(r"[BAI]")),
)
_BEFORE_A_DATE = re.compile(r",(?:[PC]+,)?(?=ID?[AB]?Y+[,.])")
_FRONTED = re.compile(rf"(?:(?P<adverb>B|D?N(?=,))|(?P<prepositional>I+{_NOUN})),?|(?P<other>[^-,.]+),")
_NAME_BEFORE = re.compile(r"(?<![IO])(?<![IO]D)(?<![PDSAN])(D?A?N*P+S?P*),?$")
_MOST_FRONTED = 3


class Phrase(NamedTuple):
    """The words `first:last` of a sentence."""

    kind: Kind
    first: int
    last: int


@dataclass(frozen=True, kw_only=True)
class Verb:
    """A verb with its auxiliaries and adverbs. "First opened" is asked as `auxiliary` "did" and `rest` "first open"."""

    stated: str
    auxiliary: str
    rest: str
    lemma: str
    participle: str = ""
    """That of a passive."""

    @property
    def is_past(self) -> bool:
        return self.auxiliary in ("did", "was", "were", "had")


@dataclass(frozen=True, kw_only=True)
class Clause:
    sentence: Tagged
    fronted: tuple[Phrase, ...]
    subject: Phrase
    verb: Verb
    rest: tuple[Phrase, ...]
    end: int
    """The word that follows it."""
    is_main: bool = True
    """A clause after "when" or "which", or one made of a participle, is not."""

    @property
    def is_whole(self) -> bool:
        """Whether it is true as it stands: no relative clause or condition follows that would narrow it."""
        following = self.sentence.tags[self.end : self.end + 1]
        return following not in tuple("RWI") or self.sentence.key(self.end) in ("because", "but", "so")

    def say(self, phrase: Phrase) -> str:
        return self.sentence.say(phrase.first, phrase.last)

    def tags(self, phrase: Phrase) -> str:
        return self.sentence.tags[phrase.first : phrase.last]

    def key(self, phrase: Phrase) -> str:
        """Its first word."""
        return self.sentence.key(phrase.first)

    def holding(self, offset: int) -> Phrase | None:
        index = self.sentence.index(offset)
        return next((one for one in (*self.fronted, self.subject, *self.rest) if one.first <= index < one.last), None)


class Grammar:
    def __init__(self, script: Script) -> None:
        self._script = script
        self.clauses = cache(self._clauses)
        """Those of the sentence at these offsets, in order."""

    def _clauses(self, words: Range) -> list[Clause]:
        sentence = tag(self._script.text, *words, self._breaks)
        return list(_Parser(self._script, replace(sentence, tags=_retagged(self._script, sentence))).clauses())

    @cached_property
    def _breaks(self) -> frozenset[int]:
        """The words before which the subtitler let a new caption stand for a comma."""
        sentences = tagged_sentences(self._script.show.document)
        return frozenset(
            word.begin for one in sentences for last, word in pairwise(one.words) if last.begin == last.end
        )


def _retagged(script: Script, sentence: Tagged) -> str:
    tags, table, dates = list(sentence.tags), script.table, script.show.document.select(layers.Date)
    for index, word in enumerate(sentence.words):
        before, after = tags[index - 1] if index else ".", sentence.tags[index + 1 : index + 2]
        if dates.at(word.begin) or re.fullmatch(r"(?:\w+-)?\d{3}0s", word.key):
            tags[index] = "Y"
        elif script.names.at(word.begin) and tags[index] not in "S,.":
            tags[index] = "D" if tags[index] == "D" and before not in "P." else "P"
        elif word.key in ("which", "who") or (word.key == "that" and before + tags[index] == "NW"):
            tags[index] = "R"
        elif word.key in ("per", "an") and sentence.key(index + 1) in ("hour", "second") and before == "N":
            tags[index : index + 2] = "NN"
        elif _is_a_missed_verb(script, word.key, "".join(tags), index):
            tags[index] = "V"
        elif word.key == "one":
            tags[index] = "9"
    for index, word in enumerate(sentence.words[:-1]):
        after = "".join(tags[index + 1 :])
        number = sentence.after(table.pattern("approximately"), index) if "9" in after[:4] else None
        ordinal = word.key in ("first", "later") and after[0] in "VG" and tags[index - 1] not in "DMS"
        if number and tags[number : number + 1] == ["9"]:
            tags[index:number] = "Q" * (number - index)
        elif word.key == "in" and sentence.after(table.pattern("in_order"), index):
            tags[index : index + 3] = "TTT"
        elif word.key == "to" and _opens_an_infinitive(script, sentence.key(index + 1), after):
            tags[index] = "T"
        elif word.key in table.words("subordinators") and re.match(rf"{_BASE}(?:[OC]{_BASE})*B?[VX]", after):
            tags[index] = "W"
        elif ordinal or (word.key in table.words("dispensable") and tags[index] == "W"):
            tags[index] = "B"
    return "".join(tags)


def _is_a_missed_verb(script: Script, word: str, tags: str, index: int) -> bool:
    """A past tense between a name and its object, or the only one that a sentence with no verb could have."""
    around = f".{tags}."[index : index + 3]
    if word.endswith("ed") and re.fullmatch("PG[DM]", around):
        return True
    past = word.endswith("ed") or word in script.table.words("unchanging")
    return past and bool(re.fullmatch("[NP].[I9]", around)) and not re.search("[VX]", tags)


def _opens_an_infinitive(script: Script, word: str, tags: str) -> bool:
    return script.text.lexicon.tag(word) in ("VB", "VBP") or bool(re.match(r"[VX]|[NA][DMU]|BV|A[^ANP,C]", tags))


class _Parser:
    def __init__(self, script: Script, sentence: Tagged) -> None:
        self._script, self._sentence, self._tags = script, sentence, sentence.tags
        self._lexicon = script.text.lexicon

    def clauses(self) -> Iterator[Clause]:
        tags, previous = self._tags, None
        reporting = self._script.table.words("reporting")
        for start in range(len(tags)):
            joiner = self._sentence.key(start - 1)
            if joiner in reporting or (joiner == "that" and self._sentence.key(start - 2) in reporting):
                found = self._simple(start)
            elif start and tags[start - 1] not in "-WRC":
                continue
            elif start and tags[start - 1] == "R":
                found = self._relative(start)
            elif joiner in ("and", "but") and previous and start - previous.end in (1, 2):
                found = self._second_predicate(start, previous) or self._simple(start)
                if found:  # What limits the first clause limits the second, unless that has a date of its own.
                    inherited = () if "Y" in tags[start : found.end] else previous.fronted
                    found = replace(found, fronted=inherited + found.fronted, is_main=previous.is_main)
            elif start <= 1 or tags[start - 2] in ",-" or joiner in (";", "but") or tags[start - 1] == "W":
                is_main = not start or joiner in self._script.table.words("coordinators")
                asserted = is_main or joiner in self._script.table.words("subordinators")
                found = self._simple(start) if asserted else None
                found = found and replace(found, is_main=is_main)
            else:
                continue
            if found:
                yield found
                yield from self._participles(found)
                previous = found

    def _simple(self, start: int) -> Clause | None:
        """Fronted phrases, a subject, and its predicate."""
        fronted: list[Phrase] = []
        while len(fronted) <= _MOST_FRONTED:
            subject = _SUBJECT.match(self._tags, start)
            if subject and (found := self._predicate(subject.end(), Phrase("noun", *subject.span(1)))):
                return replace(found, fronted=tuple(fronted))
            if not (match := _FRONTED.match(self._tags, start)):
                return None
            if match["other"] and re.match(r"[^WI].*(?<!T)[VX]|[NPU]", match["other"]):
                return None
            kind: Kind = "adverb" if match["adverb"] else "prepositional" if match["prepositional"] else "other"
            fronted.append(Phrase(kind, start, match.end() - match[0].endswith(",")))
            start = match.end()
        return None

    def _second_predicate(self, start: int, first: Clause) -> Clause | None:
        """After "and". It may as well belong to a participle or an infinitive in the first, or share its "was"."""
        if first.verb.lemma == "be" or any(one.kind in ("participle", "infinitive") for one in first.rest):
            return None
        if first.verb.auxiliary not in ("did", "does", "do") and not re.match("B?X", self._tags[start:]):
            return self._passive(start, first.subject) if first.verb.participle and first.verb.is_past else None
        return self._predicate(start, first.subject)

    def _passive(self, start: int, subject: Phrase) -> Clause | None:
        """A participle with no auxiliary, as in "built in 1821"."""
        match = re.compile(r"B?[GV](?=[IB])").match(self._tags, start)
        if not match or self._lexicon.tag(word := self._sentence.key(match.end() - 1)) != "VBN":
            return None
        be, said = "were" if self._is_plural(subject) else "was", self._sentence.say(*match.span()).lower()
        verb = Verb(stated=f"{be} {said}", auxiliary=be, rest=said, lemma=self._lemma(word), participle=word)
        return self._completed(subject, verb, match.end())

    def _relative(self, start: int) -> Clause | None:
        """Only a name that follows no preposition is surely what "which" means. "Who" may follow one."""
        pattern = r"(?<!P)(P+),?$" if self._sentence.key(start - 1) == "who" else _NAME_BEFORE
        name = re.search(pattern, self._tags[: start - 1]) if self._sentence.key(start - 1) != "that" else None
        found = name and self._predicate(start, Phrase("noun", *name.span(1)))
        return replace(found, is_main=False) if found else None

    def _predicate(self, start: int, subject: Phrase) -> Clause | None:
        match = _VERB.match(self._tags, start)
        verb = match and self._verb(start, match.end(), subject)
        return self._completed(subject, verb, match.end()) if match and verb else None

    def _completed(self, subject: Phrase, verb: Verb, at: int) -> Clause | None:
        """The phrases after a verb must lead up to a mark or a joining word. Otherwise we have misread them."""
        rest: list[Phrase] = []
        while True:
            if skipped := _BEFORE_A_DATE.match(self._tags, at):
                at = skipped.end()
            matches = (Phrase(kind, *found.span()) for kind, one in _PHRASES if (found := one.match(self._tags, at)))
            if not (phrase := next(matches, None)):
                break
            rest.append(phrase)
            at = phrase.last
        if self._tags[at : at + 1] not in ",-.WRC" or re.match(r"C[DMANP9]+(?:[,.OI]|$)", self._tags[at:]):
            # What follows "as" or "after" is a clause of its own, whatever we make of it.
            joining = self._script.table.words("subordinators")
            starts = [one.first for one in rest[1:] if self._sentence.key(one.first) in joining]
            if starts:
                at, rest = starts[-1], [one for one in rest if one.first < starts[-1]]
            elif not (rest and "9" in self._tags[rest[-1].first : at] and self._tags[at : at + 2] in ("C9", "CQ")):
                return None
        if re.match("[Y9]-[Y9]", self._tags[at - 1 :]):
            return None
        agents = [one for one in rest if self._sentence.key(one.first) == "by" and self._tags[one.last - 1] == "P"]
        if agents and not verb.participle and not any(one.kind in ("noun", "participle") for one in rest):
            return None
        return Clause(sentence=self._sentence, fronted=(), subject=subject, verb=verb, rest=tuple(rest), end=at)

    def _participles(self, main: Clause) -> Iterator[Clause]:
        """As in "Built in 1821, the mill…", "The mill, built in 1821, …" and "…before closing in 1930"."""
        tags, subject = self._tags, main.subject
        starts = [one.first for one in main.fronted if one.kind == "other"]
        starts += [subject.last + 1] if tags[subject.last] == "," else []
        if main.verb.lemma == "be" and [one.kind for one in main.rest] == ["noun", "participle"]:
            starts += [main.rest[1].first] if main.key(main.rest[0]) in ("a", "an") else []
        yield from (replace(found, is_main=False) for start in starts if (found := self._passive(start, subject)))
        for index in range(subject.last, min(main.end + 2, len(tags) - 1)):
            word = self._sentence.key(index + 1)
            if self._sentence.key(index) in ("before", "after") and word.endswith("ing") and main.verb.is_past:
                lemma = self._lemma(f"{word[:-3]}ed") if self._lemma(word) == word else self._lemma(word)
                verb = Verb(stated="", auxiliary="did", rest=lemma, lemma=lemma)
                if tags[index + 1] == "G" and lemma not in (f"{word[:-3]}ed", "be", "have"):
                    found = self._completed(subject, verb, index + 2)
                    yield from [replace(found, is_main=False)] if found else ()

    def _verb(self, first: int, last: int, subject: Phrase) -> Verb | None:
        dispensable = self._script.table.words("dispensable")
        indexes = [index for index in range(first, last) if self._sentence.key(index) not in dispensable]
        words = [self._sentence.key(index) for index in indexes]
        verbs = [word for index, word in zip(indexes, words, strict=True) if self._tags[index] != "B"]
        if (
            not verbs
            or verbs[-1] in self._script.table.words("reporting")
            or any("'" in word for word in words)
            or verbs[0].endswith("ing")
        ):
            return None
        stated, head, lemma = " ".join(words), verbs[-1], self._lemma(verbs[-1])
        if verbs[1:] or lemma == "be":
            passive = verbs[1:] and self._lemma(verbs[-2]) == "be" and not head.endswith("ing")
            words.remove(verbs[0])
            participle = head if passive else ""
            return Verb(stated=stated, auxiliary=verbs[0], rest=" ".join(words), lemma=lemma, participle=participle)
        if head in self._script.table.words("modals") or (self._sentence.key(last) == "by" and head.endswith("ed")):
            moves = self._tags[last + 1 : last + 2] in "Q9"  # As in "fell by 5%", which is no passive.
            if head in self._script.table.words("modals") or not moves:
                return None
        if head != lemma and head.endswith("s"):
            auxiliary = "does"
        elif head != lemma or (head in self._script.table.words("unchanging") and not self._is_plural(subject)):
            auxiliary = "did"
        elif self._is_plural(subject) and head not in self._script.table.words("unchanging"):
            auxiliary = "do"
        else:
            return None
        if auxiliary == "did" and head.endswith(("en", "wn", "ne")):
            return None
        return Verb(stated=stated, auxiliary=auxiliary, rest=" ".join([*words[:-1], lemma]), lemma=lemma)

    def _lemma(self, word: str) -> str:
        return str(self._script.table.data["infinitives"].get(word) or self._lexicon.lemma(word))

    def _is_plural(self, subject: Phrase) -> bool:
        tags = self._tags[subject.first : subject.last]
        head = self._sentence.key(subject.first + len(re.split("[OI]", tags)[0]) - 1)
        plural = head in ("they", "people") or (self._lexicon.tag(head) == "NNS" and tags[-1] != "P")
        return plural or "C" in tags or bool(re.match("[DQ]*9O|DO", tags) and head != "one")
