from sidecue_generator.programme.quotes import quotes, who_said_it

NEWS = """
Daniel Okafor likes sailing boats. Peter Hallberg collects old maps.
Fiona Maxwell said: "The tide waits for nobody on this coast."
"""
DRAMA = """
ELEANOR: A light that nobody tends is only a lamp on a rock.
TOMAS: Every ship on this coast steers by satellite these days.
PRIYA: Satellites never made anyone a cup of tea in a storm.
ELEANOR: Yes.
"""


def test_a_quote_is_aired_as_a_cue_or_as_a_question_but_not_both(spoken):
    (quote,), (question,) = quotes(spoken(NEWS)), who_said_it(spoken(NEWS))
    assert (quote.body.text, quote.body.speaker) == ("The tide waits for nobody on this coast.", "Fiona Maxwell")
    assert question.body.question == "Who said: “The tide waits for nobody on this coast.”"
    assert sorted(question.body.options) == ["Daniel Okafor", "Fiona Maxwell", "Peter Hallberg"]
    assert question.body.options[question.body.answer] == "Fiona Maxwell"
    assert quote.topics == question.topics


def test_the_characters_of_a_drama_are_each_others_wrong_options(spoken):
    questions = [one.body for one in who_said_it(spoken(DRAMA))]
    assert [quiz.options[quiz.answer] for quiz in questions] == ["Eleanor", "Tomas", "Priya"]
    assert all(sorted(quiz.options) == ["Eleanor", "Priya", "Tomas"] for quiz in questions)


def test_words_that_two_people_say_are_not_asked(spoken):
    show = spoken(DRAMA + "TOMAS: A light that nobody tends is only a lamp on a rock.")
    assert ["A light" in one.body.question for one in who_said_it(show)] == [False, False]


def test_the_presenter_is_not_quoted(spoken):
    narration = "CLARA WINSLOW: The winter nights are long in the far north.\n" * 6
    assert {one.body.speaker for one in quotes(spoken(narration + DRAMA))} == {"Eleanor", "Tomas", "Priya"}


def test_a_tragedy_gets_no_quote_unless_the_operator_allows_games(spoken):
    story = f"Four sailors have drowned near the harbour. {NEWS.splitlines()[-1]}"
    assert list(quotes(spoken(story))) == []
    assert len(list(quotes(spoken(story, games_over_tragedy=True)))) == 1
