"""Cues that lead viewers to the broadcaster's own stories about what is being said."""

import datetime
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sidecue_analysis.layers import Link, Name, Sentence
from sidecue_analysis.store import CAPTIONS, Item, Passage, Results, Unavailable, flatten
from sidecue_core import cues
from sidecue_generator import about
from sidecue_generator.candidate import Candidate, stable_id
from sidecue_generator.coverage import Coverage, Profile, cosine, freshness
from sidecue_generator.dating import date_of
from sidecue_generator.show import Show

LEAST_TERMS = 3
"""A story shares this many telling words with the passage, besides names."""
LEAST_MATCH = 0.25
ENTITY_WORTH = 0.12
"""What having the same entities adds to the similarity of the texts."""
STALE = 0.7
"""What is left of a match's rank when the story is very old. Recency orders good matches, and never makes one."""
SURE = 0.4
STORIES_A_PASSAGE = 2
PATIENCE_SECONDS = 15.0
LEAD_SECONDS, LEAD_WEIGHT = 300, 1.0
"""The best story of each five minutes may take the place of a card or a question. The others fill what room is left."""
SECOND_WEIGHT = 0.3


@dataclass(frozen=True)
class _Story:
    results: Results
    profile: Profile


def related(show: Show, coverage: Coverage) -> list[Candidate]:
    try:
        return _Matcher(show, coverage).candidates()
    except Unavailable as error:
        show.warn(f"no related stories: {error}")
        return []


class _Matcher:
    def __init__(self, show: Show, coverage: Coverage) -> None:
        self._show, self._coverage = show, coverage
        self._whole = Profile(show.text, [], show.spoken_language)
        self._today = date_of(show) or datetime.date.today()
        self._stories: dict[str, _Story | None] = {}
        self._offered: dict[str, _Story] = {}

    def candidates(self) -> list[Candidate]:
        show = self._show
        # Beyond the transcript lie other views, such as the text on screen.
        passages = [
            each for each in flatten(Item("show", CAPTIONS), show.document).segments if each.end <= len(show.text)
        ]
        offered = [one for passage in passages for one in self._for_passage(passage)]
        leads: dict[float, str] = {}
        for one in sorted(offered, key=lambda one: -one.weight):
            if one.weight > SECOND_WEIGHT and one.id not in leads.values():
                leads.setdefault(one.earliest // LEAD_SECONDS, one.id)
        return [replace(one, weight=LEAD_WEIGHT) if _leads(one, leads) else one for one in offered]

    def _for_passage(self, passage: Passage) -> Iterator[Candidate]:
        show = self._show
        text = show.text[passage.begin : passage.end]
        entities = [each for each in passage.entities if each.id not in show.settings.corrections]
        said = Profile(text, entities, show.spoken_language)
        names = [one for kind in (Name, Link) for one in show.document.select(kind).covered(passage.begin, passage.end)]
        named = " ".join(show.text[each.begin : each.end] for each in names)
        topic = said.terms.keys() - Profile(named, [], show.spoken_language).terms.keys()
        matches = []
        for story in filter(None, map(self._story, dict.fromkeys(self._coverage.near(text, entities)))):
            match = _match(said, topic, story.profile)
            if match >= LEAST_MATCH:
                rank = match * (STALE + (1 - STALE) * freshness(story.results.date, self._today))
                matches.append((rank, match, story))
        matches.sort(key=lambda each: (-each[0], each[2].results.url))
        distinct = (each for each in matches if self._is_distinct(each[2]))
        for place, (_, match, story) in zip(range(STORIES_A_PASSAGE), distinct, strict=False):
            yield self._candidate(passage, story, match, place)

    def _story(self, item: str) -> _Story | None:
        if item not in self._stories:
            self._stories[item] = None
            results, language = self._coverage.story(item), self._show.spoken_language
            if results and results.language == language:
                profile = Profile(f"{results.title}\n{results.text}", results.whole.entities, language)
                if not profile.copies(self._whole):
                    self._stories[item] = _Story(results, profile)
        return self._stories[item]

    def _is_distinct(self, story: _Story) -> bool:
        """Of several copies of a story, only the first that ranks is ever offered."""
        url = story.results.url
        if url not in self._offered and any(story.profile.copies(each.profile) for each in self._offered.values()):
            return False
        self._offered[url] = story
        return True

    def _candidate(self, passage: Passage, story: _Story, match: float, place: int) -> Candidate:
        show, results = self._show, story.results
        within = [each for each in show.mentions if passage.begin <= each.begin < passage.end]
        shared = [each for each in within if each.entry.id in story.profile.entities]
        mention = max(shared, key=lambda each: story.profile.entities[each.entry.id], default=None)
        sentences = [(one.begin, one.end) for one in show.document.select(Sentence).covered(passage.begin, passage.end)]

        def closeness(span: tuple[int, int]) -> float:
            return cosine(Profile(show.text[span[0] : span[1]], [], show.spoken_language).terms, story.profile.terms)

        evidence = show.evidence(*max(sentences, key=closeness, default=(passage.begin, passage.begin + 1)))
        sure = min(match / SURE, 1.0)
        summary = results.description or next((each for each in results.text.split("\n") if len(each) > 80), "")
        body = cues.Related(
            v=1,
            title=_short(results.title, 140),
            text="" if summary.startswith(results.title.rstrip("…")) else _short(summary, 200),
            url=results.url,
            entity=about.entity(mention.entry, show.language) if mention else None,
            source=cues.Source(" · ".join(filter(None, [_short(results.source, 100), results.date])) or results.url),
            evidence=evidence,
            confidence=round(sure, 2),
        )
        return Candidate(
            id=stable_id("related", results.url),
            family="related",
            body=body,
            earliest=evidence.end,
            patience=max(show.times(passage.begin, passage.end)[1] - evidence.end, 0) + PATIENCE_SECONDS,
            weight=0.5 + 0.1 * match if place == 0 else SECOND_WEIGHT,
        )


def _leads(one: Candidate, leads: dict[float, str]) -> bool:
    """A lead story counts as one at each moment that it suits best, since any of them may be taken."""
    return one.weight > SECOND_WEIGHT and leads.get(one.earliest // LEAD_SECONDS) == one.id


def _match(said: Profile, topic: set[str], story: Profile) -> float:
    """Names alone make no match: coffee from Kenya has nothing to do with Kenya's runners."""
    if len(topic & story.terms.keys()) < LEAST_TERMS:
        return 0.0
    return cosine(said.terms, story.terms) + ENTITY_WORTH * cosine(said.entities, story.entities)


def _short(text: str, length: int) -> str:
    return textwrap.shorten(text[: 2 * length], length, placeholder="…")
