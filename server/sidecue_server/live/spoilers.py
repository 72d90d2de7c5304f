"""What could tell a viewer who lags the answer to a question that is still open for them."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from sidecue_core.cues import is_within
from sidecue_server.live.choices import Body
from sidecue_server.live.script import Item, sealed

SHORTEST_STEM = 5

# Options name wrong answers as much as right ones, and the rest is not words.
_SAYS_NOTHING = {"v", "kind", "origin", "options", "src", "url", "map", "source", "licence", "type"}
_NUMBER = re.compile(r"\d+(?:[.,'\u00a0\u202f]\d+)*")


@lru_cache(1024)
def gives_away(cue: Item, question: Item) -> bool:
    """Whether a cue, as phones get it, is about a question's subject or passage, or names its answer."""
    shown, body = sealed(cue.body), question.body
    entity, evidence = shown.get("entity"), shown.get("evidence")
    if isinstance(entity, dict) and body.get("entity") and entity.get("id") == body["entity"]["id"]:
        return True
    if isinstance(evidence, dict) and _overlaps(body, evidence.get("start"), evidence.get("end")):
        return True
    text = "\n".join(_strings(shown))
    if body["kind"] == "estimate":
        return any(is_within(one, abs(body["answer"]), body["tolerance"], body["step"]) for one in _numbers(text))
    return any(
        _names(text, body, index) for index in (body["answers"] if body["kind"] == "multi" else [body["answer"]])
    )


@lru_cache(4096)
def bears_on(line: Item, question: Item) -> bool:
    """Whether a line of subtitles may hold the answer. Wrong options count too, so that a missing line says nothing."""
    body, text = question.body, line.body["text"]
    if _overlaps(body, line.start, line.end):
        return True
    if body["kind"] == "estimate":
        return bool(_NUMBER.search(text))
    return any(_names(text, body, index) for index in range(len(body["options"])))


def _overlaps(question: Body, start: object, end: object) -> bool:
    passage = question.get("evidence")
    if not (passage and isinstance(start, int | float) and isinstance(end, int | float)):
        return False
    return bool(start < passage["end"] and passage["start"] < end)


def _names(text: str, question: Body, index: int) -> bool:
    """Whether the text has half of the words that set an option apart from the others, in any inflection."""
    options = [_words(option) for option in question["options"]]
    own = options[index].difference(*options[:index], *options[index + 1 :]) or options[index]
    telling = {word for word in own if len(word) > 3 or word.isdigit()} or {word for word in own if len(word) > 1}
    words = _words(text)
    found = sum(word in words or any(_is_inside(word, other) for other in words) for word in telling)
    return found > 0 and 2 * found >= len(telling)


def _is_inside(word: str, other: str) -> bool:
    if unicodedata.east_asian_width(word[0]) == "W":  # Written without spaces.
        return word in other
    stem = word[: max(SHORTEST_STEM, len(word) - 2)]
    return len(stem) >= SHORTEST_STEM and not word.isdigit() and other.startswith(stem)


def _words(text: str) -> set[str]:
    bare = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return set(re.findall(r"\w+", _NUMBER.sub(lambda number: re.sub(r"\D", "", number[0]), bare)))


def _numbers(text: str) -> Iterator[float]:
    """Each figure, read both ways: 1,500 is fifteen hundred in English, and one and a half in German."""
    for figure in _NUMBER.findall(text):
        *whole, last = re.split(r"\D", figure[:40])
        yield float("".join(whole) + last)
        if whole:
            yield float(f"{''.join(whole)}.{last}")


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for part in value:
            yield from _strings(part)
    elif isinstance(value, dict):
        for name, part in value.items():
            if name not in _SAYS_NOTHING:
                yield from _strings(part)
