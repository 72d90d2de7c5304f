import os
import re
from pathlib import Path

import pytest

from tests.support.needs import need


class Reader:
    """Analyses a text, or captions two seconds apart, up to a layer."""

    def __init__(self, knowledge, data, **options):
        from sidecue_analysis.analyser import Context

        self.warnings = []
        self.knowledge = knowledge
        self.context = Context(knowledge=knowledge, data=data, warn=self.warnings.append, options=options)

    def __call__(self, source, layer="entities", **metadata):
        from sidecue_analysis.pipeline import Goal, analyse
        from sidecue_analysis.transcript import Caption, document_from_captions, document_from_text

        if isinstance(source, str):
            document = document_from_text(source, metadata)
        else:
            timed = (Caption(2 * at, 2 * at + 2, one) if isinstance(one, str) else one for at, one in enumerate(source))
            document = document_from_captions(timed, metadata)
        analyse(document, Goal((layer,)), self.context)
        return document

    def spans(self, source, layer, feature=None):
        document = self(source, layer)
        text, spans = document.views["cased"].text, document.layers[layer].spans
        return [
            (text[one.begin : one.end], one.features[feature]) if feature else text[one.begin : one.end]
            for one in spans
        ]

    def check(self, marked, change=str):
        """Only what is in brackets is linked. After a bar stands a word of its name, description, region or country."""
        text, expected = "", []
        for part in re.finditer(r"\[([^]|]+)\|?([^]]*)\]|[^[]+", marked):
            if part[1]:
                expected.append((len(text), len(text) + len(part[1]), part[2]))
            text += part[1] or part[0]
        spans = [span for span in self(change(text)).layers["entities"].spans if "adjective" not in span.features]
        assert [text[span.begin : span.end] for span in spans] == [text[begin:end] for begin, end, _ in expected]
        for span, (_, _, word) in zip(spans, expected, strict=True):
            entity = self.knowledge.get(span.features["id"])
            around = self.knowledge.get_many([*entity.items("P131"), *entity.items("P17")]).values()
            assert word in " ".join(
                [entity.name, entity.type, entity.description("en") or "", *(one.name for one in around)]
            )


@pytest.fixture(scope="session")
def reader_of(tmp_path_factory):
    data = tmp_path_factory.mktemp("linking")
    return lambda knowledge, **options: Reader(knowledge, data, **options)


@pytest.fixture
def read_places(reader_of, places_knowledge):
    return reader_of(places_knowledge)


@pytest.fixture
def read_full(reader_of, full_knowledge):
    return reader_of(full_knowledge)


@pytest.fixture(scope="session")
def ner_model():
    folder = os.environ.get("SIDECUE_TEST_NER_MODEL", "")
    need(folder and Path(folder).is_dir(), "run `sidecue model -o DIR` and set SIDECUE_TEST_NER_MODEL to DIR")
    return folder
