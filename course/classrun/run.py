"""Grades a class from start to end. It alone writes to the folder of results."""

import errno
import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import points

from ..files import write_atomically
from ..marking.answers import AnswerFile, Notice, RunRecord, Stored
from ..marking.log import MARKS_FILE, MarkLog
from ..pool import Fault, ProcessPool, cores
from ..tables.roster import Student
from ..tables.spreadsheet import csv_text
from ..variants.plan import Planner
from ..variants.record import DealFiles
from ..variants.variants import Variant, recorded, variant_of
from .best_scores import best_shares, higher_before
from .copying import CopyCheck
from .feedback_zips import FeedbackZips
from .flags import SheetCheck
from .gradebooks import UPLOADS, GradebookEntry
from .grader_process import HandinGrader, start_grader
from .hand_marks import HandMarks, items_to_mark
from .inputs import Inputs, Options, read_inputs
from .jobs import Graded, GraderSetup, HandinJob, HandinResult, HostIsolation, Outcome, Undecided
from .layouts import Handin
from .matching import owner
from .overrides import BLANK
from .pages import feedback_page, report_page, similar_page
from .rows import KEPT, GradeRow, Status, graded_row, grades_csv
from .store import ResultsFolder
from .summary import Move, Summary

# Wraps the outcomes, given their number, to show how far the run is.
Progress = Callable[[Iterable[tuple[int, Outcome]], int], Iterable[tuple[int, Outcome]]]

_UNCONFINED = """\
This host cannot confine students' code, which could read the solutions and change grades or \
your files. That takes Linux with seccomp, and either Landlock or root. Here there is only: {}.
{}Grade in a container, with RIDGEMARK the path of Ridgemark's source:

  docker run --rm -v "$PWD":/root/course -v "$RIDGEMARK":/root/src \\
    -w /root/course python:3.12 sh -c 'pip install /root/src scipy &&
    chmod o-rwx /usr/local/lib/python3.12/site-packages/ridgemark &&
    grade class TOML SUBMISSIONS --out DIR'

Or, if you trust every submission, add --unconfined."""
_CLOSE_THEM = """\
It may be enough to `chmod o-rwx` the course folder, the submissions, the results and Ridgemark's \
own folder.
"""


class _Team(NamedTuple):
    """One hand-in, the students whose grade it decides, and the sheets that it may follow."""

    handin: Handin
    students: list[Student]
    variants: list[Variant]


def grade_class(options: Options, progress: Progress = lambda items, _: items) -> Summary:
    """Grade the class, write the folder of results, and return what was found."""
    with _started(options) as run:
        return run.complete(progress)


def refresh_class(options: Options) -> Summary:
    """Write the folder of results again from the stored results, with the latest marks."""
    with _started(options, is_refresh=True) as run:
        return run.refresh()


@contextmanager
def _started(options: Options, is_refresh: bool = False) -> Iterator["_Run"]:
    out = options.out
    with ExitStack() as stack:
        # A refresh is brief and nobody asked for it, so a run waits for one instead of failing.
        turn = FileLock(out / ".refresh.lock")
        stack.callback(turn.release, force=True)
        if (out / MARKS_FILE).exists():
            turn.acquire()
        inputs = read_inputs(options)
        path = inputs.assignment.path
        # A preset has no secret, so its seals catch accidents but not forgery.
        store = ResultsFolder(out, DealFiles(path).secret() if path else b"")
        stack.enter_context(store.locked())
        if not is_refresh:
            turn.release()
        log = stack.enter_context(closing(MarkLog(out)))
        answers = stack.enter_context(closing(AnswerFile.repaired(out)))
        yield _Run(options, inputs, store, log, answers)


class _Run:
    def __init__(
        self,
        options: Options,
        inputs: Inputs,
        store: ResultsFolder,
        log: MarkLog,
        answers: AnswerFile,
    ) -> None:
        self._options, self._inputs, self._store = options, inputs, store
        self._assignment = inputs.assignment
        self._students = {student.id: student for student in inputs.students}
        self._rows: dict[str, GradeRow] = {}
        self._variants = self._find_variants()
        # Made before the pool starts, so that its processes find one secret.
        self._planner = Planner(self._assignment, official=True)
        self._sheet_check = SheetCheck(self._planner)
        self._copy_check = CopyCheck(self._planner)
        self._regraded = 0
        self._fallen: list[str] = []
        self._answers, self._marks_version = answers, log.version
        items = items_to_mark(self._assignment)
        self._hand_marks = HandMarks(items, log, answers)
        self._record = RunRecord(
            self._assignment.title, items, tuple(inputs.students), options.stored()
        )

    def complete(self, progress: Progress) -> Summary:
        self._check_owner()
        teams = self._teams()
        size = max(1, min(self._options.jobs or cores(), len(teams)))
        prepare = partial(start_grader, self._setup())
        with ProcessPool(prepare, size, "grading", quiet=True) as pool:
            jobs = [self._job(team) for team in teams]
            self._check_host(pool.call(HandinGrader.isolation))
            self._store.keep_only(self._students)
            self._answers.put_record(self._record)
            outcomes = pool.as_completed(HandinGrader.grade, jobs, self._patience())
            for index, outcome in progress(outcomes, len(jobs)):
                self._settle(teams[index], outcome)
        return self._finish()

    def refresh(self) -> Summary:
        last = self._answers.record()
        if not last.basis:
            raise UsageError("The last class run did not finish. Run `grade class` again.")
        if (last.basis, last.call) != (self._basis(), self._record.call):
            raise UsageError("The assignment or the download has changed. Run `grade class` again.")
        for team in self._teams():
            outcome: Outcome = None
            if failure := self._answers.student(team.students[0].id).failure:
                status, reason = failure
                outcome = Undecided(reason) if status == "duplicate" else Fault(reason)
            self._settle(team, outcome)
        return self._finish()

    def _basis(self) -> str:
        """Return a digest of the assignment, and of whose each file of the download is."""
        matches = self._inputs.matches
        handins = {id: [sorted(h.files) for h in matches.work_of(id)] for id in self._students}
        sources = [path.read_bytes() for path in self._assignment.sources]
        return hashlib.sha256(ascii([sources, sorted(handins.items())]).encode()).hexdigest()

    def _finish(self) -> Summary:
        for student in self._inputs.students:
            if student.id not in self._rows:
                self._settle_unmarked(student)
        rows = [self._rows[student.id] for student in self._inputs.students]
        summary = self._publish(rows)
        record = self._record._replace(
            basis=self._basis(),
            published=self._marks_version,
            notices=tuple(notice for row in rows for notice in _for_markers(row)),
            similar=tuple((pair.a, pair.b) for pair in summary.similar),
        )
        self._answers.put_record(record)
        return summary

    def _find_variants(self) -> dict[str, Variant | str]:
        """Return each student's variant, or the reason why they have none."""
        dealt: dict[str, Variant] = {}
        with suppress(UsageError):  # Then each is looked up alone, and only some may fail.
            dealt = recorded(self._assignment)
        variants: dict[str, Variant | str] = {}
        for id, student in self._students.items():
            try:
                variant = dealt.get(id) or variant_of(self._assignment, id)
                variants[id] = variant._replace(student=student)
            except UsageError as error:
                variants[id] = str(error)
        if not any(isinstance(variant, Variant) for variant in variants.values()):
            raise UsageError(next(iter(variants.values())))
        return variants

    def _identity(self) -> list[str]:
        path = self._assignment.path
        return [self._assignment.title, str(path.resolve()) if path else self._options.assignment]

    def _check_owner(self) -> None:
        """Refuse a folder that holds the results of another assignment.

        A new title or a moved folder is still the same assignment, but both at once are not.
        """
        earlier = self._store.last_run().assignment
        if earlier and not set(earlier) & set(self._identity()):
            raise UsageError(
                f"{self._options.out} holds the results of {earlier[0]!r}: give another --out."
            )

    def _check_host(self, host: HostIsolation) -> None:
        if not host.confined and not self._options.unconfined:
            advice = _CLOSE_THEM if {"uid", "seccomp"} <= set(host.layers) else ""
            raise UsageError(_UNCONFINED.format(", ".join(host.layers), advice))

    def _setup(self) -> GraderSetup:
        options, path = self._options, self._assignment.path
        given = options.tables()
        hidden = [path and path.resolve().parent, options.submissions, options.out, *given]
        return GraderSetup(
            options.assignment,
            options.submissions,
            tuple(Path(place).resolve() for place in hidden if place),
            self._store.staging.resolve(),
        )

    def _patience(self) -> float:
        """Return the seconds after which a grading process is stuck, far past students' limits."""
        limits = self._assignment.rules.limits
        return 120 + 10 * len(self._assignment.entries) * (limits.cpu_seconds + limits.idle_seconds)

    def _teams(self) -> list[_Team]:
        """Return the hand-ins to grade, in an order that puts like conventions together."""
        teams: dict[int, _Team] = {}
        sheets: dict[str | int, list[Variant]] = {}
        for student_id, student in self._students.items():
            handins, variant = self._inputs.matches.work_of(student_id), self._variants[student_id]
            if len(handins) == 1 and isinstance(variant, Variant):
                (handin,) = handins
                # A group either shares one hand-in, or has a copy for each member under its name.
                variants = sheets.setdefault(handin.team or id(handin.files), [])
                variants.append(variant)
                team = teams.setdefault(id(handin.files), _Team(handin, [], variants))
                team.students.append(student)
        return sorted(teams.values(), key=lambda team: repr(team.variants[0].convention))

    def _job(self, team: _Team) -> HandinJob:
        stored = (self._store.result(student.id) for student in team.students)
        keys = {marked.key if marked else "" for marked in stored}
        keys |= {self._answers.student(student.id).key for student in team.students}
        return HandinJob(
            team.handin.files, tuple(team.variants), keys.pop() if len(keys) == 1 else ""
        )

    def _settle(self, team: _Team, outcome: Outcome) -> None:
        if isinstance(outcome, Fault) and outcome.errno in (errno.ENOSPC, errno.EDQUOT):
            raise OSError(outcome.errno, os.strerror(outcome.errno), str(self._options.out))
        for student in team.students:
            kept = self._remember(student.id, outcome)
            marked = outcome.result if isinstance(outcome, Graded) else outcome
            marked = marked or self._store.result(student.id) or Fault("Its result was removed.")
            if isinstance(marked, Fault | Undecided):
                status: Status = "not graded" if isinstance(marked, Fault) else "duplicate"
                self._save(self._blank_row(student, status, marked.reason), None)
                continue
            (handin,) = self._inputs.matches.work_of(student.id)
            flags = [*marked.problems, *self._sheet_check.flags(marked, team.variants)]
            if handin.is_draft:
                flags.append("In Moodle it is a draft, which the student did not submit.")
            row = graded_row(student, marked, handin, self._assignment)
            self._save(self._with_marks(row._replace(flags=tuple(flags)), marked, kept), marked)
            # The members of a group share one list of sheets.
            owners = self._sheet_check.header_owners(marked)
            self._copy_check.add(student.id, id(team.variants), marked, owners)
            self._regraded += outcome is not None

    def _remember(self, id: str, outcome: Outcome) -> Stored:
        """Store what markers and later runs need of an outcome, before the result is replaced."""
        kept = self._answers.student(id)
        if outcome is None:
            return kept
        best = best_shares(kept.best, self._store.result(id))
        if isinstance(outcome, Graded):
            result, (answers, shown) = outcome
            earlier = {answer.work for answer in kept.answers.values()}
            is_new_work = earlier and earlier != {answer.work for answer in answers.values()}
            # What other files earned is forgotten, unless this run is to lower nobody.
            if is_new_work and not self._options.keep_best:
                best = {}
            kept = Stored(result.key, answers, best_shares(best, result))
        else:
            status = "duplicate" if isinstance(outcome, Undecided) else "not graded"
            kept, shown = Stored(best=best, failure=[status, outcome.reason]), {}
        self._answers.put_student(id, kept, shown)
        return kept

    def _with_marks(self, row: GradeRow, marked: HandinResult, kept: Stored) -> GradeRow:
        """Apply the best earlier scores, if they are to be kept, and then the markers' marks."""
        maxima = {item.id: item.points for item in self._record.items}
        if not marked.refusal:  # A group may have been graded on another member's sheet.
            on_sheet: Mapping[str, float] = {id: maxima[id] for id in marked.ids}
        else:
            on_sheet = self._maxima(row.student)
        if higher := higher_before(row, kept.best, on_sheet):
            if self._options.keep_best:
                row = row.with_scores(higher, maxima, KEPT)
            else:
                self._fallen.append(row.student.id)
        return self._hand_marks.applied(row, kept.answers, maxima)

    def _settle_unmarked(self, student: Student) -> None:
        kept = self._answers.student(student.id)
        if kept.key or kept.failure:
            self._answers.put_student(student.id, Stored(best=kept.best), {})
        matches = self._inputs.matches
        handins, folders = matches.work_of(student.id), matches.handins.get(student.id, [])
        if not handins and any(folder.layout == "Gradescope" for folder in folders):
            row = self._blank_row(
                student, "not graded", "The export lacks the files that it lists."
            )
        elif not handins:
            reason = "The folder is empty." if folders else "No submission was found."
            row = self._blank_row(student, "missing", reason)
            row = row._replace(score=0 if self._options.zero_missing else None)
        elif len(handins) > 1:
            labels = " and ".join(handin.label for handin in handins)
            row = self._blank_row(student, "duplicate", f"There are several submissions: {labels}.")
        else:
            row = self._blank_row(student, "not graded", str(self._variants[student.id]))
        self._save(row, None)

    def _maxima(self, student: Student) -> dict[str, float]:
        """Return the points of each exercise on the student's sheet, or else on anybody's."""
        variant = self._variants[student.id]
        known = (v for v in (variant, *self._variants.values()) if isinstance(v, Variant))
        plan = self._planner.plan(next(known))
        by_hand = {item.id: item.points for item in plan.rules.by_hand}
        return {task.spec.id: task.spec.points for task in plan.tasks} | by_hand

    def _blank_row(self, student: Student, status: Status, reason: str) -> GradeRow:
        most = points(sum(self._maxima(student).values()))
        labels = [handin.label for handin in self._inputs.matches.handins.get(student.id, ())]
        return GradeRow(student, status, most, reason=reason, submission=", ".join(labels))

    def _save(self, row: GradeRow, marked: HandinResult | None) -> None:
        id = row.student.id
        if id in self._inputs.overrides:
            row = row.with_override(self._inputs.overrides[id], self._maxima(row.student))
        self._rows[id] = row
        page = feedback_page(self._assignment, row, marked)
        self._store.save(id, marked, page)

    def _publish(self, rows: list[GradeRow]) -> Summary:
        inputs, options = self._inputs, self._options
        notices = [*inputs.notices, *self._override_notices(rows)]
        if self._fallen:
            notices.append(
                f"The same files earned more in an earlier run, for {len(self._fallen)} of the "
                "class. --keep-best gives those scores back."
            )
        files: dict[str, str | bytes | None] = {"grades.csv": grades_csv(rows), "report.html": ""}
        similar = self._copy_check.listing(self._variants)
        names = {id: student.name for id, student in self._students.items()}
        files["similar.csv"] = csv_text(similar.table(names))
        files["similar.html"] = similar_page(self._assignment.title, similar, names)
        files.update(dict.fromkeys(UPLOADS.values()))
        if book := inputs.gradebook:
            files[UPLOADS[book.platform]], remarks = book.filled(self._row_of, options.scale)
            listed = {row.student.id for row in map(self._row_of, book.entries) if row}
            absent = [
                r.student.id for r in rows if r.score is not None and r.student.id not in listed
            ]
            notices += remarks
            if absent:
                notices.append(f"Not in the gradebook: {', '.join(absent)}.")
        zips = FeedbackZips(options, inputs, rows, self._store.result)
        files.update(zips.files)
        notices += zips.notices
        scores = {row.student.id: row.score for row in rows}
        before = self._store.last_run().scores or scores
        moved = [
            Move(id, before.get(id), scores.get(id))
            for id in {**scores, **before}
            if before.get(id) != scores.get(id)
        ]
        written = [name for name, content in files.items() if content is not None]
        unmatched = inputs.matches.unmatched
        summary = Summary(
            self._assignment.title,
            rows,
            unmatched,
            moved,
            notices,
            self._regraded,
            written,
            similar.pairs,
        )
        files["report.html"] = report_page(summary)
        if not (options.out / "overrides.csv").exists():
            write_atomically(options.out / "overrides.csv", BLANK)
        self._store.publish(files, self._identity(), scores)
        for path, aside in self._store.kept:
            notices.append(
                f"{path.relative_to(options.out)} had been edited, and is kept as {aside.name}. "
                "Changes that should last go in overrides.csv."
            )
        return summary

    def _row_of(self, entry: GradebookEntry) -> GradeRow | None:
        student = owner(entry, self._inputs.directory)
        return self._rows[student.id] if isinstance(student, Student) else None

    def _override_notices(self, rows: Iterable[GradeRow]) -> Iterator[str]:
        """Point out overrides that are allowed, but may not do what was meant."""
        for row in rows:
            id, override = row.student.id, row.override
            if (override.score or 0) > row.max_score:
                yield f"The override of {id} is above the maximum of {row.max_score:g}."
            for exercise, score in override.exercises.items():
                if score > (most := self._maxima(row.student)[exercise]):
                    yield f"The override of {id} for {exercise} is above the maximum of {most:g}."
            if override.exercises and override.score is not None:
                yield f"{id} has overrides both for exercises and for the total, which is final."
            if override.exercises and row.score is None and not row.waiting:
                yield f"The override of {id} gives no total: their other exercises have no score."


def _for_markers(row: GradeRow) -> Iterator[Notice]:
    """Yield what a marker should know of scores that were set elsewhere."""
    for mark in row.marks:
        if mark.id in row.override.exercises:
            text = f"An override gives it {mark.score:g}, which counts in place of any mark."
            yield Notice(row.student.id, mark.id, text, settles=True)
        elif row.why_changed(mark.id) == KEPT:
            text = f"It keeps {mark.score:g} from an earlier grading, and a mark starts from that."
            yield Notice(row.student.id, mark.id, text)
