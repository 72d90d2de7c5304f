"""The fields that Sidecue adds to a Solr core. All their names start with `sidecue_`."""

from collections.abc import Mapping
from typing import Any

from sidecue_analysis.search.index import FACETS

# The same steps as SQLite's tokeniser, so that a query finds the same items in both.
_WORDS = {
    "name": "sidecue_words",
    "class": "solr.TextField",
    "analyzer": {
        "tokenizer": {"name": "pattern", "pattern": r"[^\p{L}\p{N}\p{M}]+"},
        "filters": [
            {"name": "length", "min": "1", "max": "1000"},
            {"name": "lowercase"},
            {"name": "asciiFolding"},
            {"name": "porterStem"},
        ],
    },
}
_EXACT = {"name": "sidecue_exact", "class": "solr.StrField", "sortMissingLast": True}


def _field(name: str, kind: Mapping[str, Any], **options: bool) -> dict[str, Any]:
    return {"name": f"sidecue_{name}", "type": kind["name"], "stored": False, **options}


_FIELDS = [
    _field("level", _EXACT, docValues=False),
    _field("item", _EXACT, docValues=True),
    _field("batch", _EXACT, docValues=False),
    _field("date", _EXACT, docValues=True),
    _field("keys", _EXACT, docValues=False, multiValued=True),
    _field("hit", _EXACT, docValues=False, indexed=False, stored=True),
    _field("title", _WORDS),
    _field("tags", _WORDS),
    _field("text", _WORDS, stored=True, storeOffsetsWithPositions=True),
    *(_field(f"facet_{facet}", _EXACT, docValues=True, multiValued=True) for facet in FACETS),
]


def missing(schema: Mapping[str, Any]) -> dict[str, list[Any]]:
    """The Schema API's commands that add what `schema` lacks."""
    types = {each["name"] for each in schema["fieldTypes"]}
    fields = {each["name"] for each in schema["fields"]}
    commands: dict[str, list[Any]] = {
        "add-field-type": [each for each in (_WORDS, _EXACT) if each["name"] not in types],
        "add-field": [each for each in _FIELDS if each["name"] not in fields],
    }
    return {command: definitions for command, definitions in commands.items() if definitions}
