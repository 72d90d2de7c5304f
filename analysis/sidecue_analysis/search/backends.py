"""Which index serves a location."""

from pathlib import Path

from sidecue_analysis.search.index import Index


def open_index(where: str | Path) -> Index:
    """The index in a SQLite file, or at the URL of a Solr core or collection."""
    if isinstance(where, Path):
        from sidecue_analysis.search.sqlite import SqliteIndex

        return SqliteIndex(where)
    from sidecue_analysis.search.solr import SolrIndex

    return SolrIndex(where)
