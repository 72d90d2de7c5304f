"""Searching the archive's items and their timed segments."""

from sidecue_analysis.search.index import FACETS, Count, Found, Hit, Index, Query, open_index

__all__ = ["FACETS", "Count", "Found", "Hit", "Index", "Query", "open_index"]
