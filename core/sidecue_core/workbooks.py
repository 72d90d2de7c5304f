"""Reads the worksheets of an XLSX file, within limits that hold however well the file compresses."""

import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import time
from functools import cache
from itertools import islice
from typing import IO, Any
from xml.parsers import expat

from sidecue_core.cells import EMPTY, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, Line, ReadCell, shown
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB

MAX_UNPACKED_BYTES = 256 * MIB
MAX_CHARACTERS = 64 * MIB
MAX_WORKSHEETS = 256

_MAX_ELEMENTS = 3 * MAX_CELLS  # A cell, its value, and its entry among the shared strings.
_MAX_HELD = 400_000  # XML elements and attributes that openpyxl may hold at once.
_MAX_DEPTH = 64
_MAX_READINGS = 8  # Of one part. More means that many worksheets name it as theirs.
_MAX_TEXT_RUN = 4 * MIB
_EXCEL_COLUMNS = 16_384
_TOO_INTRICATE = "holds far more markup than a table needs; copy its values into a new workbook"
_TOO_WIDE = f"more than the limit of {MAX_COLUMNS} columns"
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_")


@dataclass(frozen=True)
class Worksheet:
    title: str
    is_hidden: bool
    rows: list[Line]


def read_worksheets(data: bytes, name: str) -> list[Worksheet]:
    """The rows that hold something, each up to its last filled cell."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions, which are not read.
            return list(_worksheets(_Archive(data)))
    except SidecueError as error:
        raise SidecueError(error.cause, file=name, place=error.place) from error
    except Exception as error:  # openpyxl lets any error through for a damaged file.
        raise SidecueError(f"not a readable .xlsx workbook: {error}", file=name) from error


def _worksheets(archive: "_Archive") -> Iterator[Worksheet]:
    from openpyxl.reader.excel import ExcelReader

    @cache
    def load(results: bool) -> Any:
        reader: Any = ExcelReader(io.BytesIO(archive.data), read_only=True, data_only=results, keep_links=False)
        reader.archive = archive
        reader.read()
        return reader.wb.worksheets

    if len(sheets := load(False)) > MAX_WORKSHEETS:
        raise SidecueError(f"more than the limit of {MAX_WORKSHEETS} worksheets")
    cells = characters = area = 0
    for index, sheet in enumerate(sheets):
        rows: list[Line] = []
        for number, width, row in _rows(load, index, archive.last_rows[sheet._worksheet_path]):
            place = f"sheet {sheet.title!r}, " * (len(sheets) > 1) + f"row {number}"
            cells, area = cells + len(row), area + width
            characters += sum(len(cell.text) for cell in row)
            if len(row) > MAX_COLUMNS:
                raise SidecueError(_TOO_WIDE, place=place)
            if cells > MAX_CELLS or area > MAX_ROWS * MAX_COLUMNS:
                raise SidecueError(f"more than the limit of {MAX_CELLS:,} cells", place=place)
            if characters > MAX_CHARACTERS:
                raise SidecueError(f"more than the limit of {MAX_CHARACTERS:,} characters", place=place)
            if row:
                rows.append((place, row))
        yield Worksheet(sheet.title, sheet.sheet_state != "visible", rows)


def _rows(load: Callable[[bool], Any], index: int, last: int) -> Iterator[tuple[int, int, list[ReadCell]]]:
    """Each row's number, its width counting empty cells that are formatted, and its cells.

    openpyxl gives formulas or their results, never both. The results are loaded only if there is a formula.
    """

    def rows(results: bool) -> Iterator[tuple[int, Any]]:
        sheet = load(results)[index]
        sheet.reset_dimensions()
        yield from enumerate(islice(sheet.iter_rows(), last), 1)

    results = rows(True)
    for number, cells in rows(False):
        width = max((column for column, cell in enumerate(cells, 1) if cell.value is not None), default=0)
        has_formula = any(cell.data_type == "f" for cell in cells[:width])
        values = next(row for at, row in results if at == number) if has_formula else cells
        yield number, len(cells), list(map(_read_cell, cells[:width], values))


def _read_cell(typed: Any, result: Any) -> ReadCell:
    value, warning = result.value, ""
    if typed.data_type == "f" and (result.data_type == "e" or (value is None and result.data_type == "n")):
        value = getattr(typed.value, "text", typed.value)
        warning = f"{str(value)[:40]!r} is a formula with no result, and is read as text"
    elif result.data_type == "e":
        warning = f"{str(value)[:40]!r} is a spreadsheet's error, and is read as text"
    elif value is not None and typed.font.strike:
        warning = "text that is struck out is read too; delete what is not wanted"
    if value is None:
        return EMPTY
    if isinstance(value, str):
        value = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value)
    text = shown(value, result.number_format or "")
    # A spreadsheet stores a typed `1:05` as hours, and shows no seconds.
    return ReadCell(text, text if isinstance(value, time) and text.count(":") == 1 else value, warning)


class _Archive(zipfile.ZipFile):
    """A workbook's parts, each of which is surveyed in constant memory before openpyxl may parse it."""

    def __init__(self, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        if sum(entry.file_size for entry in self.infolist()) > MAX_UNPACKED_BYTES:
            raise SidecueError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // MIB} MiB")
        self.data = data
        self.last_rows: dict[str, int] = {}
        self._readings = Counter[str]()
        self._totals = _Totals()

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        """openpyxl builds a whole tree of each part that it reads this way."""
        with self._surveyed(name, None) as part:
            return part.read()

    def open(self, name: Any, *args: Any, **kwargs: Any) -> IO[bytes]:
        """It streams the worksheets and the shared strings, one row or string at a time."""
        return self._surveyed(name, "si" if name.lower().endswith("strings.xml") else "row")

    def _surveyed(self, name: str, record: str | None) -> IO[bytes]:
        self._readings[name] += 1
        if self._readings[name] > _MAX_READINGS:
            raise SidecueError(_TOO_INTRICATE)
        if name not in self.last_rows:
            with super().open(name) as part:
                self.last_rows[name] = _Survey(record, self._totals).last_filled_row(part)
        return super().open(name)


@dataclass
class _Totals:
    """Over all parts: elements, those elements and attributes that are kept to the end, and rows."""

    elements: int = 0
    held: int = 0
    rows: int = 0


class _Survey:
    """Counts the XML of one part. `record` is the element after which openpyxl frees what it has parsed."""

    def __init__(self, record: str | None, totals: _Totals) -> None:
        self._record, self._totals = record, totals
        self._depth = self._record_depth = self._record_size = 0
        self._row = self._last_filled = self._empty_rows = self._cells = self._values = 0

    def last_filled_row(self, part: IO[bytes]) -> int:
        def refuse(*_: object) -> None:
            raise SidecueError("not a readable .xlsx workbook: it declares XML entities")

        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = self._start, self._end, refuse
        run = 0
        with suppress(expat.ExpatError):  # openpyxl reports it, if it reads that far.
            while chunk := part.read(MIB // 16):
                before = self._totals.elements
                parser.Parse(chunk)
                if (run := run + len(chunk) if self._totals.elements == before else 0) > _MAX_TEXT_RUN:
                    raise SidecueError(_TOO_INTRICATE)
        return self._last_filled

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, totals = tag.rpartition(":")[2], self._totals
        self._depth += 1
        totals.elements += 1
        if self._record_depth:
            self._record_size += 1 + len(attributes)
            if self._record == "row":
                self._count_in_row(tag)
        elif tag == self._record:
            self._record_depth, self._record_size = self._depth, len(attributes)
            self._row = int(float(attributes.get("r", self._row + 1)))
            self._cells = self._values = 0
            self._empty_rows += 1
        else:
            totals.held += 1 + len(attributes)
        if totals.elements > _MAX_ELEMENTS:
            raise SidecueError(f"more than the limit of {MAX_CELLS:,} cells")
        if totals.held + self._record_size > _MAX_HELD or self._depth > _MAX_DEPTH:
            raise SidecueError(_TOO_INTRICATE)

    def _count_in_row(self, tag: str) -> None:
        if self._depth == self._record_depth + 1:
            self._cells += 1
        elif tag in ("v", "is", "f"):
            self._values += tag != "f"
            # Formatted rows below the last filled one are never parsed, so only those above it count.
            self._totals.rows += self._empty_rows
            self._last_filled, self._empty_rows = self._row, 0
            if self._totals.rows > 2 * MAX_ROWS or self._row > 20 * MAX_ROWS:
                raise SidecueError(f"more than the limit of {MAX_ROWS:,} rows", place=f"row {self._row}")
        if self._values > MAX_COLUMNS or self._cells > _EXCEL_COLUMNS:
            raise SidecueError(_TOO_WIDE, place=f"row {self._row}")

    def _end(self, tag: str) -> None:
        if self._depth == self._record_depth:
            self._record_depth = self._record_size = 0
        self._depth -= 1
