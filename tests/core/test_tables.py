import io
import re
import tracemalloc
import zipfile
from datetime import datetime

import openpyxl
import pytest

from sidecue_core import SidecueError, tables, workbooks
from sidecue_core.tables import read_table, write_csv


def read(data, warn=pytest.fail):
    rows = read_table(data, "t.csv", lambda heading: heading if heading in ("name", "note") else None, ["name"], warn)
    return [(row.get("name"), row.get("note")) for row in rows]


@pytest.mark.parametrize(
    "data",
    [
        'name,note\nKöln,"Dom, Rhein"\n'.encode(),
        "sep=;\r\nMy names, 2026\r\n\r\n NAME ;Note:;\r\n;;\r\nKöln;Dom, Rhein;\r\n".encode("utf-8-sig"),
        "name\tnote\rKöln\tDom, Rhein\rname\tnote\r".encode("utf-16"),
        ',,\n,note,name\n,"Dom, Rhein",Köln'.encode(),
    ],
)
def test_a_table_as_people_save_it(data):
    assert read(data) == [("Köln", "Dom, Rhein")]


def test_a_column_that_is_not_read_gets_one_warning():
    warnings = []
    assert read(b"name,colour\na,red\nb,blue", warnings.append) == [("a", ""), ("b", "")]
    assert warnings == ["t.csv, line 2: the column 'colour' is not read"]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("row", ["7,Lamu, Kenya", "7,Lamu, Kenya,", '"7, 8",Lamu, Kenya'])
def test_a_separator_that_may_be_part_of_a_text_is_pointed_out(row, separator):
    warnings = []
    data = f"colour,name,note\n{row}".replace(",", separator).encode()
    assert read(data, warnings.append) == [("Lamu", "Kenya")]
    assert warnings[-1].startswith(f"t.csv, line 2: the '{separator}' before 'Kenya' starts a new cell")


@pytest.mark.parametrize("row", ["Lamu, Kenya", "Lamu,Kenya, ", "Lamu, Kenya,,", '"Lamu", Kenya', 'Lamu, "Kenya"'])
def test_spaces_around_cells_alone_get_no_warning(row):
    assert read(f"name,note\n{row}".encode()) == [("Lamu", "Kenya")]


@pytest.mark.parametrize("row", [",Lamu, Kenya ", ',"Lamu", Kenya', ', Lamu,"Kenya"'])
def test_nor_does_a_padded_or_quoted_cell(row):
    assert read(f",name,note\n{row}".encode()) == [("Lamu", "Kenya")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "expected a header row with name"),
        (b'name,note\na,"open\nb,c\n', "line 2: a quotation mark"),
        (b"name,Name\na,b", "both mean name"),
        (b"name,note\na,b,c", "line 2: more cells"),
        (b"PK\x03\x04broken", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "old or encrypted"),
    ],
)
def test_what_cannot_be_read_with_certainty_is_refused(data, message):
    with pytest.raises(SidecueError, match=message):
        read(data)


def test_every_sheet_with_the_header_is_read():
    book = openpyxl.Workbook()
    book.active.append(["Fill in the other sheets"])
    for name in ("a", "b"):
        sheet = book.create_sheet(name)
        sheet.append(["Name", "Note"])
        sheet.append([name, 1990.0])
    book.save(out := io.BytesIO())
    book["b"].sheet_state = "hidden"
    book.save(hiding := io.BytesIO())
    warnings = []
    assert read(out.getvalue(), warnings.append) == [("a", "1990"), ("b", "1990")]
    assert warnings == ["t.csv: the sheet 'Sheet' has no column named name, and is not read"]
    assert read(hiding.getvalue(), warnings.append) == [("a", "1990")]
    assert warnings[-1] == "t.csv: the sheet 'b' is hidden, and is not read"


def workbook(value, number_format="General", cell="B2"):
    book = openpyxl.Workbook()
    book.active.append(["name", "note"])
    book.active["A2"], book.active[cell] = "a", value
    book.active[cell].number_format = number_format
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.07, "0%", "7%"),
        (0.125, "0.0%", "12.5%"),
        (2.5, '"£"#,##0.00;[Red]-"£"#,##0.00', "£2.50"),
        (-3, r"#,##0\ [$€-407]", "-3 €"),
        (1200, r'_("$"* #,##0_)', "$1200"),
        (7, "000", "007"),
        (1.5, '0.## "km"', "1.5 km"),
        (0.5, "# ?/?", "0.5"),
        (datetime(1969, 7, 20), r"[$-809]d\ mmmm\ yyyy;@", "20 July 1969"),
        (datetime(1969, 7, 20), "mm-dd-yy", "1969-07-20"),
    ],
)
def test_a_cell_reads_as_its_author_saw_it(value, number_format, text):
    assert read(workbook(value, number_format)) == [("a", text)]


@pytest.mark.parametrize(("typed", "doubt"), [("=mc2 is whose?", "a formula with no result"), ("#REF!", "error")])
def test_a_cell_with_no_value_stays_text_and_is_named(typed, doubt):
    warnings = []
    assert read(workbook(typed), warnings.append) == [("a", typed)]
    assert [one.startswith("t.csv, row 2: ") and doubt in one for one in warnings] == [True]


def test_a_row_that_is_struck_out_is_named_once():
    book, warnings = openpyxl.load_workbook(io.BytesIO(workbook("dropped"))), []
    for cell in book.active[2]:
        cell.font = openpyxl.styles.Font(strike=True)
    book.save(out := io.BytesIO())
    assert read(out.getvalue(), warnings.append) == [("a", "dropped")]
    assert warnings == ["t.csv, row 2: text that is struck out is read too; delete what is not wanted"]


def test_a_formula_gives_its_result():
    saved = zipfile.ZipFile(io.BytesIO(workbook("=1+1")))
    with zipfile.ZipFile(out := io.BytesIO(), "w") as computed:
        for part in saved.namelist():
            computed.writestr(part, re.sub(rb"</f><v ?(/|></v)>", b"</f><v>2</v>", saved.read(part)))
    assert read(out.getvalue()) == [("a", "2")]


def test_limits(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    with pytest.raises(SidecueError, match="row 2: more than the limit of 256 columns"):
        read(workbook("far", cell="XFD2"))
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(SidecueError, match="limit of 2 rows"):
        read(b"name\na\nb\nc")
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    with pytest.raises(SidecueError, match="unpacks to more"):
        read(out.getvalue())


def rewritten(part, old, new):
    saved = zipfile.ZipFile(io.BytesIO(workbook("b")))
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as changed:
        for name in saved.namelist():
            data = saved.read(name).decode()
            assert part not in name or old in data
            changed.writestr(name, data.replace(old, new + old, 1) if part in name else data)
    return out.getvalue()


@pytest.mark.parametrize(
    ("part", "before", "markup", "cause"),
    [
        ("sheet1", "</sheetData>", ("<row>", "<c><v>1</v></c>", "</row>"), "row 3: more than the limit of 256 columns"),
        ("sheet1", "</sheetData>", ("<row>", "<c/>", "</row>"), "row 3: more than the limit of 256 columns"),
        ("sheet1", "</sheetData>", ("<row><c><is>", "<r><t>a</t></r>", "</is></c></row>"), "far more markup"),
        ("sheet1", "</sheetData>", ("<row><c><v>", "1234567890", "</v></c></row>"), "far more markup"),
        ("sheet1", "<sheetData>", ("", "<a>", ""), "far more markup"),
        ("styles", "</cellXfs>", ("", '<xf numFmtId="0"/>', ""), "far more markup"),
    ],
)
def test_a_small_workbook_cannot_fill_the_memory(monkeypatch, part, before, markup, cause):
    monkeypatch.setattr(workbooks, "_MAX_HELD", 40_000)
    data = rewritten(part, before, markup[0] + markup[1] * 1_000_000 + markup[2])
    tracemalloc.start()
    try:
        with pytest.raises(SidecueError, match=cause):
            read(data)
        assert tracemalloc.get_traced_memory()[1] < 30 << 20
    finally:
        tracemalloc.stop()


def test_formatted_rows_below_the_table_cost_nothing(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_ROWS", 10)
    formatted = '<row ht="15"><c s="0"/></row>' * 1000
    assert read(rewritten("sheet1", "</sheetData>", formatted)) == [("a", "b")]
    with pytest.raises(SidecueError, match="row 1003: more than the limit of 10 rows"):
        read(rewritten("sheet1", "</sheetData>", formatted + "<row><c><v>1</v></c></row>"))


def test_a_wide_line_of_text_is_refused_unless_it_is_empty():
    assert read(b"name,note\na,b" + b"," * 1000) == [("a", "b")]
    with pytest.raises(SidecueError, match="line 2: more than the limit of 256 columns"):
        read(b"name,note\na,b" + b",x" * 1000)


def test_formulas_are_disarmed_and_come_back():
    data = write_csv([["name", "note"], ["=cmd()", "'@x"], [-1, "it's"]])
    assert data.decode("utf-8-sig").splitlines()[1:] == ["'=cmd(),''@x", "-1,it's"]
    assert read(data) == [("=cmd()", "'@x"), ("-1", "it's")]
