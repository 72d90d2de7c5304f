"""Write an item as UIMA XMI, or the archive as WARC or JSON lines.

The output's name picks the format: .warc, .warc.gz, .jsonl, or else XMI with TypeSystem.xml beside it.
"""

import argparse
from pathlib import Path

from sidecue.outputs import check_output
from sidecue_cli.backends import open_store
from sidecue_cli.terminal import counted, say, warn
from sidecue_core.errors import SidecueError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("items", metavar="ID", nargs="*", help="one id for XMI; for WARC or JSON lines, none means all")
    parser.add_argument("-o", "--output", metavar="OUT", type=Path, required=True, help="where to write")


def run(args: argparse.Namespace) -> int:
    check_output(args.output)
    name = args.output.name.lower()
    if name.endswith((".warc", ".warc.gz", ".jsonl", ".ndjson")):
        return _export_many(args, name)
    if len(args.items) != 1 or name.endswith((".json", ".gz")):
        raise SidecueError(
            "expected one ID for XMI, or a name that ends in .warc, .warc.gz or .jsonl", file=args.output
        )
    return _export_xmi(args, args.items[0])


def _export_many(args: argparse.Namespace, name: str) -> int:
    from sidecue_analysis.crawl import write_json_lines, write_warc
    from sidecue_core.files import replacing

    with open_store(args) as store, replacing(args.output) as file:
        # An item that is removed meanwhile is passed over, unless it was asked for.
        items = dict.fromkeys(args.items) or (item for item in store.ids() if item in store)
        if name.endswith((".warc", ".gz")):
            count = write_warc(store, items, file, compressed=name.endswith(".gz"))
        else:
            count = write_json_lines(store, items, file)
    say(f"{counted(count, 'item')} written to {args.output}")
    return 0


def _export_xmi(args: argparse.Namespace, id: str) -> int:
    from sidecue_analysis.uima import write_xmi
    from sidecue_core.files import write_atomically

    beside = args.output.parent / "TypeSystem.xml"
    if args.output.name.lower() == beside.name.lower():
        raise SidecueError("the type system is written under this name: choose another", file=args.output)
    with open_store(args) as store:
        item, document = store.item(id), store.document(id)
        queues = store.queues.declared()
        left = [task.queue for task in store.tasks(item.id) if task.state != "done" and not queues[task.queue].follows]
    if not document.views:
        raise SidecueError(f"the item {item.id} has no text yet: ingest it with --subtitles, or run `sidecue worker`")
    for output in (args.output, beside):
        check_output(output, map(Path, item.files.values()))
    xmi, types = write_xmi(item, document, warn)
    if beside.is_file() and b"org.sidecue.Item" not in beside.read_bytes():
        raise SidecueError("this is another tool's type system, and would be replaced: export elsewhere", file=beside)
    write_atomically(args.output, xmi)
    write_atomically(beside, types)
    if left:
        warn(f"not analysed yet: {', '.join(left)}")
    return 0
