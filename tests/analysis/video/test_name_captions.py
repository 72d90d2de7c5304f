import pytest

from sidecue_analysis.knowledge import open_knowledge
from sidecue_analysis.video.name_captions import Named, read_caption, tells_of_stand_in
from tests.support.needs import ROOT


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Helen Marsh\nHarbour master", Named("Helen Marsh", "Harbour master")),
        ("HELEN MARSH", Named("Helen Marsh")),
        ("FIONA MCALLISTER | Vet", Named("Fiona McAllister", "Vet")),
        ("Tom Baker, farmer", Named("Tom Baker", "farmer")),
        ("Dr. Anna van der Berg\nUniversity of Leeds", Named("Dr. Anna van der Berg", "University of Leeds")),
        ("Oluwaseun Adebayo\nEngineer", Named("Oluwaseun Adebayo", "Engineer")),
        ("Seán O'Connor (Fisherman)", Named("Seán O'Connor", "Fisherman")),
        ("SENATOR OKAFOR SPEAKS ON TRADE\n3 MAY 2019", Named("Senator Okafor", headline=True)),
    ],
)
def test_a_name_caption_gives_the_name_and_the_role(places_knowledge, lines, expected):
    assert read_caption(lines.split("\n"), places_knowledge, "en") == expected


@pytest.mark.parametrize(
    "lines",
    [
        "BREAKING NEWS\nStorm closes roads",
        "SENATOR OKAFOR VISITS KENYA",
        "HELEN MARSH RESIGNS",
        "PRESIDENT RESIGNS",
        "POLICE STATEMENT ON FLOODS",
        "Buenos Aires\nArgentina",
        "Santa Monica\nCalifornia",
        "Victoria Station\nLondon",
        "George Washington University\nLibrary",
        "Helen Marsh\n1921–2004",
        "Helen Marsh\nMissing since Tuesday",
        "Directed by\nHelen Marsh",
        "Helen Marsh\nTom Baker",
        "Thank you, Helen Marsh.",
        "Helen Marsh.",
        "Market Update\nLive",
        "Manchester United\nFull time",
        "Grace Period\nExplained",
        "Helen",
    ],
)
def test_other_text_names_nobody(places_knowledge, lines):
    assert read_caption(lines.split("\n"), places_knowledge, "en") is None


def test_the_glossary_says_who_is_a_person(places_data, tmp_path):
    knowledge = open_knowledge(tmp_path / "data", print, glossary=ROOT / "sample_media/glossary.csv")
    assert read_caption(["MORIONDO"], knowledge, "en") == Named("Angelo Moriondo", id="glossary:angelo-moriondo")
    assert read_caption(["Arabica Coffee", "Grower"], knowledge, "en") is None
    knowledge.close()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("VOICE OF TRANSLATOR", True),
        ("Helen Marsh\nSpeaking through an interpreter", True),
        ("Helen Marsh (translated)", True),
        ("Actor’s voice", True),
        ("Simultanübersetzung", True),
        ("Voix de l’interprète", True),
        ("Traducción simultánea", True),
        ("Helen Marsh\nCourt interpreter", False),
        ("Lost in translation", False),
        ("Spoken by six million people", False),
    ],
)
def test_a_notice_that_somebody_else_is_heard(text, expected):
    assert tells_of_stand_in(text) == expected
