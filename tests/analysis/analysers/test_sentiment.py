import pytest


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "What a wonderful day. It was a terrible loss. The meal was not good. The train leaves at six."),
        ("de", "Ein wunderbarer Tag. Es war ein schrecklicher Verlust. Das Essen war nicht gut. Der Zug fährt ab."),
        ("es", "Qué día tan maravilloso. Fue una pérdida terrible. La comida no era buena. El tren sale ya."),
        ("fr", "Quelle journée magnifique. Ce fut une perte terrible. Le repas n'était pas bon. Le train part."),
    ],
)
def test_each_sentence_gets_its_mood(spoken, language, text):
    layer = spoken(text, language).document.layers["sentiment"]
    cheerful, sombre, negated, neutral = scores = [span.features["score"] for span in layer.spans]
    assert -1 < sombre < negated < neutral == 0 < cheerful < 1
    assert layer.data["score"] == pytest.approx(sum(scores) / 4, abs=0.001)


def test_a_figure_of_speech_is_not_sombre(spoken):
    assert spoken("The senate killed the bill.").document.layers["sentiment"].spans[0].features["score"] == 0
