import datetime

import pytest

from sidecue_analysis.knowledge import name_key
from sidecue_analysis.knowledge.places.sources import Sources
from sidecue_generator.blocklist import default_blocklist, extend

MOMBASA, CORDOBA_SPAIN, JERUSALEM = "geonames:186301", "geonames:2519240", "geonames:281184"
QUIZ = frozenset({"quiz"})


def right(quiz):
    return quiz.options[quiz.answer]


def test_a_country_and_a_city_give_every_family(offers, places_knowledge):
    made = offers(places_knowledge, MOMBASA, "BR", kinds=QUIZ)
    asked = {family: (made[family][0].question, right(made[family][0])) for family in made}
    assert asked.pop("neighbour")[0] == "Which of these countries shares a land border with Brazil?"
    assert asked.pop("larger") == ("Which of these countries is larger than Brazil by area?", "Russia")
    assert asked == {
        "country": ("In which country is the city of Mombasa?", "Kenya"),
        "currency": ("What is the currency of Brazil called?", "Real"),
        "language": ("Which of these languages is most widely spoken in Brazil?", "Portuguese"),
    }  # Brasília would answer itself.
    (capital,) = offers(places_knowledge, "AU", kinds=QUIZ)["capital"]
    assert (right(capital), capital.explanation) == ("Canberra", "The capital of Australia is Canberra.")
    assert (capital.source.name, capital.source.licence) == ("GeoNames", "CC BY 4.0")


def test_over_all_countries_the_right_option_alone_agrees_with_the_gazetteer(offers, places_knowledge):
    countries = {one.id: one for one in places_knowledge.of_type("country")}
    listed = Sources().countries
    by_name = {one.name: listed[one.iso_code] for one in countries.values()}
    made = offers(places_knowledge, *countries, kinds=QUIZ)
    assert min(len(made[family]) for family in ("capital", "currency", "language", "neighbour", "larger")) > 80
    for quiz in made["neighbour"]:
        neighbours = by_name[quiz.entity.name]["neighbours"].split(",")
        assert [one for one in quiz.options if by_name[one]["iso"] in neighbours] == [right(quiz)], quiz
    for quiz in made["larger"]:
        area = by_name[quiz.entity.name]["areakm2"]
        assert [one for one in quiz.options if by_name[one]["areakm2"] > area / 1.2] == [right(quiz)], quiz
    for quiz in made["currency"]:
        own = name_key(by_name[quiz.entity.name]["currencyname"]).split()
        assert not [one for one in quiz.options if one != right(quiz) and name_key(one) in own], quiz
    for quiz in made["capital"]:
        assert not [one for one in quiz.options if one != right(quiz) and one == by_name[quiz.entity.name]["capital"]]
    options = {option for quizzes in made.values() for quiz in quizzes for option in quiz.options}
    assert options.isdisjoint({"Taiwan", "Kosovo", "Western Sahara", "Jerusalem", "Sevastopol"})


@pytest.mark.parametrize("code", ["IL", "ZA", "BO", "NL", "LK", "MX", "TN"])
def test_no_capital_is_asked_that_is_disputed_shared_or_in_the_name(offers, places_knowledge, code):
    assert offers(places_knowledge, code)["capital"] == []


def test_cuba_is_neither_a_neighbour_of_the_united_states_nor_a_wrong_answer(offers, places_knowledge):
    quizzes = [offers(places_knowledge, "US", seed=seed, kinds=QUIZ)["neighbour"][0] for seed in range(6)]
    assert {right(quiz) for quiz in quizzes} == {"Canada", "Mexico"}
    assert not any("Cuba" in quiz.options for quiz in quizzes)
    assert offers(places_knowledge, "CU")["neighbour"] == []


def test_only_one_option_is_a_pound(offers, places_knowledge):
    for seed in range(3):
        (quiz,) = offers(places_knowledge, "EG", seed=seed, kinds=QUIZ)["currency"]
        assert [option for option in quiz.options if "pound" in option.lower()] == ["Pound"]


@pytest.mark.parametrize("id", [CORDOBA_SPAIN, JERUSALEM])
def test_no_country_is_asked_for_an_ambiguous_or_contested_city(offers, places_knowledge, id):
    assert offers(places_knowledge, id)["country"] == []


def test_nothing_obvious_is_said_of_the_home_country(offers, places_knowledge):
    made = offers(places_knowledge, MOMBASA, "KE", home="KE")
    assert set(made) == {"card", "larger"}
    assert [card.title for card in made["card"]] == ["Mombasa"]


def test_the_operator_can_block_a_fact_and_an_option(offers, places_knowledge):
    blocklist = extend(default_blocklist(), {"Kenya": frozenset({"capital"}), "Uganda": frozenset({"option"})})
    made = offers(places_knowledge, "KE", "RW", "TZ", blocklist=blocklist)
    assert [quiz.entity.name for quiz in made["capital"]] == ["Rwanda"]
    assert "Capital" not in [fact.label for fact in made["card"][0].facts]
    assert not any("Uganda" in quiz.options for quiz in made["neighbour"] + made["larger"])


def test_an_archive_show_is_not_asked_what_has_changed_since(offers, places_knowledge):
    made = offers(places_knowledge, "NG", "FR", "UA", "PL", date=datetime.date(1985, 6, 1), kinds=QUIZ)
    assert [quiz.entity.name for quiz in made["capital"]] == ["France", "Poland"]
    assert [quiz.entity.name for quiz in made["currency"]] == ["Nigeria"]
    named = {name for quizzes in made.values() for quiz in quizzes for name in [quiz.entity.name, *quiz.options]}
    assert named.isdisjoint({"Ukraine", "Czechia", "Slovakia", "Belarus", "Germany", "Euro", "Hryvnia"})


@pytest.mark.parametrize(
    ("language", "question", "answer"),
    [
        ("de", "Wie heißt die Hauptstadt der Türkei?", "Ankara"),
        ("es", "¿Cuál es la capital de Turquía?", "Ankara"),
        ("fr", "Quelle est la capitale de la Turquie\u00a0?", "Ankara"),
    ],
)
def test_questions_come_in_the_shows_language(offers, places_knowledge, language, question, answer):
    (quiz,) = offers(places_knowledge, "TR", language=language, kinds=QUIZ)["capital"]
    assert (quiz.question, right(quiz)) == (question, answer)
