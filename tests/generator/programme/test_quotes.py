from sidecue_generator.programme.quotes import quotes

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


def test_a_reported_line_is_quoted_with_its_speaker(spoken):
    (quote,) = quotes(spoken(NEWS))
    assert (quote.body.text, quote.body.speaker) == ("The tide waits for nobody on this coast.", "Fiona Maxwell")


def test_the_presenter_is_not_quoted(spoken):
    narration = "CLARA WINSLOW: The winter nights are long in the far north.\n" * 6
    assert {one.body.speaker for one in quotes(spoken(narration + DRAMA))} == {"Eleanor", "Tomas", "Priya"}


def test_a_tragedy_gets_no_quote_unless_the_operator_allows_games(spoken):
    story = f"Four sailors have drowned near the harbour. {NEWS.splitlines()[-1]}"
    assert list(quotes(spoken(story))) == []
    assert len(list(quotes(spoken(story, games_over_tragedy=True)))) == 1
