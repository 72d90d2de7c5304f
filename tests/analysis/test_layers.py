import msgspec

from sidecue_analysis import Document, Layer, Span, layers


def test_typed_spans_are_stored_as_plain_features_and_read_back():
    shown = layers.OnScreen(0, 8, start=1.0, stop=4.0, name="Ada King")
    document = Document()
    document.add(layers.OnScreen.layer([shown]))
    assert document.layers["onscreen"].spans == [Span(0, 8, {"start": 1.0, "end": 4.0, "name": "Ada King"})]
    assert document.select(layers.OnScreen) == [shown]
    assert msgspec.json.decode(msgspec.json.encode(document), type=Document).select(layers.OnScreen).at(3) == shown


def test_an_outside_analysers_layer_is_read_with_features_of_its_own():
    document = Document()
    assert not document.has(layers.Name)
    assert document.select(layers.Name) == []
    document.add(Layer("names", spans=[Span(0, 3, {"type": "person", "gender": "f"}), Span(5, 9, {"type": "place"})]))
    assert document.select(layers.Name).covered(0, 6) == [layers.Name(0, 3, "person")]
