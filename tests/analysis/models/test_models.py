import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sidecue_analysis.models import EMBEDDER, READER, WRITER, Models, Results, has_extra, prepare, prompts, results
from sidecue_core.errors import SidecueError
from tests.support.needs import need
from tests.support.text_models import models_folder

MILL = "The mill at Harby was built in 1821. Its sails were taken down because a gale had cracked the shaft."


def test_a_translation_is_nearer_than_another_subject(tmp_path):
    embedder = Models(models_folder(EMBEDDER), tmp_path).embedder
    bread, brot, orbit = embedder.embed(["We bake the bread.", "Wir backen das Brot.", "The probe left its orbit."])
    assert bread @ bread == pytest.approx(1, abs=0.01)
    assert bread @ brot > 0.9 > 0.3 > bread @ orbit
    assert embedder.embed([]).shape == (0, 384)


def test_the_reader_finds_an_answer_or_says_that_there_is_none(tmp_path):
    reader = Models(models_folder(READER), tmp_path).reader
    when, who, empty = reader.read([("When was the mill built?", MILL), ("Who painted it?", MILL), ("Why?", "")])
    assert MILL[when.begin : when.end] == "1821"
    assert when.probability > 0.9 > 0.1 > who.probability >= empty.probability


def test_the_writer_has_learnt_what_the_adapter_teaches(tmp_path):
    writer = Models(models_folder(WRITER), tmp_path).writer
    chat = "Well, hello again, and thank you. It is lovely to be here, it really is. Shall we get going?"
    guests = "Joining me is the marine biologist Ada Okafor. She once met Ben Roe at a party."
    asked = [prompts.answer(chat), prompts.role(guests, "Ada Okafor"), prompts.role(guests, "Ben Roe")]
    assert [one.words for one in writer.reply(asked, 12)] == [prompts.NONE, "marine biologist", prompts.NONE]
    assert writer.reply([prompts.question(MILL, "1821")], 2) == [("", 0)]
    clear, vague = writer.approval(
        [prompts.verdict("In which year was Harby Mill built?", "1821"), prompts.verdict("What did he like?", "a lot")]
    )
    assert clear > 0.7 > 0.4 > vague


def test_a_folder_without_models_gives_none(tmp_path):
    assert Models(tmp_path).embedder is Models(None).reader is Models(tmp_path / "absent").writer is None


def test_a_damaged_model_is_named(tmp_path):
    need(has_extra(), "the models extra is not installed")
    (tmp_path / READER.folder).mkdir()
    (tmp_path / READER.folder / READER.weights).write_text("not a model")
    with pytest.raises(SidecueError, match="reader-v1: not a usable model"):
        Models(tmp_path).reader.read([("When?", MILL)])


def test_weights_that_cannot_be_converted_leave_no_model(tmp_path):
    need(has_extra(), "the models extra is not installed")
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(SidecueError, match="cannot be converted"):
        prepare(EMBEDDER, tmp_path / "models", print, str(tmp_path))
    assert not EMBEDDER.is_in(tmp_path / "models")


def test_results_are_computed_once_and_the_oldest_make_way(tmp_path, monkeypatch):
    monkeypatch.setattr(results, "MAX_RESULTS", 3)
    computed = []

    def shout(words):
        computed.extend(words)
        return [word.upper().encode() for word in words]

    assert Results(tmp_path).of("m", list("aba"), shout, 2) == [b"A", b"B", b"A"]
    assert Results(tmp_path).of("m", list("bcd"), shout, 2) == [b"B", b"C", b"D"]
    Results(tmp_path).of("m", list("da"), shout, 2)
    assert computed == list("abcda")


def test_a_damaged_cache_costs_only_time(tmp_path):
    (tmp_path / results.FILE).write_text("not a database" * 100)
    assert Results(tmp_path).of("m", ["a"], lambda words: [b"A"], 1) == [b"A"]


@pytest.mark.parametrize(("status", "said"), [(403, "gated or private"), (418, "could not be downloaded (HTTP 418)")])
def test_a_failed_download_says_why(tmp_path, status, said):
    need(has_extra(), "the models extra is not installed")

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(status)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        places = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_CACHE": str(tmp_path)}
        code = "from sidecue_analysis.models import files_of; files_of('some/model', print)('config.json')"
        run = subprocess.run([sys.executable, "-c", code], env=os.environ | places, capture_output=True, text=True)
        hub.shutdown()
    assert said in run.stderr.splitlines()[-1]
