"""What both indexes share: the entries made from an item, the words of a query, and the form of a hit."""

import hashlib
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from sidecue_analysis.search.index import Count, Hit, Query
from sidecue_analysis.store import Passage, Results
from sidecue_core.errors import SidecueError

OPEN, CLOSE = "\x02", "\x03"
"""Put around a match by the index. No indexed text holds them."""
EXCERPT = 200
MAX_WORDS = 200
MAX_VALUE = 200
MAX_SIMILAR_TEXT = 20_000

_UNWANTED = re.compile("[\x00-\x1f\x7f\ud800-\uf8ff\ufffe\uffff]")
_QUOTES = re.compile('["“”„«»]')


class Entry(Struct, frozen=True):
    """An item or a segment, as it is indexed. `values` are counted by facet, and `keys` are what filters match."""

    hit: Hit
    title: str
    text: str
    tags: str
    values: dict[str, list[str]]
    keys: list[str]


def clean(text: str) -> str:
    return _UNWANTED.sub(" ", unicodedata.normalize("NFC", text))


def key(facet: str, value: str) -> str:
    """One word of digits for a facet's value, which needs no escaping in either index."""
    folded = " ".join(clean(value)[:MAX_VALUE].casefold().split())
    return str(int.from_bytes(hashlib.blake2b(f"{facet} {folded}".encode(), digest_size=7).digest()))


def filter_keys(query: Query) -> list[str]:
    return [key(facet, value) for facet, value in query.filters if facet != "date"]


def entries(results: Results) -> Iterator[Entry]:
    """The item's own entry, then one for each of its timed segments."""
    hit = Hit(results.id, results.title, "", 0, results.url, results.date, results.source, results.format)
    text = results.text if results.description in results.text else f"{results.text}\n{results.description}".strip()
    yield _entry(results, results.whole, hit, results.title, text, results.keywords + results.authors)
    for segment in results.segments:
        start, end = segment.times or (0, 0)
        link = f"{results.url.partition('#')[0]}#t={_seconds(start)},{_seconds(end)}"
        moment = replace(hit, heading=segment.title, start=start, end=end, link=link)
        yield _entry(results, segment, moment, "", results.text[segment.begin : segment.end], [])


def _seconds(time: float) -> str:
    return f"{time:.3f}".rstrip("0").rstrip(".")


def _entry(results: Results, passage: Passage, hit: Hit, title: str, text: str, keywords: list[str]) -> Entry:
    found = {
        "type": [entity.type for entity in passage.entities],
        "source": [results.source],
        "genre": results.genres,
        "language": [results.language],
        "date": [results.date[:7]],
        "sentiment": [passage.sentiment or ""],
        "format": [results.format],
        "keyphrase": passage.keyphrases,
        "speaker": passage.speakers,
    }
    values = {facet: sorted({clean(value)[:MAX_VALUE] for value in each if value}) for facet, each in found.items()}
    keys = {key(facet, value) for facet, each in values.items() if facet != "date" for value in each}
    keys |= {key("entity", value) for entity in passage.entities for value in (entity.id, entity.name)}
    values["entity"] = [f"{clean(each.id)[:MAX_VALUE]}\t{clean(each.name)[:MAX_VALUE]}" for each in passage.entities]
    tags = " ".join([*(entity.name for entity in passage.entities), *passage.speakers, *keywords])
    text = clean(text)
    return Entry(
        replace(hit, highlight=highlight(opening(text))), clean(title), text, clean(tags), values, sorted(keys)
    )


def words(text: str) -> list[str]:
    """Runs of letters, digits and combining marks."""
    kept = (each if unicodedata.category(each)[0] in "LNM" else " " for each in clean(text))
    return [word for word in "".join(kept).split() if any(map(str.isalnum, word))]


def phrases(text: str) -> list[str]:
    """A query's phrases, each in quotation marks and of words alone. `shale-gas` is the phrase "shale gas"."""
    if (count := len(words(text))) > MAX_WORDS:
        raise SidecueError(f"expected up to {MAX_WORDS} words in the query, not {count}")
    parts = _QUOTES.split(text)
    closed = len(parts) - 1
    chunks = [chunk for at, part in enumerate(parts) for chunk in ([part] if at % 2 and at < closed else part.split())]
    return list(dict.fromkeys(f'"{" ".join(found)}"' for chunk in chunks if (found := words(chunk))))


def matches_nothing(query: Query) -> bool:
    """Text of nothing but punctuation is not the same as no text, which matches everything."""
    return bool(query.text.strip()) and not phrases(query.text)


def highlight(marked: str) -> str:
    return html.escape(" ".join(marked.split())).replace(OPEN, "<mark>").replace(CLOSE, "</mark>")


def opening(text: str) -> str:
    return text if len(text) <= EXCERPT else text[:EXCERPT].rsplit(" ", 1)[0] + "…"


def counts(found: Iterable[tuple[str, int]], limit: int) -> list[Count]:
    """The commonest values. An entity that has had several names is counted once."""
    totals: Counter[str] = Counter()
    labels: dict[str, str] = {}
    for text, count in found:
        value, _, label = text.partition("\t")
        totals[value] += count
        labels.setdefault(value, label or value)
    ranked = sorted(totals.items(), key=lambda pair: (-pair[1], pair[0]))
    return [Count(value, labels[value], count) for value, count in ranked[:limit]]
