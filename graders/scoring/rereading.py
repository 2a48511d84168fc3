"""Mistakes in how a function hands back its values. Each is undone, to show what lies beneath."""

from collections.abc import Iterator
from itertools import islice, permutations
from math import inf
from typing import Any

import numpy as np

from ..calling.caller import SURPLUS, Caller
from ..diagnosis.loops import idle_cases, steps_of
from ..expectations import numeric
from ..report import Finding
from .attempt import Attempt
from .tolerance import is_within

Recalled = tuple[Attempt, tuple[Finding, ...]]
# Every order of up to five values.
_MOST_ORDERS = 120
TRANSPOSED = Finding("transposed", "It is transposed.")


def reread(attempt: Attempt) -> Recalled:
    """The attempt with its values in their places, and what was amiss with them."""
    names, wanted = tuple(attempt.task.spec.returns), _wanted(attempt)
    for caller in _readings(attempt) if _telling(attempt) else ():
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
            message = (
                f"It returns {' and '.join(caller.readers)} for every step, not just the last."
            )
            found.append(Finding("history-returned", message))
        return Attempt(caller, attempt.replies), tuple(found)
    return attempt, ()


def _readings(attempt: Attempt) -> Iterator[Caller]:
    """Other ways to take what is returned: those that make a value right, then those that fit."""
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
    """The places that the wanted values may have among a few too many, right ones first."""
    names = tuple(attempt.task.spec.returns)
    returned = [attempt.replies.replies[index].value for index in _telling(attempt)]
    lengths = {len(value) if isinstance(value, list) else 0 for value in returned}
    spare = lengths.pop() - len(names) if len(lengths) == 1 else 0
    orders = islice(permutations(names + (SURPLUS,) * spare), _MOST_ORDERS * (0 < spare <= 3))
    readings = [attempt.caller._replace(returns=order) for order in dict.fromkeys(orders)]
    return sorted(readings, key=lambda reading: not _is_right(attempt, reading, names[0]))


def _telling(attempt: Attempt) -> list[int]:
    """The cases on which the code did its work, unless they are too few to go by."""
    worked = set(range(len(attempt.values))) - attempt.crashes.keys() - idle_cases(attempt)
    return sorted(worked) if 2 * len(worked) > len(attempt.task.cases) else []


def _read(attempt: Attempt, reading: Caller, name: str) -> Iterator[tuple[int, Any]]:
    for index in _telling(attempt):
        yield index, reading.values(attempt.replies.replies[index]).get(name)


def _is_right(attempt: Attempt, reading: Caller, name: str) -> bool:
    task = attempt.task
    return all(
        is_within(task.expected[i][name].distance(value), task.cases[i])
        for i, value in _read(attempt, reading, name)
    )


def fits(attempt: Attempt, reading: Caller) -> bool:
    """Whether every value has the right form, whatever its numbers."""
    return bool(_telling(attempt)) and all(
        attempt.task.expected[i][name].distance(value) < inf
        for name in reading.returns or attempt.task.spec.returns
        if name != SURPLUS
        for i, value in _read(attempt, reading, name)
    )


def _is_history(attempt: Attempt, reading: Caller, name: str) -> bool:
    """One entry for each step, with or without the start."""
    cases = attempt.task.cases
    if steps_of(cases[0]) < 0:
        return False
    surplus = {_length(value) - steps_of(cases[i]) for i, value in _read(attempt, reading, name)}
    return surplus in ({0}, {1})


def _length(value: Any) -> int:
    return len(value) if isinstance(value, list) or getattr(value, "ndim", 0) > 0 else 0


def _last(history: Any) -> Any:
    return history[-1] if _length(history) else None


def untransposed(attempt: Attempt, output: str) -> Attempt | None:
    """The attempt with one value transposed, if only that gives it the right shape."""
    caller = attempt.caller
    turned = caller._replace(readers={**caller.readers, output: _transposed})
    helps = not fits(attempt, caller) and fits(attempt, turned)
    return Attempt(turned, attempt.replies) if helps else None


def _transposed(value: Any) -> Any:
    return None if (array := numeric(value)) is None else np.transpose(array)


def no_return(attempt: Attempt) -> tuple[Finding, ...]:
    replies = attempt.replies.replies
    if attempt.crashes or any(reply.value is not None for reply in replies):
        return ()
    return (Finding("no-return", f"It returns None: every path must `return {_wanted(attempt)}`."),)


def _wanted(attempt: Attempt) -> str:
    names = list(attempt.task.spec.returns)
    return names[0] if len(names) == 1 else f"({', '.join(names)})"
