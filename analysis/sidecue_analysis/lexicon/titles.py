"""A title for a stretch of text: the keyphrase that it keeps returning to, and that the rest of the text does not."""

from collections import Counter, defaultdict

from sidecue_analysis.document import Document, Span
from sidecue_analysis.lexicon.classes import Classes
from sidecue_analysis.lexicon.reading import reading_of

_BRIEF = 10
"""In sentences. A story this short cannot repeat its subject often."""
_RECURRING = 9
_PLAIN = 4.3
"""On the Zipf scale. One word that is commoner than this says too little alone."""


class Titles:
    def __init__(self, document: Document) -> None:
        self.reading, self.layers = reading_of(document), document.layers
        self.classes = Classes(self.reading)
        self.totals = Counter(map(self._head, self.layers["keyphrases"].spans))

    def title(self, begin: int, end: int, opening: str | None) -> str:
        """Empty when no phrase stands out. Less is asked of a subject that the segment's `opening` brings in."""
        sentences = self.layers["sentences"].covered(begin, end)
        if section := self._section(sentences[0]):
            return section
        if opening != "link" and self.reading.text[sentences[0].end - 1] != ".":
            opening = None  # A scrap of talk with no full stop opens nothing.
        # "The reef" and "the Great Barrier Reef" are one subject. Each has at most one mention a sentence here.
        subjects: dict[str, dict[int, Span]] = defaultdict(dict)
        for index, sentence in enumerate(sentences):
            for span in self.layers["keyphrases"].covered(sentence.begin, sentence.end):
                subjects[self._head(span)].setdefault(index, span)
        rated = [self._rated(head, mentions, len(sentences), opening) for head, mentions in subjects.items()]
        merit, best = max(rated, default=(0.0, ""))
        if not merit:
            return self._dateline(sentences[0]) if opening == "lead" and len(sentences) <= _BRIEF else ""
        return best[0].upper() + best[1:] if best.split()[0].islower() else best

    def _section(self, opening: Span) -> str:
        """As in "And now the weather"."""
        words = self.reading.words(opening.begin, opening.end)[:8]
        if words and (link := self.reading.opens_with("shift", words[0].begin, opening.end)):
            for word in words:
                if word.key in self.reading.lexicon.words("sections") and word.begin <= link.end() + 5:
                    return self.reading.written(word).capitalize()
        return ""

    def _dateline(self, opening: Span) -> str:
        """The one place of a short story's first sentence, as in "The Suez Canal opened…" or "In Turin, …"."""
        places = [one for one in self.layers["names"].covered(opening.begin, opening.end) if self._type(one) == "place"]
        if len(places) != 1 or not self.reading.words(places[0].end, opening.end):
            return ""
        place, listed = places[0], self.reading.lexicon.words
        before = [word.key for word in self.reading.words(opening.begin, place.begin)]
        after, *rest = self.reading.words(place.end, opening.end)
        subject = len(before) == 1 and before[0] in listed("definite") and self.classes.is_verb(after)
        setting = before[-1:] in (["in"], ["en"], ["a"]) and after.key == ","
        setting = setting and (len(before) == 1 or any(word.key in listed("joiners") for word in rest[:1]))
        return self.reading.text[place.begin : place.end] if subject or setting else ""

    def _head(self, span: Span) -> str:
        stems = [word.stem for word in self.reading.words(span.begin, span.end) if word.stem]
        return stems[0] if self.classes.head_first and self._type(span) != "person" else stems[-1]

    def _type(self, span: Span) -> str | None:
        name = self.layers["names"].at(span.begin)
        return str(name.features["type"]) if name else None

    def _is_cut_short(self, span: Span) -> bool:
        """Part of a longer name, as "Fish" is of "the Fish and Wildlife Service"."""
        words = self.reading.words(span.end, span.end + 8)[:2]
        joined = len(words) == 2 and words[0].key in ("and", "&") and self.reading.written(words[1]).istitle()
        return joined and self._type(span) is not None

    def _rated(self, head: str, mentions: dict[int, Span], length: int, opening: str | None) -> tuple[float, str]:
        """A subject's merit and its best wording."""
        first, count = min(mentions), len(mentions)
        share = count / self.totals[head]
        if count < 2 + length // 16 or share < 0.25 or first > max(length // 2, 1):
            return 0.0, ""
        forms = Counter(span.features["phrase"] for span in mentions.values())
        # A longer form must recur, or be how the subject is introduced.
        introduced = mentions[first].features["phrase"] if first <= 1 or self._type(mentions[first]) else ""
        longer = [form for form, times in forms.most_common() if " " in form and (times > 1 or form == introduced)]
        wording: str = longer[0] if longer else forms.most_common(1)[0][0]
        span = next(span for span in mentions.values() if span.features["phrase"] == wording)
        commonness = min(self.classes.zipf(word) for word in self.reading.words(span.begin, span.end) if word.stem)
        type = self._type(span)
        if any(self.reading.find(name, span.begin, span.end) for name in ("untitled", "private")):
            return 0.0, ""
        brief = length <= _BRIEF
        # In the flow of talk, only what the whole show returns to is a subject, and not a phrase that caught on.
        opened = first <= {"link": 2, "lead": 0, "turn": 0}.get(opening or "", -1)
        passing = not opened and self.totals[head] < (_RECURRING // 2 if type else _RECURRING)
        if passing or self._is_cut_short(span) or (len(wording) < 4 and not wording.isupper()):
            return 0.0, ""
        if not longer and (" " in wording or type == "person"):
            return 0.0, ""
        if type == "place":
            fits = opened and count >= max(3, length / 4)
        elif longer and type:
            fits = count >= 3 or (first <= 2 and (brief or type == "person"))
        elif longer:
            catchphrase = len(forms) == 1 and wording.count(" ") > 1 and opening != "link"
            fits = not catchphrase and (
                forms[wording] >= 3 or (first <= 1 and (count >= 0.4 * length or (brief and forms[wording] > 1)))
            )
        elif type:
            dictionary = self.classes.dictionary
            vague = dictionary.is_nationality(wording.lower()) or dictionary.is_ordinary(wording.lower())
            fits = count >= 3 + length // 20 and (wording.isupper() or (not vague and (first <= 1 or count > 3)))
        else:
            fits = first <= 1 and count >= max(3, length / 3) and commonness <= _PLAIN
        merit = (
            count * share**0.5 * (2 if longer else 1) * (1.5 if first <= 1 else 1) * (0.6 if type == "person" else 1)
        )
        return merit * fits, wording
