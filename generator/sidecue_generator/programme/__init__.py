"""Cues made from what the programme itself says. They need no knowledge, so every show gets some."""

from sidecue_generator.programme.chapters import chapters
from sidecue_generator.programme.common import source, wording
from sidecue_generator.programme.offers import afterwards
from sidecue_generator.programme.questions import programme_questions
from sidecue_generator.programme.who_said import who_said
from sidecue_generator.quotes import quotes
from sidecue_generator.show import Maker

MAKERS: dict[str, tuple[Maker, ...]] = {"chapter": (chapters,), "quote": (quotes,)}

__all__ = ["MAKERS", "afterwards", "chapters", "programme_questions", "source", "who_said", "wording"]
