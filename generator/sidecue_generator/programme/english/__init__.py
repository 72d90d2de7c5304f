"""English grammar for the rules: the clauses of a statement, whom they speak of, and the questions that they answer."""

from sidecue_generator.programme.english.grammar import Clause, Grammar
from sidecue_generator.programme.english.naming import Naming
from sidecue_generator.programme.english.wording import Wording

__all__ = ["Clause", "Grammar", "Naming", "Wording"]
