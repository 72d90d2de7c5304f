"""What importing a sheet would do to a draft.

A row applies only if it was changed in the sheet: since the studio exported it, or since it was last imported. If its
cue was changed in the studio too, the operator is asked.
"""

from dataclasses import replace
from typing import Literal

from msgspec import Struct
from msgspec.json import decode

from sidecue_core.cues import Cue
from sidecue_generator.exchange import ImportedCue, earlier_version, fingerprint
from sidecue_server.studio.drafts import Entry, aired
from sidecue_server.studio.records import CUE, Edit, Timed, moved

Status = Literal["new", "changed", "conflict", "older"]
"""An `older` row is as it was, while its cue has moved on."""


class Row(Struct):
    """`stamp` is that of the entry that was compared. `own_key` is set if the row was matched by likeness alone."""

    status: Status
    place: str
    key: str
    stamp: int
    edit: Edit
    own_key: str | None = None


class Report(Struct):
    """`absent` has the keys of the cues on air that the sheet leaves out."""

    rows: list[Row]
    same: int
    absent: list[str]
    warnings: list[str]


class _Held(Struct):
    """An entry, with its cue as a sheet would have it. One that the generator has dropped has no cue."""

    stamp: int
    edit: Edit | None
    cue: Cue | None


def compare(imported: list[ImportedCue], entries: list[Entry], shift: float, warnings: list[str]) -> Report:
    held = {entry.key: _held(entry, shift) for entry in entries if entry.key.startswith(CUE)}
    rows, keys, matches = [], set(), _match(imported, held)
    for index, one in enumerate(imported):
        key, is_sure = matches.get(index, (CUE + one.cue.id, True))
        keys.add(key)
        entry, own_key = held.get(key), CUE + one.cue.id if index in matches else None
        if status := _status(one, entry) if is_sure else "conflict":
            rows.append(Row(status, one.place, key, entry.stamp if entry else 0, _edit(one, entry, shift), own_key))
    on_air = {key for key, one in held.items() if one.cue and not (one.edit and one.edit.verdict == "rejected")}
    return Report(rows, len(imported) - len(rows), sorted(on_air - keys), warnings)


def _held(entry: Entry, shift: float) -> _Held:
    edit = decode(entry.edit, type=Edit | None)
    timed = edit or decode(entry.made, type=Timed | None)
    return _Held(entry.stamp, edit, aired(entry.key, timed, shift) if timed else None)


def _match(imported: list[ImportedCue], held: dict[str, _Held]) -> dict[int, tuple[str, bool]]:
    """By its index, the entry of an earlier import that a row continues, and whether that is sure.

    A row with no id gets one from its words, so a mended typo changes it.
    """
    named = {CUE + one.cue.id for one in imported}
    left = {key: one for key, one in held.items() if key.startswith(f"{CUE}sheet-") and one.edit and key not in named}
    known = {key for key, one in held.items() if one.cue}
    rows = {
        n: one for n, one in enumerate(imported) if one.cue.id.startswith("sheet-") and CUE + one.cue.id not in known
    }
    by_content = {one.edit.imported: key for key, one in left.items() if one.edit}
    by_place = {(one.cue.kind, one.cue.start): key for key, one in left.items() if one.cue}

    def reworded(row: ImportedCue) -> str | None:
        earlier = earlier_version(row.cue, (one.cue for one in left.values() if one.cue))
        return CUE + earlier.id if earlier else None

    def unchanged(row: ImportedCue) -> str | None:
        return by_content.get(_content(row.cue))

    def in_its_place(row: ImportedCue) -> str | None:
        return by_place.get((row.cue.kind, row.cue.start)) if row.is_placed else None

    matches: dict[int, tuple[str, bool]] = {}
    for find, is_sure in (unchanged, True), (reworded, True), (in_its_place, False):
        for index, row in rows.items():
            if index not in matches and (key := find(row)) and left.pop(key, None):
                matches[index] = key, is_sure
    return matches


def _status(row: ImportedCue, held: _Held | None) -> Status | None:
    """None for a row that says what the draft says."""
    if held is None or held.cue is None:
        return "older" if held and row.exported_as and not row.is_edited else "new"
    written, current = _content(row.cue), _content(held.cue)
    last_import = held.edit and held.edit.imported
    if written == current:
        return None
    if written == last_import or (row.exported_as and not row.is_edited):
        return "older"
    if held.edit is None:
        return "changed"
    is_as_the_sheet_knew_it = fingerprint(held.cue) == row.exported_as if row.exported_as else current == last_import
    return "changed" if is_as_the_sheet_knew_it and held.edit.verdict != "rejected" else "conflict"


def _edit(row: ImportedCue, held: _Held | None, shift: float) -> Edit:
    cue, unplaced = row.cue, not row.is_placed
    if unplaced and held and held.cue and not (held.edit and held.edit.unplaced):
        cue, unplaced = replace(cue, start=held.cue.start, end=held.cue.start + cue.end - cue.start), False
    cue = moved(cue, -shift)
    verdict: Literal["unfinished", "accepted"] = "unfinished" if unplaced else "accepted"
    return Edit(cue.start, cue.end, cue.body, verdict, imported=_content(row.cue), unplaced=unplaced)


def _content(cue: Cue) -> str:
    """Its fingerprint, whatever its id."""
    return fingerprint(replace(cue, id=""))
