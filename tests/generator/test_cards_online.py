"""The programme's words joined to Wikipedia's, from the subtitles to the cue."""

import pytest

import sidecue
from tests.support.studio import subtitles
from tests.support.wiki_fixtures import item

SUMMARIES = {
    "Dana Whitlock": "Dana Whitlock is an American tennis player.",
    "Priya Okafor": "Priya Okafor is a British marine biologist who studies whales.",
    "Skeg": "A skeg is a fin under the hull of a boat, ahead of the rudder.",
}
ITEMS = {
    "Dana Whitlock": item("Q901", "Dana Whitlock", "tennis player", "Dana Whitlock", P31="Q5"),
    "Priya Okafor": item("Q902", "Priya Okafor", "marine biologist", "Priya Okafor", P31="Q5"),
    "Skeg": item("Q903", "skeg", "part of a boat", "Skeg"),
}
LINES = [
    "We sailed with harbour pilot Dana Whitlock.",
    "Marine biologist Priya Okafor came to see the whales.",
    "Under the hull, by the rudder, we fitted a skeg, a fin that steadies the boat.",
    "Then we went home.",
]


@pytest.fixture
def cards(wiki_server, places_data, tmp_path):
    def page(title):
        if title not in ITEMS:
            return {"ns": 0, "title": title, "missing": True}
        return {"title": title, "extract": SUMMARIES[title], "pageprops": {"wikibase_item": ITEMS[title]["id"]}}

    def wikipedia(params):
        titles = {title: title[0].upper() + title[1:] for title in params["titles"].split("|")}
        normalized = [{"from": asked, "to": title} for asked, title in titles.items() if asked != title]
        return {"query": {"normalized": normalized, "pages": list(map(page, titles.values()))}}

    def wikidata(params):
        items = {entry["id"]: entry for entry in ITEMS.values()}
        ids = params["ids"].split("|") if "ids" in params else []
        return {"search": [], "entities": {id: items.get(id, {"id": id, "missing": ""}) for id in ids}}

    wiki_server.routes = {"/en/api.php": wikipedia, "/data/api.php": wikidata}
    path = tmp_path / "boat.srt"
    path.write_bytes(subtitles(*LINES))
    urls = {
        "wikipedia_url": f"{wiki_server.url}/{{language}}/api.php",
        "wikidata_url": f"{wiki_server.url}/data/api.php",
    }
    made = sidecue.generate(path, data=places_data, online=True, commons_url="off", want="cards", **urls)
    return {cue.body["title"]: cue.body["text"] for cue in made.cues}


def test_people_and_terms_get_their_article_and_a_namesake_does_not(cards):
    assert cards == {
        "Dana Whitlock": "Harbour pilot.",
        "Priya Okafor": f"Marine biologist. {SUMMARIES['Priya Okafor']}",
        "Skeg": f"A fin that steadies the boat. {SUMMARIES['Skeg']}",
    }
