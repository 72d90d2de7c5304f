import pytest
from hypothesis import given
from hypothesis import strategies as st

from sidecue_analysis.knowledge import Entity, name_key
from sidecue_analysis.knowledge.names import words
from sidecue_analysis.knowledge.store import in_memory


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Côte d’Ivoire", "cote d ivoire"),
        ("CO\u0302TE D'IVOIRE", "cote d ivoire"),
        ("Łódź", "lodz"),
        ("Gießen", "giessen"),
        ("İstanbul", "istanbul"),
        (" St.  Louis ", "st louis"),
        ("?!", ""),
    ],
)
def test_keys_ignore_case_accents_and_punctuation(name, key):
    assert name_key(name) == key


@given(st.text())
def test_the_words_of_a_text_make_its_key(text):
    assert " ".join(key for _, _, key in words(text)) == name_key(text)


NAMES = ["a", "b", "a b", "a b c", "b c", "c c a b"]
KNOWN = in_memory(Entity(id=name, labels={"en": name.upper()}) for name in NAMES)


@given(st.lists(st.sampled_from("abcd"), max_size=12))
def test_a_scan_finds_what_trying_every_stretch_finds(letters):
    text = " ".join(letters)
    stretches = [(begin, end) for begin in range(0, len(text), 2) for end in range(len(text), begin, -2)]
    expected = [(begin, end, text[begin:end]) for begin, end in stretches if text[begin:end] in NAMES]
    assert [(match.begin, match.end, match.candidates[0].id) for match in KNOWN.scan(text)] == expected


def test_candidates_come_most_popular_first_with_their_spelling():
    knowledge = in_memory(
        [
            Entity(id="Q1", labels={"en": "Mercury (band)"}, popularity=0.2),
            Entity(id="Q2", labels={"en": "Hermes"}, aliases=["MERCURY"], popularity=0.6),
        ]
    )
    found = knowledge.lookup(["mercury", "venus"])
    assert {key: [candidate[:3] for candidate in found[key]] for key in found} == {
        "mercury": [("Q2", "MERCURY", False), ("Q1", "Mercury", True)]
    }
