import json
from datetime import date

import pytest

from sidecue_analysis.knowledge import Time
from sidecue_analysis.knowledge.wikidata import PRIVATE, read_item
from tests.support.needs import shared
from tests.support.wiki_fixtures import item, statement, when


def read(data):
    return read_item(json.dumps(data).encode())


def recorded(name):
    reply = json.loads(shared(f"replies/{name}.json").read_text())
    return [read(data) for data in reply.get("response", reply)["entities"].values()]


def values(entity, property, day=None):
    return [claim.item or claim.amount for claim in entity.facts(property, day)]


def test_a_complete_item_is_read():
    [adams] = recorded("wikidata-api/wbgetentities-Douglas-Adams")
    assert (adams.id, adams.name, adams.type) == ("Q42", "Douglas Adams", "person")
    assert adams.facts("P569")[0].time == Time(1952, 3, 11, 11)
    assert {"dbpedia:Douglas_Adams", "dewiki:Douglas_Adams"} <= set(adams.same_as)
    assert adams.image.startswith("commons:Douglas adams")
    assert not PRIVATE & adams.claims.keys()


def test_a_complete_place_has_dated_figures_and_a_past():
    [hong_kong] = recorded("wikidata-entitydata/Q8646")
    assert hong_kong.coordinates == pytest.approx((22.3, 114.2), abs=0.2)
    assert "iso3166:HK" in hong_kong.same_as
    assert values(hong_kong, "P17") == ["Q148"]
    assert hong_kong.changed_since("P1082", date(1990, 1, 1))
    assert hong_kong.facts("P1082")[0].as_of.year > 2010


def test_missing_items_properties_and_empty_values_give_nothing():
    assert [found and found.id for found in recorded("wikidata-api/wbgetentities-Q6-Q42-P31")] == [None, "Q42", None]
    assert recorded("wikidata-api/wikidata_deleted") == [None]
    assert recorded("wikidata-api/wbgetentities-1234567890-missing") == [None]
    assert "P576" not in recorded("wikidata-api/wikidata_novalue_snak")[0].claims


def test_ranks_are_respected():
    entity = read(item("Q1", "X", P36=[statement("Q2"), statement("Q3", "preferred"), statement("Q4", "deprecated")]))
    assert values(entity, "P36") == ["Q3"]
    assert entity.items("P36") == ["Q2", "Q3"]


def test_facts_fit_a_date():
    moved = when("+1990-00-00", 9)
    entity = read(item("Q1", "X", P36=[statement("Q2", P582=moved), statement("Q3", "preferred", P580=moved)]))
    assert [values(entity, "P36", date(year, 6, 1)) for year in (1989, 1990, 1991)] == [["Q2"], [], ["Q3"]]
    assert entity.changed_since("P36", date(1985, 1, 1))
    assert not entity.changed_since("P36", date(2000, 1, 1))


def test_a_value_that_ended_on_an_unknown_date_or_is_disputed_is_no_fact():
    entity = read(item("Q1", "X", P17=[statement("Q2", P582=None), statement("Q3", P1310="Q9"), statement("Q4")]))
    assert values(entity, "P17") == ["Q4"]
    assert entity.items("P17") == ["Q2", "Q3", "Q4"]


def test_a_figure_is_the_newest_one_taken_by_the_date():
    counts = [statement({"amount": f"+{year}0"}, P585=when(f"+{year}-00-00", 9)) for year in (2000, 2020, 2010)]
    entity = read(item("Q1", "X", P1082=counts))
    assert [values(entity, "P1082", date(year, 6, 1)) for year in (1999, 2015, 2024)] == [[], [20100], [20200]]


@pytest.mark.parametrize(
    ("text", "precision", "time"),
    [
        ("+1952-01-01", 9, Time(1952)),
        ("+1952-03-01", 10, Time(1952, 3, 0, 10)),
        ("+1900-00-00", 7, Time(1900, 0, 0, 7)),
        ("-0044-03-15", 11, Time(-44, 3, 15, 11)),
        ("+00000001952-03-11", 14, Time(1952, 3, 11, 11)),
    ],
)
def test_a_date_says_no_more_than_its_precision(text, precision, time):
    assert read(item("Q1", "X", P571=when(text, precision))).claims["P571"][0].time == time


def test_areas_become_square_kilometres_and_other_units_are_left_out():
    def amount(unit):
        return {"amount": "+500", "unit": f"http://www.wikidata.org/entity/{unit}"}

    entity = read(item("Q1", "X", P2046=[amount("Q35852"), amount("Q999")], P2044=amount("Q11573")))
    assert values(entity, "P2046") == [5]
    assert "P2044" not in entity.claims


@pytest.mark.parametrize(
    ("label", "description", "type"),
    [
        ("Ann Lee", "Canadian film and television writer", "person"),
        ("Dunport", "town and ferry port in Kent", "city"),
        ("Long War", "series of wars in Europe", "other"),
        ("Long War", "2019 American television series", "work"),
        ("Orm", "Norse war and sky deity", "other"),
        ("Zed", "fictional detective and writer", "other"),
        ("Calm", "State of mind", "other"),
        ("hamlet", "small village", "other"),
        ("Acme", "Danish toy manufacturer based in Billund", "organisation"),
    ],
)
def test_without_a_known_class_the_description_gives_the_type(label, description, type):
    assert read(item("Q1", label, description)).type == type


def test_a_persons_article_title_corrects_the_label():
    entity = read(item("Q1", "Annn Lee", title="Ann Lee (writer)", P31="Q5"))
    assert (entity.name, entity.aliases) == ("Ann Lee", ["Annn Lee"])


def test_a_label_is_tidied():
    assert read(item("Q1", " Zoe\u0308\xa0Ray\0")).name == "Zoë Ray"


def test_a_disambiguation_page_is_no_entity():
    assert read(item("Q1", "Mercury", P31="Q4167410")) is None


def test_a_julian_day_is_known_by_its_year_alone():
    def born(calendar):
        value = {"time": "+1828-08-28T00:00:00Z", "precision": 11, "calendarmodel": f"http://w.example/{calendar}"}
        claims = {"P569": [{"mainsnak": {"datavalue": {"value": value}}}]}
        item = read_item(json.dumps({"id": "Q5000", "labels": {"en": {"value": "Ann"}}, "claims": claims}).encode())
        return str(item.claims["P569"][0].time)

    assert (born("Q1985727"), born("Q1985786")) == ("1828-08-28", "1828")
