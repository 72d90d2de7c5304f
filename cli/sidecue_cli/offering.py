"""The questions of `sidecue setup`, which the first `generate` or `play` at a terminal asks too."""

import argparse
import os
import sys
import textwrap
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from sidecue import setup, values
from sidecue.choices import Choices
from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError


def at_terminal() -> bool:
    """Whether a person can answer. With anything redirected, in the background or in CI, it is a script."""
    if os.environ.get("CI") or not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        return False
    if sys.platform != "win32":
        with suppress(OSError):
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return True


def offer_once(args: argparse.Namespace) -> None:
    """Someone whose flags already say what to use is not asked."""
    decided = args.quick or args.llm or args.models is not None or args.online is not None
    if decided or not at_terminal() or not args.input.is_file() or not setup.offer(data := data_folder(args)):
        return
    say("Sidecue can make better cues with any of three additions. It asks this once, and no is a fine answer.")
    try:
        setup.set_up(data, ask(data, Choices()), say)
    except SidecueError as error:
        warn(f"{error}. Going on without that")
    say("\nTo change these choices, run: sidecue setup\n")


def ask(data: Path, before: Choices) -> Choices:
    """Enter keeps what was chosen before, which at first is no."""
    offer = setup.describe(data)
    explain(offer, "models")
    if offer.missing_extra:
        say(f"{offer.missing_extra}\nThen run: sidecue setup")
    models = not offer.missing_extra and _yes("Use the local models?", before.models)
    explain(offer, "online")
    online, contact = _yes("Look names up in Wikipedia?", before.online), before.contact
    if online:
        contact = _text("Wikimedia asks for an e-mail address or site, which is sent too", contact, values.contact)
    explain(offer, "llm")
    llm = _text("Its URL, such as http://127.0.0.1:11434/v1", before.llm, values.url)
    model = before.llm_model if llm == before.llm else None
    model = llm and _text("The model to ask for there, or none for the server's first", model, str)
    return Choices(models=models, online=online, contact=contact, llm=llm, llm_model=model)


def explain(offer: setup.Offer, part: str) -> None:
    say("\n" + textwrap.fill(offer.texts[part], 100))
    if part == "models":
        for model in offer.models:
            say(f"  {model.source} ({model.licence}, {model.download_mb:,} MB)\n    {model.purpose}")


def _yes(question: str, default: bool) -> bool:
    while (typed := _read(f"{question} [{'Y/n' if default else 'y/N'}] ").lower()) not in ("", "y", "yes", "n", "no"):
        say("Please answer y or n.")
    return typed.startswith("y") if typed else default


def _text(question: str, default: str | None, read: Callable[[str], str]) -> str | None:
    while typed := _read(f"{question} [{default or 'none'}]: "):
        try:
            return None if typed.lower() in ("none", "no", "n") else read(typed)
        except ValueError as error:
            say(f"Please try again: {error}.")
    return default


def _read(prompt: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        raise SidecueError("the questions were not answered, so nothing is set up") from None
