import os
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support.needs import need, program


def _prepared(variable, flag):
    folder = os.environ.get(variable, "")
    need(folder and Path(folder).is_dir(), f"run `sidecue model {flag} -o DIR` and set {variable} to DIR")
    return folder


@pytest.fixture
def speech_model(own_settings, monkeypatch):
    """Commands and their child processes use the prepared Whisper model, and so fetch none."""
    folder = _prepared("SIDECUE_TEST_SPEECH_MODEL", "--speech")
    monkeypatch.setenv("SIDECUE_SPEECH_MODEL", folder)
    return Path(folder)


@pytest.fixture
def voice_model(own_settings, monkeypatch):
    folder = _prepared("SIDECUE_TEST_VOICE_MODEL", "--voices")
    monkeypatch.setenv("SIDECUE_VOICE_MODEL", folder)
    return Path(folder)


@pytest.fixture
def media_extras():
    need(all(map(find_spec, ("faster_whisper", "rapidocr", "dlib"))), "install the people extra")


@pytest.fixture
def ffmpeg(tmp_path):
    """Makes a file in the test's folder. A string of arguments is split at its spaces, and a path is not."""

    def make(name, *arguments):
        words = [word for one in arguments for word in (one.split() if isinstance(one, str) else [one])]
        subprocess.run([program("ffmpeg"), "-v", "error", "-y", *words, tmp_path / name], check=True)
        return tmp_path / name

    return make


@pytest.fixture
def analyse_media(places_knowledge, tmp_path_factory, media_extras):
    """Analyses a media file up to some layers. What the operator was told is in `.warnings`."""
    from sidecue_analysis.analyser import MEDIA, Context
    from sidecue_analysis.document import Document
    from sidecue_analysis.pipeline import Goal, plan
    from sidecue_analysis.pipeline import run as run_plan

    data = tmp_path_factory.mktemp("data")

    def run(path, *layers, metadata=None, **options):
        document = Document(metadata={MEDIA: str(path), **(metadata or {})})
        options["speech_model"] = os.environ.get("SIDECUE_SPEECH_MODEL", "./absent")
        context = Context(knowledge=places_knowledge, data=data, warn=run.warnings.append, options=options)
        run_plan(plan(document, Goal(layers), context), document, context)
        return document

    run.warnings, run.data = [], data
    return run
