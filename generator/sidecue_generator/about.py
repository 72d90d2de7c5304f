"""How a cue names what it is about, and credits where its facts come from."""

from collections.abc import Iterable

from sidecue_analysis.knowledge import Entity
from sidecue_core import cues


def entity(entry: Entity, language: str) -> cues.Entity:
    return cues.Entity(entry.id, entry.label(language) or entry.name, entry.type, list(entry.same_as))


def credit(sources: Iterable[cues.Source]) -> cues.Source:
    """One credit for all the sources, which links to the first."""
    listed = list(sources)
    names = dict.fromkeys(source.name for source in listed)
    licences = dict.fromkeys(source.licence for source in listed if source.licence)
    return cues.Source(", ".join(names), listed[0].url, ", ".join(licences) or None)
