"""What an operator does in the studio's pages."""

from playwright.sync_api import expect


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def selected(page):
    return page.locator("#queue [aria-selected=true] .line")


def select(page, key):
    page.locator(f'#queue [data-key="{key}"]').click()


def file(name, data):
    return {"name": name, "mimeType": "", "buffer": data.encode() if isinstance(data, str) else data}


def choose_sheet(page, text):
    press(page, "Sheets")
    page.get_by_label("Import a sheet").set_input_files(file("sheet.csv", text))
    expect(page.locator("#sheet-report strong").first).to_be_visible()


def another_tab(page, url=None):
    """In the same browser, so with the same login and the same storage."""
    tab = page.context.new_page()
    tab.goto(url or page.url)
    return tab
