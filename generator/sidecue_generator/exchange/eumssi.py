"""EUMSSI's tracks, whose cue holds an entity's card and all its questions in one JSON object, or only its name."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import lxml.html
import msgspec
from lxml import etree

from sidecue_analysis.subtitles import read_timing
from sidecue_core.cues import Card, Cue, Fact, to_body, validate_cue
from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.tables import fold
from sidecue_core.track import MAX_CUES
from sidecue_generator.exchange.option_order import in_safe_order
from sidecue_generator.exchange.sheet_reader import DEFAULT_SECONDS, unused_id
from sidecue_generator.exchange.slots import Slots

_TIME_TO_ANSWER = 10
_TIME_TO_READ = 5
_LONGEST_WAIT = 30  # From the end of a mention to the start of a question about it.
_TIMES = re.compile(r"\s*[\d:.,-]{1,30}\s*-->")
_NAME = re.compile(r"[^\W_](?:\S{0,150}[^\s,;:?!])?")
_THIS = re.compile(r"\bthis (?:person|country|city|town|place|location|organi[sz]ation|company)\b", re.IGNORECASE)
_CONTROL = re.compile(r"[\x00-\x1f\ud800-\udfff]|&#x?0*1?[0-9a-f];|&#0*(?:2\d|3[01]);", re.IGNORECASE)
# Its templates left an empty string for whatever was absent.
_JSON = json.JSONDecoder(
    object_hook=lambda fields: {key: one for key, one in fields.items() if one != ""}, strict=False
)

_Scalar = str | int | float | None


class _Question(msgspec.Struct):
    question: str = ""
    correct: _Scalar = ""
    options: list[_Scalar] = []


class _Default(msgspec.Struct):
    type: str = ""
    number: _Scalar = None


class _Old(msgspec.Struct):
    name: str | int
    thumbnail: str | None = None
    abstract: str | None = None
    infos: list[_Scalar] | None = None
    map: str | None = None
    questions: list[_Question] | None = None
    default_content: _Default | None = None


@dataclass(frozen=True)
class _Asked:
    """A question at one mention of its subject. `rank` is its turn among that mention's questions."""

    rank: int
    start: float
    end: float
    place: str
    is_default: bool
    body: dict[str, Any]

    @property
    def key(self) -> tuple[str, ...]:
        return self.body["question"], *self.body["options"]


def is_eumssi(text: str) -> bool:
    if re.search(r'"kind"\s*:', text):
        return False
    if re.search(r'"name"\s*:', text):
        return True
    # Subtitles of one word a cue are mostly in lower case, and these are the titles of encyclopedia articles.
    payloads = [lines[0] for _, _, lines in _blocks(text) if lines]
    return sum(bool(_NAME.fullmatch(one)) and not one[0].islower() for one in payloads) > 0.8 * len(payloads)


def read_eumssi(text: str, name: str, warn: Warn) -> list[Cue]:
    """A card for each cue, and each of its questions once, near a mention of the subject."""
    if text.count("-->") > MAX_CUES:
        raise SidecueError(f"more than the limit of {MAX_CUES:,} cues", file=name)
    cues: dict[str, Cue] = {}

    def report(cause: str, place: str | None = None) -> None:
        warn(locate(cause, file=name, place=place))

    def add(words: str, start: float, end: float, body: dict[str, Any], place: str) -> None:
        cue = Cue(unused_id(body["kind"], words, cues), round(start, 3), round(end, 3), body)
        try:
            validate_cue(cue)
            cues[cue.id] = cue
        except SidecueError as error:
            report(f"left out {words[:80]!r}: {error.cause}", place)

    asked: list[_Asked] = []
    for start, end, place, old in sorted(_old_cues(text, name, warn), key=lambda cue: cue[0]):
        title = _words(unquote(str(old.name)))
        if old.abstract or old.infos or old.map or old.thumbnail or not old.questions:
            add(title, start, end, _card(title, old), place)
        for rank, (is_default, question) in enumerate(_in_order(old)):
            try:
                asked.append(_Asked(rank, start, end, place, is_default, _quiz(title, question)))
            except SidecueError as error:
                report(error.cause, place)
    timed = max((_schedule(asked, seconds) for seconds in (DEFAULT_SECONDS, _TIME_TO_ANSWER)), key=len)
    for one, opens, closes in timed.values():
        add(one.body["question"], opens, closes, one.body, one.place)
    for one in {one.key: one for one in reversed(asked) if one.key not in timed}.values():
        report(f"left out {one.body['question'][:80]!r}: other questions fill the time around its mention", one.place)
    if not cues:
        raise SidecueError("no usable cue", file=name)
    if any("eumssi" in cue.body for cue in cues.values()):
        report("thumbnails and maps are kept in the field `eumssi`, but not shown: phones contact no other host")
    if '"name"' not in text:
        report("the track holds only names, so its cards have a title and no text yet")
    return sorted(cues.values(), key=lambda cue: cue.start)


def _quiz(subject: str, old: _Question) -> dict[str, Any]:
    options = {option.casefold(): option for option in map(_words, reversed(old.options)) if option}
    question, correct = _text(old.question), _words(old.correct)
    if correct.casefold() not in options:
        raise SidecueError(f"left out {question[:80]!r}: its answer {correct[:60]!r} is not among its options")
    # The old page showed the subject above the question. It stays out if it is one of the options.
    if question and f" {fold(subject)} " not in f" {fold(question)} " and subject.casefold() not in options:
        question = _THIS.sub(lambda _: subject, question, 1) if _THIS.search(question) else f"{subject}: {question}"
    ordered = in_safe_order(question, options.values())
    answer = ordered.index(options[correct.casefold()])
    return {"v": 1, "kind": "quiz", "question": question, "options": ordered, "answer": answer}


def _schedule(asked: list[_Asked], seconds: float) -> dict[tuple[str, ...], tuple[_Asked, float, float]]:
    """When each question opens and closes. Every mention gets its first question before any gets a second."""
    slots, timed = Slots(), dict[tuple[str, ...], tuple[_Asked, float, float]]()
    for one in sorted(asked, key=lambda one: (one.rank, one.start)):
        length = _TIME_TO_ANSWER if one.is_default else seconds
        earliest = one.start if one.is_default else one.start + min(_TIME_TO_READ, (one.end - one.start) / 2)
        if one.key not in timed and (opens := slots.first_free(earliest, one.end + _LONGEST_WAIT, length)) is not None:
            lasts = one.is_default and slots.first_free(opens, opens, one.end - opens) is not None
            closes = max(one.end if lasts else 0, opens + length)
            slots.take(opens, closes)
            timed[one.key] = one, opens, closes
    return timed


def _blocks(text: str) -> Iterator[tuple[int, str, list[str]]]:
    """The JSON is often spread over lines, and holds raw HTML, so a cue runs up to the next line of times."""
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text.replace("\xa0", " "))]
    heads = [index for index, line in enumerate(lines) if _TIMES.match(line)]
    for index, following in zip(heads, [*heads[1:], len(lines)], strict=False):
        yield index + 1, lines[index], list(filter(None, lines[index + 1 : following]))


def _old_cues(text: str, name: str, warn: Warn) -> Iterator[tuple[float, float, str, _Old]]:
    for number, times, lines in _blocks(text):
        place, timing, payload = f"line {number}", read_timing(times), " ".join(lines)
        try:
            if not timing:
                raise ValueError("malformed timestamp")
            start, end = (stamp.whole + float(f"0.{stamp.digits}0") for stamp in timing)
            if lines and "{" not in lines[0] and not payload.startswith("["):
                fields, length = {"name": lines[0]}, len(lines[0])
            else:
                fields, length = _JSON.raw_decode(payload)  # The next cue's id or a note may follow it.
            if '"name"' in payload[length:]:
                warn(locate("skipped the cue after this one: it has no line of times", file=name, place=place))
            yield start, end, place, msgspec.convert(fields, _Old)
        except (ValueError, msgspec.ValidationError, RecursionError) as error:
            warn(locate(f"skipped a cue: {error}", file=name, place=place))


def _card(title: str, old: _Old) -> dict[str, Any]:
    paragraphs, facts = [_text(old.abstract or "")], []
    for info in (_text(str(one)) for one in old.infos or [] if one is not None):
        label, _, value = info.partition(": ")
        if value and 0 < len(label) <= 40 and len(value) <= 200:
            facts.append(Fact(label, value))
        else:
            paragraphs.append(info)
    body = to_body(Card(v=1, title=title, text="\n".join(filter(None, paragraphs)), facts=facts))
    framed = re.search(r"""src\s*=\s*["']([^"']*)""", old.map or "")
    addresses = {"thumbnail": old.thumbnail, "map": framed[1].replace("&amp;", "&") if framed else None}
    if kept := {
        key: url for key, url in addresses.items() if url and re.match("(https?:)?//", url) and url.isprintable()
    }:
        body["eumssi"] = kept
    return body


def _in_order(old: _Old) -> list[tuple[bool, _Question]]:
    default = old.default_content or _Default()
    chosen = str(default.number or 0).strip() if default.type == "questions" else None
    marked = [(str(index) == chosen, question) for index, question in enumerate(old.questions or [])]
    return sorted(marked, key=lambda pair: not pair[0])


def _words(value: _Scalar) -> str:
    return "" if value is None else _text(str(value).replace("_", " "))


def _text(html: str) -> str:
    root = lxml.html.document_fromstring(f"<div>{_CONTROL.sub(' ', html)}</div>")
    etree.strip_elements(root, "script", "style", with_tail=False)
    for block in root.iter("br", "p", "div", "li", "td", "th", "h1", "h2", "h3", "h4"):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    return " ".join(root.text_content().split())
