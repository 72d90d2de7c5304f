import pytest


@pytest.fixture
def show_of():
    """A show that names the given entities a minute apart, already linked."""
    from sidecue_analysis.document import Layer, Span
    from sidecue_analysis.transcript import Caption, document_from_captions
    from sidecue_generator import Settings, Show

    def make(knowledge, *ids, language="en", **settings):
        entities = [knowledge.get(f"iso3166:{id}" if len(id) == 2 and id.isalpha() else id) for id in ids]
        captions = [Caption(60 * index, 60 * index + 2, one.name) for index, one in enumerate(entities)]
        document = document_from_captions(captions, {"inLanguage": language})
        spans = zip(document.layers["transcript"].spans, entities, strict=True)
        linked = [
            Span(span.begin, span.end, {"id": one.id, "name": one.name, "type": one.type, "confidence": 0.9})
            for span, one in spans
        ]
        document.add(Layer("entities", spans=linked))
        return Show(document, knowledge, Settings(**settings), pytest.fail)

    return make


@pytest.fixture
def offers(show_of):
    """What is on offer about some entities: a list of bodies for each family."""
    from collections import defaultdict

    from sidecue_generator import make_candidates

    def make(knowledge, *ids, **settings):
        families = defaultdict(dict)
        show = show_of(knowledge, *ids, **settings)
        show.document.metadata["name"] = show.text  # Questions are only about what a show is about.
        for one in make_candidates(show):
            families[one.family].setdefault(one.id, one.body)
        return defaultdict(list, {family: list(bodies.values()) for family, bodies in families.items()})

    return make
