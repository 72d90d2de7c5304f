"""EUMSSI's tracks, whose cue holds an entity's card and all its questions in one JSON object."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

import lxml.html
import msgspec
from lxml import etree

from sidecue_analysis.subtitles.timestamps import read_timing
from sidecue_core.cues import Card, Cue, Fact, to_body, validate_cue
from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.track import MAX_CUES
from sidecue_generator.exchange.sheet_reader import DEFAULT_SECONDS, unused_id

_TIME_TO_ANSWER = 10
_TIME_TO_READ = 5
_LATE = 60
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


def is_eumssi(text: str) -> bool:
    return re.search(r'"name"\s*:', text) is not None and re.search(r'"kind"\s*:', text) is None


def read_eumssi(text: str, name: str, warn: Warn) -> list[Cue]:
    """A card for each cue, and its questions one after another, the default one first."""
    if text.count("-->") > MAX_CUES:
        raise SidecueError(f"more than the limit of {MAX_CUES:,} cues", file=name)
    cues: dict[str, Cue] = {}
    free = 0.0  # When the last question ends.
    for start, end, place, old in sorted(_old_cues(text, name, warn), key=lambda cue: cue[0]):
        title = _words(unquote(str(old.name)))

        def add(words: str, start: float, end: float, body: dict[str, Any], place: str = place) -> bool:
            cue = Cue(unused_id(body["kind"], words, cues), round(start, 3), round(end, 3), body)
            try:
                validate_cue(cue)
            except SidecueError as error:
                warn(locate(f"left out {words[:80]!r}: {error.cause}", file=name, place=place))
                return False
            cues[cue.id] = cue
            return True

        if old.abstract or old.infos or old.map or old.thumbnail or not old.questions:
            add(title, start, end, _card(title, old))
        for is_default, asked in _in_order(old):
            question, options = _text(asked.question), list(dict.fromkeys(filter(None, map(_words, asked.options))))
            if _words(asked.correct) not in options:
                cause = (
                    f"left out {question[:80]!r}: its answer {_words(asked.correct)[:60]!r} is not among its options"
                )
                warn(locate(cause, file=name, place=place))
                continue
            opens = max(free, start if is_default else start + min(_TIME_TO_READ, (end - start) / 2))
            closes = max(end, opens + _TIME_TO_ANSWER) if is_default else opens + DEFAULT_SECONDS
            body = {"v": 1, "kind": "quiz", "question": question, "options": options}
            if add(question, opens, closes, body | {"answer": options.index(_words(asked.correct))}):
                free = closes
                if opens > end + _LATE:
                    cause = f"{question[:80]!r} waits {opens - start:.0f} s for earlier questions to end"
                    warn(locate(cause, file=name, place=place))
    if not cues:
        raise SidecueError("no usable cue", file=name)
    if any("eumssi" in cue.body for cue in cues.values()):
        cause = "thumbnails and maps are kept in the field `eumssi`, but not shown: phones contact no other host"
        warn(locate(cause, file=name))
    return list(cues.values())


def _old_cues(text: str, name: str, warn: Warn) -> Iterator[tuple[float, float, str, _Old]]:
    """The JSON is often spread over lines, and holds raw HTML, so a cue runs up to the next line of times."""
    lines = re.split(r"\r\n?|\n", text)
    heads = [index for index, line in enumerate(lines) if re.match(r"\s*[\d:.,-]{1,30}\s*-->", line)]
    for index, following in zip(heads, [*heads[1:], len(lines)], strict=False):
        place, timing = f"line {index + 1}", read_timing(lines[index].strip())
        payload = " ".join(lines[index + 1 : following]).strip()
        try:
            if not timing:
                raise ValueError("malformed timestamp")
            start, end = (stamp.whole + float(f"0.{stamp.digits}0") for stamp in timing)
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
