"""The analysers language, cased, sentences and names."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecue_analysis.text import identify
from sidecue_analysis.transcript import Caption


@pytest.mark.parametrize("change", [str, str.lower, str.upper])
@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The ferry leaves at noon from the old harbour."),
        ("en", ""),
        ("de", "Die Fähre legt um zwölf Uhr im alten Hafen ab."),
        ("es", "El barco sale a mediodía del puerto viejo."),
        ("fr", "Le bateau quitte le vieux port à midi."),
        ("it", "Oggi il traghetto parte a mezzogiorno dal vecchio porto della città."),
        ("pt", "Hoje o presidente chegou para uma reunião, mas a vitória é de todos, como sempre."),
        ("ru", "Сегодня паром уходит из старого порта в полдень, как и всегда."),
    ],
)
def test_language(language, text, change):
    assert identify(change(text)) == language


def test_names_do_not_decide_the_language():
    assert identify("From Los Angeles to Las Vegas and El Paso") == "en"


def test_a_stated_language_wins(read_places):
    assert read_places("Plain English words.", "language", inLanguage="de-AT").layers["language"].data == {
        "language": "de"
    }


@pytest.mark.parametrize("change", [str.lower, str.upper])
@pytest.mark.parametrize(
    "text",
    [
        "On Monday I flew to New York with Mr Jones. The FBI told us it was nice in the US.",
        "Die Regierung in Berlin plant ein neues Gesetz.",
        "El presidente llegó a Buenos Aires el lunes.",
        "Elle habite à Lyon depuis un an.",
    ],
)
def test_case_is_restored(read_places, text, change):
    document = read_places(change(text), "cased")
    assert document.views["cased"].text == text
    assert document.layers["cased"].data == {"restored": True}


def test_text_with_its_case_is_left_alone(read_places):
    text = "We asked NASA and the BBC about the iPhone, and Anna said NO."
    document = read_places(text, "cased")
    assert (document.views["cased"].text, document.layers["cased"].data) == (text, {"restored": False})


def test_only_the_stretch_in_capitals_is_restored(read_places):
    document = read_places(["Here is Zbigniew with the news.", "THE RIVER HAS BURST ITS BANKS IN POLAND."], "cased")
    assert document.views["cased"].text == "Here is Zbigniew with the news. The river has burst its banks in Poland."


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee met J. K. Moss in St. Louis.", "It cost $3.50!", '"Why?" she asked.'],
        ["They live in the U.S.", "The U.S. Navy is there too."],
        ["Am 3. Oktober kamen ca. 200 Leute.", "Dann regnete es."],
        ["¿Dónde está la Sra. Ruiz?", "¡Aquí!"],
    ],
)
def test_sentences(read_places, sentences):
    assert read_places.spans(" ".join(sentences), "sentences") == sentences


def test_sentences_run_across_captions_and_keep_their_speaker_until_the_next_turn(read_places):
    captions = [
        Caption(0, 2, "We set out", "Mia", True),
        Caption(2, 4, "at dawn. It rained"),
        Caption(4, 6, "No, it snowed.", None, True),
    ]
    expected = [("We set out at dawn.", "Mia"), ("It rained", "Mia"), ("No, it snowed.", None)]
    assert read_places.spans(captions, "sentences", "speaker") == expected


def test_a_missing_full_stop_at_the_end_of_a_caption(read_places):
    captions = ["The boat was tied", "to the old pier", "Nobody saw it leave", "They looked all night"]
    assert read_places.spans(captions, "sentences") == ["The boat was tied to the old pier", *captions[2:]]


def test_endless_speech_is_cut_into_sentences_but_not_within_a_name(read_places):
    sentences = read_places.spans("and then we all went on to new zealand " * 40, "sentences")
    assert max(len(sentence.split()) for sentence in sentences) <= 35
    assert sum(sentence.count("New Zealand") for sentence in sentences) == 40


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Yesterday Prime Minister Ana Obrecht spoke.", [("Ana Obrecht", "person")]),
        ("We met Piet van der Zwaal on Quarry Street.", [("Piet van der Zwaal", "person"), ("Quarry Street", "place")]),
        ("She joined the University of Kent in May.", [("University of Kent", "organisation")]),
        ("It breaks the Health and Safety Act.", [("Health and Safety Act", "other")]),
        ("Der Bäcker gab Thomas Vogel das Brot.", [("Thomas Vogel", "person")]),
        ("Hier, Julien Moreau a remporté la course.", [("Julien Moreau", "person")]),
    ],
)
def test_names_and_their_kinds(read_places, text, names):
    assert read_places.spans(text, "names", "type") == names


WORDS = "Paris paris TEXAS of the and Dr St U.S. in van President City University O'Brien l' 's İstanbul STRAßE ǅ 3 A I"
PIECES = st.sampled_from([*WORDS.split(), *".,-?\"'\n[]«…😀\u0301", "  ", ""])


@settings(max_examples=150)
@given(
    st.lists(st.lists(PIECES, max_size=8).map(" ".join), max_size=5),
    st.sampled_from(["en", "de", "fr", "ja", "xx"]),
    st.sampled_from([str, str.lower, str.upper]),
)
def test_any_text_gives_ordered_spans_and_keeps_its_offsets(reader_of, places_knowledge, captions, language, change):
    document = reader_of(places_knowledge)([change(caption) for caption in captions], inLanguage=language)
    text = document.views["transcript"].text
    assert len(document.views["cased"].text) == len(text)
    for name in ("sentences", "names", "entities"):
        spans = document.layers[name].spans
        assert all(0 <= span.begin < span.end <= len(text) for span in spans)
        assert all(left.end <= right.begin for left, right in pairwise(spans))
