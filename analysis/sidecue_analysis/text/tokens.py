"""The words of a text, with their offsets."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"""(?:[^\W\d_]\.){2,8}(?!\w)                                        # U.S.
      | (?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu)['’](?=[aehiouyàâéèêîôœ])   # l' of l'Italie
      | (?<=[\w.])['’]s\b                                                # 's of Kenya's
      | \d+(?:[.,:]\d+)+                                                 # 1,200.5
      | \w[\w\u0300-\u036f]*(?:['’](?!s\b)\w[\w\u0300-\u036f]*)*         # O'Brien, don't
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Token(NamedTuple):
    """A word or a number. `lower` has a plain apostrophe, and `gap` is all that stands between it and the last one."""

    begin: int
    end: int
    text: str
    lower: str
    gap: str

    @property
    def capitalised(self) -> bool:
        return self.text != self.text.lower()


def tokenize(text: str, begin: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of `text[begin:end]`, with offsets in `text`. Hyphens and other punctuation go into the gaps."""
    tokens = []
    for match in _TOKEN.finditer(text, begin, len(text) if end is None else end):
        word = match[0]
        tokens.append(Token(*match.span(), word, word.lower().replace("’", "'"), text[begin : match.start()]))
        begin = match.end()
    return tokens


def is_upper(text: str) -> bool:
    """Whether a text is in capitals. German ones often keep their ß."""
    return text.replace("ß", "").isupper()
