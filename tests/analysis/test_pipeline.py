import re
import subprocess
import sys
from dataclasses import replace

import pytest

from sidecue_analysis import Context, Document
from sidecue_analysis.analyser import MEDIA
from sidecue_analysis.knowledge.store import in_memory
from sidecue_analysis.pipeline import CUES, EVERYTHING, Goal, analyse, plan
from sidecue_analysis.transcript import Caption, document_from_captions, document_from_text
from sidecue_core import SidecueError
from tests.support.needs import ROOT

SPEECH = ["?sound a :Sound ; :of ?show"], "new:x a :TimedTranscript ; :of ?show"
AFTER_SENTENCES = ["?s a :Sentences ; :of ?show"], "new:x a own:Thing ; :of ?show"
HEARD = "transcript_layer([Caption(0, 4, 'Guten Abend, wir sind heute in der Stadt und es ist sehr kalt.')])"


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def context(tmp_path, warnings):
    return Context(knowledge=in_memory([]), data=tmp_path / "data", warn=warnings.append)


def subtitles(text="Good evening. It is cold in the city tonight.", **metadata):
    return document_from_captions([Caption(0, 4, text)], metadata)


def video():
    return Document(metadata={MEDIA: "show.mp4"})


def names(planned):
    return [step.analyser.name for step in planned.steps]


def test_every_built_in_description_loads_and_each_step_follows_what_it_needs(context, warnings):
    planned = plan(subtitles(), Goal((EVERYTHING,)), context)
    layers = ["transcript", *(step.layer for step in planned.steps)]
    assert not warnings
    assert {"entities", "dates", "keyphrases", "quotes", "segments", "sentiment", "tragedy"} < set(layers)
    assert all(set(step.needs) <= set(layers[:place]) for place, step in enumerate(planned.steps, 1))


@pytest.mark.parametrize("goal", [Goal((layer,)) for layer in ("entities", "dates", "tragedy", "chapters", "quotes")])
def test_a_description_lists_all_that_its_analyser_reads(context, goal):
    """Workers run a step as soon as its needs are there, so it must give the same with those alone."""
    document = subtitles("In 1963 Ada Moreau said: “Two people died in the flood.” Now to the weather in Kenya.")
    for step in analyse(document, goal, context).steps:
        bare = Document(views=document.views, layers={name: document.layers[name] for name in step.needs})
        assert step.run(bare, context) == document.layers[step.layer]


def test_only_what_the_goal_needs_is_run(context):
    document = subtitles()
    planned = analyse(document, Goal(("cards",)), context)
    assert {"names", "entities", "roles"} < set(document.layers)
    assert not {"dates", "quotes"} & set(document.layers)
    assert planned.cues == ("cards",)
    assert plan(document, Goal(), context).cues == CUES


def test_progress_is_told_before_each_step(context):
    told = []
    planned = analyse(subtitles(), Goal(("cards",)), context, lambda share, step: told.append((share, step.layer)))
    shares, layers = map(list, zip(*told, strict=True))
    assert layers == [step.layer for step in planned.steps]
    assert shares == sorted(shares)
    assert shares[0] == 0 < shares[-1] < 1


def test_a_quiz_cannot_do_without_the_tragedy_guard(context):
    assert "tragedy" in plan(subtitles(), Goal(("quiz",)), context).requires["quiz"]


def test_want_is_short_for_a_query(context):
    query = "PRODUCE ?c, ?q WHERE ?c a :Cards ; :of ?show . ?q a :Chapters ; :of ?show"
    assert plan(subtitles(), Goal(query=query), context) == plan(subtitles(), Goal(("cards", "chapters")), context)


def test_spotlight_gives_the_entities_only_when_it_is_named(context):
    named = replace(context, options={"spotlight": "http://127.0.0.1:1/rest"})
    last = [plan(subtitles(), Goal(("entities",)), each).steps[-1] for each in (context, named)]
    assert [(step.analyser.name, step.layer) for step in last] == [("entities", "entities"), ("spotlight", "entities")]


def test_a_cheaper_analyser_is_used_for_its_language_alone(context, install_analyser):
    inputs = ["?s a :Sentences ; :of ?show . ?show :language 'de'"]
    install_analyser("daten", inputs, "new:x a :Dates ; :of ?show", layer="dates", cost=0)
    german = subtitles("Guten Abend, wir sind heute in der Stadt und es ist sehr kalt.")
    assert names(analyse(german, Goal(("dates",)), context))[-1] == "daten"
    assert german.layers["dates"].data == {"by": "daten"}
    assert names(plan(subtitles(inLanguage="de-AT"), Goal(("dates",)), context))[-1] == "daten"
    assert names(analyse(subtitles(), Goal(("dates",)), context))[-1] == "dates"


def test_a_live_plan_leaves_out_what_needs_a_finished_show(context, install_analyser):
    inputs = ["?s a :Sentences ; :of ?show . ?show a :Finished"]
    install_analyser("slow", inputs, "new:x a :Names ; :of ?show", layer="names", cost=0)
    assert "slow" in names(plan(subtitles(), Goal(("cards",)), context))
    assert "slow" not in names(plan(subtitles(), Goal(("cards",)), context, live=True))


def test_an_added_analyser_lets_a_bare_video_be_analysed(context, install_analyser):
    install_analyser("listener", *SPEECH, layer="transcript", cost=0, run=f"lambda document, context: {HEARD}")
    assert names(plan(video(), Goal(("cards",)), context))[:2] == ["listener", "language"]
    document = video()
    analyse(document, Goal(("cards",)), context)
    assert (document.layers["language"].data, "entities" in document.layers) == ({"language": "de"}, True)


def test_subtitles_come_before_any_analyser_of_the_video(context, install_analyser):
    install_analyser("listener", *SPEECH, layer="transcript")
    assert "listener" not in names(plan(subtitles(**{MEDIA: "show.mp4"}), Goal((EVERYTHING,)), context))


def test_with_no_plan_the_message_has_the_advice_of_every_way_to_one(context, install_analyser):
    inputs, output = ["?x a own:Tape ; :of ?show"], SPEECH[1]
    install_analyser("tape", ["?t a :PlainText ; :of ?show"], "new:x a own:Tape ; :of ?show")
    install_analyser("listener", inputs, output, layer="transcript", unavailable="lambda _: 'install the ear extra'")
    install_analyser("reader", inputs, output, layer="transcript", unsuitable="lambda _: 'turn it over'")
    with pytest.raises(SidecueError) as refusal:
        plan(document_from_text("Good evening."), Goal(), context)
    assert str(refusal.value) == (
        "no transcript: text has no times, so give subtitles, or install the ear extra, or turn it over"
    )
    assert "reader" in names(plan(document_from_text("Good evening."), Goal(), context, typical=True))


def test_with_no_words_at_all_the_message_asks_for_subtitles(context):
    with pytest.raises(SidecueError, match=r"^no transcript: give `subtitles`$"):
        analyse(Document(), Goal(), context)


def test_the_message_names_the_input_that_nothing_fits(context, install_analyser):
    install_analyser("accents", ["?s a :Sentences ; :of ?show . ?show :language 'fr'"], AFTER_SENTENCES[1])
    with pytest.raises(SidecueError, match=r'no accents: accents needs \?s where .*\?show :language "fr"'):
        analyse(subtitles(), Goal(("accents",)), context)


def test_an_unknown_want_is_refused_before_anything_runs(context):
    document = subtitles()
    with pytest.raises(SidecueError, match=r"`want`: nothing makes 'card'\. Did you mean cards\?"):
        analyse(document, Goal(("card",)), context)
    assert list(document.layers) == ["transcript"]


def test_another_package_adds_a_layer_to_the_archive(context, install_analyser):
    install_analyser("things", *AFTER_SENTENCES)
    document = document_from_text("Good evening.")
    analyse(document, Goal((EVERYTHING,)), context)
    assert document.layers["things"].data == {"by": "things"}


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        ("things", {"output": "new:x a own:Thing ; :of ?film"}, "things.ttl: ?film is free in an output"),
        ("things", {"inputs": [], "output": "new:x a own:Thing"}, "at least one plan:input"),
        ("things", {"run": "1 / 0"}, "ZeroDivisionError"),
        ("things", {"description": "Path('absent.ttl')"}, "absent.ttl: cannot be read"),
        ("names", {}, "another analyser is named names"),
    ],
)
def test_a_bad_analyser_is_refused_at_load_and_the_rest_go_on(
    context, warnings, install_analyser, name, change, reason
):
    install_analyser(name, **dict(zip(("inputs", "output"), AFTER_SENTENCES, strict=True)) | change)
    assert "things" not in names(plan(subtitles(), Goal((EVERYTHING,)), context))
    (warning,) = warnings
    assert f"the analyser {name} (" in warning
    assert reason in warning


def test_the_analyser_in_the_docs_works_as_written(context, tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/planner.md").read_text(), re.DOTALL))
    group, point = re.search(r'entry-points\."(.*)"\]\n(.*)', blocks["toml"]).groups()
    files = {
        "sidecue_questions/__init__.py": blocks["python"],
        "sidecue_questions/questions.ttl": blocks["turtle"],
        "sidecue_questions-1.dist-info/entry_points.txt": f"[{group}]\n" + point.replace('"', ""),
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    document = subtitles("It is cold. Will it snow?")
    analyse(document, Goal(("questions",)), context)
    assert [(span.begin, span.end) for span in document.layers["questions"].spans] == [(12, 25)]


def test_an_analyser_that_fails_on_a_file_is_named(context, install_analyser):
    install_analyser("things", *AFTER_SENTENCES, run="lambda document, context: 1 / 0")
    with pytest.raises(SidecueError, match="the analyser things failed: ZeroDivisionError"):
        analyse(subtitles(), Goal(("things",)), context)


def test_a_warm_plan_imports_no_rdf_library(context):
    plan(subtitles(), Goal(), context)
    script = f"""
import pathlib, sys
from sidecue_analysis import Context
from sidecue_analysis.pipeline import Goal, plan
from sidecue_analysis.transcript import document_from_captions
context = Context(knowledge=None, data=pathlib.Path({str(context.data)!r}), warn=print)
print(plan(document_from_captions([], {{"inLanguage": "fr"}}), Goal(("cards",)), context).cues)
print({{"rdflib", "owlrl"}} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "('cards',)\nset()\n"


def test_quotes_of_a_plain_text_are_its_layer(context):
    planned = plan(document_from_text("It is cold tonight."), Goal(("quotes", "sentiment")), context)
    assert ({"quotes", "sentiment"} <= set(names(planned)), planned.cues) == (True, ())
