"""Choose what later runs use: local models, Wikipedia, and a language-model server.

At a terminal it asks. With any flag it asks nothing, and keeps the choices that no flag changes.
"""

import argparse

from sidecue_cli.settings import data_folder
from sidecue_cli.terminal import printable, say

_FLAGS = ("models", "online", "contact", "llm", "llm_model")


def configure(parser: argparse.ArgumentParser) -> None:
    add, on_or_off = parser.add_argument, argparse.BooleanOptionalAction
    add("--models", action=on_or_off, help="download the text models from huggingface.co, and use them")
    add("--online", action=on_or_off, help="send the names in shows to Wikipedia and Wikidata, for their cards")
    add("--contact", metavar="ADDRESS", help="your e-mail address or site, which Wikimedia asks of its clients")
    add("--llm", metavar="URL", help="send passages of shows to this OpenAI-compatible server, or to none")
    add("--llm-model", metavar="NAME", help="the model to ask for there (default: the server's first)")


def run(args: argparse.Namespace) -> int:
    from msgspec.structs import replace

    from sidecue import setup
    from sidecue_cli import offering

    data = data_folder(args)
    choices = setup.read_choices(data) or setup.Choices()
    if given := {name: value for name in _FLAGS if (value := getattr(args, name)) is not None}:
        if given.get("llm", choices.llm) != choices.llm:
            given.setdefault("llm_model", None)
        for part in ("models", "online", "llm"):
            if given.get(part, "none") not in (False, "none"):
                offering.explain(setup.describe(data), part)
        choices = setup.set_up(data, replace(choices, **given), say)
    elif offering.at_terminal():
        choices = setup.set_up(data, offering.ask(data, choices), say)
    else:
        say("Nothing is changed: run this at a terminal, or give --models, --online or --llm URL.")
    server = " ".join(filter(None, [choices.llm, choices.llm_model])) or "none"
    lines = [
        f"Local models:   {'on' if choices.models else 'off'}",
        f"Wikipedia:      {'on' if choices.online else 'off'}",
        f"Language model: {server}",
    ]
    print(printable("\n".join(lines)))
    return 0
