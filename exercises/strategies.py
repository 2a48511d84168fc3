"""The exercises' generators as Hypothesis strategies, for tests of your own."""

from typing import Any

from hypothesis.strategies import SearchStrategy

from ridgemark.graders.draw import realize
from ridgemark.graders.errors import UsageError
from ridgemark.graders.exercise import Case, Exercise
from ridgemark.graders.oracles.oracle_task import Interface, OracleTask
from ridgemark.graders.oracles.shrink import case_strategy
from ridgemark.reference.convention import Convention, resolve

from . import catalogue


def cases(
    exercise: Exercise | str, convention: Convention | str = "ng", **fixed: Any
) -> SearchStrategy[Case]:
    """Cases, with the inputs as attributes and the oracle's answer as `result`."""
    exercise = _code(exercise)
    course = resolve(convention).restricted(exercise.depends_on)
    return case_strategy(OracleTask(exercise, course, interface=Interface(fixed=fixed)).draw)


def arguments(
    exercise: Exercise | str, convention: Convention | str = "ng", **fixed: Any
) -> SearchStrategy[dict[str, Any]]:
    """The function's arguments by name, in order, ready for a call."""
    names = _code(exercise).arguments
    return cases(exercise, convention, **fixed).map(
        lambda case: {name: realize(case.inputs[name]) for name in names}
    )


def _code(exercise: Exercise | str) -> Exercise:
    found = catalogue.load(exercise) if isinstance(exercise, str) else exercise
    if found.kind != "code":
        raise UsageError(f"{found.id} is a question, so it has no arguments to draw.")
    return found
