"""Titles for a stretch of text, in its own words: the phrases that it keeps returning to, or its opening clause."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from sidecue_analysis.document import Document
from sidecue_analysis.extraction import Tagged, is_role, stands_alone, tagged_sentences
from sidecue_analysis.layers import Name
from sidecue_analysis.text import sentence_case, text_of, tokenize

BRIEF = 9
"""In sentences. A story this short cannot repeat its subject, so its opening must name it."""
_OPENING = 3
"""In sentences."""
_ROOT = 7
"""In letters. Words that share these, as "philanthropy" and "philanthropist" do, are about one thing."""
_OFTEN = 3
_LONGEST_STORY = 12_000
"""In characters, which are about a quarter of an hour of speech."""
_LONGEST_HEADLINE = 12
_COMMON, _RARE = 6.0, 3.5
"""On the Zipf scale, a word this common says nothing, and all that are rarer than this say as much."""
_EVERYDAY = 4.5
_PLAIN = 3.6
"""One word that is commoner than this says too little alone."""

_PHRASE = re.compile(r"(?:[ANP]|(?<=P)S(?=[ANP])|9(?=[NP])){0,4}[NP](?:(?<=P)9)?")
_HEAD_FIRST_PHRASE = re.compile(r"[NP]{1,3}")
_GERMAN_PHRASE = re.compile(r"P{2,3}|[NP]")
_SUBJECT = re.compile(r"D?([ANPS9]*[NP](?:[OI]D?[ANPS9]*[NP9]){0,3})")
_COMPLEMENT = re.compile(r"[OI]D?")


class Phrase(NamedTuple):
    """`kind` is the type of a name, or nothing for a common noun. `begin` is where it is first said."""

    wording: str
    stems: tuple[str, ...]
    kind: str
    begin: int
    score: float = 0.0
    times: int = 1


class Titles:
    def __init__(self, document: Document) -> None:
        self._text, self._names = text_of(document), document.select(Name)
        self._language = self._text.language
        self._table = self._language.table("topics")
        self._sentences = tagged_sentences(document)
        self._totals = Counter(word.stem for one in self._sentences for word in one.words)

    def title(self, first: int, last: int) -> str:
        """Return the title of the sentences `first:last`, or nothing if no words of theirs stand out."""
        sentences = self._told(first, last)
        if not sentences:
            return ""
        if section := self._section(self._sentences[first]):
            return section
        if announced := self._announced(sentences):
            return announced
        lead = any(sentences[0].find(self._table.pattern(name)) for name in ("news_day", "lead"))
        headline, ranked = self._headline(sentences[0]), self.phrases(first, last)
        if headline and lead and len(sentences) <= 3 * BRIEF:
            return headline
        if ranked and self._is_telling(ranked[0]) and ranked[0].kind not in ("person", "place"):
            return sentence_case(ranked[0].wording)
        said = {token.stem for token in tokenize(headline, self._language)}
        if headline and (len(sentences) <= BRIEF or any(said.issuperset(one.stems) for one in ranked[:3])):
            return headline
        return next(iter(self._from_phrases(ranked)), "")

    def of_part(self, whole: str, first: int, last: int) -> str:
        """Return the title of sentences that go on with the story called `whole`, if they still speak of it."""
        own = self.title(first, last)
        stems = [token.stem for token in tokenize(whole, self._language) if token.stem]
        said = Counter(word.stem for one in self._sentences[first:last] for word in one.words)
        still = sum(said[stem] > 1 for stem in stems) >= len(stems) / 2
        repeats = any(token.stem in stems for token in tokenize(own, self._language))
        if not own or not still or repeats or len(f"{whole} {own}") > 64 or whole.count(" ") > 5:
            return own
        return self._table.say("part", whole=whole, part=own)

    def with_subjects(self, starts: Mapping[int, bool]) -> list[int]:
        """Return the starts that are clear openings or bring a subject. Talk that only drifts on is the same story."""
        kept, announced = list[int](), False
        for first, last in pairwise([*starts, len(self._sentences)]):
            if starts[first]:
                announced = bool(self._announced(self._told(first, last)))
            often = 2 * _OFTEN if announced else _OFTEN
            best = (one for one in self.phrases(first, last)[:3] if one.kind != "person")
            overlong = bool(kept) and self._sentences[first].begin - self._sentences[kept[-1]].begin > _LONGEST_STORY
            if starts[first] or overlong or any(self._is_telling(one) and one.times >= often for one in best):
                kept.append(first)
        return kept

    def alternatives(self, first: int, last: int) -> list[str]:
        """Return more titles for the same sentences, for a model to choose among."""
        headlines = (self._headline(sentence) for sentence in self._told(first, last)[:1])
        return [*filter(None, headlines), *self._from_phrases(self.phrases(first, last))]

    def digest(self, first: int, last: int, words: int) -> str:
        """Return the opening and the most telling sentences of `first:last`, in about so many words."""
        sentences = self._told(first, last)
        weights = self._weights(sentences)

        def merit(index: int) -> float:
            stems = {word.stem for word in sentences[index].words}
            return (
                math.inf
                if index < 2
                else sum(weights.get(stem, 0.0) for stem in stems) / math.sqrt(len(sentences[index].words) + 10)
            )

        kept = []
        for index in sorted(range(len(sentences)), key=merit, reverse=True):
            if words > 0:
                kept.append(sentences[index])
                words -= len(sentences[index].words)
        return " ".join(one.say(0, len(one.words)) for one in sorted(kept, key=lambda one: one.begin))

    def _from_phrases(self, ranked: Sequence[Phrase]) -> list[str]:
        """Titles from the phrases that tell something, the best first. A name says who or where, and takes a what."""
        close = (one for one in ranked[:8] if one.score >= 0.4 * ranked[0].score and self._is_telling(one))
        telling = list({one.wording: one for one in close}.values())[:4]
        zipf = self._text.lexicon.zipf
        whats = [
            one for one in ranked[:5] if not one.kind and one.times >= _OFTEN and zipf(one.wording.lower()) < _EVERYDAY
        ]
        titles = []
        for one in telling:
            others = (other for other in whats if set(one.stems).isdisjoint(other.stems))
            if (one.kind in ("person", "place") or len(one.stems) == 1) and (other := next(others, None)):
                titles.append(self._table.say("both", first=one.wording, second=other.wording))
            elif one.kind != "person" or (one is telling[0] and one.times >= _OFTEN):
                titles.append(one.wording)
        return list(map(sentence_case, titles))

    def _is_telling(self, phrase: Phrase) -> bool:
        """One common noun is not, unless it is a compound."""
        compound = self._language.capitalises_nouns and len(phrase.wording) >= 9
        rare = self._text.lexicon.zipf(phrase.wording.lower()) <= _PLAIN and phrase.times > 2
        return len(phrase.stems) > 1 or bool(phrase.kind) or compound or rare

    def phrases(self, first: int, last: int) -> list[Phrase]:
        """Return the noun phrases of the sentences `first:last`, the most telling first."""
        sentences = self._told(first, last)
        weights = self._weights(sentences)
        found: dict[tuple[str, ...], Phrase] = {}
        counts: Counter[tuple[str, ...]] = Counter()
        opening: set[tuple[str, ...]] = set()
        for index, sentence in enumerate(sentences):
            for phrase, whole in self._phrases_of(sentence):
                counts[phrase.stems] += 1
                found.setdefault(phrase.stems, phrase)
                opening |= {phrase.stems} if index < _OPENING and whole else set()
        ranked = []
        for stems, phrase in found.items():
            count, merits = counts[stems], [weights.get(stem, 0.0) for stem in set(stems)]
            # A phrase that is said once must open the story, and be made of the story's own words.
            if count > 1 or (stems in opening and sum(map(bool, merits)) > len(merits) / 2):
                score = sum(merits) / math.sqrt(len(merits)) * math.sqrt(1 + math.log(count))
                score *= _preference(phrase, stems in opening)
                ranked.append(phrase._replace(score=score, times=count))
        # "In Leeds, the Corn Exchange…" names what the next minutes show, though nobody says the name again.
        best, opens = max((one.score for one in ranked), default=1.0), sentences[0].end if sentences else 0
        for stems, phrase in found.items():
            if (
                phrase.begin < opens
                and stems in opening
                and len(stems) > 1
                and phrase.kind in ("organisation", "other")
            ):
                ranked.append(phrase._replace(score=best * 0.95, times=counts[stems]))
        ranked.sort(key=lambda phrase: -phrase.score)
        return [self._fullest(phrase, ranked, found) for phrase in ranked[:12]]

    def _fullest(self, phrase: Phrase, ranked: list[Phrase], found: dict[tuple[str, ...], Phrase]) -> Phrase:
        """ "Okafor" is better called "Ada Okafor", and "reef" "coral reef"."""
        if len(phrase.stems) > 1:
            return phrase
        pool = (
            found.values()
            if phrase.kind == "person"
            else [one for one in ranked if one.times >= max(2, phrase.times / 4)]
        )
        longer = (
            one for one in pool if 1 < len(one.stems) <= 3 and phrase.stems[0] in one.stems and one.kind == phrase.kind
        )
        fuller = next(longer, phrase)
        return fuller._replace(score=phrase.score, times=phrase.times)

    def _told(self, first: int, last: int) -> list[Tagged]:
        """The sentences without the programme's talk about itself."""
        patterns = self._table.pattern("closing"), self._language.table("statements").pattern("housekeeping")
        return [one for one in self._sentences[first:last] if one.words and not any(map(one.find, patterns))]

    def _weights(self, sentences: list[Tagged]) -> dict[str, float]:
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
        language, tags = self._language, sentence.tags
        pattern = (
            _HEAD_FIRST_PHRASE if language.head_first else _GERMAN_PHRASE if language.capitalises_nouns else _PHRASE
        )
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
        wording = sentence.say(first, last)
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

    def _announced(self, sentences: list[Tagged]) -> str:
        """What the presenter says that it is about, as in "a look at the life of bees", if the story bears that out."""
        roots = Counter(word.key[:_ROOT] for one in sentences[1:] for word in one.words if word.stem)
        for sentence in sentences[:_OPENING]:
            cues = self._table.pattern("about").finditer(self._text.folded, sentence.begin, sentence.end)
            starts = [sentence.index(cue.end()) for cue in cues]
            if link := sentence.after(self._table.pattern("shift"), 0):
                starts.insert(0, link + (sentence.tags[link : link + 1] in (",", "-")))
            for match in filter(None, (_SUBJECT.match(sentence.tags, start) for start in starts)):
                first, last = match.span(1)
                words = [word for word in sentence.words[first:last] if word.stem]
                name = self._names.at(sentence.words[last - 1].begin)
                person = name and name.type == "person" and name.begin <= sentence.words[first].begin
                whole = sentence.tags[last : last + 1] not in ("V", "X", "S", "W") and last - first <= 10
                borne_out = any(roots[word.key[:_ROOT]] for word in words)
                if len(words) > 1 and whole and borne_out and not person and stands_alone(sentence, first, last):
                    return sentence_case(sentence.say(first, last))
        return ""

    def _section(self, opening: Tagged) -> str:
        """As in "And now the weather"."""
        after = opening.after(self._table.pattern("shift"), 0)
        sections = (word for word in opening.words[: (after or -1) + 1] if word.key in self._table.words("sections"))
        return next((word.text.capitalize() for word in sections), "")

    def _headline(self, sentence: Tagged) -> str:
        """The main clause of a short story's first sentence, which in news says what happened."""
        tags, timely = sentence.tags, self._table.pattern("news_day")
        first = sentence.after(self._table.pattern("shift"), 0) or sentence.after(self._table.pattern("turn"), 0) or 0
        first += (
            len(opening[0])
            if (opening := re.match("[BIO][^,VX]{0,5},|[IW][^,]{3,14},(?=D?[ANP])|,", tags[first:]))
            else 0
        )
        clause = re.compile("D?[ANPS9OC]*[NP](?:[IO]D?[ANP9]+)*B?[VX][XGVB]*").match(tags, first)
        if not clause or not tags.endswith(".") or sentence.words[0].text.islower():
            return ""
        stop = re.compile("[^,.-]*").match(tags, clause.end()).end()  # type: ignore[union-attr]
        # A verb-final language has no clause until its last word.
        listed = re.compile(",[^,.VX]*C").match(tags, stop)
        ends = [stop] * (not listed) + [at for at in range(stop - 1, clause.end(), -1) if self._may_end(sentence, at)]
        for end in ends:
            kept = [at for at in range(first, end) if not (tags[at] == "B" and sentence.find(timely, at, at + 1))]
            if 3 <= len(kept) <= _LONGEST_HEADLINE and stands_alone(sentence, first, kept[-1] + 1, has_antecedent=True):
                runs = re.finditer("x+", "".join("x" if at in kept else " " for at in range(end)))
                return sentence_case(" ".join(sentence.say(*run.span()) for run in runs))
        return ""

    def _may_end(self, sentence: Tagged, at: int) -> bool:
        before_more = sentence.tags[at] in "IWG" or re.match("C[VGX]", sentence.tags[at:])
        return bool(before_more) and sentence.tags[at - 1] in "NP9" and not self._language.capitalises_nouns


def _preference(phrase: Phrase, opens: bool) -> float:
    """A story names its subject early. One common noun says little, and a person's name says who and not what."""
    if not opens:
        return 0.6 if phrase.kind == "person" or (len(phrase.stems) == 1 and not phrase.kind) else 1.0
    named = phrase.kind != "person" and phrase.wording != phrase.wording.lower() and len(phrase.stems) > 1
    return 1.9 if named else 1.4 if len(phrase.stems) > 1 or phrase.kind else 0.9
