"""Names and facts from any SPARQL endpoint whose data uses RDFS or SKOS labels, as DBpedia's and Wikidata's do."""

import json
import re
from collections.abc import Collection, Iterable
from functools import partial

import msgspec
from msgspec import Struct

from sidecue_analysis.knowledge.dumps import add_triples
from sidecue_analysis.knowledge.ids import id_of, uri_of
from sidecue_analysis.knowledge.service import MAX_ASKED, Save, Service, askable
from sidecue_analysis.knowledge.store import StoredKnowledge
from sidecue_analysis.knowledge.triples import FIELDS, Triple
from sidecue_analysis.knowledge.web import ServiceDown, Web
from sidecue_analysis.lang import LANGUAGES
from sidecue_core.errors import Warn

NAMES_A_QUERY = 40
SUBJECTS_A_QUERY = 20
MAX_ROWS = 10_000
MAX_SUBJECTS_A_NAME = 10

_IRI = re.compile(r'[^\x00-\x20<>"{}|^`\\]+')
_NOT_THINGS = re.compile(r"/resource/(Category|Template|File):|/entity/[LP]\d|/ontology/|/property/")


class _Term(Struct):
    type: str
    value: str
    language: str = msgspec.field(name="xml:lang", default="")


class _Results(Struct):
    bindings: list[dict[str, _Term]]


class _Reply(Struct):
    results: _Results


class Sparql(Service):
    def __init__(self, store: StoredKnowledge, web: Web, warn: Warn, url: str) -> None:
        super().__init__(store, web, warn)
        self._url = url

    def fetch_names(self, names: Collection[str], language: str) -> None:
        language = language if language in LANGUAGES else "en"
        asked, topic = askable(names), f"{self._url} subjects {language}"
        self.ask(self._url, f"names {language}", asked, NAMES_A_QUERY, partial(self._subjects, topic, language))
        found = self.store.database.memos(topic, asked)
        self._describe(uri for name in asked for uri in found.get(name, b"").decode().split())

    def fetch_facts(self, ids: Collection[str], language: str) -> None:
        known = self.store.get_many(ids)
        every = (other for id in ids for other in ([known[id].id, *known[id].same_as] if id in known else [id_of(id)]))
        self._describe(filter(None, map(uri_of, every)))
        entities = self.store.get_many(ids).values()
        values = [item for entity in entities for property in entity.claims for item in entity.items(property)]
        named = self.store.get_many(values)
        self._describe(filter(None, (uri_of(id) for id in values if id not in named)))

    def _subjects(self, topic: str, language: str, names: list[str]) -> Save:
        quoted = [json.dumps(name, ensure_ascii=False) for name in names]
        literals = " ".join(f"{name}@{language} {name}@mul {name}" for name in quoted)
        rows = self._select(
            f"SELECT DISTINCT ?s ?name WHERE {{ VALUES ?name {{ {literals} }} "
            f"VALUES ?p {{ {_predicates('label', 'alias')} }} ?s ?p ?name }}"
        )
        found: dict[str, set[str]] = {name: set() for name in names}
        for row in rows:
            if {"s", "name"} <= row.keys() and row["s"].type == "uri" and not _NOT_THINGS.search(row["s"].value):
                found.get(row["name"].value, set()).add(row["s"].value)
        # The shortest are Wikidata's oldest items and DBpedia's plainest titles, which are the best known.
        best = {
            name: sorted(uris, key=lambda uri: (len(uri), uri))[:MAX_SUBJECTS_A_NAME] for name, uris in found.items()
        }
        return lambda change: change.database.remember(topic, {n: " ".join(uris).encode() for n, uris in best.items()})

    def _describe(self, uris: Iterable[str]) -> None:
        def fetch(batch: list[str]) -> Save:
            triples = self._triples(batch)
            return lambda change: add_triples(change, triples)

        self.ask(self._url, "subjects", filter(_IRI.fullmatch, uris), SUBJECTS_A_QUERY, fetch, 5 * MAX_ASKED)

    def _triples(self, uris: list[str]) -> list[Triple]:
        languages = ", ".join(f'"{language}"' for language in ("", "mul", *LANGUAGES))
        rows = self._select(
            f"SELECT ?s ?p ?o WHERE {{ VALUES ?s {{ {' '.join(f'<{uri}>' for uri in uris)} }} ?s ?p ?o . "
            f"FILTER (?p IN ({_predicates(separator=', ')})) FILTER (isIRI(?o) || LANG(?o) IN ({languages})) }}"
        )
        if len(rows) >= MAX_ROWS:  # Part of a list of values would pass for the whole.
            if len(uris) == 1:
                raise ServiceDown(f"it has more than {MAX_ROWS:,} facts about {uris[0]}")
            return self._triples(uris[: len(uris) // 2]) + self._triples(uris[len(uris) // 2 :])
        return [
            Triple(
                row["s"].value, row["p"].value, row["o"].value, None if row["o"].type == "uri" else row["o"].language
            )
            for row in rows
            if {"s", "p", "o"} <= row.keys() and row["o"].type != "bnode"
        ]

    def _select(self, query: str) -> list[dict[str, _Term]]:
        form = {"query": f"{query} LIMIT {MAX_ROWS}"}
        reply = self.web.json(self._url, form=form, accept="application/sparql-results+json")
        return msgspec.convert(reply, _Reply).results.bindings


def _predicates(*fields: str, separator: str = " ") -> str:
    return separator.join(f"<{uri}>" for uri, field in FIELDS.items() if not fields or field in fields)
