"""One HTTP request, within limits of size and time, and never to a private address that the operator did not name."""

import errno
import socket
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from importlib.metadata import version

import aiohttp
from yarl import URL

from sidecue_analysis.crawl.addresses import is_private, server_of
from sidecue_analysis.crawl.formats import is_unwanted
from sidecue_analysis.crawl.page import Cut, Page, lasting_headers

ROBOT = "Sidecue"


class Failure(Exception):
    """Why a URL was not fetched. A `passing` one may be gone later, and `soon` is worth a retry in this crawl."""

    def __init__(self, reason: str, *, passing: bool = False, soon: bool = False) -> None:
        super().__init__(reason)
        self.passing, self.soon = passing or soon, soon


@dataclass(frozen=True)
class Reply:
    status: int
    page: Page


class _Private(OSError):
    pass


def _public_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    """The check is on the very address that is dialled, so no answer from DNS can get round it."""
    family, kind, protocol, _, target = address
    if is_private(str(target[0])):
        raise _Private(errno.EACCES, "a private address")
    return socket.socket(family, kind, protocol)


class Web:
    """`named` has the operator's own URLs, whose servers may be private."""

    def __init__(self, named: Collection[str], contact: str, seconds: float) -> None:
        self._named = set(map(server_of, named))
        self._seconds = seconds
        agent = f"{ROBOT}/{version('sidecue')} (archive crawler{f'; +{contact}' if contact else ''})"
        self._anywhere, self._public = (
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(socket_factory=factory),
                cookie_jar=aiohttp.DummyCookieJar(),
                headers={"User-Agent": agent},
                timeout=aiohttp.ClientTimeout(total=seconds),
                max_field_size=1 << 16,
            )
            for factory in (None, _public_socket)
        )

    async def get(self, url: str, headers: Mapping[str, str], limit: int) -> Reply:
        """Redirects are not followed. Only the body of a success is read, and only if it may hold text."""
        session = self._anywhere if server_of(url) in self._named else self._public
        try:
            async with session.get(URL(url, encoded=True), headers=headers, allow_redirects=False) as response:
                wanted = 200 <= response.status < 300 and not is_unwanted(response.content_type)
                body, cut = await _read(response, limit) if wanted else (b"", "")
                now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
                return Reply(response.status, Page(url, now, lasting_headers([*response.headers.items()]), body, cut))
        except TimeoutError as error:
            raise Failure(f"no reply within {self._seconds:g} s", passing=True) from error
        except aiohttp.ClientSSLError as error:
            raise Failure(f"TLS failed: {error.__cause__}", passing=True) from error
        except aiohttp.ClientConnectorError as error:
            if isinstance(error.os_error, _Private):
                raise Failure("refused: a private address that you did not name") from error
            raise Failure(f"cannot connect: {error.os_error.strerror or error.os_error}", soon=True) from error
        except ValueError as error:
            raise Failure(f"not a usable address: {error}") from error
        except aiohttp.ClientError as error:
            raise Failure(f"a broken reply: {str(error)[:200]}", soon=True) from error

    async def aclose(self) -> None:
        await self._anywhere.close()
        await self._public.close()


async def _read(response: aiohttp.ClientResponse, limit: int) -> tuple[bytes, Cut]:
    body = bytearray()
    try:
        async for chunk in response.content.iter_any():
            body += chunk
            if len(body) > limit:
                return bytes(body[:limit]), "length"
    except (TimeoutError, aiohttp.ClientError) as error:
        if not body:
            raise
        return bytes(body), "time" if isinstance(error, TimeoutError) else "disconnect"
    return bytes(body), ""
