"""Reads Moodle's grading worksheet, and fills in the copy to upload."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from ..tables.spreadsheet import Verbatim, number, parse_number
from ..tables.table import Table, TableRow
from .gradebooks import Gradebook, GradebookEntry, NoGradeColumn, same_text
from .rows import GradeRow

_TIMES = [
    f"%A, {day}, {time}" for day in ("%d %B %Y", "%B %d, %Y") for time in ("%I:%M %p", "%H:%M")
]
_EXTENSION = re.compile(r"extension granted until:? (.*?)(?: - |$)", re.IGNORECASE)
_SECONDS = {"year": 365 * 86400, "day": 86400, "hour": 3600, "min": 60, "sec": 1}
_SPAN = re.compile(rf"(\d{{1,3}}) ({'|'.join(_SECONDS)})s? ")
# The sentences that `_comment` writes. Whatever else a comment holds is the instructor's.
_OUR_SENTENCES = re.compile(
    r"Autograder: [\d.]+/[\d.]+\."
    r"( Not passed: [\w.]+(, [\w.]+)*\.)?"
    r"( Not run: “[^”]*”)?"
    r"( (\d+ days? late|Marked late|Dated just after)[^.:<]*: ([\d.]+%|nothing) deducted\.)?"
    r"( The instructor set (this score|the score of [\w.]+(, [\w.]+)*)\.)?"
)


class MoodleWorksheet(Gradebook):
    """The offline grading worksheet of one Moodle assignment."""

    platform = "Moodle"

    def __init__(self, table: Table, column: str | None) -> None:
        super().__init__(table)
        self.column = column or "Grade"
        position = self._position(self.column)
        if position is None:
            raise NoGradeColumn(
                f"The worksheet has no column {self.column!r}: name it with --column."
            )
        self._grade = position
        self.entries = [self._entry(row) for row in table.rows]
        self._refuse_repeats()

    def _entry(self, row: TableRow) -> GradebookEntry:
        cells = row.cells
        identifier = cells[self._position("Identifier") or 0].strip()
        participant = re.search(r"\D(\d+)$", identifier)
        if not participant:
            raise UsageError(
                f"{self._name}, line {row.line}: '{printable(identifier, 60)}' is not an "
                "identifier such as 'Participant 5512'. Mend or remove the row."
            )
        # Headers are translated, but an address is known by its look.
        places = [self._cell(cells, "Email address"), *cells[: self._grade]]
        emails = [cell for cell in places if re.fullmatch(r"[^\s@]+@\S+", cell)]
        status = self._cell(cells, "Status")
        extension = _EXTENSION.search(status)
        # An override moves the due date in its own column. An extension is only in the status.
        due = extension[1] if extension else self._cell(cells, "Due date")
        modified = self._cell(cells, "Last modified (submission)")
        unread = [text for text in (due, modified) if text not in ("", "-") and not _time(text)]
        return GradebookEntry(
            participant[1],
            self._cell(cells, "Full name"),
            (self._cell(cells, "ID number"), self._cell(cells, "Username"), *emails[:1]),
            cells,
            row.line,
            group=self._cell(cells, "Group"),
            modified=_time(modified),
            due=_time(due),
            unread_time=unread[0] if unread else "",
            flagged_late=bool(re.search(r"\blate\b", status, re.IGNORECASE)),
            is_draft=status.casefold().startswith("draft"),
            late_by=_late_by(status),
        )

    def _maximum(self, entry: GradebookEntry) -> float | None:
        named = self._position("Maximum grade")
        position = self._grade + 1 if named is None else named
        return parse_number("".join(entry.cells[position : position + 1]))

    def _obstacle(self, entry: GradebookEntry, score: float) -> str:
        most = self._maximum(entry)
        if same_text(self._cell(entry.cells, "Grade can be changed"), "No"):
            return "the grade is locked in Moodle"
        if most is None and self._position("Maximum grade") is not None:
            return "the worksheet's maximum is not a number"
        if most and score > most:
            return "Moodle takes no grade above its maximum"
        return ""

    def _upload(self, grades: list[tuple[GradebookEntry, GradeRow, str]]) -> Iterator[list[str]]:
        changed = {entry.number: (row, score) for entry, row, score in grades}
        comments = self._position("Feedback comments")
        yield self._header
        for entry in self.entries:
            cells = list(entry.cells)
            if entry.number in changed:
                row, cells[self._grade] = changed[entry.number]
                if comments is not None:
                    cells[comments] = _comment(cells[comments], row)
            # Moodle imports any comment that differs from its own, so none may gain a quote mark.
            # In a translated worksheet the comments, if there are any, are the last column.
            if comments is not None:
                cells[comments] = Verbatim(cells[comments])
            elif self._position("Identifier") is None:
                cells[-1] = Verbatim(cells[-1])
            yield cells


def _comment(existing: str, row: GradeRow) -> str:
    """Return the comment with our own sentences brought up to date, and all else as it was."""
    ours = _OUR_SENTENCES.search(existing)
    if existing.strip() and not ours:
        return existing
    before, after = (existing[: ours.start()], existing[ours.end() :]) if ours else ("", "")
    sentences = [f"Autograder: {number(row.score)}/{number(row.max_score)}."]
    if failed := [mark.id for mark in row.marks if not mark.passed]:
        sentences.append(f"Not passed: {', '.join(failed)}.")
    if reason := row.public_reason().replace("”", '"'):
        sentences.append(f"Not run: “{reason}”")
    sentences += [row.late, row.override_note()]
    comment = printable(row.override.comment, len(row.override.comment))
    if comment not in html.unescape(existing):
        sentences.append(comment)
    return before + html.escape(" ".join(filter(None, sentences)), quote=False) + after


def _late_by(status: str) -> timedelta | None:
    """Return the span in a status such as "Submitted for grading - 2 days 3 hours late"."""
    late = re.search(r" - ([\w ]{1,40} )late\b", " ".join(status.casefold().split()))
    spans = _SPAN.findall(late[1]) if late else []
    return timedelta(seconds=sum(int(count) * _SECONDS[unit] for count, unit in spans)) or None


def _time(text: str) -> datetime | None:
    text = " ".join(text.split())  # Newer versions put a narrow space before AM and PM.
    for form in _TIMES:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    return None
