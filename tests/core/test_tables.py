import io
import zipfile

import openpyxl
import pytest

from sidecue_core import SidecueError, tables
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
    assert read(out.getvalue()) == [("a", "1990"), ("b", "1990")]


def test_limits(monkeypatch):
    monkeypatch.setattr(tables, "MAX_ROWS", 2)
    monkeypatch.setattr(tables, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(SidecueError, match="limit of 2 rows"):
        read(b"name\na\nb\nc")
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    with pytest.raises(SidecueError, match="unpacks to more"):
        read(out.getvalue())


def test_formulas_are_disarmed_and_come_back():
    data = write_csv([["name", "note"], ["=cmd()", "'@x"], [-1, "it's"]])
    assert data.decode("utf-8-sig").splitlines()[1:] == ["'=cmd(),''@x", "-1,it's"]
    assert read(data) == [("=cmd()", "'@x"), ("-1", "it's")]
