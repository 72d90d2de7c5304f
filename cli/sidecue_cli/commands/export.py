"""Write an item and its layers as UIMA XMI, with TypeSystem.xml beside it."""

import argparse
from pathlib import Path

from sidecue_cli.backends import open_store
from sidecue_cli.terminal import warn
from sidecue_core.errors import SidecueError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("item", metavar="ID", help="the id that `sidecue ingest` printed")
    parser.add_argument("-o", "--output", metavar="OUT.xmi", type=Path, required=True, help="where to write")


def run(args: argparse.Namespace) -> int:
    from sidecue_analysis.uima.writer import write_xmi
    from sidecue_core.files import write_atomically

    beside = args.output.parent / "TypeSystem.xml"
    if args.output.name.lower() == beside.name.lower():
        raise SidecueError("the type system is written under this name: choose another", file=args.output)
    with open_store(args) as store:
        item, document = store.item(args.item), store.document(args.item)
        queues = store.queues.declared()
        left = [task.queue for task in store.tasks(item.id) if task.state != "done" and not queues[task.queue].follows]
    if not document.views:
        raise SidecueError(f"the item {item.id} has no text yet: ingest it with --subtitles, or run `sidecue worker`")
    xmi, types = write_xmi(item, document, warn)
    if beside.is_file() and b"org.sidecue.Item" not in beside.read_bytes():
        raise SidecueError("this is another tool's type system, and would be replaced: export elsewhere", file=beside)
    write_atomically(args.output, xmi)
    write_atomically(beside, types)
    if left:
        warn(f"not analysed yet: {', '.join(left)}")
    return 0
