"""Words whose speaker is beyond doubt: a quotation beside "Ada Lovelace wrote", or a caption with a speaker."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from pathlib import Path

from sidecue_analysis.analyser import Analyser, Context
from sidecue_analysis.document import TRANSCRIPT, Document, Layer, Spans
from sidecue_analysis.lang import fold
from sidecue_analysis.layers import Caption, Link, Name, Quote, Sentence, Speaker
from sidecue_analysis.text import Text, text_of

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
_LONGEST_PAUSE = 1.0


class _Finder:
    def __init__(self, document: Document) -> None:
        self.text: Text = text_of(document)
        self.document = document
        self.people = Spans(name for name in document.select(Name) if name.type == "person")
        self.full_names = self._full_names()

    def reported(self) -> Iterator[Quote]:
        for match in _QUOTED.finditer(self.text.text):
            before, after = self._introduced(match.start()), self._followed(match.end())
            # With a speaker on both sides, the one after may be opening the next quotation.
            if (name := before or after) and not (before and after) and (speaker := self._speaker(name)):
                yield Quote(*match.span(match.lastindex or 0), speaker[0], reported=True, id=speaker[1])

    def labelled(self) -> Iterator[Quote]:
        """Sentences that start in a caption with a speaker's name, and that nobody else interrupts."""
        captions = self.document.select(Caption)
        for sentence in self.document.select(Sentence):
            first, last = captions.at(sentence.begin), captions.at(sentence.end - 1)
            label = first and first.speaker
            if not first or not last or not label or self.text.language.pattern("role").search(fold(label)):
                continue
            others = captions.covered(first.end, last.end)
            if all(self._goes_on(*pair, label) for pair in pairwise([first, *others])):
                name = label.title() if label.isupper() or label.islower() else label
                yield Quote(sentence.begin, sentence.end, name, reported=False)

    def _goes_on(self, last: Caption, caption: Caption, label: str) -> bool:
        """Whether the same voice goes on. Where a full stop was left out, a capital or a pause may be another's."""
        if caption.turn or caption.speaker not in (None, label):
            return False
        view = self.document.views[TRANSCRIPT]
        ended, started = view.times(last.begin, last.end), view.times(caption.begin, caption.end)
        pause = started[0] - ended[1] if ended and started else 0.0
        closing = self.text.tokens(last.begin, last.end)[-1:]
        unfinished = any(token.text == "," or token.key in self.text.language.closed_class for token in closing)
        opens = any(token.capitalised for token in self.text.words(caption.begin, caption.end)[:1])
        return caption.speaker == label or (pause < _LONGEST_PAUSE and (unfinished or not opens))

    def named(self) -> Iterator[Quote]:
        """Sentences of a voice that a name caption names."""
        for span in self.document.select(Speaker):
            if span.confidence >= _SURE:
                yield Quote(span.begin, span.end, span.speaker, reported=False, id=span.id)

    def _introduced(self, quote: int) -> Name | None:
        """The name in `Ada Lovelace wrote: "…"`."""
        sentence = self.document.select(Sentence).at(max(quote - 3, 0))
        people = self.people.covered(max(quote - _REACH, 0), quote)
        if not sentence or not people:
            return None
        for name in people[-2:]:  # In "Ann Lee of Morgan Stanley", the firm may pass for a person too.
            verb = self.text.opens_with("says", self._past_role(name.end, quote) + 1, quote)
            if verb and self.text.text[verb.end() : quote].strip() in ("", ":", ","):
                return name if self._is_subject(name, sentence) else None
        return None

    def _past_role(self, name_end: int, quote: int) -> int:
        """Where the role ends in `Ada Lovelace, a mathematician, wrote` or `Ann Lee of Oxfam wrote`."""
        role = _ROLE.match(self.text.folded, name_end, quote)
        language = self.text.language
        affiliations = language.table("quotes").words("affiliations")
        if role and role[1] in language.words("articles") | affiliations:
            return role.end()
        words = self.text.tokens(name_end, quote)
        if not words or words[0].key not in affiliations:
            return name_end
        joining = affiliations | language.words("articles") | language.table("quotes").words("joining")
        named = [
            word for word in takewhile(lambda word: word.capitalised or word.key in joining, words) if word.capitalised
        ]
        return named[-1].end if named else name_end

    def _is_subject(self, name: Name, sentence: Sentence) -> bool:
        """Not so in "a friend of Ada Lovelace said", "Babbage and Lovelace said" or "nobody thinks Lovelace said"."""
        language = self.text.language
        before = self.text.tokens(sentence.begin, name.begin)
        if self.text.find("hedge", sentence.begin, name.begin) or self.people.covered(sentence.begin, name.begin):
            return False
        if any(word.key in language.words("negations") or word.key.endswith("'s") for word in before):
            return False
        while before and before[-1].stem:  # A title, as in "the mathematician Ada Lovelace".
            before.pop()
        while before and before[-1].key in language.words("articles"):
            before.pop()
        opening = len(before) == 1 and before[0].key in language.words("connectives") | {"as", "como", "comme"}
        return not before or before[-1].key == "," or opening

    def _followed(self, quote: int) -> Name | None:
        """The name in `"…," wrote Ada Lovelace.` or `"…," Ada Lovelace wrote.`"""
        words = self.text.tokens(quote, quote + _REACH)
        if words and words[0].key == ",":
            words = words[1:]
        elif self.text.text[quote - 3 : quote].rstrip("\"”“»«’' ").endswith("."):
            return None
        people = self.people.covered(quote, quote + _REACH)
        if not words or not people:
            return None
        name, limit = people[0], quote + 2 * _REACH
        if name.begin == words[0].begin:
            verb = self.text.opens_with("says", self._past_role(name.end, limit) + 1, limit)
            return name if verb and self.text.text[verb.end() : verb.end() + 1] in (".", "") else None
        verb = self.text.opens_with("says", words[0].begin, name.begin)
        if not verb:
            return None
        articles = self.text.language.words("articles")
        title = self.text.tokens(verb.end(), name.begin)
        if len(title) > 4 or not all((word.stem and word.key[-2:] != "'s") or word.key in articles for word in title):
            return None
        after = self.text.tokens(name.end, limit)[:1]
        possessive = self.text.folded[name.end - 2 : name.end + 1].count("'")
        closed = not after or not after[0].key[0].isalnum() or after[0].key in self.text.language.words("prepositions")
        return name if closed and not possessive else None

    def _speaker(self, name: Name) -> tuple[str, str | None] | None:
        said = self.text.text[name.begin : name.end]
        if entity := self.document.select(Link).at(name.end - 1):
            person = entity.type == "person"
            return (entity.name, entity.id) if person else None
        full = self.full_names.get(said, {said})
        return (next(iter(full)), None) if len(full) == 1 else None

    def _full_names(self) -> dict[str, set[str]]:
        """Whom a surname or a first name may stand for."""
        names: dict[str, set[str]] = {}
        for span in self.people:
            parts = self.text.text[span.begin : span.end].split()
            for part in (parts[0], parts[-1]) if len(parts) > 1 else ():
                names.setdefault(part, set()).add(" ".join(parts))
        return names


def _run(document: Document, context: Context) -> Layer:
    finder = _Finder(document)
    reported = list(finder.reported())
    quoting = {span.begin for one in reported if (span := document.select(Sentence).at(one.begin))}
    spoken = {span.begin: span for span in (*finder.labelled(), *finder.named())}
    spans = reported + [span for span in spoken.values() if span.begin not in quoting]
    return Quote.layer(spans)


ANALYSER = Analyser(name="quotes", version="5", description=Path(__file__).with_suffix(".ttl"), run=_run)
