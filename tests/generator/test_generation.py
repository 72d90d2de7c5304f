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


def test_a_tour_gets_a_valid_track_with_every_card_and_every_family(show_of, places_knowledge):
    made = run(show_of(places_knowledge, *TOUR))
    assert read_track(write_track(made.cues)) == made.cues
    assert made.summary.made["card"] == len(TOUR)
    assert all(cue.start >= cue.body["evidence"]["end"] and cue.body["confidence"] > 0 for cue in made.cues)
    questions = " ".join(cue.body["question"] for cue in quizzes(made))
    assert all(word in questions for word in ("capital", "currency", "languages", "border", "larger", "which country"))
    assert made.spares and {cue.id for cue in made.cues}.isdisjoint(one.id for one in made.spares)


@pytest.mark.parametrize("seed", range(3))
def test_no_earlier_cue_about_the_same_place_shows_the_answer(show_of, places_knowledge, seed):
    made = run(show_of(places_knowledge, *TOUR, *TOUR, seed=seed, density=10))
    assert len(quizzes(made)) > len(TOUR)
    for quiz in quizzes(made):
        answer = quiz.body["options"][quiz.body["answer"]].lower()
        earlier = [
            cue.body for cue in made.cues if cue.start < quiz.start and cue.body["entity"] == quiz.body["entity"]
        ]
        assert not any(
            answer in str([body.get(key) for key in ("text", "facts", "explanation")]).lower() for body in earlier
        )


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
    show = show_of(places_knowledge, *TOUR, density=10)
    captions = show.spans("transcript")
    show.document.add(Layer("tragedy", spans=[Span(captions[2].begin, captions[5].end)]))
    guarded, overridden = run(show), run(replace(show, settings=replace(show.settings, games_over_tragedy=True)))

    def during(made):
        return [cue for cue in quizzes(made) if cue.end > 120 and cue.start < 302]

    assert not during(guarded) and during(overridden)
    asked = [cue.body["entity"]["name"] for cue in quizzes(guarded)]
    asked += [one.body.entity.name for one in guarded.spares if one.kind == "quiz"]
    assert asked and set(asked).isdisjoint({"Vietnam", "Ghana", "Argentina", "Egypt"})
    assert guarded.summary.made["card"] == len(TOUR)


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
    moods = zip(show.spans("transcript"), (-0.8, 0.1), strict=True)
    show.document.add(Layer("sentiment", spans=[Span(span.begin, span.end, {"score": score}) for span, score in moods]))
    body = Quiz(v=1, question="Which?", options=["a", "b"], answer=0)
    sombre, plain = vetted(show, [Candidate(id="q", family="any", body=body, earliest=at) for at in (0, 60)])
    assert sombre.weight < plain.weight == 0.5
