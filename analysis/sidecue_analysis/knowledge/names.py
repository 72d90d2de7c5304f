"""Names as they are compared: word by word, without case, accents or punctuation."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate

MAX_NAME_WORDS = 12

_WORD = re.compile(r"([^\W_][^\W_]*+(?:[\u0300-\u036f]++[^\W_]*+)*+)")
# Letters whose stroke or ligature is no combining mark, so that decomposing leaves them as they are.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th", "ə": "a"}
    | dict.fromkeys("ʻʼʾʿ", " ")
)


def name_key(name: str) -> str:
    """The form under which a name is looked up: `Côte d’Ivoire` gives `cote d ivoire`, and `U.S.` gives `u s`."""
    return " ".join(filter(None, map(_fold, _WORD.findall(name))))


def tidy(text: str) -> str:
    """Text as it is shown: on one line, with plain spaces and composed accents."""
    return unicodedata.normalize("NFC", " ".join(text.replace("\0", "").split()))


def words(text: str) -> list[tuple[int, int, str]]:
    """The begin, end and key of each word. The keys of a run of words, joined by spaces, are its `name_key`."""
    parts = _WORD.split(text)
    ends = list(accumulate(map(len, parts)))
    return [word for word in zip(ends[::2], ends[1::2], map(_fold, parts[1::2]), strict=False) if word[2]]


@lru_cache(maxsize=1 << 15)
def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", word).casefold())
    return " ".join("".join(c for c in letters if not unicodedata.combining(c)).translate(_PLAIN).split())
