"""At the desk, what a person typed is never lost, and what they add is found."""

import random
import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.support.desk import DRAFT
from tests.support.servers import Server
from tests.support.studio import SAMPLE, Operator
from tests.support.web import article

SPEECH = (
    "We meet in Kenya to speak of terrorism. "
    + "No cause excuses an attack on a market or a school, and our police will work together to stop the next. " * 40
    + "Fear is rising in some towns. "
    + "We owe the victims justice, and we owe their children a country at peace with its neighbours. " * 40
)
REPORT = (
    'Coffee exports from Kenya doubled. Fiona Maxwell of the Growers Union said: "Our coffee exports fill every ship."'
)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def stored(journalist, page):
    saved(page)
    return journalist.call("GET", "/desk/drafts/" + page.url.rpartition("=")[2])["text"]


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return download.value.path().read_text()


@pytest.fixture
def desk(journalist, open_studio):
    page = open_studio(Operator(journalist.server), "/desk")
    page.locator("#text").fill(DRAFT)
    saved(page)
    return page


def cite(page):
    page.locator("#articles").get_by_role("button", name="Cite: Ships queue").dblclick()  # It counts as one.


def test_words_written_while_signed_out_are_saved_after_signing_in(journalist, desk):
    other = desk.context.new_page()
    other.goto(journalist.server.url + "/studio")
    other.get_by_role("button", name="Sign out").click()
    other.wait_for_url("**/login")
    desk.locator("#text").fill("Written while signed out.")
    with desk.context.expect_page() as opened:
        desk.locator("#draft-problem").get_by_role("link", name="Sign in again").click()
    opened.value.locator("[name=key]").fill(journalist.server.operator_key)
    opened.value.keyboard.press("Enter")
    assert stored(journalist, desk) == "Written while signed out."


def test_after_citing_the_typing_goes_on(journalist, desk):
    cite(desk)
    desk.keyboard.type(" And so on.")
    assert stored(journalist, desk) == f"{DRAFT} [1] And so on."


def test_a_source_follows_its_number_through_undo_and_removal(desk):
    cite(desk)
    desk.keyboard.press("Control+z")
    expect(desk.locator("#sources")).to_be_hidden()
    assert downloaded(desk) == f"{DRAFT}\n"
    desk.locator("#text").press("Control+Shift+z")
    for undo in (lambda: desk.keyboard.press("Control+z"), desk.get_by_role("button", name="Undo").click):
        desk.get_by_role("button", name="Remove source 1").click()
        expect(desk.locator("#text")).to_have_value(DRAFT)
        undo()
        expect(desk.locator("#text")).to_have_value(f"{DRAFT} [1]")
    assert "[1] Ships queue" in downloaded(desk)


def test_unsaved_words_outlive_their_tab_and_overwrite_nothing(journalist, desk):
    address, id = desk.url, desk.url.rpartition("=")[2]
    desk.route("**/desk/drafts/*", lambda route: route.abort())
    desk.locator("#text").fill("Never sent.")
    desk.close()
    journalist.call("PUT", f"/desk/drafts/{id}", json={"revision": 1, "text": "A colleague's."})
    page = desk.context.new_page()
    page.goto(address.partition("?")[0])
    page.get_by_role("button", name="Open “Never sent.”").click()
    page.get_by_role("button", name="Save mine as a copy").click()
    assert stored(journalist, page) == "Never sent."
    assert journalist.call("GET", f"/desk/drafts/{id}")["text"] == "A colleague's."


def test_no_sequence_of_typing_outages_and_reloads_loses_a_word(journalist, desk):
    chance, expected = random.Random(1), DRAFT
    desk.on("dialog", lambda dialog: dialog.accept())
    is_down = False
    desk.route(
        "**/desk/drafts/*",
        lambda route: route.abort() if is_down and route.request.method == "PUT" else route.fallback(),
    )
    for step in range(24):
        action = chance.choice(["type", "type", "outage", "reload", "save"])
        if action == "type":
            desk.locator("#text").press("Control+End")
            desk.keyboard.insert_text(f" Word{step}.")
            expected += f" Word{step}."
        elif action == "outage":
            is_down = not is_down
        elif action == "reload":
            desk.reload()
        else:
            desk.keyboard.press("Control+s")
        expect(desk.locator("#text")).to_have_value(expected)
    is_down = False
    desk.keyboard.press("Control+s")
    assert stored(journalist, desk) == expected


def test_a_cue_needs_a_clear_time_within_the_show(journalist, desk):
    show = journalist.add_show("Short", video=(SAMPLE / "show.mp4").read_bytes(), wait=False)
    desk.locator("#articles").get_by_role("button", name="Add to show: Ships queue").click()
    desk.locator("#cue-show").select_option(label="Short")
    for typed, refusal in (
        ("45:00", r"ends at 2:\d\d, so a cue cannot start at 45:00"),
        ("1.30", "Write it like 1:30"),
    ):
        desk.get_by_label("Starts at").fill(typed)
        desk.keyboard.press("Enter")
        expect(desk.locator("#cue-problem")).to_contain_text(re.compile(refusal))
    desk.get_by_label("Starts at").fill("1:30")
    desk.get_by_role("button", name="Add cue").dblclick()
    expect(desk.locator("#done")).to_have_text("Added to Short at 1:30")
    assert [cue["start"] for cue in journalist.cues(show).values()] == [90]


def test_a_new_archive_takes_files_and_pages_and_offers_only_what_is_related(
    tmp_path, places_folder, open_studio, web, accessible
):
    web.pages = {"/story": article("A story from the web")}
    with Server(tmp_path, shutil.copytree(places_folder, tmp_path / "new"), ["serve", "--no-studio-worker"]) as server:
        page = open_studio(Operator(server), "/desk")
        expect(page.locator("#archive-state")).to_contain_text("The archive is empty")
        page.locator("#text").fill(DRAFT)
        page.get_by_role("button", name="Add to archive").click()
        page.get_by_label("A web page or a feed").fill(f"{web.url}/story")
        page.keyboard.press("Enter")
        files = {
            "Speech.txt": SPEECH,
            "Report.txt": REPORT,
            "Menu.html": f"<title>Menu</title><p>{'Soup. ' * 50}",
            "a.png": "x",
        }
        chosen = [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
        page.locator("#add-files").set_input_files(chosen)
        expect(page.locator("#add-problem")).to_contain_text("a.png: expected subtitles, video")
        expect(page.locator("#additions progress").first).to_be_visible()
        accessible(page, ["light"])
        expect(page.locator("#additions .hint")).to_have_text(["Ready"] * 4, timeout=120_000)
        page.keyboard.press("Escape")
        expect(page.locator("#quotes")).to_contain_text("Fiona Maxwell")
        expect(page.locator("#articles h3")).to_contain_text(["Report"])
        expect(page.locator("#articles")).not_to_contain_text("Speech")
        expect(page.locator("#archive-state")).to_be_hidden()
    assert "Traceback" not in server.log(), server.log()


@pytest.mark.parametrize("then", [DRAFT, "Written afterwards."], ids=["taken back", "written on"])
def test_a_save_whose_reply_is_lost_is_neither_a_conflict_nor_left_standing(journalist, desk, then):
    desk.route("**/desk/drafts/*", lambda route: (route.fetch(), route.abort()), times=1)
    desk.locator("#text").fill("Stored with no reply.")
    expect(desk.locator("#saved")).to_have_text("Not saved")
    desk.locator("#text").fill(then)
    assert stored(journalist, desk) == then
