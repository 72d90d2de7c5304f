"""The checks that every candidate passes, whoever made it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace

from msgspec import structs

from sidecue_analysis.knowledge import name_key
from sidecue_analysis.layers import Sentiment
from sidecue_core.cues import Quiz, to_body, validate_body
from sidecue_core.errors import SidecueError
from sidecue_generator.candidate import Candidate, Question
from sidecue_generator.show import Show

SOMBRE = -0.3
"""A question weighs less when the mean sentiment of what is said while it would run is below this."""
SOMBRE_SECONDS = 25.0
SOMBRE_COST = 0.2


def vetted(show: Show, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    moods = [(show.times(span.begin, span.end)[0], span.score) for span in show.document.select(Sentiment)]
    valid: dict[str, bool] = {}
    for one in map(_with_origin, candidates):
        if one.id not in valid:
            valid[one.id] = _fits_format(show, one)
        if not valid[one.id]:
            continue
        if not isinstance(one.body, Question):
            yield one
        elif not isinstance(one.body, Quiz) or _is_fair(show, one.body):
            during = moods[bisect_left(moods, (one.earliest,)) : bisect_left(moods, (one.earliest + SOMBRE_SECONDS,))]
            sombre = sum(score for _, score in during) < SOMBRE * len(during)
            yield replace(
                one,
                weight=one.weight - SOMBRE_COST * sombre,
                topics=one.topics | {f"question:{name_key(one.body.question)}"},
                spoilers=one.spoilers or ((_answer(one.body),),),
            )


def _with_origin(one: Candidate) -> Candidate:
    origin = one.body.origin or (
        "knowledge" if one.from_knowledge or one.family in ("card", "related") else "programme"
    )
    plainer = one.plainer and structs.replace(one.plainer, origin=one.plainer.origin or origin)
    return replace(one, body=structs.replace(one.body, origin=origin), plainer=plainer)


def _answer(body: Question) -> str:
    return body.options[body.answer] if isinstance(body, Quiz) else str(body.answer)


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
