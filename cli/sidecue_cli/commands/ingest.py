"""Add subtitles, video, sound, text or UIMA XMI to the archive.

It prints each item's id. `sidecue worker` then analyses them.
"""

import argparse
from pathlib import Path
from typing import Any

from sidecue_cli.backends import index_queue, open_index, open_store
from sidecue_cli.terminal import say, warn
from sidecue_core.errors import SidecueError

_METADATA = {
    "title": ("name", "TEXT", "the title (default: the file's own, or its name)"),
    "date": ("datePublished", "DATE", "when it was published, such as 2015-01-20 or 2015"),
    "language": ("inLanguage", "CODE", "its language (default: detected)"),
    "source": ("publisher", "NAME", "who published it"),
    "genre": ("genre", "NAMES", "its genres, with commas between them"),
    "url": ("url", "URL", "where it can be read or watched"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", metavar="FILE", type=Path, nargs="+")
    add("--subtitles", metavar="FILE", type=Path, help="the video's subtitles (default: a file of its name beside it)")
    add("--glossary", metavar="FILE", type=Path, help="these shows' own people and things, as CSV or XLSX")
    add("--type-system", metavar="FILE", type=Path, action="append", help="XMI's types, besides the file beside it")
    add = parser.add_argument_group("metadata").add_argument
    add("--metadata", metavar="FILE", type=Path, help="a JSON object (default: NAME.info.json beside the file)")
    for flag, (_, metavar, about) in _METADATA.items():
        add(f"--{flag}", metavar=metavar, help=about)


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.ingest import Extras, ingest
    from sidecue_analysis.search import Follower
    from sidecue_analysis.store import Unavailable

    if args.subtitles and len(args.files) > 1:
        raise SidecueError(f"these go with one video, and {len(args.files)} files were given", place="--subtitles")
    if args.glossary:
        from sidecue_analysis.knowledge import read_glossary

        read_glossary(args.glossary, warn)  # Its faults are better heard of now than from a worker.
    extras = Extras(
        metadata=_given_metadata(args),
        metadata_file=args.metadata,
        subtitles=args.subtitles,
        glossary=args.glossary,
        type_systems=args.type_system or (),
    )
    stored = 0
    with open_store(args) as store, open_index(args) as index:
        for path in args.files:
            try:
                item, new = ingest(store, path, extras, warn)
            except Unavailable:
                raise
            except SidecueError as error:
                say(f"sidecue: {error}")
                continue
            print(item.id, flush=True)
            stored += 1
            if not new:
                say(f"{path} is in the archive already, as {item.title!r}")
            if "transcript" not in (*store.layer_names(item.id), *store.queues.declared()):
                say(f"{path} has no subtitle file. A worker will read its subtitle track, or recognise its speech.")
        Follower(store, index, index_queue(args), warn).try_steps(stored)
    return 0 if stored == len(args.files) else 2


def _given_metadata(args: argparse.Namespace) -> dict[str, Any]:
    from sidecue_analysis.ingest import normalise

    def refuse(cause: str) -> None:
        raise ValueError(cause.partition(": ")[2])

    metadata: dict[str, Any] = {}
    for flag, (name, _, _) in _METADATA.items():
        try:
            metadata |= normalise({name: getattr(args, flag)}, refuse)
        except ValueError as error:
            raise SidecueError(str(error), place=f"--{flag}") from error
    return metadata
