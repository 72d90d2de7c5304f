"""The desk in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.desk import DRAFT, HOSTILE, QUOTE
from tests.support.servers import until


def items(page, list_id="results"):
    return page.locator(f"#{list_id} > li").evaluate_all("rows => rows.map(row => row.dataset.item)")


def shows_only(page, *wanted):
    expect(page.locator("#total")).to_have_text(f"{len(wanted)} result{'s' * (len(wanted) > 1)}")
    assert sorted(items(page)) == sorted(wanted)


def control(page, panel, name):
    return page.locator(f"#{panel}").get_by_role("button", name=name)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def clear(page):
    page.locator("#filters button").last.click()
    expect(page.locator("#total")).to_have_text("11 results")


@pytest.mark.parametrize("who", ["journalist", "solr_journalist"], ids=["sqlite", "solr"])
def test_a_journalist_writes_plays_cites_searches_and_adds_a_cue(request, who, open_studio):
    journalist = request.getfixturevalue(who)
    show = journalist.add_show("Harbour special")
    page = open_studio(journalist, "/desk")
    page.get_by_label("Headline").fill("A busy harbour")
    page.get_by_label("Text", exact=True).fill(DRAFT)

    expect(page.locator('#names [data-name="Kenya"]')).to_contain_text(re.compile("country in East.*Capital.*Nairobi"))
    assert items(page, "articles")[0] == "queues"
    assert not {"glacier", "markup"} & set(items(page, "articles"))
    assert sorted(items(page, "posts")) == ["cherries", "cranes"]

    # The sample's sentence about the port of Mombasa starts at 45.5 s.
    control(page, "moments", "Play from 0:45").click()
    until(lambda: page.locator("#video").evaluate("video => video.played.length"))
    assert page.locator("#video").evaluate("video => video.played.start(0)") == pytest.approx(45.5, abs=0.1)
    expect(page.locator("#viewer mark")).to_contain_text("port of Mombasa")
    page.keyboard.press("Escape")
    until(lambda: page.locator("#video").evaluate("video => video.paused"))

    quote = page.locator("#quotes li", has_text=QUOTE)
    quote.get_by_role("button", name="Cite").click()
    control(page, "moments", "Cite").click()
    saved(page)
    page.reload()
    expect(page.locator("#text")).to_have_value(f"{DRAFT} Amara Okoth: “{QUOTE}” [1] [2]")
    links = page.locator("#citations a").evaluate_all("links => links.map(link => link.href)")
    assert links == ["https://news.example/queues", "https://tv.example/coffee#t=45"]

    control(page, "articles", "Add to show: Ships queue").click()
    page.get_by_label("Starts at").fill("1:30")
    page.keyboard.press("Enter")
    expect(page.locator("#done")).to_have_text("Added to Harbour special at 1:30")
    (cue,) = journalist.cues(show).values()
    assert (cue["start"], cue["end"], cue["verdict"]) == (90, 105, "open")
    assert (cue["body"]["kind"], cue["body"]["url"]) == ("related", "https://news.example/queues")

    control(page, "names", "Search: Mombasa").click()
    shows_only(page, "queues", "cranes", "journey")
    expect(control(page, "results", "Play from 0:45")).to_be_visible()
    clear(page)

    control(page, "timeline", "2021, 1 result").click()
    shows_only(page, "glacier")
    for panel in "map", "graph":
        expect(control(page, panel, "Peru")).to_be_visible()
        expect(control(page, panel, "Kenya")).to_have_count(0)
    expect(control(page, "timeline", "May 2021")).to_be_visible()
    control(page, "cloud", "mountain villages").click()
    page.get_by_role("button", name="Remove Date 2021").click()
    expect(page.locator("#archive")).not_to_have_attribute("aria-busy", "true")
    shows_only(page, "glacier")
    clear(page)

    control(page, "map", "Colombia, 1 result").locator("circle").click()
    shows_only(page, "roasters")
    clear(page)

    control(page, "graph", "Germany, 5 results").locator("circle").click()
    shows_only(page, "queues", "auction", "canal", "roasters", "journey")
    control(page, "facets", "Channel One, 4 results").click()
    shows_only(page, "queues", "auction", "roasters", "journey")
    control(page, "sentiment", "negative").click()
    shows_only(page, "queues")
    clear(page)

    page.locator("#graph .link", has_text="Kenya and Germany, 3 results").dispatch_event("click")
    shows_only(page, "queues", "auction", "journey")
    page.get_by_label("Words to find").fill("record")
    page.keyboard.press("Enter")
    shows_only(page, "auction")
    expect(page.locator("#results mark")).to_have_text("record")


def test_two_tabs_never_overwrite_each_other(journalist, open_studio):
    journalist.call("PUT", "/desk/drafts/shared", json={"revision": 0, "title": "Twice open", "text": "Start."})
    first, second = (open_studio(journalist, "/desk?draft=shared") for _ in range(2))
    saved(second)
    first.locator("#text").fill("First tab.")
    saved(first)
    second.locator("#text").fill("Second tab.")
    expect(second.locator("#conflict")).to_contain_text("changed in another tab")
    second.get_by_role("button", name="Save mine as a copy").click()
    saved(second)
    second.get_by_role("button", name="Drafts").click()
    second.get_by_role("button", name="Twice open", exact=True).click()
    expect(second.locator("#text")).to_have_value("First tab.")

    second.on("dialog", lambda dialog: dialog.accept())
    second.get_by_role("button", name="Drafts").click()
    second.get_by_role("button", name="Delete Twice open", exact=True).click()
    expect(second.locator("#text")).to_have_value("")
    second.get_by_role("button", name="Twice open (copy)", exact=True).click()
    expect(second.locator("#text")).to_have_value("Second tab.")
    first.locator("#text").fill("Too late.")
    expect(first.locator("#conflict")).to_contain_text("deleted in another tab")


def test_words_written_offline_are_saved_later_and_download_with_their_sources(journalist, open_studio):
    cited = [{"number": 1, "title": "Tides", "url": "https://news.example/tides"}, {"number": 2, "title": "Winds"}]
    journalist.call("PUT", "/desk/drafts/offline", json={"revision": 0, "text": "Low [1] [2].", "citations": cited})
    page = open_studio(journalist, "/desk?draft=offline")
    saved(page)
    page.context.set_offline(True)
    page.get_by_role("button", name="Remove source 2").click()
    expect(page.locator("#saved")).to_have_text("Not saved")
    page.context.set_offline(False)
    page.keyboard.press("Control+s")
    saved(page)
    assert journalist.call("GET", "/desk/drafts/offline")["text"] == "Low [1]."
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert download.value.path().read_text() == "Low [1].\n\n[1] Tides · https://news.example/tides\n"


def test_under_a_prefix_it_works_by_keyboard_and_text_stays_text(journalist, nginx, open_page, accessible):
    page = open_page(nginx(journalist.server) + "/desk")
    page.locator("[name=key]").fill(journalist.server.operator_key)
    page.keyboard.press("Enter")
    page.locator("#text").fill(f"{DRAFT} A violinist from Oslo.")
    control(page, "articles", f"Cite: {HOSTILE}").press("Enter")
    expect(page.locator("#citations")).to_contain_text(HOSTILE)
    page.locator("#text").press("Control+z")
    expect(page.locator("#text")).to_have_value(re.compile(r"Oslo\.$"))
    accessible(page)

    control(page, "moments", "Play").press("Enter")
    until(lambda: page.locator("#video").evaluate("video => video.readyState > 0"))
    accessible(page, ["light"])
    page.keyboard.press("Escape")
    control(page, "names", "Add to show: Kenya").press("Enter")
    expect(page.locator("#cue")).to_be_visible()
    accessible(page, ["dark"])
    page.keyboard.press("Escape")

    page.get_by_role("tab", name="For this draft").press("ArrowRight")
    page.get_by_role("button", name="More results").press("Enter")
    expect(page.locator('#results [data-item="notice"] h3 button')).to_be_focused()
    assert len(set(items(page))) == 11
    control(page, "map", "Oslo").press("Enter")
    shows_only(page, "markup")
    expect(control(page, "map", "Oslo")).to_be_focused()
    expect(page.locator("#results")).to_contain_text(f"typed {HOSTILE} into")
    assert page.locator("main img, main a[href^=javascript]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    accessible(page)
    page.keyboard.press("Space")
    expect(page.locator("#total")).to_have_text("11 results")
    accessible(page, ["light"])
