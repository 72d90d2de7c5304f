import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from sidecue_analysis.store import Item, open_store
from tests.support.archive import add_text, alive, transcript, until
from tests.support.needs import ROOT
from tests.support.servers import Server

TEXT = "😀 Prices in Kenya rose by 4.5% this year, and wages by 3 per cent."


@pytest.fixture(scope="module")
def api(tmp_path_factory, places_folder):
    """A server whose archive has a text and a video. Each test uses a queue of its own."""
    folder = tmp_path_factory.mktemp("archive")
    shutil.copytree(places_folder, folder / "data")
    (folder / "clip.mp4").write_bytes(b"0123456789")
    with open_store(folder / "data/archive.sqlite") as store, Server(folder, folder / "data") as server:
        add_text(store, "text", TEXT, name="Prices", publisher="Wire")
        clip = Item("clip", "captioned-media", files={"media": str(folder / "clip.mp4")})
        store.add(clip, [transcript("Wages are rising")])
        server.store = store
        yield server
        children = psutil.Process(server.process.pid).children()
        server.stop()
        assert "Traceback" not in server.log(), server.log()
        until(lambda: not any(map(alive, children)))


def analyser(api, name, **declaration):
    key = api.store.keys.add(name)

    def call(method, path, body=None, **details):
        return api.request(method, f"/api{path}", key, json=body, **details)

    def claim(count=9):
        return call("POST", f"/queues/{name}/claim", {"version": "1", "count": count}).json()["leases"]

    assert call("PUT", f"/queues/{name}", {"version": "1", **declaration}).status_code == 200
    return call, claim


def refusal(reply):
    return reply.status_code, reply.json()["code"]


def test_the_example_worker_has_thirty_lines_and_works(api, sidecue):
    example = ROOT / "examples/worker.py"
    assert len(example.read_text().splitlines()) <= 30
    key = sidecue("keys", "add", "percentages", "--data", api.data).out.strip()
    worker = subprocess.Popen([sys.executable, example, api.url, key])
    try:
        until(lambda: worker.poll() or all("percentages" in api.store.layer_names(item) for item in ("text", "clip")))
    finally:
        worker.kill()
        worker.wait()
    spans = api.request("GET", "/api/items/text/layers/percentages").json()["spans"]
    assert [(TEXT[span["begin"] : span["end"]], span["features"]) for span in spans] == [
        ("4.5%", {"value": 4.5}),
        ("3 per cent", {"value": 3}),
    ]


def test_an_analyser_fetches_media_and_what_it_reads_there_is_searchable(api):
    call, claim = analyser(api, "screen", needs=[], media=True)
    (lease,) = claim()
    assert call("GET", f"/items/{lease['item']}/media", headers={"Range": "bytes=2-4"}).content == b"234"
    assert str(api.folder) not in call("GET", "/items/clip").text + call("GET", "/items/clip/document").text
    assert call("POST", f"/leases/{lease['lease']}/renew", {"progress": "half"}).status_code == 200
    assert "half" in [task["progress"] for task in call("GET", "/items/clip").json()["tasks"]]
    view = {"name": "screen", "text": "Wanjiru Kamau", "anchors": [[0, 13, 2, 6.5]]}
    for _ in range(2):
        assert call("POST", f"/leases/{lease['lease']}/result", {"views": [view]}).status_code == 200
    (hit,) = until(lambda: call("GET", "/search?q=kamau&segments=true").json()["hits"])
    assert (hit["id"], hit["link"]) == ("clip", "#t=2,6.5")


def test_bad_results_are_refused_with_the_reason(api):
    call, claim = analyser(api, "marks")
    lease = next(each["lease"] for each in claim() if each["item"] == "text")
    for body, reason in [
        ({"spans": [{"begin": 0, "end": len(TEXT) + 1}]}, f"end <= {len(TEXT)}"),
        ({"spans": [{"begin": "0", "end": 1}]}, "$.spans[0].begin"),
        ({"spans": [{"begin": 0, "end": 1, "label": "x"}]}, "unknown field `label`"),
    ]:
        reply = call("POST", f"/leases/{lease}/result", body)
        assert refusal(reply) == (422, "bad_layer")
        assert reason in reply.json()["message"]
    assert call("POST", f"/leases/{lease}/failure", {"reason": "too odd", "retry": False}).status_code == 200
    assert refusal(call("POST", f"/leases/{lease}/result", {})) == (409, "lease_lost")
    (queue,) = (each for each in call("GET", "/queues").json()["queues"] if each["name"] == "marks")
    assert [(each["item"], each["reason"]) for each in queue["failures"]] == [("text", "too odd")]
    assert refusal(call("POST", "/queues/marks/claim", {"version": "0"})) == (409, "other_version")
    assert refusal(call("POST", "/queues/marks/claim", {"version": "1", "count": 101})) == (400, "bad_request")


def test_a_key_opens_its_own_queue_and_nothing_else(api):
    (one, claim), (other, _) = analyser(api, "one"), analyser(api, "other")
    lease = claim(1)[0]["lease"]
    assert refusal(other("POST", "/queues/one/claim", {"version": "1"})) == (403, "forbidden")
    assert refusal(other("POST", f"/leases/{lease}/result", {})) == (409, "lease_lost")
    assert refusal(api.request("POST", "/api/queues/one/claim")) == (403, "forbidden")
    assert refusal(one("GET", "/shows")) == (401, "bad_key")
    assert refusal(api.request("GET", "/api/search", None)) == (401, "bad_key")
    api.store.keys.revoke("one")
    assert refusal(one("GET", "/items/text")) == (401, "bad_key")


def test_search_takes_filters_and_names_what_is_wrong(api):
    assert api.request("GET", "/api/items/text/results").json()["source"] == "Wire"
    until(lambda: api.request("GET", "/api/search?q=wages").json()["total"] == 2)
    found = api.request("GET", "/api/search?q=wages&filter=source%3DWire&facets=source,format&limit=5").json()
    assert ([hit["title"] for hit in found["hits"]], found["facets"]["source"][0]["count"]) == (["Prices"], 1)
    assert [hit["id"] for hit in api.request("GET", "/api/items/clip/similar").json()["hits"]] == ["text"]
    for query in ("limit=many", "limit=101", "colour=red", "sort=best", "filter=Wire"):
        assert refusal(api.request("GET", f"/api/search?{query}")) == (400, "bad_request")
    for path in ("nothing", "text/media", "text/layers/nothing"):
        assert refusal(api.request("GET", f"/api/items/{path}")) == (404, "not_found")


def test_a_text_is_annotated_outside_the_servers_process(api):
    def annotate(**body):
        return api.request("POST", "/api/annotate", content=json.dumps(body))

    reply = annotate(text=TEXT).json()
    assert [(TEXT[each["begin"] : each["end"]], each["name"]) for each in reply["mentions"]] == [("Kenya", "Kenya")]
    assert {"sentences", "sentiment"} <= reply["layers"].keys()
    assert list(annotate(text="", language="de", want=["language"]).json()["layers"]) == ["language"]
    assert "Did you mean entities?" in annotate(text=TEXT, want=["entity"]).json()["message"]
    assert refusal(annotate(text="x" * 100_001)) == refusal(annotate(text="\ud800")) == (400, "bad_request")

    children = psutil.Process(api.process.pid).children()
    with ThreadPoolExecutor() as threads:
        for child in children:
            child.suspend()
        try:
            held = threads.submit(annotate, text=TEXT)
            assert all(api.start_session().code for _ in range(5))
            assert not held.done()
        finally:
            for child in children:
                child.resume()
        assert held.result().json() == reply
