"""A row's options, and which of them its answer names."""

import re
import unicodedata
from contextlib import suppress
from string import ascii_lowercase
from typing import Any

import msgspec
from msgspec.structs import replace

from sidecue_core.errors import SidecueError
from sidecue_core.tables import Row, fold
from sidecue_generator.exchange.option_order import in_safe_order

_POSITION = re.compile(r"(?:(?:option|answer|choice) ?)?\(?(\d\d?(?:[.,]0+)?|[a-j])[.)]?")
_LABELLED = re.compile(r"\(?(\d\d?|[a-j])(?: ?[-–:=)]|\. | ) ?(.+)", re.IGNORECASE | re.DOTALL)
_LABEL = re.compile(r"(?<![^\s,;|])\(?([a-j]|\d\d?(?=\)))(\)|[:.](?=\s))", re.IGNORECASE)
_LISTED_POSITIONS = re.compile(r"(?:\d|[a-j])(?:(?: ?[,.;|/&+] ?|,? and | )(?:\d|[a-j])){1,9}", re.IGNORECASE)
_DECIMAL = re.compile(r"\d+[.,]\d+")
_SEPARATORS = ("\n", "|", ";", " / ", ", ", ",")
_BLANKS = ("-", "–", "—", "n/a")
_PAIRS = ("True False", "Yes No", "Wahr Falsch", "Richtig Falsch", "Ja Nein", "Verdadero Falso", "Vrai Faux", "Oui Non")


class _NoSuchOption(SidecueError):
    pass


def numbered(row: Row, prefix: str) -> dict[int, str]:
    numbers = sorted(int(column.split()[1]) for column in row.text if column.startswith(f"{prefix} "))
    return {number: row.get(f"{prefix} {number}") for number in numbers}


def is_quiz_template(row: Row) -> bool:
    """Whether the headings are Kahoot's or Quizizz's, in whose templates an answer is always an option's number."""
    headings = {fold(heading) for heading in row.headings.values()}
    is_quizizz = headings >= {"question text", "question type", "option 1", "correct answer"}
    return is_quizizz or "correct answer s choose at least one" in headings


def options_and_answer(row: Row, body: dict[str, Any]) -> dict[str, Any]:
    """Letters and numbers name the options' columns, so an empty cell among them moves no answer."""
    answer, options = row.get("answer"), _options(row)
    if not body.get("question"):
        raise SidecueError("the question is empty")
    if wrong := _without_blanks(numbered(row, "wrong")):
        if options:
            raise SidecueError("there are both options and wrong answers; clear one or the other")
        return _among_wrong(answer, list(wrong.values()), body)
    if not options and "options" in body:
        return {}
    if not row.get("v"):
        if (first := min(numbered(row, "option"), default=1)) > 1:
            cause = f"the options begin at the column {row.headings[f'option {first}']!r}"
            raise SidecueError(f"{cause}; add the first, or head wrong answers 'wrong 1', 'wrong 2' and so on")
        options = _unlabelled(_without_blanks(options)) or _implied(answer)
    if len(options) < 2:
        raise SidecueError("expected at least two options, in columns such as A, B, C and D")
    if body["kind"] == "poll":
        if answer and answer.lower() not in _BLANKS:
            raise SidecueError("a poll has no right answer; clear it, or make the kind quiz")
        return {"options": list(options.values())}
    if not answer:
        raise SidecueError("no answer; give one, or write poll in a column named kind")
    chosen = _all_chosen(row, options)
    if len(chosen) > 1 and body["kind"] == "quiz" and fold(row.get("kind")) == "quiz":
        raise SidecueError("a quiz has one right answer; give one, or make the kind multi")
    return _answered(list(options.values()), list(map(list(options).index, chosen)), body["kind"])


def _options(row: Row) -> dict[int, str]:
    options = {number: option for number, option in numbered(row, "option").items() if option}
    if row.get("options"):
        if options:
            raise SidecueError("options are both in one cell and in columns of their own; clear one or the other")
        options = dict(enumerate(_split(row.get("options")), 1))
    return options


def _among_wrong(answer: str, wrong: list[str], body: dict[str, Any]) -> dict[str, Any]:
    if not answer:
        raise SidecueError("the right answer is empty")
    right = _split(answer) if body["kind"] == "multi" else [answer]
    ordered = in_safe_order(str(body["question"]), [*right, *wrong])
    return _answered(ordered, sorted(map(ordered.index, right)), body["kind"])


def _answered(options: list[str], right: list[int], kind: str) -> dict[str, Any]:
    if kind == "multi" or len(right) > 1:
        return {"kind": "multi", "options": options, "answers": right}
    return {"options": options, "answer": right[0]}


def _all_chosen(row: Row, options: dict[int, str]) -> list[int]:
    """One option, or else several, as in `1,3`, `A and C` or `Lamu; Malindi`."""
    answer = row.get("answer")
    if row.get("v") and re.fullmatch(r"[A-J](?:, [A-J])+", answer):  # As exported, even if an option reads the same.
        return [_chosen(_with_answer(row, letter), options) for letter in answer.split(", ")]
    try:
        return [_chosen(row, options)]
    except _NoSuchOption:
        # A spreadsheet with decimal commas stores a typed `1,3` as the number 1.3.
        is_listed = _LISTED_POSITIONS.fullmatch(answer) and (
            is_quiz_template(row) or not _DECIMAL.fullmatch(answer) or not any(map(_DECIMAL.search, options.values()))
        )
        parts = re.findall(r"\d+|\b[a-j]\b", answer.lower()) if is_listed else _split(answer)
        if len(parts) < 2 or (not is_listed and _DECIMAL.fullmatch(answer)):
            raise
        return list(dict.fromkeys(_chosen(_with_answer(row, part), options) for part in parts))


def _with_answer(row: Row, answer: str) -> Row:
    return replace(row, text=row.text | {"answer": answer}, cells={"answer": answer})


def _split(listed: str) -> list[str]:
    """`Lamu | Mombasa`, `a) Lamu b) Mombasa`, or a list in JSON."""
    with suppress(msgspec.MsgspecError):
        return [str(option).strip() for option in msgspec.json.decode(listed, type=list[str | int | float])]
    if first := _LABEL.match(listed):
        labels = [first]
        for label in _LABEL.finditer(listed, first.end()):
            if label[2] == first[2] and _counts_on(label[1], first[1], len(labels)):
                labels.append(label)
        if _are_labels(dict(enumerate(labels, 1))):
            ends = [*(label.start() for label in labels[1:]), len(listed)]
            parts = (listed[label.end() : end] for label, end in zip(labels, ends, strict=True))
            return [part.strip().rstrip(",;|").removesuffix(" /").rstrip() for part in parts]
    separator = next((mark for mark in _SEPARATORS if mark in listed), "\n")
    return list(filter(None, map(str.strip, listed.split(separator))))


def _counts_on(label: str, first: str, steps: int) -> bool:
    return label.isdigit() == first.isdigit() and _number(label) == _number(first) + steps


def _number(label: str) -> int:
    return int(label) if label.isdigit() else ascii_lowercase.find(label.lower()) + 1


def _are_labels(labels: dict[int, re.Match[str]]) -> bool:
    """Each must be its option's own. A point may end an initial, as in `A. Lincoln`, so it takes three of those."""
    least = 3 if any(label[2] == "." for label in labels.values()) else 2
    return len(labels) >= least and all(_number(label[1]) == number for number, label in labels.items())


def _without_blanks(options: dict[int, str]) -> dict[int, str]:
    """A dash in the last columns fills a cell that is not needed, unless the other options are signs too."""
    kept = {number: option for number, option in options.items() if option}
    while kept and kept[max(kept)].lower() in _BLANKS:
        del kept[max(kept)]
    return kept if all(map(fold, kept.values())) else {number: one for number, one in options.items() if one}


def _unlabelled(options: dict[int, str]) -> dict[int, str]:
    """Phones letter the options themselves."""
    labels = {number: label for number, option in options.items() if (label := _LABEL.match(option))}
    if len(labels) == len(options) and _are_labels(labels):
        return {number: option[labels[number].end() :].strip() for number, option in options.items()}
    return options


def _implied(answer: str) -> dict[int, str]:
    """A statement that is true or false needs no options typed."""
    return next((dict(enumerate(pair.split(), 1)) for pair in _PAIRS if fold(answer) in pair.lower().split()), {})


def _chosen(row: Row, options: dict[int, str]) -> int:
    """The number of the option that the answer names by letter, by number, by its text, or by both as in `B) Lamu`."""
    answer = row.get("answer")
    heading, first_column = set(fold(row.headings["answer"]).split()), int("option 0" not in row.text)
    first_number = 0 if heading & {"0", "zero"} else first_column

    def place_of(label: str) -> int:
        label = re.split("[.,]", label)[0]
        return _number(label) + first_column - (first_number if label.isdigit() else 1)

    position = _POSITION.fullmatch(answer.lower())
    by_position = {place_of(position[1])} & options.keys() if position else set()
    if by_position and (answer.isalpha() if row.get("v") else is_quiz_template(row) and answer.isdigit()):
        return by_position.pop()
    if position and position[1][0].isdigit() and "index" in heading and first_number and not heading & {"1", "one"}:
        cause = f"the column {row.headings['answer']!r} could count from 0 or from 1"
        raise SidecueError(f"{cause}; head it 'answer (from 0)' or 'answer (from 1)'")
    labelled = _LABELLED.fullmatch(answer)
    by_text = _by_text(row, options)
    if not by_text and labelled and (number := place_of(labelled[1])) in options:
        by_text = {number} if _loosely(labelled[2]) == _loosely(options[number]) else set()
    meanings = sorted(by_text | by_position)
    if len(meanings) > 1:
        choices = " or ".join(repr(options[number]) for number in meanings)
        advice = "its number" if answer.isalpha() else "its letter"
        raise SidecueError(f"the answer {answer[:60]!r} is ambiguous: it could mean {choices}; give {advice}")
    if not meanings:
        raise _NoSuchOption(
            f"the answer {answer[:60]!r} is not an option's letter, its number from {first_number}, or its text"
        )
    return meanings[0]


def _by_text(row: Row, options: dict[int, str]) -> set[int]:
    """The options that read like the answer, by the strictest comparison that finds any."""
    answer, value = row.get("answer"), row.cells.get("answer")
    return (
        {number for number, option in options.items() if option == answer}
        or {number for number, option in options.items() if option.casefold().split() == answer.casefold().split()}
        or {number for number, option in options.items() if _loosely(answer) == _loosely(option)}
        or {number for number in options if row.cells.get(f"option {number}") == value}
    )


def _loosely(text: str) -> str:
    """Accents and punctuation may differ, except among numbers and signs: 1.5 is not -1,5, nor C# C++."""
    if text.endswith("-") or any(char == "#" or unicodedata.category(char)[0] in "NS" for char in text):
        return text.casefold()
    return fold(text) or text
