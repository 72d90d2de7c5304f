"""Related stories, from a crawled site to a phone."""

import datetime
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from sidecue_cli import main
from sidecue_core.track import read_track
from sidecue_generator.coverage import freshness
from tests.support.needs import free_port, need
from tests.support.web import COFFEE, MARATHON, Site, article, front, off_the_loop, rss

SAID = [
    "Good evening. Tonight we are in Kenya, where the coffee harvest has begun.",
    "On the hillsides, pickers choose each ripe cherry by hand.",
    "The green beans are then sold by the sack at an auction in Nairobi.",
    "Roasters prize this arabica above almost any other coffee.",
]
OLDER = (
    "A poor harvest has left coffee growers in Kenya short of money. Pickers found few ripe cherries on the hillsides.",
    "At the auction in Nairobi, roasters bid for each sack of green arabica beans, and coffee prices rose.",
)
POST = "Ripe cherry, green beans, arabica by the sack: roasters and pickers meet at the coffee auction in Nairobi."
GERMAN = ["In Kenia hat die Ernte begonnen, und in Nairobi wird der Arabica auf einer Auktion verkauft. " * 3]


@pytest.fixture(scope="module")
def archive(tmp_path_factory, places_folder):
    """A data folder with the site analysed, and the site's address."""
    need(find_spec("trafilatura"), "the crawl extra is not installed")
    data, site = tmp_path_factory.mktemp("related") / "data", Site()
    shutil.copytree(places_folder, data)
    site.pages = {
        "/harvest": article("A record coffee harvest", COFFEE),
        "/harvest-wire": article("A record harvest", [*COFFEE, "Reporting by the wire desk."], date="2023-01-01"),
        "/older": article("A poor year for coffee", OLDER, date="2014-06-01"),
        "/marathon": article("Three runners", MARATHON),
        "/transcript": article("Tonight's programme", ["This is what was said.", *SAID]),
        "/kaffee": article("Kaffee", GERMAN),
        "/@desk.rss": rss(f"<link>https://social.example/1</link><description>{POST}</description>"),
        "/topics": front(*(f"/coffee harvest auction arabica Kenya Nairobi beans sack {n}#" for n in range(3))),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SIDECUE_STORE", raising=False)
        patch.delenv("SIDECUE_SEARCH", raising=False)
        urls = [site.url + path for path in site.pages]
        assert off_the_loop(main, ["crawl", "--data", str(data), "--rate", "1000", "--depth", "0", *urls]) == 0
        site.close()
        assert main(["worker", "--data", str(data), "--until-idle"]) == 0
    return data, site.url


@pytest.fixture
def generate(sidecue, archive, tmp_path):
    def run(*words, said=SAID):
        blocks = (f"00:{10 * n:02}.000 --> 00:{10 * n + 9:02}.000\n{line}\n\n" for n, line in enumerate(said))
        (tmp_path / "show.vtt").write_text("WEBVTT\n\n" + "".join(blocks))
        done = sidecue("generate", tmp_path / "show.vtt", "-o", tmp_path / "cues.vtt", "--data", archive[0], *words)
        assert done.code == 0, done.err
        done.cues = read_track((tmp_path / "cues.vtt").read_bytes())
        done.related = sorted((cue for cue in done.cues if cue.kind == "related"), key=lambda cue: cue.start)
        done.paths = [cue.body["url"].removeprefix(archive[1]) for cue in done.related]
        return done

    return run


def test_a_related_story_reaches_a_phone(generate, archive, shared_server, remote, join):
    from playwright.sync_api import expect

    from tests.support.screens import current

    made = generate("--date", "2024-04-01")
    cue = made.related[made.paths.index("/harvest")]
    assert cue.body["entity"]["name"] in ("Kenya", "Nairobi")
    assert cue.body["evidence"]["end"] <= cue.start
    session = shared_server.start_session(shared_server.add_show(made.cues))
    remote(shared_server, session).go(cue.start + 1)
    shown = current(join(shared_server.url, session), cue.id)
    expect(shown.get_by_role("heading")).to_have_text("A record coffee harvest")
    expect(shown.get_by_role("link")).to_have_attribute("href", f"{archive[1]}/harvest")


def test_neither_the_show_nor_a_copy_nor_a_post_nor_a_weak_match_is_linked(generate):
    assert sorted(generate("--want", "related", "--date", "2024-04-01").paths) == ["/harvest", "/older"]


@pytest.mark.parametrize(("date", "first"), [("2024-04-01", "/harvest"), ("2014-07-01", "/older")])
def test_the_story_nearest_in_time_comes_first(generate, date, first):
    assert generate("--want", "related", "--date", date).paths[0] == first


def test_shared_names_alone_give_no_cue(generate):
    said = ["The orchestra of Nairobi has toured Kenya with a new symphony.", "Its violinists played last in Mombasa."]
    made = generate(said=said)
    assert made.paths == []
    assert "0 related links" in made.out


def test_the_operator_can_keep_pages_or_all_links_out(generate, archive):
    assert "/older" not in generate("--want", "related", "--own-url", f"{archive[1]}/older/").paths
    assert generate("--want", "cards,quiz").paths == []


def test_it_works_on_solr_and_a_show_is_still_made_when_solr_is_down(generate, sidecue, archive, solr_url, monkeypatch):
    monkeypatch.setenv("SIDECUE_SEARCH", solr_url)
    assert sidecue("index", "rebuild", "--data", archive[0]).code == 0
    assert sorted(generate("--want", "related", "--date", "2024-04-01").paths) == ["/harvest", "/older"]
    monkeypatch.setenv("SIDECUE_SEARCH", f"http://127.0.0.1:{free_port()}/solr/down")
    made = generate()
    assert (made.paths, "no related stories" in made.err, bool(made.cues)) == ([], True, True)


def test_with_no_archive_none_is_opened_and_no_crawler_is_imported(places_data, tmp_path):
    (tmp_path / "show.vtt").write_text(f"WEBVTT\n\n00:00.000 --> 00:09.000\n{SAID[0]}\n")
    script = "import sys, sidecue_cli; assert sidecue_cli.main(sys.argv[1:]) == 0; print(*sys.modules)"
    words = [sys.executable, "-c", script, "generate", tmp_path / "show.vtt", "-o", tmp_path / "cues.vtt"]
    loaded = set(subprocess.run(words, capture_output=True, text=True, check=True).stdout.split())
    assert not loaded & {
        "sidecue_generator.coverage",
        "sidecue_analysis.search",
        "sidecue_analysis.crawl",
        "trafilatura",
    }
    assert not (tmp_path / "data" / "archive.sqlite").exists()


def test_freshness_takes_any_exactness_of_date():
    today = datetime.date(2024, 7, 15)
    dates = ["2024-07-15", "2024-07", "2024", "2024-01-17", "", "soon"]
    assert [freshness(date, today) for date in dates] == [1, 1, 1, 0.5, 0, 0]
