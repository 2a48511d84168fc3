"""Works out what the diagnosis needs from an oracle, as data that a practice file can hold.

Each part is computed when it is needed if there is an oracle, and is read back if there is not.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, product
from typing import Any

import numpy as np

from ..draw import Array, Rng
from ..exercise import Case, Mistake
from ..expectations import Close, numeric
from ..sandbox.recording import LARGEST_VALUE
from ..tasks.stacks import single_mistakes, stacks_of
from ..tasks.task import Task

ROWS = "its rows"
_MOST_ROWS = 16
_MOST_QUANTITIES = 20
_CASES_TO_FIT = 8
# Runs of the oracle, which keep a practice file quick to make.
_RUNS_FOR_PAIRS = 500
_COMMON_DENOMINATOR = 10_000 * 9 * 7 * 11 * 13
_FACTORS = [*product((1, 2, 0.5), (0, 1, -1)), (-1, 0), (4, 0), (1, 2)]
# What an exercise's own code may raise on an input that it was not written for.
_UNDEFINED = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
# An argument's name, a factor, a power of the number of rows, and a shift.
Change = tuple[str, float, int, int]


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
        if len(usable) == 2 and not np.array_equal(usable[0], usable[1]):
            listed.append([name, *(value.astype(np.float32) for value in usable)])
    return listed[:_MOST_QUANTITIES]


def _is_telling(value: Array) -> bool:
    return bool(value.size <= LARGEST_VALUE and value.any() and np.isfinite(value).all())


def _slots(task: Task) -> dict[str, str]:
    """Return the slot of each mistake, by its id."""
    mistakes = (m for output in task.spec.returns for m in single_mistakes(task, output))
    return {mistake.id: mistake.slot for mistake in mistakes if mistake.slot}


def _rescalings(task: Task) -> dict[str, list[Any]]:
    """Return the mistakes that act just as a rescaled or shifted argument does, by their ids."""
    changes: list[Change] = []
    # Code that runs until it settles may never do so with a negative penalty or step.
    settles = bool(task.roles.arguments_with("tolerance"))
    factors = [f for f in _FACTORS if f != (1, 0) and not (settles and f[0] < 0)]
    for name in task.spec.arguments:
        role, value = task.roles.of(name), task.cases[0].inputs[name]
        if isinstance(value, float) and role != "tolerance":
            changes += [(name, *factor, 0) for factor in factors]
        elif isinstance(value, int) and not isinstance(value, Rng | bool):
            changes += [(name, 1, 0, shift) for shift in (1, -1)]
    telling = telling_cases(task)
    indices = [*telling, *(i for i in range(_CASES_TO_FIT) if i not in telling)]

    @cache
    def changed(change: Change, index: int) -> Case:
        name, factor, power, shift = change
        case = task.cases[index]
        rows = float(task.row_count(case)) ** power if power else 1
        return case.but(**{name: case.inputs[name] * factor * rows + shift})

    def fitting(changes: list[Change], mistake: Mistake, index: int) -> list[Change]:
        wanted = {name: task.suspect([mistake], name).on(index) for name in task.spec.returns}
        fits = []
        for change in changes:
            with suppress(Exception):  # The oracle need not be defined on a changed case.
                case = changed(change, index)
                if all(e.distance(task.answer(case, n)) <= 1 for n, e in wanted.items()):
                    fits.append(change)
        return fits

    found: dict[str, list[Any]] = {}
    for mistake in single_mistakes(task, ""):
        if mistake.given and not (mistake.returns or mistake.then):
            left = changes
            for count, index in enumerate(indices[: len(task.cases)]):
                if count < len(telling) or len(left) > 1:
                    left = fitting(left, mistake, index)
            if len(left) == 1:
                found.setdefault(mistake.id, list(left[0]))
    return found


def fingerprint_groups(task: Task, output: str) -> list[list[int]]:
    """Return the two groups of cases that a fingerprint sums over.

    Two cases identify real numbers. Counts, shares and choices from a list coincide so often that
    they need them all.
    """
    telling = telling_cases(task)
    answers = [numeric(task.answer(task.cases[index], output)) for index in telling]
    scaled = [answer * _COMMON_DENOMINATOR for answer in answers if answer is not None]
    if len(scaled) == 2 and any((abs(array - array.round()) > 1e-4).any() for array in scaled):
        return [[index] for index in telling]
    return [list(range(start, len(task.cases), 2)) for start in (0, 1)]


def fingerprint(values: Iterable[Any]) -> float:
    """Return a positive number that stands for some values, or NaN if they are not numbers."""
    arrays = [numeric(value) for value in values]
    if any(array is None for array in arrays):
        return np.nan
    entries = np.concatenate([np.ravel(array) for array in arrays if array is not None])
    # Unequal weights tell the places apart, and the half tells the signs.
    return float((abs(entries) + entries / 2) @ (1.1 + np.cos(np.arange(len(entries)))))


def _pairs(task: Task) -> dict[str, Any]:
    """Return, for each output, the likeliest pairs of mistakes that cannot be peeled apart.

    They come as two arrays: the places of both among the single mistakes, and their fingerprints.
    """
    rescalings = _rescalings(task)
    return {output: _pairs_in(task, output, rescalings) for output in task.spec.returns}


def _pairs_in(task: Task, output: str, rescalings: Collection[str]) -> list[Array]:
    singles, groups = single_mistakes(task, output), fingerprint_groups(task, output)
    places = {id(mistake): place for place, mistake in enumerate(singles)}

    def prints(*stack: Mistake) -> Array:
        on = task.suspect(stack, output).on
        outcomes = [[on(index) for index in group] for group in groups]
        values = [[getattr(e, "counts", getattr(e, "value", None)) for e in o] for o in outcomes]
        return np.array([fingerprint(group) for group in values])

    listed = [m for m in singles if m in task.known_mistakes and m.id not in rescalings]
    alone = {id(mistake): prints(mistake) for mistake in listed}
    runs = _RUNS_FOR_PAIRS // len(task.spec.returns) // sum(map(len, groups))
    kept, numbers = [], []
    for pair in islice(stacks_of(2, listed), runs):
        both = prints(*pair)
        # A pair is evidence only if each of its mistakes shows in both groups.
        shows = not any(np.isclose(both, alone[id(m)], 2e-5, 0).any() for m in pair)
        if shows and ((both > 0) & (both < 1e30)).all():
            kept.append([places[id(mistake)] for mistake in pair])
            numbers.append(both)
    return [np.array(kept, np.int16).reshape(-1, 2), np.array(numbers, np.float32).reshape(-1, 2)]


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
    "pairs": _pairs,
    "influences": _influences,
}
