"""Parsing beside trafilatura, charset and language detection, and fetching beside Scrapy.

python -m benchmarks.crawl [--pages 200] [--only parse,charsets,fetch] [--html DIR]
"""

import argparse
import html
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import trafilatura
import wordfreq
from w3lib.encoding import html_to_unicode

from sidecue_analysis.crawl.formats import decode
from sidecue_analysis.crawl.page import Page
from sidecue_analysis.crawl.parser import parse
from tests.support.web import Site, article, front

ENCODINGS = {
    "utf-8": "en de fr es ru el ar ja zh ko",
    "utf-16": "en ru ja",
    "windows-1252": "de fr es pt sv",
    "iso-8859-15": "fr fi",
    "windows-1250": "pl cs hu",
    "iso-8859-2": "pl cs",
    "windows-1251": "ru uk bg",
    "koi8-r": "ru",
    "iso-8859-7": "el",
    "windows-1254": "tr",
    "windows-1255": "he",
    "windows-1256": "ar",
    "shift_jis": "ja",
    "euc-jp": "ja",
    "gb18030": "zh",
    "euc-kr": "ko",
}
WRONG = ("utf-8", "iso-8859-1", "windows-1251")

SCRAPY = """
import sys, scrapy
from scrapy.crawler import CrawlerProcess

class Spider(scrapy.Spider):
    name, start_urls = "peer", [sys.argv[1]]

    def parse(self, response):
        yield {"url": response.url, "body": response.text}
        yield from response.follow_all(css="a")

process = CrawlerProcess({
    "JOBDIR": sys.argv[2], "FEEDS": {sys.argv[2] + "/pages.jsonl": {"format": "jsonlines"}}, "ROBOTSTXT_OBEY": True,
    "CONCURRENT_REQUESTS_PER_DOMAIN": 1, "DOWNLOAD_DELAY": 0, "LOG_ENABLED": False,
    "TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False, "HTTPPROXY_ENABLED": False,
})
process.crawl(Spider)
process.start()
"""


@cache
def vocabulary(language: str, encoding: str) -> tuple[list[str], list[float]]:
    """Of the language's 3,000 commonest words, those that the encoding can hold, and their frequencies."""
    frequencies = wordfreq.get_frequency_dict(language, "small")
    common = wordfreq.top_n_list(language, 3000, "small")
    known = [word for word in common if word.encode(encoding, "ignore").decode(encoding) == word]
    return known, [frequencies[word] for word in known]


def prose(chance: random.Random, language: str, words: int, encoding: str = "utf-8") -> str:
    drawn = chance.choices(*vocabulary(language, encoding), k=words)
    space = "" if language in ("ja", "zh") else " "
    return " ".join(space.join(drawn[start : start + 15]) + "." for start in range(0, words, 15))


def news_page(chance: random.Random, number: int, links: list[str]) -> str:
    title, url = f"Story {number}", f"https://news.example/{number}"
    work = {"@type": "NewsArticle", "headline": title, "url": url, "datePublished": "2024-03-05T09:00:00Z"}
    work |= {"author": {"@type": "Person", "name": "Ann Reed"}, "publisher": {"@type": "Organization", "name": "Post"}}
    head = (
        f'<meta charset="utf-8"><link rel="canonical" href="{url}"><meta property="og:type" content="article">'
        f'<meta property="og:title" content="{title}"><meta name="description" content="{prose(chance, "en", 15)}">'
        f'<script type="application/ld+json">{json.dumps({"@context": "https://schema.org"} | work)}</script>'
        f"<script>{'window.config = {a: 1};' * 1500}</script>"
    )
    text = prose(chance, "en", 720).split(". ")
    paragraphs = [". ".join(text[start : start + 4]).capitalize() + " – said the paper." for start in range(0, 48, 4)]
    teasers = "".join(f'<div class="card"><a href="{link}"><h3>Another story</h3></a></div>' for link in links[:40])
    return article(title, paragraphs, head, links).replace("<footer>", f"<aside>{teasers}</aside><footer>")


def fetched(body: bytes, charset: str = "") -> Page:
    content_type = "text/html" + f"; charset={charset}" * bool(charset)
    return Page("https://news.example/story", "2024-01-01T00:00:00Z", [("Content-Type", content_type)], body)


def parsing(count: int, folder: Path | None) -> None:
    chance = random.Random(1)
    if folder:
        bodies = [path.read_bytes() for path in sorted(folder.rglob("*.html"))[:count]]
    else:
        links = [[f"/section/{n}" for n in range(100)] + [f"/{page}/{n}" for n in range(50)] for page in range(count)]
        bodies = [news_page(chance, number, links[number]).encode() for number in range(count)]
    ways: dict[str, Callable[[bytes], object]] = {
        "Sidecue": lambda body: parse(fetched(body), lambda _: None),
        "trafilatura, text and metadata": lambda body: trafilatura.extract(body, with_metadata=True),
        "trafilatura, text alone": trafilatura.extract,
    }
    spent = dict.fromkeys(ways, 0.0)
    for way in ways.values():
        way(bodies[0])
    for number, body in enumerate(bodies):
        # trafilatura caches pieces of text, which favours whoever comes later, so each takes its turn at going first.
        for name in [*ways, *ways][number % len(ways) :][: len(ways)]:
            started = time.process_time()
            ways[name](body)
            spent[name] += time.process_time() - started
    print(f"\n{len(bodies)} pages of {sum(map(len, bodies)) // len(bodies) >> 10} KiB on average\n")
    print("| Parser | Pages a CPU second | Sidecue's share of that |\n|---|---|---|")
    for name, seconds in spent.items():
        print(f"| {name} | {len(bodies) / seconds:.0f} | {seconds / spent['Sidecue']:.2f} |")


def charsets(count: int) -> None:
    print("\nPercent of pages with every character right / with the right language. (Scrapy's w3lib, characters.)\n")
    print("| Encoding | Declared right | Declared wrong | Not declared |\n|---|---|---|---|")
    for encoding, languages in ENCODINGS.items():
        chance, cells = random.Random(encoding), []
        texts = [(each, prose(chance, each, 120, encoding)) for each in (languages.split() * count)[:count]]
        wrong = [each for each in WRONG if each != encoding and (each, encoding) != ("iso-8859-1", "windows-1252")]
        for state in "right", "wrong", "absent":
            exact = told = peer = 0
            for language, text in texts:
                declared = {"right": encoding, "wrong": chance.choice(wrong), "absent": ""}[state]
                lang = {"right": language, "wrong": "de" if language == "en" else "en", "absent": ""}[state]
                header, tag = chance.choice([(declared, ""), ("", declared), (declared, declared)])
                markup = article("1", [html.escape(text)], f'<meta charset="{tag}">' * bool(tag))
                markup = markup.replace(' lang="en"', f' lang="{lang}"' * bool(lang))
                page = fetched(markup.encode(encoding), header)
                exact += decode(page) == markup
                told += parse(page, lambda _: None).metadata.get("inLanguage") == language
                peer += html_to_unicode(page.header("content-type"), page.body)[1] == markup
            cells.append(f"{100 * exact // count} / {100 * told // count} ({100 * peer // count})")
        print(f"| {encoding} | {' | '.join(cells)} |")


def fetching(count: int) -> None:
    chance, site = random.Random(2), Site()
    paths = [f"/{number}" for number in range(count)]
    site.pages = {path: news_page(chance, int(path[1:]), chance.sample(paths, min(count, 50))) for path in paths}
    site.pages["/"] = front(*paths)
    commands = {
        "Sidecue": lambda data: ["-m", "sidecue_cli", "crawl", f"{site.url}/", "--rate", "1000", "--data", data],
        "Scrapy": lambda data: ["-c", SCRAPY, f"{site.url}/", data],
    }
    env = {name: value for name, value in os.environ.items() if not name.startswith("SIDECUE_")}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "env": env}
    print(f"\nA loopback site of {count} pages, one request at a time, with the start of the process\n")
    print("| Crawler | Pages a CPU second | Never fetched, after a kill halfway and a restart |\n|---|---|---|")
    for name, command in commands.items():
        with tempfile.TemporaryDirectory() as whole, tempfile.TemporaryDirectory() as killed:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            started = time.monotonic()
            subprocess.run([sys.executable, *command(whole)], check=True, **quiet)
            took = time.monotonic() - started
            seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            assert set(paths) <= set(site.paths()), f"{name} did not fetch the whole site"
            site.log.clear()
            with subprocess.Popen([sys.executable, *command(killed)], **quiet) as process:
                while len(site.log) < count // 2 and process.poll() is None:
                    time.sleep(0.005)
                process.kill()
            with suppress(subprocess.TimeoutExpired):  # A restart from a half-written queue may never end.
                subprocess.run([sys.executable, *command(killed)], check=False, timeout=3 * took, **quiet)
            print(f"| {name} | {count / seconds:.0f} | {len(set(paths) - set(site.paths()))} |")
            site.log.clear()
    site.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=400, help="half are fetched, and a tenth test each encoding")
    parser.add_argument("--only", default="parse,charsets,fetch")
    parser.add_argument("--html", type=Path, help="parse the .html files in this folder, and not made-up pages")
    args = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    if "parse" in args.only:
        parsing(args.pages, args.html)
    if "charsets" in args.only:
        charsets(max(args.pages // 10, 1))
    if "fetch" in args.only:
        fetching(max(args.pages // 2, 2))


if __name__ == "__main__":
    main()
