import datetime

import pytest

from sidecue_core import read_track
from sidecue_generator.programme.questions import programme_questions
from tests.support.needs import shared

PEOPLE = " Daniel Okafor likes sailing boats. Peter Hallberg collects old maps. Marta Lindqvist teaches music."


def asked(show):
    return {one.body.question: one.body for one in programme_questions(show)}


def right(quiz):
    return quiz.options[quiz.answer]


@pytest.mark.parametrize(
    ("language", "text", "question", "answer"),
    [
        ("en", "The old lighthouse was built in 1874.", "In which year was the old lighthouse built?", "1874"),
        ("en", "In 1908, a chemist invented cellophane.", "In which year did a chemist invent cellophane?", "1908"),
        ("en", "So, the reef shelters 1,500 species of fish.", "The reef shelters how many species of fish?", "1,500"),
        ("en", "The filling needs five ripe lemons.", "The filling needs how many ripe lemons?", "five"),
        (
            "en",
            "Bake the loaf for 40 minutes.",
            "Complete what you just heard: “Bake the loaf for _____ minutes.”",
            "40",
        ),
        (
            "en",
            "The hall holds more than 900 guests.",
            "Complete what you just heard: “The hall holds more than _____ guests.”",
            "900",
        ),
        (
            "en",
            "Fiona Maxwell designed the harbour bridge." + PEOPLE,
            "According to the programme, who designed the harbour bridge?",
            "Fiona Maxwell",
        ),
        (
            "en",
            "The new path cost £250,000.",
            "Complete what you just heard: “The new path cost _____.”",
            "£250,000",
        ),
        ("de", "Der Zoo wurde 1878 gegründet.", "In welchem Jahr wurde der Zoo gegründet?", "1878"),
        ("de", "Am Start standen 12.000 Läufer.", "Am Start standen wie viele Läufer?", "12.000"),
        ("es", "En 1954 se inauguró el museo naval.", "¿En qué año se inauguró el museo naval?", "1954"),
        ("fr", "Le jardin abrite 4 500 espèces rares.", "Le jardin abrite combien d’espèces rares ?", "4 500"),
    ],
)
def test_a_statement_becomes_a_question(spoken, language, text, question, answer):
    quiz = asked(spoken(text, language))[question]
    assert right(quiz) == answer
    assert answer in quiz.explanation and answer in quiz.evidence.text and quiz.source.name
    assert len({option[0].isdigit() for option in quiz.options}) == 1


@pytest.mark.parametrize(
    "text",
    [
        "THE OLD LIGHTHOUSE WAS BUILT IN 1874.",
        "the old lighthouse was built in 1874.",
        "The wind blows hard here|The old lighthouse was built in 1874|Visitors love the view",
    ],
)
def test_captions_in_any_case_or_without_full_stops(spoken, text):
    assert list(asked(spoken(text))) == ["In which year was the old lighthouse built?"]


@pytest.mark.parametrize(
    "text",
    [
        "It was built in 1874 by local masons.",
        "The lighthouse was not built in 1874.",
        "Some say the lighthouse was built in 1874.",
        "If the bridge holds, the lorries carry 40 tonnes.",
        "Was the old lighthouse built in 1874?",
        "I think the lighthouse has 200 steps.",
        "Between 20 and 30 volunteers repair the path.",
        "One in three walkers turns back early.",
        "Please turn to page 12 of the agenda papers.",
        "The group was founded in 1974.",
        "The painter married a neighbour in 1874.",
        "The painter was diagnosed with diabetes in 1974.",
        "The painter became a Catholic in 1874.",
        "The famous painter died in Delft in 1675.",
        "The village has 400 Roma residents today.",
    ],
)
def test_what_is_doubtful_private_or_cannot_stand_alone_is_not_asked(spoken, text):
    assert asked(spoken(text)) == {}


def test_a_pronoun_is_named_only_when_it_can_be_nobody_else(spoken):
    line = "She founded the rowing club in 1991."
    sure = asked(spoken(f"Fiona Maxwell grew up by the sea. {line}"))
    assert "“[Fiona Maxwell] founded" in sure["In which year did Fiona Maxwell found the rowing club?"].explanation
    assert asked(spoken(f"Fiona Maxwell met Marta Lindqvist. {line}")) == {}
    assert asked(spoken(f"Fiona Maxwell has a sister. {line}")) == {}


@pytest.mark.parametrize(
    ("line", "question"),
    [
        ("She trains more than 900 rowers.", "Fiona Maxwell trains more than _____ rowers."),
        ("She sold this app called Oar for $900.", "Fiona Maxwell sold an app called Oar for _____."),
        ("She sold this boat called Tern for $900.", "Fiona Maxwell sold a boat called Tern for _____."),
    ],
)
def test_a_line_whose_pronoun_is_named_is_restated_and_not_quoted(spoken, line, question):
    assert list(asked(spoken(f"Fiona Maxwell grew up by the sea. {line}"))) == [
        f"According to the programme, {question}"
    ]


def test_a_stray_comma_is_not_quoted(spoken):
    (question,) = asked(spoken("In 1874 Fiona Maxwell, builds the first harbour wall."))
    assert "Fiona Maxwell builds" in question


def test_a_city_is_asked_among_cities_of_its_country(spoken, places_knowledge):
    (quiz,) = asked(spoken("The coffee beans are sold at auction in Nairobi.")).values()
    assert right(quiz) == "Nairobi" and len(quiz.options) == 4
    kenya = places_knowledge.get("iso3166:KE").id
    assert set(quiz.options) <= {city.name for city in places_knowledge.having("P17", kenya)}


def test_a_name_from_a_tragedy_is_never_a_wrong_option(spoken):
    show = spoken(f"Fiona Maxwell designed the harbour bridge.{PEOPLE} In other news, Gareth Pugh has been murdered.")
    assert asked(show) and not any("Gareth Pugh" in quiz.options for quiz in asked(show).values())


def test_wrong_numbers_are_possible_and_were_not_said(spoken):
    text = "Cloud covers the summit for 300 days a year. Snow lies on the summit for 200 days a year."
    for seed in range(10):
        for quiz in asked(spoken(text, seed=seed)).values():
            assert max(map(int, quiz.options)) <= 365 and not {"200", "300"} <= set(quiz.options)


def test_no_year_is_after_the_programme_was_made(spoken):
    (quiz,) = asked(spoken("The new stadium was opened in 2013.", date=datetime.date(2014, 6, 1))).values()
    assert max(quiz.options) == "2014"


def test_an_id_depends_on_neither_answer_nor_seed(spoken):
    (one,) = programme_questions(spoken("The old lighthouse was built in 1874."))
    (other,) = programme_questions(spoken("The old lighthouse was built in 1902.", seed=5))
    assert one.id == other.id


def test_another_language_gets_no_questions(spoken):
    assert asked(spoken("Il faro fu costruito nel 1874.", "it")) == {}


def test_the_start_of_a_documentary_gets_a_game(sidecue, places_data, tmp_path):
    sidecue("generate", shared("subtitles/real/internets_own_boy.en.srt"), "-o", tmp_path / "cues.vtt")
    cues = read_track((tmp_path / "cues.vtt").read_bytes())
    assert sum(cue.kind == "quiz" and cue.start < 11 * 60 for cue in cues) >= 5
