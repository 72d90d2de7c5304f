"""The noun phrases that a stretch of text keeps returning to, and the rest of the text does not."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sidecue_analysis.document import Document
from sidecue_analysis.extraction import Tagged, is_role, tagged_sentences
from sidecue_analysis.layers import Name, is_recognised
from sidecue_analysis.text import text_of

OPENING = 3
"""In sentences."""
_COMMON, _RARE = 6.0, 3.5
"""On the Zipf scale, a word this common says nothing, and all that are rarer than this say as much."""

_PHRASE = re.compile(r"(?:[ANP]|(?<=P)S(?=[ANP])|9(?=[NP])){0,4}[NP](?:(?<=P)9)?")
_HEAD_FIRST_PHRASE = re.compile(r"[NP]{1,3}")
_GERMAN_PHRASE = re.compile(r"P{2,3}|[NP]")
_SPLIT_COMPOUND = re.compile(r"P{2,3}|[NP]N?")
"""Recognised German has "Handball Turnier" for one word."""
_COMPLEMENT = re.compile(r"[OI]D?")


class Phrase(NamedTuple):
    """`kind` is the type of a name, or nothing for a common noun. `begin` is where it is first said."""

    wording: str
    stems: tuple[str, ...]
    kind: str
    begin: int
    score: float = 0.0
    times: int = 1
    quarters: int = 1
    """In how many quarters of the stretch it is said."""


class Phrases:
    def __init__(self, document: Document) -> None:
        self._text, self._names = text_of(document), document.select(Name)
        self._language = language = self._text.language
        self._table = language.table("topics")
        sentences = tagged_sentences(document)
        self._totals = Counter(word.stem for one in sentences for word in one.words)
        self._pattern = _HEAD_FIRST_PHRASE if language.head_first else _PHRASE
        if language.capitalises_nouns:
            self._pattern = _SPLIT_COMPOUND if is_recognised(document) else _GERMAN_PHRASE
        self._after_articles = {
            word.stem for one in sentences for word, tag in zip(one.words[1:], one.tags, strict=False) if tag in "DM"
        }
        self._found: dict[int, list[tuple[Phrase, bool]]] = {}

    def ranked(self, sentences: list[Tagged], *, fullest: bool = True) -> list[Phrase]:
        """Return the noun phrases of these sentences, the most telling first."""
        weights = self.weights(sentences)
        found: dict[tuple[str, ...], Phrase] = {}
        counts: Counter[tuple[str, ...]] = Counter()
        quarters: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
        opening: set[tuple[str, ...]] = set()
        for index, sentence in enumerate(sentences):
            if sentence.begin not in self._found:
                self._found[sentence.begin] = list(self._phrases_of(sentence))
            for phrase, whole in self._found[sentence.begin]:
                counts[phrase.stems] += 1
                quarters[phrase.stems].add(4 * index // len(sentences))
                found.setdefault(phrase.stems, phrase)
                opening |= {phrase.stems} if index < OPENING and whole else set()
        ranked = []
        for stems, phrase in found.items():
            count, merits = counts[stems], [weights.get(stem, 0.0) for stem in set(stems)]
            # A phrase that is said once must open the story, and be made of the story's own words.
            if count > 1 or (stems in opening and sum(map(bool, merits)) > len(merits) / 2):
                score = sum(merits) / math.sqrt(len(merits)) * math.sqrt(1 + math.log(count))
                # A detail is talked of in one place, and the subject throughout.
                score *= _preference(phrase, stems in opening) * math.sqrt(len(quarters[stems]))
                ranked.append(phrase._replace(score=score, times=count, quarters=len(quarters[stems])))
        ranked.sort(key=lambda phrase: -phrase.score)
        return [self._fullest(phrase, ranked, found) if fullest else phrase for phrase in ranked[:12]]

    def _fullest(self, phrase: Phrase, ranked: list[Phrase], found: dict[tuple[str, ...], Phrase]) -> Phrase:
        """ "Okafor" is better called "Ada Okafor", and "reef" "coral reef"."""
        if len(phrase.stems) > 1:
            return phrase
        pool = (
            found.values()
            if phrase.kind == "person"
            else [one for one in ranked if one.times >= max(2, phrase.times / 3)]
        )
        longer = (
            one for one in pool if 1 < len(one.stems) <= 3 and phrase.stems[0] in one.stems and one.kind == phrase.kind
        )
        fuller = next(longer, phrase)
        return fuller._replace(score=phrase.score, times=phrase.times, quarters=phrase.quarters)

    def weights(self, sentences: list[Tagged]) -> dict[str, float]:
        """A word counts for being frequent here, rare elsewhere in the text, and rare in the language."""
        counts = Counter(stem for one in sentences for stem in {word.stem for word in one.words})
        said = Counter(word.stem for one in sentences for word in one.words)
        forms = {word.stem: word.lower.rpartition("-")[2] for one in sentences for word in one.words if word.stem}
        return {
            stem: math.log(counts[stem])
            * (said[stem] / self._totals[stem]) ** 0.6
            * (_COMMON - min(max(self._text.lexicon.zipf(form), _RARE), _COMMON)) ** 0.7
            for stem, form in forms.items()
        }

    def _phrases_of(self, sentence: Tagged) -> Iterator[tuple[Phrase, bool]]:
        """Each noun phrase, its shorter forms, and the same with what follows "of". True marks one that is whole."""
        language, tags, pattern = self._language, sentence.tags, self._pattern
        for match in pattern.finditer(tags):
            first, last = match.span()
            spans = (
                [(first, end) for end in range(last, first, -1)]
                if language.head_first
                else [(begin, last) for begin in range(first, last)]
            )
            link = _COMPLEMENT.match(tags, last)
            if link and (complement := pattern.match(tags, link.end())) and complement.end() - first <= 7:
                spans.append((first, complement.end()))
            for begin, end in spans:
                if phrase := self._phrase(sentence, begin, end):
                    yield phrase, begin == first and end >= last

    def _phrase(self, sentence: Tagged, first: int, last: int) -> Phrase | None:
        words, tags = sentence.words[first:last], sentence.tags
        head, name = words[0] if self._language.head_first else words[-1], self._names.at(words[-1].begin)
        starts = self._names.at(words[0].begin)
        cut = (starts and starts.begin < words[0].begin and starts.type != "person") or (
            name and name.end > words[-1].end
        )
        if cut or tags[first] in "S9" or not words[0].stem or not (head.stem or head.capitalised):
            return None
        if sentence.find(self._table.pattern("untitled"), first, last) or is_role(self._language, words[-1].key):
            return None
        if (
            name
            and name.type == "person"
            and name.begin > words[0].begin
            and "O" not in tags[first:last]
            and "I" not in tags[first:last]
        ):
            return None  # The name alone is offered too.
        kind = name.type if name and name.begin <= words[0].begin else ""
        if not self._is_noun(sentence, first, last):
            return None
        if (
            self._language.head_first
            and tags[first] != "P"
            and not head.capitalised
            and head.stem not in self._after_articles
        ):
            return None  # With no tagger, only an article shows that a word is a noun.
        wording = sentence.say(first, last)
        if self._pattern is _SPLIT_COMPOUND and tags[first:last] in ("NN", "PN"):
            wording = wording.replace(" ", "-")
        if self._language.capitalises_nouns and not kind and wording.endswith("s"):
            wording = self._text.lexicon.lemma(head.lower).capitalize() if last - first == 1 else wording
        if first == 0 and tags[0] != "P" and not self._language.capitalises_nouns:
            wording = wording[0].lower() + wording[1:]
        return Phrase(wording, tuple(word.stem for word in words if word.stem), kind, words[0].begin)

    def _is_noun(self, sentence: Tagged, first: int, last: int) -> bool:
        """Not so for an opinion such as "excellent choice", a first name, or a phrase that stops short of its verb."""
        words, lexicon = sentence.words[first:last], self._text.lexicon
        judging = self._language.table("roles").words("judging") | self._language.table("terms").words("empty")
        alone = len(words) == 1 and (
            lexicon.is_given_name(words[0].lower, common=True) or lexicon.is_nationality(words[0].lower)
        )
        return not alone and not sentence.has(judging, first, last) and sentence.tags[last : last + 1] != "S"


def _preference(phrase: Phrase, opens: bool) -> float:
    """A story names its subject early. One common noun says little, and a person's name says who and not what."""
    if not opens:
        return 0.6 if phrase.kind == "person" or (len(phrase.stems) == 1 and not phrase.kind) else 1.0
    named = phrase.kind != "person" and phrase.wording != phrase.wording.lower() and len(phrase.stems) > 1
    return 1.9 if named else 1.4 if len(phrase.stems) > 1 or phrase.kind else 0.9
