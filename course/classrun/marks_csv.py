"""Exports the markers' marks as a table of overrides, and imports such a table as marks."""

from collections.abc import Iterator
from pathlib import Path

from ridgemark.graders.errors import UsageError

from ..marking.answers import Item
from ..marking.desk import LONGEST_TEXT, Desk
from ..marking.log import Change, now
from ..marking.marks import Decision, Mark, Remark
from ..tables.spreadsheet import csv_text, number
from .directory import Directory
from .overrides import OverrideLine, override_lines


def export_marks(desk: Desk) -> str:
    """Return every mark that counts, as the text of an overrides file."""
    desk.catch_up()
    return csv_text([["id", "exercise", "score", "comment"], *_rows(desk)])


def _rows(desk: Desk) -> Iterator[list[str]]:
    for student in desk.record.students:
        for item in desk.record.items:
            if cells := _cells(desk, item, student.id):
                yield [student.id, item.id, *cells]


def _cells(desk: Desk, item: Item, student: str) -> tuple[str, str] | None:
    """Return the score and the comment of a mark that counts."""
    mark, answer = desk.log.marks(item.id).get(student), desk.answers[item.id].get(student)
    if not mark or not answer or mark.doubt(answer, rubric := desk.log.rubric(item)):
        return None
    comments = (f"{place}: {text}" if place else text for text, place in mark.comments(rubric))
    return number(mark.score(item, rubric, answer.automatic)), "\n".join(comments)


def import_marks(desk: Desk, path: Path, marker: str) -> int:
    """Take each row of an overrides file as a mark, and return how many marks that changed.

    A row that says what its mark already does leaves that mark tied to its rubric and its lines.
    """
    items = {item.id: item for item in desk.record.items}
    names = {id: id for id in items}
    rows: dict[tuple[str, str], list[OverrideLine]] = {}
    for line in override_lines(path, Directory(desk.record.students), lambda student: names):
        if line.score is not None or line.comment:
            _check(line, desk, items.get(line.exercise))
            rows.setdefault((line.exercise, line.student.id), []).append(line)
    with desk.log.action(marker) as changes:
        for (id, student), lines in rows.items():
            scores = {line.score for line in lines if line.score is not None}
            if len(scores) > 1:
                raise UsageError(f"{lines[-1].place}: {student} has two scores for {id}. Keep one.")
            comment = "\n".join(dict.fromkeys(line.comment for line in lines if line.comment))
            present = _cells(desk, items[id], student)
            decision = desk.log.marks(id)[student].decision if present else Decision()
            old_score, old_comment = present or ("", "")
            is_same = _plain(comment) == _plain(old_comment)
            if comment and not is_same:
                decision = Decision(score=float(old_score) if old_score else None)
                decision = decision._replace(remarks=(Remark(comment),))
            if scores and number(score := scores.pop()) != old_score:
                decision = decision._replace(score=score)
            if not present or decision != desk.log.marks(id)[student].decision:
                mark = Mark(decision, desk.answers[id][student], marker, now(), is_exception=True)
                changes.append(Change("mark", id, student, mark))
    return len(changes)


def _plain(comment: str) -> list[str]:
    """Return a comment's words, without the quote mark that guards a formula in an export."""
    return comment.removeprefix("'").split()


def _check(line: OverrideLine, desk: Desk, item: Item | None) -> None:
    problem = ""
    if item is None:
        problem = "the row names no exercise. A total belongs in overrides.csv"
    elif line.student.id not in desk.answers[item.id]:
        problem = f"{line.student.id} has no answer to {item.id}. Give the row in overrides.csv"
    elif (line.score or 0) > item.points:
        problem = f"{item.id} has at most {item.points:g} points"
    elif len(line.comment) > LONGEST_TEXT:
        problem = f"the comment is over {LONGEST_TEXT} characters"
    if problem:
        raise UsageError(f"{line.place}: {problem}. Nothing was imported.")
