"""The studio as a team uses it: accounts, history, the library, and its languages."""

import base64

from playwright.sync_api import expect

from tests.support.editor import keys, press, saved
from tests.support.studio import SAMPLE, TRAVELS, edit

DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, data] of files) {
    dataTransfer.items.add(new File([Uint8Array.from(atob(data), c => c.charCodeAt(0))], name));
  }
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def test_a_colleague_is_added_edits_is_undone_and_is_removed(operator, open_studio, open_page, accessible):
    show = operator.add_show()
    operator.change(show, {"cue:a": edit(0, 9, title="As agreed")})
    admin = open_studio(operator, "/studio/team")
    admin.on("dialog", lambda dialog: dialog.accept())
    admin.get_by_label("Name").fill("Mina")
    admin.locator("#new-account").get_by_label("Password").fill("a long enough password")
    press(admin, "Add the account")
    expect(admin.locator("#accounts summary")).to_have_text(["Mina Editor"])

    mina = open_page(operator.server.url + show, {"width": 1366, "height": 768})
    mina.get_by_label("Name").fill("mina")
    mina.get_by_label("Password").fill("a long enough password")
    accessible(mina, ["light"])
    keys(mina, "Enter")
    mina.get_by_label("Title").fill("Her own idea")
    saved(mina)
    expect(mina.get_by_role("link", name="Team")).to_have_count(0)

    admin.goto(f"{operator.server.url}{show}/history")
    expect(admin.locator("#history > li").first).to_contain_text("Mina edited")
    expect(admin.locator("#history del")).to_have_text(["As agreed · Ours."])
    press(admin.locator("#history > li").nth(1), "Restore")
    for page in admin, mina:
        expect(page.get_by_label("Title")).to_have_value("As agreed")

    admin.get_by_role("link", name="Team").click()
    admin.locator("#accounts summary").click()
    accessible(admin, ["dark"])
    press(admin, "Remove")
    expect(mina.locator("#failure")).to_contain_text("you are signed out")


def test_dropped_files_make_a_show_that_the_library_pictures_and_finds(operator, open_studio):
    operator.add_show("Something else")
    page = open_studio(operator, "/studio")
    files = {"Dropped_in.mp4": (SAMPLE / "show.mp4").read_bytes(), "Dropped_in.en.srt": TRAVELS, "more.srt": TRAVELS}
    page.evaluate(DROP, [[name, base64.b64encode(data).decode()] for name, data in files.items()])
    expect(page.locator("#problem")).to_contain_text("Left out: more.srt")
    for kind in "video", "subtitles":
        expect(page.locator(f"#{kind}-note")).to_have_text("Ready")
        expect(page.locator(f"#{kind}-sent")).to_have_js_property("value", 1)
    press(page, "Add and generate cues")
    expect(page.locator("#transcript")).to_contain_text("Our journey begins")

    page.get_by_role("link", name="Shows").click()
    page.get_by_role("searchbox").fill("dropped KENYA")
    expect(page.locator("#library li:visible .title")).to_have_text(["Dropped in"])
    expect(page.locator("#library li:visible img")).to_have_js_property("naturalWidth", 320)
    page.get_by_role("searchbox").fill("dropped nowhere")
    expect(page.locator("#no-match")).to_be_visible()
