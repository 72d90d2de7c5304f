"""URLs in one spelling, the scope of a crawl, and which addresses are private."""

import ipaddress
import re
from collections.abc import Sequence

from yarl import URL

from sidecue_core.errors import SidecueError

MAX_URL = 2000

_TRACKING = re.compile(r"(?i)(utm_\w+|fbclid|gclid)=")
_PLAIN = re.compile(r"(https?://[a-z0-9.-]+)?(?=/)(?:/[\w~-][\w.~-]*+)*+/?", re.ASCII)
_TRANSLATED = ipaddress.ip_network("64:ff9b::/96")


def canonical(address: str, base: str = "") -> str | None:
    """The address without its fragment, credentials and tracking, or None if it is no http or https URL.

    `base` is canonical, as are the URLs that the other functions here take.
    """
    # Most links are in this spelling already, and a page has hundreds.
    if (plain := _PLAIN.fullmatch(address)) and (plain[1] or base):
        spelt = address if plain[1] else origin_of(base) + address
        return spelt if len(spelt) <= MAX_URL else None
    address = re.sub(r"[\t\r\n]", "", address.strip())
    if len(address) > MAX_URL:
        return None
    try:
        url = URL(base, encoded=True).join(URL(address))
        if url.scheme not in ("http", "https") or not url.host or re.search(r"[\s%]", url.host):
            return None
        query = "&".join(part for part in url.raw_query_string.split("&") if not _TRACKING.match(part))
        spelt = f"{url.origin()}{url.raw_path}{'?' if query else ''}{query}"
    except ValueError:
        return None
    return spelt if len(spelt) <= MAX_URL else None


def host_of(url: str) -> str:
    return URL(url, encoded=True).raw_host or ""


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def server_of(url: str) -> str:
    """The host, with its port unless that is the scheme's own. So http and https on one host are one server."""
    return url.split("/", 3)[2]


def site_of(url: str) -> str:
    return server_of(url).removeprefix("www.")


def within(url: str, prefixes: Sequence[str]) -> bool:
    """Whether the URL starts with one of these, whatever the scheme and with or without `www.`."""
    return _bare(url).startswith(tuple(map(_bare, prefixes)))


def _bare(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")


def is_private(address: str) -> bool:
    """Whether an IP address is anything but one host on the public internet."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        inside = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _TRANSLATED else ip.ipv4_mapped or ip.sixtofour
        if inside is not None:
            return is_private(str(inside))
        if ip.is_site_local:
            return True
    return not ip.is_global or ip.is_multicast or ip.is_reserved


def typed_url(typed: str) -> str:
    """The canonical form of an address that a person typed, with or without its scheme."""
    typed = typed.strip()
    whole = f"https://{typed}" if re.match(r"[\w-]+(\.[\w-]+)+(:\d+)?(/|$)", typed[:300]) else typed
    if "@" in "".join(whole.split("/")[2:3]):
        raise SidecueError("a URL with a user or a password cannot be crawled: viewers are sent to these addresses")
    if not (url := canonical(whole)):
        raise SidecueError(f"expected a URL such as https://example.org/news/, got {typed[:80]!r}")
    return url
