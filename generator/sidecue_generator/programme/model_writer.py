"""The writer that runs a local model. It words an English question for a statement and an answer that it is given."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sidecue_analysis.models import Writer
from sidecue_analysis.text import sentence_case
from sidecue_generator.programme.clauses import clause
from sidecue_generator.programme.draft import Draft
from sidecue_generator.programme.facts import Fact, Sort
from sidecue_generator.programme.script import Script


class Prompt(NamedTuple):
    template: str
    sentences_before: int


PROMPTS = (
    Prompt("Write a trivia question about the passage.\nPassage: {passage}\nAnswer: {answer}\nQuestion:", 1),
    Prompt(
        "Generate a detailed question that has the given answer and can be understood without the text.\n\n"
        "Text: {passage}\n\nAnswer: {answer}\n\nQuestion:",
        3,
    ),
)
"""The second is for the facts whose first question failed."""

_GAP = "@"
_OPENINGS: dict[Sort, tuple[tuple[str, str], ...]] = {
    "year": (
        (r"\bsince (\w+ )?@", "Since which year"),
        (r"\buntil (\w+ )?@", ""),
        (r"\bwas( \w+ly| first)? \w+(ed|lt|en|de|ne|wn|ld|ut)\b", "In which year was"),
        (r"\bwere( \w+ly| first)? \w+(ed|lt|en|de|ne|wn|ld|ut)\b", "In which year were"),
        (r"^(?!.*\b(is|are|was|were|will|has|have|had)\b)", "In which year did"),
    ),
    "figure": (
        (r"@ ?(%|percent|per cent) of", "What percentage of"),
        (r"\bby (\w+ ){0,2}@ ?(%|percent|per cent)", "By what percentage"),
        (r"@ ?(%|percent|per cent)", ""),
        (r"\b(was|were) (\w+ ){0,2}@ years old", ""),
        (r"\b(is|are|was|were|spent|paid) (\w+ ){0,3}([$£€]@|@ (\w+ )?dollars)", ""),
        (r"@ \w+ (tall|high|long|wide|deep|thick|old)\b", r"How \1"),
        (r"\b(at|to) an? (speed|altitude|height|depth|temperature) of (\w+ )?@", r"\1 what \2"),
        (r"\bat (\w+ )?@ degrees", "At what temperature"),
        (r"[$£€]@|@ (\w+ )?(dollars|pounds|euros)|\b(weigh|cost)\w* (\w+ ){0,2}@", "How much"),
        (r"\b(takes?|took|last(s|ed)?) (\w+ ){0,2}@ (second|minute|hour|day|week|month|year)s", "How long"),
        (r"\b(for|after) (\w+ ){0,2}@ ((second|minute|hour|day|week|month|year)s)", r"\1 how many \3"),
        (r"@ (second|minute|hour|day|week|month|year)s (before|after)", r"How many \1s \2"),
        (r"@ (million |billion )?(feet|foot|miles|\w*met(re|er)s|km|cm|inches|degrees)\b", ""),
        (r"@", "How many"),
    ),
    "term": ((r"@", "What"),),
    "thing": ((r"@", "What"),),
    "purpose": ((r"\b(purpose|aim|goal) of\b", r"What is the \1 of"), (r"@", "Why")),
    "cause": ((r"@", "Why"),),
}
"""Left to itself the model often asks for something else, so its first words are set by those around the answer.

The first pattern that is found in the answer's clause decides. With no opening, the fact is left to the rules.
So are names, of which the model asks too many things that the passage does not say.
"""


class ModelWriter:
    credit = "model_source"
    new_words = 0

    def __init__(self, script: Script, model: Writer, prompt: Prompt) -> None:
        self._script, self._model, self._prompt = script, model, prompt

    def propose(self, facts: Sequence[Fact]) -> Iterator[Draft]:
        openings = {fact: opening for fact in facts if (opening := self._opening(fact))}
        replies = self._model.complete([(self._request(fact), opening) for fact, opening in openings.items()])
        for fact, reply in zip(openings, replies, strict=True):
            yield Draft(fact=fact, question=self._recased(reply, fact))

    def can_word(self, fact: Fact) -> bool:
        return bool(self._opening(fact))

    def conclude(self, rejections: Sequence[str]) -> None:
        """Most of its drafts are expected to fail."""

    def _opening(self, fact: Fact) -> str:
        script = self._script
        if fact.figure and fact.figure.describes:
            return ""
        begin, end = fact.statement.range if fact.year else clause(script, fact.statement.range, fact.range)
        words = " ".join(f"{script.text.folded[begin : fact.begin]}{_GAP}{script.text.folded[fact.end : end]}".split())
        found = ((re.search(pattern, words), opening) for pattern, opening in _OPENINGS.get(fact.sort, ()))
        opening = next((sentence_case(match.expand(opening)) for match, opening in found if match), "")
        return opening.replace("year", "decade") if fact.is_decade else opening

    def _request(self, fact: Fact) -> str:
        script, prompt = self._script, self._prompt
        answer = script.said(*fact.range)
        if fact.figure:
            answer = f"{fact.figure.symbol}{answer}{fact.figure.unit}"
        begin, _ = script.passage(*fact.statement.range, before=prompt.sentences_before)
        return prompt.template.format(passage=script.said(begin, fact.statement.end), answer=answer)

    def _recased(self, question: str, fact: Fact) -> str:
        """The model is careless with capitals. Names get those of the passage, and everyday words get none."""
        script = self._script
        begin, end = script.passage(*fact.statement.range, before=3)
        capitals = {word.text for word in script.text.words(begin, end) if word.capitalised}
        for token in script.parse(question)[1:]:
            if token.text.istitle() and script.syntax.is_lower_case(token):
                question = question[: token.begin] + token.text.lower() + question[token.end :]
        names = [script.said(name.begin, name.end) for name in script.names.covered(begin, end)]
        words = [word for word in sorted(capitals) if not script.is_common(word)]
        for name in [*words, *sorted(names, key=len)]:
            question = re.sub(rf"\b{re.escape(name)}(?!\w)", name.replace("\\", ""), question, flags=re.IGNORECASE)
        return sentence_case(re.sub(r"\s+(?=[?,])", "", question.strip()))
