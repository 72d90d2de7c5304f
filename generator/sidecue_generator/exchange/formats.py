"""Picks the reader from a file's content, and the writer from its suffix."""

import re

from sidecue_core.cues import Cue
from sidecue_core.errors import SidecueError, Warn
from sidecue_core.files import MIB, decode_text
from sidecue_core.tables import write_csv, write_xlsx
from sidecue_core.track import MAX_CUES, MAX_TRACK_BYTES, read_track, write_track
from sidecue_generator.exchange.eumssi import is_eumssi, read_eumssi
from sidecue_generator.exchange.sheet_reader import read_sheet
from sidecue_generator.exchange.sheet_writer import column_width, sheet_rows

MAX_BYTES = MAX_TRACK_BYTES
SUFFIXES = (".vtt", ".csv", ".xlsx")


def import_cues(data: bytes, name: str, warn: Warn) -> list[Cue]:
    """Valid cues, in order of their start, from a cue track, an EUMSSI track, or a sheet in CSV or XLSX."""
    if len(data) > MAX_BYTES:
        raise SidecueError(f"larger than the limit of {MAX_BYTES // MIB} MiB", file=name)
    if name.lower().endswith(".vtt") or re.match(rb"(\xef\xbb\xbf)?WEBVTT", data):
        text = decode_text(data, name)
        cues = read_eumssi(text, name, warn) if is_eumssi(text) else read_track(text, name)
    else:
        cues = read_sheet(data, name, warn)
    if len(cues) > MAX_CUES:
        raise SidecueError(f"more than the limit of {MAX_CUES:,} cues", file=name)
    return sorted(cues, key=lambda cue: cue.start)


def export_cues(cues: list[Cue], suffix: str) -> bytes:
    """The file for one of SUFFIXES. `import_cues` gives the same cues back."""
    if suffix == ".vtt":
        return write_track(cues).encode()
    rows = sheet_rows(cues)
    return write_csv(rows) if suffix == ".csv" else write_xlsx(rows, "Cues", list(map(column_width, rows[0])))
