import datetime
import logging
import shutil
import subprocess
import sys

import pytest

import sidecue as library
from sidecue.options import NAMES
from sidecue_cli.app import build_parser
from tests.support.needs import ROOT

SAMPLE = ROOT / "sample_media"
SHOW, GLOSSARY = SAMPLE / "show.vtt", SAMPLE / "glossary.csv"
AFTER_SENTENCES = ["?s a :Sentences ; :of ?show"]
BROKEN = "lambda document, context: 1 / 0"


def test_the_library_and_the_command_make_the_same_track(sidecue, places_data, tmp_path):
    seen = []
    made = library.generate(SHOW, data=places_data, glossary=GLOSSARY, seed=3, home="Germany", progress=seen.append)
    made.write(str(tmp_path / "cues.vtt"))
    printed = sidecue("generate", SHOW, "--glossary", GLOSSARY, "--seed", 3, "--home", "DE").out
    assert (tmp_path / "cues.vtt").read_text(encoding="utf-8") == printed
    assert sum(made.summary.made.values()) == len(made.cues) > 5
    shares = [progress.share for progress in seen]
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_every_flag_of_generate_is_a_keyword():
    flags = vars(build_parser("generate").parse_args(["generate", "show.srt"]))
    assert flags.keys() - {"command", "run", "input", "version"} <= set(NAMES)


def test_values_may_be_typed_or_given_as_python_has_them(places_data):
    typed = library.generate(SHOW, data=places_data, want="Cards", offset="0:02,5", date="27.06.2014", language="eng")
    given = library.generate(SHOW, data=places_data, want=["cards"], offset=2.5, date=datetime.date(2014, 6, 27))
    assert typed.cues == given.cues
    assert {cue.kind for cue in given.cues} == {"card"}


@pytest.mark.parametrize(
    ("option", "value"),
    [
        ("home", "Narnia"),
        ("questions", -1),
        ("questions", 2.5),
        ("density", float("nan")),
        ("offset", float("inf")),
        ("online", "no"),
        ("want", "card"),
        ("want", []),
        ("query", "PRODUCE"),
        ("llm", "localhost:11434"),
        ("glossary", 7),
        ("qestions", 10),
    ],
)
def test_a_bad_option_is_named_by_its_error(places_data, option, value):
    with pytest.raises(library.OptionError) as caught:
        library.generate(SHOW, data=places_data, **{option: value})
    assert caught.value.option == option
    assert "--" not in str(caught.value)


def test_the_command_line_names_the_flag_or_the_variable_that_was_given(sidecue, monkeypatch):
    assert sidecue("generate", SHOW, "--spotlight", "x").err.startswith("sidecue: --spotlight: expected a URL")
    monkeypatch.setenv("SIDECUE_SPOTLIGHT", "x")
    assert sidecue("generate", SHOW).err.startswith("sidecue: SIDECUE_SPOTLIGHT: expected a URL")


@pytest.mark.parametrize(("layer", "kind", "asks"), [("dates", "Dates", None), ("tragedy", "Tragedy", False)])
def test_a_failed_analyser_loses_only_the_cues_that_need_it(places_data, install_analyser, caplog, layer, kind, asks):
    install_analyser("faulty", AFTER_SENTENCES, f"new:x a :{kind} ; :of ?show", layer=layer, cost=0, run=BROKEN)
    with caplog.at_level(logging.WARNING, "sidecue"):
        made = library.generate(SHOW, data=places_data, games_over_tragedy=True)
    assert "the analyser faulty failed: ZeroDivisionError" in caplog.text
    assert made.summary.made["card"] > 0
    assert ("quiz" in made.summary.kinds) == (asks is not False)
    assert asks is None or not any("question" in cue.body for cue in made.cues)


def test_quick_contacts_no_server_and_hears_no_speech(places_data, tmp_path):
    nowhere, warnings = "http://127.0.0.1:1", []
    servers = dict.fromkeys(("llm", "sparql", "spotlight", "wikipedia_url", "wikidata_url", "commons_url"), nowhere)
    made = library.generate(SHOW, data=places_data, quick=True, online=True, warn=warnings.append, **servers)
    assert (made.cues, warnings) == (library.generate(SHOW, data=places_data).cues, [])
    with pytest.raises(library.SidecueError, match="`subtitles`"):
        library.generate(shutil.copy(SAMPLE / "show.mp4", tmp_path), data=places_data, quick=True)


def test_importing_it_in_the_checkout_finds_the_package_and_loads_no_analysis():
    code = "import sidecue, sys; sidecue.generate; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True).stdout
    assert not {"sidecue_analysis", "sidecue_generator", "sidecue_server", "av", "babel"} & set(loaded.split())


def test_a_cue_track_is_refused_as_subtitles(places_data, tmp_path):
    library.generate(SHOW, data=places_data, want="cards", output=tmp_path / "cues.vtt")
    for source, subtitles in ((tmp_path / "cues.vtt", None), (SAMPLE / "show.mp4", tmp_path / "cues.vtt")):
        with pytest.raises(library.SidecueError, match=r"cues\.vtt.*cue track"):
            library.generate(source, subtitles=subtitles, data=places_data)
