"""Tables in CSV or XLSX: read as people save them, and written so that text stays text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import islice
from typing import Any

from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.files import MIB, decode_text

MAX_TABLE_BYTES = 64 * MIB
MAX_UNPACKED_BYTES = 256 * MIB
MAX_ROWS = 100_000
MAX_COLUMNS = 256
HEADER_WITHIN = 50

Cell = str | int | float | bool | date | time | timedelta | None
Column = Callable[[str], str | None]
"""Maps a heading, in lower case with single spaces and no accents or punctuation, to a column's name, or to None."""

_SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


@dataclass(frozen=True)
class Row:
    """A row that is not empty. `text` has every known column, untrimmed; `cells` has a workbook's typed values."""

    place: str
    text: dict[str, str]
    cells: dict[str, Cell]

    def get(self, column: str) -> str:
        return self.text.get(column, "").strip()


def read_table(data: bytes, name: str, column: Column, required: Sequence[str], warn: Warn) -> list[Row]:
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
    found = [(sheet, header) for sheet in sheets if (header := _find_header(sheet, column, required))]
    if not found:
        names = ", ".join(entry.replace("|", " or ") for entry in required)
        raise SidecueError(f"expected a header row with {names} in the first {HEADER_WITHIN} rows", file=name)
    if not is_workbook:
        found = [max(found, key=lambda pair: len(set(pair[1].columns) - {None}))]
    return [row for sheet, header in found for row in _rows(sheet, header, name, warn)]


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


@dataclass(frozen=True)
class _Sheet:
    """A worksheet, or a text file split at one separator. `rows` starts again at each call."""

    rows: Callable[[], Iterator[tuple[str, Sequence[Cell]]]]
    separator: str | None = None


@dataclass(frozen=True)
class _Header:
    index: int
    headings: list[str]
    columns: list[str | None]


def _splittings(text: str, name: str) -> list[_Sheet]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_TABLE_BYTES))

    def split(separator: str) -> Iterator[tuple[str, Sequence[Cell]]]:
        is_exhausted = False

        def lines() -> Iterator[str]:
            nonlocal is_exhausted
            yield from io.StringIO(text, newline="")
            is_exhausted = True

        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        number = 1
        for cells in reader:
            if is_exhausted:  # The reader asks past the last line within a row only while a quote is open.
                raise SidecueError('a quotation mark (") is never closed', file=name, place=f"line {number}")
            yield f"line {number}", [c[1:] if c.startswith("'") and _FORMULA.match(c) else c for c in cells]
            number = reader.line_num + 1

    return [_Sheet(partial(split, separator), separator) for separator in _SEPARATORS]


def _worksheets(data: bytes, name: str) -> list[_Sheet]:
    from openpyxl import load_workbook

    sheets = []
    try:
        if sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise SidecueError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // MIB} MiB", file=name)
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()
                where = f"sheet {sheet.title!r}, " if len(book.worksheets) > 1 else ""
                filled = (
                    (f"{where}row {number}", [_shown(cell.value, cell.number_format or "") for cell in cells])
                    for number, cells in enumerate(sheet.iter_rows(), 1)
                    if any(cell.value is not None for cell in cells)
                )
                sheets.append(_Sheet(list(islice(filled, MAX_ROWS + HEADER_WITHIN + 1)).__iter__))
    except SidecueError:
        raise
    except Exception as error:  # openpyxl lets any error through for a damaged file.
        raise SidecueError(f"not a readable .xlsx workbook: {error}", file=name) from error
    return sheets


def _shown(value: Any, number_format: str) -> Cell:
    """A workbook's cell as its author saw it. A spreadsheet stores a typed `1:05` as hours, and shows no seconds."""
    if isinstance(value, str):
        return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
    if (
        isinstance(value, time)
        and not value.second
        and "m" in number_format.lower()
        and "s" not in number_format.lower()
    ):
        return f"{value.hour}:{value.minute:02}"
    cell: Cell = value
    return cell


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return "" if cell is None else str(cell)


def _find_header(sheet: _Sheet, column: Column, required: Sequence[str]) -> _Header | None:
    best: _Header | None = None
    rows = enumerate(islice(sheet.rows(), HEADER_WITHIN))
    try:
        for index, (_, cells) in rows:
            headings = [_text(cell).strip() for cell in cells[: MAX_COLUMNS + 1]]
            columns = [column(fold(heading)) if 0 < len(heading) < 100 else None for heading in headings]
            is_complete = all(set(entry.split("|")) & set(columns) for entry in required)
            if is_complete and (best is None or len(set(columns) - {None}) > len(set(best.columns) - {None})):
                best = _Header(index, headings, columns)
    except SidecueError:  # An open quote may be an artefact of the wrong separator; the right one reports it later.
        pass
    return best


def _rows(sheet: _Sheet, header: _Header, name: str, warn: Warn) -> Iterator[Row]:
    rows = islice(sheet.rows(), header.index, None)
    place, _ = next(rows)
    if len(header.columns) > MAX_COLUMNS:
        raise SidecueError(f"more than the limit of {MAX_COLUMNS} columns", file=name, place=place)
    known = {index: column for index, column in enumerate(header.columns) if column}
    for index, column in known.items():
        if (first := header.columns.index(column)) != index:
            twins = f"{header.headings[first]!r} and {header.headings[index]!r}"
            raise SidecueError(f"the columns {twins} both mean {column}; remove one", file=name, place=place)
    width = max(index for index, heading in enumerate(header.headings) if heading) + 1
    unread: set[int] = set()
    count = 0
    for place, cells in rows:
        texts = [_text(cell) for cell in cells]
        filled = [index for index, text in enumerate(texts) if text.strip()]
        if not filled or [text.strip() for text in texts[:width]] == header.headings[:width]:
            continue
        if (count := count + 1) > MAX_ROWS:
            raise SidecueError(f"more than the limit of {MAX_ROWS:,} rows", file=name, place=place)
        if sheet.separator and filled[-1] >= len(header.headings):
            cause = f"more cells than the header has; put text that holds {sheet.separator!r} in quotation marks"
            raise SidecueError(cause, file=name, place=place)
        for index in sorted(set(filled) - known.keys() - unread):
            unread.add(index)
            heading = header.headings[index] if index < width else ""
            what = f"the column {heading!r}" if heading else f"column {index + 1} has no heading, and"
            warn(locate(f"{what} is not read", file=name, place=place))
        if present := [index for index in filled if index in known]:
            typed = {known[index]: cells[index] for index in present}
            yield Row(place, {column: "".join(texts[index : index + 1]) for index, column in known.items()}, typed)
