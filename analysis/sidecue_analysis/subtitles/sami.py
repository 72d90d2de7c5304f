"""SAMI: loose HTML in which each `SYNC` replaces the caption of every language that it has a paragraph for."""

import re

import lxml.html
from lxml import etree

from sidecue_analysis.subtitles.block import Block, Report, Track
from sidecue_analysis.subtitles.markup import LineBuilder

_SYNC = re.compile(r"<sync\b([^<>]{0,200})>", re.IGNORECASE)
_START = re.compile(r"""\bstart\s*=\s*["']?(\d{1,12})""", re.IGNORECASE)
_CLASS_LANGUAGE = re.compile(r"\.([\w-]{1,50})\s*\{[^{}]{0,300}?\blang\s*:\s*([\w-]{2,20})", re.IGNORECASE)
_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def read_sami(text: str, report: Report) -> Track:
    head, *parts = _SYNC.split(text)
    languages = {name.lower(): code for name, code in _CLASS_LANGUAGE.findall(head)}
    blocks, showing = [], dict[str, Block]()
    number = head.count("\n") + 1
    for attributes, content in zip(parts[::2], parts[1::2], strict=True):
        place, number = f"line {number}", number + (attributes + content).count("\n")
        if not (start := _START.search(attributes)):
            report(place, f"skipped a cue with a malformed timestamp: {attributes.strip()[:80]!r}")
            continue
        seconds, paragraphs = int(start[1]) / 1000, _paragraphs(content)
        for name in list(showing) if "" in paragraphs else showing.keys() & {"", *paragraphs}:
            showing.pop(name).end = seconds
        for name, builder in paragraphs.items():
            showing[name] = Block(seconds, None, builder.lines, place, languages.get(name, name))
            blocks.append(showing[name])
    return Track(blocks)


def _paragraphs(content: str) -> dict[str, LineBuilder]:
    """The text under one `SYNC`, by class. A paragraph with the id `Source` names the speaker of the next."""
    markup = _CONTROL.sub("", _COMMENT.sub("", content))
    root = lxml.html.document_fromstring(f"<div>{markup}</div>")
    builders, voice = dict[str, LineBuilder](), None
    for paragraph in root.findall(".//p") or [root]:
        if paragraph.get("id", "").lower() == "source":
            voice = " ".join(paragraph.text_content().split()).rstrip(":") or None
            continue
        builder = builders.setdefault(paragraph.get("class", "").lower(), LineBuilder())
        for event, element in etree.iterwalk(paragraph, events=("start", "end")):
            if element.tag in ("br", "p"):
                builder.newline()
            if event == "start" or element is not paragraph:
                builder.write((element.text if event == "start" else element.tail) or "", voice)
    return builders
