"""The questions that the rules make of English sentences, and the ones that they must not make."""

import pytest

PEOPLE = "Daniel Okafor likes sailing boats. Peter Hallberg likes old maps. Laura Bennett likes bees.\n"


@pytest.mark.parametrize(
    ("script", "question"),
    [
        ("Founded in 1872, Harby Brewery supplies the valley.", "In which year was Harby Brewery founded?"),
        ("Harby Mill, built in 1821, stands by the river.", "In which year was Harby Mill built?"),
        ("Harby Brewery thrived before closing its doors in 1972.", None),
        ("In 1893, Alice Thorne opens Harby Museum.", "In which year did Alice Thorne open Harby Museum?"),
        ("Harby Brewery planned to open in 1990.", None),
        ("Alice Thorne visited the mill built in 1821.", None),
        ("Harby Brewery had a cooper in 1890.", None),
        (
            "At its busiest, Harby Brewery employed 340 people.",
            "At its busiest, how many people did Harby Brewery employ?",
        ),
        ("The Harby Tower cost $45,000.", "How much did the Harby Tower cost?"),
        ("Lava leaves the vent at about 1,100 degrees Celsius.", "At what temperature does lava leave the vent?"),
        ("Kenya grows 60 percent of Europe's roses.", "What percentage of Europe's roses does Kenya grow?"),
        ("Alice Thorne was just 19 years old.", None),
        (
            "In 1954, Alice Thorne became the first pilot to cross the Andes.",
            "In which year did Alice Thorne become the first pilot to cross the Andes?",
        ),
        ("Harby Abbey has 40 windows that face the sea.", None),
        (PEOPLE + "Harby Museum was designed by Alice Thorne.", "Who designed Harby Museum?"),
        (PEOPLE + "Alice Thorne founded Harby Museum with her sister.", None),
        ("On the hill stands Greyfriars. It was built in 1887.", "In which year was Greyfriars built?"),
        ("Harby Mill stands beside a chapel. It was built in 1887.", None),
        ("We reach the Thorne Mansion. The house was built in 1887.", "In which year was the Thorne Mansion built?"),
        ("We pass the Thorne Mansion. Nearby is another house. The house was built in 1887.", None),
        ("Alice Thorne met a teacher. She founded Harby Museum in 1954.", None),
    ],
)
def test_a_clause_becomes_a_direct_question_only_if_its_reading_is_sure(asked, script, question):
    direct = [body.question for body in asked(script) if "_" not in body.question]
    assert question in direct if question else direct == []


def test_a_question_with_no_name_gets_the_storys_subject_as_a_heading(asked):
    line = "The main parachute opens at a height of 85 km.\n"
    (body,) = asked(f"Today we fly the Vostok.\nThe ride in the Vostok is rough.\n{line}Then the Vostok lands.")
    assert body.question == "Vostok: At what height does the main parachute open?"
    # The next story may have begun since the last mention.
    later = asked(f"Today we fly the Vostok.\nThe ride in the Vostok is rough.\n{line}")
    assert not any("Vostok" in body.question for body in later)


def test_a_gap_that_would_need_a_heading_is_not_asked(asked):
    line = "Sewn into the main parachute and folded by hand are 85 ropes.\n"
    assert asked(f"Today we fly the Vostok.\nThe ride in the Vostok is rough.\n{line}Then the Vostok lands.") == []
    assert asked(line.replace("the main parachute", "the parachute of the Vostok"))
