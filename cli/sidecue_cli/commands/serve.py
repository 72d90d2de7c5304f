"""Run the server for shows and their audiences."""

from __future__ import annotations

import argparse
import os
import secrets
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sidecue_cli import serving
from sidecue_cli.settings import data_folder
from sidecue_cli.studio import add_studio_arguments
from sidecue_cli.values import number
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    import socket

    from sidecue_server import Settings
    from sidecue_server.site import Site

MAX_WORKERS = 256


def configure(parser: argparse.ArgumentParser) -> None:
    serving.add_server_arguments(parser)
    add = parser.add_argument_group("operation").add_argument
    days = number(float, 0.00001, 36_500)
    add("--broker", metavar="URL", help="keep sessions on Valkey or Redis, as redis://host:6379")
    add("--accept-data-loss", action="store_true", help="use a broker that may lose shows and answers")
    add("--workers", metavar="N", type=number(int, 1, MAX_WORKERS), default=1, help="processes, with --broker")
    add("--trusted-proxies", metavar="LIST", default=serving.LOOPBACK, help="whose X-Forwarded-For to believe")
    add("--heartbeat", metavar="SECONDS", type=number(float, 0.5, 3600), default=20, help="between pings (default: 20)")
    add("--idle-days", metavar="DAYS", type=days, default=7, help="end a session unused for so long (default: 7)")
    add("--retention-days", metavar="DAYS", type=days, default=30, help="then delete its data (default: 30)")
    add("--log-level", choices=["debug", "info", "warning", "error"], default="info", help="(default: info)")
    add_studio_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from sidecue_server.live import Lifetimes
    from sidecue_server.monitoring import log_as_json
    from sidecue_server.workers import listen, supervise

    args.broker = args.broker or os.environ.get("SIDECUE_BROKER", "").strip() or None
    if args.workers > 1 and not args.broker:
        raise SidecueError(
            "give --broker redis://host:6379 too: processes share sessions through it", place="--workers"
        )
    listeners = listen(
        serving.listen_host(args), serving.DEFAULT_PORT if args.port is None else args.port, args.workers
    )
    lifetimes = Lifetimes(args.heartbeat, args.idle_days, args.retention_days)
    settings = replace(serving.server_settings(args, listeners[0].getsockname()[1]), lifetimes=lifetimes)
    if args.workers == 1:
        serve(args, settings, listeners[0], 0)
    else:
        log_as_json(args.log_level)
        supervise(partial(serve, args, replace(settings, group=secrets.token_hex(8))), listeners)
    return 0


def serve(args: argparse.Namespace, settings: Settings, listener: socket.socket, worker: int) -> None:
    from sidecue_cli.extensions import extensions
    from sidecue_server import create_app, runner
    from sidecue_server.monitoring import log_as_json

    async def announce(site: Site) -> None:
        print(f"Sidecue is serving {settings.public_url or serving.local_url(args, listener.getsockname()[1])}")
        in_file = not os.environ.get("SIDECUE_OPERATOR_KEY", "").strip()
        place = data_folder(args) / "operator.key" if in_file else "SIDECUE_OPERATOR_KEY"
        print(f"The operator's key is in {place}\nIt opens the studio, at /studio", flush=True)

    args.worker = worker
    log_as_json(args.log_level)
    parts = extensions(args)
    app = create_app(settings, serving.open_broker(args, args.broker, args.accept_data_loss), parts)
    runner.run(app, listener, args.trusted_proxies, None if worker else announce)
