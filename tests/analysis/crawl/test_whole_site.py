"""One site with everything on it, from the crawl to search and export."""

import gzip
import json
from itertools import pairwise

from tests.support.web import MARATHON, WORD, Served, article, front, pdf, redirect, rss, sitemap, word

DELAY = 0.05


def fill(web, elsewhere):
    def slow():
        yield article("Slow", ["The tortoise left the garden in spring, and has not been seen since. " * 5]).encode()
        web.stopping.wait()

    def endless():
        yield article("Huge", ["The glacier has retreated by another eleven metres this summer. " * 5]).encode()
        while True:
            yield b"<!-- padding -->" * 4096

    busy = iter([Served(status=429, headers={"Retry-After": "1"}), article("Busy", ["The lighthouse is open again."])])
    robots = f"User-agent: *\nDisallow: /\n\nUser-agent: sidecue\nDisallow: /private\nCrawl-delay: {DELAY}\n"
    web.pages = {
        "/robots.txt": Served(f"{robots}Sitemap: {web.url}/map.xml.gz", "text/plain"),
        "/coffee": article("A record coffee harvest", links=["/", "/coffee#top", "/coffee?utm_source=menu"]),
        "/private/plans": article("Secret"),
        "/moved": redirect("/marathon", 301),
        "/marathon": article("Three runners", MARATHON),
        "/loop-a": redirect("/loop-b"),
        "/loop-b": redirect("/loop-a"),
        "/broken": Served(status=500),
        "/busy": lambda: next(busy),
        "/huge": Served(endless),
        "/slow": Served(slow),
        "/silent": lambda: web.stopping.wait() and "",
        "/report": Served(pdf("Water report", ["The reservoir is nearly full."]), "application/octet-stream"),
        "/minutes.docx": Served(word("Minutes", "The council discussed the viaduct.", "Budget approved"), WORD),
        "/photo.png": Served(b"\x89PNG\r\n\x1a\n", "image/png"),
        "/noindex": article("Hidden", head='<meta name="ROBOTS" content="NOINDEX, follow">', links=["/behind"]),
        "/noarchive": Served(article("Fleeting"), headers={"X-Robots-Tag": "noarchive"}),
        "/feed": rss(
            "<title>Owls</title><link>/owls</link><pubDate>Mon, 04 Mar 2024 10:00:00 GMT</pubDate>",
            "<title>Episode 1</title><description>We visit a windmill.</description>"
            '<enclosure url="/1.mp3" type="audio/mpeg" length="1"/>',
        ),
    }
    links = [path for path in web.pages if path not in ("/robots.txt", "/marathon", "/loop-b")]
    web.pages |= {
        "/": front(*links, "/missing", f"{elsewhere.url}/other", "mailto:desk@example.org"),
        "/map.xml.gz": Served(gzip.compress(sitemap({f"{web.url}/unlinked": "2024"}).encode()), "application/gzip"),
        "/unlinked": article("Unlinked", ["A meteorite landed in the orchard."]),
        "/behind": "<title>Behind</title><p>An <b>unclosed <i>tag hides no <p>porcupine",
        "/owls": article("Owls", ["Barn owls are nesting in the tower."], date=None),
    }


def test_a_site_is_crawled_politely_and_can_be_searched_and_exported(
    sidecue, crawl, web, start_site, places_data, tmp_path, monkeypatch
):
    fill(web, elsewhere := start_site())
    done = crawl("/", "--timeout", 2, "--max-size", "100K", "--contact", "desk@example.org")

    assert done.code == 0
    expected = {
        "/coffee": ("fetched", "new"),
        "/private/plans": ("permanent", "robots.txt forbids it"),
        "/moved": ("fetched", f"redirects to {web.url}/marathon"),
        "/loop-a": ("permanent", "a loop of redirects"),
        "/loop-b": ("permanent", "a loop of redirects"),
        "/missing": ("permanent", "HTTP 404 Not Found"),
        "/broken": ("passing", "HTTP 500 Internal Server Error"),
        "/silent": ("passing", "no reply within 2 s"),
        "/busy": ("fetched", "new"),
        "/huge": ("fetched", "new, cut at the size limit"),
        "/slow": ("fetched", "new, cut at the time limit"),
        "/photo.png": ("fetched", "not kept: no text in image/png"),
        "/noindex": ("fetched", "not kept: noindex"),
        "/noarchive": ("fetched", "not kept: noarchive"),
    }
    assert {path: done.states[path] for path in expected} == expected

    paths = web.paths()
    assert paths[0] == "/robots.txt"
    assert {path: paths.count(path) for path in paths if paths.count(path) > 1} == {"/broken": 3, "/busy": 2}
    assert not [path for path in paths if path.startswith(("/private", "/1.mp3", "/coffee?"))]
    for before, after in pairwise(web.log):
        assert after.time - before.time >= (1 if before.status == 429 else DELAY)
    (agent,) = {each.headers["User-Agent"] for each in web.log}
    assert agent.startswith("Sidecue/") and "desk@example.org" in agent
    assert elsewhere.log == []

    assert "failed" not in sidecue("worker", "--until-idle").err
    titles = {
        "arabica": "A record coffee harvest",
        "athletes": "Three runners",
        "glacier": "Huge",
        "tortoise": "Slow",
        "reservoir": "Water report",
        "viaduct budget": "Minutes",
        "meteorite": "Unlinked",
        "porcupine": "Behind",
        "nesting": "Owls",
        "windmill": "Episode 1",
    }

    def search(*words):
        return json.loads(sidecue("search", *words, "--json").out)["hits"]

    assert {words: [hit["title"] for hit in search(words)] for words in titles} == {k: [v] for k, v in titles.items()}
    assert search("newsletter") == search("hidden") == search("fleeting") == []
    (hit,) = search("coffee", "--filter", "entity=Kenya")
    assert hit["id"] == done.rows["/coffee"]["item"]
    assert (hit["url"], hit["date"], hit["source"]) == (f"{web.url}/coffee", "2024-03-05", "Evening Post")
    assert search("nesting")[0]["date"] == "2024-03-04"
    assert sidecue("export", hit["id"], "-o", tmp_path / "coffee.xmi").code == 0

    assert sidecue("export", "-o", tmp_path / "all.jsonl").code == 0
    lines = {line["id"]: line for line in map(json.loads, (tmp_path / "all.jsonl").read_bytes().splitlines())}
    assert sorted(lines) == sorted(done.ids)
    assert "Kenya" in [entity["name"] for entity in lines[hit["id"]]["entities"]]
    assert (lines[hit["id"]]["language"], lines[hit["id"]]["links"]) == ("en", [f"{web.url}/", f"{web.url}/coffee"])

    assert sidecue("export", "-o", tmp_path / "all.warc.gz").code == 0
    monkeypatch.setenv("SIDECUE_DATA", str(tmp_path / "second"))
    again = crawl(tmp_path / "all.warc.gz")
    assert sorted(again.ids) == sorted(done.ids)
    assert again.states["/huge"] == expected["/huge"]
    assert web.paths() == paths
