import http.client
import io
import json
import re
from contextlib import closing

import pytest
from PIL import Image

from sidecue_core.track import read_track, write_track
from sidecue_generator import Settings
from sidecue_server.studio.library import Library
from sidecue_server.studio.uploads import LIMITS
from tests.support.needs import shared
from tests.support.screens import card
from tests.support.servers import until
from tests.support.studio import SAMPLE, TRAVELS, Operator, edit


def files_of(operator, show):
    return sorted((operator.server.data / "studio" / show.split("/")[-1]).glob("*"))


@pytest.fixture
def arrivals(operator):
    """Lists the files of the uploads that began during the test."""
    folder = operator.server.data / "studio/uploads"
    earlier = set(folder.glob("*/*"))
    return lambda: set(folder.glob("*/*")) - earlier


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
        ("subtitles", write_track([card("a", 0, 9)]).encode(), "mine.dat: this is a cue track"),
        ("subtitles", b"", "mine.dat: the file is empty"),
        ("glossary", b"name,description\nAda,One\nAda,Two\n", "mine.dat, line 3: 'Ada' is also on line 2"),
    ],
)
def test_a_bad_upload_is_refused_by_its_own_name_and_leaves_nothing(operator, arrivals, role, data, cause):
    reply = operator.http.post(f"/studio/uploads/{role}", params={"name": "C:\\films/../mine.dat"}, content=data)
    assert (reply.status_code, reply.json()["message"][: len(cause)], arrivals()) == (400, cause, set())


def start_upload(operator, path, length):
    connection = http.client.HTTPConnection("127.0.0.1", operator.server.port, timeout=60)
    cookie = "; ".join(f"{name}={value}" for name, value in operator.http.cookies.items())
    headers = {"Cookie": cookie, "X-CSRF-Token": operator.http.headers["X-CSRF-Token"], "Content-Length": length}
    connection.request("POST", path, headers=headers)
    return connection


def test_an_upload_over_the_limit_is_refused_before_it_is_sent(operator):
    connection = start_upload(operator, "/studio/uploads/video?name=long.mp4", LIMITS["video"] + 1)
    assert json.load(connection.getresponse())["message"] == "long.mp4: larger than the limit of 20 GiB"
    connection.close()


def test_an_upload_of_unstated_length_stops_at_the_limit(operator, arrivals):
    chunks = (bytes(1 << 20) for _ in range(33))
    assert operator.http.post("/studio/uploads/subtitles", content=chunks).status_code == 413
    assert not arrivals()


def test_an_upload_reaches_the_disk_as_it_comes_and_goes_if_it_breaks_off(operator, arrivals):
    connection = start_upload(operator, "/studio/uploads/video", 50 << 20)
    connection.send(bytes(4 << 20))
    until(lambda: sum(path.stat().st_size for path in arrivals()) >= 2 << 20)
    with closing(Library(operator.server.data)) as other_process:
        other_process.sweep()
    assert arrivals()
    connection.close()
    until(lambda: not arrivals())


def test_what_a_kill_leaves_of_uploads_is_gone_after_the_next_start(start_server):
    server = start_server("serve", "--no-studio-worker")
    operator = Operator(server)
    show, waiting = operator.add_show(subtitles=TRAVELS, wait=False), operator.upload(subtitles=TRAVELS)
    (kept,) = files_of(operator, show)
    kept.with_name("upload-0123456789ab.mp4").write_bytes(b"as format 1 left them")
    connection = start_upload(operator, "/studio/uploads/video?name=a.mp4", 50 << 20)
    connection.send(bytes(4 << 20))
    until(lambda: list(server.data.glob("studio/uploads/*/*.mp4")))
    server.kill()
    connection.close()
    server.start()
    until(lambda: not list(server.data.glob("studio/**/*.mp4")))
    assert files_of(operator, show) == [kept]
    assert operator.save(show, waiting).status_code == 204


@pytest.mark.parametrize(
    "details", [{"title": " "}, {"media": "file:///film.mp4"}, {"density": 0}, {"date": "soon"}, {"language": "xx"}]
)
def test_bad_details_are_refused(operator, details):
    reply = operator.http.post("/studio/shows", json={"details": {"title": "Tonight", **details}})
    assert (reply.status_code, next(iter(details)) in reply.json()["message"]) == (400, True)


def test_a_refused_save_changes_nothing_and_its_upload_serves_the_next(operator):
    show = operator.add_show(subtitles=TRAVELS)
    before, files = files_of(operator, show), operator.upload(glossary=b"name,description\nAda,One\n")
    files["subtitles"] = None
    stale = {"details": {"title": "Other"}, "revised": 7, "files": files}
    refusals = [
        operator.http.post(f"{show}/settings", json=stale),
        operator.save(show, files, "Other", home="Narnia"),
        operator.save(show, files | {"video": files["glossary"]}, "Other"),
    ]
    assert [reply.json()["code"] for reply in refusals] == ["taken", "bad_country", "unknown_upload"]
    page = operator.http.get(f"{show}/settings").text
    assert ("show.srt" in page, "names.csv" in page, 'value="Other"' in page) == (True, False, False)
    assert files_of(operator, show) == before
    assert operator.save(show, files, "Other", home="Germany").status_code == 204
    page = operator.http.get(f"{show}/settings").text
    assert ("show.srt" in page, "names.csv" in page, 'value="Other"' in page) == (False, True, True)


def test_mended_subtitles_are_not_taken_for_another_programmes(operator):
    show = operator.add_show(subtitles=TRAVELS)
    operator.change(show, {"cue:own": edit(190, 199)})
    mended = TRAVELS.replace(b"rains came", b"rain came").replace(b"busy", b"lively")
    assert operator.save(show, operator.upload(subtitles=mended)).status_code == 204


def test_a_thumbnail_is_a_still_of_the_video(operator):
    show = operator.add_show(video=(SAMPLE / "show.mp4").read_bytes(), subtitles=TRAVELS)
    picture = Image.open(io.BytesIO(operator.call("GET", f"{show}/thumbnail").content))
    assert (picture.size, picture.entropy() > 2) == ((320, 180), True)
    assert operator.http.get(f"{operator.add_show()}/thumbnail").status_code == 404


def test_a_search_finds_titles_and_cues_whatever_their_case_and_accents(operator):
    cafe, other = operator.add_show("Le Café Zyx"), operator.add_show("Zyx at 100%")
    operator.change(other, {"cue:a": edit(0, 9, title="Ébène")})

    def found(words):
        return {f"/studio/shows/{one['id']}" for one in operator.call("GET", "/studio/shows", params={"q": words})}

    assert [found(words) for words in ("ZYX", "zyx cafe", "ebene zyx", "zyx %", "zyx title")] == [
        {cafe, other},
        {cafe},
        {other},
        {other},
        set(),
    ]


def test_the_unknown_names_come_as_a_glossary_to_fill_in(operator):
    show = operator.add_show(subtitles=TRAVELS, glossary=b"Name;Description\nLlama Club;Our fans.\n")
    template = operator.http.get(f"{show}/glossary.csv").content
    assert template.decode("utf-8-sig").splitlines() == [
        "name,aliases,type,description,facts",
        "Llama Club,,,Our fans.,",
        "Quentin Harrowgate,,person,,",
    ]
    filled = template.replace(b"person,,", b"person,Our reporter.,")
    operator.save(show, operator.upload(glossary=filled))
    operator.settled(show)
    assert operator.cues(show)["Quentin Harrowgate"]["body"]["text"] == "Our reporter."
