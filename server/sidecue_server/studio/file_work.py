"""The work on operators' files that would hold up live sessions, and so is done in a process of its own."""

import io
import re
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from msgspec.json import encode

from sidecue.workspace import Workspace
from sidecue_analysis.knowledge import (
    COLUMNS,
    Entity,
    Knowledge,
    name_key,
    open_knowledge,
    read_glossary,
    without_pictures,
)
from sidecue_analysis.media import probe, read_still
from sidecue_analysis.subtitles import read_subtitles, subtitle_tracks
from sidecue_analysis.transcript import Caption, shifted
from sidecue_core.cues import Cue
from sidecue_core.errors import OptionError, SidecueError, Warn
from sidecue_core.files import write_atomically
from sidecue_core.tables import write_csv
from sidecue_generator.exchange import export_cues, has_guessable_order, read_import, with_safe_order
from sidecue_server.studio.library import Library
from sidecue_server.studio.records import Attachment, FileKind, Track
from sidecue_server.studio.sheets import compare

MAX_MATCHES = 30
MAX_TRACKS = 100
MAX_WARNINGS = 50
THUMBNAIL_PIXELS = 320
SAME_PROGRAMME = 0.3
"""The share of their runs of three words that two versions of one programme's subtitles have in common, at least."""


class FileWork:
    def __init__(self, data: Path, warn: Warn) -> None:
        self._data, self._library, self._warn = data, Library(data), warn

    def inspect(self, kind: FileKind, path: Path, name: str) -> Attachment:
        """Refuse an upload that cannot be used. A glossary is rewritten without its pictures."""
        warnings, duration, size = list[str](), None, path.stat().st_size
        try:
            if kind == "video":
                duration = probe(path).duration
            elif kind == "subtitles":
                read_subtitles(path, warnings.append)
            else:
                read_glossary(path, warnings.append)
                write_atomically(path, without_pictures(path.read_bytes(), name, warnings.append))
        except SidecueError as error:
            raise SidecueError(str(error).replace(str(path), name)) from error
        warnings = [warning.replace(str(path), name) for warning in warnings[:MAX_WARNINGS]]
        return Attachment(name, path.name, size, duration, warnings)

    def is_country(self, typed: str) -> bool:
        workspace = Workspace({"data": self._data, "home": typed, "quick": True}, lambda _: None)
        with closing(workspace.knowledge()) as knowledge:
            try:
                workspace.settings(knowledge)
            except OptionError:
                return False
        return True

    def is_other_programme(self, show: str, subtitles: Path) -> bool:
        """Whether new subtitles have little in common with the words that the show's cues were made for."""
        old, new = _phrases(self._library.jobs.captions(show)), _phrases(read_subtitles(subtitles, lambda _: None))
        return len(old & new) < SAME_PROGRAMME * min(len(old), len(new))

    def tracks(self, video: Path) -> list[Track]:
        found = subtitle_tracks(video)[:MAX_TRACKS]
        return [Track(one.number, one.language, one.title[:60], one.is_partial, one.is_readable) for one in found]

    def write_thumbnail(self, video: Path, path: Path) -> None:
        """An empty file says that the video has no picture."""
        picture, data = read_still(video, THUMBNAIL_PIXELS), io.BytesIO()
        if picture:
            picture.save(data, "JPEG", quality=80)
        write_atomically(path, data.getvalue())

    def read_sheet(self, show: str, path: Path, name: str) -> bytes:
        """What a sheet or a track would change. The editor makes the changes, so that they can be undone."""
        warnings, drafts, shift = list[str](), self._library.drafts, self._library.drafts.shift(show)
        captions = shifted(self._library.jobs.captions(show), shift)
        rows = read_import(path.read_bytes(), name, warnings.append, captions)
        return encode(compare(rows, drafts.entries(show, since=-1)[1], shift, warnings[:MAX_WARNINGS]))

    def guessable(self, cues: list[Cue]) -> dict[str, list[str]]:
        """By id, the options in a safe order for each quiz whose answer a phone could work out from their order."""
        return {cue.id: with_safe_order(cue).body["options"] for cue in has_guessable_order(cues)}

    def write_sheet(self, show: str, suffix: str) -> bytes:
        return export_cues(self._library.drafts.cues(show), suffix)

    def glossary_template(self, show: str) -> bytes:
        """The show's glossary, then a row to fill in for each name that has no entry."""
        held, columns = self._library.path(self._library.get(show), "glossary"), COLUMNS[:-1]
        written = held.read_bytes() if held else write_csv([columns])
        unknown = self._library.jobs.findings(show).unknown
        rows = [[name, "", "" if type == "other" else type, "", ""] for name, type, _ in unknown]
        return written + write_csv(rows).decode("utf-8-sig").encode()

    def find_entities(self, show: str, typed: str) -> bytes:
        """Who goes by a name or an id. In `Paris, Texas`, what follows the comma picks among namesakes."""
        glossary = self._library.path(self._library.get(show), "glossary")
        name, _, place = typed.partition(",")
        with closing(open_knowledge(self._data, lambda _: None, glossary=glossary)) as knowledge:
            keys = list(dict.fromkeys(filter(None, map(name_key, (typed, name)))))
            named = knowledge.lookup(keys)
            ids = [typed.strip(), *(candidate.id for key in keys for candidate in named.get(key, ()))]
            entities = {entity.id: entity for entity in knowledge.get_many(ids).values()}.values()
            found = [{"id": one.id, "name": one.name, "about": _about(knowledge, one)} for one in entities]
        found.sort(key=lambda one: name_key(place) not in name_key(one["about"]))
        return encode(found[:MAX_MATCHES])


def _about(knowledge: Knowledge, entity: Entity) -> str:
    """Enough to tell namesakes apart."""
    around = knowledge.get_many([*entity.items("P131")[:1], *entity.items("P17")[:1]]).values()
    where = ", ".join(dict.fromkeys(one.name for one in around if one.id != entity.id))
    abstract = entity.abstracts.get("en")
    words = entity.description("en") or (abstract.text[:160] if abstract else "")
    size = next((f"Population {claim.amount:,.0f}" for claim in entity.facts("P1082") if claim.amount), "")
    return " · ".join(filter(None, [entity.type.capitalize() * (entity.type != "other"), where, size, words[:200]]))


def _phrases(captions: Iterable[Caption]) -> set[tuple[str, str, str]]:
    words = [word for caption in captions for word in re.findall(r"\w+", caption.text.casefold())]
    return set(zip(words, words[1:], words[2:], strict=False))
