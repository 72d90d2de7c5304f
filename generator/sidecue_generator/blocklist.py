"""Contested facts, which stay out of cards, maps and options."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Blocklist:
    names: frozenset[str] = frozenset()


def default_blocklist() -> Blocklist:
    return Blocklist()
