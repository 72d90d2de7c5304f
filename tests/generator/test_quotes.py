from itertools import pairwise

import pytest

from sidecue_generator.quotes import APART_SECONDS, quotes

REPORTED = 'Fiona Maxwell said: "The tide waits for nobody on this coast."'
MAXIM = "A lighthouse is only a lamp on a rock until a ship needs the lighthouse."


@pytest.fixture
def quoted(spoken):
    def make(script, games_over_tragedy=True):
        made = quotes(spoken(script, games_over_tragedy=games_over_tragedy))
        return [(one.body.speaker, one.body.text) for one in made if not one.filler]

    return make


def interview(label, line):
    return f"NARRATOR: The coast is long.\nNARRATOR: The boats are small.\n{label}: {line}"


def test_a_reported_line_is_quoted_with_its_speaker(quoted):
    assert quoted(REPORTED) == [("Fiona Maxwell", "The tide waits for nobody on this coast.")]


def test_a_speakers_maxim_is_quoted_and_their_small_talk_is_not(quoted):
    assert quoted(interview("FIONA MAXWELL", MAXIM)) == [("Fiona Maxwell", MAXIM)]
    assert quoted(interview("FIONA MAXWELL", "We painted the back door green in the spring.")) == []


def test_a_speaker_must_be_known_by_their_full_name(quoted):
    assert quoted(interview("MAXWELL", MAXIM)) == []
    introduced = "FIONA MAXWELL: Hello.\n" + interview("NARRATOR", "The sea is cold.") + f"\nMAXWELL: {MAXIM}"
    assert quoted(introduced) == [("Fiona Maxwell", MAXIM)]


def test_a_first_name_will_do_for_a_label_if_only_one_person_has_it(quoted):
    met = "NARRATOR: We met Fiona Maxwell.\n"
    assert quoted(met + interview("FIONA", MAXIM)) == [("Fiona Maxwell", MAXIM)]
    assert quoted(met + "NARRATOR: We met Fiona Campbell.\n" + interview("FIONA", MAXIM)) == []


def test_the_presenter_is_not_quoted(quoted):
    assert quoted(f"CLARA WINSLOW: The nights are long.\nCLARA WINSLOW: {MAXIM}\nTOMAS REED: Yes.") == []


def test_quotes_are_far_apart(spoken):
    lines = [f'Fiona Maxwell said: "The tide waits for nobody on day {day} of the year."' for day in range(300)]
    starts = sorted(one.earliest for one in quotes(spoken("\n".join(lines), games_over_tragedy=True)) if not one.filler)
    assert len(starts) > 1
    assert all(later - earlier >= APART_SECONDS for earlier, later in pairwise(starts))


def test_a_tragedy_gets_no_quote_unless_the_operator_allows_games(quoted):
    story = f"Four sailors have drowned near the harbour. {REPORTED}"
    assert (len(quoted(story, games_over_tragedy=False)), len(quoted(story))) == (0, 1)


def test_a_trail_is_not_quoted(quoted):
    assert quoted(interview("FIONA MAXWELL", f"After the break, a{MAXIM[1:]}")) == []


@pytest.mark.parametrize(
    "line",
    [
        "In the hall, we always have the best lantern from the lighthouse.",
        "Every week is always new in its own way.",
        "The lighthouse is a tower of granite with a lighthouse museum.",
        "Nobody really knows a lot about the lighthouse.",
    ],
)
def test_a_scene_or_a_bland_line_is_not_quoted(quoted, line):
    assert quoted(interview("FIONA MAXWELL", line)) == []
