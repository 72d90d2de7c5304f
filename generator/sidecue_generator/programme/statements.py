"""The part of a spoken sentence that can be read alone, and is fit to be asked about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sidecue_analysis.document import TRANSCRIPT, Span
from sidecue_analysis.text import Syntax, Token, text_of
from sidecue_generator.programme.common import capitalised
from sidecue_generator.programme.pronouns import Pronouns
from sidecue_generator.show import Show

WORDS = range(5, 25)
_OPEN_WORDS = 20
SOMBRE = -0.6
_BROKEN = re.compile(r"[\[\]()♪*_?¿<>|]|\.\.|…|--|\b([\w']+) \1\b|[a-z]{4}[.!] |'$")
_THIS = re.compile(r"\bthis (?!eu|one|h|u)(?=([a-z])[a-z]+ called\b)")
"""Not before the letters where spelling does not settle "a" or "an"."""
_BREAKS = frozenset(";:—–…")
_SUBJECTS = frozenset({"i", "we", "he", "she", "they", "i'm", "it's", "he's", "she's", "we'd", "we're", "they're"})
_UNFINISHED = ("determiners", "prepositions", "auxiliaries", "joiners", "connectives")
_QUOTES = str.maketrans("“”„«»", "‘’‚‹›")


@dataclass(frozen=True)
class Statement:
    """`words` are those of the programme. `subject` is who an opening "he" or "she" stands for."""

    words: list[Token]
    sentence: Span
    subject: str | None
    plain: bool
    """One clause in the third person, which can be turned into a direct question."""
    personal: bool

    @property
    def begin(self) -> int:
        return self.words[0].begin

    @property
    def end(self) -> int:
        return self.words[-1].end


class Statements:
    def __init__(self, show: Show) -> None:
        self.show = show
        self.reading = text_of(show.document)
        self.classes = Syntax(self.reading)
        self.pronouns = Pronouns(show, self.reading)
        self.listed = self.reading.language.words

    def around(self, begin: int, end: int, *, plain: bool = False) -> Statement | None:
        """The longest fit statement that holds these characters. With `plain`, a plain one comes first."""
        found = list(self._all_around(begin, end))
        return next((one for one in found if one.plain or not plain), found[0] if found else None)

    def _all_around(self, begin: int, end: int) -> Iterator[Statement]:
        sentence = self.show.document.layers["sentences"].at(begin)
        if not sentence or end > sentence.end:
            return
        words = self._utterance(sentence, begin)
        if not self._is_askable(sentence, words):
            return
        for first, last in self._cuts(words, begin, end):
            clause = self._trimmed(words[first:last])
            if not clause or clause[0].begin > begin or clause[-1].end < end:
                continue
            # What was cut off may have doubted or denied the rest.
            if self.reading.find("hedge", words[0].begin, words[min(last + 1, len(words) - 1)].end):
                continue
            if any(word.key in self.listed("negations") for word in words[:last]):
                continue
            cut_subject = last < len(words) and not any(map(self.classes.is_verb, clause))
            if cut_subject or not self._reads_well(clause, begin, end):
                continue
            if statement := self._standing_alone(clause, sentence):
                yield statement

    def text(self, statement: Statement, begin: int, end: int, *, verbatim: bool = True) -> str:
        """A piece of it. In a quotation, the name that replaces a pronoun goes in brackets."""
        text = self.reading.text[begin:end]
        if (comma := self._stray_comma(statement.words)) and begin <= comma < end:
            text = text[: comma - begin] + text[comma - begin + 1 :]
        if begin == statement.begin < end:
            if statement.subject:
                name = f"[{statement.subject}]" if verbatim else statement.subject
                text = name + text[statement.words[0].end - begin :]
            text = capitalised(text)
        return re.sub(r"\s+", " ", text)

    def line(self, statement: Statement, gap: tuple[int, int] | None = None) -> str:
        """The whole of it, for quoting, with a blank in place of `gap`."""
        return self._sentence(statement, gap, verbatim=True).translate(_QUOTES)

    def restated(self, statement: Statement, gap: tuple[int, int]) -> str:
        """The same as our own sentence: with no brackets, and "a firm called" for the spoken "this firm called"."""
        text = self._sentence(statement, gap, verbatim=False)
        return _THIS.sub(lambda found: "an " if found[1] in "aeio" else "a ", text)

    def _sentence(self, statement: Statement, gap: tuple[int, int] | None, *, verbatim: bool) -> str:
        text = self.text(statement, statement.begin, gap[0] if gap else statement.end, verbatim=verbatim)
        text += "_____" + self.text(statement, gap[1], statement.end) if gap else ""
        return re.sub(r'"([^"]*)"', r"“\1”", text).removesuffix(".") + "."

    def _stray_comma(self, words: list[Token]) -> int | None:
        """The offset of a lone comma between a person and their verb, as in "Brunel, builds a bridge"."""
        commas = [index for index, word in enumerate(words[:-1]) if word.key == ","]
        if len(commas) != 1 or self.reading.language.code != "en" or any(map(self.classes.is_verb, words[: commas[0]])):
            return None
        name, after = self.show.document.layers["names"].at(words[commas[0]].begin - 1), words[commas[0] + 1]
        verb = bool(after.stem) and after.text.islower() and after.key.endswith(("s", "ed"))
        return words[commas[0]].begin if name and name.features["type"] == "person" and verb else None

    def _utterance(self, sentence: Span, offset: int) -> list[Token]:
        """The sentence's words. Where its full stops were left out, those between two captions that start afresh."""
        words = self.reading.tokens(sentence.begin, sentence.end)
        if self.reading.language.code == "de" or self.reading.text[sentence.end - 1] == ".":
            return words
        starts = [index for index in range(1, len(words)) if self._starts_afresh(words, index)]
        first = max((index for index in starts if words[index].begin <= offset), default=0)
        return words[first : next((index for index in starts if words[index].begin > offset), None)]

    def _starts_afresh(self, words: list[Token], index: int) -> bool:
        last, word = words[index - 1], words[index]
        caption = self.show.document.layers[TRANSCRIPT].at(word.begin)
        if not caption or caption.begin != word.begin or not self.reading.text[word.begin].isupper():
            return False
        if last.key in "\"”'":
            return True
        if last.key == "," or last.text[0].isupper():
            return False
        if any(last.key in self.listed(name) for name in _UNFINISHED):
            return False
        following = words[index + 1 : index + 3]
        return not word.stem or self.classes.is_lower_case(word) or any(map(self.classes.is_verb, following))

    def _is_askable(self, sentence: Span, words: list[Token]) -> bool:
        sentiment = self.show.document.layers.get("sentiment")
        mood = sentiment and sentiment.at(sentence.begin)
        if not words or (mood and mood.features["score"] <= SOMBRE) or any(word.key == "?" for word in words[-2:]):
            return False
        return not any(self.reading.find(name, words[0].begin, words[-1].end) for name in ("private", "coarse"))

    def _cuts(self, words: list[Token], begin: int, end: int) -> Iterator[tuple[int, int]]:
        """From the start of the clause that holds the answer, to each end of a clause after it, longest first."""
        starts, stops = [0], [len(words)]
        for index in range(1, len(words)):
            word, after = words[index], words[min(index + 1, len(words) - 1)]
            joins = word.key in self.listed("connectives")
            hard = word.key in _BREAKS or self._runs_on(words, index)
            hard = hard or (joins and (after.key in _SUBJECTS or words[index - 1].key == ","))
            hard = hard or (joins and word.begin >= end and self.classes.is_verb(after))
            soft = word.key in self.listed("trailing") or (word.key == "," and self._opens_clause(after))
            if hard and word.begin < begin:
                starts.append(index)
            elif (hard or soft) and word.begin >= end:
                stops.append(index)
        for first in sorted({0, starts[-1]}):
            yield from ((first, last) for last in sorted(stops, reverse=True) if last - first < 2 * WORDS.stop)

    def _opens_clause(self, word: Token) -> bool:
        return any(word.key in self.listed(name) for name in ("joiners", "pointers", "personal", "afterthoughts"))

    def _runs_on(self, words: list[Token], index: int) -> bool:
        """A new clause with no punctuation before it, as in unpunctuated captions."""
        return self.reading.language.code == "en" and words[index].key in _SUBJECTS and bool(words[index - 1].stem)

    def _trimmed(self, words: list[Token]) -> list[Token]:
        begin, end = words[0].begin, words[-1].end
        for word in words:
            if word.begin < begin:
                continue
            if filler := self.reading.opens_with("filler", word.begin, end):
                begin = filler.end()
            elif word.key in _BREAKS or word.key in ",.-":
                begin = word.end
            else:
                break
        words = [word for word in words if word.begin >= begin]
        while words and words[-1].key in ".,;:!-—–…":
            words.pop()
        return words

    def _reads_well(self, clause: list[Token], begin: int, end: int) -> bool:
        text = self.reading.text[clause[0].begin : clause[-1].end]
        words = [word for word in clause if word.key[0].isalnum()]
        if len(words) not in WORDS or _BROKEN.search(text) or text.count(",") > 3 or text.isupper():
            return False
        if sum(map(text.count, '"“”„«»')) % 2 or clause[0].key in '"“„«' or any(word.key in _BREAKS for word in clause):
            return False
        if any(self._runs_on(clause, index) for index in range(1, len(clause))):
            return False
        context = [word for word in words if word.stem and not begin <= word.begin < end]
        if len(context) < 2 - (clause[0].key in ("he", "she")) or self.reading.find(
            "chatter", clause[0].begin, clause[-1].end
        ):
            return False
        if any(word.text.islower() and not self._is_spelled_right(word) for word in context):
            return False
        if words[-1].key in self.reading.language.closed_class - self.listed("endings") or self._is_fragment(words[0]):
            return False
        verbs = [index for index, word in enumerate(words) if self.classes.is_verb(word)]
        if words[0].key in ("a", "an") and verbs and words[verbs[0] - 1].key in ("that", "which", "who"):
            return False  # "A machine that has made…" has no main verb.
        closed = self.reading.text[clause[-1].end : clause[-1].end + 1] in (".", "!")
        if closed:
            return True
        # With no full stop to vouch for it, it must look finished.
        finite = any(not words[index].key.endswith("ing") for index in verbs)
        return finite and len(words) <= _OPEN_WORDS and self.classes.tag(words[-1]) != "JJ"

    def _is_spelled_right(self, word: Token) -> bool:
        return self.classes.zipf(word) > 0 or self.classes.lexicon.is_ordinary(word.text)

    def _is_fragment(self, opening: Token) -> bool:
        """Its subject was in an earlier sentence, or was left out."""
        if any(opening.key in self.listed(name) for name in ("joiners", "auxiliaries", "connectives")):
            return opening.key != "hay"
        if self.reading.language.code == "es":
            return opening.text.endswith(("ó", "aron", "ieron", "aba", "ía")) and bool(opening.stem)
        tag = "" if self.classes.is_name(opening, opening) else self.classes.tag(opening)
        return tag in ("VBD", "VBZ", "VBG") or opening.key in ("of", "to", "than", "by") or "." in opening.key[1:2]

    def _standing_alone(self, clause: list[Token], sentence: Span) -> Statement | None:
        """Unless it leans on something said before."""
        if self.reading.opens_with("vague", clause[0].begin, clause[-1].end) and self.classes.is_verb(clause[2]):
            return None
        subject = self.pronouns.resolve(clause[0])
        named = subject is not None
        noun = False
        for word in clause[1:] if subject else clause:
            if self.reading.opens_with("standing", word.begin, sentence.end):
                continue
            known = named if word.key in ("he", "she", "him", "his", "her") else noun
            if word.key in self.listed("pointers") and not (known and word.key in self.listed("inner")):
                return None
            noun = noun or (bool(word.stem) and not self.classes.is_verb(word))
            named = named or (bool(word.stem) and self.classes.is_name(word, clause[0]))
        keys = {word.key for word in clause}
        personal = not keys.isdisjoint(self.listed("personal"))
        if not keys.isdisjoint(self.listed("private_voice")):
            return None
        commas = sum(word.key == "," for word in clause[4:])
        commands = self.classes.is_command(clause)
        plain = not (personal or commas or commands or keys & self.listed("joiners") or keys & set('"“„«'))
        return Statement(clause, sentence, subject, plain, personal)
