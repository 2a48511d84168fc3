"""Proves an exercise sound: right code passes, a starter fails, and each mistake is named."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..calling.caller import Caller
from ..calling.clock import Clock
from ..calling.runner import Replies, Reply, Rules, Runner
from ..diagnosis.suspects import find_mistakes
from ..exercise import Case, Mistake, Undefined
from ..grading import grade
from ..report import Result
from ..sandbox.launcher import Launcher
from ..sandbox.session import Failure
from ..scoring.attempt import Attempt
from ..scoring.tolerance import wrong_outputs
from ..source.files import Folder
from ..source.graph import Graph
from ..source.notebook import Cell
from ..source.submission import Submission
from .oracle_task import OracleTask
from .shrink import shrink

# The most that one grading run may risk missing a known mistake.
LARGEST_MISS = 1e-6
_CONSTANTS = {"always-zero", "constant"}


class Exposure(NamedTuple):
    """Holds the share of cases that show a mistake, and the chance that a run has none."""

    mistake: str
    share: float
    miss: float
    named_as: tuple[str, ...] = ()


class Soundness(NamedTuple):
    """Holds the problems found in an exercise, and how well each mistake is exposed."""

    problems: list[str]
    exposures: list[Exposure]


def verify(
    tasks: Sequence[OracleTask],
    solution: str,
    starter: str,
    launcher: Launcher,
    rules: Rules = Rules(),  # noqa: B008 (immutable)
) -> Soundness:
    """Check the model solution, the starter and each known mistake of an exercise.

    `tasks` are that exercise under one convention, each with another seed.
    """
    problems = list(_model_problems(tasks, solution, launcher, rules))
    if (earned := _result(starter, tasks[0], launcher, rules).score) != 0:
        problems.append(f"the starter earns {earned:g} points")
    with np.errstate(all="ignore"):
        problems += _constant_problems(tasks[0], launcher)
        exposures = []
        for mistake in tasks[0].known_mistakes:
            if exposure := _exposure(tasks, mistake, launcher):
                exposures.append(exposure)
                problems += _mistake_problems(exposure)
    return Soundness(problems, exposures)


def _submission(source: str) -> Submission:
    return Submission("solution.py", [Cell(None, source)], Folder(Path(__file__).parent))


def _result(source: str, task: OracleTask, launcher: Launcher, rules: Rules) -> Result:
    return grade(_submission(source), [task], launcher, rules).exercises[0]


def _model_problems(
    tasks: Sequence[OracleTask], source: str, launcher: Launcher, rules: Rules
) -> Iterator[str]:
    name = tasks[0].spec.functions[0]
    runner = Runner(Graph(_submission(source)), [name], launcher, rules)
    try:

        def passes(task: OracleTask) -> bool:
            runner.clock = Clock(rules.limits)  # Each seed stands for a submission of its own.
            return Attempt(Caller(runner, task, name)).passed

        failed = next((task for task in tasks if not passes(task)), None)
        caller = Caller(runner, tasks[0], name)

        def fails(case: Case) -> bool:
            values = caller.values(caller.run([case]).replies[0])
            return bool(wrong_outputs(values, case, tasks[0].expect(case)))

        found = None if failed else shrink(tasks[0].draw, fails, 10 * len(tasks), tasks[0].seed)
    finally:
        runner.close()
    if failed:
        message = _result(source, failed, launcher, rules).message
        yield f"the model solution fails with seed {failed.seed}: {message}"
    elif found:
        yield f"the model solution fails on a case that Hypothesis found: {dict(found.inputs)}"


def _constant_problems(task: OracleTask, launcher: Launcher) -> Iterator[str]:
    for output in task.spec.returns:
        constant = task.answer(task.cases[0], output)
        if all(expected[output].distance(constant) <= 1 for expected in task.expected):
            yield f"a constant earns the points for {output}"


class _Replay(Caller):
    """Stands for a student's function that makes one known mistake."""

    mistake: Mistake

    def run(self, cases: Sequence[Case]) -> Replies:
        return Replies([self._reply(case) for case in cases])

    def _reply(self, case: Case) -> Reply:
        task = self.task
        assert isinstance(task, OracleTask)
        try:
            values = [_sent(task.wrong_answer([self.mistake], case, o)) for o in task.spec.returns]
        except (ArithmeticError, LookupError, TypeError, Undefined, ValueError) as error:
            return Reply(failure=Failure(type(error).__name__))
        return Reply(values[0] if len(values) == 1 else values)


def _sent(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _replayed(task: OracleTask, mistake: Mistake, launcher: Launcher) -> Attempt:
    runner = Runner(Graph(_submission("")), [], launcher, Rules())
    caller = _Replay(runner, task, "wrong")
    caller.mistake = mistake
    return Attempt(caller)


def _exposure(tasks: Sequence[OracleTask], mistake: Mistake, launcher: Launcher) -> Exposure | None:
    """Measure how many cases show a mistake, and find what it is named as.

    Return None if it is no mistake here, as leaving the bias free is none where the bias is
    free.
    """
    attempts = [_replayed(task, mistake, launcher) for task in tasks]
    failing = sum(len(attempt.failing) for attempt in attempts)
    share = failing / sum(len(task.cases) for task in tasks)
    if not share:
        return None
    named = {f.id for output in attempts[0].wrong for f in find_mistakes(attempts[0], output)}
    return Exposure(mistake.id, share, (1 - share) ** len(tasks[0].cases), tuple(sorted(named)))


def _mistake_problems(exposure: Exposure) -> Iterator[str]:
    if exposure.miss > LARGEST_MISS:
        yield (
            f"{exposure.mistake} shows on {exposure.share:.0%} of cases, so a run misses it with "
            f"chance {exposure.miss:.1g}: aim the generator at it, or raise `cases`"
        )
    if not exposure.named_as:
        yield f"{exposure.mistake} is named as nothing"


def misnamed(exposures: Sequence[Exposure]) -> list[str]:
    """Return a sentence for each mistake that is always taken for another.

    Two mistakes may give the same output under one convention, but not under them all. A mistake
    that always gives one constant is rightly reported as that, since any cause could lie behind it.
    """
    recognized = {e.mistake for e in exposures if {e.mistake, *_CONSTANTS} & set(e.named_as)}
    others = {
        e.mistake: e.named_as for e in exposures if e.named_as and e.mistake not in recognized
    }
    return [f"{mistake} is named as {', '.join(names)}" for mistake, names in others.items()]
