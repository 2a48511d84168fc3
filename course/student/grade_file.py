"""Grades one submission on this machine, which is what `grade FILE` does.

The tasks come from an assignment, a starter's header, a practice file or the catalogue. Each of
these imports what it needs only when it is used, so that grading starts quickly.
"""

import posixpath
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.errors import UnusableSubmission, UsageError, did_you_mean, nearest
from ridgemark.graders.grading import grade
from ridgemark.graders.questions.answerable import Answerable
from ridgemark.graders.report import Report, printable
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.source.names import in_file
from ridgemark.graders.source.submission import SeveralSolutions, Submission, open_submission
from ridgemark.graders.tasks.task import Spec, Task

from ..edition import IS_STUDENT, needs_full_package
from ..handout.header import MARKER, PRACTICE_FILE, Header, damaged_header, read_header


class _Job(NamedTuple):
    """The tasks to grade a file on, and the rules to grade it by.

    unchecked: why each of the sheet's other exercises cannot be graded here.
    """

    title: str
    tasks: Sequence[Task | Answerable]
    rules: Rules
    practice: bool = False
    unchecked: dict[str, str] = {}

    @property
    def names(self) -> list[tuple[str, ...]]:
        """The accepted names of each exercise."""
        return [task.spec.functions for task in self.tasks]


def grade_file(
    path: Path,
    launcher: Launcher,
    *,
    assignment: str | None = None,
    student: str | None = None,
    only: Collection[str] = (),
    seed: int = 0,
    deep: bool = False,
) -> Report:
    """Grade a script, a notebook, a folder or a zip, and return the report."""
    if assignment is not None or student is not None:
        assigned = _job_from_assignment(assignment, student, seed)
        return _grade(open_submission(path, assigned.names), assigned, launcher, only, deep)
    # Which exercises to look for is not known until the starter's header has been read.
    several = None
    try:
        submission = open_submission(path, () if IS_STUDENT else _catalogue())
    except SeveralSolutions as error:
        several, submission = error, error.candidates[0]
    job = _job_from_handout(_with_header(submission), seed)
    if job is None:
        if several and not only:
            raise several
        if several:
            submission = open_submission(path, only)
        return _grade_as_it_stands(submission, launcher, only, seed, deep)
    if submission.neighbours:
        submission = open_submission(path, job.names)
    return _grade(submission, job, launcher, only, deep)


def _with_header(submission: Submission) -> Submission:
    """Return the file of a folder that carries a starter's header, or else the main file."""
    return next((file for file in submission.neighbours if MARKER[2:] in file.text), submission)


def grade_submission(
    submission: Submission,
    launcher: Launcher,
    *,
    assignment: str | None = None,
    student: str | None = None,
    only: Collection[str] = (),
    seed: int = 0,
    deep: bool = False,
) -> Report:
    """Grade code that need not be in a file, as `grade_file` would."""
    if assignment is not None or student is not None:
        return _grade(
            submission, _job_from_assignment(assignment, student, seed), launcher, only, deep
        )
    if job := _job_from_handout(submission, seed):
        return _grade(submission, job, launcher, only, deep)
    return _grade_as_it_stands(submission, launcher, only, seed, deep)


def _grade(
    submission: Submission, job: _Job, launcher: Launcher, only: Collection[str], deep: bool
) -> Report:
    specs = [task.spec for task in job.tasks]
    ids = {in_file(name): spec.id for spec in specs for name in (*spec.functions, spec.id)}
    for name in only:
        if name not in ids:
            hint = did_you_mean(name, ids) or f" It has {', '.join(dict.fromkeys(ids.values()))}."
            unknown = f"This assignment has no exercise {name!r}.{hint}"
            raise UsageError(job.unchecked.get(name, unknown))
    if not job.tasks:
        raise UsageError(next(iter(job.unchecked.values()), "This assignment has no exercises."))
    rules = job.rules._replace(only_defined=False) if only else job.rules
    asked = _asked(submission, specs, only)
    report = grade(submission, job.tasks, launcher, rules, only=asked, deep=deep)
    if not report.exercises:
        names = ", ".join(report.skipped)
        raise UnusableSubmission(_nothing_to_grade(submission, ids, f"They are {names}."))
    notes = [] if only else list(dict.fromkeys(job.unchecked.values()))
    notes += _in_text_cells(submission, [name for name in ids if ids[name] in report.skipped])
    unmarked = {result.id for result in report.exercises if not result.max_score}
    if later := sum(task.spec.points for task in job.tasks if task.spec.id in unmarked):
        notes.append(f"The questions' {later:g} points are given after you hand in.")
    if job.practice:
        notes.append("This is practice: official grading uses other cases.")
    title = printable(job.title, 200)
    report = report._replace(title=title, practice=job.practice, notes=(*report.notes, *notes))
    if only or not rules.by_hand:
        return report
    from .hand_results import with_hand_items

    return with_hand_items(report, submission, rules.by_hand)


def _asked(submission: Submission, specs: Sequence[Spec], only: Collection[str]) -> set[str]:
    """Return the ids that these names stand for. A name that two files have means those here."""
    ids = set()
    for name in only:
        meant = [spec for spec in specs if name in (spec.id, *map(in_file, spec.functions))]
        present = [spec for spec in meant if any(map(submission.definition, spec.functions))]
        ids |= {spec.id for spec in present or meant}
    return ids


def _job_from_assignment(source: str | None, student: str | None, seed: int) -> _Job:
    if IS_STUDENT:
        raise needs_full_package("--student" if source is None else "--assignment")
    if source is None:
        raise UsageError("--student needs --assignment: the variants are recorded beside it.")
    from ..assignment.assignment import load_assignment
    from ..variants.plan import Planner
    from ..variants.variants import variant_of

    assignment = load_assignment(source)
    plan = Planner(assignment, official=False, seed=seed).plan(variant_of(assignment, student))
    return _Job(plan.title, plan.tasks, plan.rules)


def _job_from_handout(submission: Submission, seed: int) -> _Job | None:
    """Return what the file's header, or in the student edition its practice file, asks for."""
    file = submission.main.file
    header = read_header(submission.text, file)
    if IS_STUDENT:
        if seed:
            raise needs_full_package("--seed")
        if job := _job_from_practice_file(submission, header):
            return job
        raise UsageError(f"There is no {PRACTICE_FILE} beside {file}: copy it from your handout.")
    if header is None:
        return None
    from ..variants.header_tasks import tasks_from_header

    try:
        tasks: dict[str, Task | Answerable] = dict(tasks_from_header(header, seed))
    except (AttributeError, LookupError, TypeError, ValueError):
        raise damaged_header(file) from None
    if len(tasks) == len(header.tasks):
        return _Job(header.title, list(tasks.values()), header.rules)
    stored = _job_from_practice_file(submission, header)
    frozen = {t.spec.id: t for t in (stored.tasks if stored else ()) if t.spec.id not in tasks}
    tasks |= frozen
    absent = [id for id in header.tasks if id not in tasks]
    cause = _ONLY_OFFICIAL if stored else f"there is no {PRACTICE_FILE} beside {file}"
    ordered = [tasks[id] for id in header.tasks if id in tasks]
    return _Job(header.title, ordered, header.rules, bool(frozen), _unchecked(absent, cause))


_ONLY_OFFICIAL = "only official grading can mark that"


def _unchecked(ids: Sequence[str], cause: str) -> dict[str, str]:
    return dict.fromkeys(ids, f"Not checked: {', '.join(ids)}, as {cause}.")


def _job_from_practice_file(submission: Submission, header: Header | None) -> _Job | None:
    """Return the tasks of the practice file beside the submission, if there is one."""
    content = submission.files.read(posixpath.join(submission.folder, PRACTICE_FILE))
    if content is None:
        return None
    from ..handout.practice import parse_practice

    title, tasks, rules, mark, left_out = parse_practice(content)
    if header and header.mark != mark:
        raise UsageError(
            f"The {PRACTICE_FILE} beside {submission.main.file} belongs to another sheet: "
            "use the one that came with this starter."
        )
    return _Job(title, tasks, rules, True, _unchecked(left_out, _ONLY_OFFICIAL))


def _catalogue() -> list[str]:
    """Return the ids of the catalogue's code exercises."""
    from ridgemark.exercises import catalogue

    return [id for id, topic in catalogue.topics().items() if topic != "questions"]


def _grade_as_it_stands(
    submission: Submission, launcher: Launcher, only: Collection[str], seed: int, deep: bool
) -> Report:
    """Grade whichever of the catalogue's exercises the submission defines."""
    from ridgemark.exercises import catalogue
    from ridgemark.graders.oracles.oracle_task import OracleTask
    from ridgemark.reference import PRESETS

    known = _catalogue()
    for name in only:
        if name in catalogue.topics() and name not in known:
            raise UsageError(f"{name} is a question, whose numbers come with an assignment.")
        if name not in known:
            raise UsageError(f"There is no exercise {name!r}.{did_you_mean(name, known)}")
    defined = {name: found for name in known if (found := submission.definition(name))}
    places = {name: (s.origin.file, s.origin.cell or 0, s.line) for name, s in defined.items()}
    ids = sorted(defined, key=lambda name: places[name])
    ids = list(dict.fromkeys([*ids, *only]))
    tasks = [OracleTask(catalogue.load(name), PRESETS["ng"], seed) for name in ids]
    report = grade(submission, tasks, launcher, Rules(only_defined=not only), only=only, deep=deep)
    if not report.exercises:
        hint = "`grade list` shows their names."
        raise UnusableSubmission(_nothing_to_grade(submission, known, hint))
    title = "No assignment given: grading what it defines, under the ng convention."
    absent = [name for name in known if name not in defined]
    hints = _near_misses(submission, absent, known)
    hints += _in_text_cells(submission, [name for name in absent if name not in only])
    if submission.files.read(posixpath.join(submission.folder, PRACTICE_FILE)):
        hints.append(f"To be graded on your own sheet, restore the starter's `{MARKER}` lines.")
    return report._replace(title=title, skipped=(), notes=(*report.notes, *hints))


def _near_misses(
    submission: Submission, absent: Collection[str], known: Collection[str]
) -> list[str]:
    """Return a hint for each function whose name is nearly that of an absent exercise."""
    functions = [n for n, found in submission.main.binders.items() if found[-1].is_definition]
    near = {name: nearest(name, absent, 0.85) for name in functions[:200] if name not in known}
    return [f"{name} is not graded. Did you mean {meant}?" for name, meant in near.items() if meant]


def _in_text_cells(submission: Submission, absent: Collection[str]) -> list[str]:
    """Return a hint for each absent function that stands in a notebook's text cell."""
    cells = {name: submission.text_cell_defining(name) for name in absent}
    return [
        f"{name} is not graded, as its def is in text cell {number}: make that a code cell."
        for name, number in cells.items()
        if number is not None
    ]


def _nothing_to_grade(submission: Submission, known: Collection[str], otherwise: str) -> str:
    hints = [*_in_text_cells(submission, known), *_near_misses(submission, known, known), otherwise]
    return f"{submission.main.file} defines none of the exercises. {hints[0]}"
