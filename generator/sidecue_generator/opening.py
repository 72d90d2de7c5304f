"""The opening of an encyclopedia article, cut down to what a phone can show."""

import re

from sidecue_analysis.lang import get_language

LONGEST = 260
SHORT = 70
"""A first sentence shorter than this is followed by the second."""

_BRACKETS = re.compile(r" ?(?:\([^()]*\)|\[[^\[\]]*\])")
_STOP = re.compile(r"[.!?][\"”’»]?(?= [\"“„«¿¡]?[^\W\d_a-z]|$)")
_SHORT_FORM = re.compile(
    r"(?:\b[^\W\d_]|\b(?:St|Ste|Mt|Mr|Mrs|Ms|Dr|Prof|Jr|Sr|Sra|Inc|Ltd|Co|Corp|Bros|No|Vol|Gen|Lt|Col|Rev|vs|ca|bzw|av"
    r"|apr|EE|UU|Nr|Chr|Hl|Mme|[IVX]+))$"
)
_ORDINAL = re.compile(r"\b\d{1,2}$")


def opening(abstract: str, language: str) -> str | None:
    """One or two whole sentences without their brackets, or None if the first is too long."""
    text = " ".join(abstract[:3000].split())
    for _ in range(3):
        text = _BRACKETS.sub("", text)
    text = re.sub(r" ([,.]|—(?=\w))", r"\1", text)
    ends = [
        stop.end()
        for stop in _STOP.finditer(text[: LONGEST + 4])
        if stop.end() <= LONGEST and (stop.end() == len(text) or not _runs_on(text[: stop.start()], language))
    ]
    if not ends:
        return None
    return text[: ends[1] if ends[0] < SHORT and len(ends) > 1 and ends[1] < 200 else ends[0]]


def _runs_on(before: str, language: str) -> bool:
    return bool(_SHORT_FORM.search(before) or (get_language(language).dotted_ordinals and _ORDINAL.search(before)))
