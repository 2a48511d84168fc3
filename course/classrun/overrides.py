"""Reads the instructor's own scores and comments, from files that a run never changes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable

from ..tables.roster import Student, column_key, unwrapped_id
from ..tables.spreadsheet import parse_number
from ..tables.table import Table, read_table
from .directory import Directory

BLANK = "id,score,comment\n"

# The headers that each column may have. A name or an address only confirms the id.
_HEADERS = {
    "id": ("id", "studentid", "sid"),
    "exercise": ("exercise",),
    "score": ("score", "grade", "point", "mark"),
    "comment": ("comment", "feedback"),
    "name": ("name", "fullname", "studentname"),
    "email": ("email", "emailaddress"),
}
_COLUMNS = {header: column for column, headers in _HEADERS.items() for header in headers}

# Given a student, it maps each name of an exercise on their sheet to that exercise's id.
ExerciseNames = Callable[[Student], Mapping[str, str]]


class Override(NamedTuple):
    """What the instructor decided for one student.

    score: the final total, if they set it. exercises: the scores that they set, by exercise id.
    """

    score: float | None = None
    comment: str = ""
    exercises: Mapping[str, float] = {}


class OverrideLine(NamedTuple):
    """One row of a file. `exercise` is empty where the row is about the total."""

    place: str
    student: Student
    exercise: str
    score: float | None
    comment: str


def read_overrides(
    paths: Sequence[Path], directory: Directory, exercise_names: ExerciseNames
) -> dict[str, Override]:
    """Return the overrides of all the files, by student id. Whatever cannot be used is refused."""
    overrides: dict[str, Override] = {}
    scored: dict[tuple[str, str], OverrideLine] = {}
    comments: dict[str, list[str]] = {}
    for line in (
        line for path in paths for line in override_lines(path, directory, exercise_names)
    ):
        id = line.student.id
        override = overrides.get(id, Override())
        if line.score is not None:
            earlier = scored.setdefault((id, line.exercise), line)
            if earlier.score != line.score:
                raise UsageError(
                    f"{line.place}: {id} has another score for {line.exercise or 'the total'} in "
                    f"{earlier.place}. Keep one."
                )
            if line.exercise:
                exercises = {**override.exercises, line.exercise: line.score}
                override = override._replace(exercises=exercises)
            else:
                override = override._replace(score=line.score)
        if line.comment:
            comment = f"{line.exercise}: {line.comment}" if line.exercise else line.comment
            comments.setdefault(id, []).append(comment)
        overrides[id] = override._replace(comment="\n".join(dict.fromkeys(comments.get(id, ()))))
    return overrides


def override_lines(
    path: Path, directory: Directory, exercise_names: ExerciseNames
) -> Iterator[OverrideLine]:
    """Yield the rows of one file of overrides."""
    table = read_table(path, _is_header, "an id column, such as id,score,comment")
    columns = _columns(table)
    for number, cells in table.rows:
        row = {column: cells[position].strip() for column, position in columns.items()}
        place = f"{table.name}, line {number}"
        try:
            score = _score(row.get("score", ""))
            if score is not None and table.delimiter == ",":
                _refuse_decimal_comma(*cells[columns["score"] :][:2])
            student = _student(row, directory)
            exercise = row.get("exercise", "")
            if exercise:
                exercise = _exercise(exercise, student, exercise_names(student))
        except ValueError as problem:
            raise UsageError(f"{place}: {printable(str(problem), 300)}") from None
        yield OverrideLine(place, student, exercise, score, row.get("comment", ""))


def _column(header: str) -> str | None:
    key = column_key(header)
    return _COLUMNS.get(key) or _COLUMNS.get(key.removesuffix("s"))


def _is_header(cells: list[str]) -> bool:
    return "id" in map(_column, cells)


def _columns(table: Table) -> dict[str, int]:
    """Return the position of each column that holds something."""
    columns: dict[str, int] = {}
    for position in table.filled_columns():
        header = printable(table.header[position], 60)
        column = _column(header)
        if column is None:
            which = f"the column '{header}'" if header else f"column {position + 1}"
            raise UsageError(
                f"{table.name}: {which} would not be used. Rename or remove it: the columns are "
                f"id, exercise, score and comment.{did_you_mean(header, _HEADERS)}"
            )
        if column in columns:
            first = printable(table.header[columns[column]], 60)
            raise UsageError(f"{table.name}: '{first}' and '{header}' both give the {column}.")
        columns[column] = position
    return columns


def _score(text: str) -> float | None:
    score = parse_number(text)
    if text and (score is None or text[0] in "+-"):
        raise ValueError(f"'{text[:40]}' is not a score. Give the final one, such as 7.5.")
    return score


def _refuse_decimal_comma(score: str, following: str = "") -> None:
    """Refuse `2,5` without quotes, which would read as a score of 2 and a comment of 5."""
    if re.fullmatch(r"\d+,\d+", typed := f"{score.strip()},{following.strip()}"):
        raise ValueError(
            f"'{typed}' may be one score with a decimal comma. Write {typed.replace(',', '.')}, "
            "or add a word to the comment."
        )


def _student(row: Mapping[str, str], directory: Directory) -> Student:
    id = unwrapped_id(row.get("id", ""))
    if not id:
        raise ValueError("there is no id.")
    student = directory.by_ids([id, row.get("email", "")] if directory.knows(id) else [id])
    if isinstance(student, str):
        raise ValueError(f"the row cannot be applied ({id[:60]}: {student}). Mend or remove it.")
    named = directory.by_name(row.get("name", ""))
    if isinstance(named, Student) and named != student:
        raise ValueError(f"the id is {student.id}, but the name is that of {named.id}.")
    return student


def _exercise(name: str, student: Student, names: Mapping[str, str]) -> str:
    by_case = {known.casefold(): id for known, id in names.items()}
    if found := names.get(name) or by_case.get(name.casefold()):
        return found
    hint = did_you_mean(name, names)
    raise ValueError(f"the sheet of {student.id} has no exercise '{name[:60]}'.{hint}")
