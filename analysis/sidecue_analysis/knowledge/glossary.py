"""The operator's glossary: a table of the show's own people and things."""

import re
from collections.abc import Collection, Iterable
from itertools import count
from pathlib import Path

from msgspec import Struct

from sidecue_analysis.knowledge.entity import Entity, EntityType, Note
from sidecue_analysis.knowledge.names import MAX_NAME_WORDS, name_key, tidy
from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.files import read_bytes, write_atomically
from sidecue_core.tables import MAX_TABLE_BYTES, Row, fold, read_table, write_csv

COLUMNS = ("name", "aliases", "type", "description", "facts", "image")
MAX_NAME_LENGTH = 150
MAX_DESCRIPTION_LENGTH = 2000
MAX_FACT_LENGTH = 500
MAX_LISTED = 50

_HEADINGS = {
    "name": "name, names, term, full name, nombre, nom",
    "aliases": "aliases, alias, aka, a k a, also known as, other names, synonyms",
    "type": "type, kind, category, typ, tipo",
    "description": "description, summary, text, definition, bio, beschreibung, descripcion",
    "facts": "facts, fact, key facts, fakten, datos, faits",
    "image": "image, picture, photo, image url, image file, bild, foto, imagen",
    "credit": "credit, image credit, picture credit, photo credit",
    "licence": "licence, license, image licence, image license",
}
_TYPES: dict[EntityType, str] = {
    "person": "person, people, human, character, presenter, host, guest, speaker, persona, personne",
    "organisation": "organisation, organization, org, company, band, team, club, institution, party, charity",
    "city": "city, town, village",
    "place": "place, location, country, region, building, venue, river, island, ort, lugar, lieu",
    "work": "work, book, film, movie, song, album, show, programme, program",
    "event": "event, festival",
}
_COLUMN_OF = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split(", ")}
_TYPE_OF = {word: type for type, words in _TYPES.items() for word in words.split(", ")}
_SEPARATOR = re.compile(r"[;|\r\n]")
_COMMA = re.compile(r",(?!\d| ?(?:Jr|Sr|Inc|Ltd|LLC|D\.C)\b)")
_MARKUP = re.compile(r"</\w+>|&#?\w+;|\x1b")
_LABELLED = re.compile(r"([^:=]{1,40})(?:=|:(?!//)(?:(?<!\d:)|(?!\d)))(.+)")


class Glossary(Struct):
    """`credits` has the credit and licence of each entry's picture. `unfilled` names the rows with nothing to show."""

    entries: list[Entity] = []
    credits: dict[str, tuple[str | None, str | None]] = {}
    unfilled: list[str] = []


def read_glossary(path: Path, warn: Warn) -> Glossary:
    glossary = Glossary()
    first: dict[str, tuple[Row, Entity]] = {}
    for row in read_table(read_bytes(path, MAX_TABLE_BYTES), str(path), _column, ["name"], warn):
        if all(map(_is_nothing, map(row.get, ("description", "facts", "image")))):
            glossary.unfilled += [tidy(row.get("name"))[:MAX_NAME_LENGTH]] if row.get("name") else []
            continue
        try:
            entry = _entry(row, path.parent)
        except SidecueError as error:
            raise SidecueError(error.cause, file=path, place=row.place) from error
        if _MARKUP.search(entry.name):
            warn(locate(f"{entry.name!r} holds markup, so a show is unlikely to say it", file=path, place=row.place))
        if not row.get("name"):
            warn(locate("the row has no name, so it is not used", file=path, place=row.place))
        elif entry.id not in first:
            first[entry.id] = row, entry
            glossary.entries.append(entry)
            glossary.credits[entry.id] = (tidy(row.get("credit")) or None, tidy(row.get("licence")) or None)
        elif entry != first[entry.id][1]:
            cause = f"{entry.name!r} is also on {first[entry.id][0].place}. Join the two rows, or rename one"
            raise SidecueError(cause, file=path, place=row.place)
    if not (glossary.entries or glossary.unfilled):
        warn(locate("has no entries", file=path))
    return glossary


def without_pictures(data: bytes, name: str, warn: Warn) -> bytes:
    """A glossary from elsewhere, as CSV that names no file and no address for this machine to open."""
    rows = read_table(data, name, _column, ["name"], lambda _: None)
    if pictured := [row.place for row in rows if not _is_nothing(row.get("image"))]:
        more = f" (and {len(pictured) - 1:,} more)" * (len(pictured) > 1)
        warn(locate(f"the picture is left out{more}; add pictures in the editor", file=name, place=pictured[0]))
    kept = [column for column in COLUMNS if column != "image"]
    return write_csv([kept, *([row.get(column) for column in kept] for row in rows)])


def write_template(path: Path, names: Iterable[tuple[str, str]], inputs: Collection[Path] = ()) -> Path:
    """Write names and their types as a glossary to fill in, and return where.

    It never replaces one of `inputs`, or a file that someone has begun to fill in: it gets a number instead.
    """
    rows: dict[str, list[str]] = {}
    for name, type in names:
        if _fault(name := tidy(name)) is None:
            rows.setdefault(name_key(name), [name, "", "" if type == "other" else type, "", "", ""])
    numbered = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    kept = [given for given in inputs if given.exists()]
    target = next(one for one in numbered if not one.is_file() or (_is_blank(one) and not any(map(one.samefile, kept))))
    write_atomically(target, write_csv([COLUMNS, *rows.values()]))
    return target


def _is_blank(path: Path) -> bool:
    remarks: list[str] = []
    try:
        rows = read_table(read_bytes(path, MAX_TABLE_BYTES), str(path), _column, ["name"], remarks.append)
    except SidecueError:
        return False
    return not remarks and not any(row.get(name) for row in rows for name in row.text if name not in ("name", "type"))


def _column(heading: str) -> str | None:
    return _COLUMN_OF.get(heading.removesuffix(" optional").removesuffix(" required"))


def _entry(row: Row, folder: Path) -> Entity:
    name, description = tidy(row.get("name")), tidy(row.get("description"))
    aliases = _listed(row.get("aliases"), _SEPARATOR if _SEPARATOR.search(row.get("aliases")) else _COMMA, "aliases")
    facts = _listed(row.get("facts"), _SEPARATOR, "facts")
    if name and (fault := next(filter(None, map(_fault, [name, *aliases])), None)):
        raise SidecueError(fault)
    for what, texts, limit in (
        ("the description", [description], MAX_DESCRIPTION_LENGTH),
        ("a fact", facts, MAX_FACT_LENGTH),
        ("the picture's name, credit or licence", map(row.get, ("image", "credit", "licence")), 1000),
    ):
        if any(len(text) > limit for text in texts):
            raise SidecueError(f"{what} is longer than the limit of {limit:,} characters")
    return Entity(
        id=f"glossary:{name_key(name).replace(' ', '-')}",
        type=_TYPE_OF.get(fold(row.get("type")), "other"),
        labels={"mul": name},
        descriptions={} if _is_nothing(description) else {"mul": description},
        aliases=aliases,
        popularity=0.9,
        notes=[_fact(text) for text in facts],
        image=_image(row.get("image"), folder),
        sources=["glossary"],
    )


def _is_nothing(text: str) -> bool:
    return text.lower().strip("-–— ") in ("", "n/a")


def _listed(cell: str, separator: re.Pattern[str], what: str) -> list[str]:
    parts = (tidy(part).removeprefix("• ").removeprefix("- ") for part in separator.split(cell))
    found = list(dict.fromkeys(part for part in parts if not _is_nothing(part)))
    if len(found) > MAX_LISTED:
        raise SidecueError(f"more than the limit of {MAX_LISTED} {what}")
    return found


def _fault(name: str) -> str | None:
    if len(name) > MAX_NAME_LENGTH or name_key(name).count(" ") >= MAX_NAME_WORDS:
        return f"the name {name[:40]!r}… is longer than {MAX_NAME_WORDS} words or {MAX_NAME_LENGTH} characters"
    return None if name_key(name) else f"the name {name!r} has no letter or digit, so it cannot be found in a show"


def _fact(text: str) -> Note:
    found = _LABELLED.fullmatch(text)
    return Note(found[1].strip(), found[2].strip()) if found else Note("", text)


def _image(cell: str, folder: Path) -> str | None:
    if _is_nothing(cell):
        return None
    if cell.lower().startswith(("http://", "https://")):
        return cell
    return str((folder / cell.replace("\\", "/")).absolute())
