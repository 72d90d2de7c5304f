"""Searching the archive's items and their timed segments."""

from typing import TYPE_CHECKING

from sidecue_analysis.search.backends import open_index
from sidecue_analysis.search.entries import opening
from sidecue_analysis.search.follower import Follower
from sidecue_analysis.search.index import (
    FACETS,
    MAX_FACET_VALUES,
    MAX_FILTERS,
    Count,
    Found,
    Hit,
    Index,
    Query,
    parse_filter,
)
from sidecue_core.lazy import lazy_names

if TYPE_CHECKING:
    from sidecue_analysis.search.solr import SolrIndex
else:
    __getattr__ = lazy_names(__name__)

__all__ = [
    "FACETS",
    "MAX_FACET_VALUES",
    "MAX_FILTERS",
    "Count",
    "Follower",
    "Found",
    "Hit",
    "Index",
    "Query",
    "SolrIndex",
    "open_index",
    "opening",
    "parse_filter",
]
