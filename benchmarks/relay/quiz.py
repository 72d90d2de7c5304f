"""A quiz question, played by a crowd."""

import json
import time

from benchmarks.relay.crowd import Client, Crowd, LoadError, message

OPTIONS = ["Mombasa", "Nairobi", "Kisumu", "Eldoret"]
RIGHT = 1
QUESTION = {"v": 1, "kind": "quiz", "question": "What is the capital of Kenya?", "options": OPTIONS, "answer": RIGHT}
QUESTION |= {"explanation": "Nairobi is the seat of government."}


def ask(crowd: Crowd, host: Client, phones: list[Client], cue: str) -> None:
    crowd.listen(f'"{cue}"')
    host.send(message("cue", cue={"id": cue, **QUESTION}, duration=30))
    crowd.hear(phones)


def answer(crowd: Crowd, phones: list[Client], cue: str, choices: list[int], seconds: float) -> list[float]:
    """Spread the answers over `seconds`. Returns the milliseconds from when each was due until its `ack`."""
    texts = [message("answer", cue=cue, choice=choice) for choice in range(len(OPTIONS))]
    crowd.listen('"ack"')
    due = []
    for phone, choice, then in zip(phones, choices, crowd.pace(len(phones), seconds), strict=True):
        phone.send(texts[choice])
        due.append(then)
    return [(heard - then) * 1000 for heard, then in zip(crowd.hear(phones), due, strict=True)]


def reveal(crowd: Crowd, host: Client, phones: list[Client], cue: str) -> float:
    """Close the question. Returns the milliseconds until the last phone had its reveal."""
    crowd.listen('"reveal"')
    sent = time.monotonic()
    host.send(message("close", cue=cue))
    return (max(crowd.hear(phones)) - sent) * 1000


def check_reveals(crowd: Crowd, phones: list[Client], choices: list[int]) -> None:
    """Each phone must have been told its own choice, and the rank that follows from everyone's score."""
    reveals = [json.loads(crowd.heard[phone][1]) for phone in phones]
    ranks: dict[int, int] = {}
    for place, score in enumerate(sorted((one["score"] for one in reveals), reverse=True), 1):
        ranks.setdefault(score, place)
    for one, choice in zip(reveals, choices, strict=True):
        if (one["choice"], one["rank"], one["points"] > 0) != (choice, ranks[one["score"]], choice == RIGHT):
            raise LoadError(f"expected choice {choice} and rank {ranks[one['score']]}, got {one}")
