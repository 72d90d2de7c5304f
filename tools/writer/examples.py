"""Reads the examples that the local writer is trained on. `README.md` beside this file gives their format."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from sidecue_analysis.models import prompts

FOLDER = Path(__file__).parent / "examples"
_PUNCTUATED_SHARE, _PRAISED_SHARE = 0.1, 0.2
_PUNCTUATED_WORDS = 36


class Example(NamedTuple):
    task: str
    text: str
    replies: list[tuple[str, str]]
    """Each opening that goes with the text, and the words that the writer should go on with."""


def examples(chance: Random) -> Iterator[Example]:
    for file in sorted(FOLDER.glob("*.txt")):
        for block in re.split(r"\n\s*\n", file.read_text(encoding="utf-8").strip()):
            yield from _of_passage(*block.splitlines(), chance=chance)
    for line in (FOLDER / "verdicts.lines").read_text(encoding="utf-8").splitlines():
        verdict, question, answer = line.split(" | ")
        yield _example("verdict", (prompts.verdict(question, answer), verdict))


def _of_passage(passage: str, *lines: str, chance: Random) -> Iterator[Example]:
    fields = defaultdict(list)
    for line in lines:
        kind, _, words = line.partition(": ")
        fields[kind].append(words.split(" | "))
    yield _example(
        "reading",
        *((prompts.answer(passage), answer) for answer, *_ in fields["ask"] or [[prompts.NONE]]),
        *((prompts.role(passage, name), prompts.NONE if role == "-" else role) for name, role in fields["who"]),
        *((prompts.title(passage), title) for [title] in fields["title"]),
    )
    for answer, question, wrong in fields["ask"]:
        yield _example("question", (prompts.question(_lead_up(passage, answer, question), answer), question))
        yield _example("wrong options", (prompts.wrong_options(question, answer), wrong))
        if chance.random() < _PRAISED_SHARE:
            yield _example("verdict", (prompts.verdict(question, answer), prompts.YES))
    if chance.random() < _PUNCTUATED_SHARE:
        words = passage.split()[chance.randrange(3, 15) :][:_PUNCTUATED_WORDS]
        bare = " ".join(re.sub(r"^\W+|[^\w%]+$", "", word).lower() for word in words)
        yield _example("punctuation", (prompts.punctuation(bare), " ".join(words)))


def _example(task: str, *pairs: tuple[prompts.Prompt, str]) -> Example:
    return Example(task, pairs[0][0].text, [(prompt.opening, reply) for prompt, reply in pairs])


def _lead_up(passage: str, answer: str, question: str) -> str:
    """The passage without the sentences at its end that the question does not need."""
    sentences = re.split(r"(?<=[.!?]) ", passage)
    needed = [one for one in (answer.lower(), *re.findall(r"\w{4,}", question.lower())) if one in passage.lower()]
    starts = (" ".join(sentences[:count]) for count in range(1, len(sentences) + 1))
    return next(start for start in starts if all(one in start.lower() for one in needed))
