import pytest

WORDS = "The tide waits for nobody on this coast"


def quotes(show):
    return [
        (show.text[span.begin : span.end].strip(".,"), span.features["speaker"])
        for span in show.document.layers["quotes"].spans
    ]


@pytest.mark.parametrize(
    "text",
    [
        'Fiona Maxwell said: "{}."',
        "The harbour master Fiona Maxwell once wrote, “{}.”",
        'Fiona Maxwell, a marine biologist, said: "{}."',
        'Fiona Maxwell of the Institute for Marine Research said: "{}."',
        'Fiona Maxwell from Morgan Stanley said: "{}."',
        'Fiona Maxwell, of Greenpeace, said: "{}."',
        '"{}," Fiona Maxwell of Greenpeace said.',
        '"{}," said Fiona Maxwell.',
        "'{},' Fiona Maxwell said.",
        'As Fiona Maxwell put it, "{}."',
        'Fiona Maxwell runs the harbour. Maxwell said: "{}."',
        "FIONA MAXWELL: {}.",
    ],
)
def test_a_quote_has_its_speaker(spoken, text):
    assert quotes(spoken(text.format(WORDS))) == [(WORDS, "Fiona Maxwell")]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Anna Berger sagte: „{}.“"),
        ("de", "„{}“, sagte Anna Berger."),
        ("es", "Anna Berger dijo: «{}»."),
        ("fr", "Anna Berger a déclaré : « {} »."),
    ],
)
def test_other_languages(spoken, language, text):
    words = {"de": "Das Meer wartet nicht", "es": "El mar no espera", "fr": "La mer n'attend pas"}[language]
    assert quotes(spoken(text.format(words), language)) == [(words, "Anna Berger")]


@pytest.mark.parametrize(
    "text",
    [
        'Fiona Maxwell of Greenpeace left, and a diver said: "{}."',
        'A friend of Fiona Maxwell said: "{}."',
        'Daniel Okafor and Fiona Maxwell said: "{}."',
        'A friend of Fiona Maxwell, a pilot, said: "{}."',
        'With Fiona Maxwell, the pilot, smiling, said: "{}."',
        'Fiona Maxwell never said: "{}."',
        'Nobody believes that Fiona Maxwell said: "{}."',
        'Perhaps Fiona Maxwell said: "{}."',
        'He told Fiona Maxwell: "{}."',
        'Fiona Maxwell met the pilot. She said: "{}."',
        '"{}," said Fiona Maxwell\'s brother.',
        '"{}," said a friend of Fiona Maxwell.',
        'The sign reads "{}." Fiona Maxwell said nothing.',
        'Fiona Maxwell and Peter Maxwell sail together. Maxwell said: "{}."',
        "NARRATOR: {}.",
    ],
)
def test_a_doubtful_speaker_gives_no_quote(spoken, text):
    assert quotes(spoken(text.format(WORDS))) == []


def test_a_quote_does_not_run_on_into_a_voice_with_no_label(spoken):
    unstopped = "FIONA MAXWELL: The tide has turned now|Okafor threw himself into a string of new projects."
    assert all("Okafor" not in text for text, _ in quotes(spoken(unstopped)))
    assert quotes(spoken("FIONA MAXWELL: The tide waits for nobody|on this coast.")) == [(WORDS, "Fiona Maxwell")]
