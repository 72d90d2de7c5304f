"""Titles for a stretch of text, in its own words: what is announced, its opening clause, or its best noun phrase."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations

from sidecue_analysis.document import Document
from sidecue_analysis.extraction import Tagged, is_role, shared, tagged_sentences
from sidecue_analysis.lang import fold
from sidecue_analysis.layers import Name, Sentence
from sidecue_analysis.ranking import Features, chance
from sidecue_analysis.text import sentence_case, text_of, tokenize
from sidecue_analysis.topics.announcements import Announcements
from sidecue_analysis.topics.clauses import headline
from sidecue_analysis.topics.phrases import Phrase, Phrases
from sidecue_analysis.topics.title_features import TitleFeatures

BRIEF = 9
"""In sentences. A story this short cannot repeat its subject, so its opening must name it."""
_OFTEN = 3
_LONGEST = 9
"""In words."""
_ROOT = 4
"""In letters. Stems that share these are one word."""
_GREETING = 14
"""In words. A longer sentence does more than greet."""
_PARTS = 6
"""What a programme is about is said in all but one of so many equal parts of it."""
_PERVADES = 25
"""It is also said at least once in so many sentences."""
_PLAIN = 3.6
"""On the Zipf scale. A commoner word says too little alone."""
_STRONG, _FAIR, _FAINT = 5.0, 2.5, 1.2
"""The score of a phrase that a story is surely about, and the least for a long story's title and a short one's."""
_ALONE, _PAIRED = 10, 5
"""So many of a story's best phrases may be its title, and so many may be half of it."""
_NEAR = 3
"""In sentences."""
_GOOD = 0.5
"""The least chance that a section's title names it."""
_HARSH = -1.5
"""A valence."""
_SHORT, _LONGEST_MENU = 1_200, 2_500
"""In characters."""

Part = tuple[int, int]
"""The sentences `first:last`."""


class Titles:
    """Methods take the sentences `first:last`."""

    def __init__(self, document: Document) -> None:
        self._text = text_of(document)
        self._language = self._text.language
        self._table = self._language.table("topics")
        self._sentences, self._phrases = tagged_sentences(document), Phrases(document)
        self._announcements = Announcements(document)
        self._ranked: dict[Part, list[Phrase]] = {}
        self._chances: dict[Part, dict[str, float]] = {}
        self._said, self._stated = cache(self._count), cache(self._read_opening)
        self._is_delicate = cache(self._names_a_trouble)

    def title(self, first: int, last: int) -> str:
        """Return the best title, or nothing if no words stand out."""
        return next(iter(self.options(first, last)), "") if self.has_title(first, last) else ""

    def options(self, first: int, last: int) -> dict[str, float]:
        """Return the titles that could be given, the best first, each with the chance that it names the story."""
        if stated := self.stated(first, last):
            return {stated: 1.0}
        return self._ranked_titles(first, last)

    def _ranked_titles(self, first: int, last: int) -> dict[str, float]:
        if (first, last) not in self._chances:
            chances = ((title, chance("title", features)) for title, features in self.candidates(first, last).items())
            self._chances[first, last] = dict(sorted(chances, key=lambda pair: -pair[1]))
        return self._chances[first, last]

    def section_titles(self, first: int, last: int) -> list[str]:
        """Return the titles that may do for a section of a story, the best first.

        A section may start at any sentence, so its opening announces nothing.
        """
        return [title for title, likely in self._ranked_titles(first, last).items() if likely >= _GOOD]

    def opening_titles(self, opening: Part, story: Part) -> list[str]:
        """Return the titles for what precedes a story's first section. The story's own is better than a weak one."""
        said, whole = self._said(*opening), self.title(*story)
        kept = [whole] * all(said[stem] for stem in self._stems(whole))
        options = self.options(*opening)
        return [*(one for one in options if options[one] >= _GOOD), *kept, *options]

    def adds_to(self, title: str, last: str) -> bool:
        """Return whether a title has a word that the last one lacks."""
        stems = self._stems(title)
        return not stems.issubset(self._stems(last)) if stems else title != last

    def has_title(self, first: int, last: int) -> bool:
        told = self._told(first, last)
        found = self.stated(first, last) or self._topic(first, last, set())
        return bool(found or (0 < len(told) <= BRIEF and headline(told[0])))

    def label(self, first: int, last: int) -> str:
        """Return a noun phrase, such as an index would list."""
        sentences = self._told(first, last)
        told = sentences and (
            self._announcements.section(self._sentences[first]) or self._announcements.subject(sentences)
        )
        return told or sentence_case(
            next((one.wording for one in self.phrases(first, last)[:4] if self._is_telling(one)), "")
        )

    def stated(self, first: int, last: int) -> str:
        """Return what the opening says that the sentences are about, if it does."""
        return self._stated(first, last)

    def _read_opening(self, first: int, last: int) -> str:
        if not (sentences := self._told(first, last)):
            return ""
        if section := self._announcements.section(self._sentences[first]):
            return self._joined("part", section, self._topic(first, last, self._stems(section)))
        opening = sentences[0]
        if told := self._announcements.subject(sentences) or self._lead(opening, len(sentences)):
            return self._completed(told, first, last)
        return self._announcements.featured(opening)

    def _lead(self, opening: Tagged, length: int) -> str:
        """The clause that opens a news item, or that follows "We now go to Leeds, where"."""
        dated, lead, link = (opening.find(self._table.pattern(name)) for name in ("news_day", "lead", "link"))
        # In a programme about one thing, only a link shows that such a sentence opens an item.
        item = not self._subject or opening.after(self._table.pattern("shift"), 0)
        lead = lead if item and ("P" in opening.tags or length <= BRIEF) else None
        return headline(opening) if ((dated or lead) and length <= 3 * BRIEF) or (link and ",W" in opening.tags) else ""

    def _completed(self, told: str, first: int, last: int) -> str:
        """A short announcement is followed by what the story keeps to, if it leaves that out."""
        best, stems = self.phrases(first, last)[:1], self._stems(told)
        lacks = any(self._is_strong(one) and one.kind != "person" and not stems.issuperset(one.stems) for one in best)
        # Two names side by side would seem to be one item.
        lacks = lacks and not (told.istitle() and " " in told and best[0].wording.istitle())
        return self._joined("part", told, best[0] if lacks and told.count(" ") < _LONGEST - 2 else None)

    def menu(self, last: int, later: Sequence[Part]) -> str:
        """Return a title for a programme's first part, if that tells what is to come in the `later` ones."""
        opening = self._sentences[:last]
        said = self._said(0, last)
        trailed = sum(
            any(all(0 < said[stem] < _OFTEN for stem in one.stems) for one in self.phrases(*part)[:2]) for part in later
        )
        listing = sum(len(one.words) for one in opening if one.find(self._table.pattern("menu")))
        lists = (
            2 * listing > sum(len(one.words) for one in opening)
            or (listing and trailed)
            or trailed > max(_OFTEN, len(later) / 2)
        )
        return self._table.say("menu") if lists and self.length(0, last) < _LONGEST_MENU else ""

    def length(self, first: int, last: int) -> int:
        """Return the number of characters."""
        return self._sentences[last - 1].end - self._sentences[first].begin

    def speaks_of(self, part: Part, other: Part) -> bool:
        """Return whether a part speaks of what the other is about, unless all the programme does."""
        said, best = self._said(*part), self._topic(*other, self._everywhere)
        if not best or best.mentions < _OFTEN:
            return False
        own = self._said(*other)
        word = max(sorted(set(best.stems) - self._everywhere), key=own.__getitem__)
        return said[word] > 1 + self.length(*part) // _LONGEST_MENU

    @property
    def has_one_subject(self) -> bool:
        return bool(self._subject)

    def is_brief(self, first: int, last: int) -> bool:
        """Return whether the sentences are few, state no subject, and are no item of their own in a magazine."""
        if self.length(first, last) >= _SHORT or self.stated(first, last):
            return False
        return self.has_one_subject or self.title(first, last).count(" ") < 2

    def is_slight(self, first: int, last: int) -> bool:
        """Return whether the sentences state no subject, and are too few or too various to have one."""
        best = self._topic(first, last, self._everywhere) if self.length(first, last) >= _SHORT else None
        return not (best and self._is_strong(best)) and not self.stated(first, last)

    def phrases(self, first: int, last: int) -> list[Phrase]:
        """Return the noun phrases, the most telling first."""
        if (first, last) not in self._ranked:
            self._ranked[first, last] = self._phrases.ranked(self._told(first, last))
        return self._ranked[first, last]

    def digest(self, first: int, last: int, words: int) -> str:
        """Return the opening and the most telling sentences of `first:last`, in about so many words."""
        sentences = self._told(first, last)
        weights = self._phrases.weights(sentences)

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

    def candidates(self, first: int, last: int) -> dict[str, Features]:
        """Return the opening clause and the best phrases, alone and in pairs, each with its features."""
        if not (sentences := self._told(first, last)):
            return {}
        features = TitleFeatures(self._phrases, sentences, self.phrases(first, last), self._everywhere)
        usable, found = self._usable(first, last), dict[str, Features]()
        if len(sentences) <= 3 * BRIEF and (clause := headline(sentences[0])):
            found[clause] = features.of_clause(self._stems(clause))
        usable = [one for one in usable if fold(one.wording).split()[-1] not in self._table.words("afflicted")]
        for one in usable[:_ALONE]:
            if not self._is_vague(one):
                found.setdefault(sentence_case(one.wording), features.of_phrases(one))
        said = [{word.stem for word in sentence.words} for sentence in sentences]
        for one, other in combinations([one for one in usable if one.times > 1][:_PAIRED], 2):
            if self._can_pair(one, other) and _meet(one, other, said) and (pair := self._paired(one, other)):
                found.setdefault(pair, features.of_phrases(one, other))
        return found

    def _is_vague(self, phrase: Phrase) -> bool:
        """One word for a kind of event or idea, such as "developments", could head any story."""
        word = fold(phrase.wording)
        return not self._table.words("vague_titles").isdisjoint((word, word.removesuffix("s")))

    def _can_pair(self, one: Phrase, other: Phrase) -> bool:
        apart = _roots(one).isdisjoint(_roots(other)) and f"{one.wording} {other.wording}".count(" ") < _LONGEST - 2
        return apart and self._go_together(one, other) and self._go_together(other, one)

    def _go_together(self, name: Phrase, other: Phrase) -> bool:
        """Two places say no more than one, and any other name may be someone's."""
        return other.kind != "place" if name.kind == "place" else not (name.kind and self._is_delicate(other.wording))

    def _topic(self, first: int, last: int, taken: set[str]) -> Phrase | None:
        """The best phrase that adds to the words that are `taken`."""
        least = _FAINT if self.length(first, last) < _SHORT else _FAIR
        return next((one for one in self._usable(first, last) if one.score >= least and set(one.stems) - taken), None)

    def _usable(self, first: int, last: int) -> list[Phrase]:
        """A person must be named in full, and throughout."""
        ranked = self.phrases(first, last)
        named = (one for one in ranked if not _is_surname(one))
        kept = [one for one in named if one.kind != "person" or (one.quarters >= _OFTEN and one.mentions > _OFTEN)]
        personal = any(one.kind == "person" for one in (*kept, *self._subject))
        return [
            one
            for one in kept
            if not ((personal or self._phrases.names_someone(one)) and self._is_delicate(one.wording))
        ]

    def _paired(self, one: Phrase, other: Phrase) -> str:
        """As in "Ada Okafor and the harbour wall", "Harbour wall in Leeds" and "Tides and currents".

        A place or the programme's subject before another phrase would read as two key words, so there is no such title.
        """
        if other.kind == "person" != one.kind or (_is_place(one) and _can_be_placed(other)):
            one, other = other, one
        if _is_place(other) and _can_be_placed(one):
            return sentence_case(" ".join(filter(None, (one.wording, other.locative, other.article, other.wording))))
        if one.kind != "person" and (other.kind == "place" or self._everywhere.issuperset(other.stems)):
            one, other = other, one
        heads = one.kind == "place" or (one.kind != "person" and self._everywhere.issuperset(one.stems))
        return "" if heads else self._joined("pair", one.wording, other)

    def _joined(self, form: str, first: str, last: Phrase | None) -> str:
        """Where articles are declined, one that is lifted from a sentence may be in the wrong case."""
        article = f"{last.article} " if last and last.article and form == "pair" and self._text.lexicon.has_tags else ""
        return sentence_case(self._table.say(form, first=first, last=article + last.wording) if last else first)

    def _is_strong(self, phrase: Phrase) -> bool:
        return phrase.score >= _STRONG and phrase.mentions > _OFTEN and phrase.quarters > 1 and self._is_telling(phrase)

    def _names_a_trouble(self, wording: str) -> bool:
        """Beside someone's name, "cancer" or "fraud" would seem to be theirs."""
        words, valences = fold(wording), self._text.lexicon.valences()
        roles = self._language.table("roles").pattern
        patterns = self._language.pattern("private"), self._table.pattern("trouble"), roles("harmed"), roles("charged")
        return any(one.search(words) for one in patterns) or any(
            valences.get(word, 0) < _HARSH for word in words.split()
        )

    def _count(self, first: int, last: int) -> Counter[str]:
        return Counter(word.stem for one in self._sentences[first:last] for word in one.words)

    @cached_property
    def _everywhere(self) -> set[str]:
        return {stem for one in self._subject for stem in one.stems}

    @cached_property
    def _subject(self) -> list[Phrase]:
        """What the whole programme is about, if it has one subject."""
        sentences = self._told(0, len(self._sentences))
        size = max(math.ceil(len(sentences) / _PARTS), 1)
        parts = [
            {word.stem for one in sentences[first : first + size] for word in one.words}
            for first in range(0, len(sentences), size)
        ]
        ranked, least = self.phrases(0, len(self._sentences)), max(len(sentences) / _PERVADES, 2 * _OFTEN)
        often = (one for one in ranked if one.times > _OFTEN and one.mentions >= least and one.kind != "place")

        def is_spread(phrase: Phrase) -> bool:
            """A person is mostly called by only one of their names."""
            has, title = any if phrase.kind == "person" else all, fold(phrase.wording).split()[0]
            spread = sum(has(stem in part for stem in phrase.stems) for part in parts) >= _PARTS - 1
            return spread and not is_role(self._language, title)

        spread = (one for one in often if self._is_telling(one) and is_spread(one))
        return sorted(spread, key=lambda one: (-_frequency(one), _is_surname(one)))[:1]

    def _stems(self, title: str) -> set[str]:
        return {token.stem for token in tokenize(title, self._language) if token.stem}

    def _is_telling(self, phrase: Phrase) -> bool:
        """One common noun is not, unless it is a compound."""
        compound = self._language.capitalises_nouns and len(phrase.wording) >= 9
        rare = self._text.lexicon.zipf(phrase.wording.lower()) <= _PLAIN and phrase.times > 2
        return len(phrase.stems) > 1 or bool(phrase.kind) or compound or rare

    def _told(self, first: int, last: int) -> list[Tagged]:
        """The sentences without the programme's talk about itself."""
        return [one for one in self._sentences[first:last] if one.begin not in self._asides]

    @cached_property
    def _asides(self) -> set[int]:
        patterns = self._table.pattern("closing"), self._language.table("statements").pattern("housekeeping")
        return {
            one.begin
            for one in self._sentences
            if not one.words
            or any(map(one.find, patterns))
            or (len(one.words) <= _GREETING and one.find(self._table.pattern("greeting")))
        }


def _meet(one: Phrase, other: Phrase, said: Sequence[set[str]]) -> bool:
    """A phrase that is dropped well before the other is first `said` belongs to another item."""
    first, second = ([at for at, stems in enumerate(said) if stems.issuperset(each.stems)] for each in (one, other))
    return bool(first and second) and max(first[0], second[0]) - min(first[-1], second[-1]) <= _NEAR


def _is_place(phrase: Phrase) -> bool:
    return phrase.kind == "place" and bool(phrase.locative)


def _frequency(phrase: Phrase) -> int:
    return phrase.mentions if phrase.kind == "person" else phrase.times * len(phrase.stems)


def _is_surname(phrase: Phrase) -> bool:
    return phrase.kind == "person" and len(phrase.stems) == 1


def _can_be_placed(phrase: Phrase) -> bool:
    """Not so for a person, nor for a phrase with a name in it, which may be somewhere else."""
    return not phrase.kind and not re.search(" [A-Z]", phrase.wording)


def _roots(phrase: Phrase) -> set[str]:
    return {stem[:_ROOT] for stem in phrase.stems}


@shared(Sentence, Name)
def titles_of(document: Document) -> Titles:
    return Titles(document)
