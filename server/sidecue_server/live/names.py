"""Viewers' names."""

import random
import unicodedata

MAX_NAME_LENGTH = 64

_MOODS = "Bold Brave Bright Calm Clever Cosmic Eager Gentle Happy Jolly Keen Lucky Merry Nimble Quick Sunny Swift Witty"
_ANIMALS = "Badger Bison Falcon Finch Gecko Heron Ibex Koala Lemur Lynx Orca Otter Owl Panda Puffin Robin Tiger Zebra"
_MADE_UP = [f"{mood} {animal}" for mood in _MOODS.split() for animal in _ANIMALS.split()]
# Overrides of the writing direction would reorder the text around a name. Joiners stay: emoji and Persian need them.
_JOINERS = "\u200c\u200d"


def nickname() -> str:
    return f"{random.choice(_MADE_UP)} {random.randrange(10, 1000)}"


def clean_name(wish: str) -> str:
    """The wish on one line, without control characters. Empty if nothing visible is left."""
    line = " ".join(unicodedata.normalize("NFC", wish).split())
    if line.isprintable():
        return line[:MAX_NAME_LENGTH].strip()
    kept = (char for char in line if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    name = " ".join("".join(kept).split())[:MAX_NAME_LENGTH].strip()
    return name if name.strip(_JOINERS + " ") else ""


def numbered(name: str, number: int) -> str:
    """Tells a viewer apart from another of the same name."""
    return f"{name[: MAX_NAME_LENGTH - len(str(number)) - 1].rstrip()} {number}"
