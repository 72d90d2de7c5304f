"""Joining the programme's words about something to the knowledge's summary and picture of it."""

from msgspec.structs import replace

from sidecue_analysis.knowledge import Entity
from sidecue_analysis.lang import Language
from sidecue_analysis.text import tokenize
from sidecue_core.cues import Card, Source
from sidecue_generator import about
from sidecue_generator.reference import OCCUPATION, OFFICE, Reference

LONGEST = 380
"""In characters. A card with more than this is not read at a glance."""
_ROOT = 6
"""In letters. "Geologist" and "geology" agree."""


def roots(text: str, language: Language) -> set[str]:
    return {token.stem[:_ROOT] for token in tokenize(text, language) if token.stem}


def known_words(reference: Reference, entity: Entity, language: Language) -> set[str]:
    """Return the roots of all that the knowledge says of an entity, without those of its name."""
    abstract = entity.abstracts.get(language.code)
    posts = [one.label(language.code) for kind in (OCCUPATION, OFFICE) for one, _ in reference.items(entity, kind)]
    texts = [entity.description(language.code), abstract.text[:1500] if abstract else None, *posts]
    return roots(" ".join(filter(None, texts)), language) - roots(entity.name, language)


def joined(own: Card, known: Card, source: Source) -> Card:
    """Return the knowledge's card, opened by the programme's words."""
    text = f"{own.text} {known.text}"
    repeats = own.text.lower().rstrip(".") in known.text.lower() and len(known.text) < len(own.text) + 20
    return replace(
        known,
        text=own.text if repeats or len(text) > LONGEST else text,
        source=about.credit([known.source, source] if known.source else [source]),
        evidence=own.evidence,
        confidence=own.confidence,
        origin=own.origin,
    )
