"""The pages and their static files.

A page is a shell that knows no session, so asking for one tells nobody whether a code exists. Every URL in a page is
relative, so pages work under any path prefix without being told of it.
"""

import gzip
import hashlib
import io
import json
import re
from collections.abc import Callable, Coroutine
from functools import cache, lru_cache
from typing import Any
from urllib.parse import quote

import jinja2
import segno
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from sidecue_clients import STATIC, TEMPLATES, TRANSLATIONS
from sidecue_server.theme import Theme

__all__ = ["Pages", "Theme", "page_routes"]

LANGUAGES = {"en": "English", "de": "Deutsch", "es": "Español", "fr": "Français", "it": "Italiano"}
MAX_CODE_LENGTH = 64
MAX_BASE_LENGTH = 200

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'self'; require-trusted-types-for 'script'"
)
# A show's video may be on the broadcaster's own host.
VIDEO_POLICY = POLICY + "; media-src 'self' blob: http: https:; frame-src 'self'"

_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILE_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
}

_Endpoint = Callable[[Request], Coroutine[Any, Any, Response]]


class _Document:
    """Bytes that are compressed once, however many phones ask for them."""

    def __init__(self, body: bytes, media_type: str, headers: dict[str, str] = _FILE_HEADERS) -> None:
        self._body = body
        self._packed = gzip.compress(body, mtime=0)
        self._media_type = media_type
        self._headers = {
            "ETag": f'W/"{hashlib.sha256(body).hexdigest()[:20]}"',
            "Cache-Control": "no-cache",
            "Vary": "Accept-Encoding",
            "X-Content-Type-Options": "nosniff",
            **headers,
        }

    async def respond(self, request: Request) -> Response:
        if self._headers["ETag"] in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=self._headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self._packed, 200, {**self._headers, "Content-Encoding": "gzip"}, self._media_type)
        return Response(self._body, 200, self._headers, self._media_type)


class Pages:
    """Renders the templates that extend `base.html`."""

    def __init__(self, theme: Theme, public_url: str | None = None) -> None:
        self._templates = jinja2.Environment(
            loader=jinja2.FileSystemLoader(TEMPLATES),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._templates.globals.update(theme=theme, public_url=public_url or "", language_names=LANGUAGES)

    def render(self, template: str, root: str, language: str = "en", **context: object) -> str:
        """`root` leads from the page to the server's root, such as `../`."""
        page = self._templates.get_template(template)
        strings = _translation(language, for_console=template == "console.html")
        return page.render(root=root, language=language, t=strings, **context)

    def shell(self, path: str, template: str, *, policy: str = POLICY) -> Route:
        """A route for a page that is the same for everyone who reads the same language."""
        root = "../" * (path.count("/") - 1) or "./"
        headers = {
            "Content-Security-Policy": policy,
            "Referrer-Policy": "no-referrer",
            "Vary": "Accept-Encoding, Accept-Language",
        }

        @cache
        def document(language: str) -> _Document:
            return _Document(self.render(template, root, language).encode(), "text/html", headers)

        async def endpoint(request: Request) -> Response:
            return await document(language_of(request)).respond(request)

        return Route(path, endpoint, name=template)


def page_routes(theme: Theme | None = None, public_url: str | None = None) -> list[BaseRoute]:
    """`public_url` is the address that phones reach the server at, where that differs from the first screen's."""
    theme = theme or Theme()
    public_url = public_url and public_url.rstrip("/") + "/"
    pages = Pages(theme, public_url)
    routes: list[BaseRoute] = [
        pages.shell("/", "home.html"),
        Route("/join", _join_by_code),
        pages.shell("/code", "home.html"),  # `sidecue play` takes `/` for its player.
        pages.shell("/join/{session}", "phone.html"),
        pages.shell("/player/{session}", "player.html", policy=VIDEO_POLICY),
        pages.shell("/console/{session}", "console.html"),
        pages.shell("/watch/{show}", "watch.html", policy=VIDEO_POLICY),
        Route("/qr/{session}.svg", _qr_endpoint(public_url)),
        Route("/static/{path:path}", _static_endpoint()),
        Route("/embed.js", _Document(b'export * from "./static/embed.js";\n', "text/javascript").respond),
        Route("/embed.d.ts", _Document((STATIC / "types/embed.d.ts").read_bytes(), "text/plain").respond),
        Route("/strings.json", _strings_endpoint(theme)),
        Route("/theme.css", _Document(theme.stylesheet().encode(), "text/css").respond),
    ]
    if logo := theme.read_logo():
        routes.append(Route("/logo", _Document(*logo).respond))
    return routes


async def _join_by_code(request: Request) -> Response:
    code = "".join(request.query_params.get("code", "").split())[:MAX_CODE_LENGTH].strip("./")
    language = request.query_params.get("lang")
    query = f"?lang={language}" if language in LANGUAGES else ""
    return RedirectResponse((f"join/{quote(code, safe='')}" if code else "./") + query, 303)


def _static_endpoint() -> _Endpoint:
    files = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _MEDIA_TYPES}

    @cache
    def document(name: str) -> _Document:
        return _Document(files[name].read_bytes(), _MEDIA_TYPES[files[name].suffix])

    async def endpoint(request: Request) -> Response:
        if request.path_params["path"] not in files:
            raise HTTPException(404)
        return await document(request.path_params["path"]).respond(request)

    return endpoint


def _strings_endpoint(theme: Theme) -> _Endpoint:
    """For the custom element, whose page is not ours."""

    @cache
    def document(language: str) -> _Document:
        strings = _translation(language, for_console=False)
        body = json.dumps({"language": language, "strings": strings, "privacy_url": theme.privacy_url}).encode()
        return _Document(body, "application/json", {**_FILE_HEADERS, "Vary": "Accept-Encoding, Accept-Language"})

    async def endpoint(request: Request) -> Response:
        return await document(language_of(request)).respond(request)

    return endpoint


def _qr_endpoint(public_url: str | None) -> _Endpoint:
    async def endpoint(request: Request) -> Response:
        # Behind a proxy only the browser knows the scheme and the prefix, so the page sends them as `base`.
        base = public_url or request.query_params.get("base") or str(request.base_url)
        session = quote(request.path_params["session"], safe="")
        if len(base) > MAX_BASE_LENGTH or not re.fullmatch(r"https?://[!-~]+/", base):
            raise HTTPException(
                400, f"expected `base` to be an http(s) URL of up to {MAX_BASE_LENGTH} characters, ending in /"
            )
        if len(session) > MAX_CODE_LENGTH:
            raise HTTPException(400, f"expected a session ID of up to {MAX_CODE_LENGTH} characters")
        return await _qr_code(f"{base}join/{session}").respond(request)

    return endpoint


@lru_cache(256)
def _qr_code(url: str) -> _Document:
    image = io.BytesIO()
    # Any mask scans. Searching for the best would hold the event loop many times as long.
    segno.make_qr(url, error="m", mask=2).save(image, kind="svg", light="#fff", border=3, omitsize=True)
    return _Document(image.getvalue(), "image/svg+xml")


def language_of(request: Request, remembered: str = "") -> str:
    """`?lang=`, or else `remembered`, or else the first that we have of the browser's, which it lists best first."""
    wishes = [request.query_params.get("lang", ""), remembered, *request.headers.get("accept-language", "").split(",")]
    codes = (re.split("[-;]", wish.strip().lower())[0] for wish in wishes)
    return next((code for code in codes if code in LANGUAGES), "en")


@cache
def _translation(language: str, *, for_console: bool) -> dict[str, str]:
    """Each page carries its strings, so the console's own stay off the phones."""
    strings: dict[str, str] = json.loads((TRANSLATIONS / f"{language}.json").read_bytes())
    return {key: text for key, text in strings.items() if for_console or not key.startswith("console.")}
