"""Viewers' names."""

import random
import unicodedata

MAX_NAME_LENGTH = 64

_MOODS = "Bold Brave Bright Calm Clever Cosmic Eager Gentle Happy Jolly Keen Lucky Merry Nimble Quick Sunny Swift Witty"
_ANIMALS = "Badger Bison Falcon Finch Gecko Heron Ibex Koala Lemur Lynx Orca Otter Owl Panda Puffin Robin Tiger Zebra"
# Overrides of the writing direction would reorder the text around a name. Joiners stay: emoji and Persian need them.
_JOINERS = "\u200c\u200d"


def nickname() -> str:
    return f"{random.choice(_MOODS.split())} {random.choice(_ANIMALS.split())} {random.randint(10, 999)}"


def clean_name(wish: str) -> str:
    """The wish on one line, without control characters. Empty if nothing visible is left."""
    line = " ".join(wish.split())
    kept = (char for char in line if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    name = "".join(kept)[:MAX_NAME_LENGTH].strip()
    return name if name.strip(_JOINERS + " ") else ""
