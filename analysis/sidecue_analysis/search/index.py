"""What a search asks and gets, and what an index promises."""

import re
from collections.abc import Collection, Sequence
from typing import Literal, Protocol

from msgspec import Struct

from sidecue_analysis.store import Results
from sidecue_core.errors import SidecueError

FACETS = ("entity", "type", "source", "genre", "language", "date", "sentiment", "format", "keyphrase", "speaker")
MAX_QUERY = 1000
MAX_FILTERS = 20
MAX_HITS = 100
MAX_OFFSET = 10_000
MAX_FACET_VALUES = 1000
SEGMENTS_A_HIT = 3

_DATE = re.compile(r"[0-9]{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12][0-9]|3[01]))?)?")


class Query(Struct, frozen=True, kw_only=True):
    """Every word and "quoted phrase" of `text` must match, and every filter. No words at all match everything.

    A filter is a facet and a value, in any letter case. An entity is given by id or name, and a date as a year, a
    month or a day, as are `since` and `until`, which are both included. `facets` names those to count.
    """

    text: str = ""
    filters: Sequence[tuple[str, str]] = ()
    since: str = ""
    until: str = ""
    segments: bool = False
    sort: Literal["relevance", "newest", "oldest"] = "relevance"
    limit: int = 10
    offset: int = 0
    facets: Sequence[str] = ()
    facet_values: int = 10

    def __post_init__(self) -> None:
        for name, number, most in [
            ("characters in the query", len(self.text), MAX_QUERY),
            ("filters", len(self.filters), MAX_FILTERS),
            ("hits", self.limit, MAX_HITS),
            ("hits to skip", self.offset, MAX_OFFSET),
            ("values of a facet", self.facet_values, MAX_FACET_VALUES),
        ]:
            if not 0 <= number <= most:
                raise SidecueError(f"expected 0 to {most:,} {name}, not {number:,}")
        for facet in [*self.facets, *(facet for facet, _ in self.filters)]:
            if facet not in FACETS:
                raise SidecueError(f"expected one of the facets {', '.join(FACETS)}, not {facet[:80]!r}")
        for date in [*filter(None, [self.since, self.until]), *self._dates()]:
            if not _DATE.fullmatch(date):
                raise SidecueError(f"expected a date such as 2015, 2015-01 or 2015-01-20, not {date[:80]!r}")

    def _dates(self) -> list[str]:
        return [value for facet, value in self.filters if facet == "date"]

    def period(self) -> tuple[str, str] | None:
        """The lowest and highest date that pass, compared as text, or None if no date is asked for."""
        if not (self.since or self.until or self._dates()):
            return None
        return max([self.since or "0", *self._dates()]), min(f"{date}~" for date in [self.until, *self._dates()])


def parse_filter(text: str) -> tuple[str, str]:
    facet, equals, value = text.partition("=")
    if not equals:
        raise SidecueError(f"expected a filter such as entity=Kenya, not {text[:80]!r}")
    return facet.strip().lower(), value.strip()


class Hit(Struct, omit_defaults=True):
    """An item, or one of its segments: `id` and `title` are the item's in both cases.

    `highlight` is HTML: escaped text with `<mark>` around the matches. A segment's `link` is the item's `url`, if it
    has one, and `#t=start,end`. An item's `segments` are those that match best.
    """

    id: str
    title: str
    highlight: str
    score: float
    url: str = ""
    date: str = ""
    source: str = ""
    format: str = ""
    heading: str = ""
    start: float | None = None
    end: float | None = None
    link: str = ""
    segments: list["Hit"] = []


class Count(Struct, frozen=True):
    """How many matches have a value. `value` is what a filter takes, and `label` is what people read."""

    value: str
    label: str
    count: int


class Found(Struct):
    """`total` is exact. So are the facets' counts, unless `estimated` says that they come from a sample."""

    hits: list[Hit]
    total: int
    facets: dict[str, list[Count]] = {}
    estimated: bool = False


class Index(Protocol):
    """A search index. It holds nothing that cannot be made again from the store.

    - Any query text is safe: it is split into words, and nothing in it is taken for syntax except quotation marks.
    - Words match whatever their case and accents, and by their English stem.
    - Every method may be called from any thread, and raises `Unavailable` when the index cannot be reached.
    """

    def identity(self) -> str:
        """A text that changes whenever the index is emptied. An index that is not yet set up is set up first."""

    def reset(self) -> None:
        """Empty the index, which gives it a new identity."""

    def update(self, results: Sequence[Results], removed: Collection[str] = ()) -> None:
        """Replace all that is indexed for these items. Searches see it by the time that this returns."""

    def search(self, query: Query) -> Found: ...

    def similar(self, text: str, *, without: str = "", limit: int = 10) -> list[Hit]:
        """The items that share most of a text's rarer words, best first, leaving out the item `without`."""

    def close(self) -> None: ...
