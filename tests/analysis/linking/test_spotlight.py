import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pytest

from tests.support.needs import free_port, shared


@pytest.fixture
def service():
    """A stand-in for Spotlight on loopback. It answers with `reply(text)`, and keeps each path and text."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            (text,) = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())["text"]
            server.asked.append((self.path, self.headers["Accept"], text))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(server.reply(text)).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}/rest"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def spotting(*spots):
    """A reply in the shape of the recorded one, with offsets counted as Java counts them."""

    def reply(text):
        forms = [
            {
                "@name": name,
                "@offset": str(len(text[: text.index(name)].encode("utf-16-le")) // 2),
                "resource": {"@label": uri.replace("_", " "), "@uri": uri, "@finalScore": str(score), "@types": ""},
            }
            for name, uri, score in spots
            if name in text
        ]
        return {"annotation": {"@text": text} | ({"surfaceForm": forms} if forms else {})}

    return reply


def test_the_recorded_reply_through_the_command(service, sidecue, places_data):
    recorded = json.loads(shared("replies/spotlight/candidates-1.json").read_text())
    service.reply, text = lambda text: recorded, recorded["annotation"]["@text"]
    result = sidecue("annotate", "--spotlight", service.url, "--language", "en", stdin=json.dumps({"text": text}))
    (mention,) = json.loads(result.out)["mentions"]
    assert (mention["begin"], mention["end"], mention["id"]) == (25, 54, "dbpedia:Technische_Universiteit_Delft")
    assert service.asked == [("/rest/candidates", "application/json", text)]


def test_only_sure_links_of_proper_names_are_taken(service, reader_of, places_knowledge):
    service.reply = spotting(
        ("Noah", "Noah", 0.99),
        ("boat", "Boat", 0.99),
        ("Zentrix", "Zentrix_Ltd", 0.5),
        ("Ada Quill", "Ada_Quill", 0.95),
    )
    read = reader_of(places_knowledge, spotlight=service.url + "/annotate")
    text = "😀 Noah sold a boat in Kenya to Zentrix and Ada Quill. Then Quill sailed."
    assert read.spans(text, "entities", "name") == [
        ("Kenya", "Kenya"),
        ("Ada Quill", "Ada Quill"),
        ("Quill", "Ada Quill"),
    ]


def test_a_long_text_is_sent_in_parts(service, reader_of, places_knowledge):
    service.reply = spotting(("Zentrix", "Zentrix_Ltd", 0.9))
    text = "It rained all day and all night. " * 200 + "Then we called Zentrix."
    assert reader_of(places_knowledge, spotlight=service.url).spans(text, "entities") == ["Zentrix"]
    assert [len(sent) <= 5000 for _, _, sent in service.asked] == [True, True]


@pytest.mark.parametrize("reply", [None, [], {"annotation": {"surfaceForm": {"@offset": "x"}}}])
def test_a_service_that_is_down_or_wrong_costs_only_its_own_links(service, reader_of, places_knowledge, reply):
    service.reply = lambda text: reply
    read = reader_of(places_knowledge, spotlight=f"http://127.0.0.1:{free_port()}" if reply is None else service.url)
    assert read.spans("We flew to Kenya.", "entities") == ["Kenya"]
    assert ["Spotlight" in warning for warning in read.warnings] == [True]


def test_a_show_is_generated_although_the_knowledge_lacks_a_linked_entity(service, sidecue, places_data, tmp_path):
    service.reply = spotting(("Zentrix", "Zentrix_Ltd", 0.9))
    show, cues = tmp_path / "show.srt", tmp_path / "cues.vtt"
    show.write_text("1\n00:00:01,000 --> 00:00:40,000\nWe went with Zentrix to Kenya.\n")
    assert sidecue("generate", show, "-o", cues, "--spotlight", service.url).code == 0
    assert (len(service.asked), "Kenya" in cues.read_text()) == (1, True)
