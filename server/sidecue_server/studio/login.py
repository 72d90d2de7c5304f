"""Signing in, with the operator's key or as a member of the team, and the guard on the routes behind that.

The cookie is signed with a secret in the data folder, so it tells nothing about the key, and every process accepts
it. The signature also covers the key, so a new key signs everyone out. Signing in writes nothing, so it works on a
full disk.
"""

import asyncio
import hmac
import re
import secrets
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from starlette.requests import Request
from starlette.responses import Response

from sidecue_core.errors import SidecueError, Unavailable
from sidecue_server.api import Operation, extension_of
from sidecue_server.bodies import MAX_JSON_BYTES, json_response, read_body
from sidecue_server.extension import Extension
from sidecue_server.live import Broker, Hub, RefusedError, Tasks, UnavailableError
from sidecue_server.site import ApiError, address_of, bearer, refusal_of, site_of
from sidecue_server.studio.accounts import OPERATOR, Account, Accounts, Role, name_key
from sidecue_server.studio.passwords import Passwords
from sidecue_server.studio.rendering import path_of, redirect, render
from sidecue_server.studio.strings import _

COOKIE = "sidecue_operator"
DEVICE_COOKIE = "sidecue_device"
TOKEN_HEADER = "X-CSRF-Token"
LOGIN_SECONDS = 12 * 3600
DEVICE_SECONDS = 365 * 24 * 3600
FORM = "application/x-www-form-urlencoded"

Handler = Callable[[Request], Awaitable[Response]]

_OWN_PAGE = re.compile(r"[a-z]+(/[\w%-]+)*(\?[!-~]*)?", re.ASCII)


@dataclass(frozen=True)
class Login:
    """`token` guards against forged requests. A program that sends the operator's key needs none."""

    account: Account
    token: str = ""
    nonce: str = ""
    expires: int = 0

    @property
    def name(self) -> str:
        return self.account.name


class Logins:
    def __init__(self, accounts: Accounts) -> None:
        self.accounts = accounts
        self.passwords = Passwords(accounts)
        self._counted = deque[int](maxlen=1000)

    async def of(self, request: Request) -> Login | None:
        """A cookie that this server did not sign counts as a wrong key: once, since a stale tab keeps sending it."""
        if not (cookie := request.cookies.get(COOKIE)):
            return None
        if not (signed := self._verified(request, "login", cookie)):
            if hash(cookie) not in self._counted:
                self._counted.append(hash(cookie))
                site_of(request).is_operator(request, f"cookie {cookie}")
            return None
        _version, expires, nonce, id = signed.split(".")
        if int(expires) <= time.time() or not (account := await asyncio.to_thread(self.accounts.of_login, id, nonce)):
            return None
        return Login(account, self._sign(request, "token", signed), nonce, int(expires))

    def begin(self, request: Request, response: Response, account: Account) -> None:
        """Give a response from a page at the server's root the cookies of a new login."""
        login = f"2.{int(time.time()) + LOGIN_SECONDS}.{secrets.token_hex(16)}.{account.id}"
        _set_cookie(request, response, COOKIE, f"{login}.{self._sign(request, 'login', login)}", LOGIN_SECONDS)
        if account.name:
            device = secrets.token_hex(8)
            signature = self._sign(request, f"device of {name_key(account.name)}", device)
            _set_cookie(request, response, DEVICE_COOKIE, f"{device}.{signature}", DEVICE_SECONDS)

    async def check_password(self, request: Request, name: str, password: str) -> Account | None:
        device = self._verified(request, f"device of {name_key(name)}", request.cookies.get(DEVICE_COOKIE, ""))
        return await self.passwords.check(name, password, address_of(request), device)

    async def revoke_keys(self, broker: Broker) -> None:
        """End the host keys of accounts that were removed or got a new password.

        The broker is asked each time, since it may have gone back to an older copy of its data.
        """
        with suppress(Unavailable, UnavailableError):
            ended = await asyncio.to_thread(self.accounts.former_ids)
            if ended and not await broker.revoked(ended[-1:]):
                await broker.revoke(ended)

    def _verified(self, request: Request, purpose: str, cookie: str) -> str | None:
        text, _dot, signature = cookie.rpartition(".")
        return text if hmac.compare_digest(signature.encode(), self._sign(request, purpose, text).encode()) else None

    def _sign(self, request: Request, purpose: str, text: str) -> str:
        message = f"{site_of(request).settings.operator_key}\n{purpose}\n{text}"
        return hmac.digest(self.accounts.secret, message.encode(), "sha256").hex()


def logins_of(request: Request) -> Logins:
    logins: Logins = request.app.state.logins
    return logins


def operator_only(handler: Handler, role: Role = "editor") -> Handler:
    """Needs the operator's key as a bearer token, or a login with at least this role.

    For anything but reading, a login needs its token too: in `X-CSRF-Token`, or in a form's field `csrf`. The handler
    finds `request.state.login`, and a form's fields in `request.state.form`. A browser that asked for a page gets
    refusals as pages.
    """

    @wraps(handler)
    async def guarded(request: Request) -> Response:
        wants_page = "text/html" in request.headers.get("accept", "")
        login = await logins_of(request).of(request)
        if not login and bearer(request):
            site_of(request).require_operator(request)
            login = Login(OPERATOR)
        if not login:
            if not wants_page:
                raise ApiError(403, "signed_out", _("you are signed out"))
            asked = path_of(request) + (f"?{request.url.query}" if request.url.query else "")
            return redirect(request, "login" + (f"?{urlencode({'next': asked})}" if request.method == "GET" else ""))
        request.state.login = login
        try:
            await _admit(request, login, role)
            response = await handler(request)
        except (ApiError, RefusedError, SidecueError) as error:
            status, code, message = refusal_of(error)
            if wants_page:
                response = render(request, "studio/problem.html", status, message=message)
            else:
                response = json_response({"code": code, "message": message}, status)
        # On a refusal too: that is how a tab learns of a login made in another. No other site can read it.
        response.headers[TOKEN_HEADER] = login.token
        return response

    return guarded


async def _admit(request: Request, login: Login, role: Role) -> None:
    if request.method not in ("GET", "HEAD"):
        request.state.form = await _form(request)
        sent = request.headers.get(TOKEN_HEADER) or request.state.form.get("csrf", "")
        if login.token and not hmac.compare_digest(sent.encode(), login.token.encode()):
            raise ApiError(403, "bad_token", _("this page is from an earlier login; reload it and try again"))
    if not login.account.may(role):
        raise ApiError(403, "forbidden", _("your role does not allow this; ask an admin"))


async def login_page(request: Request) -> Response:
    return _onward(request) if await logins_of(request).of(request) else await _ask(request)


async def sign_in(request: Request) -> Response:
    form, logins, account = await _form(request), logins_of(request), None
    try:
        if "name" in form:
            account = await logins.check_password(request, form["name"], form.get("password", ""))
            problem = _("the name or the password is wrong")
        else:
            problem = _("that is not the operator’s key")
            site_of(request).require_operator(request, form.get("key", "").strip())
            account = OPERATOR
    except ApiError as error:
        if error.status == 429:
            return await _ask(request, 429, error.message, form.get("name"))
    if not account:
        return await _ask(request, 403, problem, form.get("name"))
    response = _onward(request)
    logins.begin(request, response, account)
    return response


async def sign_out(request: Request) -> Response:
    login: Login = request.state.login
    with suppress(Unavailable):  # On a full disk the browser still forgets the cookie.
        await asyncio.to_thread(logins_of(request).accounts.end_login, login.nonce, login.expires)
    response = redirect(request, "login")
    _set_cookie(request, response, COOKIE, "", 0)
    return response


async def _ask(request: Request, status: int = 200, problem: str = "", name: str | None = None) -> Response:
    has_team = bool(await asyncio.to_thread(logins_of(request).accounts.listed))
    by_key = name is None if problem else not has_team
    return render(request, "studio/login.html", status, problem=problem, has_team=has_team, by_key=by_key, name=name)


def _onward(request: Request) -> Response:
    asked = request.query_params.get("next", "")
    return redirect(request, asked if _OWN_PAGE.fullmatch(asked) else "studio")


def _set_cookie(request: Request, response: Response, name: str, value: str, seconds: int) -> None:
    # Without a path, a cookie belongs to the folder of the page that set it: the server's root, with any prefix.
    secure = request.url.scheme == "https"
    response.set_cookie(name, value, seconds, path=None, secure=secure, httponly=True, samesite="lax")


async def _form(request: Request) -> dict[str, str]:
    if not request.headers.get("content-type", "").startswith(FORM):
        return {}
    body = (await read_body(request, MAX_JSON_BYTES)).decode(errors="replace")
    return dict(parse_qsl(body, keep_blank_values=True))


def login_extension(data: Path) -> Extension:
    """`/login` and `/logout`, and the accounts that `operator_only` needs."""
    accounts = Accounts(data)
    logins = Logins(accounts)

    @asynccontextmanager
    async def lifespan(hub: Hub) -> AsyncIterator[None]:
        with closing(accounts):
            await logins.revoke_keys(hub.broker)
            watching = Tasks()
            watching.spawn(watch(hub.broker))
            try:
                yield
            finally:
                await watching.finish(0)

    async def watch(broker: Broker) -> None:
        while True:  # `sidecue accounts` changes the team from another process.
            await asyncio.sleep(1)
            await logins.revoke_keys(broker)

    by_what = "Sign in, with the field `key` or the fields `name` and `password`"
    operations = [
        Operation("GET", "/login", login_page, None, "The studio's sign-in page", "text/html", query=["next"]),
        Operation("POST", "/login", sign_in, None, by_what, body=FORM, status=303, query=["next"]),
        Operation("POST", "/logout", operator_only(sign_out, "host"), "login", "End the cookie's login", status=303),
    ]
    return replace(extension_of(operations), lifespan=lifespan, state={"logins": logins})
