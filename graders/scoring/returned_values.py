"""Finds and undoes slips in how a function returns its values, so that those can be judged."""

from collections.abc import Iterator
from itertools import islice, permutations
from math import inf
from typing import Any

import numpy as np

from ..calling.caller import SURPLUS, Caller
from ..expectations import numeric
from ..report import Finding
from .attempt import Attempt
from .tolerance import is_within

# An attempt with some slips undone, and a finding for each of them.
Corrected = tuple[Attempt, tuple[Finding, ...]]
# Every order of up to five values.
_MOST_ORDERS = 120


def with_values_in_place(attempt: Attempt) -> Corrected:
    """Reorder or unpack the returned values to fit the interface.

    Return the new attempt and a finding for each change.
    """
    caller = next(_readings(attempt), None) if _informative_cases(attempt) else None
    if caller is None:
        return attempt, ()
    names, wanted = tuple(attempt.task.spec.returns), _wanted(attempt)
    found = []
    if len(caller.returns) < len(names):
        message = f"It returns only {caller.returns[0]}; return {wanted}."
        found.append(Finding("value-missing", message))
    elif SURPLUS in caller.returns:
        message = f"It returns more values than asked; return just {wanted}."
        found.append(Finding("extra-values", message))
    elif caller.returns != names:
        found.append(Finding("swapped", f"The values are swapped: return {wanted}."))
    if caller.readers:
        message = f"It returns {' and '.join(caller.readers)} for every step, not just the last."
        found.append(Finding("history-returned", message))
    return Attempt(caller, attempt.replies), tuple(found)


def _readings(attempt: Attempt) -> Iterator[Caller]:
    """Yield other ways to read what is returned: first those that make a value right."""
    caller, names = attempt.caller, tuple(attempt.task.spec.returns)
    alone = [caller._replace(returns=(name,)) for name in names if len(names) > 1]
    orders = [caller._replace(returns=order) for order in islice(permutations(names), _MOST_ORDERS)]
    for reading in (*orders[1:], *alone):
        moved = [n for n, usual in zip(reading.returns, names) if n != usual or reading in alone]
        if any(attempt.wrong[name] and _is_right(attempt, reading, name) for name in moved):
            yield reading
    if fits(attempt, caller):
        return
    for reading in orders:
        logged = {name: _last for name in names if _is_history(attempt, reading, name)}
        if fits(attempt, reading := reading._replace(readers=logged)):
            yield reading
    yield from (reading for reading in _with_surplus(attempt) if fits(attempt, reading))
    if len(fitting := [reading for reading in alone if fits(attempt, reading)]) == 1:
        yield fitting[0]


def _with_surplus(attempt: Attempt) -> list[Caller]:
    """Return the places that the wanted values may have among a few too many."""
    names = tuple(attempt.task.spec.returns)
    returned = [attempt.replies.replies[index].value for index in _informative_cases(attempt)]
    lengths = {len(value) if isinstance(value, list) else 0 for value in returned}
    spare = lengths.pop() - len(names) if len(lengths) == 1 else 0
    if not 0 < spare <= 3:
        return []
    orders = islice(permutations(names + (SURPLUS,) * spare), _MOST_ORDERS)
    readings = [attempt.caller._replace(returns=order) for order in dict.fromkeys(orders)]
    return sorted(readings, key=lambda reading: not _is_right(attempt, reading, names[0]))


def _informative_cases(attempt: Attempt) -> list[int]:
    """Return the cases on which the code did its work, or none if they are too few."""
    worked = set(range(len(attempt.values))) - attempt.crashes.keys() - attempt.idle_cases
    return sorted(worked) if 2 * len(worked) > len(attempt.task.cases) else []


def _read(attempt: Attempt, reading: Caller, name: str) -> Iterator[tuple[int, Any]]:
    for index in _informative_cases(attempt):
        yield index, reading.values(attempt.replies.replies[index]).get(name)


def _is_right(attempt: Attempt, reading: Caller, name: str) -> bool:
    task = attempt.task
    return all(
        is_within(task.expected[i][name].distance(value), task.cases[i])
        for i, value in _read(attempt, reading, name)
    )


def fits(attempt: Attempt, reading: Caller) -> bool:
    """Return whether every value has the right form, whatever its numbers."""
    return bool(_informative_cases(attempt)) and all(
        attempt.task.expected[i][name].distance(value) < inf
        for name in reading.returns or attempt.task.spec.returns
        if name != SURPLUS
        for i, value in _read(attempt, reading, name)
    )


def _is_history(attempt: Attempt, reading: Caller, name: str) -> bool:
    """Return whether a value has one entry for each step, with or without the start."""
    cases, step_count = attempt.task.cases, attempt.task.step_count
    if step_count(cases[0]) < 0:
        return False
    surplus = {_length(value) - step_count(cases[i]) for i, value in _read(attempt, reading, name)}
    return surplus in ({0}, {1})


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list) or getattr(value, "ndim", 0) > 0 else 0


def _last(history: Any) -> Any:
    return history[-1] if _length(history) else None


def with_value_transposed(attempt: Attempt, output: str) -> Attempt | None:
    """Return the attempt with one value transposed, if only that gives the right shape."""
    caller = attempt.caller
    turned = caller._replace(readers={**caller.readers, output: _transposed})
    helps = not fits(attempt, caller) and fits(attempt, turned)
    return Attempt(turned, attempt.replies) if helps else None


def _transposed(value: Any) -> Any:
    return None if (array := numeric(value)) is None else np.transpose(array)


def no_return(attempt: Attempt) -> tuple[Finding, ...]:
    """Name the mistake of returning None on every case."""
    replies = attempt.replies.replies
    if attempt.crashes or any(reply.value is not None for reply in replies):
        return ()
    return (Finding("no-return", f"It returns None: every path must `return {_wanted(attempt)}`."),)


def _wanted(attempt: Attempt) -> str:
    names = list(attempt.task.spec.returns)
    return names[0] if len(names) == 1 else f"({', '.join(names)})"
