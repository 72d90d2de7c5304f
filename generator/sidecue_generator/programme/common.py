"""What the makers of programme cues share."""

from sidecue_analysis.lang import Table, get_language
from sidecue_core.cues import Source
from sidecue_generator.show import Show


def wording(language: str) -> Table:
    return get_language(language).table("programme")


def source(show: Show) -> Source:
    return Source(wording(show.language).say("source"))


def quoted(show: Show, text: str) -> str:
    return wording(show.language).say("quoted", text=text)


def capitalised(text: str) -> str:
    """With a capital first letter, unless it is a word such as "iPhone"."""
    return text[:1].upper() + text[1:] if text.partition(" ")[0].islower() else text
