"""The changes to scores, each made inside the transaction that stores its event."""

from sidecue_server.live.broker import Erasure
from sidecue_server.live.choices import TALLIES
from sidecue_server.live.events import Settled
from sidecue_server.live.records import SessionRecord
from sidecue_server.live.sqlite.journal import Connection, as_json, exists

HISTOGRAM = """json((SELECT json_group_object(CAST(score AS TEXT), n) FROM (
    SELECT score, count(*) AS n FROM viewers WHERE session = ?1 AND score > 0 GROUP BY score)))"""
_COUNTS = f"""json((SELECT json_group_object(CAST(tally AS TEXT), n) FROM (
    SELECT choice % {TALLIES} AS tally, count(*) AS n FROM answers WHERE session = ?1 AND {{}} GROUP BY tally)))"""
_CHOSEN = "(SELECT value FROM json_each(?2))"


def settle(db: Connection, session: SessionRecord, event: Settled) -> str:
    """Refuse further answers and add their points. Returns the standings as JSON."""
    db.execute(f"INSERT OR REPLACE INTO questions SELECT ?1, ?2, 1 WHERE {exists('?1')}", (session.uid, event.cue))
    for owner in filter(None, (session.uid, session.series_uid)) if event.sign else ():
        db.execute(
            "UPDATE viewers SET score = score + ?3 * a.points FROM answers a WHERE (a.session, a.cue) = (?1, ?2) "
            "AND a.points != 0 AND (viewers.session, viewers.id) = (?4, a.viewer) AND NOT viewers.removed",
            (session.uid, event.cue, event.sign, owner),
        )
    sql = f"SELECT json_object('counts', {_COUNTS.format('cue = ?2')}, 'histogram', {HISTOGRAM})"
    return str(db.execute(sql, (session.uid, event.cue)).fetchone()[0])


def erase(db: Connection, uid: str, out: Erasure) -> str | None:
    """Take viewers out of a session or a series. Returns the standings as JSON, if answers left them."""
    chosen, these = (uid, as_json(out.viewers)), f"session = ?1 AND id IN {_CHOSEN}"
    theirs = f"cue = q.cue AND viewer IN {_CHOSEN}"
    (taken,) = db.execute(
        f"SELECT json_group_object(cue, {_COUNTS.format(theirs)}) FROM questions q WHERE session = ?1 AND settled "
        f"AND EXISTS (SELECT 1 FROM answers WHERE session = ?1 AND {theirs})",
        chosen,
    ).fetchone()
    asked = "(SELECT cue FROM questions WHERE session = ?1)"
    db.execute(f"DELETE FROM answers WHERE session = ?1 AND cue IN {asked} AND viewer IN {_CHOSEN}", chosen)
    leaving = f"(SELECT count(*) FROM viewers WHERE {these} AND NOT removed)"
    db.execute(f"UPDATE sessions SET players = players - {leaving} WHERE uid = ?1", chosen)
    teams = db.execute(f"SELECT DISTINCT session, team FROM viewers WHERE {these} AND team NOT NULL", chosen).fetchall()
    if out.ban:
        blank = "removed = 1, name = '', score = 0, lag = NULL, team = NULL, came_back = 0"
        db.execute(f"UPDATE viewers SET {blank} WHERE {these}", chosen)
        db.executemany("UPDATE teams SET name = '' WHERE (session, id) = (?, ?)", teams)
    else:
        db.execute(f"DELETE FROM viewers WHERE {these}", chosen)
    drop_if_empty(db, teams)
    if taken == "{}":
        return None
    return str(
        db.execute(f"SELECT json_object('taken', json(?2), 'histogram', {HISTOGRAM})", (uid, taken)).fetchone()[0]
    )


def drop_if_empty(db: Connection, teams: list[tuple[str, str]]) -> None:
    """`teams` has each one's series and id."""
    members = "SELECT 1 FROM viewers WHERE session = ?1 AND team = ?2"
    db.executemany(f"DELETE FROM teams WHERE (session, id) = (?1, ?2) AND NOT EXISTS ({members})", teams)
