"""An object that lives in a process of its own, so that a call to it can be killed and cannot hold our GIL."""

import faulthandler
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Generic, TypeVar, cast

from sidecue_core.errors import SidecueError, Warn
from sidecue_core.processes import when_parent_ends

START_SECONDS = 120
_TICK_SECONDS = 0.1

Served = TypeVar("Served")
Result = TypeVar("Result")


class CallFailed(SidecueError):
    """The call raised something unforeseen, took too long, or its process died."""


class _Recorder:
    """Stands in for the object. Calling a method on it gives that method's name and arguments."""

    def __getattr__(self, method: str) -> Callable[..., object]:
        return lambda *arguments: (method, arguments)


class Child(Generic[Served]):
    """`make` builds the object there, given a way to send us warnings. Both it and all arguments must pickle.

    The process starts at the first call, and again after it was killed. One thread at a time may call.
    """

    def __init__(self, make: Callable[[Warn], Served], warn: Warn) -> None:
        self._make, self._warn = make, warn
        self._running: tuple[BaseProcess, Connection] | None = None

    def start(self) -> Connection:
        if self._running and not self._running[0].is_alive():
            self.close()
        if self._running is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(self._make, theirs), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
            try:
                self._exchange(ours, None, START_SECONDS, lambda: None)
            except SidecueError:
                self.close()
                raise
        return self._running[1]

    def call(self, ask: Callable[[Served], Result], seconds: float, tick: Callable[[], None] = lambda: None) -> Result:
        """`ask` is one call of a method, such as `lambda runner: runner.queues()`, and is carried out in the child.

        `tick` is called ten times a second meanwhile. If it raises, the call is killed.
        """
        request = ask(cast(Served, _Recorder())), seconds
        return cast(Result, self._exchange(self.start(), request, seconds, tick))

    def _exchange(self, pipe: Connection, request: object, seconds: float, tick: Callable[[], None]) -> Any:
        deadline = time.monotonic() + seconds
        try:
            if request:
                pipe.send(request)
            while True:
                if pipe.poll(_TICK_SECONDS):
                    kind, value = pipe.recv()
                    if kind != "warning":
                        break
                    self._warn(value)
                if time.monotonic() > deadline:
                    raise CallFailed(f"killed at the time limit of {seconds:g} s")
                tick()
        except (EOFError, OSError) as error:
            raise CallFailed(f"its process ended with code {self.close()}") from error
        except BaseException:
            self.close()
            raise
        if kind == "result":
            return value
        raise SidecueError(value) if kind == "refusal" else CallFailed(value)

    def close(self) -> int | None:
        """End the process, and return its exit code."""
        running, self._running = self._running, None
        if running is None:
            return None
        process, pipe = running
        process.kill()
        process.join()
        pipe.close()
        return process.exitcode


def _serve(make: Callable[[Warn], object], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(2, 1)  # What an analyser prints is no result of the command.
    when_parent_ends(lambda: os._exit(1))
    sending = threading.Lock()

    def send(kind: str, value: object) -> None:
        with sending:
            pipe.send((kind, value))

    def report(error: Exception) -> None:
        if isinstance(error, SidecueError):
            send("refusal", str(error))
        else:
            send("crash", f"{type(error).__name__}: {error}")

    try:
        served = make(lambda message: send("warning", message))
    except Exception as error:
        return report(error)
    send("result", None)
    while True:
        try:
            (method, arguments), seconds = pipe.recv()
        except (EOFError, OSError):
            return None
        # This watchdog needs no GIL, so it ends even a call that hangs in C after the parent was killed.
        faulthandler.dump_traceback_later(seconds + 30, exit=True)
        try:
            send("result", getattr(served, method)(*arguments))
        except Exception as error:
            report(error)
        faulthandler.cancel_dump_traceback_later()
