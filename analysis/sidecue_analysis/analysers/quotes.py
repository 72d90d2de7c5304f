"""Words whose speaker is beyond doubt: a quotation beside "Ada Lovelace wrote", or a caption with a speaker."""

import re
from collections.abc import Iterator
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer, Span
from sidecue_analysis.lexicon import Reading, fold, reading_of

MAX_QUOTE = 400
_QUOTED = re.compile(
    rf"""(?<![\w.,!?])(?:"(?=\S)([^"]{{2,{MAX_QUOTE}}})(?<=\S)"|“([^“”]{{2,{MAX_QUOTE}}})”|„([^„“”"]{{2,{MAX_QUOTE}}})[“”"]
        |«\s?([^«»]{{2,{MAX_QUOTE}}}?)\s?»|»([^«»]{{2,{MAX_QUOTE}}})«
        |['‘](?=\w)((?:[^'‘’]|(?<=\w)['’](?=\w)){{2,{MAX_QUOTE}}})['’])(?!\w)""",
    re.VERBOSE,
)
_ROLE = re.compile(r", (\w+) [^,.;:]+,")
_REACH = 90
_SURE = 0.8


class _Finder:
    def __init__(self, document: Document) -> None:
        self.reading: Reading = reading_of(document)
        self.layers = document.layers
        self.people = Layer("people", spans=[s for s in self.layers["names"].spans if s.features["type"] == "person"])
        self.full_names = self._full_names()

    def reported(self) -> Iterator[Span]:
        for match in _QUOTED.finditer(self.reading.text):
            before, after = self._introduced(match.start()), self._followed(match.end())
            # With a speaker on both sides, the one after may be opening the next quotation.
            if (name := before or after) and not (before and after) and (speaker := self._speaker(name)):
                yield Span(*match.span(match.lastindex or 0), {**speaker, "reported": True})

    def labelled(self) -> Iterator[Span]:
        """Sentences that start in a caption with a speaker's name, and that nobody else interrupts."""
        captions = self.layers[TRANSCRIPT]
        for sentence in self.layers["sentences"].spans:
            first, last = captions.at(sentence.begin), captions.at(sentence.end - 1)
            label = first and first.features.get("speaker")
            if not first or not last or not label or self.reading.lexicon.pattern("role").search(fold(label)):
                continue
            others = [one.features for one in captions.covered(first.end, last.end)]
            if not any(other["turn"] or other["speaker"] not in (None, label) for other in others):
                name = label.title() if label.isupper() or label.islower() else label
                yield Span(sentence.begin, sentence.end, {"speaker": name, "reported": False})

    def named(self) -> Iterator[Span]:
        """Sentences of a voice that a name caption names."""
        for span in self.layers.get("speakers", Layer("speakers")).spans:
            if span.features["confidence"] >= _SURE:
                who = {key: value for key, value in span.features.items() if key in ("speaker", "id")}
                yield Span(span.begin, span.end, who | {"reported": False})

    def _introduced(self, quote: int) -> Span | None:
        """The name in `Ada Lovelace wrote: "…"`."""
        sentence = self.layers["sentences"].at(max(quote - 3, 0))
        people = self.people.covered(max(quote - _REACH, 0), quote)
        if not sentence or not people:
            return None
        name = people[-1]
        verb = self.reading.opens_with("says", self._past_role(name.end, quote) + 1, quote)
        if not verb or self.reading.text[verb.end() : quote].strip() not in ("", ":", ","):
            return None
        return name if self._is_subject(name, sentence) else None

    def _past_role(self, name_end: int, quote: int) -> int:
        """Where the role ends in `Ada Lovelace, a mathematician, wrote`."""
        role = _ROLE.match(self.reading.folded, name_end, quote)
        return role.end() if role and role[1] in self.reading.lexicon.words("articles") else name_end

    def _is_subject(self, name: Span, sentence: Span) -> bool:
        """Not so in "a friend of Ada Lovelace said", "Babbage and Lovelace said" or "nobody thinks Lovelace said"."""
        lexicon = self.reading.lexicon
        before = self.reading.words(sentence.begin, name.begin)
        if self.reading.find("hedge", sentence.begin, name.begin) or self.people.covered(sentence.begin, name.begin):
            return False
        if any(word.key in lexicon.words("negations") or word.key.endswith("'s") for word in before):
            return False
        while before and before[-1].stem:  # A title, as in "the mathematician Ada Lovelace".
            before.pop()
        while before and before[-1].key in lexicon.words("articles"):
            before.pop()
        opening = len(before) == 1 and before[0].key in lexicon.words("connectives") | {"as", "como", "comme"}
        return not before or before[-1].key == "," or opening

    def _followed(self, quote: int) -> Span | None:
        """The name in `"…," wrote Ada Lovelace.` or `"…," Ada Lovelace wrote.`"""
        words = self.reading.words(quote, quote + _REACH)
        if words and words[0].key == ",":
            words = words[1:]
        elif self.reading.text[quote - 3 : quote].rstrip("\"”“»«’' ").endswith("."):
            return None
        people = self.people.covered(quote, quote + _REACH)
        if not words or not people:
            return None
        name, limit = people[0], quote + 2 * _REACH
        if name.begin == words[0].begin:
            verb = self.reading.opens_with("says", name.end + 1, limit)
            return name if verb and self.reading.text[verb.end() : verb.end() + 1] in (".", "") else None
        verb = self.reading.opens_with("says", words[0].begin, name.begin)
        if not verb:
            return None
        articles = self.reading.lexicon.words("articles")
        title = self.reading.words(verb.end(), name.begin)
        if len(title) > 4 or not all((word.stem and word.key[-2:] != "'s") or word.key in articles for word in title):
            return None
        after = self.reading.words(name.end, limit)[:1]
        possessive = self.reading.folded[name.end - 2 : name.end + 1].count("'")
        closed = (
            not after or not after[0].key[0].isalnum() or after[0].key in self.reading.lexicon.words("prepositions")
        )
        return name if closed and not possessive else None

    def _speaker(self, name: Span) -> dict[str, str] | None:
        said = self.reading.text[name.begin : name.end]
        if entity := self.layers["entities"].at(name.end - 1):
            person = entity.features["type"] == "person"
            return {"speaker": entity.features["name"], "id": entity.features["id"]} if person else None
        full = self.full_names.get(said, {said})
        return {"speaker": next(iter(full))} if len(full) == 1 else None

    def _full_names(self) -> dict[str, set[str]]:
        """Whom a surname or a first name may stand for."""
        names: dict[str, set[str]] = {}
        for span in self.people.spans:
            parts = self.reading.text[span.begin : span.end].split()
            for part in (parts[0], parts[-1]) if len(parts) > 1 else ():
                names.setdefault(part, set()).add(" ".join(parts))
        return names


def _run(document: Document, context: Context) -> Layer:
    finder = _Finder(document)
    reported = list(finder.reported())
    quoting = {span.begin for one in reported if (span := document.layers["sentences"].at(one.begin))}
    spoken = {span.begin: span for span in (*finder.labelled(), *finder.named())}
    spans = reported + [span for span in spoken.values() if span.begin not in quoting]
    return Layer("quotes", view="cased", spans=sorted(spans, key=lambda span: span.begin))


ANALYSER = Analyser(name="quotes", version="1", description=Path(__file__).with_suffix(".ttl"), run=_run)
