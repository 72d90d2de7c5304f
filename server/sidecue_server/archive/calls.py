"""What each of the archive's routes does. All of it runs in a child process."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import parse_qs

import msgspec
from msgspec import Struct

from sidecue_analysis.analyser import MEDIA
from sidecue_analysis.document import TRANSCRIPT, Layer, Span
from sidecue_analysis.search import Follower, Found, Index, Query, open_index, parse_filter
from sidecue_analysis.store import (
    ANY_KIND,
    BARE_MEDIA,
    CAPTIONED_MEDIA,
    BadLayer,
    Lease,
    LeaseLost,
    NoSuchItem,
    Queue,
    Store,
    Unavailable,
    check_name,
    open_store,
)
from sidecue_core.errors import SidecueError, Warn
from sidecue_server.archive.messages import Claim, Declaration, Failure, Renewal, Result

T = TypeVar("T")


class _Refusal(SidecueError):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.status, self.code = status, code


_ERRORS: list[tuple[type[SidecueError], int, str]] = [
    (NoSuchItem, 404, "not_found"),
    (LeaseLost, 409, "lease_lost"),
    (BadLayer, 422, "bad_layer"),
    (Unavailable, 503, "unavailable"),
    (SidecueError, 400, "bad_request"),
]


class Calls:
    """`queue` is the one that the caller's key opens."""

    def __init__(self, store: str | Path, index: str | Path, index_queue: str, warn: Warn) -> None:
        self._locations, self._index_queue, self._warn = (store, index), index_queue, warn
        self._stack = ExitStack()

    @cached_property
    def _index(self) -> Index:
        return open_index(self._locations[1])

    @cached_property
    def _store(self) -> Store:
        """Results that outside analysers post are indexed even when no worker runs."""
        store = open_store(self._locations[0])
        self._stack.enter_context(Follower(store, self._index, self._index_queue, self._warn).following())
        return store

    def answer(self, name: str, arguments: dict[str, Any]) -> tuple[int, bytes]:
        """The status and the JSON of a reply."""
        call: Callable[..., object] = getattr(self, name)
        try:
            return 200, msgspec.json.encode(call(**arguments))
        except _Refusal as error:
            return error.status, msgspec.json.encode({"code": error.code, "message": str(error)})
        except SidecueError as error:
            status, code = next((status, code) for kind, status, code in _ERRORS if isinstance(error, kind))
            return status, msgspec.json.encode({"code": code, "message": str(error)})

    def queue_of(self, key: str) -> str | None:
        return self._store.keys.queue_of(key)

    def search(self, query: str) -> Found:
        given = parse_qs(query)
        filters = [parse_filter(each) for each in given.pop("filter", [])]
        facets = [facet for each in given.pop("facets", []) for facet in each.split(",") if facet]
        fields: dict[str, Any] = {"text" if name == "q" else name: values[-1] for name, values in given.items()}
        if unknown := sorted(fields.keys() - set(Query.__struct_fields__)):
            raise SidecueError(f"there is no parameter {unknown[0][:80]!r}")
        return self._index.search(_convert(fields | {"filters": filters, "facets": facets}, Query))

    def similar(self, item: str, query: str) -> Found:
        limit = _convert({"limit": parse_qs(query).get("limit", [10])[-1]}, Query).limit
        hits = self._index.similar(self._store.results(item).text, without=item, limit=limit)
        return Found(hits, len(hits))

    def item(self, item: str) -> object:
        found = self._store.item(item)
        return {
            "id": found.id,
            "title": found.title,
            "metadata": found.metadata,
            "original": found.original,
            "media": "media" in found.files,
            "layers": self._store.layer_names(item),
            "tasks": [task.summary() for task in self._store.tasks(item)],
        }

    def document(self, item: str, query: str) -> object:
        names = [name for each in parse_qs(query).get("layers", []) for name in each.split(",")]
        document = self._store.document(item, names or None)
        document.metadata.pop(MEDIA, None)
        layers = {
            name: _whole(layer) | {"views": [view.name for view in layer.views]}
            for name, layer in document.layers.items()
        }
        views = {name: _whole(view) for name, view in document.views.items()}
        return {"id": item, "metadata": document.metadata, "views": views, "layers": layers}

    def layer(self, item: str, layer: str) -> object:
        found = self._store.document(item, [layer]).layers.get(layer)
        if found is None:
            raise _Refusal(404, "not_found", f"the item has no layer {layer[:80]!r}")
        return _whole(found)

    def results(self, item: str) -> object:
        return self._store.results(item)

    def media(self, item: str) -> str:
        path = self._store.item(item).files.get("media")
        if not (path and Path(path).is_file()):
            raise _Refusal(
                404, "not_found", "the server cannot find the item's media" if path else "the item has no media"
            )
        return path

    def status(self) -> object:
        return {"items": self._store.size(), "queues": self._store.queues.status()}

    def declare(self, queue: str, body: bytes) -> object:
        asked = _decode(body, Declaration)
        for need in asked.needs:
            check_name(need)
        kinds = (BARE_MEDIA, CAPTIONED_MEDIA) if asked.media else (ANY_KIND,)
        self._store.queues.declare([Queue(queue, asked.version, dict.fromkeys(kinds, asked.needs), outside=True)])
        unknown = sorted(set(asked.needs) - {TRANSCRIPT, *self._store.queues.declared()})
        return {"warnings": [f"no queue makes {need} yet, so only items that came with it are due" for need in unknown]}

    def claim(self, queue: str, body: bytes) -> object:
        asked, declared = _decode(body, Claim), self._store.queues.declared().get(queue)
        if declared is None or not declared.outside:
            raise _Refusal(409, "not_declared", f"declare the analyser first, with PUT /api/queues/{queue}")
        if declared.version != asked.version:
            raise _Refusal(
                409, "other_version", f"the queue is now for version {declared.version}, not {asked.version}"
            )
        versions = {queue: asked.version}
        leases = self._store.queues.claim(versions, asked.worker or queue, count=asked.count, seconds=asked.seconds)
        return {
            "leases": [
                {"lease": f"{each.item}.{each.token}", "item": each.item, "needs": each.needs, "attempt": each.attempt}
                for each in leases
            ]
        }

    def renew(self, queue: str, lease: str, body: bytes) -> object:
        asked = _decode(body, Renewal)
        self._store.queues.renew(_lease(queue, lease), asked.seconds, asked.progress)
        return {}

    def result(self, queue: str, lease: str, body: bytes) -> object:
        try:
            posted = _decode(body, Result)
        except SidecueError as error:
            raise BadLayer(str(error)) from error
        spans = [Span(span.begin, span.end, span.features) for span in posted.spans]
        self._store.queues.complete(_lease(queue, lease), Layer(queue, posted.view, spans, posted.data, posted.views))
        return {}

    def failure(self, queue: str, lease: str, body: bytes) -> object:
        asked = _decode(body, Failure)
        self._store.queues.fail(_lease(queue, lease), asked.reason, retry=asked.retry)
        return {}


def _lease(queue: str, name: str) -> Lease:
    item, _, token = name.partition(".")
    return Lease(item, queue, token)


def _whole(struct: Struct) -> dict[str, Any]:
    """With the fields that have their default values, so that other languages need not know those."""
    return msgspec.structs.asdict(struct)


def _convert(fields: dict[str, Any], shape: type[T]) -> T:
    try:
        return msgspec.convert(fields, shape, strict=False)
    except msgspec.ValidationError as error:
        raise SidecueError(str(error)) from error


def _decode(body: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(body or b"{}", type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise SidecueError(str(error)) from error
