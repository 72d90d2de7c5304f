"""Show each queue's counts and failures, or how far one item has come."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from sidecue_cli.backends import open_store
from sidecue_cli.terminal import counted, printable, say

if TYPE_CHECKING:
    from sidecue_analysis.store import Store

_CATCH_UP = 2000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("item", metavar="ID", nargs="?", help="an item")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: argparse.Namespace) -> int:
    import msgspec

    with open_store(args) as store:
        facts, lines = _of_item(store, args.item) if args.item else _of_archive(store)
    print(msgspec.json.encode(facts).decode() if args.json else printable("\n".join(lines)))
    return 0


def _of_archive(store: Store) -> tuple[object, list[str]]:
    from sidecue_analysis.store import STATES

    if store.queues.catch_up(_CATCH_UP):
        say("The queues have changed, and the counts leave out items that no worker has looked at since.")
    size, queues = store.size(), store.queues.status()
    lines = [counted(size, "item")]
    if queues:
        rows = [[queue.name, *(f"{queue.counts[state]:,}" for state in STATES)] for queue in queues]
        width = max(len(row[0]) for row in [["queue"], *rows])
        lines += [
            row[0].ljust(width) + "".join(cell.rjust(10) for cell in row[1:]) for row in [["queue", *STATES], *rows]
        ]
    if size and all(queue.follows for queue in store.queues.declared().values()):
        lines.append("No worker has seen this archive yet. Run: sidecue worker")
    for queue in queues:
        if failed := queue.counts["failed"]:
            lines += ["", f"{queue.name} failed on {failed:,}. To try again: sidecue queue retry {queue.name}"]
            lines += [f"  {each.item} ({each.title}): {' '.join(each.reason.split())}" for each in queue.failures]
    return {"items": size, "queues": queues}, lines


def _of_item(store: Store, name: str) -> tuple[object, list[str]]:
    item, tasks = store.item(name), store.tasks(name)
    width = max((len(task.queue) for task in tasks), default=0)
    lines = [f"{task.queue:{width}}  {task.state:8} {task.progress or task.reason}".rstrip() for task in tasks]
    facts = {"item": item, "layers": store.layer_names(name), "tasks": [task.summary() for task in tasks]}
    return facts, [f"{item.id}  {item.title}", *lines]
