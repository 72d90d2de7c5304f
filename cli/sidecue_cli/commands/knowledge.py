"""Add to the knowledge, or see what it holds.

The data folder's knowledge starts with the world's countries, regions and cities.
"""

from __future__ import annotations

import argparse
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from sidecue_cli.flags import add_knowledge_flags
from sidecue_cli.settings import data_folder, open_knowledge
from sidecue_cli.terminal import printable, say, warn

if TYPE_CHECKING:
    from sidecue_analysis.knowledge import Claim, Entity, Knowledge

_SHOWN = 5


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", dest="action", required=True)
    about = "add the entities in Wikidata JSON dumps or N-Triples files, compressed or not"
    importing = actions.add_parser("import", help=about, description=about, allow_abbrev=False)
    importing.add_argument("files", metavar="FILE", nargs="+", type=Path)
    about = "print what is known under a name or an id"
    showing = actions.add_parser("show", help=about, description=about, allow_abbrev=False)
    showing.add_argument("name", metavar="NAME", nargs="+")
    add_knowledge_flags(showing)
    for action in (importing, showing):
        action.add_argument("--data", metavar="DIR", default=argparse.SUPPRESS, help="the data folder")


def run(args: argparse.Namespace) -> int:
    return _import(args) if args.action == "import" else _show(args)


def _import(args: argparse.Namespace) -> int:
    from sidecue_analysis.knowledge import check_files, import_dumps, open_database

    check_files(args.files)
    with closing(open_database(data_folder(args), say)) as database:
        counts = import_dumps(database, args.files, say, warn)
    for path, count in zip(args.files, counts, strict=True):
        print(printable(f"{path}: {count:,} {'entity' if count == 1 else 'entities'}"))
    return 0


def _show(args: argparse.Namespace) -> int:
    from sidecue_analysis.knowledge import name_key

    name = " ".join(args.name).encode(errors="replace").decode()
    with open_knowledge(args) as knowledge:
        if not knowledge.get(name):
            knowledge.fetch_names([name], "en")
        ids = [found.id for found in knowledge.lookup([name_key(name)]).get(name_key(name), ())]
        ids = [name] if knowledge.get(name) or not ids else ids
        knowledge.fetch_facts(ids[:_SHOWN], "en")
        entities = knowledge.get_many(ids[:_SHOWN]).values()
        if not entities:
            say(f"Nothing is known as {name!r}. Add it to a --glossary, import a dump, or try --online.")
            return 1
        print(printable("\n\n".join(_described(entity, knowledge) for entity in entities)))
    if len(ids) > _SHOWN:
        say(f"Less known, under the same name: {' '.join(ids[_SHOWN:])}")
    return 0


def _described(entity: Entity, knowledge: Knowledge) -> str:
    abstract = entity.abstracts.get("en")
    rows = [
        ("description", entity.description("en") or ""),
        ("aliases", "; ".join(entity.aliases)),
        ("same as", " ".join(entity.same_as)),
        ("abstract", abstract.text if abstract else ""),
        *((note.label or "fact", note.value) for note in entity.notes),
        *((name, "; ".join(_worded(claim, knowledge) for claim in entity.facts(name))) for name in entity.claims),
        ("image", entity.image or ""),
        ("sources", ", ".join(entity.sources)),
    ]
    lines = (f"  {label}: {value}" for label, value in rows if value)
    return "\n".join([f"{entity.name} ({entity.type}, {entity.id})", *lines])


def _worded(claim: Claim, knowledge: Knowledge) -> str:
    if claim.item:
        value = knowledge.get(claim.item)
        return value.name if value else claim.item
    if claim.time:
        return str(claim.time)
    if claim.amount is not None:
        return f"{claim.amount:,.10g}" + (f" ({claim.as_of.year})" if claim.as_of else "")
    return claim.text or ""
