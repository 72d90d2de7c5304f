import io
import json
from contextlib import closing, contextmanager

import pytest
from PIL import Image

import sidecue as library
from sidecue_analysis.knowledge import Services, open_knowledge, service
from tests.support.needs import free_port, shared
from tests.support.studio import subtitles
from tests.support.wiki_fixtures import Reply, item


def recorded(name):
    reply = json.loads(shared(f"replies/{name}.json").read_text())
    return reply.get("response", reply)


@pytest.fixture
def wiki(wiki_server):
    """Wikipedia and Wikidata, answering from recorded replies and a few items of our own."""
    items = recorded("wikidata-api/wbgetentities-Douglas-Adams")["entities"]
    items |= recorded("wikidata-api/wbgetentities-Q32063953")["entities"]
    items |= {"Q350": item("Q350", "Cambridge"), "Q169889": item("Q169889", "Network", aliases=["ABC"])}
    extract = recorded("wikipedia/rest_summary")["extract"]
    pages = {page["title"]: page for page in recorded("wikipedia/disambiguation")["query"]["pages"]}
    pages["Douglas Adams"] = {"title": "Douglas Adams", "extract": extract, "pageprops": {"wikibase_item": "Q42"}}
    redirects = [
        {"from": "Doug Adams", "to": "Douglas Adams"},
        {"from": "Polly Adams", "to": "Douglas Adams", "tofragment": "Family"},
    ]

    def wikipedia(params):
        asked = params["titles"].split("|")
        assert len(asked) <= 20
        normalized = [{"from": title, "to": title[0].upper() + title[1:]} for title in asked if title[0].islower()]
        titles = [title[0].upper() + title[1:] for title in asked]
        steps = [step for step in redirects if step["from"] in titles]
        titles = {next((step["to"] for step in steps if step["from"] == title), title) for title in titles}
        found = [pages.get(title, {"ns": 0, "title": title, "missing": True}) for title in titles]
        return {"query": {"normalized": normalized, "redirects": steps, "pages": found}}

    def wikidata(params):
        if params["action"] == "wbsearchentities":
            return recorded(f"wikidata-api/wbsearchentities-{'abc' if params['search'] == 'ABC' else 'empty'}")
        if "titles" in params:
            name = "Douglas-Adams" if "Douglas Adams" in params["titles"] else "1234567890-missing"
            return recorded(f"wikidata-api/wbgetentities-{name}")
        ids = params["ids"].split("|")
        assert len(ids) <= 50
        if "Q999999999999" in ids:
            return recorded("wikidata-api/error")
        return {"entities": {id: items.get(id, {"id": id, "missing": ""}) for id in ids}}

    wiki_server.routes = {"/en/api.php": wikipedia, "/data/api.php": wikidata}
    return wiki_server


@pytest.fixture
def online(places_data, wiki):
    @contextmanager
    def online(**urls):
        urls = {"wikipedia": f"{wiki.url}/{{language}}/api.php", "wikidata": f"{wiki.url}/data/api.php"} | urls
        with closing(open_knowledge(places_data, online.warnings.append, services=Services(**urls))) as knowledge:
            yield knowledge

    online.warnings = []
    return online


def ids(knowledge, key):
    return [candidate.id for candidate in knowledge.lookup([key]).get(key, ())]


def test_a_name_brings_its_item_abstract_and_the_names_of_its_facts(online, wiki):
    with online() as knowledge:
        knowledge.fetch_names(["doug Adams"], "en")
        assert ids(knowledge, "doug adams") == ids(knowledge, "douglas adams") == ["Q42"]
        knowledge.fetch_facts(["Q42"], "en")
        adams = knowledge.get("Q42")
        assert knowledge.get(adams.facts("P19")[0].item).name == "Cambridge"
    assert adams.abstracts["en"].text.startswith("Douglas Noel Adams")
    assert adams.abstracts["en"].source.url == "https://en.wikipedia.org/wiki/Douglas_Adams"
    lags = {(request.params["action"].startswith("wb"), request.params.get("maxlag")) for request in wiki.requests}
    assert lags == {(True, None), (False, "5")}
    assert online.warnings == []


def test_names_go_in_batches_and_the_next_run_asks_nothing(online, wiki, places_data):
    names = ["Douglas Adams", *(f"Nobody {number}" for number in range(24))]
    for _ in range(2):
        wiki.requests.clear()
        with online() as knowledge:
            knowledge.fetch_names(names, "en")
            assert len(wiki.asked(action="query")) in (2, 0)
            knowledge.fetch_facts(["Q42"], "en")
    assert wiki.requests == []
    with closing(open_knowledge(places_data, pytest.fail)) as offline:
        assert ids(offline, "douglas adams") == ["Q42"]


def test_old_answers_are_asked_again(online, wiki, monkeypatch):
    monkeypatch.setattr(service, "FRESH_SECONDS", 1e-6)
    with online() as knowledge:
        knowledge.fetch_names(["Douglas Adams"], "en")
        knowledge.fetch_names(["Douglas Adams"], "en")
        assert ids(knowledge, "douglas adams") == ["Q42"]
    assert len(wiki.asked(action="query")) == 2


def test_disambiguation_pages_sections_and_impossible_titles_give_nothing(online, wiki):
    with online() as knowledge:
        knowledge.fetch_names(["Douglas Adams (disambiguation)", "Polly Adams", "Nobody|Douglas Adams"], "en")
        assert not knowledge.lookup(["douglas adams", "polly adams"])
    assert online.warnings == []


def test_a_name_that_is_no_title_is_searched_for(online):
    with online() as knowledge:
        knowledge.fetch_names(["ABC"], "en")
        assert ids(knowledge, "abc") == ["Q169889"]


def test_wikidata_alone_finds_titles(online, wiki):
    with online(wikipedia=None) as knowledge:
        knowledge.fetch_names(["Douglas Adams"], "en")
        assert ids(knowledge, "douglas adams") == ["Q42"]
    assert len(wiki.requests) == 1


def test_redirected_missing_and_impossible_items(online):
    with online(wikipedia=None) as knowledge:
        knowledge.fetch_facts(["Q32063953", "Q6", "Q999999999999", "Q42"], "en")
        found = knowledge.get_many(["Q32063953", "Q6", "Q42", "geonames:2892794"])
    assert {id: entity.id for id, entity in found.items()} == {
        "Q32063953": "Q1040",
        "Q42": "Q42",
        "geonames:2892794": "Q1040",
    }
    assert online.warnings == []


def test_a_dbpedia_uri_is_enough(online):
    with online() as knowledge:
        knowledge.fetch_facts(["http://dbpedia.org/resource/Douglas_Adams"], "en")
        assert knowledge.get("http://dbpedia.org/resource/Douglas_Adams").type == "person"


@pytest.mark.parametrize(
    "reply", [Reply(b"", 500), Reply(b"<html>"), Reply({"query": 5}), Reply({"error": {"code": "x"}})]
)
def test_a_failing_service_is_reported_once_and_asked_again_next_time(online, wiki, reply):
    wiki.first.append(reply)
    with online(wikidata=None) as knowledge:
        knowledge.fetch_names(["Douglas Adams", *(f"Nobody {number}" for number in range(50))], "en")
        assert ids(knowledge, "kenya")
    assert len(wiki.requests) == len(online.warnings) == 1
    assert "Carrying on with what is already known" in online.warnings[0]
    with online() as knowledge:
        knowledge.fetch_names(["Douglas Adams"], "en")
        assert ids(knowledge, "douglas adams") == ["Q42"]


def test_the_command_goes_online_only_when_told(places_data, wiki, sidecue, monkeypatch):
    monkeypatch.setenv("SIDECUE_WIKIPEDIA_URL", f"http://127.0.0.1:{free_port()}/api.php")
    monkeypatch.setenv("SIDECUE_WIKIDATA_URL", f"{wiki.url}/data/api.php")
    monkeypatch.setenv("SIDECUE_COMMONS_URL", "off")
    monkeypatch.setenv("SIDECUE_CONTACT", "desk@example.org")
    assert (sidecue("knowledge", "show", "ABC").code, wiki.requests) == (1, [])
    result = sidecue("knowledge", "show", "ABC", "--online")
    assert result.out.startswith("Network (other, Q169889)")
    assert "is unavailable" in result.err
    assert "desk@example.org" in wiki.requests[0].headers["User-Agent"]


def test_a_bad_url_is_refused(sidecue):
    result = sidecue("knowledge", "show", "X", "--sparql", "localhost/sparql")
    assert (result.code, "--sparql: expected a URL" in result.err) == (2, True)


def test_a_show_gets_a_credited_card_online_and_the_same_one_offline(places_data, wiki, sidecue, monkeypatch, tmp_path):
    described, photo = recorded("wikipedia/imageinfo"), io.BytesIO()
    described["query"]["pages"][0]["imageinfo"][0]["url"] = f"{wiki.url}/photo"
    Image.new("RGB", (30, 40)).save(photo, "JPEG")
    wiki.routes |= {"/commons/api.php": lambda _: described, "/photo": lambda _: photo.getvalue()}
    for name, path in (("WIKIPEDIA", "en"), ("WIKIDATA", "data"), ("COMMONS", "commons")):
        monkeypatch.setenv(f"SIDECUE_{name}_URL", f"{wiki.url}/{path}/api.php")
    show = tmp_path / "show.srt"
    show.write_text(
        "1\n00:00:01,000 --> 00:00:05,000\nTonight we remember the writer Douglas Adams and his books.\n\n"
        "2\n00:01:00,000 --> 00:01:05,000\nThat is all from us, so good night.\n"
    )
    assert sidecue("generate", show, "-o", tmp_path / "online.vtt", "--online").code == 0
    track = (tmp_path / "online.vtt").read_text("utf-8")
    card = next(body for line in track.splitlines() if line.startswith("{") and "image" in (body := json.loads(line)))
    assert (card["entity"]["id"], card["image"]["licence"]) == ("Q42", "CC BY-SA 2.0")
    wiki.requests.clear()
    assert sidecue("generate", show, "-o", tmp_path / "offline.vtt").code == 0
    assert ((tmp_path / "offline.vtt").read_text("utf-8"), wiki.requests) == (track, [])


def test_wikipedia_that_was_set_up_gives_cards(sidecue, wiki, places_data, monkeypatch, tmp_path):
    urls = {"wikipedia_url": f"{wiki.url}/en/api.php", "wikidata_url": f"{wiki.url}/data/api.php", "commons_url": "off"}
    for name, url in urls.items():
        monkeypatch.setenv(f"SIDECUE_{name.upper()}", url)
    show = tmp_path / "show.srt"
    show.write_bytes(subtitles("Tonight we remember the writer Douglas Adams and his books.", "Good night."))
    sidecue("setup", "--online", "--contact", "desk@example.org")
    assert "Q42" not in library.generate(show, data=places_data, **urls).track
    assert ("Q42" in sidecue("generate", show, "--quick").out, wiki.requests) == (False, [])
    assert '"Q42"' in sidecue("generate", show, "--want", "cards").out
    assert "desk@example.org" in wiki.requests[0].headers["User-Agent"]
