"""Keeps the markers' work in marks.sqlite, as a log to which changes are only ever added.

An action is one key press or one import. It may change many marks, and is undone as a whole.
"""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime, timezone
from pathlib import Path
from typing import Literal, NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.graders.stored import read_json

from .answers import Item
from .database import connect, transaction
from .marks import Mark, RubricItem, first_rubric

MARKS_FILE = "marks.sqlite"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS actions (id INTEGER PRIMARY KEY, marker, at, undoes);
CREATE TABLE IF NOT EXISTS changes (id INTEGER PRIMARY KEY, action, kind, item, key, value);
CREATE INDEX IF NOT EXISTS by_key ON changes (item, key, kind);
CREATE INDEX IF NOT EXISTS by_action ON changes (action);
"""
_LAST_ACTION = """
SELECT max(id) FROM actions WHERE marker = ? AND undoes IS NULL
AND id NOT IN (SELECT undoes FROM actions WHERE undoes IS NOT NULL)
"""
_VALUES = "SELECT id, value FROM changes WHERE kind = ? AND item = ? AND key = ? ORDER BY id DESC"


class Change(NamedTuple):
    """A new value for a student's mark or for a rubric item, whose id is the `key`.

    None removes a mark, and returns a rubric item to what the assignment says of it.
    """

    kind: Literal["mark", "rubric"]
    item: str
    key: str
    value: Mark | RubricItem | None


class Undone(NamedTuple):
    """The changes that an undo made, and how many it left because they had changed again."""

    changes: Sequence[Change]
    left: int


def now() -> str:
    """Return the time, as marks record it."""
    return datetime.now(timezone.utc).isoformat(timespec="seconds")


class MarkLog:
    """The marks and rubrics as they stood at the last `catch_up`. `version` counts their changes.

    Several processes may have the file open. Unless `create` is set, an absent file stays absent.
    """

    def __init__(self, out: Path, create: bool = False) -> None:
        path = out / MARKS_FILE
        self.version = 0
        self._marks: dict[str, dict[str, Mark]] = {}
        self._rubrics: dict[str, dict[str, RubricItem]] = {}
        try:
            self._database = connect(path if create or path.exists() else ":memory:", _SCHEMA)
            self.catch_up()
        except (sqlite3.DatabaseError, ValueError) as error:
            raise UsageError(
                f"{path} cannot be read: {error}. It holds the marks, so restore it from a copy."
            ) from None

    def close(self) -> None:
        """Close the file."""
        self._database.close()

    def catch_up(self) -> None:
        """Take in what has been written since the last call, by any process."""
        query = "SELECT id, kind, item, key, value FROM changes WHERE id > ? ORDER BY id"
        for id, kind, item, key, value in self._database.execute(query, [self.version]).fetchall():
            marks, rubric = self._marks.setdefault(item, {}), self._rubrics.setdefault(item, {})
            if value is None:
                (marks if kind == "mark" else rubric).pop(key, None)
            elif kind == "mark":
                marks[key] = read_json(Mark, value)
            else:
                rubric[key] = read_json(RubricItem, value)
            self.version = id

    def marks(self, item: str) -> Mapping[str, Mark]:
        """Return the marks on an item, by student."""
        return self._marks.get(item, {})

    def rubric(self, item: Item) -> dict[str, RubricItem]:
        """Return an item's rubric with the markers' changes. One without text has been removed."""
        lines = first_rubric(item) | self._rubrics.get(item.id, {})
        return {key: line for key, line in lines.items() if line.text}

    def history(self, item: str, student: str) -> list[Mark]:
        """Return the different marks that an answer has had, the latest first."""
        values = self._database.execute(_VALUES, ["mark", item, student]).fetchall()
        return [read_json(Mark, text) for text in dict.fromkeys(v for _, v in values if v)]

    @contextmanager
    def action(self, marker: str) -> Iterator[list[Change]]:
        """Give a list for changes, and save them when the block ends. Nobody else writes in it."""
        with transaction(self._database):
            self.catch_up()
            changes: list[Change] = []
            yield changes
            if changes:
                self._write(marker, changes, None)
        self.catch_up()

    def undo(self, marker: str) -> Undone | None:
        """Take back this marker's last action, less what others have changed since."""
        with transaction(self._database):
            (action,) = self._database.execute(_LAST_ACTION, [marker]).fetchone()
            if action is None:
                return None
            query = "SELECT id, kind, item, key, value FROM changes WHERE action = ?"
            made = self._database.execute(query, [action]).fetchall()
            changes = []
            for id, kind, item, key, value in made:
                values = self._database.execute(_VALUES, [kind, item, key]).fetchall()
                if values[0][1] == value:
                    before = next((text for earlier, text in values if earlier < id), None)
                    changes.append(Change(kind, item, key, before and json.loads(before)))
            self._write(marker, changes, action)
        self.catch_up()
        return Undone(changes, len(made) - len(changes))

    def _write(self, marker: str, changes: Sequence[Change], undoes: int | None) -> None:
        insert = "INSERT INTO actions VALUES (NULL, ?, ?, ?)"
        action = self._database.execute(insert, [marker, now(), undoes]).lastrowid
        self._database.executemany(
            "INSERT INTO changes VALUES (NULL, ?, ?, ?, ?, ?)",
            [
                (action, *change[:3], change.value and json.dumps(change.value))
                for change in changes
            ],
        )
