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
    st.fixed_dictionaries(
        {
            "kind": st.just("multi"),
            "question": words,
            "options": options,
            "answers": st.lists(st.integers(0, 1), min_size=1, unique=True),
        }
    ),
    st.fixed_dictionaries(
        {
            "kind": st.just("estimate"),
            "question": words,
            "min": st.sampled_from([-1500, 0, 1e-7, 1.125]),
            "max": st.sampled_from([4, 1e5]),
            "step": st.sampled_from([1, 0.125]),
            "answer": st.floats(2, 3),
            "tolerance": st.just(1),
        },
        optional={"unit": words},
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
        ("2 mins", 120),
        ("1.25E+01", 12.5),
        ("1’05”", 65),
        ("[01:05]", 65),
    ],
)
def test_typed_times(typed, seconds):
    (cue,) = read(f"{HEADER}{typed},Which?,Red,Green,Blue,A")
    assert (cue.start, cue.end) == (seconds, seconds + 15)


@pytest.mark.parametrize(
    ("heading", "typed", "spans"),
    [
        ("Time", ["0:30", "75:10", "1h16"], [(30, 45), (4510, 4525), (4560, 4575)]),
        ("Time", ["1:05-1:25", "2:05 – 2:30", "3m to 4m"], [(65, 85), (125, 150), (180, 240)]),
        ("Time", ["12.25", "95"], [(12.25, 27.25), (95, 110)]),
        ("Start (seconds)", ["1.05"], [(1.05, 16.05)]),
        ("Time (min)", ["2", "3:30"], [(120, 135), (210, 225)]),
        ("Time (min:sec)", ["65"], [(65, 80)]),
        ("Time (hh:mm)", ["0:02:30", "1:05"], [(150, 165), (3900, 3915)]),
        ("Time (hh:mm:ss)", ["1:05"], [(65, 80)]),
        ("Start (ms)", ["65000"], [(65, 80)]),
    ],
)
def test_a_column_of_times(heading, typed, spans):
    cues = read(f"{heading},Question,A,B,Answer\n" + "".join(f"{one},Which?,Red,Blue,A\n" for one in typed))
    assert [(cue.start, cue.end) for cue in cues] == spans


@pytest.mark.parametrize(
    ("heading", "typed"), [("Time", ["0:30", "1.05"]), ("Time", ["3", "1.05", "2.3"]), ("Minute", ["1", "2.30"])]
)
def test_minutes_with_a_point_are_not_taken_for_seconds(heading, typed):
    with pytest.raises(SidecueError, match=r"line 3: .*or minutes and seconds"):
        read(f"{heading},Question,A,B,Answer\n" + "".join(f"{one},Which?,Red,Blue,A\n" for one in typed))


@pytest.mark.parametrize(
    ("typed", "doubt"),
    [
        (["01:05:00"], "line 2: every time is a whole minute"),
        (["10:01:05", "10:02:30"], "line 2: the first cue is at 10:01:05"),
        (["1.2-1.5"], "line 2: the question is open for only 0.3 s"),
        (["1:10", "1:05"], "line 2: the question opens before the one on line 3 has closed"),
    ],
)
def test_unlikely_times_get_a_warning(typed, doubt):
    warnings, sheet = [], HEADER + "".join(f"{one},Which?,Red,Green,Blue,A\n" for one in typed)
    assert len(import_cues(sheet.encode(), "s.csv", warnings.append)) == len(typed)
    assert [doubt in warning for warning in warnings] == [True]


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


@pytest.mark.parametrize("answer", ["B", "b)", "2", "Grün", " GRÜN ", "grun", "Option B", "B) Grün", "2. Grün"])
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
        "Show at,Quiz question,Options,Answer #\n1:05,Which?,a) Red b) Blue,2",
        "Time,Question,Options,Answer\n1:05,Which?,Red / Blue,B - Blue",
        "Time,Question,Options,,Answer\n1:05,Which?,Red,Blue,B",
        "Time,Question,Option,Option,Answer\n1:05,Which?,Red,Blue,B",
        "Time,Question,Option 0,Option 1,Answer\n1:05,Which?,Red,Blue,1",
        "Time,Question,Option 0,Option 1,Answer\n1:05,Which?,Red,Blue,B",
        "Time,Question,A,B,C,D,Answer\n1:05,Which?,A) Red,B) Blue,-,N/A,Blue",
        "Time,Question,A,B,Correct option (0-based)\n1:05,Which?,Red,Blue,1",
        "Time,Question,A,B,Answer (from 0)\n1:05,Which?,Red,Blue,B",
        "Time,Question,A,B,Answer index (from 1)\n1:05,Which?,Red,Blue,2",
        "Time,Question,Option 0,Option 1,Answer index\n1:05,Which?,Red,Blue,1",
        'Time;Question;Options;Answer\n1:05;Which?;["Red", "Blue"];2',
        "Question,Time,Text,A,B,Answer\nQ1,1:05,Which?,Red,Blue,B",
    ],
)
def test_other_layouts_give_the_same_cue(sheet):
    assert read(sheet) == read("start,question,a,b,answer\n65,Which?,Red,Blue,b")


def test_titles_and_numbering_among_the_questions_are_named_and_passed_over():
    sheet = "Q,Question #,Video,Time,Question,A,B,Answer\n,,,ROUND 1\n1,1,a.mp4,1:05,Which?,Red,Blue,B\n,,,,The end"
    warnings = []
    cues = import_cues(sheet.encode(), "s.csv", warnings.append)
    assert cues == read("start,question,a,b,answer\n65,Which?,Red,Blue,b")
    assert [warning.split("'")[1] for warning in warnings] == ["Q", "Question #", "Video", "ROUND 1", "The end"]


@pytest.mark.parametrize(
    ("cells", "options", "answer"),
    [
        (",,,FALSE", ["True", "False"], 1),
        (",,,ja", ["Ja", "Nein"], 0),
        ("*,+,-,C", ["*", "+", "-"], 2),
        ("A. Lincoln,B. Obama,,B", ["A. Lincoln", "B. Obama"], 1),
        ("A. Red,B. Green,C. Blue,Blue", ["Red", "Green", "Blue"], 2),
        ("1. Mai,2. Juni,3. Oktober,B", ["1. Mai", "2. Juni", "3. Oktober"], 1),
        ("1990,2000,,B) 2000", ["1990", "2000"], 1),
    ],
)
def test_options_as_they_are_typed(cells, options, answer):
    body = read(f"{HEADER}1:05,Which?,{cells}")[0].body
    assert (body["options"], body["answer"]) == (options, answer)


@pytest.mark.parametrize(
    "cell",
    [
        "A: Lamu, B: Paris, Texas, C: John F. Kennedy",
        "A. Lamu B. Paris, Texas C. John F. Kennedy",
        "1) Lamu\n2) Paris, Texas\n3) John F. Kennedy",
        "(1) Lamu / (2) Paris, Texas / (3) John F. Kennedy",
    ],
)
def test_labels_in_one_cell_say_where_each_option_begins(cell):
    body = read(f'Time,Question,Options,Answer\n1:05,Which?,"{cell}",C')[0].body
    assert (body["options"], body["answer"]) == (["Lamu", "Paris, Texas", "John F. Kennedy"], 2)


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        ("A,B,C,correct_answer_index\n1:05,Which?,Red,Green,Blue,1", "could count from 0 or from 1"),
        ("Correct answer,Answer 2,Answer 3\n1:05,How many legs has a hen?,2,4,6", "begin at the column 'Answer 2'"),
    ],
)
def test_headings_that_leave_the_answer_in_doubt_are_named(sheet, cause):
    with pytest.raises(SidecueError, match=cause):
        read(f"Time,Question,{sheet}")


def test_a_missing_column_is_named():
    with pytest.raises(SidecueError, match="line 3: expected a start; give the show's `subtitles`"):
        read("Quiz night\nQuestion,A,B,Answer\nWhich?,Red,Blue,A")


def test_pasted_text_becomes_ordinary_text():
    pasted = "Which\xa0cafe\u0301  is\u200b it?"
    assert read(f"{HEADER}1:05,{pasted},Red,Green,Blue,A")[0].body["question"] == "Which café is it?"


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
        ("25:30:00,Which?,Red,Green,Blue,A", "write it as 00:25:30"),
        ("00:01:05:12,Which?,Red,Green,Blue,A", "counts frames"),
        ("1:05,Which?,Red,Green,Blue,A) Green", "not an option"),
        ("1:05,Which?,C++,Java,Go,C#", "not an option"),
        ("1:05,Which?,O,AB,AB+,O-", "not an option"),
        ("1:05,7,Red,Green,Blue,A", "only a number"),
        (",Which is it?,,,,", "at least two options"),
        ("65;Which;Red;Green;Blue;A", "expected a start"),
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
