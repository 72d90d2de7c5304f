import pytest

from sidecue_core.cues import validate_body
from tests.support.desk import DRAFT, QUOTE

CHANGES = [
    ("PUT", "/desk/drafts/a"),
    ("DELETE", "/desk/drafts/a"),
    ("POST", "/desk/suggestions"),
    ("POST", "/desk/search"),
    ("POST", "/desk/archive/files"),
    ("POST", "/desk/archive/pages"),
    ("POST", "/desk/shows/a/cues"),
]
READS = ["", "/drafts", "/drafts/a", "/land", "/archive", "/items/journey", "/items/journey/media", "/shows"]


def suggest(journalist, text):
    return journalist.call("POST", "/desk/suggestions", json={"text": text})


def search(journalist, **asked):
    return journalist.call("POST", "/desk/search", json=asked)


def test_every_route_needs_the_login_and_every_change_its_token(journalist):
    for method, path in [*CHANGES, *(("GET", f"/desk{path}") for path in READS)]:
        assert journalist.server.http.request(method, path).json()["code"] == "signed_out"
    for method, path in CHANGES:
        assert journalist.http.request(method, path, headers={"X-CSRF-Token": "x"}).json()["code"] == "bad_token"


def test_openapi_has_the_routes(journalist):
    paths = journalist.call("GET", "/openapi.json")["paths"]
    assert all(
        method.lower() in paths[path.replace("s/a", "s/{draft}" if "drafts" in path else "s/{show}")]
        for method, path in CHANGES
    )


@pytest.mark.parametrize("text", ["", " [1] 42 ", "They will meet again, and that is about all.", "Привет, как дела?"])
def test_a_draft_about_nothing_in_the_archive_gets_nothing(journalist, text):
    assert not any(suggest(journalist, text)["related"].values())


def test_words_alone_find_a_story(journalist):
    found = suggest(journalist, "Meltwater from the glacier feeds the reservoirs of mountain villages.")
    assert [one["item"] for one in found["related"]["articles"]] == ["glacier"]


def test_a_name_that_the_knowledge_lacks_finds_what_that_person_said(journalist):
    found = suggest(journalist, "Yesterday we spoke to Amara Okoth about her plans.")
    assert found["names"] == [{"name": "Amara Okoth", "type": "person", "count": 1}]
    (quote,) = found["related"]["quotes"]
    assert quote["cue"] == {
        "v": 1,
        "kind": "quote",
        "text": QUOTE,
        "speaker": "Amara Okoth",
        "source": {"name": "Channel One", "url": "https://news.example/queues"},
    }


def test_all_that_is_offered_is_a_valid_cue_without_the_drafts_words(journalist):
    found = suggest(journalist, DRAFT)
    offered = [*found["names"], *(one for each in found["related"].values() for one in each)]
    for one in [*offered, *search(journalist)["results"]]:
        validate_body(one["cue"])
        assert "struggling" not in str(one["cue"])


def test_a_cue_is_added_once_and_only_to_a_show_that_exists(journalist):
    show = journalist.add_show().removeprefix("/studio")
    cue = {"start": 5, "end": 20, "body": suggest(journalist, DRAFT)["names"][0]["cue"]}
    asked = [(show, cue), (show, cue), ("/shows/gone", cue), (show, cue | {"end": 1}), (show, cue | {"body": {}})]
    statuses = [journalist.http.post(f"/desk{path}/cues", json=body).status_code for path, body in asked]
    assert statuses == [201, 409, 404, 400, 400]


def test_each_link_of_the_graph_counts_the_items_with_both_names(journalist):
    panels = search(journalist)["panels"]
    nodes = [node["value"] for node in panels["nodes"]]
    links = {(nodes[first], nodes[second]): both for first, second, both in panels["links"]}
    for other in nodes[1:]:
        both = search(journalist, filters=[["entity", nodes[0]], ["entity", other]], panels=False)["total"]
        assert links.get((nodes[0], other), 0) == both
    assert len(links) > 5


def test_results_come_in_pages(journalist):
    found = search(journalist, sort="oldest", offset=8, panels=False)
    assert ([one["item"] for one in found["results"]], found["next"]) == (["auction", "cherries", "notice"], None)


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("suggestions", {"text": "a" * 100_001}, "may have 100,000 characters, and this has 100,001"),
        ("search", {"text": "a" * 1001}, "1,000 characters"),
        ("search", {"filters": [["colour", "red"]]}, "not 'colour'"),
        ("search", {"filters": [["source", "a"]] * 20}, "19"),
        ("search", {"offset": -1}, "not -1"),
        ("search", [], "Expected `object`"),
    ],
)
def test_bad_input_is_refused_with_its_cause(journalist, path, body, cause):
    reply = journalist.http.post(f"/desk/{path}", json=body)
    assert reply.status_code == 400
    assert cause in reply.json()["message"]


def test_media_is_served_in_ranges_and_only_where_there_is_some(journalist):
    assert journalist.http.get("/desk/items/journey/media", headers={"Range": "bytes=4-7"}).content == b"ftyp"
    for path in "queues/media", "gone/media", "gone":
        assert journalist.http.get(f"/desk/items/{path}").status_code == 404
