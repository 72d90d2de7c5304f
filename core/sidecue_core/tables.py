"""Tables in CSV or XLSX: read as people save them, and written so that text stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise

from msgspec import Struct

from sidecue_core.cells import EMPTY, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Cell, Line, ReadCell
from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.files import MIB, decode_text

MAX_TABLE_BYTES = 64 * MIB
HEADER_WITHIN = 50

Column = Callable[[str], str | None]
"""Maps a heading, in lower case with single spaces and no accents or punctuation, to a column's name, or to None.

A `#` at its end is passed on as ` no`.
"""
Settle = Callable[[list[str], list[str | None]], list[str | None]]
"""Revises the columns, given all the headings in that form, where a heading's meaning depends on the others."""

_SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Row(Struct, frozen=True):
    """A row that is not empty. `text` has every known column, untrimmed; `cells` has a workbook's typed values."""

    place: str
    text: dict[str, str]
    cells: dict[str, Cell]
    headings: dict[str, str]

    def get(self, column: str) -> str:
        return self.text.get(column, "").strip()


def read_table(
    data: bytes, name: str, column: Column, required: Sequence[str], warn: Warn, settle: Settle | None = None
) -> list[Row]:
    """The rows under the header, which is the first row that names the most columns and all the `required` ones.

    An entry of `required` may offer alternatives, as in `"start|time"`. A row that cannot be split with certainty
    raises SidecueError; data that no known column holds gets a warning.
    """
    if len(data) > MAX_TABLE_BYTES:
        raise SidecueError(f"larger than the limit of {MAX_TABLE_BYTES // MIB} MiB", file=name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SidecueError("an old or encrypted Excel file; save it as .xlsx or .csv", file=name)
    is_workbook = data.startswith(b"PK\x03\x04")
    sheets = _worksheets(data, name) if is_workbook else _splittings(decode_text(data, name), name)
    headers = [(sheet, _find_header(sheet, column, settle, required)) for sheet in sheets]
    found = [(sheet, header) for sheet, header in headers if not header.lacks and not sheet.is_hidden]
    if not found:
        raise _no_header([header for sheet, header in headers if not sheet.is_hidden], required, name)
    if not is_workbook:
        found = [max(found, key=lambda pair: _merit(pair[1]))]
    for sheet, header in headers if is_workbook else ():
        if header.place and (header.lacks or sheet.is_hidden):
            why = "is hidden" if sheet.is_hidden else f"has no column named {' or '.join(header.lacks)}"
            warn(locate(f"the sheet {sheet.title!r} {why}, and is not read", file=name))
    return [row for sheet, header in found for row in _rows(sheet, header, name, warn)]


def _no_header(tried: Sequence["_Header"], required: Sequence[str], name: str) -> SidecueError:
    nearest = max(tried, key=_merit, default=None)
    if nearest and _merit(nearest)[1] > 1:
        cause = f"the header has no column named {' or '.join(nearest.lacks)}"
        return SidecueError(cause, file=name, place=nearest.place)
    names = " and ".join(entry.partition("|")[0] for entry in required)
    return SidecueError(f"expected a header row with {names} in the first {HEADER_WITHIN} rows", file=name)


def write_csv(rows: Iterable[Sequence[object]]) -> bytes:
    """UTF-8 with the mark that Excel needs. An apostrophe disarms text like a formula; `read_table` removes it."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    return out.getvalue().encode("utf-8-sig", "replace")


def write_xlsx(rows: Iterable[Sequence[Cell]], title: str, widths: Sequence[int] = ()) -> bytes:
    """A workbook of one sheet, whose first row is its header. No cell is a formula."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = title, "A2"
    for index, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(index)].width = width
    top, bold = Alignment(vertical="top"), Font(bold=True)
    for number, row in enumerate(rows, 1):
        for index, value in enumerate(row, 1):
            if value is None or value == "":
                continue
            cell = sheet.cell(number, index)
            cell.value = _NOT_XML.sub(lambda char: f"_x{ord(char[0]):04X}_", value) if isinstance(value, str) else value
            cell.alignment = top
            if isinstance(value, str):
                cell.data_type, cell.number_format = "s", "@"
            if number == 1:
                cell.font = bold
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def fold(text: str) -> str:
    """Text for comparing: lower case, with no accents, and a single space for anything but letters and digits."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", bare))


class _Sheet(Struct, frozen=True):
    """A worksheet, or a text file split at one separator. `rows` starts again at each call."""

    rows: Callable[[], Iterator[Line]]
    separator: str | None = None
    title: str = ""
    is_hidden: bool = False


class _Header(Struct, frozen=True):
    """The row that is most like a header. `lacks` has the required columns that it does not name."""

    index: int
    place: str
    headings: list[str]
    columns: list[str | None]
    lacks: list[str]


def _worksheets(data: bytes, name: str) -> list[_Sheet]:
    from sidecue_core.workbooks import read_worksheets

    return [_Sheet(sheet.rows.__iter__, None, sheet.title, sheet.is_hidden) for sheet in read_worksheets(data, name)]


def _splittings(text: str, name: str) -> list[_Sheet]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_BYTES))

    def split(separator: str) -> Iterator[Line]:
        is_exhausted = False
        typed: list[str] = []

        def lines() -> Iterator[str]:
            nonlocal is_exhausted
            for line in io.StringIO(text, newline=""):
                typed.append(line)
                yield line
            is_exhausted = True

        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        number = 1
        for cells in reader:
            if is_exhausted:  # The reader asks past the last line within a row only while a quote is open.
                raise SidecueError('a quotation mark (") is never closed', file=name, place=f"line {number}")
            cells[MAX_COLUMNS:] = islice(filter(None, islice(cells, MAX_COLUMNS, None)), 1)  # Enough to refuse it.
            texts = (c[1:] if c.startswith("'") and _FORMULA.match(c) else c for c in cells)
            warning = _stray_separator("".join(typed), separator)
            yield f"line {number}", [ReadCell(cell, cell, warning) if cell else EMPTY for cell in texts]
            number = reader.line_num + 1
            typed.clear()

    return [_Sheet(partial(split, separator), separator) for separator in _SEPARATORS]


def _stray_separator(row: str, separator: str) -> str:
    """A warning about a separator that is spaced as in prose, in a row where others are not: `Ada,poet, and more`."""
    if separator not in ",;" or f"{separator} " not in row:
        return ""
    cells = re.sub(r'"[^"]*"', '"', row.rstrip("\r\n")).split(separator)
    unquoted = [(last, cell) for last, cell in pairwise(cells) if cell.strip() and '"' not in cell]
    prose = [cell.strip() for last, cell in unquoted if last.strip(' "') and cell == f" {cell.strip()}"]
    if not prose or all(cell.startswith(" ") for _, cell in unquoted):
        return ""
    return f"the {separator!r} before {prose[0][:30]!r} starts a new cell; if it should not, put the text in quotes"


def _find_header(sheet: _Sheet, column: Column, settle: Settle | None, required: Sequence[str]) -> _Header:
    def header(index: int, place: str, cells: Sequence[ReadCell]) -> _Header:
        headings = [cell.text.strip() for cell in cells]
        folded = [fold(heading[:100]) + " no" * heading.endswith("#") for heading in headings]
        columns = [
            column(words) if 0 < len(typed) < 100 else None for typed, words in zip(headings, folded, strict=True)
        ]
        columns = settle(folded, columns) if settle else columns
        lacks = [entry.partition("|")[0] for entry in required if not set(entry.split("|")) & set(columns)]
        return _Header(index, place, headings, columns, lacks)

    candidates = []
    with suppress(SidecueError):  # An open quote may come of the wrong separator; the right one reports it later.
        for index, (place, cells) in enumerate(islice(sheet.rows(), HEADER_WITHIN)):
            candidates.append(header(index, place, cells))
    return max(candidates, key=_merit, default=header(0, "", []))


def _merit(header: _Header) -> tuple[bool, int]:
    return not header.lacks, len(set(header.columns) - {None})


def _known_columns(header: _Header, name: str, place: str) -> dict[int, str]:
    if len(header.columns) > MAX_COLUMNS:
        raise SidecueError(f"more than the limit of {MAX_COLUMNS} columns", file=name, place=place)
    known = {index: column for index, column in enumerate(header.columns) if column}
    for index, column in known.items():
        if (first := header.columns.index(column)) != index:
            twins = f"{header.headings[first]!r} and {header.headings[index]!r}"
            raise SidecueError(f"the columns {twins} both mean {column}; remove one", file=name, place=place)
    return known


def _excess(rows: int, cells: int, last_column: int, header: _Header, separator: str | None) -> str | None:
    """Why a row is one too many or too wide, if it is."""
    if rows > MAX_ROWS:
        return f"more than the limit of {MAX_ROWS:,} rows"
    if cells > MAX_CELLS:
        return f"more than the limit of {MAX_CELLS:,} cells"
    if last_column >= MAX_COLUMNS:
        return f"more than the limit of {MAX_COLUMNS} columns"
    if separator and last_column >= len(header.headings):
        return f"more cells than the header has; put text that holds {separator!r} in quotation marks"
    return None


def _rows(sheet: _Sheet, header: _Header, name: str, warn: Warn) -> Iterator[Row]:
    rows = islice(sheet.rows(), header.index, None)
    place, _ = next(rows)
    known = _known_columns(header, name, place)
    width = max(index for index, heading in enumerate(header.headings) if heading) + 1
    headings = {column: header.headings[index] for index, column in known.items()}
    unread: set[int] = set()
    count = 0
    for place, cells in rows:
        texts = [cell.text for cell in cells]
        filled = [index for index, text in enumerate(texts) if text.strip()]
        if not filled or [text.strip() for text in texts[:width]] == header.headings[:width]:
            continue
        count += 1
        if cause := _excess(count, count * len(known), filled[-1], header, sheet.separator):
            raise SidecueError(cause, file=name, place=place)
        for index in sorted(set(filled) - known.keys() - unread):
            heading = header.headings[index] if index < width else ""
            if not heading and index < min(known) and texts[index].strip() == str(count):
                continue  # The rows are numbered in the margin.
            unread.add(index)
            what = f"the column {heading!r}" if heading else f"column {index + 1} has no heading, and"
            warn(locate(f"{what} is not read", file=name, place=place))
        if present := {known[index]: cells[index] for index in filled if index in known}:
            text = {column: "".join(texts[index : index + 1]) for index, column in known.items()}
            yield Row(place, text, _values(present, name, place, warn), headings)


def _values(cells: dict[str, ReadCell], name: str, place: str, warn: Warn) -> dict[str, Cell]:
    """What the cells hold, by their column. Each different warning among them is given once."""
    for warning in filter(None, dict.fromkeys(cell.warning for cell in cells.values())):
        warn(locate(warning, file=name, place=place))
    return {column: cell.value for column, cell in cells.items()}
