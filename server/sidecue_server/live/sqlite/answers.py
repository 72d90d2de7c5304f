"""Storing answers in SQLite.

A row for each answer would make every commit of a crowd rewrite most of its question's pages. So a crowd's equal
answers are appended to `piles` as one row, and get their own rows in `answers` when those are next needed. A viewer's
answer is in one table or the other, and whoever reads or changes `answers` must `unpile` first.
"""

import contextlib
import sqlite3
from itertools import chain
from typing import Any

from msgspec.json import decode

from sidecue_server.live.broker import Alike, Exceptions
from sidecue_server.live.sqlite.journal import Connection, as_json, batch, exists

FEWEST_PILED = 30
MAX_CROWDED_QUESTIONS = 32

COUNT = """((SELECT count(*) FROM answers WHERE (session, cue) = ({0})) + (
    SELECT coalesce(sum(size), 0) FROM piles WHERE (session, cue) = ({0})))"""
"""The number of answers to a question, piled or not. It is formatted with the session and the cue."""

_ALL_PLAY = "seq = (SELECT coalesce(max(log.seq), 0) FROM log WHERE session = uid)"
_OPEN = f"JOIN questions q ON (q.session, q.cue) = (uid, batch.cue) WHERE NOT q.settled AND {exists('batch.uid')}"
_ALIKE = batch("uid", "cue", "choice", "points", "viewers", "seq", once=True)
_ADD_QUESTIONS = f"""{batch("uid", "cue")}
    INSERT OR IGNORE INTO questions SELECT uid, cue, 0 FROM batch WHERE {exists("batch.uid")}"""
_STATES = f"""{batch("uid", "cue", "seq")} SELECT json_array(
    json((SELECT json_group_array(key) FROM batch {_OPEN} AND {_ALL_PLAY})),
    json((SELECT json_group_array(key) FROM batch WHERE EXISTS (
        SELECT 1 FROM piles p WHERE (p.session, p.cue) = (uid, batch.cue)))))"""
_ANSWERED = """SELECT json_group_array(viewer) FROM (SELECT viewer FROM answers WHERE (session, cue) = (?1, ?2)
    UNION ALL SELECT one.value FROM piles, json_each(viewers) one WHERE (session, cue) = (?1, ?2))"""
_ADD_ROWS = f"""{_ALIKE}, open AS MATERIALIZED (SELECT batch.*, {_ALL_PLAY} AS all_play FROM batch {_OPEN})
    INSERT OR IGNORE INTO answers SELECT uid, cue, one.value, choice, points FROM open, json_each(viewers) one
    WHERE all_play OR EXISTS (SELECT 1 FROM viewers v WHERE (v.session, v.id) = (uid, one.value) AND NOT removed)"""
_EXCEPTIONS = f"""{_ALIKE} SELECT json_group_array(json((
    SELECT json_group_object(one.value, json(iif(a.viewer IS NULL, 'null', json_array(a.choice, a.points))))
    FROM json_each(batch.viewers) one LEFT JOIN answers a ON (a.session, a.cue, a.viewer) = (uid, batch.cue, one.value)
    WHERE a.choice IS NOT batch.choice OR a.points IS NOT batch.points))) FROM batch"""


class AnswerWriter:
    """Used on the journal's thread alone, inside its transactions.

    For each question that a crowd is answering, it remembers who may have answered. One too many, as after a commit
    that failed, does no harm: their next answer is checked against the table.
    """

    def __init__(self) -> None:
        self._answered: dict[tuple[str, str], set[str]] = {}

    def add(self, db: Connection, groups: list[Alike]) -> list[Exceptions]:
        questions = as_json([(group.uid, group.cue, group.seq) for group in groups])
        db.execute(_ADD_QUESTIONS, [questions])
        takes_all, has_piles = decode(db.execute(_STATES, [questions]).fetchone()[0], type=tuple[set[int], set[int]])
        for index in takes_all:
            if len(groups[index].viewers) >= FEWEST_PILED:
                self._remember(db, *groups[index][:2])
        piles, rows, may_repeat = [], {}, False
        for index, group in enumerate(groups):
            answered = self._answered.get(group[:2])
            all_new = answered is not None and answered.isdisjoint(group.viewers)
            if answered is not None:
                answered.update(group.viewers)
            if all_new and index in takes_all:
                piles.append((*group[:4], len(group.viewers), as_json(group.viewers)))
            else:
                rows[index] = group
                may_repeat |= not all_new and (answered is not None or index in has_piles)
        if piles:
            values = ", ".join(["(?, ?, ?, ?, ?, ?)"] * len(piles))  # A `batch` would parse the viewers six times.
            db.execute(f"INSERT INTO piles VALUES {values}", list(chain.from_iterable(piles)))
        if may_repeat:
            unpile(db)
        exceptions = dict(zip(rows, _add_rows(db, list(rows.values())), strict=True)) if rows else {}
        return [exceptions.get(index, {}) for index in range(len(groups))]

    def forget(self, uid: str, cue: str) -> None:
        self._answered.pop((uid, cue), None)

    def _remember(self, db: Connection, uid: str, cue: str) -> None:
        if (uid, cue) not in self._answered:
            if len(self._answered) >= MAX_CROWDED_QUESTIONS:
                self.forget(*next(iter(self._answered)))
            self._answered[uid, cue] = decode(db.execute(_ANSWERED, (uid, cue)).fetchone()[0], type=set[str])


def unpile(db: Connection) -> None:
    if db.execute("SELECT 1 FROM piles LIMIT 1").fetchone():
        db.execute(
            "INSERT INTO answers SELECT session, cue, one.value, choice, points FROM piles, json_each(viewers) one "
            "ORDER BY 1, 2, 3"
        )
        db.execute("DELETE FROM piles")


def read_unpiled(db: Connection, sql: str, *parameters: object) -> Any:
    """The one value of a query that uses `answers`. It is right even if a full disk leaves the piles as they were."""
    try:
        db.execute("BEGIN")
        unpile(db)
        (value,) = db.execute(sql, parameters).fetchone()
        with contextlib.suppress(sqlite3.OperationalError):
            db.execute("COMMIT")
    finally:
        if db.in_transaction:
            db.execute("ROLLBACK")
    return value


def _add_rows(db: Connection, groups: list[Alike]) -> list[Exceptions]:
    for group in groups:
        group.viewers.sort()  # Neighbours in an index share its pages.
    rows, before = [as_json(groups)], db.total_changes
    db.execute(_ADD_ROWS, rows)
    if db.total_changes - before == sum(len(group.viewers) for group in groups):
        return [{} for _ in groups]
    return decode(db.execute(_EXCEPTIONS, rows).fetchone()[0], type=list[Exceptions])
