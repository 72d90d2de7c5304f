"""A glossary's pictures on their way to another machine, which must open no file that the glossary names."""

import base64
from collections.abc import Mapping
from pathlib import Path

import msgspec

from sidecue_analysis.knowledge.entity import Entity
from sidecue_analysis.knowledge.glossary import read_glossary
from sidecue_analysis.knowledge.pictures import MAX_PICTURE_BYTES, is_url, shrink
from sidecue_core.errors import SidecueError, Warn
from sidecue_core.files import read_bytes


def pictures_to_send(glossary: Path, most: int, warn: Warn) -> dict[str, bytes]:
    """The glossary's picture files, shrunk, by the names of their entries."""
    entries = read_glossary(glossary, lambda _: None).entries  # The other machine tells of the rows' faults.
    files = {entry.name: Path(entry.image) for entry in entries if entry.image and not is_url(entry.image)}
    if len(files) > most:
        raise SidecueError(f"it has {len(files):,} pictures, and the limit is {most}", file=glossary)
    pictures = {}
    for name, path in files.items():
        try:
            pictures[name] = base64.b64decode(shrink(read_bytes(path, MAX_PICTURE_BYTES)).partition(",")[2])
        except (SidecueError, ValueError) as error:
            warn(f"{path}: {getattr(error, 'cause', error)}")
    return pictures


def with_sent_picture(entry: Entity, pictures: Mapping[str, bytes], warn: Warn) -> Entity:
    image = None
    if entry.name in pictures:
        try:
            image = shrink(pictures[entry.name])
        except ValueError as error:
            warn(f"{entry.name} has no picture: {error}")
    elif entry.image:
        warn(f"{entry.name} has no picture: none was sent with the glossary")
    return msgspec.structs.replace(entry, image=image)
