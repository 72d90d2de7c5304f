"""Contested facts, which stay out of cards, maps and options."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from sidecue_analysis.knowledge import Entity, name_key
from sidecue_core.errors import SidecueError
from sidecue_core.files import MIB, decode_text, read_bytes

MAX_BLOCKLIST_BYTES = MIB
ASPECTS = frozenset(
    {"card", "question", "option", "summary", "picture", "flag", "map"}
    | {"country", "capital", "neighbours", "size", "currency", "language"}
)
_WORDS = {aspect: frozenset({aspect}) for aspect in ASPECTS} | {"everything": ASPECTS, "nothing": frozenset()}
_WORDS |= {f"{aspect}s": _WORDS[aspect] for aspect in ("card", "question", "option", "map", "language")}
_WORDS |= {"neighbors": _WORDS["neighbours"], "all": ASPECTS}
_key = lru_cache(maxsize=8192)(name_key)
_SEPARATOR = re.compile(r"[=:,;\t]")

Rules = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Blocklist:
    """Lists of rules, keyed by the `name_key` of a name or an id. The first list that names an entity decides."""

    lists: tuple[Rules, ...] = ()

    def blocks(self, entity: Entity, aspect: str) -> bool:
        keys = [_key(name) for name in (entity.id, *entity.same_as, *entity.labels.values())]
        for rules in self.lists:
            if found := [rules[key] for key in keys if key in rules]:
                return any(aspect in aspects for aspects in found)
        return False

    def blocks_option(self, text: str) -> bool:
        key = name_key(text)
        return "option" in next((rules[key] for rules in self.lists if key in rules), ())


@cache
def default_blocklist() -> Blocklist:
    return Blocklist((_keyed(read_rules(Path(__file__).with_suffix(".txt"))),))


def extend(blocklist: Blocklist, rules: Rules) -> Blocklist:
    """The blocklist with the operator's own rules in front."""
    return Blocklist((_keyed(rules), *blocklist.lists))


def read_rules(path: Path) -> Rules:
    """What a file blocks for each name, as the name is written there."""
    rules: dict[str, frozenset[str]] = {}
    for number, line in enumerate(decode_text(read_bytes(path, MAX_BLOCKLIST_BYTES), str(path)).splitlines(), 1):
        if line := line.partition("#")[0].replace('"', "").strip(" \t,;"):
            try:
                name, aspects = _rule(line)
            except SidecueError as error:
                raise SidecueError(error.cause, file=path, place=f"line {number}") from error
            rules[name] = rules.get(name, frozenset()) | aspects
    return rules


def _rule(line: str) -> tuple[str, frozenset[str]]:
    """Names may hold commas and colons, so without `=` only known words at the end of the line count as aspects."""
    name, equals, listed = line.partition("=")
    words = re.findall(r"\w+", listed.lower())
    if not equals:
        parts = _SEPARATOR.split(line)
        while len(parts) > 1 and set(tail := parts[-1].lower().split()) <= _WORDS.keys():
            words += tail
            parts.pop()
        name = line[: sum(map(len, parts)) + len(parts) - 1]
    if not name_key(name):
        raise SidecueError(f"expected a name or an id, got {line[:60]!r}")
    if unknown := [word for word in words if word not in _WORDS]:
        expected = ", ".join([*sorted(ASPECTS), "everything or nothing"])
        raise SidecueError(f"cannot block {unknown[0][:40]!r}: expected {expected}")
    return name.strip(), frozenset().union(*(_WORDS[word] for word in words or ["everything"]))


def _keyed(rules: Rules) -> Rules:
    keyed: dict[str, frozenset[str]] = {}
    for name, aspects in rules.items():
        keyed[name_key(name)] = keyed.get(name_key(name), frozenset()) | aspects
    return keyed
