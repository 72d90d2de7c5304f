from contextlib import closing

import pytest

from sidecue_analysis.search import Query, open_index
from sidecue_analysis.store.results import Passage, Results


def test_facets_of_many_matches_are_estimated_well_and_say_so(tmp_path):
    with closing(open_index(tmp_path / "search.sqlite")) as index:
        index.update([Results(f"i{n}", "T", "word", Passage(0, 4), source="ABAC"[n % 4]) for n in range(8000)])
        found = index.search(Query(text="word", facets=["source"]))
        assert (found.total, found.estimated) == (8000, True)
        counts = {each.value: each.count for each in found.facets["source"]}
        assert counts == pytest.approx({"A": 4000, "B": 2000, "C": 2000}, rel=0.05)
        assert not index.search(Query(filters=[("source", "B")], facets=["source"])).estimated
