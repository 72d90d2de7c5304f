"""What a person typed or decided is never discarded or overwritten without their say, and "Saved" is always true."""

import random
import re

import psutil
import pytest
from playwright.sync_api import expect

from sidecue_core.track import read_track, write_track
from tests.support.editor import another_tab, choose_sheet, file, keys, press, saved, select, selected
from tests.support.needs import need
from tests.support.screens import card
from tests.support.servers import until
from tests.support.studio import TRAVELS, Operator, edit, subtitles

PDF = b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n1 0 obj\n<< /Type /Catalog >>\nendobj\n" + bytes(range(256))


def quiz(start, question, verdict="open", options=("Lamu", "Mombasa"), answer=1):
    return edit(start, start + 15, verdict, kind="quiz", question=question, options=list(options), answer=answer)


@pytest.fixture
def show(operator):
    show = operator.add_show()
    operator.change(show, {f"cue:{n}": quiz(30 * n, f"Question {n}?") for n in range(1, 5)})
    return show


def verdicts(operator, show):
    return {words: cue.get("verdict", "open") for words, cue in operator.cues(show).items()}


def question(page):
    return page.locator("#field-question")


def test_after_signing_in_again_in_another_tab_the_first_saves_its_work(operator, show, open_editor):
    page, observer = open_editor(show), Operator(operator.server)
    other = another_tab(page, f"{operator.server.url}{show}/settings")
    press(another_tab(page), "Sign out")
    expect(page.locator("#failure")).to_contain_text("you are signed out")
    question(page).fill("Typed while signed out?")
    expect(page.locator("#saved")).to_have_text("Not saved")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Operator’s key").fill(operator.server.operator_key)
    keys(opened.value, "Enter")
    saved(page)
    expect(page.locator("#failure")).to_be_hidden()
    assert "Typed while signed out?" in observer.cues(show)
    press(other, "Sign out")  # A form from the first login works too.
    expect(other).to_have_url(f"{operator.server.url}/login")


def test_on_a_full_disk_nothing_is_called_saved_and_the_work_outlasts_the_tab(start_server, open_studio):
    need(hasattr(psutil, "RLIMIT_FSIZE"), "this system cannot limit another process's files")
    operator = Operator(start_server("serve", "--no-studio-worker"))
    show, server = operator.add_show(), psutil.Process(operator.server.process.pid)
    operator.change(show, {"cue:1": quiz(0, "Before?")})
    page, room = open_studio(operator, show), server.rlimit(psutil.RLIMIT_FSIZE)
    server.rlimit(psutil.RLIMIT_FSIZE, (1, room[1]))
    question(page).fill("After?")
    expect(page.locator("#saved")).to_have_text("Not saved")
    later = page.context.new_page()
    page.close()
    later.goto(operator.server.url + show)
    expect(question(later)).to_have_value("After?")
    expect(later.locator("#saved")).to_have_text("Not saved")
    assert verdicts(operator, show) == {"Before?": "open"}
    server.rlimit(psutil.RLIMIT_FSIZE, room)
    saved(later)
    assert verdicts(operator, show) == {"After?": "accepted"}


def test_a_cue_that_the_server_refuses_is_kept_and_holds_up_no_other(operator, show, open_editor):
    operator.change(show, {"cue:card": edit(200, 209, title="A card")})
    page = open_editor(show)
    page.context.set_offline(True)
    question(page).fill("Fine?")
    select(page, "cue:card")
    page.get_by_label("Facts, one a line").fill("Born: " + "x" * 1001)
    page.context.set_offline(False)
    saved(page)
    assert [verdicts(operator, show)[words] for words in ("Fine?", "A card")] == ["accepted", "unfinished"]
    assert len(operator.cues(show)["A card"]["body"]["facts"][0]["value"]) == 1001


def test_correcting_a_name_and_back_keeps_wording_and_verdicts(operator, open_editor):
    show = operator.add_show(subtitles=TRAVELS)
    (key,) = (key for key, one in operator.entries(show).items() if one["made"]["body"].get("title") == "Kenya")
    about = {"entity": operator.cues(show)["Kenya"]["body"]["entity"]}
    vetoed, own = edit(200, 209, "rejected", title="Vetoed", **about), edit(210, 219, title="Our Kenya", **about)
    operator.change(show, {"cue:vetoed": vetoed, "cue:own": own})
    page = open_editor(show)
    select(page, key)
    page.get_by_label("Text", exact=True).fill("In our own words.")
    saved(page)
    before = {key: one["edit"] for key, one in operator.entries(show).items() if one["edit"]}

    def correct_to(match):
        page.locator("#transcript mark", has_text="Kenya").click()
        expect(page.locator("#searching")).to_be_empty()
        page.locator(".match", has_text=match).first.click()
        press(page, "Correct everywhere")
        expect(page.locator("#toast")).to_have_text("Generated again. Your edits are kept.")

    correct_to("None of these")
    assert "Kenya" not in {cue.body.get("title") for cue in read_track(operator.http.get(f"{show}/cues.vtt").text)}
    page.reload()
    correct_to("Country")
    assert {key: one["edit"] for key, one in operator.entries(show).items() if one["edit"]} == before


def test_a_save_of_files_and_settings_applies_whole_or_not_at_all(operator, open_studio):
    show = operator.add_show(subtitles=TRAVELS)
    page = open_studio(operator, f"{show}/settings")
    page.get_by_label("Remove show.srt").check()
    page.get_by_label("Title", exact=True).fill("Renamed")
    page.get_by_label("Video", exact=True).set_input_files(file("script.pdf", PDF))
    expect(page.locator("#video-note")).to_have_text("Not usable")
    with page.expect_response("**/uploads/video*"):
        press(page, "Save and generate again")
    expect(page.locator("#problem")).to_contain_text("script.pdf: ")
    press(page, "Clear")
    page.get_by_label("Viewers’ country").fill("Narnia")
    press(page, "Save and generate again")
    expect(page.locator("#problem")).to_contain_text("country is not known")
    stored = operator.http.get(f"{show}/settings").text
    assert [words in stored for words in ("show.srt", "Renamed", "Narnia")] == [True, False, False]

    page.reload()
    expect(page.get_by_label("Title", exact=True)).to_have_value("Renamed")
    page.get_by_label("Viewers’ country").fill("Peru")
    press(page, "Save and generate again")
    expect(page.locator("h1")).to_have_text("Renamed")
    assert "show.srt" not in operator.http.get(f"{show}/settings").text


def test_an_import_applies_only_changed_rows_and_asks_about_conflicts(operator, show, open_editor, accessible):
    page, sheet = open_editor(show), operator.http.get(f"{show}/cues.csv").text
    keys(page, "r", "r")
    question(page).fill("Newer wording?")
    choose_sheet(page, sheet)
    expect(page.locator("#sheet-report")).to_contain_text("New: 0. Changed in the sheet: 0. Changed in both: 0.")
    expect(page.locator("#import")).to_be_disabled()
    press(page, "Close")

    choose_sheet(page, sheet.replace("Question 3?", "Third?").replace("Question 4?", "Fourth?"))
    expect(page.locator(".sheet-rows .conflict .side")).to_contain_text(["Newer wording?", "Third?"])
    expect(page.locator(".sheet-rows .changed .side")).to_contain_text(["Question 4?", "Fourth?"])
    expect(page.locator("#import")).to_be_disabled()
    accessible(page, ["light"])
    page.locator(".conflict").get_by_label("Keep the studio’s").check()
    press(page, "Import")
    expect(page.locator("#toast")).to_have_text("Imported 1 cue.")
    saved(page)
    rejected = {"Question 1?": "rejected", "Question 2?": "rejected"}
    assert verdicts(operator, show) == rejected | {"Newer wording?": "accepted", "Fourth?": "accepted"}


def test_a_mended_typo_in_ones_own_sheet_replaces_its_question(operator, open_studio):
    show = operator.add_show()
    page = open_studio(operator, show)
    for asked in "Which port shps the coffee?", "Which port ships the coffee?":
        choose_sheet(page, f"Time,Question,Answer,Wrong 1,Wrong 2\n0:45,{asked},Mombasa,Lamu,Malindi\n")
        press(page, "Import")
        expect(page.locator("#queue .line")).to_have_text([asked])
        saved(page)
    assert verdicts(operator, show) == {"Which port ships the coffee?": "accepted"}


def test_half_written_text_outlasts_another_tab_another_cue_and_a_reload(operator, show, open_editor):
    page = open_editor(show)
    page.context.set_offline(True)
    question(page).fill("Half written")
    page.get_by_label("Option B", exact=True).fill("")
    other = open_editor(show)
    keys(other, "a")
    until(lambda: verdicts(operator, show)["Question 1?"] == "accepted")
    page.context.set_offline(False)
    press(page, "Keep mine")
    expect(question(page)).to_have_value("Half written")

    press(page, "Add a cue")
    page.locator("#kinds").get_by_text("Question").click()
    question(page).fill("Brand new?")
    for letter in "AB":
        page.get_by_label(f"Option {letter}", exact=True).fill(f"Answer {letter}")
    select(page, "cue:2")
    saved(page)
    page.reload()
    page.get_by_label("Show", exact=True).select_option("unfinished")
    expect(page.locator("#queue .line")).to_have_text(["Half written", "Brand new?"])
    page.locator("#queue").get_by_text("Brand new?").click()
    expect(page.get_by_label("Option B", exact=True)).to_have_value("Answer B")


def test_a_question_that_was_deleted_letter_by_letter_does_not_air(operator, show, open_editor):
    page = open_editor(show)
    keys(page, "a", "e", "End", *["Backspace"] * len("uestion 2?"))
    until(lambda: "Q" in operator.cues(show))
    keys(page, "Backspace", "Control+Enter")
    expect(page.locator("#toast")).to_have_text("Write the question.")
    select(page, "cue:3")
    press(page, "Publish")
    expect(page.locator("#publish-warning")).to_have_text("1 cue is unfinished, and is left out.")
    press(page, "Publish 1 cue")
    press(page, "Start a session")
    track = operator.server.request("GET", f"/api/sessions/{page.locator('#code').inner_text()}/cues.vtt").text
    assert re.findall(r'"question":"(.*?)"', track) == ["Question 1?"]


def test_what_is_not_this_shows_subtitles_is_named_or_asked_about(operator, open_studio):
    show = operator.add_show(subtitles=TRAVELS)
    operator.change(show, {key: one["made"] | {"verdict": "accepted"} for key, one in operator.entries(show).items()})
    page = open_studio(operator, f"{show}/settings")
    picker = page.get_by_label("Subtitles", exact=True)
    for name, data, cause in ("cues.vtt", write_track([card("a", 0, 9)]), "cue track"), ("script.srt", PDF, "PDF"):
        picker.set_input_files(file(name, data))
        expect(page.locator("#problem")).to_contain_text(cause)

    for lines, choice, verdict in (
        (["We bake a loaf of bread.", "Knead the dough well."], "Keep them", "accepted"),
        (["The match kicks off at noon.", "Both sides look fit."], "Reject them", "rejected"),
    ):
        page.goto(f"{operator.server.url}{show}/settings")
        picker.set_input_files(file("other.srt", subtitles(*lines)))
        press(page, "Save and generate again")
        press(page, choice)
        expect(page.locator("#transcript")).to_contain_text(lines[0])
        assert verdicts(operator, show)["Kenya"] == verdict
        page.locator("#queue li", has_text="· Card").first.click()
        expect(page.locator("#cautions")).to_have_text(
            "Its sentence is not in the present subtitles." * (verdict == "accepted")
        )


def test_a_glossary_entry_gets_its_card_though_an_accepted_cue_is_in_its_place(operator, open_studio):
    show = operator.add_show(subtitles=TRAVELS)
    operator.change(show, {"cue:own": edit(78, 100)})
    page = open_studio(operator, f"{show}/settings")
    page.get_by_label("Glossary (optional)").set_input_files(
        file("cast.csv", "name,description\nQuentin Harrowgate,Ours.\n")
    )
    press(page, "Save and generate again")
    expect(page.locator("#queue li", has_text="· Card").filter(has_text="Quentin Harrowgate")).to_be_visible()
    assert operator.cues(show)["Quentin Harrowgate"]["start"] >= 100


def test_a_deleted_show_is_not_called_saved(operator, show, open_editor):
    page = open_editor(show)
    saved(page)
    operator.call("POST", f"{show}/delete")
    expect(page.locator("#failure")).to_contain_text("This show has been deleted")
    expect(page.locator("#saved")).to_have_text("Not saved")


def test_publishing_and_going_on_air_say_what_stands_in_their_way(operator, show, open_editor):
    operator.publish(show, unread=True)
    page, taken = open_editor(show), operator.start_session(show, 1)
    press(page, "Publish")
    page.get_by_label("Also air").check()
    press(page, "Publish 4 cues")
    expect(page.locator("#publish-problem")).to_contain_text("nothing to publish")
    press(page, "Cancel")
    press(page, "Reject")
    saved(page)
    page.get_by_role("link", name="Shows").click()
    row = page.locator(f'[data-show="{show.split("/")[-1]}"]')
    expect(row).to_contain_text("Unpublished edits")

    row.get_by_role("link", name="On air").click()
    page.get_by_text("Session options").click()
    page.get_by_label("Session code").fill(taken)
    press(page, "Start a session")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.get_by_label("Session code")).to_have_value(taken)
    page.get_by_label("Session code").fill("")
    page.get_by_role("button", name="Start a session").evaluate("button => { button.click(); button.click(); }")
    expect(page.locator("#code")).to_be_visible()
    page.goto(f"{operator.server.url}{show}/air")
    expect(page.locator(".sessions li")).to_have_count(2)


@pytest.mark.parametrize("locale", ["en-GB", "de-DE"])
def test_the_list_clips_neither_its_menus_nor_the_end_of_a_question(operator, open_editor, locale):
    show = operator.add_show()
    operator.change(show, {"cue:a": quiz(0, "Which of these countries shares a border with Kenya?")})
    page = open_editor(show, locale=locale, viewport={"width": 1200, "height": 700})
    assert selected(page).evaluate("line => line.scrollHeight <= line.clientHeight + 1")
    natural = "menu => { const now = menu.offsetWidth; menu.style.flex = 'none'; return menu.offsetWidth <= now; }"
    assert page.locator("#order").evaluate(natural)


def test_options_in_the_guessable_order_are_warned_of_and_shuffled(operator, open_editor):
    show, rights = operator.add_show(), {f"Question {n}?": f"Right {n}" for n in range(6)}
    for n, (asked, right) in enumerate(rights.items()):
        random.Random(asked).shuffle(options := [right, "Wrong 1", "Wrong 2", "Wrong 3"])
        operator.change(show, {f"cue:sheet-{n}": quiz(20 * n, asked, "accepted", options, options.index(right))})
    operator.publish(show)
    for path in f"{show}/air", f"/studio/sessions/{operator.start_session(show, 1)}":
        assert "A phone could work out answers" in operator.http.get(path).text
    page = open_editor(show)
    expect(page.locator("#guessable")).to_contain_text("A phone could work out")
    press(page, "Shuffle the options")
    saved(page)
    bodies = [cue["body"] for cue in operator.cues(show).values()]
    assert {body["question"]: body["options"][body["answer"]] for body in bodies} == rights
    assert operator.call("GET", f"{show}/guessable") == {}


def test_a_double_click_judges_one_cue_and_removes_one_option(operator, show, open_editor):
    operator.change(
        show, {"cue:2": quiz(60, "Question 2?", options=("Lamu", "Malindi", "Mombasa", "Kisumu"), answer=3)}
    )
    page = open_editor(show)
    page.locator("#accept").dblclick()
    saved(page)
    assert sorted(verdicts(operator, show).values()) == ["accepted", "open", "open", "open"]
    page.get_by_role("button", name="Remove option A").dblclick()
    saved(page)
    assert operator.cues(show)["Question 2?"]["body"]["options"] == ["Malindi", "Mombasa", "Kisumu"]


def test_a_time_that_is_being_typed_is_not_called_saved_and_outlasts_a_reload(operator, show, open_editor):
    page = open_editor(show)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Starts").select_text()
    page.keyboard.type("0:12")
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.reload()
    expect(page.get_by_label("Starts")).to_have_value(re.compile("^0:12"))
    saved(page)
    assert operator.cues(show)["Question 1?"]["start"] == 12
