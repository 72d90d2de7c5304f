"""The operator's login, and the pages behind it.

The cookie is signed with the operator's key, so every process accepts it, and a new key signs everyone out.
"""

import hmac
import re
import secrets
import time
from collections.abc import Awaitable, Callable
from functools import cache, wraps
from urllib.parse import parse_qsl, urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from sidecue_core.errors import SidecueError
from sidecue_server.bodies import MAX_JSON_BYTES, read_body
from sidecue_server.live.records import RefusedError
from sidecue_server.pages import VIDEO_POLICY, Pages
from sidecue_server.site import STATUSES, ApiError, site_of

COOKIE = "sidecue_operator"
TOKEN_HEADER = "X-CSRF-Token"
LOGIN_SECONDS = 12 * 3600
SECTIONS = {"studio": "Shows", "studio/sessions": "Sessions", "studio/corrections": "Corrections", "desk": "Desk"}

Handler = Callable[[Request], Awaitable[Response]]

_FORM = "application/x-www-form-urlencoded"
_OWN_PAGE = re.compile(r"[a-z]+(/[\w%-]+)*(\?[!-~]*)?", re.ASCII)
_pages = cache(Pages)


def operator_only(handler: Handler) -> Handler:
    """Needs the login and, for anything but reading, its token: in `X-CSRF-Token`, or in a form's field `csrf`.

    A form's fields are left in `request.state.form`. A browser that asked for a page gets refusals as pages.
    """

    @wraps(handler)
    async def guarded(request: Request) -> Response:
        wants_page = "text/html" in request.headers.get("accept", "")
        if not (token := _token(request)):
            if not wants_page:
                raise ApiError(403, "signed_out", "you are signed out; sign in again")
            asked = _path(request) + (f"?{request.url.query}" if request.url.query else "")
            return redirect(request, "login" + (f"?{urlencode({'next': asked})}" if request.method == "GET" else ""))
        try:
            if request.method not in ("GET", "HEAD"):
                request.state.form = await _form(request)
                sent = request.headers.get(TOKEN_HEADER) or request.state.form.get("csrf", "")
                if not hmac.compare_digest(sent.encode(), token.encode()):
                    raise ApiError(403, "bad_token", "this page is from an earlier login; reload it and try again")
            response = await handler(request)
        except (ApiError, RefusedError, SidecueError) as error:
            if not wants_page:
                raise
            status = error.status if isinstance(error, ApiError) else STATUSES.get(getattr(error, "code", ""), 400)
            response = render(request, "studio/problem.html", status, message=str(error))
        response.headers[TOKEN_HEADER] = token
        return response

    return guarded


def render(request: Request, template: str, status: int = 200, /, **context: object) -> Response:
    """A template that extends `studio/base.html`. It also gets `root`, `csrf` and `here`, the path from the root."""
    settings, here = site_of(request).settings, _path(request)
    served = {getattr(route, "path", None) for route in request.app.routes}
    sections = {path: name for path, name in SECTIONS.items() if f"/{path}" in served}
    section = max((path for path in sections if here.startswith(path)), key=len, default=None)
    shared = {"csrf": _token(request), "here": here, "sections": sections, "section": section}
    page = _pages(settings.theme, settings.public_url).render(template, _root(request), "en", **shared, **context)
    return HTMLResponse(page, status, {"Content-Security-Policy": VIDEO_POLICY})


def redirect(request: Request, path: str) -> Response:
    """To a path from the server's root, under whatever prefix a proxy adds."""
    return RedirectResponse(_root(request) + path, 303)


def host_key(request: Request, session_uid: str) -> str:
    """The key of a session that the studio started. It can be worked out again, and so is stored nowhere."""
    return _sign(request, "host", session_uid)[:32]


async def _sign_in(request: Request) -> Response:
    asked = request.query_params.get("next", "")
    onward = redirect(request, asked if _OWN_PAGE.fullmatch(asked) else "studio")
    if request.method != "POST":
        return onward if _token(request) else render(request, "studio/login.html", problem="")
    key = (await _form(request)).get("key", "").strip()
    try:
        site_of(request).require_operator(request, key)
    except ApiError as error:
        status, problem = (429, error.message) if error.status == 429 else (403, "that is not the operator’s key")
        return render(request, "studio/login.html", status, problem=problem)
    login = f"1.{int(time.time()) + LOGIN_SECONDS}.{secrets.token_hex(16)}"
    _set_cookie(request, onward, f"{login}.{_sign(request, 'login', login)}", LOGIN_SECONDS)
    return onward


async def _sign_out(request: Request) -> Response:
    response = redirect(request, "login")
    _set_cookie(request, response, "", 0)
    return response


def _set_cookie(request: Request, response: Response, value: str, seconds: int) -> None:
    # Without a path, a cookie belongs to the folder of the page that set it: the server's root, with any prefix.
    secure = request.url.scheme == "https"
    response.set_cookie(COOKIE, value, seconds, path=None, secure=secure, httponly=True, samesite="lax")


def _token(request: Request) -> str:
    """The token against forged requests, or nothing unless the operator is signed in."""
    login, _, signature = request.cookies.get(COOKIE, "").rpartition(".")
    if not hmac.compare_digest(signature.encode(), _sign(request, "login", login).encode()):
        return ""
    return _sign(request, "token", login) if int(login.split(".")[1]) > time.time() else ""


def _sign(request: Request, purpose: str, text: str) -> str:
    return hmac.digest(site_of(request).settings.operator_key.encode(), f"{purpose} {text}".encode(), "sha256").hex()


async def _form(request: Request) -> dict[str, str]:
    if not request.headers.get("content-type", "").startswith(_FORM):
        return {}
    return dict(parse_qsl((await read_body(request, MAX_JSON_BYTES)).decode(errors="replace")))


def _path(request: Request) -> str:
    return str(request.scope["path"].removeprefix(request.scope.get("root_path", ""))[1:])


def _root(request: Request) -> str:
    return "../" * _path(request).count("/") or "./"


ROUTES = [
    Route("/login", _sign_in, methods=["GET", "POST"]),
    Route("/logout", operator_only(_sign_out), methods=["POST"]),
]
