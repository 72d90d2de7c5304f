"""The team's accounts, and the secret that signs logins. Every method blocks."""

import secrets
import sqlite3
import time
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

from argon2 import PasswordHasher, profiles
from argon2.exceptions import VerifyMismatchError
from msgspec import Struct

from sidecue_core.database import Database, Schema, run_script
from sidecue_core.errors import SidecueError
from sidecue_server.studio.folder import studio_folder
from sidecue_server.studio.strings import _

MAX_ACCOUNTS = 1000
MAX_NAME_LENGTH = 64
PASSWORD_LENGTHS = range(10, 201)

Role = Literal["host", "editor", "admin"]
"""Each may do all that those before it may."""
ROLES: tuple[Role, ...] = get_args(Role)

_hasher = PasswordHasher.from_parameters(profiles.RFC_9106_LOW_MEMORY)


class Account(Struct, frozen=True):
    """Logins carry the `id`, which a new password replaces. The operator's key signs in with no id and no name."""

    id: str
    name: str
    role: Role

    def may(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


OPERATOR = Account("", "", "admin")


def _create(db: sqlite3.Connection) -> None:
    run_script(
        db,
        """
        CREATE TABLE secret (value BLOB NOT NULL);
        CREATE TABLE accounts (
            key TEXT PRIMARY KEY, id TEXT NOT NULL UNIQUE, name TEXT NOT NULL, role TEXT NOT NULL, hash TEXT NOT NULL
        );
        CREATE TABLE ended_logins (nonce TEXT PRIMARY KEY, expires INTEGER NOT NULL)
        """,
    )
    db.execute("INSERT INTO secret VALUES (?)", (secrets.token_bytes(32),))


_FORMER_IDS = "CREATE TABLE former_ids (number INTEGER PRIMARY KEY, id TEXT NOT NULL);"


class Accounts:
    """Any number of processes may open one data folder's accounts, and each sees a change at once."""

    def __init__(self, data: Path) -> None:
        self._database = Database(studio_folder(data) / "accounts.sqlite", Schema([_create, _FORMER_IDS], private=True))
        self.secret: bytes = self._database.rows("SELECT value FROM secret")[0][0]

    def close(self) -> None:
        self._database.close()

    def listed(self) -> list[Account]:
        return [Account(*row) for row in self._database.rows("SELECT id, name, role FROM accounts ORDER BY key")]

    def named(self, name: str) -> Account | None:
        rows = self._database.rows("SELECT id, name, role FROM accounts WHERE key = ?", name_key(name))
        return Account(*rows[0]) if rows else None

    def add(self, name: str, role: Role, password: str) -> None:
        name = " ".join(name.split())
        if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
            raise SidecueError(_("a name has 1 to 64 characters"))
        row = name_key(name), secrets.token_hex(8), name, role, _hashed(password)
        with self._database.transaction(write=True) as db:
            if self.named(name):
                raise SidecueError(_("someone has that name already"))
            if db.execute("SELECT count(*) FROM accounts").fetchone()[0] >= MAX_ACCOUNTS:
                raise SidecueError(f"a server holds at most {MAX_ACCOUNTS:,} accounts")
            db.execute("INSERT INTO accounts VALUES (?, ?, ?, ?, ?)", row)

    def set_role(self, name: str, role: Role) -> None:
        self._change("UPDATE accounts SET role = ?", name, role)

    def set_password(self, name: str, password: str) -> None:
        self._change("UPDATE accounts SET hash = ?, id = ?", name, _hashed(password), secrets.token_hex(8), ends=True)

    def remove(self, name: str) -> None:
        self._change("DELETE FROM accounts", name, ends=True)

    def former_ids(self) -> list[str]:
        """The ids that were ended, oldest first."""
        return [id for (id,) in self._database.rows("SELECT id FROM former_ids ORDER BY number")]

    def has_password(self, account: Account, password: str) -> bool:
        for (hashed,) in self._database.rows("SELECT hash FROM accounts WHERE id = ?", account.id):
            with suppress(VerifyMismatchError):
                return _hasher.verify(hashed, _normal(password))
        return False

    def of_login(self, id: str, nonce: str) -> Account | None:
        """Whose login this is, unless it was ended."""
        if self._database.rows("SELECT 1 FROM ended_logins WHERE nonce = ?", nonce):
            return None
        if id == OPERATOR.id:
            return OPERATOR
        rows = self._database.rows("SELECT id, name, role FROM accounts WHERE id = ?", id)
        return Account(*rows[0]) if rows else None

    def end_login(self, nonce: str, expires: int) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("DELETE FROM ended_logins WHERE expires < ?", (time.time(),))
            db.execute("REPLACE INTO ended_logins VALUES (?, ?)", (nonce, expires))

    def _change(self, statement: str, name: str, *values: str, ends: bool = False) -> None:
        """`ends` says that the account loses its id, and with that its logins and its host keys."""
        with self._database.transaction(write=True) as db:
            if ends:
                db.execute("INSERT INTO former_ids (id) SELECT id FROM accounts WHERE key = ?", (name_key(name),))
            if not db.execute(f"{statement} WHERE key = ?", (*values, name_key(name))).rowcount:
                raise SidecueError(f"there is no account named {name[:MAX_NAME_LENGTH]!r}")


def name_key(name: str) -> str:
    """Names that differ only in case or spacing are one name."""
    return " ".join(_normal(name).casefold().split())


def _normal(text: str) -> str:
    """Keyboards differ in how they type an accent."""
    return unicodedata.normalize("NFKC", text)


def _hashed(password: str) -> str:
    if len(password) not in PASSWORD_LENGTHS:
        raise SidecueError(_("a password has 10 to 200 characters"))
    return _hasher.hash(_normal(password))
