"""Attempts in SQLite, each committed as it is made. A file that cannot be used is left alone."""

import sqlite3
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from tui_dropout.practice.drill import SKILLS
from tui_dropout.practice.progress import RECENT, Attempt, Progress, Standing
from tui_dropout.text.files import named
from tui_dropout.text.refusal import Refusal

T = TypeVar("T")

SCHEMA_VERSION = 1
_SCHEMA = (
    """CREATE TABLE attempt (
        id INTEGER PRIMARY KEY,
        time REAL NOT NULL,
        skill TEXT NOT NULL,
        number INTEGER,
        step INTEGER NOT NULL,
        result TEXT NOT NULL,
        first_try INTEGER NOT NULL,
        mistake TEXT
    )""",
    "CREATE INDEX attempt_by_skill ON attempt (skill, id)",
    "CREATE INDEX attempt_by_number ON attempt (skill, number)",
    "CREATE INDEX attempt_by_mistake ON attempt (mistake) WHERE mistake IS NOT NULL",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_PATIENCE = 3.0  # seconds to wait for another copy of the app


def _connect(where: Path | str) -> sqlite3.Connection:
    # SQLite takes a file of one byte for an empty one, and would write over it.
    if isinstance(where, Path) and where.is_file() and where.stat().st_size == 1:
        raise sqlite3.DatabaseError("file is not a database")
    connection = sqlite3.connect(where, timeout=_PATIENCE, isolation_level=None)
    try:
        if _version(connection) == 0:
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                if _version(connection) == 0:  # another copy may have got here first
                    if connection.execute("SELECT 1 FROM sqlite_master").fetchone():
                        raise sqlite3.DatabaseError("it is some other program's database")
                    for statement in _SCHEMA:
                        connection.execute(statement)
        if _version(connection) != SCHEMA_VERSION:
            raise sqlite3.DatabaseError("a newer tui-dropout, or another program, wrote it")
        # Damage in a page that an insert does not read would otherwise be written around.
        if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("it is damaged")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


class Store:
    """Without a path, or once its file has proved unusable, it keeps attempts in memory."""

    def __init__(self, path: Path | None, clock: Callable[[], float] = time.time) -> None:
        self._path, self._clock = path, clock
        self._connection: sqlite3.Connection | None = None
        self._troubles: list[str] = []
        self._unusable: str | None = None  # why the file was given up
        self._unsaved: list[tuple[object, ...]] = []  # held up by another program's lock

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            if self._path is not None:
                self._path.parent.mkdir(parents=True, exist_ok=True)
            self._connection = _connect(self._path or ":memory:")
        return self._connection

    def _using(self, work: Callable[[sqlite3.Connection], T], otherwise: T) -> T:
        try:
            return work(self._open())
        except (sqlite3.Error, OSError, TypeError, ValueError) as error:
            if self._path is None:
                raise
            if getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY":
                self._troubles.append(
                    f"another program is holding {named(self._path)}; close it, and progress "
                    "will be saved with your next answer"
                )
                return otherwise
            cause = getattr(error, "strerror", None) or error
            self._unusable = (
                f"{named(self._path)} cannot be used ({cause}). It is left as it is; mend it, "
                "move it away, or set TUI_DROPOUT_HOME to another folder"
            )
            self._troubles.append(f"progress is not being saved: {self._unusable}")
            self.close()
            self._path = None
            return work(self._open())

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None

    def take_troubles(self) -> list[str]:
        troubles, self._troubles = self._troubles, []
        return troubles

    def add(self, attempt: Attempt) -> None:
        self._unsaved.append((self._clock(), *attempt))
        self._using(self._save, None)

    def _save(self, connection: sqlite3.Connection) -> None:
        insert = "INSERT INTO attempt VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
        while self._unsaved:
            connection.execute(insert, self._unsaved[0])
            del self._unsaved[0]

    def erase(self) -> None:
        def delete(connection: sqlite3.Connection) -> bool:
            if self._unusable is None:
                connection.execute("DELETE FROM attempt")
                self._unsaved.clear()
            return self._unusable is None

        if not self._using(delete, False):
            self.take_troubles()
            cause = self._unusable or "another program is holding the file; close it and try again"
            raise Refusal(f"nothing was erased: {cause}")

    def progress(self) -> Progress:
        return self._using(self._summary, Progress())

    def _summary(self, connection: sqlite3.Connection) -> Progress:
        mistakes = connection.execute(
            "SELECT mistake, count(*) FROM attempt WHERE mistake IS NOT NULL "
            "GROUP BY mistake ORDER BY 2 DESC, 1 LIMIT 5"
        ).fetchall()
        standings = [self._standing(connection, skill) for skill in SKILLS]
        return Progress(standings, [(str(name), count) for name, count in mistakes])

    def _standing(self, connection: sqlite3.Connection, skill: str) -> Standing:
        tries = connection.execute(
            "SELECT result = 'right', time FROM attempt WHERE skill = ? AND first_try "
            "ORDER BY id DESC LIMIT ?",
            (skill, RECENT),
        ).fetchall()
        (last,) = connection.execute(
            "SELECT max(number) FROM attempt WHERE skill = ?", (skill,)
        ).fetchone()
        idle = self._clock() - tries[0][1] if tries else 0.0
        return Standing(skill, [bool(right) for right, _ in tries], idle, int(last or 0))
