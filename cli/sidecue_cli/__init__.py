"""The `sidecue` command."""

from sidecue_cli.app import main

__all__ = ["main"]
