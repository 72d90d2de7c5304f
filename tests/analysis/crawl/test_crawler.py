import gzip
import subprocess
import sys
import threading
from email.utils import formatdate

import pytest

from sidecue_analysis.store import open_store
from tests.support.needs import free_port
from tests.support.servers import until
from tests.support.web import COFFEE, MARATHON, Served, article, front, redirect, rss, sitemap

PRIVATE = ("permanent", "refused: a private address that you did not name")


@pytest.fixture
def archive(tmp_path):
    (tmp_path / "data").mkdir(exist_ok=True)
    with open_store(tmp_path / "data" / "archive.sqlite") as store:
        yield store


def test_a_second_crawl_fetches_only_what_changed_and_still_follows_links(crawl, web):
    dated = Served(article("Dated"), etag=False, headers={"Last-Modified": formatdate(1e9, usegmt=True)})
    web.pages = {"/": front("/a", "/dated", "/bare"), "/a": article("A"), "/dated": dated}
    web.pages["/bare"] = Served(article("No validators"), etag=False)
    first = crawl("/")
    web.pages["/a"] = article("A, corrected")
    web.log.clear()
    second = crawl("/")
    assert len(first.ids) == 4
    assert second.ids == [first.rows["/a"]["item"]]
    assert web.paths(304) == ["/", "/dated"]
    assert second.states["/bare"] == ("fetched", "unchanged")


def test_a_sitemap_brings_its_pages_alone_and_its_dates_save_requests(crawl, web):
    web.pages = {"/index.xml": sitemap({f"{web.url}/map.xml": ""}, index=True)}
    web.pages |= {"/a": article("A", links=["/c"]), "/b": article("B")}
    web.pages["/map.xml"] = sitemap({f"{web.url}/a": "2024-01-01", f"{web.url}/b": "2024-01-01"})
    assert len(crawl("/index.xml").ids) == 2
    assert "/c" not in web.paths()
    web.pages["/map.xml"] = sitemap({f"{web.url}/a": "2024-01-01", f"{web.url}/b": "2024-02-02"})
    web.log.clear()
    crawl("/index.xml")
    assert web.paths() == ["/robots.txt", "/index.xml", "/map.xml", "/b"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_sitemap_in_plain_text(crawl, web, pack):
    listed = pack(f"\ufeff{web.url}/a\r\n\r\n{web.url}/b\r\n".encode())
    web.pages = {"/map.txt": Served(listed, "text/plain"), "/a": article("A"), "/b": article("B")}
    result = crawl("/map.txt")
    assert (len(result.ids), result.states["/map.txt"]) == (2, ("fetched", "a sitemap of 2"))


@pytest.mark.parametrize(
    ("agent", "is_ours"), [("Sidecue/0.1.0", True), ("SIDECUE # us", True), ("side", False), ("Sidecue-News", False)]
)
def test_robots_groups_are_matched_by_the_whole_product_token(crawl, web, agent, is_ours):
    web.pages = {"/robots.txt": Served(f"User-agent: {agent}\r\nDisallow: /\r\n", "text/plain"), "/a": article("A")}
    assert len(crawl("/a").ids) == (0 if is_ours else 1)


def test_links_are_followed_within_the_scope_and_the_depth(crawl, web):
    web.pages = {f"/news/{n}": front(f"{n + 1}", "/sport/", "away") for n in range(9)}
    web.pages["/news/away"] = redirect("/sport/")
    done = crawl("/news/0", "--scope", "/news/", "--depth", 2)
    assert sorted(web.paths()) == ["/news/0", "/news/1", "/news/2", "/news/away", "/robots.txt"]
    assert done.states["/news/away"] == ("permanent", f"redirects out of the scope, to {web.url}/sport/")


def test_an_endless_site_and_endless_redirects_come_to_an_end(crawl, web):
    web.pages = {f"/{n}": front(f"/{n + 1}") for n in range(99)} | {f"/r{n}": redirect(f"/r{n + 1}") for n in range(99)}
    done = crawl("/0", "--depth", 100, "--max-urls", 5)
    assert len(done.ids) == 5
    assert "reached its 5 URLs" in done.err
    done = crawl("/r0")
    assert (done.code, done.states["/r0"]) == (2, ("permanent", "more than 10 redirects"))


def test_nofollow_is_obeyed(crawl, web):
    web.pages = {
        "/": '<a href="/tag">a</a> <a href="/header">b</a> <a rel="ugc NOFOLLOW" href="/x">c</a>',
        "/tag": article("Tag", head='<meta name="sidecue" content="nofollow">', links=["/y"]),
        "/header": Served(front("/z"), headers={"X-Robots-Tag": "otherbot: noindex, sidecue: nofollow"}),
    }
    assert len(crawl("/").ids) == 3
    assert web.paths(404) == ["/robots.txt"]


def test_a_private_server_is_reached_only_when_the_operator_names_it(crawl, web, start_site):
    inner = start_site()
    inner.pages = {"/wiki": article("Staff wiki")}
    by_name = inner.url.replace("127.0.0.1", "localhost")
    web.pages = {"/go": redirect(f"{inner.url}/wiki"), "/feed": rss(f"<title>T</title><link>{by_name}/wiki</link>")}
    done = crawl("/go", "/feed")
    assert done.states[f"{inner.url}/wiki"] == done.states[f"{by_name}/wiki"] == PRIVATE
    web.pages["/robots.txt"] = redirect(f"{inner.url}/robots.txt")
    assert crawl("/go").states["/go"] == PRIVATE
    assert inner.log == []
    del web.pages["/robots.txt"]
    assert len(crawl("/go", "--scope", inner.url).ids) == 1


def test_nothing_is_fetched_while_robots_txt_is_out_of_reach(crawl, web):
    web.pages = {"/robots.txt": Served(status=503), "/": front()}
    done = crawl("/")
    assert (done.code, done.states["/"]) == (2, ("passing", "robots.txt: HTTP 503"))
    assert set(web.paths()) == {"/robots.txt"}


def test_a_server_that_is_down_is_a_passing_failure(crawl):
    done = crawl(url := f"http://127.0.0.1:{free_port()}/")
    assert (done.code, done.rows[url]["status"]) == (2, "passing")
    assert "cannot connect" in done.err


def test_the_rate_spaces_requests(crawl, web):
    web.pages = {"/": front("/a", "/b")}
    crawl("/", "--rate", 10)
    assert len(web.log) == 4
    assert all(web.log[n + 1].time - web.log[n].time >= 0.1 for n in range(3))


def test_a_long_retry_after_holds_in_later_crawls(crawl, web):
    web.pages = {"/": front("/a", "/b"), "/a": Served(status=503, headers={"Retry-After": "3600"})}
    done = crawl("/")
    crawl("/")
    assert web.paths() == ["/robots.txt", "/", "/a"]
    assert done.rows["/b"]["status"] == "passing"
    assert "left alone" in done.rows["/b"]["reason"]


def test_a_page_that_is_withdrawn_or_moved_leaves_the_archive(crawl, web, archive):
    web.pages = {path: article(path) for path in ("/hidden", "/gone", "/moved", "/down")}
    paths = list(web.pages)
    first = crawl(*paths)
    web.pages["/new"] = web.pages["/moved"]
    web.pages |= {"/gone": Served(status=410), "/moved": redirect("/new", 301), "/down": Served(status=404)}
    web.pages["/hidden"] = article("Hidden", head='<meta name="robots" content="none">')
    second = crawl(*paths)
    assert set(archive.ids()) == {first.rows["/down"]["item"], second.rows["/new"]["item"]}


def test_a_copy_is_kept_once_and_a_lost_item_is_fetched_again(crawl, web, archive):
    web.pages = {"/": front("/index.html"), "/index.html": front("/index.html")}
    done = crawl("/")
    assert done.states["/index.html"] == ("fetched", f"the same as {web.url}/")
    archive.remove(*done.ids)
    assert crawl("/").ids == done.ids


def dressed(title, paragraphs, most_read):
    around = f'<aside><p>{most_read}</p></aside><div><a href="/x"><p>{most_read}</p></a></div><footer>'
    return article(title, paragraphs, '<link rel="canonical" href="/story">').replace("<footer>", around)


@pytest.mark.parametrize("paths", [("/story", "/story?print"), ("/story?print", "/story")])
def test_a_story_is_kept_once_and_under_its_canonical_address(crawl, web, archive, paths):
    for paragraphs in COFFEE, MARATHON:  # The second time, the story has been rewritten.
        web.pages = {path: dressed("Story", paragraphs, f"Most read on {path}") for path in paths}
        done = crawl(*paths, "--depth", 0)
        assert list(archive.ids()) == [done.rows["/story"]["item"]]
        assert done.states["/story?print"] == ("fetched", f"the same as {web.url}/story")
    web.log.clear()
    assert crawl(*paths, "--depth", 0).ids == []
    assert web.paths(304) == list(paths)


def test_different_pages_that_name_one_canonical_address_are_all_kept(crawl, web, archive):
    web.pages = {"/story": dressed("A", COFFEE, ""), "/2": dressed("A", MARATHON, ""), "/b": dressed("B", COFFEE, "")}
    crawl(*web.pages, "--depth", 0)
    assert archive.size() == 3


def test_a_copy_takes_the_place_of_a_page_that_is_gone(crawl, web, archive):
    web.pages = dict.fromkeys(["/old", "/new"], article("Story"))
    crawl("/old", "/new")
    web.pages["/old"] = Served(status=410)
    crawl("/old")
    assert crawl("/new").states["/new"] == ("fetched", "new")


def test_a_page_that_trips_a_library_fails_alone(crawl, web, monkeypatch):
    monkeypatch.setattr("feedparser.parse", lambda *_, **__: 1 / 0)
    web.pages = {"/feed": rss(), "/story": article("Story")}
    done = crawl("/feed", "/story")
    assert (done.code, done.rows["/feed"]["status"], len(done.ids)) == (0, "permanent", 1)


def test_a_compressed_body_is_cut_by_its_unpacked_size(crawl, web, archive):
    from sidecue_analysis.crawl.page import from_layer

    headers = {"Content-Encoding": "gzip", "Set-Cookie": "secret=1"}
    web.pages["/"] = Served(gzip.compress(b"<p>Words " + b"a " * 20_000_000, 1), headers=headers)
    page = from_layer(archive.document(*crawl("/", "--max-size", "2k").ids).layers["page"])
    assert (len(page.body), page.cut, page.header("set-cookie")) == (2048, "length", "")


def test_pages_are_kept_and_parsed_through_mongodb(sidecue, crawl, web, mongodb_url, monkeypatch, places_data):
    monkeypatch.setenv("SIDECUE_STORE", mongodb_url)
    web.pages["/"] = article("Harvest")
    (item,) = crawl("/").ids
    assert "1 layers made" in sidecue("worker", "--until-idle", "--only", "transcript").err
    with open_store(mongodb_url) as store:
        assert store.results(item).title == "Harvest"


def command(*words):
    words = [sys.executable, "-m", "sidecue_cli", "crawl", "--rate", "1000", *words]
    return subprocess.Popen(words, stdout=subprocess.PIPE, text=True)


def test_a_killed_crawl_resumes_where_it_was(crawl, web, archive):
    reached = threading.Event()
    web.pages = {"/": front(*(f"/{n}" for n in range(6)))} | {f"/{n}": article(f"Story {n}") for n in range(6)}
    web.pages["/3"] = lambda: reached.set() or (web.stopping.wait() and "")
    with command(web.url) as process:
        assert reached.wait(60)
        process.kill()
    web.pages["/3"] = article("Story 3")
    web.log.clear()
    assert "Resuming" in crawl("/").err
    assert web.paths() == ["/robots.txt", "/3", "/4", "/5"]
    assert archive.size() == 7


def test_a_schedule_picks_up_new_entries(web, archive):
    web.pages["/feed"] = rss("<guid>1</guid><description>First post</description>")
    with command(f"{web.url}/feed", "--every", "1s") as process:
        try:
            until(lambda: archive.size() == 1)
            web.pages["/feed"] = rss(*(f"<guid>{n}</guid><description>Post {n}</description>" for n in (2, 3)))
            until(lambda: archive.size() == 3)
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ([], "expected the URL"),
        (["ftp://127.0.0.1/x"], "expected a URL"),
        (["http://user:secret@127.0.0.1/"], "password"),
        (["http://127.0.0.1:99999/"], "expected a URL"),
        (["absent.warc.gz"], "absent.warc.gz: cannot be read"),
        (["/", "--rate", "0"], "requests a second"),
        (["/", "--max-size", "1G"], "1K to 10M"),
        (["/", "--max-urls", "1,000"], "expected 1 to"),
        (["/", "--contact", "a\nb"], "--contact"),
    ],
)
def test_bad_input_is_named(crawl, web, words, said):
    done = crawl(*words)
    assert (done.code, web.log) == (2, [])
    assert said in done.err
