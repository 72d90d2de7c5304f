"""Who speaks each sentence, as far as name captions and portraits tell, and the names of the voices and faces."""

from pathlib import Path

from sidecue_analysis import layers
from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer


def _run(document: Document, context: Context) -> Layer:
    from sidecue_analysis.video import (
        LIKELY,
        SURE,
        Face,
        NameCaption,
        Naming,
        Person,
        Sentence,
        Turn,
        tells_of_stand_in,
    )

    timed, text = document.views[TRANSCRIPT], document.views["cased"].text
    sentences = {
        (span.begin, span.end): Sentence(*times, text[span.begin : span.end], span.speaker)
        for span in document.select(layers.Sentence)
        if (times := timed.times(span.begin, span.end))
    }
    captions = [
        NameCaption(
            shown.start, shown.stop, Person(shown.name, shown.role, shown.id, LIKELY if shown.headline else SURE)
        )
        for shown in document.select(layers.OnScreen)
        if shown.name
    ]
    stand_ins = [
        (shown.start, shown.stop)
        for shown in document.select(layers.OnScreen)
        if tells_of_stand_in(document.views[layers.OnScreen.VIEW].text[shown.begin : shown.end])
    ]
    turns = layers.data_of(document, layers.Voices).turns
    if captions and turns is None:
        context.say(
            "To carry names to a speaker's other turns, install the people extra and run `sidecue model` with `voices`"
        )
    faces = [Face(**track) for track in layers.data_of(document, layers.Faces).tracks]
    voices = None if turns is None else [Turn(*turn) for turn in turns]
    naming = Naming(sentences.values(), captions, voices, faces, stand_ins)
    spans = []
    for (begin, end), sentence in sentences.items():
        if person := naming.speaker(sentence):
            spans.append(layers.Speaker(begin, end, person.name, person.confidence, person.role, person.id))
    names = {
        kind: {str(number): person.name for number, person in named.items()}
        for kind, named in (("voices", naming.voices), ("faces", naming.faces))
    }
    return layers.Speaker.layer(spans, names)


ANALYSER = Analyser(
    name="speakers",
    version="2",
    description=Path(__file__).with_suffix(".ttl"),
    run=_run,
    unavailable=lambda context: None if context.options.get("speakers", True) else "give `speakers`",
)
