"""Generate the studio's shows, for a server that was started with --no-studio-worker."""

import argparse
import signal
import threading

from sidecue_cli.settings import data_folder
from sidecue_cli.studio import add_worker_arguments, worker_options
from sidecue_cli.terminal import say, warn


def configure(parser: argparse.ArgumentParser) -> None:
    add_worker_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from sidecue_server.studio.worker import work

    options, stop = worker_options(args), threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    say(f"Waiting for shows in {data_folder(args)}. The studio itself is at /studio under `sidecue serve`.")
    work(data_folder(args), options, stop, warn)
    return 0
