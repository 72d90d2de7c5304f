"""Rows to cues: an exported track, or an editor's own question sheet."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import islice, pairwise
from typing import Any

import msgspec
from msgspec.structs import replace

from sidecue_core.cues import FORMAT_VERSION, KINDS, QUESTION_KINDS, Body, Cue, validate_cue
from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.tables import Row, fold, read_table
from sidecue_core.track import MAX_CUES, format_time
from sidecue_generator.exchange.answers import is_quiz_template, numbered, options_and_answer
from sidecue_generator.exchange.estimates import SLIDER_COLUMNS, slider_and_answer
from sidecue_generator.exchange.headings import column_of, settle
from sidecue_generator.exchange.revisions import ImportedCue
from sidecue_generator.exchange.sheet_writer import MARKED, TEXT_FIELDS
from sidecue_generator.exchange.times import ambiguous_start, read_span

DEFAULT_SECONDS = 15
_TEMPLATE_SECONDS = 30  # What Quizizz allows when the time is left empty.
_ONE_PLACE_ROWS = 6
_FAULTS_SHOWN = 20
_LEAST_SECONDS = 5
_UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_PART_OF_A_CUE = re.compile(r"\?$|^\d+:|(?:[,;|\t][^,;|\t]*){3}")  # Or a whole row, with another separator.
_NUMBERING = re.compile(r"(?:q|question|#)? ?\d{1,3}[.)]?", re.IGNORECASE)
_KIND_NAMES = dict.fromkeys(["question", "multiple choice", "true false", "true or false"], "quiz")
_KIND_NAMES |= {"survey": "poll", "vote": "poll", "info": "card", "slider": "estimate", "number": "estimate"}
_KIND_NAMES |= dict.fromkeys(["checkbox", "checkboxes", "multi select", "multiple select", "multiple answers"], "multi")
_TYPED_ANSWER_KINDS = ("fill in the blank", "fill in the blanks", "open ended", "draw")


def read_sheet(data: bytes, name: str, warn: Warn) -> list[ImportedCue]:
    """Every row as a cue. If any row is bad or ambiguous, one error names them all."""
    rows = list(_cue_rows(data, name, warn))
    if len(rows) > MAX_CUES:
        raise SidecueError(f"more than the limit of {MAX_CUES:,} cues", file=name)
    if ambiguous := ambiguous_start(rows):
        cause = f"{ambiguous.get('start')} could be seconds, or minutes and seconds; write times like 1:05"
        raise SidecueError(f"{cause}, or head the column 'start (seconds)'", file=name, place=ambiguous.place)
    cues: dict[str, Cue] = {}
    imported, typed, faults = [], [], []
    for row in rows:
        try:
            cue = _cue(row, cues)
            validate_cue(cue)
            if cues.setdefault(cue.id, cue) is not cue:
                raise SidecueError(f"an earlier row has the id {cue.id!r}")
            imported.append(ImportedCue(cue, row.place, row.get("exported") or None, bool(row.get("start"))))
            if row.get("start") and not row.get("v"):
                typed.append((cue, row.place))
        except SidecueError as error:
            faults.append(SidecueError(error.cause, place=row.place))
    if faults:
        raise _as_one(faults, name)
    if not cues:
        warn(locate("no rows under the header", file=name))
    for place, oddity in islice(_oddities(sorted(typed, key=lambda pair: pair[0].start)), _FAULTS_SHOWN):
        warn(locate(oddity, file=name, place=place))
    places = [cue.body["answer"] for cue in cues.values() if cue.kind == "quiz"]
    if len(places) >= _ONE_PLACE_ROWS and len(set(places)) == 1:
        cause = f"the right answer is option {places[0] + 1} every time, and phones show options in the sheet's order"
        warn(locate(cause, file=name))
    return imported


def _cue_rows(data: bytes, name: str, warn: Warn) -> Iterator[Row]:
    """The rows that are meant as cues, tidied."""
    for row in read_table(data, name, column_of, ("question|title|text|kind",), warn, settle):
        if _is_part_of_template(row):
            continue
        if fold(row.get("kind")) in _TYPED_ANSWER_KINDS and not row.get("v"):
            cause = f"left out {row.get('question')[:60]!r}: phones cannot ask a question of the type {row.get('kind')}"
            warn(locate(cause, file=name, place=row.place))
        elif title := _title(row):
            warn(locate(f"{title[:60]!r} stands alone, so it is taken for a title", file=name, place=row.place))
        else:
            yield _unmarked(row) if row.get("v") else _tidied(row)


def _as_one(faults: list[SidecueError], name: str) -> SidecueError:
    if len(faults) == 1:
        return SidecueError(faults[0].cause, file=name, place=faults[0].place)
    listed = "".join(f"\n  {fault}" for fault in faults[:_FAULTS_SHOWN])
    return SidecueError(f"{len(faults)} rows cannot be used:{listed}", file=name)


def unused_id(prefix: str, text: str, taken: Collection[str]) -> str:
    """An id that depends on a cue's words alone, so that it stays when the cue is imported again."""
    digest = hashlib.sha256(text.encode(errors="replace"))
    while (candidate := f"{prefix}-{digest.hexdigest()[:8]}") in taken:
        digest.update(str(len(taken)).encode())
    return candidate


def _is_part_of_template(row: Row) -> bool:
    """Quizizz's row of instructions, or a row left blank but for a template's default time and type."""
    filled = {column for column in row.text if row.get(column)}
    return is_quiz_template(row) and (filled <= {"duration", "kind"} or row.get("question").endswith("(required)"))


def _title(row: Row) -> str | None:
    """The words of a row such as `Round 2`, or a note at the foot: one cell, which is neither time nor question."""
    text, *others = filter(None, map(row.get, row.text))
    return text if not others and re.search(r"[^\W\d_]{3}", text) and not _PART_OF_A_CUE.search(text) else None


def _unmarked(row: Row) -> Row:
    """Without the apostrophes of our own CSV export. A spreadsheet keeps them in any format, or doubles them."""
    if not row.get("exported"):
        return row
    marked = (column for column, text in row.text.items() if MARKED.match(text) and not column.startswith("more"))
    return replace(row, text=row.text | {column: row.text[column].lstrip("'") for column in marked})


def _tidied(row: Row) -> Row:
    """Typed and pasted text, with ordinary single spaces and nothing that cannot be seen."""
    clean = {column: unicodedata.normalize("NFC", _UNSEEN.sub("", text)) for column, text in row.text.items()}
    return replace(row, text={column: re.sub(r"[^\S\n]+", " ", text) for column, text in clean.items()})


def _oddities(typed: list[tuple[Cue, str]]) -> Iterator[tuple[str, str]]:
    """What is valid, yet unlikely to be meant, among an editor's cues in order of time."""
    if typed and typed[-1][0].start >= 3600:
        if all(cue.start % 60 == 0 for cue, _ in typed):
            yield typed[-1][1], "every time is a whole minute; check that the spreadsheet did not take 1:05 for hours"
        elif (first := typed[0][0].start) >= 3600:
            yield typed[0][1], f"the first cue is at {format_time(first)}; times count from the start of the video"
    questions = [(cue, place) for cue, place in typed if cue.kind in QUESTION_KINDS]
    for cue, place in questions:
        if (seconds := round(cue.end - cue.start, 3)) < _LEAST_SECONDS:
            yield place, f"the question is open for only {seconds:g} s"
    for (earlier, where), (later, place) in pairwise(questions):
        if later.start < earlier.end:
            yield place, f"the question opens before the one on {where} has closed"


def _typed_kind(written: str) -> str:
    kind = _KIND_NAMES.get(fold(written), written)
    if kind and kind not in KINDS:
        raise SidecueError(f"expected a kind ({', '.join(KINDS)}), got {kind[:40]!r}")
    return kind


def _find_question(row: Row, body: dict[str, Any]) -> None:
    """Take the text for the question, where that column is empty or only numbers the rows."""
    is_numbered = _NUMBERING.fullmatch(row.get("question"))
    if is_numbered and "text" not in body:
        raise SidecueError(f"the question {row.get('question')!r} is only a number; write its words there")
    is_untitled = not body.keys() & {"question", "title"} and row.get("answer")
    if "text" in body and (is_untitled or is_numbered):
        body["question"] = body.pop("text")


def _cue(row: Row, earlier: dict[str, Cue]) -> Cue:
    start, end = read_span(row, _TEMPLATE_SECONDS if is_quiz_template(row) else DEFAULT_SECONDS)
    body = _more(row) | {field: row.get(field) for field in TEXT_FIELDS if row.get(field)}
    kind = row.get("kind").lower()
    if not row.get("v"):
        kind = _typed_kind(kind)
        _find_question(row, body)
    version = re.fullmatch("([0-9]{1,9})(?:[.,]0+)?", row.get("v"))
    body["v"] = int(version[1]) if version else row.get("v") or FORMAT_VERSION
    body["kind"] = kind or body.get("kind") or _implied_kind(row, body)
    body |= _asked(row, body)
    if not row.get("start") and (row.get("end") or body["kind"] not in QUESTION_KINDS):
        raise SidecueError("expected a start like 1:05, in a column headed Start")
    words = str(body.get("question") or body.get("title") or body.get("text"))
    return Cue(
        str(body.pop("id", row.get("id"))) or unused_id("sheet", words, earlier), start, round(end, 3), _ordered(body)
    )


def _implied_kind(row: Row, body: dict[str, Any]) -> str:
    if row.get("min") or row.get("max"):
        return "estimate"
    return "card" if "title" in body and "question" not in body else "quiz"


def _asked(row: Row, body: dict[str, Any]) -> dict[str, Any]:
    """The fields that say how a question is answered."""
    kind, has_options = body["kind"], row.get("options") or any(numbered(row, "option").values())
    if kind == "estimate":
        if has_options or any(numbered(row, "wrong").values()):
            raise SidecueError("an estimate has no options; make its kind quiz, or clear them")
        return slider_and_answer(row, body)
    if filled := [column for column in SLIDER_COLUMNS if row.get(column)]:
        raise SidecueError(f"a {kind} has no {filled[0]}; make its kind estimate, or clear it")
    if kind in QUESTION_KINDS:
        return options_and_answer(row, body)
    if has_options or row.get("answer"):
        raise SidecueError(f"a {kind} has no options or answer; make its kind quiz, or clear them")
    return {}


def _more(row: Row) -> dict[str, Any]:
    try:
        return msgspec.json.decode("".join(numbered(row, "more").values()) or "{}", type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise SidecueError(f"the column `more` must hold a JSON object: {error}") from error


def _ordered(body: dict[str, Any]) -> dict[str, Any]:
    """The fields in the order in which generated cues have them."""
    shared = Body.__struct_fields__
    own = [name for name in KINDS.get(str(body["kind"]), Body).__struct_fields__ if name not in shared]
    return {name: body[name] for name in ("v", "kind", *own, *shared) if name in body} | body
