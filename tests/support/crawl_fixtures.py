"""Loopback sites, and the `crawl` command with what it noted."""

import json
from importlib.util import find_spec

import pytest

from tests.support.needs import need


@pytest.fixture
def start_site():
    from tests.support.web import Site

    need(find_spec("trafilatura"), "the crawl extra is not installed")
    sites = []

    def start():
        sites.append(Site())
        return sites[-1]

    yield start
    for site in sites:
        site.close()


@pytest.fixture
def web(start_site):
    return start_site()


@pytest.fixture
def crawl(sidecue, web):
    """Crawls paths of `web` at full speed. The result also has `ids`, and each path's row of `--status` in `rows`."""
    from tests.support.web import off_the_loop

    def run(*words):
        urls = [web.url + word if str(word).startswith("/") and isinstance(word, str) else word for word in words]
        result = off_the_loop(sidecue, "crawl", "--rate", 1000, *urls)
        rows = map(json.loads, sidecue("crawl", "--status", "--json").out.splitlines())
        result.ids, result.rows = result.out.split(), {row["url"].removeprefix(web.url): row for row in rows}
        result.states = {path: (row["status"], row["reason"]) for path, row in result.rows.items()}
        return result

    return run
