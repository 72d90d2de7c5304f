"""Importing Wikidata JSON dumps and N-Triples, a line at a time."""

import bz2
import gzip
import lzma
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from io import BufferedReader
from itertools import chain, groupby
from pathlib import Path
from typing import IO, Any, TypeVar

import msgspec

from sidecue_analysis.knowledge import triples
from sidecue_analysis.knowledge.database import KnowledgeDatabase, Origin, batches
from sidecue_analysis.knowledge.entity import Entity
from sidecue_analysis.knowledge.records import Change, changing
from sidecue_analysis.knowledge.wikidata import read_item
from sidecue_core.errors import SidecueError, Warn, locate
from sidecue_core.files import MIB

T = TypeVar("T")

MAX_LINE_BYTES = 64 * MIB
MAX_STATEMENTS_OF_A_SUBJECT = 10_000
_WARNINGS_SHOWN = 10
_BAD_LINES_BEFORE_GIVING_UP = 100
_SECONDS_BETWEEN_REPORTS = 2
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_EXPECTED = "expected a Wikidata JSON dump or N-Triples, plain or compressed with gzip, bzip2 or xz"


def check_files(paths: Sequence[Path]) -> None:
    """Catch a mistyped name before hours are spent on the files ahead of it."""
    for path in paths:
        if not path.exists() or path.is_dir():
            raise SidecueError("is a folder" if path.is_dir() else "no such file", file=path)


def import_dumps(database: KnowledgeDatabase, paths: Sequence[Path], say: Warn, warn: Warn) -> list[int]:
    """Import all the files or none, and return the number of entities in each."""
    with changing(database) as change:
        counts = [_Dump(path, say, warn).add_to(change) for path in paths]
        say("Joining the entities with what was known...")
    return counts


def add_triples(change: Change, found: Iterable[triples.Triple]) -> int:
    """Add what triples say, in any order. DBpedia spreads an entity over several files, so what was said before stays,
    except for the fields that are given again in the same language.
    """
    database = change.database
    database.rows("CREATE TEMP TABLE said (id TEXT, field TEXT, value TEXT, language TEXT)")
    for batch in batches(chain.from_iterable(map(triples.statements, found)), 2000):
        database.run_many("INSERT INTO said VALUES (?, ?, ?, ?)", batch)
    rows = database.stream("SELECT * FROM said ORDER BY id, rowid")
    subjects = (
        (id, next(batches((row[1:] for row in group), MAX_STATEMENTS_OF_A_SUBJECT)))
        for id, group in groupby(rows, key=lambda row: row[0])
    )
    count = 0
    for group in batches(subjects, 500):
        before = database.memos("triples", (id for id, _ in group))
        merged = {id: _updated(before.get(id, b"[]"), said) for id, said in group}
        database.remember("triples", {id: msgspec.json.encode(said) for id, said in merged.items()})
        records = {id: triples.read_record(id, triples.group(said)) for id, said in merged.items()}
        change.drop(Origin.TRIPLES, [id for id, record in records.items() if not record])
        count += change.put(Origin.TRIPLES, filter(None, records.values()))
    database.rows("DROP TABLE said")
    return count


def _updated(stored: bytes, said: list[tuple[str, str, str | None]]) -> list[tuple[str, str, str | None]]:
    given = {(field, language) for field, _, language in said if field not in ("alias", "class", "same")}
    old = msgspec.json.decode(stored, type=list[tuple[str, str, str | None]])
    return list(dict.fromkeys([*(row for row in old if (row[0], row[2]) not in given), *said]))


class _Dump:
    def __init__(self, path: Path, say: Warn, warn: Warn) -> None:
        self._path = path
        self._say = say
        self._warn = warn
        self._number = 0

    def add_to(self, change: Change) -> int:
        self._say(f"Reading {self._path}...")
        lines = self._lines()
        first = next(lines, b"")
        lines = chain([first], lines)
        if first.startswith((b"[", b"{")):
            count = change.put(Origin.WIKIDATA, self._items(lines))
        elif first.startswith((b"<", b"_:")):
            count = add_triples(change, self._parsed(lines, lambda line: triples.read_triple(line.decode())))
        else:
            raise SidecueError(f"{_EXPECTED}, but {'it is neither' if first else 'it is empty'}", file=self._path)
        if not count:
            self._warn(locate("holds no entity with a name in a language that Sidecue writes", file=self._path))
        return count

    def _items(self, lines: Iterator[bytes]) -> Iterator[Entity]:
        first, second = next(lines), next(lines, None)
        if second is None or first == b"{" or second == b"{":
            yield from self._document([first, second or b""], lines)
            return
        last = b""

        def entities() -> Iterator[bytes]:
            nonlocal last
            for last in chain([first, second], lines):
                if entity := last.removeprefix(b"[").removesuffix(b"]").strip(b", \t"):
                    yield entity

        yield from self._parsed(entities(), read_item)
        if first.startswith(b"[") and not last.endswith(b"]"):
            self._warn(locate("ends without its closing `]`, so it may have been cut short", file=self._path))

    def _document(self, start: list[bytes], rest: Iterator[bytes]) -> Iterator[Entity]:
        """JSON that is not an entity a line, such as an item saved from Special:EntityData."""
        data = bytearray()
        for line in chain(start, rest):
            data += line
            if len(data) > MAX_LINE_BYTES:
                cause = f"JSON of more than {MAX_LINE_BYTES // MIB} MiB must have one entity a line, as the dumps do"
                raise SidecueError(cause, file=self._path)
        try:
            found = msgspec.json.decode(data, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
            if isinstance(found, dict) and "entities" in found:
                found = list(msgspec.json.decode(found["entities"], type=dict[str, msgspec.Raw]).values())
            yield from filter(None, map(read_item, found if isinstance(found, list) else [bytes(data)]))
        except (ValueError, RecursionError) as error:
            raise SidecueError(f"not Wikidata's JSON: {error}", file=self._path) from error

    def _parsed(self, lines: Iterable[bytes], parse: Callable[[bytes], T | None]) -> Iterator[T]:
        """A bad line is a warning, unless no line is good."""
        good, bad = 0, 0
        first_fault = None
        for line in lines:
            try:
                found = parse(line)
            except ValueError as error:
                bad += 1
                place = f"line {self._number}"
                first_fault = first_fault or SidecueError(f"{error}; {_EXPECTED}", file=self._path, place=place)
                if not good and bad >= _BAD_LINES_BEFORE_GIVING_UP:
                    break
                if good and bad <= _WARNINGS_SHOWN:
                    self._warn(locate(f"skipped: {error}", file=self._path, place=place))
                continue
            if first_fault and not good:
                self._warn(locate(f"skipped: {first_fault.cause}", file=self._path, place=first_fault.place))
            good += 1
            if found:
                yield found
        if first_fault and not good:
            raise first_fault
        if bad > 1:
            self._warn(locate(f"{bad:,} lines were skipped in all", file=self._path))

    def _lines(self) -> Iterator[bytes]:
        """The lines that are neither empty nor comments."""
        try:
            with ExitStack() as stack:
                raw = stack.enter_context(self._path.open("rb"))
                head = raw.peek(8)
                unpack = next((opener for magic, opener in _COMPRESSIONS.items() if head.startswith(magic)), None)
                stream = stack.enter_context(unpack(raw)) if unpack else raw
                reported = time.monotonic()
                while line := stream.readline(MAX_LINE_BYTES + 1):
                    self._number += 1
                    if len(line) > MAX_LINE_BYTES:
                        cause = f"longer than the limit of {MAX_LINE_BYTES // MIB} MiB; expected one entity a line"
                        raise SidecueError(cause, file=self._path, place=f"line {self._number}")
                    if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                        self._report(raw)
                        reported = time.monotonic()
                    if (line := line.removeprefix(b"\xef\xbb\xbf").strip()) and not line.startswith(b"#"):
                        yield line
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            cause = getattr(error, "strerror", None) or f"it is damaged or cut short ({error})"
            place = f"line {self._number + 1}" if self._number else None
            raise SidecueError(
                f"cannot be read: {cause}. Nothing was imported", file=self._path, place=place
            ) from error

    def _report(self, raw: BufferedReader) -> None:
        size = self._path.stat().st_size if raw.seekable() else 0
        self._say(f"  {self._number:,} lines" + (f", {raw.tell() / size:.0%}" if size else ""))
