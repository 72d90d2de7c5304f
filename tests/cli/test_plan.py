import json

import pytest

from tests.support.needs import ROOT

SHOW, VIDEO = ROOT / "sample_media/show.vtt", ROOT / "sample_media/show.mp4"
FOR_CARDS = ["language", "tokens", "cased", "sentences", "names", "keyphrases", "definitions", "roles", "segments"]
FOR_CARDS += ["entities", "tragedy", "stories"]


def steps(result):
    assert result.code == 0, result.err
    return [step["analyser"] for step in json.loads(result.out)["steps"]]


@pytest.mark.parametrize(
    "words",
    [
        [SHOW, "--want", "cards"],
        [SHOW, "--want", " Cards, entities;", "--want", "cards"],
        [SHOW, "--query", "PRODUCE ?x WHERE ?x a :Cards"],
        [VIDEO, "--subtitles", SHOW, "--want", "cards"],
        ["--live", "--want", "cards"],
    ],
)
def test_json_lists_the_steps_in_running_order(sidecue, words):
    assert steps(sidecue("plan", *words, "--json")) == FOR_CARDS


def test_each_step_says_why_it_is_there(sidecue):
    lines = sidecue("plan", SHOW, "--want", "cards,dates").out.splitlines()
    reasons = {line.split()[1]: line[line.index("(") :] for line in lines[:-1]}
    assert (reasons["names"], reasons["entities"], reasons["dates"]) == (
        "(for keyphrases, definitions, roles)",
        "(for the cards)",
        "(asked for)",
    )
    assert lines[-1] == "Makes: cards"


def test_mermaid_draws_a_shared_step_once(sidecue):
    first, *edges = sidecue("plan", SHOW, "--want", "dates,sentiment", "--mermaid").out.splitlines()
    assert first == "flowchart TD"
    assert [edge.strip() for edge in edges] == [
        'transcript[(transcript)] --> n1["language"]',
        'n1["language"] --> n2["tokens"]',
        'n2["tokens"] --> n3["cased"]',
        'n3["cased"] --> n4["sentences"]',
        'n4["sentences"] --> n5["dates"]',
        'n4["sentences"] --> n6["sentiment"]',
    ]


def test_plain_text_is_planned_for_the_archive_and_has_no_cues(sidecue, tmp_path):
    article = tmp_path / "article.txt"
    article.write_text("The harvest came early this year.")
    assert {"entities", "keyphrases"} < set(steps(sidecue("plan", article, "--json")))
    refused = sidecue("plan", article, "--want", "quiz")
    assert (refused.code, refused.err) == (
        2,
        f"sidecue: {article}: no transcript: text has no times, so give subtitles\n",
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([SHOW, "--want", "fireworks"], "--want: nothing makes 'fireworks'. Choose from cards, quiz"),
        ([SHOW, "--want", ","], "--want: expected a list"),
        ([SHOW, "--query", "cards please"], "--query: expected PRODUCE"),
        ([SHOW, "--query", "PRODUCE ?x WHERE ?x a :Video"], "nothing gives ?x where ?x a :Video"),
        ([SHOW, "--subtitles", SHOW], "--subtitles goes with a video"),
        (["absent.srt"], "absent.srt: cannot be read"),
    ],
)
def test_what_cannot_be_planned_gets_one_message(sidecue, words, message):
    result = sidecue("plan", *words)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err
