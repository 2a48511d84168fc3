"""Reads who is in an instructor's gradebook, and fills in the copy to upload.

This module has what all gradebooks share, and Canvas's. Moodle's is in `moodle`.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple
from unicodedata import normalize

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable

from ..tables.roster import unwrapped_id
from ..tables.spreadsheet import csv_text, number, parse_number
from ..tables.table import Table
from .rows import GradeRow

UPLOADS = {"Canvas": "canvas-upload.csv", "Moodle": "moodle-upload.csv"}
_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s?[(（]\d+[)）]")
# In the order that Canvas's import demands.
_CANVAS_NAMES = ("Student", "LastName", "FirstName")
_CANVAS_IDS = ("ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section")


class NoGradeColumn(UsageError):
    """The gradebook has no column that is clearly this assignment's."""


class GradebookEntry(NamedTuple):
    """One student's row in a gradebook.

    number: the platform's own id, as in the download's file names.
    modified, due: the submission's time and this student's deadline, both in the time zone of
        whoever downloaded the file. unread_time: the text of either, if it is not a time.
    """

    number: str
    name: str
    ids: tuple[str, ...]
    cells: list[str]
    line: int
    group: str = ""
    modified: datetime | None = None
    due: datetime | None = None
    unread_time: str = ""
    flagged_late: bool = False
    is_draft: bool = False
    late_by: timedelta | None = None


class Gradebook(ABC):
    """A platform's table of students. `column` is the header of the column to fill in."""

    platform: str
    column: str
    entries: list[GradebookEntry]

    def __init__(self, table: Table) -> None:
        self._header, self._delimiter = list(table.header), table.delimiter
        self._name = table.name
        self._remarks: list[str] = []
        self._positions: dict[str, int | None] = {}

    def filled(
        self, row_of: Callable[[GradebookEntry], GradeRow | None], scale: bool
    ) -> tuple[str, list[str]]:
        """Return the text of the file to upload, and what the instructor should know of it."""
        grades: list[tuple[GradebookEntry, GradeRow, str]] = []
        notices: dict[str, None] = {}
        for entry in self.entries:
            if (row := row_of(entry)) is None or row.score is None:
                continue
            score, most = row.score, self._maximum(entry)
            if most and row.max_score and most != row.max_score:
                how = "scaled" if scale else "not scaled"
                notices[f"{self.platform} grades out of {most:g}: scores are {how} to that."] = None
                score *= most / row.max_score if scale else 1
            if obstacle := self._obstacle(entry, round(score, 2)):
                notices[f"{row.student.id} is left as it was: {obstacle}."] = None
            else:
                grades.append((entry, row, number(score, 2)))
        return csv_text(self._upload(grades), self._delimiter), [*self._remarks, *notices]

    @abstractmethod
    def _maximum(self, entry: GradebookEntry) -> float | None: ...

    @abstractmethod
    def _obstacle(self, entry: GradebookEntry, score: float) -> str: ...

    @abstractmethod
    def _upload(
        self, grades: list[tuple[GradebookEntry, GradeRow, str]]
    ) -> Iterator[list[str]]: ...

    def _position(self, name: str) -> int | None:
        if name not in self._positions:
            found = [n for n, cell in enumerate(self._header) if same_text(cell, name)]
            if len(found) > 1:
                raise UsageError(f"{self._name} has two columns named {printable(name, 60)}.")
            self._positions[name] = found[0] if found else None
        return self._positions[name]

    def _refuse_repeats(self) -> None:
        lines: dict[str, int] = {}
        for entry in self.entries:
            if (first := lines.setdefault(entry.number, entry.line)) != entry.line:
                raise UsageError(
                    f"{self._name}, line {entry.line}: the id {printable(entry.number, 60)} is on "
                    f"line {first} too."
                )

    def _cell(self, cells: list[str], name: str) -> str:
        position = self._position(name)
        return "" if position is None else cells[position].strip()


class CanvasGradebook(Gradebook):
    """The export of a Canvas course's gradebook."""

    platform = "Canvas"

    def __init__(self, table: Table, title: str, column: str | None) -> None:
        super().__init__(table)
        self.entries = [
            GradebookEntry(
                unwrapped_id(self._cell(cells, "ID")),
                " ".join(self._cell(cells, name) for name in _CANVAS_NAMES),
                tuple(
                    unwrapped_id(self._cell(cells, id)) for id in ("SIS User ID", "SIS Login ID")
                ),
                cells,
                line,
            )
            for line, cells in table.rows
            if self._cell(cells, "ID")
        ]
        self._refuse_repeats()
        others = [row for row in table.rows if not self._cell(row.cells, "ID")]
        for line, cells in others:
            if any(self._cell(cells, name) for name in _CANVAS_IDS):
                raise UsageError(f"{self._name}, line {line}: this student has no ID.")
        self.column = self._choose(title, column)
        # Points Possible, which may be translated, is the one row with a number and no id.
        tops = [self._cell(row.cells, self.column) for row in others]
        self._points = next((top for top in tops if parse_number(top) is not None), "")
        for (line, cells), top in zip(others, tops):
            is_labelled = any(same_text(cell, "Points Possible") for cell in cells)
            if is_labelled and top and not self._points:
                raise UsageError(
                    f"{self._name}, line {line}: Points Possible is '{printable(top, 40)}', "
                    "which is not a number."
                )
        if not self._points:
            self._remarks.append(f"{self.column} has no Points Possible, so it is given ours.")

    def _choose(self, title: str, asked: str | None) -> str:
        titles = {m[0]: m[1] for cell in self._header if (m := _CANVAS_ASSIGNMENT.fullmatch(cell))}
        wanted = asked or title
        found = [c for c, name in titles.items() if same_text(c, wanted) or same_text(name, wanted)]
        if not found and not asked:
            if not titles:
                return title  # Canvas offers to make the assignment.
            # A column that has grades under another title is likely another assignment's.
            scores = (self._cell(entry.cells, next(iter(titles))) for entry in self.entries)
            if len(titles) == 1 and all(parse_number(score) is None for score in scores):
                found = list(titles)
                self._remarks.append(f"Scores go in {found[0]}, the gradebook's only assignment.")
        if len(found) != 1:
            raise NoGradeColumn(
                printable(
                    f"The gradebook has no single column for {wanted!r}: name one with --column. "
                    f"It has {', '.join(titles) or 'no assignment'}.{did_you_mean(wanted, titles)}"
                )
            )
        return found[0]

    def _maximum(self, entry: GradebookEntry) -> float | None:
        return parse_number(self._points)

    def _obstacle(self, entry: GradebookEntry, score: float) -> str:
        is_excused = same_text(self._cell(entry.cells, self.column), "EX")
        return "excused in Canvas" if is_excused else ""

    def _upload(self, grades: list[tuple[GradebookEntry, GradeRow, str]]) -> Iterator[list[str]]:
        """Yield only the cells that we fill, since Canvas reads an empty one as a change."""
        positions = map(self._position, (*_CANVAS_NAMES, *_CANVAS_IDS))
        identity = [position for position in positions if position is not None]
        yield [*(self._header[position] for position in identity), self.column]
        points = self._points or number(max((row.max_score for _, row, _ in grades), default=None))
        yield ["    Points Possible", *[""] * (len(identity) - 1), points]
        for entry, _, score in grades:
            yield [*(entry.cells[position] for position in identity), score]


def same_text(one: str, other: str) -> bool:
    """Return whether two cells differ at most in letter case and spacing."""
    return _plain(one) == _plain(other)


def _plain(text: str) -> str:
    return "".join(normalize("NFKC", text).casefold().split())
