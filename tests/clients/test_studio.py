"""The studio from upload to results, and its plain pages."""

import shutil

from playwright.sync_api import expect

from tests.support.browser_fixtures import TV
from tests.support.editor import press
from tests.support.screens import option
from tests.support.servers import Started, until
from tests.support.studio import SAMPLE, edit

SHEET = "Our questions\n\nTIME;QUESTION;A;B;C;ANSWER\n0:45;Which port ships the coffee?;Lamu;Mombasa;Malindi;b\n"
MARKUP = '<img src=x onerror="throw 1"> &amp; </script>'


def test_a_show_goes_from_upload_to_results_behind_a_proxy(
    start_server, nginx, places_folder, tmp_path, open_page, join, accessible
):
    shutil.copytree(places_folder, tmp_path / "data", dirs_exist_ok=True)
    server = start_server("serve", "--brand-name", "Radio Nord", "--brand-colour", "#e4003b")
    base = nginx(server)
    page = open_page(f"{base}/studio", {"width": 1366, "height": 768})
    page.get_by_label("Operator’s key").fill(server.operator_key)
    page.keyboard.press("Enter")
    for label, name in ("Video", "show.mp4"), ("Subtitles", "show.vtt"), ("Glossary (optional)", "glossary.csv"):
        page.get_by_label(label, exact=True).set_input_files(SAMPLE / name)
    page.get_by_label("Title", exact=True).fill("From Bean to Cup")
    press(page, "Add and generate cues")

    page.get_by_label("Order").select_option("time")
    cards = page.locator("#queue li", has_text="· Card")
    cards.first.click()
    expect(page.locator("#evidence")).to_contain_text("I'm Clara Winslow.")
    expect(page.locator("#transcript mark").first).to_have_text("Clara Winslow")
    press(page, "Reject")
    cards.nth(1).click()
    edited = cards.nth(1).locator(".line").inner_text()
    page.get_by_label("Starts").fill("0:18")
    page.get_by_label("Text", exact=True).fill("The coffee that most of us drink.")
    expect(page.locator("#preview")).to_contain_text("The coffee that most of us drink.")

    press(page, "Sheets")
    page.get_by_label("Import a sheet").set_input_files({"name": "q.csv", "mimeType": "", "buffer": SHEET.encode()})
    expect(page.locator("#sheet-report")).to_contain_text("New: 1. Changed in the sheet: 0.")
    press(page, "Import")
    expect(page.locator("#verdict")).to_have_text("Accepted")
    press(page, "Generate again")
    expect(page.locator("#toast")).to_have_text("Generated again. Your edits are kept.")
    page.reload()
    page.get_by_label("Order").select_option("time")
    page.get_by_label("Show", exact=True).select_option("rejected")
    expect(page.locator("#queue .line")).to_have_text(["Clara Winslow"])
    page.get_by_label("Show", exact=True).select_option("accepted")
    expect(page.locator("#queue .line")).to_contain_text([edited, "Which port ships the coffee?"])

    press(page, "Publish")
    press(page, "Publish 2 cues")
    press(page, "Start a session")
    phone = join(base, Started(page.locator("#code").inner_text(), ""), name="Ada")
    player = open_page(page.get_by_role("link", name="Open the player").evaluate("link => link.href"), TV)
    for screen in page, phone, player:
        expect(screen.locator(".brand").first).to_have_text("Radio Nord")
        assert screen.evaluate("getComputedStyle(document.body).getPropertyValue('--brand')") == "#e4003b"
    until(lambda: player.evaluate("document.querySelector('video').readyState") > 0)

    def play_from(position):
        player.locator("video").evaluate("(video, at) => { video.currentTime = at; video.play(); }", position)

    play_from(19)
    expect(phone.locator("#now")).to_contain_text("The coffee that most of us drink.")
    play_from(45)
    option(phone, "Mombasa").click()
    until(
        lambda: server.results(Started(page.locator("#code").inner_text(), server.operator_key))["viewers"][0][
            "answers"
        ]
    )
    play_from(61)
    expect(phone.locator("#score")).to_have_text("1")
    expect(phone.locator("body")).not_to_contain_text("Clara Winslow")

    until(lambda: page.reload() and page.locator(".chart").count())
    expect(page.locator("#audience")).to_contain_text("Highest count: 1 viewer")
    expect(page.locator("#leaders li")).to_have_text(["1Ada1"])
    expect(page.locator(".answers .muted")).to_have_text(["1 answer · 100% right"])
    expect(page.locator(".bars .right")).to_contain_text("Mombasa")
    with page.expect_download() as saved:
        page.get_by_role("link", name="Viewers as CSV").click()
    assert ",Ada,1,1,Mombasa" in saved.value.path().read_text()
    accessible(page)
    press(page, "Sign out")
    expect(page).to_have_url(f"{base}/login")
    accessible(page, ["light"])


def test_a_refused_upload_is_explained_and_adds_no_show(operator, open_studio):
    page = open_studio(operator, "/studio")
    page.locator("#subtitles").set_input_files({"name": "my_notes.en.srt", "mimeType": "", "buffer": b"Buy milk"})
    expect(page.get_by_label("Title", exact=True)).to_have_value("my notes")
    press(page, "Add and generate cues")
    expect(page.get_by_role("alert")).to_contain_text("my_notes.en.srt: ")
    assert "my notes" not in operator.http.get("/studio").text


def test_the_paper_sheet_has_its_key_on_a_page_of_its_own(operator, open_studio, accessible):
    show, asked = operator.add_show(), {"options": ["Lamu", MARKUP], "question": "Which port?"}
    quiz, poll = edit(3665, 3680, kind="quiz", answer=1, **asked), edit(5, 20, kind="poll", **asked)
    operator.change(show, {"cue:q": quiz, "cue:p": poll, "cue:no": quiz | {"verdict": "rejected"}, "cue:c": edit(0, 4)})
    page = open_studio(operator, f"{show}/paper")
    accessible(page, ["dark"])
    page.emulate_media(media="print")
    expect(page.locator("#questions .asked")).to_have_count(2)
    expect(page.locator("#answer-key li")).to_have_text([f"2 B{MARKUP} Which port? 1:01:05"])
    expect(page.locator(".masthead")).to_be_hidden()
    assert page.pdf().count(b"/Type /Page\n") == 2


def test_every_plain_page_is_accessible_fits_a_phone_and_keeps_text_as_text(operator, open_studio, accessible):
    show = operator.add_show(MARKUP)
    correction = {"was": MARKUP, "to": None, "name": None, "keep": True}
    operator.change(show, {"cue:a": edit(0, 9), "name:Q0": correction})
    operator.settled(show)
    operator.publish(show)
    operator.call("POST", f"{show}/versions/1/open", data={"open": "1"})
    code = operator.start_session(show, 1)
    page = open_studio(operator, "/studio", viewport={"width": 360, "height": 740})
    paths = (
        "/studio",
        f"{show}/settings",
        f"{show}/history",
        f"{show}/air",
        "/studio/sessions",
        f"/studio/sessions/{code}",
    )
    for number, path in enumerate([*paths, "/studio/corrections"]):
        page.goto(operator.server.url + path)
        expect(page.locator("main")).to_contain_text(MARKUP)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        accessible(page, ["dark" if number % 2 else "light"])
    page.get_by_role("button", name="Forget <img").click()
    expect(page.locator("main")).not_to_contain_text(MARKUP)
