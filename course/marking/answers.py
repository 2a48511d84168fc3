"""Keeps what a class run found for the markers. A run makes it again if it is lost.

It holds proven edits and students' work, so it is for staff alone.
"""

import json
import sqlite3
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import FaultLine
from ridgemark.graders.stored import read_json

from ..assignment.hand_items import RubricLine
from ..handout.work_cells import Part
from ..tables.roster import Student
from .database import connect, transaction

ANSWERS_FILE = ".answers.sqlite"
_SECONDS_OF_A_CLAIM = 300
# What a marker is shown has tables of its own, so that listing a class reads none of it.
_SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS students (id TEXT PRIMARY KEY, key, answers, best, failure);
CREATE TABLE IF NOT EXISTS shown (student, item, content, PRIMARY KEY (student, item));
CREATE TABLE IF NOT EXISTS claims (marker TEXT PRIMARY KEY, item, grouping, at);
INSERT OR IGNORE INTO facts VALUES ('revision', 0);
"""
WHOLE_WORK = ""

State = Literal["answered", "unclear", "failed", "blank", "passed"]


class Item(NamedTuple):
    """One thing that can be marked: a written or plot item, or an exercise, as "code"."""

    id: str
    kind: Literal["written", "plot", "code"]
    points: float
    text: str = ""
    rubric: tuple[RubricLine, ...] = ()


class Answer(NamedTuple):
    """What a list of the class needs to know of one student's answer to one item.

    digest: changes when the answer does. work: changes when any of the student's files does.
    group: is equal for answers that one decision may mark. automatic: the grader's score, for code.
    """

    state: State
    digest: str
    work: str
    group: str
    automatic: float | None = None


class Shown(NamedTuple):
    """What a marker sees of an answer. `likeness` says what its group has in common."""

    parts: tuple[Part, ...] = ()
    verdict: str = ""
    faults: tuple[FaultLine, ...] = ()
    likeness: str = ""


class Evidence(NamedTuple):
    """One hand-in's answers by item. `shown` also has all of its files, under WHOLE_WORK."""

    answers: Mapping[str, Answer]
    shown: Mapping[str, Shown]


class Notice(NamedTuple):
    """Something that a marker should know of an answer. If it `settles` it, no mark is needed."""

    student: str
    item: str
    text: str
    settles: bool = False


class RunRecord(NamedTuple):
    """The facts of the latest class run.

    call: its options. basis: a digest of its assignment and download, or "" if it did not finish.
    published: the version of the marks that its grades hold. similar: the pairs that it listed.
    """

    title: str
    items: tuple[Item, ...]
    students: tuple[Student, ...]
    call: Mapping[str, Any]
    basis: str = ""
    published: int = 0
    notices: tuple[Notice, ...] = ()
    similar: tuple[tuple[str, str], ...] = ()


class Stored(NamedTuple):
    """What is kept of one student.

    key: that of the result which the answers belong to.
    best: the highest share of its points that each exercise has earned.
    failure: the status and the reason, if the hand-in has no result.
    """

    key: str = ""
    answers: Mapping[str, Answer] = {}
    best: Mapping[str, float] = {}
    failure: Sequence[str] = ()


class AnswerFile:
    """The answers of a class. A class run writes them, and markers read them."""

    def __init__(self, out: Path) -> None:
        self._database = connect(out / ANSWERS_FILE, _SCHEMA)
        # A killed process still cannot damage it, and the next run repairs what a power cut does.
        self._database.execute("PRAGMA synchronous = OFF")

    @classmethod
    def repaired(cls, out: Path) -> "AnswerFile":
        """Open the file for a class run, and begin it again if it is damaged."""
        try:
            answers = cls(out)
            if answers._database.execute("PRAGMA quick_check").fetchone() == ("ok",):
                return answers
            answers.close()
        except sqlite3.OperationalError:
            raise  # A full disk or a lock is no damage.
        except sqlite3.DatabaseError:
            pass
        (out / ANSWERS_FILE).unlink()
        return cls(out)

    @classmethod
    def of_a_run(cls, out: Path) -> "AnswerFile":
        """Open the file that a class run has left, or say that there must be one first."""
        advice = f"Run `grade class … --out {out}` first."
        if not (out / ANSWERS_FILE).is_file():
            raise UsageError(f"{out} holds no answers to mark. {advice}")
        try:
            answers = cls(out)
            answers.record()
        except (sqlite3.DatabaseError, LookupError, ValueError) as error:
            raise UsageError(f"{out / ANSWERS_FILE} cannot be read: {error}. {advice}") from None
        return answers

    def close(self) -> None:
        """Close the file."""
        self._database.close()

    def revision(self) -> int:
        """Return a number that changes whenever the answers or the record do."""
        return int(self._fact("revision"))

    def record(self) -> RunRecord:
        """Return the facts of the latest run. Raise LookupError if there was none."""
        return read_json(RunRecord, self._fact("record"))

    def put_record(self, record: RunRecord) -> None:
        """Store the facts of a run, and forget those who are no longer in the class."""
        ids = {student.id for student in record.students}
        with transaction(self._database):
            self._run("INSERT OR REPLACE INTO facts VALUES ('record', ?)", json.dumps(record))
            for (id,) in self._run("SELECT id FROM students"):
                if id not in ids:
                    self._run("DELETE FROM students WHERE id = ?", id)
                    self._run("DELETE FROM shown WHERE student = ?", id)
            self._revise()

    def student(self, id: str) -> Stored:
        """Return what is kept of a student, which may be nothing."""
        found = self._run("SELECT key, answers, best, failure FROM students WHERE id = ?", id)
        for key, answers, best, failure in found:
            return Stored(key, _answers(answers), json.loads(best), json.loads(failure))
        return Stored()

    def put_student(self, id: str, stored: Stored, shown: Mapping[str, Shown] | None) -> None:
        """Store a student's facts, and replace what is shown of their work unless that is None."""
        if shown is None and stored == self.student(id):
            return
        with transaction(self._database):
            values = id, stored.key, *map(json.dumps, stored[1:])
            self._run("INSERT OR REPLACE INTO students VALUES (?, ?, ?, ?, ?)", *values)
            if shown is not None:
                self._run("DELETE FROM shown WHERE student = ?", id)
                for item, content in shown.items():
                    self._run("INSERT INTO shown VALUES (?, ?, ?)", id, item, json.dumps(content))
            self._revise()

    def by_item(self) -> dict[str, dict[str, Answer]]:
        """Return the whole class's answers, by item and then by student."""
        found: dict[str, dict[str, Answer]] = {}
        for student, answers in self._run("SELECT id, answers FROM students"):
            for item, answer in _answers(answers).items():
                found.setdefault(item, {})[student] = answer
        return found

    def shown(self, student: str, item: str) -> Shown:
        """Return what a marker sees of one answer."""
        found = self._run("SELECT content FROM shown WHERE student = ? AND item = ?", student, item)
        return read_json(Shown, found[0][0]) if found else Shown()

    def claim(self, marker: str, item: str, group: str) -> None:
        """Note which group a marker has open, so that the others are sent elsewhere."""
        values = marker, item, group, time.time()
        self._run("INSERT OR REPLACE INTO claims VALUES (?, ?, ?, ?)", *values)

    def claims(self, item: str, others_than: str) -> Mapping[str, str]:
        """Return the other markers who have a group of this item open, by group."""
        query = "SELECT grouping, marker FROM claims WHERE item = ? AND marker != ? AND at > ?"
        return dict(self._run(query, item, others_than, time.time() - _SECONDS_OF_A_CLAIM))

    def _fact(self, name: str) -> Any:
        return self._run("SELECT value FROM facts WHERE name = ?", name)[0][0]

    def _revise(self) -> None:
        self._run("UPDATE facts SET value = value + 1 WHERE name = 'revision'")

    def _run(self, statement: str, *values: object) -> list[Any]:
        return self._database.execute(statement, values).fetchall()


def _answers(text: str) -> dict[str, Answer]:
    return {item: Answer(*fields) for item, fields in json.loads(text).items()}
