"""From flags and environment variables to the library's options, and from an option's name back to them."""

import argparse
import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sidecue import options, workspace
from sidecue_cli.terminal import VARIABLES, say, warn

if TYPE_CHECKING:
    from sidecue_analysis.knowledge import Knowledge


def data_folder(args: argparse.Namespace) -> Path:
    """The data folder, made if need be."""
    return workspace.data_folder(args.data or os.environ.get("SIDECUE_DATA"))


def options_of(args: argparse.Namespace) -> dict[str, Any]:
    """A flag wins over a variable. Only a command that has `--online` uses the servers that were chosen at setup."""
    found = {name: value for name, variable in VARIABLES.items() if (value := os.environ.get(variable, "").strip())}
    flags = {name: given for name in options.NAMES if (given := getattr(args, name, None)) not in (None, "")}
    return {"remembered": hasattr(args, "online"), **found, **flags, "data": data_folder(args)}


def show_progress(progress: workspace.Progress) -> None:
    if progress.note:
        say(progress.note)


def workspace_of(args: argparse.Namespace) -> workspace.Workspace:
    return workspace.Workspace(options_of(args), warn, show_progress)


def open_knowledge(args: argparse.Namespace) -> "closing[Knowledge]":
    """The knowledge that the flags describe. A command without those flags gets the data folder's."""
    return closing(workspace_of(args).knowledge())
