"""Speaker labels such as "Ada Okafor, harbour master", "ADA OKAFOR (PILOT)" and "Captain Ada Okafor"."""

import re
from functools import lru_cache
from typing import NamedTuple

from sidecue_analysis.extraction.people import has_role_noun, is_first_name, is_role
from sidecue_analysis.lang import Language, fold

_PARTS = re.compile(r"(?P<name>[^,(]+?)\s*(?:(?P<mark>[,(]|\s[-–—]\s)\s*(?P<role>[^()]*)\)?)?")
_INITIALS = re.compile("[a-z]{2,3}|[^aeiouy]{4,5}|[kw][a-z]{3}")
"""Short, with no vowel, or the call sign of an American station."""


class Label(NamedTuple):
    name: str
    role: str = ""


@lru_cache(maxsize=1000)
def read_label(label: str, language: Language) -> Label | None:
    """Return the name and the role in a label. One such as "Narrator" or "Speaker 2" names nobody."""
    table, parts = language.table("roles"), _PARTS.fullmatch(label.strip())
    if not parts:
        return None
    words = _cased(parts["name"], language).split()
    keys = [fold(word).rstrip(".") for word in words]
    titles = [
        index + 1 for index, key in enumerate(keys[:-1]) if key in table.words("address") or is_role(language, key)
    ]
    first = 0 if titles == [1] and is_first_name(language, keys[0]) else max(titles, default=0)
    name = " ".join(words[first:])
    if not _is_name(words[first:], language):
        return None
    after = _cased(parts["role"] or "", language, initials=True)
    has_noun = has_role_noun(language, after)
    # After a comma, "Leeds University" is where they are from. In brackets, "voice-over" is how they are heard.
    body = " " in after and not table.pattern("heard").search(fold(after))
    role = after if has_noun or (parts["mark"] != "(" and body) else ""
    short = table.data.get("abbreviated", {})
    if not role and first and (keys[first - 1] not in table.words("address") or keys[first - 1].title() in short):
        role = " ".join(short.get(word.rstrip("."), word) for word in words[:first])
    role = table.say("of_programme", role=role) if fold(role) in table.words("presenting") else role
    return Label(name, "" if table.pattern("unfit").search(fold(role)) else role)


def _is_name(words: list[str], language: Language) -> bool:
    name, lexicon = " ".join(words), language.lexicon
    if language.pattern("role").search(fold(name)) or any(map(str.isdigit, name)) or len(words) > 4:
        return False
    return any(lexicon.is_given_name(word) or not lexicon.is_ordinary(word) for word in map(str.lower, words))


def _cased(text: str, language: Language, *, initials: bool = False) -> str:
    """A label in capitals or in lower case, as it would be written in a sentence. It may hold a firm's `initials`."""
    if not (text.isupper() or text.islower()):
        return text
    lexicon = language.lexicon

    def word(match: re.Match[str]) -> str:
        lower = match[0].lower()
        usual = lexicon.spelling(lower)
        unknown = usual == lower and _INITIALS.fullmatch(lower) and not lexicon.is_ordinary(lower)
        if initials and (unknown or (len(lower) == 2 and not lexicon.is_function(lower) and "." not in text)):
            return lower.upper()
        small = match.start() and (lexicon.is_function(lower) or lower in language.cues.particles) and len(lower) > 1
        return lower if small else usual if usual != lower else lower.title()

    return re.sub(r"[^\W\d_]+(?:'[^\W\d_]+)?", word, text)
