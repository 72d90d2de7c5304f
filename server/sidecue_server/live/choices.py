"""What a viewer can answer to each kind of question, and the one integer that stores it.

The remainder of that integer by `TALLIES` is what brokers count: an option's index, a set of options as bits, or an
estimate's bin and whether it was right. The rest of it is an estimate's exact place on its slider.
"""

import math
from collections.abc import Mapping
from typing import Any, TypedDict

from sidecue_core.cues import is_within
from sidecue_server.live.records import RefusedError

TALLIES = 1024
BINS = 20
_PLACES = 10**10  # With the tally, that fits the 14 digits that Lua prints.

Body = Mapping[str, Any]
Choice = int | float | tuple[int, ...]


class Outcome(TypedDict):
    """How an audience answered. `counts` is by option, or for an estimate by bin. A poll has no `right`."""

    counts: list[int]
    answered: int
    right: int | None


def pack(body: Body, choice: Choice) -> int:
    """Raises RefusedError if the question has no such choice."""
    if body["kind"] == "estimate":
        low, high = body["min"], body["max"]
        margin = (high - low) / _PLACES
        if isinstance(choice, tuple) or not low - margin <= choice <= high + margin:
            raise RefusedError("bad_choice", f"expected a number from {low} to {high}")
        share = min(1, max(0, (choice - low) / (high - low)))
        right = is_within(choice, body["answer"], body["tolerance"], body["step"])
        place = round(share * _PLACES)
        return place * TALLIES + min(place * BINS // _PLACES, BINS - 1) * 2 + right
    count = len(body["options"])
    if body["kind"] == "multi":
        if not isinstance(choice, tuple) or not all(0 <= index < count for index in choice):
            raise RefusedError("bad_choice", f"expected a list of choices from 0 to {count - 1}")
        return _bits(choice)
    if type(choice) is not int or not 0 <= choice < count:
        raise RefusedError("bad_choice", f"expected a choice from 0 to {count - 1}")
    return choice


def unpack(body: Body, packed: int) -> Choice:
    """The choice as the phone sent it. A set of options comes in order."""
    if body["kind"] == "multi":
        return tuple(index for index in range(len(body["options"])) if packed >> index & 1)
    if body["kind"] != "estimate":
        return packed
    place = (body["max"] - body["min"]) / _PLACES
    number: float = round(body["min"] + packed // TALLIES * place, -math.ceil(math.log10(place * 2)))
    return int(number) if number.is_integer() else number


def is_right(body: Body, packed: int) -> bool | None:
    """None for a poll. A tally will do for `packed`."""
    match body["kind"]:
        case "quiz":
            return bool(packed == body["answer"])
        case "multi":
            return packed == _bits(body["answers"])
        case "estimate":
            return bool(packed & 1)
    return None


def solution(body: Body) -> dict[str, Any]:
    """The sealed fields that say what is right. `answer` is always there."""
    match body["kind"]:
        case "quiz":
            return {"answer": body["answer"]}
        case "multi":
            return {"answer": None, "answers": body["answers"]}
        case "estimate":
            return {"answer": body["answer"], "tolerance": body["tolerance"]}
    return {"answer": None}


def outcome(body: Body, tallies: Mapping[int, int]) -> Outcome:
    """`tallies` has the number of answers with each tally."""
    if body["kind"] == "estimate":
        counts = [tallies.get(2 * place, 0) + tallies.get(2 * place + 1, 0) for place in range(BINS)]
    elif body["kind"] == "multi":
        counts = [sum(n for bits, n in tallies.items() if bits >> index & 1) for index in range(len(body["options"]))]
    else:
        counts = [tallies.get(index, 0) for index in range(len(body["options"]))]
    right = sum(count for tally, count in tallies.items() if is_right(body, tally))
    return Outcome(counts=counts, answered=sum(tallies.values()), right=None if body["kind"] == "poll" else right)


def _bits(indexes: tuple[int, ...]) -> int:
    return sum(1 << index for index in set(indexes))
