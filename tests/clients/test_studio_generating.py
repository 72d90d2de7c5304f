"""What the operator tells the generator through the studio: the setup, the subtitle track, and the questions."""

import socket

from playwright.sync_api import expect

from sidecue import setup
from tests.support.editor import press, saved, select
from tests.support.needs import ROOT, need
from tests.support.studio import TRAVELS, Operator, edit


def test_the_first_visit_offers_the_setup_once_and_only_to_an_admin(start_server, open_studio, accessible):
    operator = Operator(start_server("serve", "--no-studio-worker"))
    login = {"name": "Mina", "password": "a long enough password"}
    operator.call("POST", "/studio/team", data=login | {"role": "editor"})
    editor = Operator(operator.server, **login)
    assert 'id="offer"' not in editor.http.get("/studio").text
    assert editor.http.post("/studio/setup", data={"online": "on"}).status_code == 403

    page = open_studio(operator, "/studio")
    expect(page.locator("#offer")).to_contain_text("are sent to wikipedia.org")
    accessible(page, ["light"])
    assert setup.read_choices(operator.server.data) is None
    press(page, "No, thanks")
    expect(page.locator("#offer")).to_have_count(0)
    assert setup.read_choices(operator.server.data) == setup.Choices()

    page.get_by_role("link", name="Setup").click()
    page.get_by_label("Its address").fill("my own computer")
    page.get_by_label("Model", exact=True).fill("small")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("address in full")
    accessible(page, ["dark"])
    page.get_by_label("Its address").fill("http://127.0.0.1:1/v1")
    press(page, "Save")
    expect(page.get_by_role("status")).to_contain_text("Saved")
    operator.call("POST", "/studio/setup/decline")  # From a page that was left open.
    assert setup.read_choices(operator.server.data) == setup.Choices(llm="http://127.0.0.1:1/v1", llm_model="small")


def test_a_download_of_the_models_shows_its_progress_and_that_it_was_cut_short(start_server, open_studio, tmp_path):
    need(setup.has_extra(), "install the models extra")
    with socket.create_server(("127.0.0.1", 0)) as silent_hub:
        places = {"HF_ENDPOINT": f"http://127.0.0.1:{silent_hub.getsockname()[1]}", "HF_HOME": str(tmp_path / "hub")}
        server = start_server("serve", "--no-studio-worker", env=places | {"HF_HUB_ETAG_TIMEOUT": "120"})
        operator = Operator(server)
        page = open_studio(operator, "/studio/setup")
        page.get_by_label("Use the local models").check()
        page.get_by_label("Look names up").check()
        press(page, "Save")
        expect(page.locator("#fetching-note")).to_contain_text(setup.describe(tmp_path).models[0].source)
        assert "being downloaded" in operator.http.post("/studio/setup", data={"models": "on"}).text
        server.kill()
        server.start()
        expect(page.get_by_role("alert").first).to_contain_text("not downloaded: the server was stopped")
    assert setup.read_choices(server.data) == setup.Choices(online=True)


def test_another_subtitle_track_is_chosen_until_a_file_replaces_it(operator, open_studio):
    show = operator.add_show(video=(ROOT / "tests/inputs/signs-first.mkv").read_bytes())
    page = open_studio(operator, show)
    expect(page.locator("#transcript")).to_contain_text("The ship leaves Mombasa")
    expect(page.locator("#notes")).to_contain_text("Choose with “Track inside the video”")
    page.get_by_role("link", name="Files and settings").click()
    page.get_by_label("Track inside the video").select_option("Track 1 · eng · Signs & Songs · not the full dialogue")
    press(page, "Save and generate again")
    expect(page.locator("#transcript")).to_be_visible()
    operator.settled(show)
    expect(page.locator("#transcript p").first).to_be_visible()
    expect(page.locator("#transcript")).not_to_contain_text("The ship leaves Mombasa")

    page.get_by_role("link", name="Files and settings").click()
    expect(page.get_by_label("Track inside the video")).to_have_value("1")
    assert operator.save(show, operator.upload(subtitles=TRAVELS), track=1).status_code == 204
    page.goto(operator.server.url + show)
    expect(page.locator("#transcript")).to_contain_text("Our journey begins")


def test_the_editor_says_why_there_are_fewer_questions_than_asked_for(operator, open_editor):
    page = open_editor(operator.add_show(subtitles=TRAVELS, questions=40))
    expect(page.locator("#fewer")).to_contain_text("of the 40 questions asked for")
    press(page.locator("#fewer"), "Close")
    page.reload()
    expect(page.locator("#notes")).to_contain_text("of the 40 questions asked for")
    expect(page.locator("#fewer")).to_be_hidden()


def test_a_guess_is_marked_and_warned_of_when_it_runs_past_its_line(operator, open_editor):
    show, said = operator.add_show(), {"text": "It is 48 metres tall.", "start": 30, "end": 33}
    guess = {"question": "How tall?", "min": 0, "max": 100, "step": 1, "answer": 48, "tolerance": 5}
    several = {"question": "Which?", "options": ["Lamu", "Lima", "Mombasa"], "answers": [0, 2]}
    estimate = edit(10, 29, kind="estimate", guess=True, evidence=said, **guess)
    operator.change(show, {"cue:guess": estimate, "cue:multi": edit(60, 80, kind="multi", **several)})
    page = open_editor(show)
    select(page, "cue:multi")
    expect(page.locator("#preview .right")).to_contain_text(["Lamu", "Mombasa"])
    expect(page.locator("#preview .right").first).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    select(page, "cue:guess")
    expect(page.locator("#marks")).to_contain_text("Guess first")
    expect(page.locator("#preview")).to_contain_text("43")
    expect(page.locator("#cautions")).to_be_empty()
    page.get_by_label("Starts").fill("0:25")
    page.keyboard.press("Enter")
    expect(page.locator("#cautions")).to_contain_text("still open when the programme has given the answer")
    saved(page)
