"""Reads all that a class run is given, so that a wrong call is refused before any writing."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from ..assignment.assignment import Assignment, load_assignment
from ..assignment.deadlines import LatePolicy
from ..assignment.lateness import check_extensions
from ..tables.roster import Student, read_roster, unused_columns
from ..tables.table import NoHeader, read_table
from ..variants.plan import Planner
from ..variants.record import DealFiles
from ..variants.variants import variant_of
from .directory import Directory
from .download import open_download
from .gradebooks import UPLOADS, CanvasGradebook, Gradebook, NoGradeColumn, same_text
from .layouts import Handin, find_handins
from .matching import Matches, match, own_students, owner
from .moodle import MoodleWorksheet
from .overrides import Override, read_overrides

_PATHS = ("submissions", "out", "roster", "gradebook")


class Options(NamedTuple):
    """The arguments of `grade class`."""

    assignment: str
    submissions: Path
    out: Path
    roster: Path | None = None
    gradebook: Path | None = None
    column: str | None = None
    overrides: Sequence[Path] = ()
    jobs: int | None = None
    scale: bool = True
    zero_missing: bool = False
    unconfined: bool = False
    keep_best: bool = False

    def stored(self) -> dict[str, Any]:
        """Return the options as plain data. Paths start from `out`, so a course may be moved."""

        def from_out(path: Path) -> str:
            with suppress(ValueError):  # Windows has no relative path to another drive.
                return os.path.relpath(path.resolve(), self.out.resolve())
            return str(path.resolve())

        paths = {name: from_out(path) for name in _PATHS if (path := getattr(self, name))}
        is_preset = not Path(self.assignment).exists()
        return {
            **self._asdict(),
            **paths,
            "assignment": self.assignment if is_preset else from_out(Path(self.assignment)),
            "overrides": list(map(from_out, self.overrides)),
            "is_preset": is_preset,
        }

    @classmethod
    def recalled(cls, call: Mapping[str, Any], out: Path) -> "Options":
        """Return the options that `stored` returned, for the folder of results at `out`."""
        fields = {name: call[name] for name in cls._fields if name in call}
        fields |= {name: (out / call[name]).resolve() for name in _PATHS if call[name]}
        fields["overrides"] = [(out / path).resolve() for path in call["overrides"]]
        if not call["is_preset"]:
            fields["assignment"] = str((out / call["assignment"]).resolve())
        return cls(**fields)

    def override_files(self) -> list[Path]:
        """Return the files that were given, and any in the folder of results, each once."""
        ours = [self.out / "overrides.csv", self.out / "overrides.xlsx"]
        paths = [*self.overrides, *filter(Path.exists, ours)]
        return list({path.resolve(): path for path in paths}.values())

    def tables(self) -> list[Path]:
        """Return the roster, the gradebook and the overrides that were given."""
        return [path for path in (self.roster, self.gradebook, *self.overrides) if path]


class Inputs(NamedTuple):
    """All that a run has read. `notices` are things that the instructor should know of it."""

    assignment: Assignment
    students: Sequence[Student]
    directory: Directory
    gradebook: Gradebook | None
    matches: Matches
    overrides: dict[str, Override]
    notices: list[str]


def read_inputs(options: Options) -> Inputs:
    """Read the assignment, the tables and the names in the download, and match them up."""
    _check_places(options)
    assignment = load_assignment(options.assignment)
    book = _gradebook(options, assignment.title)
    if listed := _listed_students(options, assignment):
        check_extensions(assignment, [*(student.id for student in listed), *_dealt(assignment)])
    download = open_download(options.submissions, [options.out, *options.tables()])
    handins = find_handins(download, Directory(listed).knows)
    students = listed or own_students(handins)
    _check_locale(students, handins)
    directory = Directory(students)
    matches = match(handins, directory, book)
    if not matches.handins:
        raise UsageError(_nothing_matched(options.submissions, handins, matches))
    names = partial(_exercise_names, Planner(assignment, official=False))
    overrides = read_overrides(options.override_files(), directory, names)
    if assignment.late != LatePolicy():
        _check_times(assignment, students, matches, book, by_roster=bool(listed))
    notices = [
        *_unused_input(options, assignment, students, book, directory),
        *_limits_of_the_download(assignment, matches, book, by_roster=bool(listed)),
    ]
    return Inputs(assignment, students, directory, book, matches, overrides, notices)


def _exercise_names(planner: Planner, student: Student) -> dict[str, str]:
    """Map each name of an exercise on this student's sheet to that exercise's id."""
    specs = [task.spec for task in planner.plan(variant_of(planner.assignment, student.id)).tasks]
    exercises = [spec.exercise for spec in specs]
    names = {spec.exercise: spec.id for spec in specs if exercises.count(spec.exercise) == 1}
    names |= {listed.item.id: listed.item.id for listed in planner.assignment.hand_items}
    return names | {name: spec.id for spec in specs for name in (*spec.functions, spec.id)}


def _check_times(
    assignment: Assignment,
    students: Sequence[Student],
    matches: Matches,
    book: Gradebook | None,
    by_roster: bool,
) -> None:
    """Refuse to apply a late policy where a time or an extension would be passed over."""
    handins = [handin for id in matches.handins for handin in matches.work_of(id)]
    if not by_roster and any(handin.submitted or handin.flagged_late for handin in handins):
        try:
            check_extensions(assignment, [student.id for student in students])
        except UsageError as error:
            raise UsageError(f"{error} Give --roster to say who is who.") from None
    if not isinstance(book, MoodleWorksheet) or all(h.layout != "Moodle" for h in handins):
        return
    advice = "Download the worksheet again in English, and do not save it from a spreadsheet."
    for entry in book.entries:
        if entry.unread_time:
            time = printable(entry.unread_time, 60)
            raise UsageError(f"The worksheet, line {entry.line}: '{time}' is not a time. {advice}")
    if not any(entry.modified for entry in book.entries):
        raise UsageError(
            "The assignment has a late policy, and the worksheet has no times under "
            f"'Last modified (submission)'. {advice}"
        )


def _unused_input(
    options: Options,
    assignment: Assignment,
    students: Sequence[Student],
    book: Gradebook | None,
    directory: Directory,
) -> Iterator[str]:
    """Name what was given but has no bearing on any grade, and so need not be refused."""
    if options.roster and not book and (columns := unused_columns(options.roster)):
        yield f"These columns of the roster are not used: {', '.join(columns)}."
    ids = {student.id.casefold() for student in students}
    for id in assignment.extensions:
        if id.casefold() not in ids:
            yield f"The extension of {id} is not used: nobody here has that id."
    if book:
        strangers = [e for e in book.entries if isinstance(owner(e, directory), str)]
        if names := [entry.name.strip() or entry.number for entry in strangers]:
            yield f"In the gradebook but not in the class, so left as is: {'; '.join(names)}."


def _limits_of_the_download(
    assignment: Assignment, matches: Matches, book: Gradebook | None, by_roster: bool
) -> Iterator[str]:
    handins = [handin for id in matches.handins for handin in matches.work_of(id)]
    if by_roster and not book and any(handin.layout == "Moodle" for handin in handins):
        yield "Moodle's folders were matched by name. Its worksheet, as --gradebook, is surer."
    # Canvas at least says who was late.
    untimed = [h for h in handins if not (h.submitted or h.flagged_late or h.layout == "Canvas")]
    if untimed and assignment.late != LatePolicy():
        yield f"The download gives no time for {len(untimed)}, so they count as on time."


def _check_places(options: Options) -> None:
    out, submissions = options.out.resolve(), options.submissions.resolve()
    if submissions == out or submissions.is_relative_to(out / "students"):
        raise UsageError("The results would be written among the submissions: give another --out.")
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out must be a folder, and {options.out} is a file.")
    written = [out / name for name in ("grades.csv", *UPLOADS.values())]
    for given in options.tables():
        if given.resolve() in written:
            raise UsageError(f"{given} would be overwritten by the results: give a copy of it.")


def _check_locale(students: Sequence[Student], handins: Sequence[Handin]) -> None:
    """Refuse accented names unless Python decodes files' names as UTF-8, or it misreads them."""
    names = [*(s.id for s in students), *(name for h in handins for name in h.files.values())]
    if sys.getfilesystemencoding() != "utf-8" and not all(map(str.isascii, names)):
        raise UsageError("Some ids or files' names are beyond this locale: set PYTHONUTF8=1.")


def _gradebook(options: Options, title: str) -> Gradebook | None:
    if options.gradebook:
        return read_gradebook(options.gradebook, title, options.column)
    if options.roster and options.column:
        return read_gradebook(options.roster, title, options.column)
    if options.column:
        raise UsageError("--column names a column of a gradebook: give one with --gradebook.")
    if options.roster:
        with suppress(NoHeader, NoGradeColumn):  # The roster may be a gradebook, but need not be.
            return read_gradebook(options.roster, title)
    return None


def read_gradebook(path: Path, title: str, column: str | None = None) -> Gradebook:
    """Read a Canvas gradebook or a Moodle worksheet, whichever the header shows it to be."""

    def has(cells: list[str], *names: str) -> bool:
        return all(any(same_text(cell, name) for cell in cells) for name in names)

    def is_canvas(cells: list[str]) -> bool:
        return has(cells, "ID", "Section") and (has(cells, "Student") or has(cells, "LastName"))

    def is_header(cells: list[str]) -> bool:
        translated = column is not None and len(cells) > 3 and has(cells[1:], column)
        return is_canvas(cells) or has(cells, "Identifier") or translated

    wanted = "Canvas's or Moodle's columns (for a translated worksheet, give --column)"
    table = read_table(path, is_header, wanted)
    if is_canvas(table.header):
        return CanvasGradebook(table, title, column)
    return MoodleWorksheet(table, column)


def _listed_students(options: Options, assignment: Assignment) -> list[Student]:
    if options.roster:
        return read_roster(options.roster)
    dealt = list(_dealt(assignment).values())
    return dealt or (read_roster(options.gradebook) if options.gradebook else [])


def _dealt(assignment: Assignment) -> dict[str, Student]:
    hands = DealFiles(assignment.path).record().hands if assignment.path else {}
    return {id: hand.student for id, hand in hands.items()}


def _nothing_matched(submissions: Path, handins: Sequence[Handin], matches: Matches) -> str:
    if not handins:
        return f"{printable(str(submissions))} holds no submissions."
    examples = ", ".join(f"{label} ({why})" for label, why in matches.unmatched[:3])
    return printable(f"No submission in {submissions} belongs to a known student: {examples}.")
