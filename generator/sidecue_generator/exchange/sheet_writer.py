"""A cue track as rows: a column for each field that an editor would change, and the rest as JSON under `more`."""

import json
import re
from string import ascii_uppercase

from sidecue_core.cues import Cue
from sidecue_core.track import format_time
from sidecue_generator.exchange.estimates import SLIDER_COLUMNS
from sidecue_generator.exchange.revisions import fingerprint

TEXT_FIELDS = ("title", "text", "question", "explanation", "speaker", "url")
_CELL_CHARACTERS = 32_000  # A spreadsheet cuts a cell at 32,767, and a card's picture is longer.
_MONTH = "(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6}"
_FIGURE = rf"(?=.{{1,30}}$)(?!(?:0|[1-9]\d{{0,10}})$)(?=.*\d)[\W\d]*(?:(?:e|[ap]m|{_MONTH})[\W\d]*)?"
_REWRITTEN = re.compile(rf"(?:{_FIGURE}|true|false)$", re.IGNORECASE)
"""Text that a spreadsheet takes from a CSV file for a value, and saves in its own way: `1.50`, `007` or `4 May`."""
MARKED = re.compile(rf"'+(?:\s*[=+\-@]|{_REWRITTEN.pattern})", re.IGNORECASE)
"""A cell whose apostrophe only keeps it from being a value or a formula."""


def sheet_rows(cues: list[Cue], *, untyped: bool = False) -> list[list[str]]:
    """The header, and a row for each cue. Where cells are `untyped`, text that looks like a value is marked."""
    records = [_marked(_record(cue)) if untyped else _record(cue) for cue in cues]
    used = {column for record in records for column in record}
    options = [f"option {letter}" for letter in ascii_uppercase if letter <= "D" or f"option {letter}" in used]
    overflow = [f"more {part}" for part in range(2, len(used)) if f"more {part}" in used]
    header = ["id", "start", "end", "kind", "title", "text", "question", *options, "answer"]
    header += SLIDER_COLUMNS if "min" in used else ()
    header += ["explanation", "speaker", "url", "v", "exported", "more", *overflow]
    return [header, *([record.get(column, "") for column in header] for record in records)]


def column_width(heading: str) -> int:
    if heading in ("text", "question", "explanation"):
        return 50
    return {"v": 4, "answer": 8, "kind": 9, "start": 13, "end": 13}.get(
        heading, 10 if heading in SLIDER_COLUMNS else 20
    )


def _marked(record: dict[str, str]) -> dict[str, str]:
    texts = (column for column in record if column in ("id", "unit", *TEXT_FIELDS) or column.startswith("option "))
    return record | {column: f"'{record[column]}" for column in texts if _REWRITTEN.match(record[column])}


def _record(cue: Cue) -> dict[str, str]:
    rest = dict(cue.body)
    record = {"id": cue.id, "start": format_time(cue.start), "end": format_time(cue.end), "v": str(rest.pop("v"))}
    record["exported"] = fingerprint(cue)
    if not _fits(cue.id):
        rest["id"] = cue.id
    for field in ("kind", *TEXT_FIELDS):
        if _fits(rest.get(field)) and (field != "kind" or cue.kind.islower()):
            record[field] = rest.pop(field)
    if cue.kind in ("quiz", "multi", "poll") and all(map(_fits, rest["options"])):
        record |= {f"option {ascii_uppercase[index]}": option for index, option in enumerate(rest.pop("options"))}
        if cue.kind == "quiz":
            record["answer"] = ascii_uppercase[rest.pop("answer")]
        elif cue.kind == "multi":
            record["answer"] = ", ".join(ascii_uppercase[index] for index in rest.pop("answers"))
    if cue.kind == "estimate":
        record |= {field: str(rest.pop(field)) for field in ("min", "max", "step", "answer", "tolerance")}
        if _fits(rest.get("unit")):
            record["unit"] = rest.pop("unit")
    more = json.dumps(rest, separators=(",", ":")) if rest else ""
    if len(more) > _CELL_CHARACTERS:
        more = more.replace(" ", "\\u0020")  # A space at the edge of a cell would be trimmed.
    for part, offset in enumerate(range(0, len(more), _CELL_CHARACTERS), 1):
        record["more" if part == 1 else f"more {part}"] = more[offset : offset + _CELL_CHARACTERS]
    return record


def _fits(value: object) -> bool:
    """Whether a cell gives this value back exactly."""
    if not isinstance(value, str) or value != value.strip() or not 0 < len(value) <= _CELL_CHARACTERS // 2:
        return False
    return not MARKED.match(value) and not any(char < " " and char != "\n" for char in value)
