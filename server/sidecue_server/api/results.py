"""A session's results. Viewers are read a page at a time, so no size of audience stalls a live show."""

import codecs
from collections.abc import AsyncGenerator, AsyncIterator
from itertools import count

from msgspec.json import encode

from sidecue_core.tables import write_csv
from sidecue_server.api.replies import AudiencePoint, QuestionResult, ViewerResult
from sidecue_server.live.broker import VIEWER_PAGE, Broker
from sidecue_server.live.room import Room


def questions(room: Room) -> list[QuestionResult]:
    found = []
    for cue, question in room.session.questions.items():
        item, revealed = question.item, question.state in ("closed", "void")
        found.append(
            QuestionResult(
                id=cue,
                kind=item.body["kind"],
                question=item.body["question"],
                options=item.body["options"],
                state=question.state,
                answer=item.answer if revealed else None,
                counts=question.counts if revealed else None,
            )
        )
    return found


async def audience(broker: Broker, room: Room) -> list[AudiencePoint]:
    return [AudiencePoint(at=at, viewers=viewers) for at, viewers in await broker.audience(room.record.uid)]


async def viewers(broker: Broker, room: Room) -> AsyncGenerator[list[ViewerResult], None]:
    """Pages of viewers, all scored as things stood when the first was asked for."""
    ranks = room.session.ranks
    scoring = {cue for cue, question in room.session.questions.items() if question.state == "closed"}
    for offset in count(0, VIEWER_PAGE):
        page, results = await broker.viewers(room.record.uid, offset), []
        for one in page:
            if not one.removed:
                score = sum(points for cue, (_, points) in one.answers.items() if cue in scoring)
                choices = {cue: choice for cue, (choice, _) in one.answers.items()}
                rank = ranks.of(score)
                results.append(ViewerResult(viewer=one.id, name=one.name, score=score, rank=rank, answers=choices))
        yield results
        if len(page) < VIEWER_PAGE:
            return


async def as_json(broker: Broker, room: Room) -> AsyncIterator[bytes]:
    points = await audience(broker, room)
    yield encode({"session": room.record.code, "questions": questions(room), "audience": points, "viewers": []})[:-2]
    separator = b""
    async for page in viewers(broker, room):
        if page:
            yield separator + encode(page)[1:-1]
            separator = b","
    yield b"]}"


async def viewers_csv(broker: Broker, room: Room) -> AsyncIterator[bytes]:
    asked = questions(room)
    headings = (f"{number}. {question['question']}" for number, question in enumerate(asked, 1))
    header = write_csv([["viewer", "name", "score", "rank", *headings]])
    async for page in viewers(broker, room):
        rows = (
            [one["viewer"], one["name"], one["score"], one["rank"]]
            + [_option(question, one["answers"].get(question["id"])) for question in asked]
            for one in page
        )
        yield header + write_csv(rows).removeprefix(codecs.BOM_UTF8)
        header = b""


def questions_csv(room: Room) -> bytes:
    asked = questions(room)
    widest = max((len(question["options"]) for question in asked), default=0)
    rows: list[list[object]] = [["id", "kind", "question", "state", "answer", "answered", "right"]]
    rows[0] += [f"{name} {number}" for number in range(1, widest + 1) for name in ("option", "count")]
    for question in asked:
        counts, answer = question["counts"], question["answer"]
        row: list[object] = [question["id"], question["kind"], question["question"], question["state"]]
        row += [_option(question, answer), sum(counts) if counts else ""]
        row.append(counts[answer] if counts and answer is not None else "")
        for choice, option in enumerate(question["options"]):
            row += [option, counts[choice] if counts else ""]
        rows.append(row + [""] * (len(rows[0]) - len(row)))
    return write_csv(rows)


def _option(question: QuestionResult, choice: int | None) -> str:
    return "" if choice is None else question["options"][choice]
