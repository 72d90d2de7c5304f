"""The sliding window and the director together, on a clock that the test moves."""

import pytest

from sidecue_analysis import Context, window
from sidecue_analysis.pipeline import Goal
from sidecue_core import SidecueError
from sidecue_generator import Settings
from sidecue_server.captions.analyst import PAUSE_SECONDS, Analyst
from sidecue_server.captions.messages import Caption, Turn

TRAGEDY = "Twelve people were killed in Peru when a bus crashed last night."
CHEER = [
    "In other news, the garden festival has opened in glorious sunshine.",
    "Growers have brought wonderful roses, and the judges are delighted.",
    "Visitors love the lawns, and the children enjoy the maze.",
    "The prize for the best roses goes to a happy village school.",
]
AFTER_SENTENCES = ["?s a :Sentences ; :of ?show"]
BROKEN = "lambda document, context: 1 / 0"


class Show:
    def __init__(self, context, language, held, wants, **settings):
        self.analyst = Analyst(Goal(wants), language, context, Settings(**settings))
        self.analyst.begin(None)
        self.held, self.now, self.sombre = held, 0.0, False

    def say(self, *texts, after=5.0, free=True):
        """The bodies of the cues that come of it."""
        self.now += after
        outcome = self.analyst.turn(Turn(self.now, [(Caption(text), self.now) for text in texts], self.held, free))
        self.sombre = outcome.sombre
        return [body for _, body, _ in outcome.cues]


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def start(places_knowledge, tmp_path, warnings, monkeypatch):
    monkeypatch.setattr("gc.freeze", lambda: None)

    def start(language="en", held=True, wants=("cards", "quiz"), **settings):
        context = Context(knowledge=places_knowledge, data=tmp_path / "data", warn=warnings.append)
        return Show(context, language, held, wants, **settings)

    return start


def titles(cues):
    return [cue["title"] for cue in cues if cue["kind"] == "card"]


def questions(cues):
    return [cue for cue in cues if cue["kind"] == "quiz"]


def test_a_sentence_brings_a_card_and_a_question_that_the_card_does_not_give_away(start, warnings):
    card, question = start().say("Our journey begins in Norway.")
    shown = " ".join([card["text"], *(fact["value"] for fact in card.get("facts", []))])
    assert (card["title"], question["entity"]["name"], warnings) == ("Norway", "Norway", [])
    assert question["options"][question["answer"]].lower() not in shown.lower()


def test_a_cue_is_offered_once(start):
    show = start(wants=("cards",))
    assert titles(show.say("Our journey begins in Norway.")) == ["Norway"]
    assert titles(show.say("We sail from Norway to Iceland.", after=40)) == ["Iceland"]


def test_a_name_waits_until_it_cannot_grow(start):
    show = start(wants=("cards",))
    assert show.say("Next week we fly to Guinea") == []
    assert titles(show.say("Bissau for the harvest", after=2)) == ["Guinea-Bissau"]


def test_a_pause_ends_a_sentence(start):
    show = start(wants=("cards",))
    assert show.say("Next week we fly to Portugal") == show.say(after=PAUSE_SECONDS / 2) == []
    assert titles(show.say(after=PAUSE_SECONDS / 2)) == ["Portugal"]


def test_captions_in_capitals_with_speaker_marks_are_read(start):
    assert titles(start().say(">> REPORTER: THE SHIP REACHED PORTUGAL THIS MORNING.")) == ["Portugal"]


def test_the_language_is_detected(start):
    (card,) = start(None, wants=("cards",)).say("Unsere Reise beginnt heute in Norwegen, und es ist sehr kalt.")
    assert card["title"] == "Norwegen"


def test_without_approval_cues_go_one_at_a_time_and_stale_ones_never(start):
    show = start(held=False, wants=("cards",))
    assert show.say("We visit Norway. Then Portugal. Then Japan.", free=False) == []
    assert len(show.say(after=1)) == len(show.say(after=10)) == 1
    assert show.say(after=60) == []


def test_no_question_comes_of_a_tragedy_or_during_it_but_the_game_comes_back(start):
    show = start()
    cues = show.say(TRAGEDY) + show.say("The bus was on its way to Bolivia.") + show.say(after=20)
    assert (titles(cues), questions(cues), show.sombre) == (["Peru", "Bolivia"], [], True)
    for line in CHEER * 2:
        show.say(line, after=8)
    assert questions(show.say("Harby Gardens opened in 1921."))
    assert not show.sombre


def test_a_question_waits_for_the_end_of_its_sentence(start):
    show = start()
    cues = show.say("In Peru, high in the mountains,") + show.say("twelve people were killed in a crash.", after=2)
    assert (titles(cues), questions(cues)) == (["Peru"], [])


def test_a_tragedy_drops_the_questions_that_were_waiting(start):
    show = start(held=False, wants=("quiz",))
    assert show.say("Our journey begins in Norway.", free=False) == show.say(TRAGEDY) == show.say() == []


def test_the_operator_may_allow_games_over_tragedy(start):
    assert questions(start(games_over_tragedy=True).say(TRAGEDY))


def test_a_show_joined_late_is_assumed_to_be_sombre_at_first(start):
    show = start()
    show.analyst.begin(["c-earlier"])
    assert [cue["kind"] for cue in show.say("Our journey begins in Norway.")] == ["card"]


def test_a_failing_analyser_stops_no_other(start, install_analyser, warnings):
    install_analyser("calendar", AFTER_SENTENCES, "new:x a :Dates ; :of ?show", layer="dates", cost=0, run=BROKEN)
    assert [cue["kind"] for cue in start().say("Our journey begins in Norway.")] == ["card", "quiz"]
    assert warnings == ["the analyser calendar failed: ZeroDivisionError: division by zero. The other analysers go on"]


def test_with_the_guard_down_there_are_cards_and_no_questions(start, install_analyser):
    install_analyser("guard", AFTER_SENTENCES, "new:x a :Tragedy ; :of ?show", layer="tragedy", cost=0, run=BROKEN)
    assert [cue["kind"] for cue in start().say("Our journey begins in Norway.")] == ["card"]


def test_the_window_is_bounded_and_nothing_is_planned_for_a_caption(places_knowledge, tmp_path, monkeypatch):
    context = Context(knowledge=places_knowledge, data=tmp_path, warn=pytest.fail)
    sliding = window.Window(Goal(("cards",)), context, "en")
    monkeypatch.setattr(window, "plan", pytest.fail)
    for number in range(200):
        sliding.add(f"This is caption number {number}.", None, number)
    text = sliding.analyse().document.views["transcript"].text
    assert window.WINDOW_CHARACTERS - 40 < len(text) <= window.WINDOW_CHARACTERS
    assert text.endswith("199.")


def test_chapters_cannot_be_made_live(start):
    with pytest.raises(SidecueError, match="a live show can have cards and quiz"):
        start(wants=("chapters",))
