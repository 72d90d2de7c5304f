from contextlib import closing
from itertools import permutations

import pytest

from sidecue_analysis.knowledge.dumps import import_dumps
from sidecue_analysis.knowledge.library import open_database
from sidecue_analysis.knowledge.store import StoredKnowledge
from tests.support.wiki_fixtures import dump, item, statement, when

KENYA, NAIROBI, PARIS, PARIS_TEXAS = "geonames:192950", "geonames:184745", "geonames:2988507", "geonames:4717560"
CITY = "Q515"


def article(title, description, same_as=None):
    subject = f"<http://dbpedia.org/resource/{title}>"
    lines = [
        f'{subject} <http://dbpedia.org/ontology/{name}> "{description}"@en .' for name in ("abstract", "description")
    ]
    lines += [f"{subject} <http://www.w3.org/2002/07/owl#sameAs> <{same_as}> ."] if same_as else []
    return "\n".join([*lines, ""]).encode()


@pytest.fixture
def load(places_data, tmp_path):
    with closing(open_database(places_data, pytest.fail)) as database:

        def load(*files):
            for data in files:
                (tmp_path / "dump").write_bytes(data)
                import_dumps(database, [tmp_path / "dump"], lambda message: None, pytest.fail)
            return StoredKnowledge(database)

        yield load


@pytest.mark.parametrize(
    "files",
    list(permutations([dump(item("Q114", "Republic of Kenya", title="Kenya", P297="KE")), article("Kenya", "A land")])),
    ids=["item first", "article first"],
)
def test_sources_become_one_entity_in_any_order(load, files):
    store = load(*files)
    kenya = store.get(KENYA)
    assert (kenya.id, kenya.name, kenya.type, kenya.abstracts["en"].text) == ("Q114", "Kenya", "country", "A land")
    assert set(kenya.same_as) == {KENYA, "iso3166:KE", "dbpedia:Kenya"}
    assert [candidate.id for candidate in store.lookup(["kenya"])["kenya"]] == ["Q114"]
    assert store.get(NAIROBI).items("P17") == ["Q114"]


def test_same_as_joins_an_article_whatever_its_title(load):
    store = load(
        article("Renamed", "A writer", "http://www.wikidata.org/entity/Q1"),
        article("Lutetia", "A city", "http://sws.geonames.org/2988507/"),
        dump(item("Q1", "Ann Lee", title="Ann Lee")),
    )
    assert store.get("http://dbpedia.org/resource/Renamed").name == "Ann Lee"
    assert store.get(PARIS).abstracts["en"].text == "A city"


@pytest.mark.parametrize(
    "other",
    [
        item("Q1", "Paris", "city in Kentucky, United States", "Paris, Kentucky", P31=CITY, P1566="4717560"),
        item("Q1", "Paris", "town in Ontario, Canada", P31=CITY, P1566="4717560"),
        item("Q1", "Paris", P31=CITY, P1566="4717560", P625={"latitude": 38.2, "longitude": -84.3}),
        item("Q1", "Paris", "American singer", P31="Q5", P1566="4717560"),
        item("Q1", "Paris", "city in Kentucky, United States", "Paris, Kentucky", P31=CITY),
        item("Q1", "Paris", "village in France", "Paris, Somme", P31=CITY),
        item("Q1", "Paris", "film made in France", "Paris"),
        item("Q1", "Texas", "temple in the United States", "Texas"),
        item("Q1", "Kenya", "former country in Africa", "Kenya", P31="Q3024240"),
        item("Q1", "Kenya Colony", P297=statement("KE", P582=when("+1963-00-00", 9))),
    ],
)
def test_different_things_are_never_joined(load, other):
    store = load(dump(other))
    assert not any(id.startswith(("geonames:", "iso3166")) for id in store.get("Q1").same_as)
    assert [store.get(id).id for id in (PARIS, PARIS_TEXAS, KENYA)] == [PARIS, PARIS_TEXAS, KENYA]


def test_a_place_without_an_id_joins_the_one_that_lies_where_it_is_said_to(load):
    store = load(
        dump(
            item("Q1", "Paris", "city in Lamar County, Texas", "Paris, Texas", P31=CITY),
            item("Q2", "Texas", "state of the United States", "Texas"),
        ),
        article("Nairobi", "Capital of Kenya"),
    )
    assert (store.get(PARIS_TEXAS).id, store.get(PARIS).id) == ("Q1", PARIS)
    assert store.get("Q1").items("P131") == ["Q2"]
    assert store.get("dbpedia:Nairobi").id == NAIROBI


def test_two_items_stay_two_and_a_corrected_item_lets_go(load):
    store = load(dump(item("Q1", "Kenya", P297="KE"), item("Q200000", "Realm of Kenya", P297="KE")))
    assert (store.get(KENYA).id, store.get("Q200000").same_as) == ("Q1", [])
    load(dump(item("Q1", "Something Else"), item("Q200000", "Realm of Kenya")))
    assert store.get(KENYA).id == KENYA
    assert [candidate.id for candidate in store.lookup(["kenya"])["kenya"]] == [KENYA]


def test_built_in_borders_win_and_dated_figures_win(load):
    counted = statement({"amount": "+340000000"}, P585=when("+2024-00-00", 9))
    store = load(dump(item("Q30", "United States", P297="US", P47="Q159", P1082=counted), item("Q159", "R", P297="RU")))
    states = store.get("Q30")
    assert {store.get(claim.item).iso_code for claim in states.facts("P47")} == {"CA", "MX"}
    assert "Q159" in states.items("P47")
    assert [(claim.amount, claim.as_of.year) for claim in states.facts("P1082")] == [(340_000_000, 2024)]


def test_the_shared_files_merge_with_the_places(full_knowledge):
    kenya = full_knowledge.get(KENYA)
    assert (kenya.id, kenya.abstracts["en"].source.name) == ("Q114", "Wikipedia")
    assert full_knowledge.get("iso3166-2:US-TX").id == "Q1439"
    # The slice gives Plymouth, Massachusetts the GeoNames id of Plymouth, Minnesota.
    assert full_knowledge.get("geonames:5041926").id != "Q326295"
    assert [full_knowledge.get(id).type for id in ("Q61", "Q2044", "Q1899")] == ["city"] * 3
    assert all(full_knowledge.get(id).other_id("geonames") for id in ("Q61", "Q350", "Q2044", "Q1899", "Q18419"))


@pytest.mark.parametrize(
    ("place", "name", "description", "joined"),
    [
        ("geonames:2523920", "Palermo", "Italian comune", True),
        ("geonames:2523920", "Palermo", "Canadian town", False),
        ("geonames:2523920", "Palermo", "Italian settlement in Uruguay", False),
        ("geonames:1265873", "Kozhikode", "city in Kerala", True),
        ("geonames:1261481", "New Delhi", "the Indian capital", True),
        ("iso3166-2:IN-AS", "Assam", "Indian state", True),
    ],
)
def test_a_nationality_or_a_region_tells_the_country(load, place, name, description, joined):
    kind = CITY if place.startswith("geonames") else "Q13390680"
    assert load(dump(item("Q1", name, description, name, P31=kind))).get(place).id == ("Q1" if joined else place)


def test_a_namesake_that_another_item_claims_is_no_rival(load):
    oder = item("Q2", "Frankfurt (Oder)", "town in Germany", P31=CITY, P1566="2925535")
    store = load(dump(item("Q1", "Frankfurt", "city in Germany", "Frankfurt", P31=CITY), oder))
    assert [store.get(f"geonames:{number}").id for number in (2925533, 2925535)] == ["Q1", "Q2"]


def test_a_state_of_affairs_is_no_region(load):
    store = load(dump(item("Q1", "Long Quarrel", "state of tension between East and West")))
    assert store.get("Q1").type == "other"
