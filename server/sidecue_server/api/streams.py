"""Replies that are written a page of viewers at a time."""

import codecs
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import TypeVar

from msgspec.json import encode
from starlette.responses import Response, StreamingResponse

from sidecue_core.tables import write_csv

Row = TypeVar("Row")


async def as_json(head: Mapping[str, object], pages: AsyncIterator[list[Row]]) -> AsyncIterator[bytes]:
    """`head`, with the pages' rows as its last field, `viewers`."""
    opening, separator = encode({**head, "viewers": []})[:-2], b""
    async for page in pages:
        if page:
            yield opening + separator + encode(page)[1:-1]
            opening, separator = b"", b","
    yield opening + b"]}"


async def as_csv(
    headings: Sequence[str], pages: AsyncIterator[list[Row]], cells: Callable[[Row], Sequence[object]]
) -> AsyncIterator[bytes]:
    header = write_csv([headings])
    async for page in pages:
        yield header + write_csv(map(cells, page)).removeprefix(codecs.BOM_UTF8)
        header = b""
    if header:
        yield header


async def respond(chunks: AsyncIterator[bytes], save_as: str | None = None) -> Response:
    """JSON or, with a name to save it under, CSV. A chunk is read before the status goes, in case that fails."""
    first = await anext(chunks)

    async def all_chunks() -> AsyncIterator[bytes]:
        yield first
        async for chunk in chunks:
            yield chunk

    if save_as is None:
        return StreamingResponse(all_chunks(), media_type="application/json")
    return StreamingResponse(all_chunks(), media_type="text/csv", headers=attachment(save_as))


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}.csv"'}
