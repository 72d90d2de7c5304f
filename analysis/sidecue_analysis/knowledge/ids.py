"""One spelling for each id, whichever URL or title it came as."""

import re
from urllib.parse import quote, unquote

import msgspec

from sidecue_core.cues import Link, Source

_ITEM = re.compile(r"Q[1-9][0-9]{0,11}")
_WIKIDATA = re.compile(r"https?://(?:(?:www\.)?wikidata\.org/(?:entity|wiki)|wikidata\.dbpedia\.org/resource)/(Q\d+)")
_ARTICLE = re.compile(r"https?://(?:([a-z-]+)\.)?(?:dbpedia\.org/resource|wikipedia\.org/wiki)/(.+)")
_GEONAMES = re.compile(r"https?://(?:sws|www)\.geonames\.org/(\d+)/?")
_TITLE = re.compile(r"(?:dbpedia|([a-z-]+)wiki):(.+)")


def is_item(id: str) -> bool:
    """Whether this is a Wikidata id."""
    return bool(_ITEM.fullmatch(id))


def article_id(language: str, title: str) -> str:
    """The id of a Wikipedia article. An English article shares its id with DBpedia's resource."""
    return f"{'dbpedia' if language == 'en' else f'{language}wiki'}:{title.replace(' ', '_')}"


def article_of(id: str) -> tuple[str, str] | None:
    """The language and title of the article that an id names."""
    found = _TITLE.fullmatch(id)
    return (found[1] or "en", found[2].replace("_", " ")) if found else None


def article_source(language: str, title: str, licence: str) -> Source:
    url = f"https://{language}.wikipedia.org/wiki/{quote(title.replace(' ', '_'), safe=':(),/')}"
    return Source("Wikipedia", link(url), licence)


def link(url: str) -> str | None:
    """The URL, if a cue may carry it."""
    try:
        return msgspec.convert(url, Link)
    except msgspec.ValidationError:
        return None


def id_of(uri: str) -> str:
    """The id for a URL. Anything else is its own id."""
    if not uri.startswith("http"):
        return uri
    if found := _ARTICLE.fullmatch(uri):
        return article_id(found[1] or "en", unquote(found[2]))
    if found := _WIKIDATA.fullmatch(uri):
        return found[1]
    if found := _GEONAMES.fullmatch(uri):
        return f"geonames:{found[1]}"
    return uri


def uri_of(id: str) -> str | None:
    """What a SPARQL endpoint would call the entity."""
    if is_item(id):
        return f"http://www.wikidata.org/entity/{id}"
    if article := article_of(id):
        host = "dbpedia.org" if article[0] == "en" else f"{article[0]}.dbpedia.org"
        name = re.sub(r'["%<>?\\^`{|}#]', lambda found: quote(found[0]), article[1].replace(" ", "_"))
        return f"http://{host}/resource/{name}"
    return id if id.startswith(("http://", "https://")) else None


def without_qualifier(name: str) -> str:
    """`Mercury (planet)` as it is said."""
    head, bracket, _ = name.rpartition(" (")
    return head if bracket and head and name.endswith(")") else name
