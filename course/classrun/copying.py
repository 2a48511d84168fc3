"""Collects what a class run knows of each student, and has the class compared for copying."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.questions.question import QuestionTask
from ridgemark.graders.report import Report

from ..similarity.answers import Answer
from ..similarity.fingerprint import Fingerprint, fingerprint
from ..similarity.pairs import Comparison, Work
from ..similarity.view import Listing
from ..variants.plan import Plan, Planner
from ..variants.variants import Variant
from .jobs import HandinResult
from .readings import HandinReading

_OTHER_CONVENTION = "other-convention"


def code_fingerprint(sources: Sequence[HandinReading], plan: Plan, report: Report) -> Fingerprint:
    """Return the fingerprint of the code that was graded. It is made once, in the pool."""
    files = {file.main: None for source in sources for file in source.submission.neighbours}
    # Our own starters hold no operation, so only the course's modules have to be left out.
    return fingerprint(
        [statement for file in files for statement in file.statements],
        {name for task in plan.tasks for name in task.spec.functions},
        plan.rules.stand_ins.values(),
        earned=report.score > 0,
    )


class _Seen(NamedTuple):
    """wrong: by question and part, each number that is wrong for the student's own sheet."""

    work: Work
    wrong: dict[tuple[str, int], float]


class CopyCheck:
    """Takes the results one by one, and then compares the class. The planner is official."""

    def __init__(self, planner: Planner) -> None:
        self._planner = planner
        self._seen: dict[str, _Seen] = {}

    def add(self, id: str, group: Hashable, marked: HandinResult, headers: Sequence[str]) -> None:
        """Note a student's result. `headers` are the others whose sheet's header it carries."""
        mistakes, fits, wrong = {}, {}, {}
        for exercise, result in zip(marked.ids, marked.report.exercises):
            for mistake in result.mistakes:
                if mistake.id == _OTHER_CONVENTION:
                    fits[exercise] = mistake.message.partition(" for ")[2].partition(";")[0]
                else:
                    mistakes[f"{exercise} {mistake.id}"] = f"{mistake.message} ({exercise})"
            for part, (answer, check) in enumerate(zip(result.answers, result.checks)):
                if isinstance(answer, int | float) and not check.passed:
                    wrong[exercise, part] = answer
        work = Work(id, marked.code, group, headers, mistakes, fits=fits)
        self._seen[id] = _Seen(work, wrong)

    def listing(self, variants: Mapping[str, Variant | str]) -> Listing:
        """Compare the class. One who handed in nothing may still own a sheet that was copied."""
        dealt = {id: variant for id, variant in variants.items() if isinstance(variant, Variant)}
        seen = {id: _Seen(Work(id), {}) for id in dealt} | self._seen
        works = {id: each.work for id, each in seen.items()}
        # Planning every sheet takes time, and tells nothing unless some work may fit another's.
        may_fit = any(each.wrong or each.work.fits for each in seen.values())
        if may_fit and self._planner.assignment.is_personal:
            for id, variant in dealt.items():
                plan = self._planner.plan(variant)
                works[id] = works[id]._replace(
                    convention=dict(_conventions(plan)), answers=list(_answers(plan, seen[id]))
                )
        return Listing.of(Comparison(list(works.values())))


def _conventions(plan: Plan) -> Iterator[tuple[str, str]]:
    for task in plan.tasks:
        if isinstance(task, OracleTask):
            yield task.spec.id, task.convention.describe(task.exercise.objectives)


def _answers(plan: Plan, seen: _Seen) -> Iterator[Answer]:
    for task in plan.tasks:
        if isinstance(task, QuestionTask):
            for part, key in enumerate(task.keys):
                if not key.blank.letters:
                    name = task.spec.id + (f" ({key.blank.name})" if key.blank.name else "")
                    given = seen.wrong.get((task.spec.id, part))
                    yield Answer(name, key.value, key.blank.within, given)
