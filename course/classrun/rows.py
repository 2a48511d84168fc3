"""Makes each student's row of grades from their result, lateness and overrides."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta, timezone
from typing import Literal, NamedTuple

from ridgemark.graders.report import Finding, points

from ..assignment.assignment import Assignment
from ..assignment.lateness import Lateness, late_factor
from ..tables.roster import Student
from ..tables.spreadsheet import csv_text, number
from .jobs import HandinResult
from .layouts import Handin
from .overrides import Override

Status = Literal["graded", "unusable", "missing", "duplicate", "not graded"]
_FIRST_ZONE = timezone(timedelta(hours=14))


class Mark(NamedTuple):
    """What the class's summary needs of a result. It is small, since every student's is kept."""

    id: str
    score: float
    passed: bool
    mistakes: tuple[Finding, ...]


class GradeRow(NamedTuple):
    """One student's line in the grades.

    score: the final one, or None where there is none to give. raw: the sum of the exercises.
    reason: why the status is not "graded". late: what is known of lateness.
    flags: what staff should look at. They change no score, and the student does not see them.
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

    def with_override(self, override: Override, maxima: Mapping[str, float]) -> "GradeRow":
        """Apply the instructor's scores. `maxima` has the points of each exercise on the sheet."""
        row = self._replace(override=override)
        if override.exercises:
            marks = {mark.id: mark for mark in self.marks}
            for id, score in override.exercises.items():
                mistakes = marks[id].mistakes if id in marks else ()
                marks[id] = Mark(id, score, score >= maxima[id], mistakes)
            row = row._replace(marks=tuple(marks.values()))
            # The other exercises of such a student have no score yet, which is not a score of 0.
            if self.status not in ("duplicate", "not graded") or marks.keys() == maxima.keys():
                raw = points(sum(mark.score for mark in row.marks))
                row = row._replace(raw=raw, score=points(raw * self.factor))
        return row if override.score is None else row._replace(score=override.score)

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
        return list(filter(None, (self.reason, *self.flags, self.late, self.override_note())))

    def public_notes(self) -> list[str]:
        """Return the notes for the student."""
        return list(filter(None, (self.public_reason(), self.late, self.override_note())))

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
    factor, late = _lateness(student, handin, assignment)
    marks = (
        Mark(
            sys.intern(id),
            result.score,
            result.status == "passed",
            tuple(Finding(*map(sys.intern, finding)) for finding in result.mistakes),
        )
        for id, result in zip(marked.ids, report.exercises)
    )
    graded_files = [handin.files[name] for name in marked.files if name in handin.files]
    return GradeRow(
        student,
        "unusable" if marked.refusal else "graded",
        report.max_score,
        score=points(report.score * factor),
        raw=report.score,
        reason=marked.refusal,
        submission=", ".join(graded_files) or handin.label,
        factor=factor,
        late=late,
        marks=() if marked.refusal else tuple(marks),
    )


def _lateness(student: Student, handin: Handin, assignment: Assignment) -> tuple[float, str]:
    if handin.submitted is None:
        # A flag does not tell how many days, so only a flat penalty can apply.
        assignment = assignment._replace(late=assignment.late._replace(per_day=0, max_days=None))
    verdict = _verdict(student, handin, assignment)
    if handin.due and handin.submitted:
        # The deadline that Moodle showed the student counts, if it is kinder than ours.
        zone = assignment.due.tzinfo if assignment.due else timezone.utc
        extension = {student.id: handin.due.replace(tzinfo=handin.due.tzinfo or zone)}
        extended = _verdict(student, handin, assignment._replace(extensions=extension))
        verdict = max(verdict, extended, key=lambda each: (each.factor, not each.note))
    factor, note = verdict
    return factor, f"{note[0].upper()}{note[1:]}." if note else ""


def _verdict(student: Student, handin: Handin, assignment: Assignment) -> Lateness:
    submitted = handin.submitted
    verdict = late_factor(assignment, student.id, submitted, handin.flagged_late)
    # Moodle's times carry no zone. Unless Moodle calls one late, it must be so in every zone.
    if verdict.factor < 1 and submitted and not (submitted.tzinfo or handin.flagged_late):
        earliest = submitted.replace(tzinfo=_FIRST_ZONE)
        if late_factor(assignment, student.id, earliest).factor == 1:
            note = "dated just after the deadline, but on time in Moodle: nothing deducted"
            return Lateness(1, note)
    return verdict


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
    """Return the id of every exercise on which somebody has a mark."""
    return list(dict.fromkeys(mark.id for row in rows for mark in row.marks))
