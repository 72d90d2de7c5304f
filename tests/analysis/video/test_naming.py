import pytest

from sidecue_analysis.video.naming import LIKELY, Face, NameCaption, Naming, Person, Sentence, Turn

TALKING, LISTENING, FROZEN = [2, 12] * 60, [2, 3] * 60, [3] * 120
HELEN, TOM = Person("Helen Marsh", "Pilot"), Person("Tom Baker")
TURNS = [Turn(0, 10, 0), Turn(10, 20, 1), Turn(20, 30, 0)]


def names(captions, turns=TURNS, faces=(), said=("One.", "Two.", "Three."), label=None, stand_ins=()):
    sentences = [Sentence(10 * at, 10 * at + 10, text, label) for at, text in enumerate(said)]
    naming = Naming(sentences, [NameCaption(*one) for one in captions], turns, faces, stand_ins)
    return [person and person.name for person in map(naming.speaker, sentences)]


def test_a_name_carries_to_the_later_turns_of_its_voice():
    assert names([(2, 6, HELEN)]) == ["Helen Marsh", None, "Helen Marsh"]
    assert names([(2, 6, HELEN), (12, 16, TOM)]) == ["Helen Marsh", "Tom Baker", "Helen Marsh"]


def test_without_voices_a_caption_names_only_what_is_said_under_it():
    assert names([(1, 8, HELEN)], turns=None) == ["Helen Marsh", None, None]


def test_a_title_and_a_surname_agree_with_the_full_name():
    assert names([(2, 6, Person("Captain Marsh")), (22, 26, HELEN)])[0] == "Helen Marsh"


@pytest.mark.parametrize(
    "captions",
    [
        pytest.param([(2, 6, HELEN), (22, 26, TOM)], id="two names for a voice"),
        pytest.param([(2, 6, HELEN), (22, 26, Person("Ruth Marsh"))], id="relatives"),
        pytest.param([(2, 6, HELEN), (12, 16, HELEN)], id="two voices for a name"),
        pytest.param([(2, 6, HELEN), (2, 6, TOM)], id="two captions at once"),
        pytest.param([(7, 13, HELEN)], id="two voices under it"),
        pytest.param([(32, 36, HELEN)], id="silence"),
        pytest.param([(20, 200, HELEN)], id="the programme's logo"),
    ],
)
def test_conflicting_evidence_names_nobody(captions):
    assert names(captions) == [None, None, None]


@pytest.mark.parametrize(
    ("sentence", "is_hers"),
    [
        ("I'm Helen Marsh, and I fly.", True),
        ("My name is Helen Marsh.", True),
        ("Helen Marsh, Coast News, Dover.", True),
        ("We land on the marsh.", True),
        ("Helen Marsh was the first to fly it.", False),
        ("This is Helen Marsh at the controls, in her first year.", False),
        ("That year Marsh flew north.", False),
    ],
)
def test_whoever_talks_about_a_person_is_somebody_else(sentence, is_hers):
    assert (names([(2, 6, HELEN)], said=(sentence, "Two.", "Three."))[2] == "Helen Marsh") == is_hers


def test_the_subtitles_may_contradict_a_caption():
    assert names([(2, 6, HELEN)], label="NARRATOR") == [None, None, None]
    assert names([(2, 6, HELEN)], label="HELEN")[0] == "Helen Marsh"


@pytest.mark.parametrize("mouth", [FROZEN, LISTENING], ids=["photograph", "footage"])
def test_a_caption_under_a_silent_face_does_not_name_the_narrator(mouth):
    assert names([(2, 6, HELEN)], faces=[Face(0, 10, 0, None, mouth)]) == [None, None, None]


def test_of_two_faces_the_caption_names_the_one_that_talks():
    def named(*mouths):
        faces = [Face(0, 10, number, None, mouth) for number, mouth in enumerate(mouths)]
        return Naming([], [NameCaption(2, 6, HELEN)], TURNS, faces).faces

    assert named(LISTENING, TALKING) == {1: HELEN}
    assert named(TALKING, TALKING) == {}


@pytest.mark.parametrize("notice", [(2, 6), (22, 26)], ids=["with the caption", "on a later turn"])
def test_a_voice_that_the_screen_calls_an_interpreters_has_no_name(notice):
    faces = [Face(0, 30, 0, None, TALKING)]
    assert names([(2, 6, HELEN), (12, 16, TOM)], stand_ins=[notice]) == [None, "Tom Baker", None]
    assert names([(2, 6, HELEN)], [Turn(0, 30, 0)], faces, stand_ins=[notice]) == [None, None, None]


def test_without_voices_a_caption_over_an_interpreter_names_nobody():
    assert names([(1, 8, HELEN)], turns=None, stand_ins=[(0, 10)]) == [None, None, None]


def test_a_face_that_talks_in_its_own_voice_and_then_in_an_interpreters_names_neither():
    turns, faces = [Turn(0, 4, 0), Turn(4, 20, 1)], [Face(0, 20, 0, None, TALKING)]
    assert names([(6, 10, HELEN)], turns, faces) == [None, None, None]
    assert names([(6, 10, HELEN)], turns[1:], faces)[1] == "Helen Marsh"


def test_a_portrait_that_contradicts_the_caption_names_nobody():
    assert names([(2, 6, HELEN)], faces=[Face(0, 10, 0, "Tom Baker", TALKING)]) == [None, None, None]


def test_a_portrait_names_a_voice_that_is_mostly_heard_while_that_face_talks():
    naming = Naming([], [], TURNS, [Face(10, 20, 0, "Tom Baker", TALKING)])
    assert naming.voices == {1: Person("Tom Baker", confidence=LIKELY)}
    assert Naming([], [], TURNS, [Face(0, 6, 0, "Tom Baker", TALKING)]).voices == {}
    assert Naming([], [], TURNS, [Face(10, 20, 0, "Tom Baker", LISTENING)]).voices == {}
