"""The flags and settings that `serve`, `play` and `demo` share."""

from __future__ import annotations

import argparse
import ipaddress
import os
import re
import secrets
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import warn
from sidecue_cli.values import number
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_server import Broker, Settings
    from sidecue_server.theme import Theme

DEFAULT_PORT = 8000
MAX_URL_LENGTH = 200
LOOPBACK = "127.0.0.1,::1"

# Containers, virtual machines and tunnels have addresses that no phone can reach.
_VIRTUAL = re.compile(r"(?i)^(docker|br-|veth|virbr|vmnet|vboxnet|u?tun|tap|wg|zt|tailscale|bridge|cni|lxc)|virtual")


def add_server_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("server").add_argument
    add("--host", help="the address to listen on (default: 127.0.0.1)")
    add("--port", type=number(int, 0, 65535), help=f"0 picks a free one (default: {DEFAULT_PORT})")
    add("--lan", action="store_true", help="let phones on this network join")
    add("--public-url", metavar="URL", help="where viewers reach the server, with its path prefix")
    add = parser.add_argument_group("branding").add_argument
    add("--brand-name", metavar="NAME", help="the broadcaster's name")
    add("--brand-logo", metavar="FILE", help="its logo")
    add("--brand-colour", metavar="COLOUR", help="the colour of buttons and highlights, such as #e4003b")
    add("--brand-background", metavar="COLOUR", help="the ground of the first screen")
    add("--privacy-url", metavar="URL", help="the privacy notice that the viewers' pages link to")


def listen_host(args: argparse.Namespace) -> str:
    return str(args.host or ("0.0.0.0" if args.lan else "127.0.0.1")).strip("[]")


def local_url(args: argparse.Namespace, port: int) -> str:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(listen_host(args), listen_host(args))
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_settings(args: argparse.Namespace, port: int) -> Settings:
    from sidecue_server import Settings

    return Settings(operator_key(args), _public_url(args, port), _theme(args))


def open_broker(args: argparse.Namespace, url: str | None = None, accept_data_loss: bool = False) -> Broker:
    from sidecue_server import open_broker

    return open_broker(url or data_folder(args) / "sessions.sqlite", accept_data_loss=accept_data_loss)


def operator_key(args: argparse.Namespace) -> str:
    """SIDECUE_OPERATOR_KEY, or else the one in the data folder, which is made at first start."""
    from sidecue_server.site import MIN_KEY_LENGTH

    key, place = os.environ.get("SIDECUE_OPERATOR_KEY", "").strip(), "SIDECUE_OPERATOR_KEY"
    if not key:
        path = data_folder(args) / "operator.key"
        try:
            if not path.exists() or not path.stat().st_size:
                path.touch(0o600)
                path.write_text(secrets.token_urlsafe(24) + "\n")
            key, place = path.read_text("utf-8-sig", errors="replace").strip(), str(path)
        except OSError as error:
            raise SidecueError(f"cannot hold the operator's key: {error.strerror}", file=path) from error
    if not (key and key.isascii() and key.isprintable()):
        raise SidecueError("expected a key of printable ASCII characters, as HTTP headers need", place=place)
    if len(key) < MIN_KEY_LENGTH:
        cause = f"expected a key of at least {MIN_KEY_LENGTH} characters, since a shorter one can be guessed"
        raise SidecueError(f"{cause}. Without one, Sidecue makes its own", place=place)
    return key


def lan_address() -> str | None:
    """This machine's likeliest address on the local network, from its interfaces alone."""
    import ifaddr

    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), ipaddress.IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    usable = [(virtual, ip) for virtual, ip in found if not (ip.is_loopback or ip.is_link_local or ip.is_unspecified)]
    usable.sort(key=lambda pair: (pair[0], not pair[1].is_private, not str(pair[1]).startswith("192.168.")))
    return str(usable[0][1]) if usable else None


def _public_url(args: argparse.Namespace, port: int) -> str | None:
    if url := (args.public_url or os.environ.get("SIDECUE_PUBLIC_URL", "")).strip():
        if not _is_base_url(url):
            expected = f"a URL like https://example.com/quiz, of at most {MAX_URL_LENGTH} characters"
            raise SidecueError(f"expected {expected}, got {re.sub(r'[^/]*@', '', url)[:80]!r}", place="--public-url")
        return url.rstrip("/") + "/"
    if not args.lan:
        return None
    if listen_host(args) not in ("0.0.0.0", "::"):
        return local_url(args, port)
    if address := lan_address():
        return f"http://{address}:{port}/"
    warn("this machine has no address on a network, so no phone can reach it. Join a Wi-Fi, or give --public-url")
    return None


def _is_base_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return valid and len(url) < MAX_URL_LENGTH and not re.search(r"[^!-~]|[?#@]", url)


def _theme(args: argparse.Namespace) -> Theme:
    from sidecue_server.theme import Theme

    logo = args.brand_logo or os.environ.get("SIDECUE_BRAND_LOGO")
    return Theme(
        name=args.brand_name or os.environ.get("SIDECUE_BRAND_NAME") or Theme.name,
        logo=Path(logo).expanduser().resolve() if logo else None,
        colour=args.brand_colour or os.environ.get("SIDECUE_BRAND_COLOUR"),
        background=args.brand_background or os.environ.get("SIDECUE_BRAND_BACKGROUND"),
        privacy_url=args.privacy_url or os.environ.get("SIDECUE_PRIVACY_URL"),
    )
