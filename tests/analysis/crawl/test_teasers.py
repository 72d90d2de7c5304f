"""Lists of stories, and the lines with which a story advertises others."""

import json

import pytest

from tests.support.web import COFFEE, MARATHON, article

pytest.importorskip("trafilatura", reason="the crawl extra is not installed")

from sidecue_analysis.crawl.page import Page
from sidecue_analysis.crawl.parser import parse

URL = "https://news.example/world/"
SUMMARIES = (*COFFEE, *MARATHON)
OG_ARTICLE = '<meta property="og:type" content="article">'
COOKIES = (
    '<div class="cookie-notice"><p>' + "We use cookies to count our readers, and you may refuse. " * 5 + "</p></div>"
)
MENU = "<nav>" + "".join(f'<a href="/{n}">The section with number {n}</a>' for n in range(40)) + "</nav>"
STORY = "".join(f"<p>{each}</p>" for each in COFFEE)


def parsed(body, head=""):
    markup = f"<html><head><title>World</title>{head}</head><body>{COOKIES}{MENU}<main>{body}</main></body></html>"
    return parse(Page(URL, "", [("Content-Type", "text/html")], markup.encode()), pytest.fail)


def described(*types):
    graph = json.dumps({"@context": "https://schema.org", "@graph": [{"@type": each} for each in types]})
    return f'<script type="application/ld+json">{graph}</script>'


def teasers(count, form='<article><h2><a href="/{n}/">{headline}</a></h2>{time}<p>{summary}</p></article>'):
    time = '<time datetime="2024-03-05"></time>'
    return "".join(
        form.format(n=n, headline=f"The headline of story {n}", time=time, summary=summary)
        for n, summary in enumerate(SUMMARIES[:count])
    )


@pytest.mark.parametrize(
    ("body", "head"),
    [
        (teasers(4), ""),
        (teasers(1), ""),
        (teasers(4), OG_ARTICLE),
        (teasers(4), described(*["BlogPosting"] * 4)),
        (teasers(2), described("BlogPosting", "BlogPosting", "CollectionPage")),
        (teasers(4, '<div><a href="/{n}/"><h3>{headline}</h3></a>{time}<p>{summary}</p></div>'), ""),
    ],
    ids=["front", "last page", "section", "blog", "short blog", "cards"],
)
def test_a_list_has_neither_the_words_nor_the_dates_of_its_stories(body, head):
    found = parsed(body, head)
    assert (found.metadata["@type"], found.metadata.get("datePublished")) == ("CollectionPage", None)
    assert [word for word in ("headline", "Kenya", "Mombasa") if word in found.text] == []


def test_a_list_with_one_short_teaser_does_not_keep_it():
    teaser = "<h2><a href='/1'>Late goal wins the cup</a></h2> <time>2024-03-05</time> <p>A header decided it.</p>"
    markup = (
        f"<html><body><main><h1>Sport</h1><article>{teaser} <div>{MARATHON[1]}</div></article></main></body></html>"
    )
    found = parse(Page(URL, "", [], markup.encode()), pytest.fail)
    assert (found.metadata["@type"], "Late goal" in found.text) == ("CollectionPage", False)


def test_a_list_keeps_its_own_introduction():
    introduction = "The latest reports from our correspondents in forty countries."
    assert (
        introduction
        in parsed(f"<p>{introduction}</p>" + teasers(4, "<h2><a href='/{n}'>{headline}</a></h2><p>{summary}</p>")).text
    )


@pytest.mark.parametrize(
    "body",
    [
        f"<article><h1>Harvest</h1>{STORY}</article>",
        f'<article><h2><a href="{URL}">The largest harvest for a decade</a></h2>{STORY}</article>',
        f'<h1><a href="/">The Evening Post of Record</a></h1>{STORY}',
        f'<h1>Harvest</h1><h4><a href="/staff/ann">Ann Reed</a></h4>{STORY}',
        f'<div><a href="/topic">Coffee growers in Kenya</a></div><article>{STORY}</article>',
        f"<div>{COFFEE[0]}<br><br>{COFFEE[1]}</div>",
        "".join(f"<p><span>{each}</span></p>" for each in COFFEE),
        STORY + "".join(f'<h3><a href="/{n}">The headline of story {n}</a></h3><p>Read on.</p>' for n in range(6)),
    ],
    ids=["plain", "permalink", "logo", "byline", "topic", "breaks", "spans", "teasers below"],
)
def test_a_story_without_metadata_is_no_list(body):
    found = parsed(body)
    assert found.metadata["@type"] == "WebPage"
    assert all(each in found.text for each in COFFEE)


def test_a_short_page_is_believed_when_it_describes_one_work():
    found = parsed("<h1>Harvest</h1><p>Watch the pickers at work.</p>", described("VideoObject"))
    assert found.metadata["@type"] == "VideoObject"


def test_a_line_that_advertises_another_story_is_not_part_of_this_one():
    promotion = '<strong>READ MORE: <a href="/ski">Norway wins the ski relay</a></strong>'
    kept = ['She told <a href="/x">a meeting of the growers</a>', 'Source: <a href="/y">Coffee Board</a>']
    markup = article("Harvest", [COFFEE[0], promotion, *kept, COFFEE[1]])
    found = parse(Page(URL, "", [], markup.encode()), pytest.fail)
    assert "Norway" not in found.text
    assert "She told a meeting of the growers" in found.text
    assert "Source: Coffee Board" in found.text
    assert "https://news.example/ski" in found.links
