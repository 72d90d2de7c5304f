"""The archive as a source of related stories."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_cli.backends import open_index, open_store, store_location
from sidecue_cli.goals import wants
from sidecue_cli.terminal import warn
from sidecue_core.errors import SidecueError

if TYPE_CHECKING:
    from sidecue_generator.coverage import Coverage


@contextmanager
def open_coverage(args: argparse.Namespace) -> Iterator[Coverage | None]:
    """None if related stories are not wanted, or there is no archive. Nothing of the archive is imported then."""
    asked = "related" in wants(args)
    with ExitStack() as stack:
        coverage = None
        if asked or "everything" in wants(args) or (args.want is None and args.query is None):
            try:
                coverage = _open(args, stack)
            except SidecueError as error:
                if asked:
                    raise
                warn(f"no related stories: {error}")
        if asked and coverage is None:
            warn("no related stories: the archive is empty. Fill it with `sidecue crawl` and `sidecue worker`")
        yield coverage


def _open(args: argparse.Namespace, stack: ExitStack) -> Coverage | None:
    location = store_location(args)
    if isinstance(location, Path) and not location.exists():
        return None
    from sidecue_generator.coverage import Coverage

    store = stack.enter_context(open_store(args))
    return Coverage(store, stack.enter_context(open_index(args)), tuple(args.own_url)) if store.size() else None
