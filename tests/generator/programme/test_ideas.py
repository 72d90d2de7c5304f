import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from sidecue_core import SidecueError
from sidecue_generator.programme import chat
from sidecue_generator.programme.ideas import idea_questions
from tests.support.needs import free_port

PASSAGE = """
Penguins gather on the sea ice every winter. The penguins huddle together because the wind steals their warmth.
Each bird takes a turn in the middle of the huddle. The huddle breaks up when the sun returns in the spring.
"""
SECOND = """
Our next recipe is a lemon tart. The lemon tart comes from a town in the south of France.
Prick the pastry with a fork so that the steam can escape. Chill the lemon tart for an hour before you slice it.
"""
GOOD = {
    "quote": "the penguins huddle together, because the wind steals their warmth",
    "question": "Why do the penguins huddle?",
    "answer": "To keep warm",
    "wrong": ["To hide from seals", "To share food", "To choose a leader"],
}


def completion(content):
    return 200, json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]}).encode()


def reply(**changes):
    return completion(json.dumps(GOOD | changes))


@pytest.fixture
def server():
    """Gives its `replies` in turn, and keeps the `requests`. A reply of None never comes."""
    finished = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, b'{"data": [{"id": "nomic-embed-text"}, {"id": "small"}]}')

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            stand_in.requests.append((self.path, self.headers["Authorization"], body))
            if answer := stand_in.replies.pop(0):
                self.answer(*answer)
            else:
                finished.wait()

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as stand_in:
        stand_in.url, stand_in.replies, stand_in.requests = f"http://127.0.0.1:{stand_in.server_port}", [], []
        threading.Thread(target=stand_in.serve_forever, args=(0.01,)).start()
        yield stand_in
        finished.set()
        stand_in.shutdown()


def ask(spoken, script=PASSAGE, **settings):
    warnings = []
    return [one.body for one in idea_questions(spoken(script, warn=warnings.append, **settings))], " ".join(warnings)


@pytest.mark.parametrize("path", ["", "/v1/", "/v1/chat/completions"])
def test_a_supported_question_is_kept_for_review(spoken, server, path):
    server.replies.append(completion(f"<think>{{hm}}</think>Here it is:\n```json\n{json.dumps(GOOD)}\n```"))
    (quiz,), _ = ask(spoken, llm=server.url + path, llm_key="secret")
    assert quiz.review and quiz.options[quiz.answer] == "To keep warm"
    assert quiz.evidence.text == "The penguins huddle together because the wind steals their warmth."
    ((route, key, request),) = server.requests
    assert (route, key, request["model"]) == ("/v1/chat/completions", "Bearer secret", "small")


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (reply(quote="The pastry is pricked to make it look pretty"), "not in the transcript"),
        (reply(quote="the"), "too short"),
        (reply(quote="Prick the pastry with a fork", wrong=["To keep warm", "to keep warm."]), "repeated"),
        (reply(quote="Prick the pastry with a fork", answer="So that " + "all the steam " * 5), "length"),
        (reply(quote="Prick the pastry with a fork", question="What is the cook's religion?"), "never asked"),
        (reply(answer=3), "not the JSON"),
        (completion(None), "not the JSON"),
        (completion('{"a":' * 50_000 + "}"), "not the JSON"),
        ((200, b"<html>"), "not a chat completion"),
        ((200, b'{"choices": []}'), "not a chat completion"),
        ((200, b" " * (chat.MAX_REPLY_BYTES + 1)), "larger than the limit"),
        ((500, b""), "HTTP 500"),
        ((401, b""), "SIDECUE_LLM_KEY"),
    ],
    ids=range(13),
)
def test_a_bad_reply_costs_only_its_question(spoken, server, bad, cause):
    server.replies += [reply(), bad]
    made, warnings = ask(spoken, PASSAGE + SECOND, llm=server.url)
    assert [quiz.question for quiz in made] == [GOOD["question"]]
    assert "no question for 1 of 2 passages" in warnings and cause in warnings


def test_a_silent_server_is_given_up_on(spoken, server, monkeypatch):
    monkeypatch.setattr(chat, "REPLY_SECONDS", 0.05)
    server.replies += [None] * 3
    made, warnings = ask(spoken, SECOND * 5, llm=server.url, llm_model="small")
    assert made == [] and "no reply within 0.05 s (3)" in warnings and "not asked" in warnings


def test_a_server_without_schemas_is_asked_plainly(spoken, server):
    server.replies += [(400, b"{}"), reply()]
    assert len(ask(spoken, llm=server.url)[0]) == 1
    assert ["response_format" in request for _, _, request in server.requests] == [True, False]


def test_a_tragedy_is_not_sent(spoken, server):
    assert ask(spoken, "Four keepers have drowned. " + PASSAGE, llm=server.url)[0] == server.requests == []


def test_a_mistyped_url_is_refused(spoken):
    with pytest.raises(SidecueError, match="expected --llm to be a URL"):
        ask(spoken, llm="127.0.0.1:11434")


def test_a_show_is_still_generated_when_the_server_is_down(sidecue, places_data, tmp_path):
    subtitles, track = tmp_path / "show.srt", tmp_path / "cues.vtt"
    text = PASSAGE.strip() + " The colony was first photographed in 1911."
    subtitles.write_text(f"1\n00:00:01,000 --> 00:00:20,000\n{text}\n")
    result = sidecue("generate", subtitles, "-o", track, "--llm", f"http://127.0.0.1:{free_port()}")
    assert result.code == 0 and "cannot be reached" in result.err
    assert "In which year was the colony first photographed?" in track.read_text()
