import subprocess

import pytest

from tests.support.needs import program
from tests.support.studio import TRAVELS, edit

OWN = "Time;Question;A;B;C;Answer\n0:45;{};Lamu;Mombasa;Malindi;B\n1:45;Which is the capital?;Lima;Quito;Sucre;A\n"


def read(operator, show, data, name="sheet.csv"):
    return operator.call("POST", f"{show}/sheet", params={"name": name}, content=data)


def statuses(report):
    return {row["key"]: row["status"] for row in report["rows"]}


def take(operator, show, report):
    operator.change(show, {row["key"]: row["edit"] for row in report["rows"]})


@pytest.mark.parametrize("form", ["csv", "xlsx", "vtt"])
def test_a_download_that_is_imported_again_changes_nothing(operator, form):
    show = operator.add_show(subtitles=TRAVELS)
    operator.change(show, {"shift": 2.5, "cue:own": edit(1, 3, title="=1+1"), "cue:no": edit(5, 9, "rejected")})
    sheet = operator.http.get(f"{show}/cues.{form}")
    assert sheet.headers["content-disposition"].endswith(f"tonight.{form}")
    report = read(operator, show, sheet.content, f"cues.{form}")
    assert report == {"rows": [], "same": len(operator.entries(show)) - 2, "absent": [], "warnings": []}


def test_only_rows_changed_in_the_sheet_apply_and_those_changed_on_both_sides_conflict(operator):
    show, names = operator.add_show(), ["still", "rejected", "newer", "edited", "both", "vetoed", "dropped"]
    cards = {name: edit(20 * n, 20 * n + 9, title=name, text=f"Of {name}.") for n, name in enumerate(names)}
    operator.change(show, {f"cue:{name}": one for name, one in cards.items()})
    sheet = operator.http.get(f"{show}/cues.csv").text
    for name in "edited", "both", "vetoed":
        sheet = sheet.replace(f"Of {name}.", "From the sheet.")
    sheet = "\n".join(line for line in sheet.splitlines() if "dropped" not in line)
    operator.change(show, {f"cue:{name}": cards[name] | {"verdict": "rejected"} for name in ("rejected", "vetoed")})
    operator.change(show, {"cue:newer": edit(40, 49), "cue:both": edit(80, 89)})
    report = read(operator, show, sheet)
    expected = {"cue:newer": "older", "cue:edited": "changed", "cue:both": "conflict", "cue:vetoed": "conflict"}
    assert (statuses(report), report["same"], report["absent"]) == (expected, 2, ["cue:dropped"])


def test_a_cue_track_never_replaces_an_edit_unasked(operator):
    show = operator.add_show()
    operator.change(show, {"cue:a": edit(0, 9, title="Old")})
    track = operator.http.get(f"{show}/cues.vtt").content
    operator.change(show, {"cue:a": edit(0, 9, title="New")})
    assert statuses(read(operator, show, track, "cues.vtt")) == {"cue:a": "conflict"}


def test_ones_own_sheet_can_be_mended_again_and_again(operator):
    show = operator.add_show()
    take(operator, show, first := read(operator, show, OWN.format("Wich port shps coffee?")))
    key = first["rows"][0]["key"]
    for mended in "Which port shps coffee?", "Which port ships coffee?":
        report = read(operator, show, OWN.format(mended))
        assert (statuses(report), report["absent"]) == ({key: "changed"}, [])
        take(operator, show, report)
        assert read(operator, show, OWN.format(mended))["rows"] == []
    held = operator.entries(show)[key]["edit"]
    operator.change(show, {key: held | {"body": held["body"] | {"question": "Where does coffee leave Kenya?"}}})
    assert statuses(read(operator, show, OWN.format("Which port ships coffee?"))) == {key: "older"}
    assert statuses(read(operator, show, OWN.format("Which port ships the coffee?"))) == {key: "conflict"}


def test_a_question_sheet_is_timed_as_in_the_video_and_a_bad_row_is_named(operator):
    show, sheet = operator.add_show(), "TIME;QUESTION;A;B;ANSWER\n1:05;Which port?;Lamu;Mombasa;{}\n"
    operator.change(show, {"shift": 5})
    (row,) = read(operator, show, sheet.format("mombasa"))["rows"]
    assert (row["edit"]["start"], row["edit"]["body"]["answer"], row["edit"]["verdict"]) == (60, 1, "accepted")
    refusal = operator.http.post(f"{show}/sheet?name=quiz.csv", content=sheet.format("Malindi")).json()["message"]
    assert refusal.startswith("quiz.csv") and "line 2" in refusal


def test_sheets_that_libreoffice_saved_again_come_back_whole(operator, tmp_path):
    soffice, show = program("soffice", "libreoffice"), operator.add_show(subtitles=TRAVELS)
    picture = {"src": "data:image/png;base64," + "QUJD" * 12_000}
    awkward = [
        {"title": "=1+1", "text": 'Two\nlines, "quoted"; and 日本語 🙂', "image": picture},
        {"title": "007", "text": "1/2"},
        {"kind": "quiz", "question": "-5 or +5?", "options": ["1.50", "1e3", "TRUE", "2024-03-04"], "answer": 2},
        {"kind": "poll", "question": "When?", "options": ["12:30", "50%", "$5", "1,000"]},
        {"kind": "multi", "question": "Which?", "options": ["1", "2", "3"], "answers": [0, 2]},
        {"kind": "estimate", "question": "How far?", "min": 0, "max": 9.5, "step": 0.5, "answer": 4.5, "tolerance": 1},
    ]
    operator.change(
        show, {f"cue:{n}": edit(3600.125 + 20 * n, 3609.5 + 20 * n, **one) for n, one in enumerate(awkward)}
    )
    count = len(operator.entries(show))
    for form in "csv", "xlsx":
        (tmp_path / f"from-{form}.{form}").write_bytes(operator.http.get(f"{show}/cues.{form}").content)
    profile, csv = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}", "Text - txt - csv (StarCalc):44,34,76"
    for form, saving in ("xlsx", "xlsx"), ("csv", f"csv:{csv}"):
        for source, reading in ("csv", [f"--infilter={csv}"]), ("xlsx", []):
            words = [profile, "--headless", *reading, "--convert-to", saving, "--outdir", form]
            subprocess.run([soffice, *words, f"from-{source}.{source}"], cwd=tmp_path, check=True)
            report = read(operator, show, (tmp_path / form / f"from-{source}.{form}").read_bytes(), f"again.{form}")
            assert ([row["edit"]["body"] for row in report["rows"]], report["same"]) == ([], count), (
                f"{source} saved as {form}"
            )
