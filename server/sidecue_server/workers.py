"""Several server processes on one port."""

import contextlib
import logging
import multiprocessing
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from sidecue_core.errors import SidecueError
from sidecue_core.processes import when_parent_ends
from sidecue_server.runner import BACKLOG

STOPPING_SECONDS = 20

Work = Callable[[socket.socket, int], None]
"""Serves on a socket, as the worker with this number. It must be picklable."""

log = logging.getLogger("sidecue")


def listen(host: str, port: int, count: int = 1) -> list[socket.socket]:
    """A listening socket for each worker. Linux shares connections out evenly if each has its own."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)[0]
        first = socket.create_server(address, family=family, backlog=BACKLOG)
        if count == 1 or sys.platform != "linux":
            return [first] * count
        with first:  # Bound without SO_REUSEPORT, it has shown that no other server has the port.
            address = first.getsockname()
        return [socket.create_server(address, family=family, backlog=BACKLOG, reuse_port=True) for _ in range(count)]
    except (OSError, UnicodeError) as error:
        cause = "no such host" if isinstance(error, socket.gaierror | UnicodeError) else os.strerror(error.errno or 0)
        raise SidecueError(f"cannot listen on {host[:100]} port {port}: {cause}") from error


def supervise(work: Work, listeners: list[socket.socket]) -> None:
    """Keep a worker on each socket until SIGINT or SIGTERM. While one is replaced, its connections wait.

    If one of the first workers cannot start, its SidecueError is raised here. A replacement is tried again and again.
    """
    context = multiprocessing.get_context("spawn")
    refusals, refuse = context.Pipe(duplex=False)

    def start(number: int, refuse: Connection | None = None) -> BaseProcess:
        worker = context.Process(target=_work, args=(work, listeners[number], number, refuse))
        worker.start()
        return worker

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    workers: list[BaseProcess] = []
    try:
        with contextlib.suppress(KeyboardInterrupt):
            workers.extend(start(number, refuse) for number in range(len(listeners)))
            while wait([worker.sentinel for worker in workers]):
                if refusals.poll():
                    raise SidecueError(refusals.recv())
                time.sleep(1)
                for number, worker in enumerate(workers):
                    if not worker.is_alive():
                        _log_exit(number, worker.exitcode)
                        workers[number] = start(number)
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            worker.join(STOPPING_SECONDS)
            worker.kill()


def _log_exit(number: int, code: int | None) -> None:
    if code in (0, -signal.SIGTERM):
        log.info("a worker was stopped", extra={"worker": number})
    else:
        log.error("a worker died", extra={"worker": number, "exit_code": code})


def _work(work: Work, listener: socket.socket, number: int, refuse: Connection | None) -> None:
    when_parent_ends(lambda: os.kill(os.getpid(), signal.SIGTERM))
    try:
        with contextlib.suppress(KeyboardInterrupt):
            work(listener, number)
    except SidecueError as error:
        if refuse:
            refuse.send(str(error)[:1000])  # Short enough to be one write, whichever workers fail together.
        else:
            log.error("a worker cannot start", extra={"worker": number, "cause": str(error)})
        sys.exit(2)
