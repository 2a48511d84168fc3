"""Works out what the diagnosis needs from an oracle, as data that a practice file can hold.

Each part is computed when it is needed if there is an oracle, and is read back if there is not.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from ..draw import Array
from ..exercise import Case, Mistake
from ..expectations import Close, numeric
from ..sandbox.recording import LARGEST_VALUE
from ..tasks.stacks import single_mistakes
from ..tasks.task import Task

ROWS = "its rows"
_MOST_ROWS = 16
_MOST_QUANTITIES = 20
_CASES_TO_FIT = 8
# What an exercise's own code may raise on an input that it was not written for.
_UNDEFINED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def help_part(task: Task, part: str) -> Any:
    """Return one of the `PARTS`, or None if the task's practice file is without it."""
    return PARTS[part](task) if task.has_oracle else task.further_help(part)


def telling_cases(task: Task) -> list[int]:
    """Return two small cases on which no part of the work is switched off or trivial."""

    def dullness(index: int) -> tuple[int, int]:
        case = task.cases[index]
        inputs = [case.inputs[name] for name in task.spec.arguments]
        zeros = sum(isinstance(v, int | float | np.ndarray) and not np.any(v) for v in inputs)
        thin = sum(isinstance(v, np.ndarray) and min(v.shape, default=2) < 2 for v in inputs)
        few_rows = any(isinstance(v, np.ndarray) and v.ndim == 2 and len(v) < 3 for v in inputs)
        trivial = bool(task.edge(index)) + (task.step_count(case) in (0, 1))
        return zeros + thin + few_rows + trivial, sum(getattr(v, "size", 1) for v in inputs)

    return sorted(range(len(task.cases)), key=dullness)[:2]


def _quantities(task: Task) -> list[Any]:
    """Return the name of each intermediate quantity, with its values on the telling cases."""
    cases, listed = [task.cases[index] for index in telling_cases(task)], []
    for name, compute in task.intermediates.items():
        try:
            values = [numeric(compute(case)) for case in cases]
        except _UNDEFINED:
            continue
        usable = [v for v in values if v is not None and _is_telling(v)]
        # A value that is the same on both cases could be matched by chance.
        if len(usable) == 2 and not np.array_equal(*usable):
            listed.append([name, *(value.astype(np.float32) for value in usable)])
    return listed[:_MOST_QUANTITIES]


def _is_telling(value: Array) -> bool:
    return bool(value.size <= LARGEST_VALUE and value.any() and np.isfinite(value).all())


def _slots(task: Task) -> dict[str, str]:
    """Return the slot of each mistake, by its id."""
    mistakes = (m for output in task.spec.returns for m in single_mistakes(task, output))
    return {mistake.id: mistake.slot for mistake in mistakes if mistake.slot}


def _rescalings(task: Task) -> dict[str, list[Any]]:
    """Return the mistakes that only rescale or shift one argument, by their ids.

    Each has the argument's name, a factor, a power of the number of rows, and a shift.
    """
    found: dict[str, list[Any]] = {}
    for output in task.spec.returns:
        for mistake in single_mistakes(task, output):
            if mistake.id in found or mistake.returns or mistake.then:
                continue
            try:
                if rescaling := _rescaling(task, mistake):
                    found[mistake.id] = rescaling
            except Exception:  # A mistake may be undefined on a case, and is then left out.
                continue
    return found


def _rescaling(task: Task, mistake: Mistake) -> list[Any] | None:
    if not mistake.given:
        return None
    cases = [case for case in task.cases if task.step_count(case)][:_CASES_TO_FIT]
    changes = [mistake.given(case) for case in cases]
    (name,) = {name for change in changes for name in change}
    if name not in task.spec.arguments or not isinstance(cases[0].inputs[name], int | float):
        return None
    old, new = np.array([[c.inputs[name], change[name]] for c, change in zip(cases, changes)]).T
    if isinstance(cases[0].inputs[name], int):
        shifts = set((new - old).tolist())
        return [name, 1, 0, int(shifts.pop())] if len(shifts) == 1 and any(shifts) else None
    for power in (0, 1, -1):
        rows = np.array([float(task.row_count(c)) ** power if power else 1 for c in cases])
        factor = float(new.sum() / (old * rows).sum())
        if factor and (factor, power) != (1, 0) and np.allclose(new, factor * old * rows, atol=0):
            return [name, factor, power, 0]
    return None


def nudges(task: Task, case: Case) -> Iterator[tuple[str, Case, list[Case]]]:
    """Yield ways to change one part of a case: its name, the case before, and those after.

    The parts are each numeric argument and, as `ROWS`, each row of the design matrix in turn.
    """
    for name in task.spec.arguments:
        role, value = task.roles.of(name), case.inputs[name]
        # Code that settles at once is rightly unmoved by its tolerance.
        if role != "tolerance" and (role == "step_count" or isinstance(value, float)):
            yield name, case, [case.but(**{name: 2 * value + 1})]
    for name in task.roles.arguments_with("design_matrix")[:1]:
        X = case.inputs[name]
        is_matrix = isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind == "f"
        if is_matrix and len(X) <= _MOST_ROWS:
            if task.step_count(case) > 0:
                case = case.but(**{task.roles.name("step_count"): 1})
            yield ROWS, case, [case.but(**{name: X + 0.37 * e[:, None]}) for e in np.eye(len(X))]


def differ(one: Any, other: Any) -> bool:
    """Return whether two values differ by more than rounding, or are not numbers."""
    return (array := numeric(one)) is None or Close(array, 1e-9, 0).distance(other) > 1


def _influences(task: Task) -> list[list[str]]:
    """Return the pairs of a part and an output that each of its nudges moves on both cases."""
    moved: dict[tuple[str, str], int] = {}
    for index in telling_cases(task):
        for nudge, output in product(nudges(task, task.cases[index]), task.spec.returns):
            part, before, after = nudge
            try:
                right = task.answer(before, output)
                if all(differ(right, task.answer(case, output)) for case in after):
                    moved[part, output] = moved.get((part, output), 0) + 1
            except Exception:  # The oracle need not be defined on a nudged case.
                continue
    return [list(pair) for pair, count in moved.items() if count == 2]


PARTS: dict[str, Callable[[Task], Any]] = {
    "quantities": _quantities,
    "slots": _slots,
    "rescalings": _rescalings,
    "influences": _influences,
}
