import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sidecue_core.errors import SidecueError
from tests.support.web import COFFEE, MARATHON, Served, article, front, pdf, word

pytest.importorskip("trafilatura", reason="the crawl extra is not installed")

from sidecue_analysis.crawl.formats import format_of
from sidecue_analysis.crawl.links import directives
from sidecue_analysis.crawl.lists import read_feed, read_sitemap
from sidecue_analysis.crawl.page import Page, from_layer
from sidecue_analysis.crawl.parser import parse

URL = "https://news.example/world/story"
RUSSIAN = "Вчера вечером в городе открылась новая библиотека, и жители пришли посмотреть на её читальные залы. " * 3
GERMAN = "Die Brücke über den Fluss wird im März für Fußgänger geöffnet, wie die Stadt am Montag erklärte. " * 3
POLISH = "Miasto ogłosiło, że most zostanie otwarty w środę, a mieszkańcy są z tego bardzo zadowoleni. " * 3
RTF = rb"{\rtf1\ansi The ferry runs again.}"


def page(body, content_type="text/html", **more):
    body = body.encode() if isinstance(body, str) else body
    return Page(URL, "2024-03-06T00:00:00Z", [("Content-Type", content_type)], body, **more)


def parsed(*given, tika=None, **more):
    return parse(page(*given, **more), lambda _: None, tika)


def test_one_parse_gives_text_links_language_and_metadata():
    work = {"@type": "NewsArticle", "headline": "Harvest", "author": {"@type": "Person", "name": "Ann Reed"}}
    script = json.dumps({"@context": "https://schema.org", "@graph": [{"@type": "WebSite"}, work]})
    head = f'<base href="/a/"><script type="application/ld+json">{script}</script>'
    found = parsed(article("Harvest", head=head, links=["b", "javascript:x()", "//other.example/#c"]))
    assert found.text.split("\n\n") == ["Harvest", *COFFEE]
    assert found.links == ["https://news.example/a/b", "https://other.example/"]
    assert found.metadata == {
        "@context": "https://schema.org",
        "@type": "NewsArticle",
        "name": "Harvest",
        "author": ["Ann Reed"],
        "publisher": "Evening Post",
        "datePublished": "2024-03-05",
        "inLanguage": "en",
    }


def test_a_byline_a_date_and_tags_are_found_deep_among_menus():
    menu = "".join(f'<li><a href="/{number}">Section</a></li>' for number in range(20))
    about = (
        '<div class="byline"><p><span>Ann</span><span>Reed</span></p></div><time datetime="2023-04-05"></time>'
        '<div class="tags"><ul><li><a href="/tag/tea/">Tea</a></li></ul></div>'
    )
    markup = article("Harvest", date=None).replace(
        "<article>", f"<aside><div><ul>{menu}</ul>{about}</div></aside><article>"
    )
    found = parsed(markup)
    assert found.text.split("\n\n") == ["Harvest", *COFFEE]
    assert [found.metadata[name] for name in ("author", "datePublished", "keywords")] == [
        ["Ann Reed"],
        "2023-04-05",
        ["Tea"],
    ]


@pytest.mark.parametrize(
    ("title", "publisher"), [("Harvest | World | Evening Post", "Evening Post"), ("Harvest", "news.example")]
)
def test_a_site_that_does_not_name_itself_is_named_by_its_title_or_its_host(title, publisher):
    markup = f"<html><head><title>{title}</title></head><body><h1>Harvest</h1><p>{COFFEE[0]}</p></body></html>"
    assert [parsed(markup).metadata[name] for name in ("name", "publisher")] == ["Harvest", publisher]


def test_a_story_that_an_unclosed_menu_swallows_is_still_read():
    notice = "<p>" + "We use cookies to count our readers, and you may refuse them at any time. " * 4 + "</p>"
    story = "".join(f"<p>{each}</p>" for each in (*COFFEE, *MARATHON))
    assert MARATHON[0] in parsed(f"<body><div>{notice}</div><nav><a href='/'>Home</a><div>{story}</div>").text


def test_a_year_in_the_text_is_no_date_and_a_list_of_links_is_no_story():
    assert "datePublished" not in parsed(article("Canal", ["It opened on 17 November 2009."], date=None)).metadata
    assert parsed(front("/a", "/b")).metadata["@type"] == "CollectionPage"


@pytest.mark.parametrize(
    ("text", "encoding", "header", "tag", "language"),
    [
        (RUSSIAN, "koi8-r", "koi8-r", "", "ru"),
        (RUSSIAN, "cp1251", "", "", "ru"),
        (RUSSIAN, "cp1251", "utf-8", "utf-8", "ru"),
        (GERMAN, "cp1252", "", "iso-8859-1", "de"),
        (GERMAN, "utf-8", "iso-8859-1", "", "de"),
        (f"„{GERMAN}“", "cp1252", "iso-8859-1", "", "de"),
        (RUSSIAN, "koi8-r", "iso-8859-1", "", "ru"),
        (POLISH, "iso-8859-2", "iso-8859-2", "", "pl"),
        (GERMAN, "utf-16", "utf-16", "", "de"),
        (GERMAN, "utf-8-sig", "nonsense", "", "de"),
    ],
    ids=lambda value: value[:10],
)
def test_charset_and_language_follow_the_bytes(text, encoding, header, tag, language):
    markup = article("1", [text], head=f'<meta charset="{tag}">' * bool(tag))
    found = parsed(markup.encode(encoding), "text/html" + f"; charset={header}" * bool(header))
    assert text.strip() in found.text
    assert found.metadata["inLanguage"] == language


def test_a_body_cut_inside_a_character_keeps_its_charset():
    body = f"<p>{RUSSIAN}".encode()[:-3]
    assert parsed(body, cut="length").text.startswith("Вчера вечером")


@pytest.mark.parametrize("declared", ["text/html", "application/octet-stream", ""])
def test_documents_are_known_by_their_bytes(declared):
    lines = ["Rain has filled the reservoir, and the river below it is now run-", "ning high.", "Summary"]
    report = parsed(pdf("Water", lines), declared)
    assert report.text == "Rain has filled the reservoir, and the river below it is now running high.\n\nSummary"
    assert (report.metadata["name"], report.metadata["datePublished"]) == ("Water", "2023-01-02")
    assert parsed(word("Minutes", "Before", "Inside"), declared).text == "Before\n\nInside"
    assert parsed(article("Story"), declared).metadata["name"] == "Story"


def test_what_arrived_of_a_pdf_is_read_and_a_cut_word_file_says_why_not():
    whole = pdf("Long", ["The first sheet."], ["The last sheet."])
    assert parsed(whole[: whole.index(b"The last")], cut="length").text == "The first sheet."
    with pytest.raises(SidecueError, match="Word file is cut short"):
        parsed(word("Minutes", "a", "b")[:9000], cut="length")


def test_other_formats_go_to_tika(web):
    with pytest.raises(SidecueError, match="`tika`"):
        parsed(RTF, "application/rtf")
    with pytest.raises(SidecueError, match="answered 404"):
        parsed(RTF, "application/rtf", tika=web.url)
    web.pages = {"/tika": Served("The ferry runs again.\n", "text/plain"), "/meta": '{"dc:title": "Ferry"}'}
    found = parsed(RTF, "application/rtf", tika=web.url)
    assert (found.text, found.metadata["name"], web.log[-1].body) == ("The ferry runs again.", "Ferry", RTF)


def test_a_parser_that_hangs_is_killed_and_tried_again(sidecue, crawl, web, places_data):
    web.pages = {"/notice": Served(RTF, "application/rtf"), "/tika": lambda: web.stopping.wait() and "", "/meta": "{}"}
    (item,) = crawl("/notice").ids
    work = ["worker", "--until-idle", "--only", "transcript", "--tika", web.url]
    hurried = [sys.executable, "-m", "sidecue_cli", *work, "--time-limit", "4"]
    with subprocess.Popen(hurried, stderr=subprocess.PIPE, text=True) as worker:
        said = next((line for line in worker.stderr if item in line), "")
        worker.terminate()
    assert f"{item}, transcript, attempt 1: killed at the time limit" in said
    web.pages["/tika"] = "The ferry runs again."
    sidecue(*work)
    assert item in sidecue("search", "ferry", "--json").out


def test_videos_episodes_and_posts_are_items_of_their_own():
    feed = """<feed xmlns="http://www.w3.org/2005/Atom" xmlns:yt="http://www.youtube.com/xml/schemas/2015"
        xmlns:media="http://search.yahoo.com/mrss/"><title>Channel One</title>
      <entry><id>yt:video:a</id><yt:videoId>a</yt:videoId><title>Tea &amp; rain</title>
        <link rel="alternate" href="https://video.example/watch?v=a"/><published>2024-02-01T10:00:00+00:00</published>
        <media:group><media:description>How tea is grown.</media:description></media:group></entry>
      <entry><id>b</id><link href="https://social.example/@one/2"/>
        <content type="html">&lt;p&gt;Snow in &lt;a&gt;#&lt;span&gt;Oslo&lt;/span&gt;&lt;/a&gt;!</content></entry>
      <entry><id>c</id><title>Episode</title><link rel="enclosure" type="audio/mpeg" href="/c.mp3"/></entry>
      <entry><id>d</id><title>Article</title><link href="/d"/><updated>2024-01-01</updated></entry></feed>"""
    links, entries = read_feed(page(feed, "application/atom+xml"))
    assert [(link.url, link.stamp) for link in links] == [("https://news.example/d", "2024-01-01")]
    found = [parse(entry, pytest.fail) for entry in entries]
    assert [(each.metadata["@type"], each.metadata["name"], each.metadata["url"], each.text) for each in found] == [
        ("VideoObject", "Tea & rain", "https://video.example/watch?v=a", "How tea is grown."),
        ("SocialMediaPosting", "Snow in #Oslo!", "https://social.example/@one/2", "Snow in #Oslo!"),
        ("AudioObject", "Episode", "https://news.example/c.mp3", "Episode"),
    ]
    assert {each.metadata["publisher"] for each in found} == {"Channel One"}


def test_a_sitemap_reads_no_file_and_survives_being_cut(tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE urlset [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    cut = page(f"\n{doctype}<urlset><url><loc>/a&x;</loc></url><url><loc> /b </loc></url><url><lo")
    assert [link.url for link in read_sitemap(cut)] == ["https://news.example/a", "https://news.example/b"]


@pytest.mark.parametrize(
    ("header", "told"),
    [
        ("NoArchive", {"noarchive"}),
        ("otherbot: noindex, noarchive", set()),
        ("max-image-preview: none, noindex", {"noindex"}),
        ("unavailable_after: Mon, 25 Jun 2040 15:00:00 GMT, noarchive", {"noarchive"}),
        ("none", {"noindex", "nofollow"}),
    ],
)
def test_robots_headers(header, told):
    found = directives(Page(URL, "", [("x-robots-tag", header)], b""), None)
    assert found & {"noindex", "noarchive", "nofollow"} == told


def test_a_page_from_a_newer_release_is_refused():
    with pytest.raises(SidecueError, match="newer Sidecue"):
        from_layer(page("x", v=2).to_layer())


PIECES = [
    b"<html>",
    b"<rss>",
    b"<item>",
    b"<urlset>",
    b"<url><loc>",
    b"<p>",
    b"<a href='http://[",
    b"'>",
    b"\0",
    b"\xff",
]
PIECES += [b"&#xD800;", b"&#1;", b"<description>", b"<script type='application/ld+json'>", b"[{}]", b"</", b"words "]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=4), max_size=12).map(b"".join))
def test_any_markup_is_read_without_a_crash(body):
    fetched = page(body)
    match format_of(fetched):
        case "feed":
            assert all(parse(entry, print).metadata["name"] for entry in read_feed(fetched)[1])
        case "sitemap":
            assert all(link.url.startswith("http") for link in read_sitemap(fetched))
        case "html":
            assert parse(fetched, print).metadata["name"]
