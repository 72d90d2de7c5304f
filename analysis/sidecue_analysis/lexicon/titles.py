"""A title for a stretch of text: the keyphrase that it keeps returning to, and that the rest of the text does not."""

from collections import Counter, defaultdict

from sidecue_analysis.document import Layer, Span
from sidecue_analysis.lexicon.classes import Classes
from sidecue_analysis.lexicon.reading import Reading

_PLAIN = 4.6
"""On the Zipf scale. One word that is commoner than this says too little alone."""


class Titles:
    def __init__(self, reading: Reading, keyphrases: Layer, sentences: Layer) -> None:
        self.reading, self.keyphrases, self.sentences = reading, keyphrases, sentences
        self.classes = Classes(reading)
        self.totals = Counter(span.features["phrase"] for span in keyphrases.spans)

    def title(self, begin: int, end: int) -> str:
        """Empty when no phrase stands out."""
        sentences = self.sentences.covered(begin, end)
        if section := self._section(sentences[0]):
            return section
        mentions: dict[str, list[Span]] = defaultdict(list)
        for span in self.keyphrases.covered(begin, end):
            mentions[span.features["phrase"]].append(span)
        merits = {phrase: self._merit(phrase, spans, sentences) for phrase, spans in mentions.items()}
        best = max(merits, key=merits.__getitem__, default="")
        if not merits.get(best):
            return ""
        return best[0].upper() + best[1:] if best.split()[0].islower() else best

    def _section(self, opening: Span) -> str:
        """As in "And now the weather"."""
        words = self.reading.words(opening.begin, opening.end)[:8]
        if words and (link := self.reading.opens_with("shift", words[0].begin, opening.end)):
            for word in words:
                if word.key in self.reading.lexicon.words("sections") and word.begin <= link.end() + 5:
                    return self.reading.written(word).capitalize()
        return ""

    def _merit(self, phrase: str, spans: list[Span], sentences: list[Span]) -> float:
        count = len({self.sentences.at(span.begin).begin for span in spans})  # type: ignore[union-attr]
        if count < 2:
            return 0.0
        words = [word for word in self.reading.words(spans[0].begin, spans[0].end) if word.stem]
        commonness = min(map(self.classes.zipf, words))
        share = len(spans) / self.totals[phrase]
        if len(words) > 1:
            fits = count >= 2 + len(sentences) // 20 and share >= 0.2
        else:
            dictionary = self.classes.dictionary
            personal = dictionary.is_given_name(phrase.lower()) and not phrase.islower()
            telling = not personal and (commonness <= _PLAIN or not phrase.islower())
            fits = telling and count >= 2 + len(sentences) // 8 and share >= 0.3
        if not fits or self.reading.find("untitled", spans[0].begin, spans[0].end):
            return 0.0
        early = 1.5 if spans[0].begin < sentences[min(1, len(sentences) - 1)].end else 1.0
        return float(count * share**0.5 * (7 - max(commonness, 3.0)) * (2 if len(words) > 1 else 1) * early)
