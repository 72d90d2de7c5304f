"""Serves one show to one laptop and its phones, for `play` and `demo`."""

from __future__ import annotations

import argparse
import contextlib
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_cli import serving, values
from sidecue_cli.terminal import printable, say, warn
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    import socket

    from starlette.requests import Request
    from starlette.responses import Response

    from sidecue_analysis.transcript import Caption
    from sidecue_core.cues import Cue
    from sidecue_server import Broker
    from sidecue_server.live import Options
    from sidecue_server.site import Site


@dataclass(frozen=True)
class Programme:
    title: str
    cues: list[Cue]
    captions: list[Caption]
    media: Path | None
    duration: float | None


def add_playing_arguments(parser: argparse.ArgumentParser) -> None:
    serving.add_server_arguments(parser)
    add = parser.add_argument_group("session").add_argument
    add("--no-browser", action="store_true", help="print the player's address without opening it")
    add("--speed-points", action="store_true", help="a faster right answer scores more")
    add("--nicknames", action="store_true", help="viewers get generated names, and cannot choose their own")
    add("--delay", metavar="SECONDS", type=values.number(float, 0, 300), default=0, help="match a broadcast's lag")
    add(
        "--max-lag",
        metavar="SECONDS",
        type=values.number(float, 0, 120),
        default=0,
        help="let each phone match its TV",
    )
    add("--keep-guesses", action="store_true", help="with --max-lag, still ask guesses first, for no points")
    add("--pause-for-questions", action="store_true", help="pause the video while each question runs")
    add("--projector", action="store_true", help="show questions on the first screen, for a room without phones")
    add("--clip", nargs=2, metavar=("START", "END"), type=values.offset, help="play only this part, as in 1:00 2:30")


class Stage:
    """Checks the flags and takes the port when it is made, so that a mistake shows before cues are generated."""

    def __init__(self, args: argparse.Namespace) -> None:
        self._args = args
        self._options = _options(args)
        self._listener = _listen(args)
        self._settings = serving.server_settings(args, self._listener.getsockname()[1])
        self._player = ""

    def play(self, programme: Programme) -> None:
        from starlette.routing import Route

        from sidecue_server import Extension, create_app, runner
        from sidecue_server.monitoring import log_as_json

        length = programme.duration or max((part.end for part in programme.captions or programme.cues), default=0)
        if self._options.clip and self._options.clip[0] >= length:
            raise SidecueError(f"the clip starts after the show's end, at {length:g} s", place="--clip")
        log_as_json("warning")
        front_door = Extension([Route("/", self._front_door)])
        with contextlib.ExitStack() as stack:
            app = create_app(self._settings, self._broker(stack), [front_door])
            runner.run(app, self._listener, serving.LOOPBACK, lambda site: self._open(site, programme, length))

    def _broker(self, stack: contextlib.ExitStack) -> Broker:
        import tempfile

        from sidecue_server.live.sqlite import InUseError

        try:
            return serving.open_broker(self._args)
        except InUseError:
            warn("another Sidecue server uses the data folder, so this session's results will not be kept")
            return serving.open_broker(argparse.Namespace(data=stack.enter_context(tempfile.TemporaryDirectory())))

    async def _open(self, site: Site, programme: Programme, length: float) -> None:
        from sidecue_analysis.subtitles import as_webvtt
        from sidecue_server.live import UnavailableError

        try:
            show = await site.hub.shows.add(
                programme.cues,
                title=programme.title,
                media=programme.media and programme.media.resolve(),
                captions=as_webvtt(programme.captions) if programme.captions else None,
                duration=length if programme.media else max([length, *(cue.end for cue in programme.cues)]),
                temporary=True,
            )
            record, key = await site.hub.start_session(show.id, None, self._options)
        except UnavailableError as error:
            raise SidecueError(f"the show cannot be stored in the data folder: {error.__cause__}") from error
        site.fingerprints.prepare(show)
        here = serving.local_url(self._args, self._listener.getsockname()[1])
        self._player = f"player/{record.code}{'' if self._options.projector else '?phone=1'}#key={key}"
        print(printable(f"Player:  {here}{self._player}\nConsole: {here}console/{record.code}#key={key}"))
        print(f"Phones:  {self._settings.public_url or here}join/{record.code}", flush=True)
        say("Press Ctrl+C to stop." + ("" if self._settings.public_url else " For real phones, start with --lan."))
        if not self._args.no_browser and sys.stdout.isatty():
            _open_browser(here + self._player)

    async def _front_door(self, request: Request) -> Response:
        """The player for a browser on this machine. For anyone else, the form that asks for the code."""
        from starlette.responses import RedirectResponse

        own = ("127.0.0.1", "::1", "localhost")
        proxied = self._args.public_url or any("forwarded" in name for name in request.headers)
        if not proxied and request.client and request.client.host in own and request.url.hostname in own:
            return RedirectResponse(self._player, 303)
        home = next(route for route in request.app.routes if route.name == "home.html")
        response: Response = await home.endpoint(request)
        return response


def _options(args: argparse.Namespace) -> Options:
    from sidecue_server.live import Options

    if args.clip and not 0 <= args.clip[0] < args.clip[1]:
        raise SidecueError("expected a start, then a later end", place="--clip")
    if args.max_lag and args.speed_points:
        raise SidecueError("cannot go with --speed-points, since a false lag would buy time", place="--max-lag")
    return Options(
        speed_points=args.speed_points,
        nicknames=args.nicknames,
        delay=args.delay,
        max_lag=args.max_lag,
        ask_afterwards=not args.keep_guesses,
        pause_for_questions=args.pause_for_questions,
        projector=args.projector,
        clip=tuple(args.clip) if args.clip else None,
    )


def _listen(args: argparse.Namespace) -> socket.socket:
    from sidecue_server.workers import listen

    if args.port is None:
        with contextlib.suppress(SidecueError):
            return listen(serving.listen_host(args), serving.DEFAULT_PORT)[0]
    return listen(serving.listen_host(args), args.port or 0)[0]


def _open_browser(url: str) -> None:
    import threading
    import webbrowser

    # Without a display, `webbrowser` would start a text browser in this terminal.
    if sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
