from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sidecue_generator.programme import MAKERS

PENGUINS = (
    "Emperor penguins gather on the sea ice of Antarctica. Emperor penguins can dive to a depth of 500 metres. "
    "The male keeps the egg warm for 64 days. The penguins huddle together and take turns in the middle. "
)
REEF = (
    "The coral reef stretches along the coast of Australia. Coral is built by tiny animals. "
    "The coral reef shelters 1,500 species of fish. The reef became a marine park in 1975. "
)
WEATHER = "And now the weather. Tomorrow will be bright and dry. The wind turns to the west by the evening."


@pytest.mark.parametrize("case", [str, str.upper])
def test_topics_are_cut_and_titled(spoken, case):
    show = spoken(case(PENGUINS + REEF + WEATHER))
    found = [
        (show.text[span.begin : span.end], span.features["title"]) for span in show.document.layers["segments"].spans
    ]
    assert [text.lower() for text, _ in found] == [PENGUINS.lower(), REEF.lower(), WEATHER.lower()]
    assert [title.lower() for _, title in found] == ["emperor penguins", "coral reef", "weather"]


def test_talk_about_nothing_has_no_title(spoken):
    show = spoken("Well, that is a good thing. People say things like that. It is a really good thing, I think.")
    assert [span.features["title"] for span in show.document.layers["segments"].spans] == [""]


def test_the_top_keyphrase_is_what_the_text_returns_to(spoken):
    spans = spoken(PENGUINS).document.layers["keyphrases"].spans
    assert max(spans, key=lambda span: span.features["score"]).features == {"phrase": "emperor penguins", "score": 1}
    assert not {"dive", "keeps", "the"} & {span.features["phrase"] for span in spans}


PIECES = """
the a of in and he she said killed called Fiona Maxwell Kenya Nairobi İ ß 1932 3 12.5 1,200 ² ٣ twenty million %
$ metres May " “ » ' , . . ? : - ... [MUSIC] (laughs) ♪ | l' de was opened dogs has finally,
"""


@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES.split()), max_size=30), st.sampled_from(["en", "en", "de", "es", "fr", "it"]))
def test_any_text_is_tiled_and_can_be_made_into_cues(spoken, pieces, language):
    show = spoken(" ".join(pieces), language)
    if segments := show.document.layers["segments"].spans:
        assert (segments[0].begin, segments[-1].end) == (0, len(show.text))
    assert all(one.end == other.begin for one, other in pairwise(segments))
    for layer in "tragedy", "dates":
        assert all(one.end <= other.begin for one, other in pairwise(show.document.layers[layer].spans))
    for makers in MAKERS.values():
        assert all(one.body.evidence.text in show.text for make in makers for one in make(show))
