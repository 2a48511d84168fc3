"""Makes each student's row of grades from their result, lateness and overrides."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ridgemark.graders.report import Finding, points

from ..assignment.assignment import Assignment
from ..tables.roster import Student
from ..tables.spreadsheet import csv_text, number
from .jobs import HandinResult
from .late_work import lateness
from .layouts import Handin
from .overrides import Override

Status = Literal["graded", "unusable", "missing", "duplicate", "not graded"]
KEPT = "It keeps its higher score from an earlier grading."


class Mark(NamedTuple):
    """What the class's summary needs of a result. It is small, since every student's is kept."""

    id: str
    score: float
    passed: bool
    mistakes: tuple[Finding, ...]
    status: str = ""


class HandScore(NamedTuple):
    """A written or plot item on one student's sheet. Its score is None while it waits."""

    id: str
    kind: Literal["written", "plot"]
    max_score: float
    score: float | None
    answered: bool


class Comment(NamedTuple):
    """What a marker tells the student of an item, perhaps at a line of their code."""

    exercise: str
    text: str
    file: str = ""
    cell: int | None = None
    line: int | None = None


class GradeRow(NamedTuple):
    """One student's line in the grades.

    score: the final one, or None where there is none to give. raw: the sum of the exercises.
    reason: why the status is not "graded". late: what is known of lateness.
    flags: what staff should look at. They change no score, and the student does not see them.
    waiting: the items whose mark the score waits for. reasons: see `why_changed`.
    """

    student: Student
    status: Status
    max_score: float
    score: float | None = None
    raw: float | None = None
    reason: str = ""
    submission: str = ""
    factor: float = 1
    late: str = ""
    override: Override = Override()
    marks: tuple[Mark, ...] = ()
    flags: tuple[str, ...] = ()
    by_hand: tuple[HandScore, ...] = ()
    waiting: tuple[str, ...] = ()
    comments: tuple[Comment, ...] = ()
    reasons: Mapping[str, str] = {}

    def with_scores(
        self, scores: Mapping[str, float], maxima: Mapping[str, float], why: str
    ) -> "GradeRow":
        """Set these items' scores, and add up again. `maxima` has each item's points."""
        marks, reasons = {mark.id: mark for mark in self.marks}, dict(self.reasons)
        blank = {item.id for item in self.by_hand if not item.answered}
        for id, score in scores.items():
            if id in marks and marks[id].score != score:
                reasons[id] = why
            mark = marks.get(id) or Mark(id, 0, False, (), "missing" if id in blank else "")
            marks[id] = mark._replace(score=score, passed=score >= maxima[id])
        row = self._replace(
            marks=tuple(marks.values()),
            reasons=reasons,
            waiting=tuple(id for id in self.waiting if id not in scores),
            by_hand=tuple(i._replace(score=scores.get(i.id, i.score)) for i in self.by_hand),
        )
        # The other exercises of such a student have no score yet, which is not a score of 0.
        if self.status in ("duplicate", "not graded") and marks.keys() != maxima.keys():
            return row
        raw = points(sum(mark.score for mark in row.marks))
        return row._replace(raw=raw, score=None if row.waiting else points(raw * self.factor))

    def with_override(self, override: Override, maxima: Mapping[str, float]) -> "GradeRow":
        """Apply the instructor's scores, which count above all others."""
        row = self._replace(override=override)
        if override.exercises:
            row = row.with_scores(override.exercises, maxima, "")
        return row if override.score is None else row._replace(score=override.score, waiting=())

    def why_changed(self, exercise: str) -> str:
        """Return why an exercise's score is not the grader's, or "" if it is."""
        if exercise in self.override.exercises:
            return "The instructor set this score."
        return self.reasons.get(exercise, "")

    def waiting_note(self) -> str:
        """Return a sentence that says which marks the score waits for, or "" for none."""
        return f"It waits for staff to mark {', '.join(self.waiting)}." if self.waiting else ""

    def marks_for(self, exercises: Sequence[str]) -> list[Mark | None]:
        """Return the mark for each of these exercises, or None where there is none."""
        by_id = {mark.id: mark for mark in self.marks}
        return [by_id.get(id) for id in exercises]

    def override_note(self) -> str:
        """Return a sentence that says which scores the instructor set, or "" for none."""
        if self.override.score is not None:
            return "The instructor set this score."
        if self.override.exercises:
            return f"The instructor set the score of {', '.join(self.override.exercises)}."
        return ""

    def notes(self) -> list[str]:
        """Return the notes for staff."""
        kept = [id for id in self.reasons if self.why_changed(id) == KEPT]
        best = f"It keeps its earlier score on {', '.join(kept)}." if kept else ""
        notes = self.reason, *self.flags, self.waiting_note(), best, self.late, self.override_note()
        return list(filter(None, notes))

    def public_notes(self) -> list[str]:
        """Return the notes for the student."""
        notes = self.public_reason(), self.waiting_note(), self.late, self.override_note()
        return list(filter(None, notes))

    def public_reason(self) -> str:
        """Return the reason without the text of a fault, which may quote an official case."""
        if self.status != "not graded":
            return self.reason
        if self.score is not None:
            return ""
        return "It could not be graded, which is not a mistake in your work and not a score of 0."


def graded_row(
    student: Student, marked: HandinResult, handin: Handin, assignment: Assignment
) -> GradeRow:
    """Make the row of a student whose submission has a result."""
    report = marked.report
    factor, late = lateness(student.id, handin, assignment)
    marks = (
        Mark(
            sys.intern(id),
            result.score,
            result.status == "passed",
            tuple(Finding(*map(sys.intern, finding)) for finding in result.mistakes),
            result.status,
        )
        for id, result in zip(marked.ids, report.exercises)
    )
    graded_files = [handin.files[name] for name in marked.files if name in handin.files]
    return GradeRow(
        student,
        "unusable" if marked.refusal else "graded",
        points(report.max_score + sum(listed.item.points for listed in assignment.hand_items)),
        score=points(report.score * factor),
        raw=report.score,
        reason=marked.refusal,
        submission=", ".join(graded_files) or handin.label,
        factor=factor,
        late=late,
        marks=() if marked.refusal else tuple(marks),
    )


def grades_csv(rows: Sequence[GradeRow]) -> str:
    """Return the text of grades.csv."""
    return csv_text(_table(rows))


def _table(rows: Sequence[GradeRow]) -> Iterator[list[str]]:
    exercises = exercise_ids(rows)
    head = ["id", "name", "score", "max_score", "status", "email", "raw_score", "late_factor"]
    head += ["note", "comment", "submission"]
    # A course's function may be called score.
    yield [*head, *(f"{id} (exercise)" if id in head else id for id in exercises)]
    for row in rows:
        yield [
            *(row.student.id, row.student.name, number(row.score), number(row.max_score)),
            *(row.status, row.student.email, number(row.raw)),
            "" if row.raw is None else number(row.factor),
            *(" ".join(row.notes()), row.override.comment, row.submission),
            *(number(mark.score) if mark else "" for mark in row.marks_for(exercises)),
        ]


def exercise_ids(rows: Sequence[GradeRow]) -> list[str]:
    """Return the id of every item on which somebody has a mark, or waits for one."""
    by_hand = dict.fromkeys(item.id for row in rows for item in row.by_hand)
    marked = dict.fromkeys(mark.id for row in rows for mark in row.marks)
    return [*(id for id in marked if id not in by_hand), *by_hand]
