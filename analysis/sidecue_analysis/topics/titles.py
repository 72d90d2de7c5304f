"""A title for a stretch of text: the keyphrase that it keeps returning to, and that the rest of the text does not."""

from collections import Counter, defaultdict
from typing import NamedTuple

from sidecue_analysis.document import Document
from sidecue_analysis.layers import Keyphrase, Name, Opening, Sentence
from sidecue_analysis.text import sentence_case, text_of

_BRIEF = 10
"""In sentences. A story this short cannot repeat its subject often."""
_RECURRING = 9
"""How often the whole show must name a subject that no opening brings in."""
_PLAIN = 4.3
"""On the Zipf scale. One word that is commoner than this says too little alone."""
_OPENING_SENTENCES = {"link": 3, "lead": 1, "turn": 1}


class _Subject(NamedTuple):
    """What a segment of `length` sentences names in `mentions` of them, from the sentence `first` on."""

    span: Keyphrase
    type: str | None
    forms: Counter[str]
    first: int
    mentions: int
    length: int
    opened: bool


class Titles:
    def __init__(self, document: Document) -> None:
        self.document, self.text = document, text_of(document)
        self.table = self.text.language.table("topics")
        self.totals = Counter(map(self._head, document.select(Keyphrase)))

    def title(self, begin: int, end: int, opening: Opening | None) -> str:
        """Empty when no phrase stands out. Less is asked of a subject that the segment's `opening` brings in."""
        sentences = self.document.select(Sentence).covered(begin, end)
        if section := self._section(sentences[0]):
            return section
        if opening != "link" and self.text.text[sentences[0].end - 1] != ".":
            opening = None  # A scrap of talk with no full stop opens nothing.
        # "The reef" and "the Great Barrier Reef" are one subject. Each has at most one mention a sentence here.
        mentions: dict[str, dict[int, Keyphrase]] = defaultdict(dict)
        for index, sentence in enumerate(sentences):
            for span in self.document.select(Keyphrase).covered(sentence.begin, sentence.end):
                mentions[self._head(span)].setdefault(index, span)
        subjects = (self._subject(found, len(sentences), opening) for found in mentions.values())
        fit = [one for one in subjects if self._stands_out(one) and self._reads_well(one) and self._fits(one, opening)]
        return sentence_case(max(fit, key=self._merit).span.phrase) if fit else ""

    def _section(self, opening: Sentence) -> str:
        """As in "And now the weather"."""
        words = self.text.tokens(opening.begin, opening.end)[:8]
        if words and (link := self.text.opens_with(self.table.pattern("shift"), words[0].begin, opening.end)):
            for word in words:
                if word.key in self.table.words("sections") and word.begin <= link.end() + 5:
                    return word.text.capitalize()
        return ""

    def _head(self, span: Keyphrase) -> str:
        stems = [word.stem for word in self.text.words(span.begin, span.end) if word.stem] or [span.phrase]
        return stems[0] if self.text.language.head_first and self._type(span) != "person" else stems[-1]

    def _type(self, span: Keyphrase) -> str | None:
        name = self.document.select(Name).at(span.begin)
        return name.type if name else None

    def _subject(self, mentions: dict[int, Keyphrase], length: int, opening: Opening | None) -> _Subject:
        """Its wording is the commonest, unless a longer one recurs or is how the subject is introduced."""
        first, forms = min(mentions), Counter(span.phrase for span in mentions.values())
        introduced = mentions[first].phrase if first <= 1 or self._type(mentions[first]) else ""
        wording = max(forms, key=lambda form: (" " in form and (forms[form] > 1 or form == introduced), forms[form]))
        span = next(span for span in mentions.values() if span.phrase == wording)
        opened = first < _OPENING_SENTENCES.get(opening or "", 0)
        return _Subject(span, self._type(span), forms, first, len(mentions), length, opened)

    def _share(self, subject: _Subject) -> float:
        return subject.mentions / self.totals[self._head(subject.span)]

    def _merit(self, subject: _Subject) -> float:
        """Frequent here and rare elsewhere. A full phrase and an early mention count for more, a person for less."""
        weight = (2 if " " in subject.span.phrase else 1) * (1.5 if subject.first <= 1 else 1)
        return float(subject.mentions * self._share(subject) ** 0.5 * weight * (0.6 if subject.type == "person" else 1))

    def _stands_out(self, subject: _Subject) -> bool:
        if subject.mentions < 2 + subject.length // 16 or subject.first > max(subject.length // 2, 1):
            return False
        # In the flow of talk, only what the whole show returns to is a subject, and not a phrase that caught on.
        recurs = self.totals[self._head(subject.span)] >= (_RECURRING // 2 if subject.type else _RECURRING)
        return self._share(subject) >= 0.25 and (subject.opened or recurs)

    def _reads_well(self, subject: _Subject) -> bool:
        span, wording = subject.span, subject.span.phrase
        if any(self.text.find(self.table.pattern(name), span.begin, span.end) for name in ("untitled", "private")):
            return False
        after = self.text.tokens(span.end, span.end + 8)[:2]
        # "Fish" is only part of "the Fish and Wildlife Service".
        cut_short = subject.type and len(after) == 2 and after[0].key in ("and", "&") and after[1].text.istitle()
        return not cut_short and (len(wording) >= 4 or wording.isupper())

    def _fits(self, subject: _Subject, opening: Opening | None) -> bool:
        """The vaguer a kind of subject, the more often it must be mentioned."""
        wording, count, length = subject.span.phrase, subject.mentions, subject.length
        if subject.type:
            return self._fits_as_name(subject)
        if " " not in wording:
            plain = self.text.lexicon.zipf(wording) > _PLAIN
            return subject.first <= 1 and count >= max(3, length / 3) and not plain
        catchphrase = len(subject.forms) == 1 and wording.count(" ") > 1 and opening != "link"
        dominant = count >= 0.4 * length or (length <= _BRIEF and subject.forms[wording] > 1)
        return not catchphrase and (subject.forms[wording] >= 3 or (subject.first <= 1 and dominant))

    def _fits_as_name(self, subject: _Subject) -> bool:
        wording, count, length, lexicon = subject.span.phrase, subject.mentions, subject.length, self.text.lexicon
        if subject.type == "place":
            return subject.opened and count >= max(3, length / 4)
        if " " in wording:
            return count >= 3 or (subject.first <= 2 and (length <= _BRIEF or subject.type == "person"))
        vague = lexicon.is_nationality(wording.lower()) or lexicon.is_ordinary(wording.lower())
        telling = wording.isupper() or (not vague and (subject.first <= 1 or count > 3))
        return subject.type != "person" and count >= 3 + length // 20 and telling
