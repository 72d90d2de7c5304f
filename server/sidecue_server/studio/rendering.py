"""Pages behind the login, in the reader's language. Their links are relative, so they work under any prefix."""

from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from sidecue_server.pages import VIDEO_POLICY, Pages, language_of
from sidecue_server.site import site_of
from sidecue_server.studio.accounts import Role
from sidecue_server.studio.strings import _, catalogue, wording

LANGUAGE_COOKIE = "sidecue_language"
SECTIONS: dict[str, tuple[str, Role]] = {
    "studio": (_("Shows"), "host"),
    "studio/sessions": (_("Sessions"), "host"),
    "studio/series": (_("Series"), "host"),
    "studio/corrections": (_("Corrections"), "editor"),
    "desk": (_("Desk"), "editor"),
    "studio/team": (_("Team"), "admin"),
    "studio/setup": (_("Setup"), "admin"),
}

_pages = cache(Pages)


def render(request: Request, template: str, status: int = 200, /, **context: object) -> Response:
    """A template that extends `studio/base.html`.

    It also gets `root`, `here` (the path from the root), `csrf`, `me` (the account) and `_` (to translate).
    """
    settings, here, login = site_of(request).settings, path_of(request), getattr(request.state, "login", None)
    is_translated = template.startswith("studio/")
    language = language_of(request, request.cookies.get(LANGUAGE_COOKIE, "")) if is_translated else "en"
    served = {getattr(route, "path", None) for route in request.app.routes}
    sections = {
        path: name
        for path, (name, role) in SECTIONS.items()
        if f"/{path}" in served and login and login.account.may(role)
    }
    page = _pages(settings.theme, settings.public_url).render(
        template,
        _root(request),
        language,
        csrf=login.token if login else "",
        me=login and login.account,
        here=here,
        sections=sections,
        section=max((path for path in sections if here.startswith(path)), key=len, default=None),
        is_translated=is_translated,
        catalogue=catalogue(language),
        **wording(language),
        **context,
    )
    return HTMLResponse(page, status, {"Content-Security-Policy": VIDEO_POLICY})


def redirect(request: Request, path: str) -> Response:
    """To a path from the server's root."""
    return RedirectResponse(_root(request) + path, 303)


def path_of(request: Request) -> str:
    """From the server's root, with no slash before it."""
    return str(request.scope["path"].removeprefix(request.scope.get("root_path", ""))[1:])


def _root(request: Request) -> str:
    return "../" * path_of(request).count("/") or "./"
