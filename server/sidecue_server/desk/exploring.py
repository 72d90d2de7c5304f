"""A search, with everything that the page draws of its matches."""

import re
from collections import Counter
from contextlib import suppress
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from sidecue_analysis.knowledge import PLACE_TYPES, Knowledge
from sidecue_analysis.lang import fold
from sidecue_analysis.search import FACETS, MAX_FACET_VALUES, MAX_FILTERS, Count, Hit, Index, Query
from sidecue_analysis.store import NoSuchItem, Store
from sidecue_server.desk.interest import Interest, terms
from sidecue_server.desk.stories import Result, Story, marked

PAGE = 10
FACET_VALUES = 8
KEYPHRASES = 30
PLACES = 40
NODES = 10
MOST_MONTHS = 36
MOST_YEARS = 150

_PERIOD = re.compile("[0-9]{4}(-(0[1-9]|1[0-2]))?")


class Asked(Struct, forbid_unknown_fields=True):
    """The graph needs one more filter for itself. Without `panels`, only the results are wanted."""

    text: str = ""
    filters: Annotated[list[tuple[str, str]], Meta(max_length=MAX_FILTERS - 1)] = []
    sort: Literal["relevance", "newest", "oldest"] = "relevance"
    offset: int = 0
    panels: bool = True


class Place(Struct):
    value: str
    label: str
    count: int
    latitude: float
    longitude: float


class Panels(Struct):
    """Each of the `links` has two indexes of `nodes`, and how many matches mention both."""

    facets: dict[str, list[Count]]
    timeline: list[Count]
    places: list[Place]
    nodes: list[Count]
    links: list[tuple[int, int, int]]


class Explored(Struct):
    results: list[Result]
    total: int
    next: int | None
    estimated: bool
    panels: Panels | None


def explore(asked: Asked, store: Store, index: Index, knowledge: Knowledge) -> Explored:
    query = Query(text=asked.text, filters=asked.filters, sort=asked.sort, offset=asked.offset, limit=PAGE)
    found = index.search(replace(query, facets=FACETS if asked.panels else (), facet_values=MAX_FACET_VALUES))
    wanted = [value for facet, value in asked.filters if facet == "entity"]
    phrases = [value for facet, value in asked.filters if facet == "keyphrase"]
    interest = Interest(dict.fromkeys(wanted, 1), terms(" ".join([asked.text, *phrases])))
    results = []
    for hit in found.hits:
        with suppress(NoSuchItem):
            results.append(_result(Story(store, hit.id), hit, interest))
    panels = None
    if asked.panels:
        counts, nodes = found.facets, found.facets["entity"][:NODES]
        facets = {name: each[:FACET_VALUES] for name, each in counts.items()}
        facets["keyphrase"] = cloud(counts["keyphrase"], counts["entity"] + counts["speaker"])
        dated = any(facet == "date" for facet, _ in asked.filters)
        places = _places(counts["entity"], knowledge)
        panels = Panels(facets, timeline(counts["date"], dated), places, nodes, _links(nodes, query, index))
    onward = asked.offset + PAGE
    return Explored(results, found.total, onward if onward < found.total else None, found.estimated, panels)


def cloud(keyphrases: list[Count], names: list[Count]) -> list[Count]:
    """Names have panels of their own. Spellings that differ only in case are one filter, and so one phrase."""
    named = {fold(one.label) for one in names}
    phrases: dict[str, Count] = {}
    for one in keyphrases:
        if fold(one.label) not in named:
            first = phrases.get(one.label.casefold())
            phrases[one.label.casefold()] = replace(first, count=first.count + one.count) if first else one
    return sorted(phrases.values(), key=lambda one: (-one.count, " " not in one.label))[:KEYPHRASES]


def timeline(dates: list[Count], within_a_year: bool) -> list[Count]:
    """A bar for every month from the first to the last, or for every year where months are too many or unknown."""
    dates = [one for one in dates if _PERIOD.fullmatch(one.value)]
    months = {int(one.value[:4]) * 12 + int(one.value[5:]) - 1: one.count for one in dates if len(one.value) == 7}
    if months and (within_a_year or len(months) == len(dates)) and max(months) - min(months) < MOST_MONTHS:
        bars = {f"{at // 12:04}-{at % 12 + 1:02}": months.get(at, 0) for at in range(min(months), max(months) + 1)}
    else:
        years: Counter[int] = Counter()
        for one in dates:
            years[int(one.value[:4])] += one.count
        span = range(min(years, default=0), max(years, default=-1) + 1)
        bars = {f"{year:04}": years[year] for year in (span if len(span) <= MOST_YEARS else sorted(years))}
    return [Count(date, date, count) for date, count in bars.items()]


def _result(story: Story, hit: Hit, interest: Interest) -> Result:
    """A segment may last a minute and a half, so its moment is the sentence in it that was asked for."""
    moments = []
    for segment in hit.segments if interest.entities or interest.terms else ():
        start = segment.start or 0
        best = story.passage(interest, (start, segment.end or 0))
        moments.append(story.moment(best[1]) if best else story.at(start, "".join(marked(segment.highlight))))
    excerpt = story.excerpt(hit.highlight)
    if len(excerpt) == 1 and not moments:
        best = story.passage(interest) if interest.entities or interest.terms else None
        excerpt = [story.words(best[1]) if best else story.lead]
    return replace(story.whole(excerpt), moments=sorted(moments, key=lambda moment: moment.start or 0))


def _places(entities: list[Count], knowledge: Knowledge) -> list[Place]:
    known = knowledge.get_many(one.value for one in entities)
    return [
        Place(one.value, one.label, one.count, *entity.coordinates)
        for one in entities
        if (entity := known.get(one.value)) and entity.type in PLACE_TYPES and entity.coordinates
    ][:PLACES]


def _links(nodes: list[Count], query: Query, index: Index) -> list[tuple[int, int, int]]:
    """Counting the entities among one entity's matches gives its links, on any index."""
    links = []
    counting = replace(query, limit=0, offset=0, facets=["entity"], facet_values=MAX_FACET_VALUES)
    for first, node in enumerate(nodes[:-1]):
        found = index.search(replace(counting, filters=[*query.filters, ("entity", node.value)]))
        beside = {one.value: one.count for one in found.facets["entity"]}
        links += [(first, at, beside[one.value]) for at, one in enumerate(nodes) if at > first and one.value in beside]
    return links
