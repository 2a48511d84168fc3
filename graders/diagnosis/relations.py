"""Infers what is wrong with a value from the numbers alone, with no list of mistakes."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..draw import Array, Rng
from ..exercise import Case
from ..expectations import Close, Partition, numeric
from ..report import Finding
from ..sandbox.labels import in_order_of
from ..scoring.attempt import Attempt
from ..scoring.tolerance import wrong_cases
from ..tasks.task import Task

# In tolerances: a tenth of a percent.
_NEAR = 100


def _pairs(attempt: Attempt, output: str) -> list[tuple[Array, Array, Case]]:
    """Return the student's value, the right one and the case, for each case with values.

    Return nothing if any two differ in shape, or if most cases have no values.
    """
    pairs = []
    for case, values, expected in zip(attempt.task.cases, attempt.values, attempt.task.expected):
        if not values:
            continue
        answer = getattr(expected[output], "value", None)
        yours, right = numeric(in_order_of(answer, values.get(output))), numeric(answer)
        if yours is None or right is None or yours.shape != right.shape:
            return []
        pairs.append((yours, right, case))
    return pairs if 2 * len(pairs) > len(attempt.task.cases) else []


def relation(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Name a factor, offset or rounding that turns the right value into the student's."""
    pairs = _pairs(attempt, output)
    if not pairs:
        return ()
    for finding, predict in _guesses(attempt.task, pairs):
        if attempt.caller.setup.helpers and finding.id in ("factor", "offset"):
            continue  # The number could be any value that the oracle has told the code.
        # A guess that is itself within the tolerance of the right value explains nothing.
        guesses = [(Close(predict(right, case)), yours, right) for yours, right, case in pairs]
        if all(guess.distance(yours) <= 1 for guess, yours, _ in guesses) and any(
            guess.distance(right) > 1 for guess, _, right in guesses
        ):
            return (finding,)
    return ()


def _guesses(
    task: Task,
    pairs: list[tuple[Array, Array, Case]],
) -> Iterator[tuple[Finding, Callable[[Array, Case], Any]]]:
    yours, right, case = max(pairs, key=lambda pair: abs(pair[1]).max(initial=0))
    if not np.any(right):
        return
    yield Finding("always-zero", "It is 0, or next to it."), lambda r, c: 0 * r
    factor, offset = np.vdot(yours, right) / np.vdot(right, right), np.mean(yours - right)
    yield (
        Finding("factor", f"It is {_factor_text(factor)} times the right value."),
        lambda r, c: factor * r,
    )
    yield Finding("offset", f"It is the right value plus {offset:.6g}."), lambda r, c: r + offset
    yield Finding("squared", "It is the square of the right value."), lambda r, c: r**2
    yield Finding("rooted", "It is the square root of the right value."), lambda r, c: r**0.5
    whole = "It is cut to whole numbers, as by an integer dtype or by int()."
    yield Finding("integer-dtype", whole), lambda r, c: np.trunc(r)
    floored = "It is rounded down to whole numbers, as by //."
    yield Finding("floored", floored), lambda r, c: np.floor(r)
    for digits in range(5):
        rounded = Finding("rounded", f"It is rounded to {digits} decimals; return it unrounded.")
        yield rounded, lambda r, c, d=digits: np.round(r, d)  # type: ignore[misc]
    try:
        counts = {c: task.row_count(c) for _, _, c in pairs}
    except LookupError:
        return
    for power, text in ((1, "{:.6g}·N"), (-1, "{:.6g}/N"), (2, "{:.6g}·N²"), (-2, "{:.6g}/N²")):
        rest = factor / counts[case] ** power
        message = f"It is {text.format(rest).removeprefix('1·')} times the right value, for N rows."
        yield Finding("factor", message), lambda r, c, p=power, k=rest: k * counts[c] ** p * r  # type: ignore[misc]


def _factor_text(factor: float) -> str:
    """Write a factor with enough digits to tell it from 1."""
    return next((text for n in (6, 9) if (text := f"{factor:.{n}g}") != "1"), f"{factor:.15g}")


def randomness(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Name the mistake of drawing at random where the answer is unique."""
    caller, task = attempt.caller, attempt.task
    seeded = any(isinstance(value, Rng) for value in task.cases[0].inputs.values())
    # A frozen task does not hold a generator that the function is not given.
    is_drawn = seeded or hasattr(task.expected[0][output], "options")
    words = caller.runner.graph.reach(caller.function).words
    if is_drawn or not words & {"random", "numpy.random"}:
        return ()
    cases = [task.cases[index] for index in attempt.wrong[output] if attempt.values[index]][:5]
    values = [numeric(caller.values(r).get(output)) for r in caller.run(cases * 2).replies]
    gaps = (
        Close(a, 1e-3).distance(b) for a, b in zip(values, values[len(cases) :]) if a is not None
    )
    if isinstance(task.expected[0][output], Partition) or not any(1 < g < np.inf for g in gaps):
        return ()
    message = (
        "The same call gives another answer each time: it draws something at random, such as a "
        "batch of rows or the start vector, but the arguments should fix the answer."
    )
    return (Finding("random-result", message),)


def malformed(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Name a fault of shape, or of a split, that is the same in every wrong value."""
    failing = [i for i in attempt.wrong[output] if output in attempt.values[i]]
    trials = [(attempt.task.expected[i][output], attempt.values[i][output]) for i in failing]
    if all(isinstance(expectation, Partition) for expectation, _ in trials):
        complaints = {expectation.complaint(value) for expectation, value in trials}
        return (
            (Finding("not-a-partition", f"It {complaints.pop()}."),) if len(complaints) == 1 else ()
        )
    surplus = set()
    for expectation, value in trials:
        yours, right = numeric(value), np.shape(getattr(expectation, "value", 0))
        alike = yours is not None and right and yours.shape[:-1] == right[:-1] and yours.ndim
        surplus.add(yours.shape[-1] - right[-1] if yours is not None and alike else 0)
    if surplus not in ({1}, {-1}) or len(failing) < len(attempt.values) / 2:
        return ()
    part = "column" if np.ndim(getattr(trials[0][0], "value", 0)) > 1 else "entry"
    many = surplus == {1}
    design = attempt.task.roles.name("design_matrix")
    per_column = design in attempt.task.spec.arguments and all(
        np.shape(attempt.task.cases[i].inputs[design])[-1:]
        == np.shape(getattr(expectation, "value", 0))[-1:]
        for i, (expectation, _) in zip(failing, trials)
    )
    hint = f": it needs just one for each column of {design}" if many and per_column else ""
    amount = "many" if many else "few"
    return (Finding(f"one-{part}-too-{amount}", f"It has one {part} too {amount}{hint}."),)


def wrong_entry(attempt: Attempt, output: str) -> str:
    """Return a sentence if one end of a vector is all that is wrong, or all that is right."""
    pairs = _pairs(attempt, output)
    if not pairs or any(right.ndim != 1 for _, right, _ in pairs):
        return ""

    def is_right(part: slice) -> bool:
        distances = [Close(right[part]).distance(yours[part]) for yours, right, _ in pairs]
        return not wrong_cases(distances, [case for _, _, case in pairs])

    for part, sentence in (
        (slice(1, None), "Only entry 0 differs."),
        (slice(-1), "Only the last entry differs."),
        (slice(1), "Entry 0 is right."),
    ):
        if is_right(part):
            return sentence
    return ""


def precision_hint(attempt: Attempt, output: str, failing: list[int]) -> str:
    """Return a sentence if the formula looks right and only its precision does not."""
    expected, values = attempt.task.expected, attempt.values
    worst = max(expected[i][output].distance(values[i].get(output)) for i in failing)
    reach = attempt.caller.runner.graph.reach(attempt.caller.function)
    if (
        reach.words & {"optimize", "minimize", "scipy.optimize"}
        and worst < np.inf
        and 2 * len(failing) < len(values)
    ):
        return "Its optimizer may stop too early on those: give it the gradient, or more steps."
    if worst < _NEAR and getattr(expected[failing[0]][output], "rtol", 1) <= 1e-5:
        return "It is only just off, as after a rounding or a constant added for safety."
    return ""


def right_elsewhere(attempt: Attempt, failing: set[int]) -> str:
    """Return a sentence if the wrong values are confined to one kind of case."""
    condition = when_it_fails(attempt, failing)
    if not condition:
        return ""
    sentence = f"It {'is wrong' if attempt.crashes else 'fails'} only when {condition}"
    strength = attempt.own_name(attempt.task.roles.name("strength"))
    if condition == f"{strength} > 0" and not attempt.crashes:
        return f"{sentence}: the data term is right; the penalty is not."
    return f"{sentence}."


def when_it_fails(attempt: Attempt, failing: set[int]) -> str:
    """Return the one kind of case that the failures are confined to, or an empty string."""
    tried = failing | {index for index, values in enumerate(attempt.values) if values}
    best, most = "", 3
    for text, holds in _conditions(attempt):
        inside = {index for index in tried if holds(attempt.task.cases[index])}
        spared = len(tried) - len(inside)
        if failing <= inside and len(failing) >= 0.7 * len(inside) and spared >= most:
            best, most = text, spared + 1
    return best


def _conditions(attempt: Attempt) -> Iterator[tuple[str, Callable[[Case], bool]]]:
    for name in attempt.task.spec.arguments:
        yield from _conditions_on(name, attempt.own_name(name), attempt.task.cases[0].inputs[name])


def _conditions_on(
    name: str, own: str, sample: Any
) -> Iterator[tuple[str, Callable[[Case], bool]]]:
    if isinstance(sample, int | float):
        yield f"{own} = 0", lambda c: c.inputs[name] == 0
        yield f"{own} > 0", lambda c: c.inputs[name] > 0
        if isinstance(sample, int):
            yield f"{own} > 1", lambda c: c.inputs[name] > 1
    elif isinstance(sample, np.ndarray):
        yield f"{own} is a matrix", lambda c: np.ndim(c.inputs[name]) == 2
        yield f"{own} holds integers", lambda c: c.inputs[name].dtype.kind == "i"
        yield f"{own} has more columns than rows", lambda c: _excess_columns(c.inputs[name]) > 0
        yield f"{own} is not square", lambda c: _excess_columns(c.inputs[name]) != 0


def _excess_columns(matrix: Array) -> int:
    return int(matrix.shape[-1] - matrix.shape[0]) if matrix.ndim == 2 else 0
