"""Cues made from what the programme itself says. They need no knowledge, so every show gets some."""

from sidecue_generator.programme.chapters import chapters
from sidecue_generator.programme.ideas import idea_questions
from sidecue_generator.programme.questions import programme_questions
from sidecue_generator.programme.quotes import quotes, who_said_it
from sidecue_generator.show import Maker

MAKERS: dict[str, tuple[Maker, ...]] = {
    "quiz": (programme_questions, who_said_it, idea_questions),
    "chapter": (chapters,),
    "quote": (quotes,),
}

__all__ = ["MAKERS"]
