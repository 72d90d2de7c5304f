"""Rows to cues: an exported track, or an editor's own question sheet."""

import hashlib
import random
import re
from collections.abc import Collection
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

import msgspec

from sidecue_core.cues import FORMAT_VERSION, KINDS, Body, Cue, validate_cue
from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.tables import Row, fold, read_table
from sidecue_generator.exchange.headings import column_of
from sidecue_generator.exchange.sheet_writer import TEXT_FIELDS
from sidecue_generator.exchange.times import could_be_minutes, read_time

DEFAULT_SECONDS = 15
_FAULTS_SHOWN = 20
_POSITION = re.compile(r"(?:(?:option|answer|choice) ?)?\(?(\d\d?(?:[.,]0+)?|[a-j])[.)]?")
_KIND_NAMES = {"question": "quiz", "multiple choice": "quiz", "survey": "poll", "vote": "poll", "info": "card"}


def read_sheet(data: bytes, name: str, warn: Warn) -> list[Cue]:
    """Every row as a cue. If any row is bad or ambiguous, one error names them all."""
    rows = read_table(data, name, column_of, ("start", "question|title|text|kind"), warn)
    if rows and all(could_be_minutes(row.get("start")) for row in rows):
        cause = f"{rows[0].get('start')} could be seconds, or minutes and seconds; write times like 1:05"
        raise SidecueError(cause, file=name, place=rows[0].place)
    cues: dict[str, Cue] = {}
    faults = []
    for row in rows:
        try:
            cue = _cue(row if row.get("v") else _tidied(row), cues)
            validate_cue(cue)
            if cues.setdefault(cue.id, cue) is not cue:
                raise SidecueError(f"an earlier row has the id {cue.id!r}")
        except SidecueError as error:
            faults.append(SidecueError(error.cause, place=row.place))
    if len(faults) > 1:
        listed = "".join(f"\n  {fault}" for fault in faults[:_FAULTS_SHOWN])
        raise SidecueError(f"{len(faults)} rows cannot be used:{listed}", file=name)
    if faults:
        raise SidecueError(faults[0].cause, file=name, place=faults[0].place)
    if not cues:
        warn(locate("no rows under the header", file=name))
    elif len(cues) > 2 and all(cue.start % 60 == 0 for cue in cues.values()) and cue.start >= 3600:
        warn(locate("every time is a whole minute; check that the spreadsheet did not take 1:05 for hours", file=name))
    return list(cues.values())


def unused_id(prefix: str, text: str, taken: Collection[str]) -> str:
    """An id that depends on a cue's words alone, so that it stays when the cue is imported again."""
    digest = hashlib.sha256(text.encode(errors="replace"))
    while (candidate := f"{prefix}-{digest.hexdigest()[:8]}") in taken:
        digest.update(str(len(taken)).encode())
    return candidate


def _tidied(row: Row) -> Row:
    """Typed and pasted text, with ordinary single spaces."""
    return replace(row, text={column: re.sub(r"[^\S\n]+", " ", text) for column, text in row.text.items()})


def _cue(row: Row, earlier: dict[str, Cue]) -> Cue:
    start = read_time(row.cells.get("start"), "a start")
    if row.get("end"):
        end = read_time(row.cells["end"], "an end")
    else:
        end = start + (read_time(row.cells["duration"], "a duration") if row.get("duration") else DEFAULT_SECONDS)
    body = _more(row) | {field: row.get(field) for field in TEXT_FIELDS if row.get(field)}
    kind = row.get("kind").lower()
    if not row.get("v"):
        kind = _KIND_NAMES.get(kind, kind)
        if kind and kind not in KINDS:
            raise SidecueError(f"expected a kind ({', '.join(KINDS)}), got {kind[:40]!r}")
        if "text" in body and not body.keys() & {"question", "title"} and row.get("answer"):
            body["question"] = body.pop("text")
    body["v"] = int(row.get("v")) if re.fullmatch("[0-9]{1,9}", row.get("v")) else row.get("v") or FORMAT_VERSION
    body["kind"] = kind or body.get("kind") or ("card" if "title" in body and "question" not in body else "quiz")
    if body["kind"] in ("quiz", "poll"):
        body |= _options_and_answer(row, body)
    elif any(_numbered(row, "option").values()) or row.get("answer"):
        raise SidecueError(f"a {body['kind']} has no options or answer; make its kind quiz, or clear them")
    words = str(body.get("question") or body.get("title") or body.get("text"))
    return Cue(
        str(body.pop("id", row.get("id"))) or unused_id("sheet", words, earlier), start, round(end, 3), _ordered(body)
    )


def _numbered(row: Row, prefix: str) -> dict[int, str]:
    numbers = sorted(int(column.split()[1]) for column in row.text if column.startswith(f"{prefix} "))
    return {number: row.get(f"{prefix} {number}") for number in numbers}


def _more(row: Row) -> dict[str, Any]:
    try:
        return msgspec.json.decode("".join(_numbered(row, "more").values()) or "{}", type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise SidecueError(f"the column `more` must hold a JSON object: {error}") from error


def _options_and_answer(row: Row, body: dict[str, Any]) -> dict[str, Any]:
    """Letters and numbers name the options' columns, so an empty cell among them moves no answer."""
    answer = row.get("answer")
    options = {number: option for number, option in _numbered(row, "option").items() if option}
    if listed := row.get("options"):
        separator = next((char for char in "\n|;," if char in listed), "\n")
        options = dict(enumerate(filter(None, map(str.strip, listed.split(separator))), 1))
    if not body.get("question"):
        raise SidecueError("the question is empty")
    if wrong := list(filter(None, _numbered(row, "wrong").values())):
        if not answer:
            raise SidecueError("the right answer is empty")
        shuffled = [answer, *wrong]
        random.Random(str(body["question"])).shuffle(shuffled)
        return {"options": shuffled, "answer": shuffled.index(answer)}
    if not options and "options" in body:
        return {}
    if len(options) < 2:
        raise SidecueError("expected at least two options, in columns such as A, B, C and D")
    if body["kind"] == "poll":
        if answer:
            raise SidecueError("a poll has no right answer; clear it, or make the kind quiz")
        return {"options": list(options.values())}
    if not answer:
        raise SidecueError("no answer; give one, or write poll in a column named kind")
    chosen = _chosen(answer, options, is_export=bool(row.get("v")))
    return {"options": list(options.values()), "answer": list(options).index(chosen)}


def _chosen(answer: str, options: dict[int, str], is_export: bool) -> int:
    """The number of the option that `answer` names by letter, by number from 1, or by its text."""
    by_position = None
    if position := _POSITION.fullmatch(answer.lower()):
        label = re.split("[.,]", position[1])[0]
        number = int(label) if label.isdigit() else ascii_lowercase.index(label) + 1
        by_position = number if number in options else None
        if by_position and is_export and label.isalpha():
            return by_position
    labelled = {number: f"{ascii_lowercase[(number - 1) % 26]} {option}" for number, option in options.items()}
    by_text = (
        [number for number, option in options.items() if option == answer]
        or [number for number, option in options.items() if option.casefold().split() == answer.casefold().split()]
        or [number for number in options if _loosely(answer) in (_loosely(options[number]), _loosely(labelled[number]))]
    )
    meanings = sorted({*by_text, *([by_position] if by_position else [])})
    if len(meanings) > 1:
        choices = " or ".join(repr(options[number]) for number in meanings)
        advice = "its number" if answer.isalpha() else "its letter"
        raise SidecueError(f"the answer {answer[:60]!r} is ambiguous: it could mean {choices}; give {advice}")
    if not meanings:
        raise SidecueError(f"the answer {answer[:60]!r} is not an option's letter, its number from 1, or its text")
    return meanings[0]


def _loosely(text: str) -> str:
    """Accents and punctuation may differ, except in numbers, where 1.5 is not -1,5."""
    return text if any(char.isdigit() for char in text) else fold(text) or text


def _ordered(body: dict[str, Any]) -> dict[str, Any]:
    """The fields in the order in which generated cues have them."""
    shared = Body.__struct_fields__
    own = [name for name in KINDS.get(str(body["kind"]), Body).__struct_fields__ if name not in shared]
    return {name: body[name] for name in ("v", "kind", *own, *shared) if name in body} | body
