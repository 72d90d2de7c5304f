"""The index's contract. Every test runs on SQLite and on Solr."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from sidecue_analysis.search import FACETS, Count, Query
from sidecue_analysis.store.results import Mentioned, Passage, Results
from sidecue_core.errors import SidecueError

KENYA = Mentioned("Q114", "Kenya", "place", 1)
UN = Mentioned("Q1065", "United Nations", "organisation", 1)
TEXT = "Drilling for shale-gas began in Kenya. It's raining <b>hard</b> & the UN warns of floods."
NEWS = Results(
    "news",
    "Evening news",
    TEXT,
    Passage(0, len(TEXT), entities=[KENYA, UN], keyphrases=["shale gas"], speakers=["Ann"], sentiment="negative"),
    [Passage(0, 38, "Energy", (1.5, 10), [KENYA]), Passage(39, len(TEXT), "Weather", (10, 20.25), [UN])],
    url="https://example.org/news#top",
    date="2015-01-20",
    format="video",
    source="Channel One",
    language="en",
    genres=["News"],
)
FLOODS = Results(
    "floods",
    "Floods",
    "Floods follow the raining season in Kenya, where drilling has stopped.",
    Passage(0, 70, entities=[KENYA], sentiment="negative"),
    date="2016-03",
    format="text",
    source="Wire",
    language="en",
    genres=["News", "Weather"],
)
CAFE = Results("cafe", "Café Müller", "Gas ist teuer in Köln. Привет, мир!", Passage(0, 35), language="de")


@pytest.fixture
def filled(index):
    index.update([NEWS, FLOODS, CAFE])
    return index


def ids(index, text="", **options):
    return [hit.id for hit in index.search(Query(text=text, **options)).hits]


def test_words_and_phrases_match_whatever_their_case_accents_and_endings(filled):
    for text, expected in {
        "GAS": {"news", "cafe"},
        "gas kenya": {"news"},
        "shale-gas": {"news"},
        "it’s": {"news"},
        "drill rains": {"news", "floods"},
        '"raining season"': {"floods"},
        "“season raining”": set(),
        'season "raining': {"floods"},
        "koln cafe": {"cafe"},
        "Mu\u0308ller": {"cafe"},
        "ПРИВЕТ": {"cafe"},
        "united nations": {"news"},
        "evening floods": {"news"},
        "gas OR kenya": set(),
        "*:*": set(),
        "": {"news", "floods", "cafe"},
    }.items():
        assert set(ids(filled, text)) == expected, text
    assert ids(filled, "floods") == ["floods", "news"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(
    st.lists(
        st.sampled_from([*"\"'\\(){}[]*?:^~+-!/&|$\0\ud800\ue000", "{!", " AND ", " NEAR(", "_query_"])
        | st.text(max_size=3),
        max_size=8,
    )
)
def test_any_text_is_a_safe_query(filled, parts):
    text = "".join(parts)
    assert filled.search(Query(text=f"{text} absent {text}", facets=FACETS)).total == 0
    assert filled.search(Query(text=text, filters=[("source", text)])).total == 0
    assert len(filled.similar(text)) <= 3


def test_a_hit_has_escaped_highlights_and_links_to_its_segments(filled):
    (hit,) = filled.search(Query(text="warns")).hits
    assert (hit.title, hit.date, hit.source, hit.format) == ("Evening news", "2015-01-20", "Channel One", "video")
    assert "&lt;b&gt;hard&lt;/b&gt; &amp; the UN <mark>warns</mark>" in hit.highlight
    (segment,) = hit.segments
    assert (segment.heading, segment.start, segment.end) == ("Weather", 10, 20.25)
    assert segment.link == "https://example.org/news#t=10,20.25"
    assert "<mark>warns</mark>" in segment.highlight
    (segment,) = filled.search(Query(segments=True, filters=[("entity", "Q114")])).hits
    assert (segment.id, segment.link, segment.highlight) == ("news", "https://example.org/news#t=1.5,10", TEXT[:38])


def test_a_match_deep_in_a_long_text_is_highlighted(index):
    index.update([replace(CAFE, text="and so on " * 40_000 + "until Zanzibar, " + "and so on " * 99)])
    (hit,) = index.search(Query(text="zanzibar on")).hits
    assert "<mark>" in hit.highlight
    assert len(hit.highlight) < 1000
    assert "until <mark>Zanzibar</mark>" in index.search(Query(text="zanzibar")).hits[0].highlight


def test_facets_count_the_matches_and_each_value_filters(filled):
    found = filled.search(Query(text="kenya", facets=FACETS, limit=0))
    assert (found.hits, found.total, found.estimated) == ([], 2, False)
    assert found.facets["entity"] == [Count("Q114", "Kenya", 2), Count("Q1065", "United Nations", 1)]
    assert {facet: {each.value: each.count for each in counts} for facet, counts in found.facets.items()} == {
        "entity": {"Q114": 2, "Q1065": 1},
        "type": {"place": 2, "organisation": 1},
        "source": {"Channel One": 1, "Wire": 1},
        "genre": {"News": 2, "Weather": 1},
        "language": {"en": 2},
        "date": {"2015-01": 1, "2016-03": 1},
        "sentiment": {"negative": 2},
        "format": {"text": 1, "video": 1},
        "keyphrase": {"shale gas": 1},
        "speaker": {"Ann": 1},
    }
    for facet, counts in found.facets.items():
        for each in counts:
            assert len(ids(filled, filters=[(facet, each.value)])) == each.count
    assert ids(filled, filters=[("entity", "kenya"), ("source", "channel one")]) == ["news"]


def test_dates_narrow_and_sort(filled):
    assert ids(filled) == ["floods", "news", "cafe"]
    assert ids(filled, sort="oldest") == ["news", "floods", "cafe"]
    assert ids(filled, sort="oldest", limit=1, offset=1) == ["floods"]
    assert ids(filled, since="2015-01-21") == ["floods"]
    assert ids(filled, until="2015") == ids(filled, "gas", filters=[("date", "2015-01-20")]) == ["news"]


def test_similar_items_share_words(filled):
    assert [hit.id for hit in filled.similar(NEWS.text, without="news")] == ["floods"]
    assert [hit.id for hit in filled.similar("Warum ist Köln so teuer?")] == ["cafe"]


def test_an_update_replaces_all_of_an_item(filled):
    filled.update([replace(NEWS, text="Sunshine", segments=[Passage(0, 8, times=(0, 1))])], removed=["cafe"])
    assert (ids(filled, "gas"), ids(filled, "sunshine"), ids(filled, segments=True)) == ([], ["news"], ["news"])


def test_emptying_it_changes_its_identity(filled):
    before = filled.identity()
    assert filled.identity() == before
    filled.reset()
    assert (ids(filled), filled.identity() == before) == ([], False)
    filled.update([CAFE])
    assert ids(filled, "gas") == ["cafe"]


def test_the_longest_query_works_and_a_longer_one_is_refused(filled):
    assert ids(filled, " ".join(f"w{number}" for number in range(200))) == []
    for options, cause in [
        ({"text": "a " * 201}, "up to 200 words"),
        ({"text": "a" * 1001}, "0 to 1,000 characters"),
        ({"limit": 101}, "0 to 100 hits"),
        ({"facets": ["colour"]}, "one of the facets"),
        ({"since": '2015" TO *'}, "a date such as"),
    ]:
        with pytest.raises(SidecueError, match=cause):
            filled.search(Query(**options))
