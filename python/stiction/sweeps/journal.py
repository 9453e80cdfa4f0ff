"""The runs that have finished, kept on disk so that a sweep can resume."""

import json
import os
import sqlite3

from stiction.errors import SceneError, SimulationError
from stiction.sweeps.jobs import Outcome

APPLICATION_ID = int.from_bytes(b"STsw")
VERSION = 1


class Journal:
    """An SQLite file with a row for each run that succeeded. With no file, nothing is kept."""

    def __init__(self, file: str | os.PathLike[str] | None) -> None:
        self._file = file
        try:
            self._database = sqlite3.connect(":memory:" if file is None else file, timeout=60)
            self._prepare()
        except sqlite3.Error as error:
            raise SceneError(f"{file}: cannot be a journal: {error}. Name another file.") from None

    def _prepare(self) -> None:
        def ask(query: str) -> int:
            return int(self._database.execute(query).fetchone()[0])

        if ask("SELECT count(*) FROM sqlite_master") == 0:
            self._database.executescript(
                f"BEGIN; PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {VERSION};"
                "CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, summary, warnings); COMMIT;"
            )
        elif ask("PRAGMA application_id") != APPLICATION_ID:
            raise sqlite3.DatabaseError("it holds something else")
        elif ask("PRAGMA user_version") != VERSION:
            raise sqlite3.DatabaseError("a later version of stiction wrote it")

    def find(self, key: str) -> Outcome | None:
        query = "SELECT summary, warnings FROM runs WHERE key = ?"
        try:
            row = self._database.execute(query, [key]).fetchone()
            return None if row is None else Outcome(json.loads(row[0]), None, json.loads(row[1]))
        except (sqlite3.Error, ValueError) as error:
            raise SceneError(f"{self._file}: the journal is damaged: {error}. Delete it.") from None

    def keep(self, key: str, outcome: Outcome) -> None:
        """A failure is not kept, since a longer timeout or a sound worker may mend it."""
        if self._file is None or outcome.summary is None:
            return
        row = [key, json.dumps(outcome.summary), json.dumps(outcome.warnings)]
        try:
            with self._database:
                self._database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?, ?)", row)
        except sqlite3.Error as error:
            raise SimulationError(f"{self._file}: cannot write the journal: {error}.") from None

    def close(self) -> None:
        self._database.close()
