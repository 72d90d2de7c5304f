import datetime
import re
from contextlib import closing

import pytest

from sidecue_analysis.knowledge import Claim, Entity, Time, open_knowledge
from sidecue_analysis.knowledge.entity import Abstract
from sidecue_analysis.knowledge.store import in_memory
from sidecue_core.cues import Picture, Source
from sidecue_generator.coastline import dissolve, signed_area
from sidecue_generator.locator import HEIGHT, MARGIN, WIDTH, atlas

MOMBASA, JERUSALEM, BROOKLYN, LVIV = "geonames:186301", "geonames:281184", "geonames:5110302", "geonames:702550"
CARDS = frozenset({"card"})
WIKIPEDIA = Source("Wikipedia", "https://en.wikipedia.org/wiki/Orm", "CC BY-SA 4.0")


@pytest.fixture
def card(offers):
    def one(knowledge, id, **settings):
        return next(iter(offers(knowledge, id, kinds=CARDS, **settings)["card"]), None)

    return one


def facts(card):
    return {fact.label: fact.value for fact in card.facts}


def rings(path):
    for ring in path.split("z")[:-1]:
        numbers, points = list(map(int, re.findall(r"-?\d+", ring))), [(0, 0)]
        for dx, dy in zip(numbers[::2], numbers[1::2], strict=True):
            points.append((points[-1][0] + dx, points[-1][1] + dy))
        yield points[1:]


def covers(path, x, y):
    edges = [(a, b) for ring in rings(path) for a, b in zip(ring, ring[1:] + ring[:1], strict=True)]
    crossed = [
        a for a, b in edges if (a[1] > y) != (b[1] > y) and x < a[0] + (y - a[1]) * (b[0] - a[0]) / (b[1] - a[1])
    ]
    return len(crossed) % 2 == 1


def test_a_country_has_a_sentence_facts_a_flag_a_map_and_its_source(card, places_knowledge):
    kenya = card(places_knowledge, "KE")
    assert (kenya.title, kenya.text, kenya.flag) == ("Kenya", "A country in East Africa.", "🇰🇪")
    assert facts(kenya)["Capital"] == "Nairobi"
    assert facts(kenya)["Area"] == "≈\u00a0580,000\u00a0km²"
    assert covers(kenya.map.shape, WIDTH / 2, HEIGHT / 2) and kenya.map.point is None
    assert (kenya.entity.id, "iso3166:KE" in kenya.entity.same_as) == ("geonames:192950", True)
    assert kenya.source.name.startswith("GeoNames") and kenya.source.licence.startswith("CC BY 4.0")


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "A city in Kenya."),
        ("de", "Stadt in Kenia."),
        ("es", "Ciudad de Kenia."),
        ("fr", "Ville située au Kenya."),
    ],
)
def test_a_city_is_described_in_the_shows_language(card, places_knowledge, language, expected):
    assert card(places_knowledge, MOMBASA, language=language).text == expected


@pytest.mark.parametrize(("code", "continent"), [("MX", "North America"), ("AT", "Europe"), ("ZW", "Africa")])
def test_a_country_in_an_arguable_part_of_the_world_gets_its_continent(card, places_knowledge, code, continent):
    assert card(places_knowledge, code).text == f"A country in {continent}."


def test_a_borough_is_not_called_a_city(card, places_knowledge):
    assert card(places_knowledge, BROOKLYN).text == "A place in the New York City area, in the United States."
    cambridge = card(places_knowledge, "geonames:4931972")
    assert cambridge.text == "A place in the Boston area of Massachusetts, in the United States."


def test_contested_facts_stay_off_cards_and_maps(card, places_knowledge):
    jerusalem, israel, taiwan = (card(places_knowledge, id) for id in (JERUSALEM, "IL", "TW"))
    assert (jerusalem.text, jerusalem.facts, jerusalem.flag, jerusalem.map.shape) == (
        "A city in Western Asia.",
        [],
        None,
        "",
    )
    assert "Capital" not in facts(israel) and israel.map.shape == "" and israel.map.point
    assert (taiwan.text, taiwan.flag) == ("Located in East Asia.", None)


def test_an_archive_card_fits_its_date(card, places_knowledge):
    then = datetime.date(1985, 6, 1)
    assert facts(card(places_knowledge, "NG", date=then))["Capital"] == "Lagos"
    france = facts(card(places_knowledge, "FR", date=then))
    assert france["Currency"] == "French Franc" and "Population" not in france
    lviv = card(places_knowledge, LVIV, date=then)
    assert (lviv.text, lviv.flag) == ("A city in what is now Ukraine.", None)


@pytest.fixture
def orm():
    counts = [Claim(amount=amount, as_of=Time(year)) for year, amount in ((1990, 41_234), (2020, 1_234_567))]
    abstract = Abstract(
        "Orm (Norse: Ormr) is a harbour town that was the host of the games of 2012 and is very wet.", WIKIPEDIA
    )
    entity = Entity(
        id="Q5",
        type="city",
        labels={"mul": "Orm"},
        descriptions={"en": "harbour town"},
        abstracts={"en": abstract},
        claims={"P1082": counts, "P17": [Claim(item="Q6")]},
        sources=["wikidata"],
    )
    return in_memory([entity, Entity(id="Q6", type="country", labels={"en": "Norland"})])


def test_an_article_gives_the_sentence_and_figures_carry_their_year(card, orm):
    today, then = card(orm, "Q5"), card(orm, "Q5", date=datetime.date(2000, 1, 1))
    assert today.text.startswith("Orm is a harbour town") and facts(today)["Population"] == "1.23 million (2020)"
    assert today.source == Source("Wikipedia, Wikidata", WIKIPEDIA.url, "CC BY-SA 4.0, CC0")
    assert (then.text, facts(then)) == ("A city in Norland.", {"Population": "41,200 (1990)"})


def test_a_german_show_gets_no_english_sentence(card, orm):
    assert card(orm, "Q5", language="de") is None


def test_a_picture_comes_with_its_credit(card, orm, monkeypatch):
    picture = Picture("data:image/png;base64,AAAA", "Orm", "A. Painter", "CC BY 4.0")
    monkeypatch.setattr(orm, "picture", lambda entity: picture)
    assert card(orm, "Q5").image == picture


def test_the_glossarys_words_are_used_as_written(card, places_data, tmp_path):
    (tmp_path / "own.csv").write_text("name,description,facts\nk.d. Vik,our host,Role: host | plays the tuba\n")
    with closing(open_knowledge(places_data, pytest.fail, glossary=tmp_path / "own.csv")) as knowledge:
        made = card(knowledge, knowledge.scan("k.d. Vik")[0].candidates[0].id, language="fr")
    assert (made.title, made.text, facts(made)) == ("k.d. Vik", "Our host. Plays the tuba.", {"Role": "host"})


def test_shared_borders_dissolve():
    west, east = [(0, 0), (1, 0), (1, 1), (0, 1)], [(1, 0), (1, 1), (2, 1), (2, 0)]
    (joined,) = dissolve([west, east])
    assert (len(joined), signed_area(joined)) == (6, 2)


@pytest.mark.parametrize(
    ("place", "is_land"),
    [
        ((47.5, 19), True),  # Hungary, Serbia, Myanmar and Somaliland have no outline of their own.
        ((44, 21), True),
        ((21, 96), True),
        ((9.6, 46), True),
        ((66.5, -179), True),
        ((42, 51), False),
        ((43, 15), False),
        ((-40, 80), False),  # Opposite North America.
        ((-36.6, 177.5), False),  # Opposite the coast of Spain.
        ((-33, -65), True),
    ],
)
def test_land_is_drawn_where_there_is_land(places_knowledge, place, is_land):
    drawn = atlas(places_knowledge).draw(None, place, outline=False)
    assert covers(drawn.land, *drawn.point) is is_land


def test_every_map_is_small_and_inside_its_frame(places_knowledge):
    maps = atlas(places_knowledge)
    for code in sorted(maps.outlines)[::3]:
        drawn = maps.draw(code, None, outline=True)
        points = [point for ring in rings(drawn.land + drawn.shape) for point in ring]
        assert drawn.shape and len(drawn.land + drawn.shape) < 16_000, code
        assert all(-MARGIN <= x <= WIDTH + MARGIN and -MARGIN <= y <= HEIGHT + MARGIN for x, y in points), code
