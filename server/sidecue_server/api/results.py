"""A session's results. Viewers are read a page at a time, so no size of audience stalls a live show."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import cast

from sidecue_core.tables import write_csv
from sidecue_server.api import streams
from sidecue_server.api.replies import AudiencePoint, QuestionResult, ViewerResult
from sidecue_server.live import Broker, Question, Room, choices

_SLIDER = ("min", "max", "step", "unit")


def questions(room: Room) -> list[QuestionResult]:
    return [_describe(question) for question in room.session.questions.values()]


async def audience(broker: Broker, room: Room) -> list[AudiencePoint]:
    return [AudiencePoint(at=at, viewers=viewers) for at, viewers in await broker.audience(room.record.uid)]


async def viewers(broker: Broker, room: Room) -> AsyncGenerator[list[ViewerResult], None]:
    """Pages of viewers, all scored as things stood when the first was asked for."""
    session, ranks = room.session, room.session.ranks
    scoring = {item.id for item in session.asked()}
    async with aclosing(broker.viewers(room.record.uid)) as pages:
        async for page in pages:
            results = []
            for one in page:
                score = sum(points for cue, (_, points) in one.answers.items() if cue in scoring)
                given = session.choices_of(one.answers)
                results.append(
                    ViewerResult(viewer=one.id, name=one.name, score=score, rank=ranks.of(score), answers=given)
                )
            yield results


async def as_json(broker: Broker, room: Room) -> AsyncIterator[bytes]:
    head = {"session": room.record.code, "questions": questions(room), "audience": await audience(broker, room)}
    async for chunk in streams.as_json(head, viewers(broker, room)):
        yield chunk


def viewers_csv(broker: Broker, room: Room) -> AsyncIterator[bytes]:
    asked = questions(room)
    headings = (f"{number}. {question['question']}" for number, question in enumerate(asked, 1))

    def row(one: ViewerResult) -> list[object]:
        given = [_in_words(question, one["answers"].get(question["id"])) for question in asked]
        return [one["viewer"], one["name"], one["score"], one["rank"], *given]

    return streams.as_csv(["viewer", "name", "score", "rank", *headings], viewers(broker, room), row)


def questions_csv(room: Room) -> bytes:
    asked = questions(room)
    widest = max((len(question["options"]) for question in asked), default=0)
    rows: list[list[object]] = [["id", "kind", "question", "state", "answer", "answered", "right"]]
    rows[0] += [f"{name} {number}" for number in range(1, widest + 1) for name in ("option", "count")]
    for question in asked:
        counts, answers = question["counts"], question.get("answers")
        row: list[object] = [question["id"], question["kind"], question["question"], question["state"]]
        row.append(_in_words(question, tuple(answers) if answers else question["answer"]))
        row += ["" if number is None else number for number in (question["answered"], question["right"])]
        for choice, option in enumerate(question["options"]):
            row += [option, counts[choice] if counts else ""]
        rows.append(row + [""] * (len(rows[0]) - len(row)))
    return write_csv(rows)


def _describe(question: Question) -> QuestionResult:
    body = question.item.body
    asked = {"id": question.item.id, "kind": body["kind"], "question": body["question"], "state": question.state}
    if body["kind"] == "estimate":
        asked |= {"options": [], **{name: body.get(name) for name in _SLIDER}}
    else:
        asked["options"] = body["options"]
    unrevealed = dict.fromkeys(("answer", "counts", "answered", "right"))
    told = {**choices.solution(body), **question.outcome()} if question.is_revealed else unrevealed
    return cast(QuestionResult, asked | told)


def _in_words(question: QuestionResult, choice: choices.Choice | None) -> str | float:
    if choice is None:
        return ""
    if isinstance(choice, tuple):
        return " | ".join(question["options"][index] for index in choice)
    return choice if question["kind"] == "estimate" else question["options"][int(choice)]
