import http.client
import json
import re

import pytest

from sidecue_core.track import read_track
from sidecue_generator import Settings
from sidecue_server.studio.uploads import LIMITS
from tests.support.needs import shared
from tests.support.servers import until
from tests.support.studio import SAMPLE, TRAVELS, edit


def files_of(operator, show):
    return sorted((operator.server.data / "studio" / show.split("/")[-1]).glob("*"))


def test_the_studio_makes_the_cues_that_generate_makes(operator, places_data, sidecue):
    glossary = SAMPLE / "glossary.csv"
    files = {"subtitles": SAMPLE / "show.vtt", "glossary": glossary, "video": SAMPLE / "show.mp4"}
    show = operator.add_show(home="Germany", density=4, **{role: path.read_bytes() for role, path in files.items()})
    flags = ["--subtitles", files["subtitles"], "--glossary", glossary, "--home", "Germany", "--density", "4"]
    expected = read_track(sidecue("generate", files["video"], *flags).out)
    assert len(expected) > 5
    assert read_track(operator.http.get(f"{show}/cues.vtt").content) == expected
    part = operator.http.get(f"{show}/video", headers={"Range": "bytes=4-7"})
    assert (part.status_code, part.content) == (206, b"ftyp")


def test_the_form_shows_the_pace_that_an_empty_field_gives(operator):
    assert re.search(rf'id="density"[^>]* placeholder="{Settings.density:g}"', operator.http.get("/studio").text)


def test_a_video_alone_is_read_by_its_own_subtitles(operator):
    show = operator.add_show(video=shared("media/nasa_13013.mp4").read_bytes())
    names = operator.call("GET", f"{show}/analysis")["transcript"]["names"].values()
    assert "Maryland" in [name["name"] for name in names]


@pytest.mark.parametrize(
    ("role", "data", "cause"),
    [
        ("video", b"not a film", "mine.dat: cannot be read as video or audio"),
        ("subtitles", b"no times here", "mine.dat: "),
        ("subtitles", b"", "mine.dat: the file is empty"),
        ("glossary", b"name,description\nAda,One\nAda,Two\n", "mine.dat, line 3: 'Ada' is also on line 2"),
    ],
)
def test_a_bad_upload_is_refused_by_its_own_name_and_leaves_nothing(operator, role, data, cause):
    show = operator.add_show()
    reply = operator.http.post(f"{show}/files/{role}", params={"name": "C:\\films/../mine.dat"}, content=data)
    assert (reply.status_code, reply.json()["message"][: len(cause)], files_of(operator, show)) == (400, cause, [])


def start_upload(operator, path, length):
    connection = http.client.HTTPConnection("127.0.0.1", operator.server.port, timeout=60)
    cookie = "; ".join(f"{name}={value}" for name, value in operator.http.cookies.items())
    headers = {"Cookie": cookie, "X-CSRF-Token": operator.http.headers["X-CSRF-Token"], "Content-Length": length}
    connection.request("POST", path, headers=headers)
    return connection


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(operator):
    connection = start_upload(operator, f"{operator.add_show()}/files/video?name=long.mp4", LIMITS["video"] + 1)
    assert json.load(connection.getresponse())["message"] == "long.mp4: larger than the limit of 20 GiB"
    connection.close()


def test_an_upload_of_unstated_length_stops_at_the_limit(operator):
    show, chunks = operator.add_show(), (bytes(1 << 20) for _ in range(33))
    assert operator.http.post(f"{show}/files/subtitles", content=chunks).status_code == 413
    assert files_of(operator, show) == []


def test_an_upload_reaches_the_disk_as_it_comes_and_goes_if_it_breaks_off(operator):
    show = operator.add_show()
    connection = start_upload(operator, f"{show}/files/video", 50 << 20)
    connection.send(bytes(4 << 20))
    until(lambda: sum(path.stat().st_size for path in files_of(operator, show)) >= 2 << 20)
    connection.close()
    until(lambda: not files_of(operator, show))


@pytest.mark.parametrize("details", [{"title": " "}, {"media": "file:///film.mp4"}, {"density": 0}, {"date": "soon"}])
def test_bad_details_are_refused(operator, details):
    reply = operator.http.post("/studio/shows", json={"title": "Tonight", **details})
    assert (reply.status_code, next(iter(details)) in reply.json()["message"]) == (400, True)


def test_settings_from_a_stale_tab_are_refused(operator):
    show = operator.add_show()
    replies = [operator.http.post(f"{show}/settings", json={"details": {"title": one}, "revised": 0}) for one in "AB"]
    assert [reply.status_code for reply in replies] == [200, 409]


def test_a_failure_is_told_in_the_studios_words_and_can_be_mended(operator):
    show = operator.add_show(subtitles=TRAVELS, home="Narnia")
    assert operator.job(show)["note"] == "Viewers’ country: expected a country such as DE or Germany, got 'Narnia'"
    operator.call("POST", f"{show}/settings", json={"details": {"title": "Tonight"}, "revised": 0})
    assert (operator.generate(show)["state"], "Kenya" in operator.cues(show)) == ("idle", True)


def test_the_unknown_names_come_as_a_glossary_to_fill_in(operator):
    show = operator.add_show(subtitles=TRAVELS, glossary=b"Name;Description\nLlama Club;Our fans.\n")
    template = operator.http.get(f"{show}/glossary.csv").content
    assert template.decode("utf-8-sig").splitlines() == [
        "name,aliases,type,description,facts",
        "Llama Club,,,Our fans.,",
        "Quentin Harrowgate,,person,,",
    ]
    filled = template.replace(b"person,,", b"person,Our reporter.,")
    operator.call("POST", f"{show}/files/glossary", content=filled)
    operator.generate(show)
    assert operator.cues(show)["Quentin Harrowgate"]["body"]["text"] == "Our reporter."
    assert len(files_of(operator, show)) == 2


@pytest.mark.parametrize("form", ["csv", "xlsx", "vtt"])
def test_a_download_that_is_imported_again_changes_nothing(operator, form):
    show = operator.add_show(subtitles=TRAVELS)
    operator.change(show, {"shift": 2.5, "cue:own": edit(1, 3, title="=1+1"), "cue:no": edit(5, 9, "rejected")})
    sheet = operator.http.get(f"{show}/cues.{form}")
    assert sheet.headers["content-disposition"].endswith(f"tonight.{form}")
    read = operator.call("POST", f"{show}/sheet", params={"name": f"cues.{form}"}, content=sheet.content)
    assert read == {"edits": {}, "same": len(operator.entries(show)) - 2, "absent": [], "warnings": []}


def test_a_question_sheet_is_timed_as_in_the_video_and_a_bad_row_is_named(operator):
    show, sheet = operator.add_show(), "TIME;QUESTION;A;B;ANSWER\n1:05;Which port?;Lamu;Mombasa;{}\n"
    operator.change(show, {"shift": 5})
    (read,) = operator.call("POST", f"{show}/sheet?name=quiz.csv", content=sheet.format("mombasa"))["edits"].values()
    assert (read["start"], read["body"]["answer"], read["verdict"]) == (60, 1, "accepted")
    refusal = operator.http.post(f"{show}/sheet?name=quiz.csv", content=sheet.format("Malindi")).json()["message"]
    assert refusal.startswith("quiz.csv") and "line 2" in refusal
