"""The page on which an admin chooses what `sidecue setup` does, and the offer of it at the first visit."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response

from sidecue import setup
from sidecue_core.errors import OptionError
from sidecue_server.bodies import json_response
from sidecue_server.site import ApiError
from sidecue_server.studio.context import PAGE, Endpoint, Studio
from sidecue_server.studio.login import FORM
from sidecue_server.studio.records import Job
from sidecue_server.studio.rendering import redirect, render
from sidecue_server.studio.strings import _

_REFUSALS = {
    "contact": _("write the contact as an e-mail address or a site’s address"),
    "llm": _("write the server’s address in full, such as http://127.0.0.1:11434/v1"),
    "llm_model": _("give the address of the server that has this model"),
}


def first_offer(studio: Studio, request: Request) -> setup.Offer | None:
    """Only an admin can consent, and a server whose flags say what to use is not asked about. It blocks."""
    return setup.offer(studio.data) if request.state.login.account.may("admin") and not studio.flagged else None


async def setup_page(studio: Studio, request: Request) -> Response:
    def page() -> Response:
        job, choices = studio.fetching.job(), setup.read_choices(studio.data) or setup.Choices()
        state = {"job": job, "choices": choices, "flagged": studio.flagged, "is_saved": "saved" in request.query_params}
        return render(request, "studio/setup.html", offer=setup.describe(studio.data), **state)

    return await asyncio.to_thread(page)


async def save_setup(studio: Studio, request: Request) -> Response:
    form = request.state.form
    contact, llm, model = (form.get(name, "").strip() or None for name in ("contact", "llm", "llm_model"))
    choices = setup.Choices(models="models" in form, online="online" in form, contact=contact, llm=llm, llm_model=model)
    try:
        await asyncio.to_thread(studio.fetching.choose, choices)
    except OptionError as error:
        raise ApiError(400, "bad_request", _REFUSALS.get(error.option, str(error))) from error
    return redirect(request, "studio/setup?saved")


async def decline_setup(studio: Studio, request: Request) -> Response:
    """A page that was left open does not undo what was chosen since."""
    if await asyncio.to_thread(setup.offer, studio.data):
        await asyncio.to_thread(studio.fetching.choose, setup.Choices())
    return redirect(request, "studio")


async def setup_progress(studio: Studio, request: Request) -> Response:
    return json_response(await asyncio.to_thread(studio.fetching.job))


ROUTES = [
    Endpoint("GET", "/setup", setup_page, "admin", "The choices of `sidecue setup`", PAGE, query=["saved"]),
    Endpoint("POST", "/setup", save_setup, "admin", "Save them, and download what they need", None, FORM, 303),
    Endpoint("POST", "/setup/decline", decline_setup, "admin", "Say no to the first offer", status=303),
    Endpoint("GET", "/setup/progress", setup_progress, "admin", "How the models' download is going", Job),
]
