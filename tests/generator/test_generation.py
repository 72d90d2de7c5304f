from dataclasses import replace

import pytest

from sidecue_analysis.document import Layer, Span
from sidecue_core import read_track, write_track
from sidecue_core.cues import Card, Quiz
from sidecue_generator import Candidate, generate
from sidecue_generator.vetting import vetted

TOUR = ["PE", "geonames:186301", "VN", "GH", "AR", "EG", "geonames:3936456", "NP", "MN", "AO", "CO", "TH", "SN"]


def run(show):
    return generate(show.document, show.knowledge, show.settings, show.warn)


def quizzes(generated):
    return [cue for cue in generated.cues if cue.kind == "quiz"]


def test_a_tour_gets_a_valid_track_with_every_card_and_no_trivia_about_places_in_passing(show_of, places_knowledge):
    made = run(show_of(places_knowledge, *TOUR * 2, density=10))
    assert read_track(write_track(made.cues)) == made.cues
    assert made.summary.made == {"card": len(TOUR)}
    assert all(cue.start >= cue.body["evidence"]["end"] and cue.body["confidence"] > 0 for cue in made.cues)
    assert {cue.body["origin"] for cue in made.cues} == {"knowledge"}
    assert {cue.id for cue in made.cues}.isdisjoint(one.id for one in made.spares)


@pytest.mark.parametrize("seed", range(3))
def test_a_clip_about_a_country_gets_one_question_that_its_card_keeps_secret(show_of, places_knowledge, seed):
    made = run(show_of(places_knowledge, "PE", "PE", "PE", seed=seed))
    (quiz,) = quizzes(made)
    shown = [cue.body.get(key) for cue in made.cues if cue.start < quiz.start for key in ("text", "facts")]
    assert shown and quiz.body["options"][quiz.body["answer"]].lower() not in str(shown).lower()
    assert quiz.body["origin"] == "knowledge" and any(one.is_question for one in made.spares)


def test_ids_outlast_another_seed_and_offset(show_of, places_knowledge):
    def ids(**settings):
        made = run(show_of(places_knowledge, *TOUR[:4], **settings))
        return {cue.id: cue.body.get("question") for cue in made.cues} | {
            one.id: getattr(one.body, "question", None) for one in made.spares
        }

    assert ids() == ids(seed=5, offset=30)


def test_an_offset_moves_every_time_and_drops_what_falls_before_the_start(show_of, places_knowledge):
    plain, later, earlier = (run(show_of(places_knowledge, *TOUR[:4], offset=offset)).cues for offset in (0, 90.5, -30))
    assert [(cue.start + 90.5, cue.body["evidence"]["end"] + 90.5) for cue in plain] == [
        (cue.start, cue.body["evidence"]["end"]) for cue in later
    ]
    assert earlier and all(cue.start >= 0 and cue.body["entity"]["name"] != "Peru" for cue in earlier)


def test_every_cue_ends_within_the_video(show_of, places_knowledge):
    cues = run(show_of(places_knowledge, *TOUR[:4], duration=185)).cues
    assert cues and max(cue.end for cue in cues) <= 185


def test_tragedy_gets_cards_only_unless_the_operator_overrides(show_of, places_knowledge):
    show = show_of(places_knowledge, "PE", "PE", "PE")
    show.document.add(Layer("tragedy", spans=[Span(0, len(show.text), {"terms": []})]))
    guarded, overridden = run(show), run(replace(show, settings=replace(show.settings, games_over_tragedy=True)))
    assert guarded.summary.made == {"card": 1} and not any(one.is_question for one in guarded.spares)
    assert quizzes(overridden)


def test_a_correction_replaces_or_drops_an_entity_everywhere(show_of, places_knowledge):
    corrections = {places_knowledge.get("iso3166:PE").id: "iso3166:CL", "geonames:186301": None}
    made = run(show_of(places_knowledge, *TOUR[:3], corrections=corrections))
    assert {cue.body["entity"]["name"] for cue in made.cues} == {"Chile", "Vietnam"}


@pytest.mark.parametrize(
    ("question", "options"),
    [("Where is Lima Street?", ["Lima", "Quito"]), ("Where?", ["Lima", "LIMA!"]), ("Where?", ["Lima", "Jerusalem"])],
)
def test_an_unfair_question_is_dropped_whoever_made_it(show_of, places_knowledge, question, options):
    fair, unfair = (
        Candidate(id=id, family="any", body=Quiz(v=1, question=text, options=listed, answer=0), earliest=0)
        for id, text, listed in (("fair", "Lima or Quito?", ["Lima", "Quito"]), ("unfair", question, options))
    )
    assert [one.id for one in vetted(show_of(places_knowledge, "PE"), [fair, unfair])] == ["fair"]


def test_a_cue_that_breaks_the_format_is_left_out_with_a_warning(show_of, places_knowledge):
    warnings = []
    show = replace(show_of(places_knowledge, "PE"), warn=warnings.append)
    huge = Candidate(id="c", family="card", body=Card(v=1, title="x" * 2000, text="y"), earliest=0)
    assert list(vetted(show, [huge, huge])) == []
    assert len(warnings) == 1 and "title" in warnings[0]


def test_a_question_weighs_less_over_sombre_words(show_of, places_knowledge):
    show = show_of(places_knowledge, "PE", "VN")
    moods = zip(show.document.layers["transcript"].spans, (-0.8, 0.1), strict=True)
    show.document.add(Layer("sentiment", spans=[Span(span.begin, span.end, {"score": score}) for span, score in moods]))
    body = Quiz(v=1, question="Which?", options=["a", "b"], answer=0)
    sombre, plain = vetted(show, [Candidate(id="q", family="any", body=body, earliest=at) for at in (0, 60)])
    assert sombre.weight < plain.weight == 0.5
