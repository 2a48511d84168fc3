"""Grades officially in a private bundle, which holds the oracles and the secret."""

import faulthandler
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ridgemark.graders.errors import GraderFault, RidgemarkError, UnusableSubmission
from ridgemark.graders.report import Report, Result
from ridgemark.graders.sandbox.launcher import Launcher

from ..ci.running import Budget, BundleSettings
from ..output.plain_text import inert

if TYPE_CHECKING:
    from ridgemark.graders.tasks.task import Spec

    from ..classrun.readings import Combined, HandinReading
    from ..variants.variants import Variant

_LAST_MOMENT = 0.93
_UNCONFINED = (
    "This host cannot keep submitted code away from the solutions, so none was run. It needs "
    "seccomp, and either Landlock or root with a Python that other users may read."
)


@contextmanager
def official_grader(
    root: Path, bundle: Path, submission: Path, settings: BundleSettings, spent: float = 0
) -> Iterator["OfficialGrader"]:
    """Give a grader that hides from submitted code all that the platform put under `root`."""
    budget = Budget(settings, spent)
    hidden = [path for path in root.iterdir() if path.name != "venv" and not path.is_symlink()]
    # If the grader itself hangs, the script's "not graded" stands, and the log shows the line.
    faulthandler.dump_traceback_later(max(1, settings.seconds * _LAST_MOMENT - spent), exit=True)
    try:
        # Started first, so that it loads NumPy while this process does.
        with Launcher(hidden) as launcher:
            with _faults_kept_from_students():
                grader = OfficialGrader(bundle, submission, settings, budget, launcher)
            if not launcher.confined:
                raise GraderFault(_UNCONFINED)
            yield grader
    finally:
        faulthandler.cancel_dump_traceback_later()


@contextmanager
def _faults_kept_from_students() -> Iterator[None]:
    """Send the text of a fault to the log alone, since it may quote an official case or answer."""
    try:
        yield
    except UnusableSubmission:
        raise
    except RidgemarkError as error:
        print(inert(str(error)))
        raise GraderFault("The grader's log tells them the cause.") from None


def _refuse_rivals(readings: "Sequence[HandinReading]", specs: "Sequence[Spec]") -> None:
    """Refuse two different answers to one exercise, so that the student hands in again.

    Nothing is run first. To accept those that earn the same would tell of scores that are hidden.
    """
    for spec in specs:
        rivals = {r.home(spec).text: r.label(spec) for r in readings if r.answers(spec)}
        if len(rivals) > 1:
            names = " and ".join(list(rivals.values())[:3])
            raise UnusableSubmission(f"It holds several solutions, {names}: hand in only one.")
    # One file can have several readings, if it may import its answers from either of two.
    if len({reading.archive for reading in readings}) < len(readings):
        raise UnusableSubmission("It holds several solutions: hand in only one.")


class OfficialGrader:
    """Grades the submission that a platform has laid out, within the platform's limits."""

    def __init__(
        self,
        bundle: Path,
        submission: Path,
        settings: BundleSettings,
        budget: Budget,
        launcher: Launcher,
    ) -> None:
        from ..assignment.assignment import load_assignment
        from ..variants.plan import Planner

        file = bundle / settings.assignment
        self.assignment = load_assignment(file if file.is_file() else settings.assignment)
        self._planner = Planner(self.assignment, official=True)
        ids = (entry.id for entry in self.assignment.entries)
        self._questions = {id for id in ids if self.assignment.load(id).kind == "question"}
        self._submission, self._budget, self._launcher = submission, budget, launcher

    def best(self, variants: "Sequence[Variant]") -> Report:
        """Return the best report, since a group may follow the sheet of any of its members."""
        from ..classrun.readings import best_of_variants

        # Members whose sheets differ only in the student's name need grading only once.
        distinct = dict.fromkeys(v._replace(student=variants[0].student) for v in variants)
        with _faults_kept_from_students():
            best, _ = best_of_variants(list(distinct), self._graded)
        return best.report

    def named_in_header(self, variants: "Sequence[Variant]") -> "Variant | None":
        """Return the variant in the file's header. A student could copy one, so only tests ask."""
        from ..classrun.staging import collect_folder, solutions
        from ..handout.header import read_header
        from ..variants.header_tasks import header_of

        specs = [task.spec for task in self._planner.plan(variants[0]).tasks]
        with (
            suppress(UnusableSubmission),
            solutions(collect_folder(self._submission), specs) as read,
        ):
            submission = read[0].submission
            if header := read_header(submission.text, submission.main.file):
                marks = ((v, header_of(self._planner.plan(v), v).mark) for v in variants)
                return next((variant for variant, mark in marks if mark == header.mark), None)
        return None

    def _graded(self, variant: "Variant", share: float) -> "Combined":
        from ..classrun.readings import combine
        from ..classrun.staging import collect_folder, doubled_module, solutions
        from ..student.hand_results import hand_items_note

        plan, work = self._planner.plan(variant), collect_folder(self._submission)
        specs = [task.spec for task in plan.tasks]
        if doubt := doubled_module(work):
            raise UnusableSubmission(f"{doubt} Hand in only one.")
        files = dict(work.files)
        work = work._replace(files=files)
        with solutions(work, specs) as readings:
            files.clear()  # They are on disk now, and the worker needs the memory.
            _refuse_rivals(readings, specs)
            reports = [
                self._budget.grade(
                    reading.submission,
                    plan.tasks,
                    self._launcher,
                    plan.rules,
                    share / (len(readings) - n),
                )
                for n, reading in enumerate(readings)
            ]
            combined = combine(readings, reports, specs)
            report = combined.report
            form = self._form_notes(combined.sources, variant, report, share)
        notes = (*report.notes, *work.left_out, *form)
        if plan.rules.by_hand:
            notes += (hand_items_note(plan.rules.by_hand),)
        return combined._replace(report=report._replace(title=plan.title, notes=notes))

    def visibility(self, result: Result) -> str:
        """Return when the student may see this result, in Gradescope's terms.

        A question's verdict is held back, or a student could resubmit until it is right.
        """
        assignment = self.assignment
        held = result.id in self._questions and not assignment.practice_answers
        shown = assignment.visibility == "visible"
        return "after_published" if held and shown else assignment.visibility

    def _form_notes(
        self, sources: "Sequence[HandinReading]", variant: "Variant", report: Report, share: float
    ) -> list[str]:
        """Return notes on the form of hidden answers, from tasks that do not hold the keys."""
        from ..variants.plan import Planner

        hidden = [
            r
            for r in report.exercises
            if r.id in self._questions and self.visibility(r) != "visible"
        ]
        if not hidden:
            return []
        unread = [r for r in hidden if r.status not in ("passed", "failed")]
        read = {r.id for r in hidden if r not in unread}
        planner = Planner(self.assignment._replace(practice_answers=False), official=False)
        plan = planner.plan(variant)
        asked = [(source, t) for source, t in zip(sources, plan.tasks) if t.spec.id in read]
        for reading in dict.fromkeys(source for source, _ in asked):
            tasks = [task for source, task in asked if source == reading]
            again = self._budget.grade(reading.submission, tasks, self._launcher, plan.rules, share)
            unread += [r for r in again.exercises if r.status != "passed"]
        problems = [f"{result.id}: {result.message}" for result in unread]
        return problems or [
            "Your answers to the questions are well formed. Their marks come later."
        ]
