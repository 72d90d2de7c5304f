"""What the archive has on a draft. The index proposes items, and their own words and entities decide."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from sidecue_analysis.search import Hit, Index, Query
from sidecue_analysis.store import NoSuchItem, Store
from sidecue_server.desk.interest import Fit, Interest
from sidecue_server.desk.reading import Read
from sidecue_server.desk.stories import Result, Story

SIMILAR_ITEMS = 20
LEADING_NAMES = 6
ITEMS_A_NAME = 5
RESULTS_A_KIND = 5
QUOTES_AN_ITEM = 2

_GROUPS = {"article": "articles", "post": "posts", "recording": "moments"}


def related(text: str, read: Read, store: Store, index: Index) -> dict[str, list[Result]]:
    interest = read.interest
    fitting = [(story.fit(interest), story) for story in _stories(store, _proposed(text, read, index))]
    fitting = sorted((pair for pair in fitting if pair[0].strong), key=lambda pair: -pair[0].score)
    groups: dict[str, list[tuple[Fit, Story]]] = {name: [] for name in _GROUPS.values()}
    for fit, story in fitting:
        group = groups[_GROUPS[story.kind]]
        if len(group) < RESULTS_A_KIND and not story.lists_others and not any(story.repeats(each) for _, each in group):
            group.append((fit, story))
    quotes = [
        quote
        for chosen in groups.values()
        for _, story in chosen
        for quote in _best(story.quotes(interest), QUOTES_AN_ITEM)
    ]
    found = {name: [_shown(fit, story, interest) for fit, story in chosen] for name, chosen in groups.items()}
    return found | {"quotes": [quote for _, quote in _best(quotes, RESULTS_A_KIND)]}


def _proposed(text: str, read: Read, index: Index) -> Iterator[Hit]:
    """Each format is asked for by itself, or the many articles of an archive would crowd out its few videos."""
    yield from index.similar(text, limit=SIMILAR_ITEMS)
    for named in read.names[:LEADING_NAMES]:
        about = Query(filters=[("entity", named.id)]) if named.id else Query(text=f'"{named.name[:200]}"')
        found = index.search(replace(about, limit=ITEMS_A_NAME, facets=["format"]))
        yield from found.hits
        if found.total > ITEMS_A_NAME:
            for each in (count.value for count in found.facets["format"]):
                yield from index.search(replace(about, limit=3, filters=[*about.filters, ("format", each)])).hits


def _stories(store: Store, hits: Iterable[Hit]) -> Iterator[Story]:
    for item in dict.fromkeys(hit.id for hit in hits):
        with suppress(NoSuchItem):
            yield Story(store, item)


def _best(results: Iterable[tuple[Fit, Result]], most: int) -> list[tuple[Fit, Result]]:
    """The same words are often quoted in several items."""
    distinct: dict[str, tuple[Fit, Result]] = {}
    for pair in sorted(results, key=lambda pair: -pair[0].score):
        distinct.setdefault(pair[1].excerpt[0].rstrip(".").casefold(), pair)
    return list(distinct.values())[:most]


def _shown(fit: Fit, story: Story, interest: Interest) -> Result:
    best = story.passage(interest)
    if story.timed:
        result = story.moment(best[1]) if best else story.at(0, story.lead)
    elif best and story.kind != "post":
        result = story.whole([story.words(best[1])])
    else:
        result = story.whole([story.lead])
    return replace(result, shared=fit.shared[:4])
