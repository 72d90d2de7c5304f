"""A text with its tokens, searchable by the patterns of its language."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache, cached_property

from sidecue_analysis.document import TRANSCRIPT, Document
from sidecue_analysis.lang import Language, fold, get_language
from sidecue_analysis.layers import TokenSpan
from sidecue_analysis.text.tokens import Token, tokenize

_SOUND_NOTE = re.compile(
    r"\[[^][]{1,200}\]|\([^()\d]{1,24}\)|\([^()a-z]{25,200}\)|\((?<![\w,]\s\()[^()]{25,200}(?<![.!?])\)"
)
"""A long note in round brackets is in capitals, or stands between sentences without being one."""

Pattern = str | re.Pattern[str]
"""The name of a pattern in the language's `words.toml`, or a pattern for folded text."""


class Text:
    """`text` and `folded` have the same offsets."""

    def __init__(self, text: str, language: Language, bounds: Iterable[tuple[int, int]] | None = None) -> None:
        self.text = text
        self.folded = fold(text)
        self.language = language
        self.lexicon = language.lexicon
        self._tokens = tokenize(text, language, bounds)
        self._matches: dict[tuple[str, int, int], list[re.Match[str]]] = {}
        self.patterns = cache(lambda table, folded=self.folded: language.table(table).patterns_for(folded))
        """Return the patterns of a table such as "guard", fitted to this text. That pays for very long ones."""

    @cached_property
    def all_words(self) -> list[Token]:
        """Every word and figure, with those in notes such as [MUSIC] or (applause)."""
        return [token for token in self._tokens if token.is_word]

    @cached_property
    def _spoken(self) -> tuple[list[Token], list[int]]:
        noted = {offset for note in _SOUND_NOTE.finditer(self.text) for offset in range(*note.span())}
        tokens = [token for token in self._tokens if token.begin not in noted]
        return tokens, [token.begin for token in tokens]

    @cached_property
    def _spoken_words(self) -> tuple[list[Token], list[int]]:
        words = [token for token in self._spoken[0] if token.is_word]
        return words, [word.begin for word in words]

    def tokens(self, begin: int, end: int) -> list[Token]:
        """Return the words and punctuation that start in `begin:end`, without notes such as [MUSIC]."""
        tokens, begins = self._spoken
        return tokens[bisect_left(begins, begin) : bisect_left(begins, end)]

    def words(self, begin: int, end: int) -> list[Token]:
        """Return the same tokens without the punctuation."""
        words, begins = self._spoken_words
        return words[bisect_left(begins, begin) : bisect_left(begins, end)]

    def find(self, pattern: Pattern, begin: int, end: int) -> re.Match[str] | None:
        return self._compiled(pattern).search(self.folded, begin, end)

    def opens_with(self, pattern: Pattern, begin: int, end: int) -> re.Match[str] | None:
        return self._compiled(pattern).match(self.folded, begin, end)

    def covered(self, pattern: Pattern, begin: int, end: int) -> set[int]:
        """Return every offset inside a match."""
        compiled = self._compiled(pattern)
        if (key := (compiled.pattern, begin, end)) not in self._matches:
            self._matches[key] = list(compiled.finditer(self.folded, begin, end))
        return {offset for match in self._matches[key] for offset in range(*match.span())}

    def _compiled(self, pattern: Pattern) -> re.Pattern[str]:
        return self.language.pattern(pattern) if isinstance(pattern, str) else pattern


def text_of(document: Document) -> Text:
    """Return the document's words, with their case restored if that has been done. All who ask share one `Text`."""
    view = document.views.get("cased", document.views[TRANSCRIPT])
    language, kept = get_language(document.language), vars(document).get("text")
    if not isinstance(kept, Text) or kept.text != view.text or kept.language is not language:
        layer = document.layers.get(TokenSpan.LAYER)
        bounds = [(span.begin, span.end) for span in layer.spans if span.begin < span.end] if layer else None
        vars(document)["text"] = kept = Text(view.text, language, bounds)
    return kept
