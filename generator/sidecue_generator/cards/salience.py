"""Whether a mention is of what its story is about, or only in passing."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from enum import Enum

from babel.languages import get_territory_language_info

from sidecue_analysis.knowledge import PLACE_TYPES, Entity, name_key
from sidecue_analysis.layers import Name, Story
from sidecue_analysis.topics import BRIEF
from sidecue_generator.outline import Outline
from sidecue_generator.reference import METROPOLIS, Reference, population
from sidecue_generator.show import Mention

_LIST = 3
"""So many names in a row are a list."""
_OFTEN = 3
_SMALL = 25_000
"""The people of a small town."""
_FAMOUS = 4.2
"""On the Zipf scale, as "Egypt" and "Boston" are."""
_NATIVE = 75
"""The percentage of a country's people who speak a language, for a show in that language to be at home there."""


class Salience(Enum):
    SUBJECT = "subject"
    PASSING = "passing"
    NONE = "none"
    """It is one of a list, or beside the point of a grim story."""


class Judge:
    def __init__(self, reference: Reference, outline: Outline) -> None:
        self._reference, self._outline, self._show = reference, outline, reference.show
        self._offsets: defaultdict[str, list[int]] = defaultdict(list)
        for mention in self._show.mentions:
            self._offsets[mention.entry.id].append(mention.begin)
        self._listed = self._lists()
        self._home, self._region = self._own_country(), self._own_region()
        entries = {one.entry.id: one.entry for one in self._show.mentions}
        self._unconfirmed = {
            id for id, entry in entries.items() if self._is_unconfirmed(entry) or self._is_thing(entry)
        }

    def salience(self, mention: Mention) -> Salience:
        entry, outline = mention.entry, self._outline
        story = outline.story(mention.begin)
        offsets = self._offsets[entry.id]
        count = bisect_left(offsets, story.end) - bisect_left(offsets, story.begin)
        if entry.id in self._unconfirmed or self._may_be_namesake(mention):
            return Salience.NONE
        if not (entry.in_glossary or outline.is_clip) and self._is_trailed(mention):
            return Salience.NONE
        if outline.is_grim(mention.begin, mention.end):
            return Salience.SUBJECT if self._is_central(mention, count) else Salience.NONE
        if entry.in_glossary or self._is_in(mention, str(self._show.document.metadata.get("name", ""))):
            return Salience.SUBJECT
        if mention.begin in self._listed or entry.id == self._home or self._is_affiliation(mention):
            return Salience.NONE
        if outline.is_clip or self._is_in(mention, story.title) or self._sets_scene(mention):
            return Salience.SUBJECT
        length = outline.index(story.end - 1) - outline.index(story.begin) + 1
        often = 2 if length <= 2 * BRIEF else _OFTEN + (entry.type in PLACE_TYPES) * (2 + length // 15)
        return Salience.SUBJECT if count >= often else Salience.PASSING

    def _is_central(self, mention: Mention, count: int) -> bool:
        """Whether a grim story, which names it `count` times, is about this person or place."""
        entry, titled = mention.entry, self._is_in(mention, self._outline.story(mention.begin).title)
        fitting = entry.in_glossary or entry.type == "person" or entry.type in PLACE_TYPES
        central = count >= (_OFTEN if entry.type == "person" or titled else _OFTEN + 2) or self._sets_scene(mention)
        return fitting and central and mention.begin not in self._listed and entry.id != self._home

    def is_familiar(self, mention: Mention) -> bool:
        """Whether the viewers know where a place is, as they do their own country's regions."""
        place = mention.entry
        if self._outline.is_clip:
            return False
        country = self._reference.country(place) if place.type == "region" else None
        said = self._show.text[mention.begin : mention.end]
        words = (place.name if said.isupper() else said).lower().split()
        if min(map(self._outline.language.lexicon.zipf, words)) >= _FAMOUS or (
            country and self._speaks_language(country)
        ):
            return True
        stories = {self._outline.story(offset).begin for offset in self._offsets[place.id]}
        return len(stories) >= max(_OFTEN, len(self._show.document.select(Story)) * 0.7)

    def _is_unconfirmed(self, town: Entity) -> bool:
        """Many small towns share a name, so another place of the show must be in the same region, or be its country."""
        if town.type != "city" or town.in_glossary or not 0 < population(town) < _SMALL:
            return False
        if self._outline.is_clip and not any(one.entry.type == "region" for one in self._show.mentions):
            return False
        region, country = self._reference.region(town), self._reference.country(town)
        abroad = country and country.id in self._offsets and not self._speaks_language(country)
        others = {one.entry.id: one.entry for one in self._show.mentions if one.entry.id != town.id}.values()
        near = (
            one if one.type == "region" else self._reference.region(one) for one in others if one.type in PLACE_TYPES
        )
        return bool(region) and not abroad and not any(one and region and one.id == region.id for one in near)

    def _is_thing(self, town: Entity) -> bool:
        """A town's name may be a drink's or a cheese's too, which the show then spells with a small letter."""
        if town.type != "city" or town.in_glossary or population(town) >= METROPOLIS:
            return False
        name = next(self._show.text[one.begin : one.end] for one in self._show.mentions if one.entry is town)
        rare = self._outline.language.lexicon.zipf(name.lower()) < _FAMOUS
        return rare and name != name.lower() and bool(re.search(rf"\b{re.escape(name.lower())}\b", self._show.text))

    def _may_be_namesake(self, mention: Mention) -> bool:
        """A show that keeps to one region more likely means a village there, which the knowledge lacks."""
        town = mention.entry
        if not self._region or town.type != "city" or town.in_glossary or population(town) >= METROPOLIS:
            return False
        region, country = self._reference.region(town), self._reference.country(town)
        around = {one.id for one in (region, country) if one}
        if self._region.id in around:
            return False
        story = self._outline.story(mention.begin)
        abroad = around - {home.id for home in [self._reference.country(self._region)] if home}
        return not any(story.begin <= offset < story.end for id in abroad for offset in self._offsets.get(id, ()))

    def _own_region(self) -> Entity | None:
        """The region that has half of all the mentions of regions and cities, if the show has many."""
        places = [one.entry for one in self._show.mentions if one.entry.type in ("city", "region")]
        regions = [one if one.type == "region" else self._reference.region(one) for one in places]
        for id, count in Counter(one.id for one in regions if one).most_common(1):
            if count >= max(len(places) / 2, 2 * _OFTEN):
                return next(one for one in regions if one and one.id == id)
        return None

    def _is_trailed(self, mention: Mention) -> bool:
        """Whether it is named in a list of what is still to come."""
        sentences, table = self._outline.sentences, self._outline.language.table("topics")
        return bool(sentences and sentences[self._outline.index(mention.begin)].find(table.pattern("menu")))

    def _is_affiliation(self, mention: Mention) -> bool:
        """As in "Senator Roe of Ohio", which says who he is and nothing of Ohio."""
        if self._outline.is_clip or not self._outline.sentences:
            return False
        sentence = self._outline.sentences[self._outline.index(mention.begin)]
        match = re.search("P(OP*,?)$", sentence.tags[: sentence.index(mention.begin)])
        name = match and self._show.document.select(Name).at(sentence.words[match.start()].begin)
        return bool(name and name.type == "person")

    def _is_in(self, mention: Mention, title: str) -> bool:
        return f" {name_key(self._show.text[mention.begin : mention.end])} " in f" {name_key(title)} "

    def _sets_scene(self, mention: Mention) -> bool:
        """Whether a story's opening says that it happened there, or to them. "His Leeds flat" says neither."""
        outline = self._outline
        if not outline.sentences:
            return True
        index, opening = outline.index(mention.begin), outline.index(outline.story(mention.begin).begin)
        sentence = outline.sentences[index]
        first, last = sentence.index(mention.begin), sentence.index(mention.end)
        describes = sentence.tags[last : last + 1] in ("N", "A") and not outline.language.capitalises_nouns
        describes = describes or self._show.text[mention.end : mention.end + 1] == "-"
        dateline = sentence.tags[:first] in ("I", "ID") and sentence.tags[last : last + 1] == ","
        # A short story is named by any place of its opening, and a long one by its dateline.
        brief = outline.index(outline.story(mention.begin).end - 1) - opening < 2 * BRIEF
        opens = index - opening < 2 and (brief or dateline or first == 0)
        return opens and not describes and sentence.tags[:1] not in ("U", "M")

    def _lists(self) -> set[int]:
        """The offsets of the names that stand in a list."""
        listed = self._outline.language.words
        joints = listed("conjunctions") | listed("articles") | listed("prepositions")
        runs: list[list[Mention]] = []
        for mention in self._show.mentions:
            gap = self._show.text[runs[-1][-1].end : mention.begin] if runs else ""
            words = re.findall(r"\w+", gap[:40].lower())
            joined = "," in gap or not listed("conjunctions").isdisjoint(words)
            if joined and len(gap) < 24 and not re.search("[.!?;]", gap) and joints.issuperset(words):
                runs[-1].append(mention)
            else:
                runs.append([mention])
        # "Leeds, Yorkshire, England" is one place.
        kinds = ((run, Counter(one.entry.type for one in run)) for run in runs if len(run) >= _LIST)
        return {one.begin for run, count in kinds if len(count) < len(run) for one in run}

    def _own_country(self) -> str | None:
        """The country of most of a long show's places, if its people speak the show's language. They know it."""
        if self._outline.is_clip:
            return None
        places = {one.entry.id: one.entry for one in self._show.mentions if one.entry.type in ("city", "region")}
        countries = [country for place in places.values() if (country := self._reference.country(place))]
        for id, count in Counter(country.id for country in countries).most_common(1):
            if count >= _OFTEN and self._speaks_language(next(one for one in countries if one.id == id)):
                return id
        return None

    def _speaks_language(self, country: Entity) -> bool:
        spoken = get_territory_language_info(country.iso_code or "ZZ").get(self._show.spoken_language, {})
        return float(spoken.get("population_percent") or 0) >= _NATIVE
