"""The checks that every candidate passes, whoever made it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sidecue_analysis.knowledge import name_key
from sidecue_core.cues import Quiz, to_body, validate_body
from sidecue_core.errors import SidecueError
from sidecue_generator.candidate import Candidate
from sidecue_generator.show import Show

SOMBRE = -0.3
"""A question weighs less when the mean sentiment of what is said while it would run is below this."""
SOMBRE_SECONDS = 25.0
SOMBRE_COST = 0.2


def vetted(show: Show, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    moods = [(show.times(span.begin, span.end)[0], span.features["score"]) for span in show.spans("sentiment")]
    valid: dict[str, bool] = {}
    for one in candidates:
        if one.id not in valid:
            valid[one.id] = _fits_format(show, one)
        if not valid[one.id]:
            continue
        if not isinstance(one.body, Quiz):
            yield one
        elif _is_fair(show, one.body):
            during = moods[bisect_left(moods, (one.earliest,)) : bisect_left(moods, (one.earliest + SOMBRE_SECONDS,))]
            sombre = sum(score for _, score in during) < SOMBRE * len(during)
            yield replace(
                one,
                weight=one.weight - SOMBRE_COST * sombre,
                topics=one.topics | {f"question:{name_key(one.body.question)}"},
                spoilers=one.spoilers or ((one.body.options[one.body.answer],),),
            )


def _fits_format(show: Show, one: Candidate) -> bool:
    try:
        validate_body(to_body(one.body))
    except SidecueError as error:
        about = one.body.entity.name if one.body.entity else one.family
        show.warn(f"left out a cue about {about!r:.80}: {error}")
        return False
    return True


def _is_fair(show: Show, quiz: Quiz) -> bool:
    """No option is blocked or repeated, and the question does not hold its own answer."""
    keys = [name_key(option) for option in quiz.options]
    if len(set(keys)) < len(keys) or any(map(show.settings.blocklist.blocks_option, quiz.options)):
        return False
    question = f" {name_key(quiz.question)} "
    return f" {keys[quiz.answer]} " not in question or all(f" {key} " in question for key in keys)
