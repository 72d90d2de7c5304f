import csv
import io
from datetime import time, timedelta

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecue_core import Cue, SidecueError, read_track, write_track
from sidecue_generator.exchange import export_cues, import_cues

HEADER = "Time,Question,A,B,C,Answer\n"

words = st.text(min_size=1, max_size=12).filter(str.strip) | st.sampled_from(
    ["=1+1", "'=1", "-", "@home", "B", "2", "007", "1:05", " padded ", "two\nlines", "_x000D_", "id", 'say "hi"']
)
extras = st.dictionaries(st.sampled_from(["note", "title_de", "tags"]), st.none() | words | st.lists(st.integers(0, 9)))
options = st.lists(words, min_size=2, max_size=10, unique_by=str.strip)
bodies = st.one_of(
    st.fixed_dictionaries({"kind": st.just("card"), "title": words, "text": st.text(max_size=12)}),
    st.fixed_dictionaries(
        {"kind": st.just("quiz"), "question": words, "options": options, "answer": st.integers(0, 1)}
    ),
    st.fixed_dictionaries({"kind": st.just("poll"), "question": words, "options": options}),
    st.fixed_dictionaries({"kind": st.sampled_from(["later", "Later", "question"]), "options": st.integers(0, 3)}),
)


def read(data, name="sheet.csv"):
    return import_cues(data.encode() if isinstance(data, str) else data, name, pytest.fail)


def workbook(*rows, time_format=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if time_format:
        book.active.cell(len(rows), 1).number_format = time_format
    book.save(out := io.BytesIO())
    return out.getvalue()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 10**8), bodies, extras), min_size=1, max_size=2))
def test_a_track_comes_back_whole(suffix, drawn):
    cues = [
        Cue(f"={index} ", start / 1000, (start + 1500) / 1000, {"v": 1, **body, **extra})
        for index, (start, body, extra) in enumerate(sorted(drawn, key=lambda each: each[0]))
    ]
    assert read(export_cues(cues, suffix), f"sheet{suffix}") == cues


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_picture_longer_than_a_cell_comes_back(suffix):
    image = {"src": "data:image/png;base64," + "A+" * 50_000, "alt": "a long picture"}
    cues = [Cue("a", 1, 2, {"v": 1, "kind": "card", "title": "T", "text": "x", "image": image})]
    assert read(export_cues(cues, suffix), f"sheet{suffix}") == cues


def test_no_exported_cell_is_a_formula():
    cues = [Cue("a", 1, 2, {"v": 1, "kind": "poll", "question": "=SUM(A1)", "options": ["+1", "@a", "-2"]})]
    cells = [cell for row in csv.reader(io.StringIO(export_cues(cues, ".csv").decode())) for cell in row]
    assert "'=SUM(A1)" in cells
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    sheet = openpyxl.load_workbook(io.BytesIO(export_cues(cues, ".xlsx"))).active
    assert {cell.data_type for cell in sheet[2] if cell.value} == {"s"}


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [
        ("1:05", 65),
        ('"00:01:05,5"', 65.5),
        ("01:05.5", 65.5),
        ("65", 65),
        ("1m 5s", 65),
        ("12:01:05 AM", 65),
        ("75:00", 4500),
    ],
)
def test_typed_times(typed, seconds):
    (cue,) = read(f"{HEADER}{typed},Which?,Red,Green,Blue,A")
    assert (cue.start, cue.end) == (seconds, seconds + 15)


@pytest.mark.parametrize(
    ("cell", "shown_as", "seconds"),
    [
        (time(0, 1, 5), "h:mm:ss", 65),
        (time(1, 5), "h:mm", 65),
        (timedelta(seconds=65.5), "[h]:mm:ss.0", 65.5),
        (65, "0", 65),
    ],
)
def test_time_cells(cell, shown_as, seconds):
    data = workbook(
        ["Round one"], [], HEADER.split(","), [cell, "Which?", 1990, 2000, 2010, 2000], time_format=shown_as
    )
    (cue,) = read(data, "sheet.xlsx")
    assert (cue.start, cue.body["options"], cue.body["answer"]) == (seconds, ["1990", "2000", "2010"], 1)


@pytest.mark.parametrize("answer", ["B", "b)", "2", "Grün", " GRÜN ", "grun", "Option B", "B) Grün"])
def test_the_answer_by_letter_number_or_text(answer):
    assert read(f"{HEADER}1:05,Which?,Rot,Grün,Blau,{answer}")[0].body["answer"] == 1


def test_an_empty_option_moves_no_answer():
    body = read(f"{HEADER}1:05,Which?,Red,,Blue,C")[0].body
    assert body["options"][body["answer"]] == "Blue"


@pytest.mark.parametrize(
    "sheet",
    [
        "Quiz night;;\n\nSTART TIME (mm:ss);QUESTION;Option 1;Option 2;Correct answer\n;;;;\n1:05;Which?;Red;Blue;2\n",
        "Zeit\tFrage\tAntwort A\tAntwort B\tLösung\r\n1:05\tWhich?\tRed\tBlue\tB\r\n",
        "time, question, options, answer\n1:05, Which?, Red | Blue, Blue",
    ],
)
def test_other_layouts_give_the_same_cue(sheet):
    assert read(sheet) == read("start,question,a,b,answer\n65,Which?,Red,Blue,b")


def test_pasted_spaces_become_ordinary_ones():
    assert read(f"{HEADER}1:05,Which\xa0one  is it?,Red,Green,Blue,A")[0].body["question"] == "Which one is it?"


def test_right_and_wrong_columns_are_shuffled():
    rows = "".join(f"{n}:05,Question {n}?,Yes,No,Never\n" for n in range(20))
    bodies = [cue.body for cue in read("Time,Question,Correct,Wrong 1,Wrong 2\n" + rows)]
    assert {body["options"][body["answer"]] for body in bodies} == {"Yes"}
    assert {body["answer"] for body in bodies} == {0, 1, 2}


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1:05,How many?,2,3,4,3", "ambiguous: it could mean '3' or '4'"),
        ("1:05,Which?,Red,Green,Blue,Pink", "not an option"),
        ("1:05,Which?,Red,Green,Blue,0", "number from 1"),
        ("1:05,Which?,Red,Green,Blue,", "no answer"),
        ("1:05,Which?,Red,Red,Blue,C", "the same"),
        ("soon,Which?,Red,Green,Blue,A", "got 'soon'"),
        ("1.05,Which?,Red,Green,Blue,A", "minutes and seconds"),
        ("0.00075,Which?,Red,Green,Blue,A", "fraction of a day"),
        ("00:01:05,5,Which?,Red,Green,Blue,A", "more cells than the header"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    with pytest.raises(SidecueError, match=f"sheet.csv, line 2: .*{cause}"):
        read(HEADER + row)


def test_convert_names_every_bad_row_and_keeps_the_output(sidecue, tmp_path):
    (tmp_path / "in.csv").write_text(f"{HEADER}1:05,One?,a1,a2,a3,Z\n1:30,Two?,a1,a2,a3,A\nx,Three?,a1,a2,a3,A\n")
    (tmp_path / "out.vtt").write_text("before")
    result = sidecue("convert", tmp_path / "in.csv", tmp_path / "out.vtt")
    assert (result.code, (tmp_path / "out.vtt").read_text()) == (2, "before")
    assert [f"line {number}" in result.err for number in (2, 3, 4)] == [True, False, True]


def test_convert_goes_round_to_the_same_bytes(sidecue, tmp_path):
    track = write_track(read(f"{HEADER}1:05,Is 1 < 2 & 3?,Yes,No,Perhaps,A"))
    (tmp_path / "a.vtt").write_text(track)
    for source, target in (("a.vtt", "b.XLSX"), ("b.XLSX", "c.csv"), ("c.csv", "d.vtt")):
        assert sidecue("convert", tmp_path / source, tmp_path / target).code == 0
    assert (tmp_path / "d.vtt").read_text() == track
    assert read_track(track)[0].body["question"] == "Is 1 < 2 & 3?"


def test_a_sheet_from_a_later_format_is_refused():
    with pytest.raises(SidecueError, match="expected `v` to be 1, got 2"):
        read("start,kind,title,text,v\n5,card,T,x,2")
