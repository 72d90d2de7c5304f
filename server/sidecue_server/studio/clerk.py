"""The work on operators' files that would hold up live sessions, and so is done in a process of its own."""

from contextlib import closing
from pathlib import Path

from msgspec.json import encode

from sidecue_analysis.knowledge import Entity, Knowledge, name_key, open_knowledge
from sidecue_analysis.knowledge.glossary import COLUMNS, read_glossary, without_pictures
from sidecue_analysis.media import probe
from sidecue_analysis.subtitles import read_subtitles
from sidecue_core.errors import SidecueError, Warn
from sidecue_core.files import write_atomically
from sidecue_core.tables import write_csv
from sidecue_generator.exchange import export_cues, import_cues
from sidecue_server.studio.library import Library
from sidecue_server.studio.records import CUE, Attachment, Edit, Role, moved

MAX_MATCHES = 30
MAX_WARNINGS = 50


class Clerk:
    def __init__(self, data: Path, warn: Warn) -> None:
        self._data, self._library, self._warn = data, Library(data), warn

    def inspect(self, role: Role, path: Path, name: str) -> Attachment:
        """Refuse an upload that cannot be used. A glossary is rewritten without its pictures."""
        warnings, duration, size = list[str](), None, path.stat().st_size
        try:
            if role == "video":
                duration = probe(path).duration
            elif role == "subtitles":
                read_subtitles(path, warnings.append)
            else:
                read_glossary(path, warnings.append)
                write_atomically(path, without_pictures(path.read_bytes(), name, warnings.append))
        except SidecueError as error:
            raise SidecueError(str(error).replace(str(path), name)) from error
        warnings = [warning.replace(str(path), name) for warning in warnings[:MAX_WARNINGS]]
        return Attachment(name, path.name, size, duration, warnings)

    def read_sheet(self, show: str, path: Path, name: str) -> bytes:
        """The edits that a sheet or a track asks for. The editor makes them, so that they can be undone."""
        warnings = list[str]()
        cues = import_cues(path.read_bytes(), name, warnings.append)
        held, shift = {cue.id: cue for cue in self._library.drafts.cues(show)}, self._library.drafts.shift(show)
        differing = [moved(cue, -shift) for cue in cues if held.get(cue.id) != cue]
        return encode(
            {
                "edits": {CUE + cue.id: Edit(cue.start, cue.end, cue.body, "accepted") for cue in differing},
                "same": len(cues) - len(differing),
                "absent": sorted(CUE + id for id in held.keys() - {cue.id for cue in cues}),
                "warnings": warnings[:MAX_WARNINGS],
            }
        )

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
