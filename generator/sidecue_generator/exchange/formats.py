"""Picks the reader from a file's content, and the writer from its suffix."""

import re
from collections.abc import Sequence

from sidecue_analysis.transcript import Caption
from sidecue_core.cues import Cue
from sidecue_core.errors import SidecueError, Warn
from sidecue_core.files import MIB, decode_text
from sidecue_core.tables import write_csv, write_xlsx
from sidecue_core.track import MAX_CUES, MAX_TRACK_BYTES, read_track, write_track
from sidecue_generator.exchange.eumssi import is_eumssi, read_eumssi
from sidecue_generator.exchange.placing import place_questions
from sidecue_generator.exchange.revisions import ImportedCue
from sidecue_generator.exchange.sheet_reader import read_sheet
from sidecue_generator.exchange.sheet_writer import column_width, sheet_rows

MAX_BYTES = MAX_TRACK_BYTES
SUFFIXES = (".vtt", ".csv", ".xlsx")
_ROWS_NAMED = 10


def read_import(data: bytes, name: str, warn: Warn, captions: Sequence[Caption] = ()) -> list[ImportedCue]:
    """Valid cues, in the file's order, from a cue track, an EUMSSI track, or a sheet in CSV or XLSX.

    A question with no start is placed after the passage of `captions` that answers it, if there is one.
    """
    if len(data) > MAX_BYTES:
        raise SidecueError(f"larger than the limit of {MAX_BYTES // MIB} MiB", file=name)
    if name.lower().endswith(".vtt") or re.match(rb"(\xef\xbb\xbf)?WEBVTT", data):
        text = decode_text(data, name)
        rows = list(map(ImportedCue, read_eumssi(text, name, warn) if is_eumssi(text) else read_track(text, name)))
    else:
        rows = read_sheet(data, name, warn)
    if len(rows) > MAX_CUES:
        raise SidecueError(f"more than the limit of {MAX_CUES:,} cues", file=name)
    return place_questions(rows, captions)


def import_cues(data: bytes, name: str, warn: Warn, captions: Sequence[Caption] = ()) -> list[Cue]:
    """The cues of `read_import`, in order of their start. A question that has no start is an error."""
    rows = read_import(data, name, warn, captions)
    if waiting := [row.place for row in rows if not row.is_placed]:
        place = ", ".join(waiting[:_ROWS_NAMED]) + (" and more" if len(waiting) > _ROWS_NAMED else "")
        remedy = "write a time like 1:05 in a column headed Start"
        if captions:
            raise SidecueError(f"no passage of the subtitles gives the answer; {remedy}", file=name, place=place)
        cause = f"expected a start; give the show's `subtitles` to place each question after its answer, or {remedy}"
        raise SidecueError(cause, file=name, place=place)
    return sorted((row.cue for row in rows), key=lambda cue: cue.start)


def export_cues(cues: list[Cue], suffix: str) -> bytes:
    """The file for one of SUFFIXES. `import_cues` gives the same cues back."""
    if suffix == ".vtt":
        return write_track(cues).encode()
    rows = sheet_rows(cues, untyped=suffix == ".csv")
    return write_csv(rows) if suffix == ".csv" else write_xlsx(rows, "Cues", list(map(column_width, rows[0])))
