from sidecue_analysis.document import Anchor, Layer, Span, View
from sidecue_analysis.store import Item
from sidecue_analysis.store.results import Mentioned, flatten
from sidecue_analysis.transcript import Caption, document_from_captions, document_from_text


def test_each_segment_has_its_own_times_entities_and_mood():
    captions = [Caption(0, 4, "Peru wins.", "Ann"), Caption(10, 14, "Chad floods.", "Bob")]
    document = document_from_captions(captions, {"publisher": {"name": "Wire"}, "inLanguage": "en-GB"})
    document.add(Layer("segments", spans=[Span(0, 11, {"title": "Sport"}), Span(11, 23, {"title": "Weather"})]))
    document.add(Layer("entities", spans=[Span(11, 15, {"id": "Q657", "name": "Chad", "type": "place"})]))
    document.add(Layer("sentiment", spans=[Span(0, 10, {"score": 0.5}), Span(11, 23, {"score": -0.5})]))
    results = flatten(Item("a", "captions"), document)
    assert [(each.title, each.times, each.sentiment, each.speakers, each.entities) for each in results.segments] == [
        ("Sport", (0, 4), "positive", ["Ann"], []),
        ("Weather", (10, 14), "negative", ["Bob"], [Mentioned("Q657", "Chad", "place", 1)]),
    ]
    assert (results.whole.sentiment, results.source, results.language) == ("neutral", "Wire", "en")


def test_a_long_segment_is_cut_between_captions():
    document = document_from_captions([Caption(start, start + 30, "Words.") for start in range(0, 210, 30)])
    assert [each.times for each in flatten(Item("a", "captions"), document).segments] == [
        (0, 90),
        (90, 180),
        (180, 210),
    ]


def test_other_views_are_searched_at_their_own_times():
    document = document_from_captions([Caption(0, 4, "Hello.")])
    document.add(Layer("screen", views=[View("screen", "Ann Lee", [Anchor(0, 7, 2, 3)])]))
    results = flatten(Item("a", "captions"), document)
    assert [(results.text[each.begin : each.end], each.times) for each in results.segments][1] == ("Ann Lee", (2, 3))


def test_features_of_the_wrong_type_are_passed_over():
    document = document_from_text("Peru", {"name": 7, "genre": [None, "News"]})
    for name in ("entities", "keyphrases", "sentiment"):
        document.add(Layer(name, spans=[Span(0, 4, {"id": {}, "phrase": 3, "score": "high"})]))
    results = flatten(Item("a", "text"), document)
    assert (results.title, results.genres, results.whole.entities, results.segments) == ("a", ["News"], [], [])
