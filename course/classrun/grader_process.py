"""Grades hand-ins in a process of the pool.

That process holds the secret and the oracles. Students' code runs outside it.
"""

import gc
import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ridgemark.graders.errors import UnusableSubmission
from ridgemark.graders.grading import grade
from ridgemark.graders.report import Report, Result, points
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.source.choice import MOST_READINGS

from ..assignment.assignment import load_assignment
from ..handout.header import read_header
from ..variants.header_tasks import header_of
from ..variants.plan import Plan, Planner
from .copying import code_fingerprint
from .download import open_download
from .evidence import gather_evidence
from .jobs import Graded, GraderSetup, HandinJob, HandinResult, HostIsolation, Outcome, Undecided
from .readings import Combined, HandinReading, best_of_variants, combine, graded_files, problems
from .staging import Work, collect, doubled_module, solutions


class HandinGrader:
    """Grades one hand-in after another, each on the variants of its students."""

    def __init__(self, setup: GraderSetup, launcher: Launcher) -> None:
        self._planner = Planner(load_assignment(setup.assignment), official=True)
        self._download = open_download(setup.submissions)
        self._launcher, self._staging = launcher, setup.staging

    def isolation(self) -> HostIsolation:
        """Return how well this host confines students' code."""
        return HostIsolation(self._launcher.layers, self._launcher.confined)

    def grade(self, job: HandinJob) -> Outcome:
        """Grade the hand-in, or return None if its stored result still holds."""
        prints = {self._planner.fingerprint(variant): variant for variant in job.variants}
        try:
            work, refusal = collect(self._download, job.files), ""
        except UnusableSubmission as error:
            work, refusal = Work({}), str(error)
        # A result from an unconfined run may have been tampered with, so it is not reused.
        basis = [work.digest(), refusal, self._launcher.confined, *prints]
        key = hashlib.sha256(ascii(basis).encode()).hexdigest()
        if key == job.known:
            return None
        plans = [self._planner.plan(variant) for variant in prints.values()]
        if not refusal:
            try:
                return self._graded(key, work, plans, job)
            except UnusableSubmission as error:
                refusal = str(error)
        evidence = gather_evidence(work, plans[0].rules.by_hand, (), self._staging)
        return Graded(HandinResult(key, _nothing_earned(plans[0], refusal), refusal), evidence)

    def _graded(
        self, key: str, work: Work, plans: list[Plan], job: HandinJob
    ) -> Graded | Undecided:
        if doubt := doubled_module(work):
            return Undecided(doubt)
        wanted = [task.spec for plan in plans for task in plan.tasks]
        with solutions(work, wanted, self._staging) as readings:
            # At that limit there may be further answers, which were not listed.
            if len(readings) >= MOST_READINGS:
                return Undecided(f"It holds {MOST_READINGS} or more solutions.")
            (report, sources, dispute), plan = best_of_variants(
                plans, lambda plan, _: self._combined(readings, plan)
            )
            if dispute:
                return Undecided(dispute)
            specs = [task.spec for task in plan.tasks]
            graded = zip(specs, sources, report.exercises)
            evidence = gather_evidence(work, plan.rules.by_hand, graded, self._staging)
            report = report.with_hints(plan.rules.hints)
            result = HandinResult(
                key,
                report._replace(title=plan.title, notes=(*report.notes, *work.left_out)),
                ids=[spec.id for spec in specs],
                files=graded_files(sources, specs),
                problems=[*problems(readings, specs, report), *work.left_out],
                headers=self._foreign_headers(readings, job),
                code=code_fingerprint(sources, plan, report),
            )
            return Graded(result, evidence)

    def _combined(self, readings: list[HandinReading], plan: Plan) -> Combined:
        reports = [
            grade(r.submission, plan.tasks, self._launcher, plan.rules, for_staff=True)
            for r in readings
        ]
        return combine(readings, reports, [task.spec for task in plan.tasks])

    def _foreign_headers(
        self, readings: list[HandinReading], job: HandinJob
    ) -> list[tuple[int, Any]]:
        """Return the mark and convention of each file's header that is not the group's."""
        if not self._planner.assignment.is_personal:
            return []  # Everybody has the same sheet, and so may have the same starter.
        own = {header_of(self._planner.plan(variant), variant).mark for variant in job.variants}
        foreign = {}
        for file in (file for reading in readings for file in reading.submission.neighbours):
            with suppress(UnusableSubmission):  # A damaged header is nobody's, and costs nothing.
                header = read_header(file.text, file.main.file)
                if header and isinstance(header.mark, int) and header.mark not in own:
                    foreign[header.mark] = header.convention
        return list(foreign.items())


def _nothing_earned(plan: Plan, refusal: str) -> Report:
    results = (Result(t.spec.id, "missing", 0, points(t.spec.points)) for t in plan.tasks)
    return Report("", tuple(results), notes=(refusal,), title=plan.title)


@contextmanager
def start_grader(setup: GraderSetup) -> Iterator[HandinGrader]:
    """Prepare this process for grading, and give the grader that it uses for every hand-in."""
    if sys.platform == "linux":
        with suppress(OSError):  # Every core is busy, so a reply need not interrupt its worker.
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    with Launcher(setup.hidden) as launcher:
        grader = HandinGrader(setup, launcher)
        grader.isolation()  # This waits for the launcher, so that its failure shows now.
        gc.freeze()  # Later collections need not walk through NumPy and the exercises.
        yield grader
