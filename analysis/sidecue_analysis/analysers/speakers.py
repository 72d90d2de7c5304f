"""Who speaks each sentence, as far as name captions and portraits tell, and the names of the voices and faces."""

from dataclasses import asdict
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer, Span


def _run(document: Document, context: Context) -> Layer:
    from sidecue_analysis.video.name_captions import tells_of_stand_in
    from sidecue_analysis.video.naming import LIKELY, SURE, Face, NameCaption, Naming, Person, Sentence, Turn

    layers, timed, text = document.layers, document.views[TRANSCRIPT], document.views["cased"].text
    sentences = {
        (span.begin, span.end): Sentence(*times, text[span.begin : span.end], span.features.get("speaker"))
        for span in layers["sentences"].spans
        if (times := timed.times(span.begin, span.end))
    }
    captions = [
        NameCaption(
            shown["start"],
            shown["end"],
            Person(shown["name"], shown.get("role"), shown.get("id"), LIKELY if shown.get("headline") else SURE),
        )
        for span in layers["onscreen"].spans
        if "name" in (shown := span.features)
    ]
    stand_ins = [
        (span.features["start"], span.features["end"])
        for span in layers["onscreen"].spans
        if tells_of_stand_in(document.views["onscreen"].text[span.begin : span.end])
    ]
    turns = layers.get("voices", Layer("voices")).data.get("turns")
    if captions and turns is None:
        context.say(
            "To carry names to a speaker's other turns, install the people extra and run: sidecue model --voices"
        )
    faces = [Face(**track) for track in layers.get("faces", Layer("faces")).data.get("tracks", ())]
    voices = None if turns is None else [Turn(*turn) for turn in turns]
    naming = Naming(sentences.values(), captions, voices, faces, stand_ins)
    spans = []
    for (begin, end), sentence in sentences.items():
        if person := naming.speaker(sentence):
            features = {key: value for key, value in asdict(person).items() if value}
            spans.append(Span(begin, end, {"speaker": features.pop("name"), **features}))
    names = {
        kind: {str(number): person.name for number, person in named.items()}
        for kind, named in (("voices", naming.voices), ("faces", naming.faces))
    }
    return Layer("speakers", "cased", spans, names)


ANALYSER = Analyser(
    name="speakers",
    version="2",
    description=Path(__file__).with_suffix(".ttl"),
    run=_run,
    unavailable=lambda context: None if context.options.get("speakers", True) else "give --speakers",
)
