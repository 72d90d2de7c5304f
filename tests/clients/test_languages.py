"""Every screen, in every language: axe finds no fault, and nothing sticks out of the smallest phone."""

import pytest
from playwright.sync_api import expect

from sidecue_server.pages import LANGUAGES
from tests.support.browser_fixtures import SMALL_PHONE
from tests.support.screens import enter, entity, estimate, in_view, multi, seek

SHOW = [
    entity("wanjiru", 1, 9, "person", "A ranger."),
    estimate("height", 10, 20, unit="metres above the sea"),
    multi("borders", 30, 40),
]


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_screen_is_accessible_and_fits(shared_server, open_page, open_host, accessible, language):
    server, series = shared_server, f"SERIES-{language}"
    # Colours do not depend on the language, so each takes one scheme.
    scheme = ["light", "dark"][list(LANGUAGES).index(language) % 2]

    def check(page, ready):
        expect(page.locator(ready).first).to_be_visible()
        assert page.evaluate("document.documentElement.lang") == language
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        accessible(page, [scheme])

    show = server.add_show(SHOW, title="Tonight")
    server.request("POST", "/api/series", json={"series": series, "title": "Kenya"}).raise_for_status()
    session = server.start_session(show, series=series, max_lag=1)
    phone = open_page(f"{server.url}/join/{series}", SMALL_PHONE, locale=language)
    player = open_host("player", server.url, session, locale=language)
    check(phone, "#entry")
    enter(phone, "Ada")
    check(player, "#arrivals li")
    assert phone.locator(".brand").bounding_box()["height"] < 35
    seek(player, 5)
    for sheet, ready in ("glossary", "#people"), ("lag", "#no-lines"), ("season", "#team-form"):
        phone.locator(f"#open-{sheet}").click()
        check(phone, ready)
        phone.keyboard.press("Escape")

    seek(player, 11)
    check(phone, ".estimate .submit")
    assert in_view(phone.locator(".estimate .submit"))
    phone.locator(".estimate .submit").click()
    expect(player.locator("#question .note")).to_contain_text("1")
    player.locator("#close").click()
    check(phone, ".verdict:visible")
    seek(player, 31)
    for target in ".multi .option >> nth=0", ".multi .option >> nth=2":
        phone.locator(target).click()
    check(phone, ".multi .submit")
    assert in_view(phone.locator(".multi .submit"))
    phone.locator(".multi .submit").click()
    check(player, "#question .multi")

    console = open_host("console", server.url, session, locale=language)
    console.locator("#cue-kind").select_option("estimate")
    check(console, "#air li")
    console.locator("#end").click()
    console.locator("#confirm-yes").click()
    check(player, "#steps li")
    check(phone, "#recap details")

    server.request("PATCH", f"/api/shows/{show}", json={"open": True, "options": {"clip": [9.8, 20]}})
    phone.goto(f"{server.url}/watch/{show}")
    phone.locator("summary").click()
    check(phone, "#class-form")
    phone.locator("#start").click()
    check(phone, ".estimate .submit")
    assert all(map(in_view, [phone.locator("#screen"), phone.locator(".estimate .submit")]))
