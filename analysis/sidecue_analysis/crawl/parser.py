"""One parse of a fetched page: its main text, its links, its language and its schema.org metadata."""

import re
import textwrap
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec

from sidecue_analysis.crawl import documents, formats
from sidecue_analysis.crawl.addresses import site_of
from sidecue_analysis.crawl.articles import LIST, read_html
from sidecue_analysis.crawl.documents import MAX_TEXT, Read
from sidecue_analysis.crawl.links import addresses
from sidecue_analysis.crawl.lists import plain
from sidecue_analysis.crawl.page import Entry, Page
from sidecue_analysis.ingest import normalise
from sidecue_analysis.lang import frequency_languages
from sidecue_analysis.text import identify
from sidecue_core.errors import SidecueError, Warn

ENOUGH_TO_TELL = 100
"""With fewer characters than this, the language that a page declares is believed."""

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\xad\ud800-\udfff]")
_TITLE = 120
_SAMPLE = 1000
_known_languages = cache(frequency_languages)


@dataclass(frozen=True)
class Parsed:
    text: str
    links: list[str]
    metadata: dict[str, Any]


def parse(page: Page, warn: Warn, tika: str | None = None) -> Parsed:
    form, links = formats.format_of(page), []
    if form == "html":
        tree = formats.html_tree(formats.decode(page))
        links = addresses(tree, page.url)
        text, said = read_html(tree, page.url)
    elif form == "entry":
        entry = msgspec.json.decode(page.body, type=Entry)
        links = addresses(formats.html_tree(entry.html), page.url)
        text, said = plain(entry.html) or entry.metadata.get("name", ""), entry.metadata
    else:
        text, said = (formats.decode(page), {}) if form == "text" else _read_document(page, form, tika)
        said["@type"] = "DigitalDocument"
    # An empty line ends a sentence, which a heading needs.
    lines = (" ".join(line.split()) for line in text.split("\n\n" if form == "text" else "\n"))
    text = unicodedata.normalize("NFC", _UNPRINTABLE.sub("", "\n\n".join(filter(None, lines))))
    if len(text) > MAX_TEXT:
        warn(f"{page.url}: only the first {MAX_TEXT:,} characters of its text are used")
    elif not text and said.get("@type") != LIST:
        warn(f"{page.url}: no text was found")
    return Parsed(text[:MAX_TEXT], links, _metadata(page, text[:MAX_TEXT], said))


def _read_document(page: Page, form: formats.Format, tika: str | None) -> Read:
    fault = f"{page.declared_type[:80] or 'its format'} needs a Tika server: give `sidecue worker` its URL as `tika`"
    if form in ("pdf", "word"):
        try:
            return documents.read_pdf(page) if form == "pdf" else documents.read_word(page)
        except SidecueError as error:
            raise SidecueError(error.cause, file=page.url) from error
        except Exception as error:  # A damaged file makes these libraries raise errors of every kind.
            state = "cut short" if page.cut else "damaged or locked"
            fault = f"this {'PDF' if form == 'pdf' else 'Word file'} is {state}: {error}"
    if not tika:
        raise SidecueError(fault, file=page.url)
    return documents.read_with_tika(page, tika)


def _metadata(page: Page, text: str, said: dict[str, Any]) -> dict[str, Any]:
    """What the page says comes before what its feed said. Values that cannot be read are common, and are left out."""
    name = textwrap.shorten(text[:1000].partition("\n")[0], _TITLE, placeholder="…").strip("…")
    defaults = {
        "name": name or unquote(urlsplit(page.url).path).rpartition("/")[2] or page.url,
        "publisher": site_of(page.url),
        "inLanguage": page.header("content-language").partition(",")[0],
    }
    metadata = {"@context": "https://schema.org", "@type": str(said.get("@type", "Article"))}
    for source in defaults, page.listed, said:
        metadata |= normalise(source, lambda _: None)
    declared = metadata.get("inLanguage", "")
    code = declared.partition("-")[0]
    # Templates often declare English whatever is written, so the text decides among the languages that we can tell.
    if text and (not code or (len(text) >= ENOUGH_TO_TELL and code in _known_languages())):
        told = identify(text[max(len(text) - _SAMPLE, 0) // 2 :][:_SAMPLE])
        metadata["inLanguage"] = declared if told == code else told
    return metadata
