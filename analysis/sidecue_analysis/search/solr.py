"""The index in a Solr core, or in a SolrCloud collection."""

import re
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote, urlsplit

import msgspec
import pysolr

from sidecue_analysis.search import entries as shared
from sidecue_analysis.search.entries import CLOSE, OPEN, Entry
from sidecue_analysis.search.index import SEGMENTS_A_HIT, Count, Found, Hit, Query
from sidecue_analysis.search.solr_schema import missing
from sidecue_analysis.store import Results
from sidecue_core.errors import SidecueError, Unavailable, check_format

FORMAT = 1
_TIMEOUT = (3, 60)
_IDENTITY = "sidecue/identity"
_SORTS = {"relevance": "score desc", "newest": "sidecue_date desc", "oldest": "sidecue_date asc"}
_HIGHLIGHTING = {
    "hl": "true",
    "hl.fl": "sidecue_text",
    "hl.tag.pre": OPEN,
    "hl.tag.post": CLOSE,
    "hl.bs.type": "WORD",
    "hl.fragsize": shared.EXCERPT,
    "hl.maxAnalyzedChars": 100_000_000,
}


class SolrIndex:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url.rstrip("/"))
        self._url = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self._server, _, self._name = self._url.rpartition("/")
        if not parts.path or parts.path == "/solr":
            raise SidecueError("expected a core's URL, such as http://localhost:8983/solr/sidecue", file=self._url)
        self._login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
        self._solr = pysolr.Solr(self._url, timeout=_TIMEOUT, auth=self._login)
        self._checked = False

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (pysolr.SolrError, OSError) as error:
            answer = re.search(r"\(HTTP (\d+)\): (.{0,300})", str(error))
            if answer is None:
                raise Unavailable("Solr cannot be reached", file=self._url) from error
            kind = SidecueError if answer[1] == "400" else Unavailable
            raise kind(f"Solr answered {answer[1]}: {answer[2]}", file=self._url) from error
        except ValueError as error:
            raise Unavailable("what answers there is not Solr", file=self._url) from error

    def _admin(self, url: str, *, json: object = None, **params: object) -> tuple[int, dict[str, Any]]:
        """pysolr has no calls for the schema or for collections."""
        with self._errors():
            reply = self._solr.get_session().request(
                "POST" if json else "GET", url, params=params, json=json, auth=self._login, timeout=_TIMEOUT
            )
            return reply.status_code, reply.json() if "json" in reply.headers.get("Content-Type", "") else {}

    def create(self, shards: int, replicas: int) -> bool:
        """On SolrCloud, make the collection if it is not there. Returns whether it was made."""
        if self._admin(f"{self._server}/admin/info/system")[1].get("mode") != "solrcloud":
            return False
        if self._admin(f"{self._url}/schema/name")[0] != 404:
            return False
        sizes = {"numShards": shards, "replicationFactor": replicas, "waitForFinalState": "true"}
        status, reply = self._admin(
            f"{self._server}/admin/collections", json=None, action="CREATE", name=self._name, **sizes
        )
        if status != 200:
            raise SidecueError(f"Solr did not make the collection: {_cause(status, reply)}", file=self._url)
        return True

    def set_up(self) -> int:
        """Add the fields and types that the schema lacks, and return how many."""
        cause = ""
        # Another process may add them between the reading and the writing, which Solr then refuses.
        for _ in range(3):
            status, reply = self._admin(f"{self._url}/schema")
            if status == 404:
                advice = f"run `solr create -c {self._name}`, or on SolrCloud `sidecue index setup`"
                raise Unavailable(f"Solr has no such core or collection: {advice}", file=self._url)
            if "schema" not in reply:
                raise Unavailable(f"Solr did not give its schema: {_cause(status, reply)}", file=self._url)
            commands = missing(reply["schema"])
            if commands:
                status, reply = self._admin(f"{self._url}/schema", json=commands, updateTimeoutSecs=50)
            if status == 200:
                return sum(map(len, commands.values()))
            cause = _cause(status, reply)
        raise Unavailable(f"Solr did not change its schema: {cause}", file=self._url)

    def identity(self) -> str:
        try:
            found = self._select(f'id:"{_IDENTITY}"', fl="sidecue_hit")["response"]["docs"]
        except Unavailable:
            self.set_up()  # It knows better what is wrong.
            raise
        if not found:
            self.set_up()
            return self._new_identity()
        marker = msgspec.json.decode(found[0]["sidecue_hit"])
        check_format(marker["v"], FORMAT, self._url)
        self._checked = True
        return str(marker["token"])

    def _new_identity(self) -> str:
        token = secrets.token_hex(6)
        marker = msgspec.json.encode({"v": FORMAT, "token": token}).decode()
        with self._errors():
            self._solr.add([{"id": _IDENTITY, "sidecue_hit": marker}], softCommit=True)
        return token

    def _check(self) -> None:
        if not self._checked:
            self.identity()

    def reset(self) -> None:
        self.set_up()
        with self._errors():
            self._solr.delete(q=f'sidecue_level:(item OR segment) OR id:"{_IDENTITY}"')
        self._new_identity()

    def update(self, results: Sequence[Results], removed: Collection[str] = ()) -> None:
        items = [*removed, *(each.id for each in results)]
        if not items:
            return
        self._check()
        batch = secrets.token_hex(8)
        documents = [
            _document(entry, number, batch) for each in results for number, entry in enumerate(shared.entries(each))
        ]
        # The old entries go after the new have come, so that an item is never missing.
        with self._errors():
            if documents:
                self._solr.add(documents)
            self._solr.delete(q=f"+{_any_item(items)} -sidecue_batch:{batch}", softCommit=True)

    def _select(self, text: str, **params: Any) -> Any:
        with self._errors():
            reply = self._solr.search(text, **params).raw_response
        if "responseHeader" not in reply:
            raise Unavailable("what answers there is not Solr", file=self._url)
        return reply

    def search(self, query: Query) -> Found:
        if shared.matches_nothing(query):
            return Found([], 0, {facet: [] for facet in query.facets})
        self._check()
        text = " ".join(shared.phrases(query.text))
        keys = [f"sidecue_keys:{key}" for key in shared.filter_keys(query)]
        period = query.period()
        dates = [f'sidecue_date:["{period[0]}" TO "{period[1]}"]'] if period else []
        common: dict[str, Any] = {"fl": "id,score,sidecue_hit"}
        if text:
            common |= {"defType": "edismax", "qf": "sidecue_title^3 sidecue_text sidecue_tags", "uf": "-*"}
            common |= {"q.op": "AND", "mm": "100%", **_HIGHLIGHTING}
        counting = {
            facet: {
                "type": "terms",
                "field": f"sidecue_facet_{facet}",
                "limit": query.facet_values + 10,
                "refine": True,
            }
            for facet in query.facets
        }
        reply = self._select(
            text or "*:*",
            fq=[f"sidecue_level:{'segment' if query.segments else 'item'}", *keys, *dates],
            sort=_SORTS["newest" if query.sort == "relevance" and not text else query.sort] + ", id asc",
            rows=query.limit,
            start=query.offset,
            **common,
            **({"json.facet": msgspec.json.encode(counting).decode()} if counting else {}),
        )
        hits = _hits(reply["response"]["docs"], reply)
        if hits and not query.segments and (text or keys):
            self._add_segments(hits, text, keys, common)
        facets = {facet: _counts(reply.get("facets", {}).get(facet, {}), query.facet_values) for facet in query.facets}
        return Found(hits, reply["response"]["numFound"], facets)

    def _add_segments(self, hits: list[Hit], text: str, keys: list[str], common: dict[str, Any]) -> None:
        filters = ["sidecue_level:segment", "{!cache=false}" + _any_item(hit.id for hit in hits), *keys]
        grouping = {"group": "true", "group.field": "sidecue_item", "group.limit": SEGMENTS_A_HIT}
        reply = self._select(text or "*:*", fq=filters, sort="score desc, id asc", rows=len(hits), **common, **grouping)
        groups = {group["groupValue"]: group["doclist"]["docs"] for group in reply["grouped"]["sidecue_item"]["groups"]}
        for hit in hits:
            hit.segments = _hits(groups.get(hit.id, []), reply)

    def similar(self, text: str, *, without: str = "", limit: int = 10) -> list[Hit]:
        self._check()
        words = " ".join(shared.words(text[: shared.MAX_SIMILAR_TEXT]))
        if not words:
            return []
        like = "{!mlt_content qf=sidecue_text mintf=1 mindf=1 minwl=4 boost=true v=$like}"
        reply = self._select(like, like=words, fq="sidecue_level:item", fl="id,score,sidecue_hit", rows=limit + 1)
        return [hit for hit in _hits(reply["response"]["docs"], reply) if hit.id != without][:limit]

    def close(self) -> None:
        self._solr.get_session().close()


def _cause(status: int, reply: dict[str, Any]) -> str:
    error = reply.get("error", {})
    return f"{status} {error.get('msg', '')} {error.get('details', '')}".strip()[:500]


def _any_item(items: Iterable[str]) -> str:
    """Ids hold nothing but letters, digits, _ and -."""
    return "sidecue_item:({})".format(" OR ".join(f'"{item}"' for item in items))


def _document(entry: Entry, number: int, batch: str) -> dict[str, Any]:
    fields = {
        "level": "segment" if number else "item",
        "item": entry.hit.id,
        "batch": batch,
        "date": entry.hit.date,
        "keys": entry.keys,
        "hit": msgspec.json.encode(entry.hit).decode(),
        "title": entry.title,
        "tags": entry.tags,
        "text": entry.text,
        **{f"facet_{facet}": values for facet, values in entry.values.items()},
    }
    # On SolrCloud, ids with the same part before `!` go to the same shard.
    return {"id": f"{entry.hit.id}!{number:06d}"} | {
        f"sidecue_{name}": value for name, value in fields.items() if value
    }


def _hits(documents: list[dict[str, Any]], reply: dict[str, Any]) -> list[Hit]:
    hits = []
    for document in documents:
        hit = msgspec.json.decode(document["sidecue_hit"], type=Hit)
        hit.score = document["score"]
        for marked in reply.get("highlighting", {}).get(document["id"], {}).get("sidecue_text", []):
            plain = shared.highlight(marked.replace(OPEN, "").replace(CLOSE, ""))
            before = "" if hit.highlight.startswith(plain[:40]) else "…"
            after = "…" if len(marked) >= shared.EXCERPT and not plain.endswith((".", "?", "!")) else ""
            hit.highlight = before + shared.highlight(marked) + after
        hits.append(hit)
    return hits


def _counts(facet: dict[str, Any], limit: int) -> list[Count]:
    return shared.counts(((bucket["val"], bucket["count"]) for bucket in facet.get("buckets", [])), limit)
