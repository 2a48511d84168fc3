"""Finds work that was left out: an input with no effect, or a result that never changes."""

import numpy as np

from ..errors import listed
from ..expectations import numeric
from ..report import Finding
from ..scoring.attempt import Attempt
from .help_data import ROWS, differ, help_part, nudges, telling_cases

_LEAST_CASES = 4

_CASES_FOR_AN_EFFECT = 30


def only_zeros(attempt: Attempt) -> tuple[Finding, ...]:
    """Name the mistake of returning the zeros that a starter sets its results up with."""
    wrong = [name for name, failing in attempt.wrong.items() if failing]
    arrays = [numeric(values.get(name)) for values in attempt.values for name in wrong]
    if attempt.crashes or len(wrong) < 2 or any(a is None or a.any() for a in arrays):
        return ()
    return (Finding("always-zero", f"{listed(wrong)} are always 0."),)


def degenerate(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Name a value that is one constant, or not finite, since any cause could lie behind that."""
    idle = attempt.idle_cases
    answered = [i for i, values in enumerate(attempt.values) if output in values and i not in idle]
    read = [numeric(attempt.values[index][output]) for index in answered]
    arrays = [array for array in read if array is not None and array.size]
    if len(arrays) < max(len(read), _LEAST_CASES):
        return ()
    if not any(np.isfinite(array).any() for array in arrays):
        return (Finding("not-finite", "It is always NaN or infinite."),)
    constant = arrays[0].flat[0]
    if not all((array == constant).all() for array in arrays):
        return ()
    id = "constant" if constant else "always-zero"
    # The number could be any value that the oracle has told the code.
    is_hidden = constant and attempt.caller.setup.helpers
    return (Finding(id, f"It is always {'the same' if is_hidden else f'{constant + 0.0:.6g}'}."),)


def ignored_input(attempt: Attempt, output: str, rows: bool) -> tuple[Finding, ...]:
    """Name a numeric argument, or `rows` of the data, that move the right value but not this."""
    task = attempt.task
    if attempt.cut_short:
        return ()
    effects: dict[str, list[list[bool]]] = {}
    for index in telling_cases(task):
        for part, before, after in nudges(task, task.cases[index]):
            if part == ROWS and not rows:
                continue
            replies = attempt.caller.run([before, *after]).replies
            if any(reply.failure and reply.failure.is_fatal for reply in replies):
                return ()
            if not any(reply.failure for reply in replies):
                old, *new = (attempt.caller.values(reply).get(output) for reply in replies)
                effects.setdefault(part, []).append([differ(old, value) for value in new])
    for part, moved in effects.items():
        if len(moved) < 2 or any(map(all, moved)):
            continue
        if [part, output] not in (help_part(task, "influences") or ()):
            continue
        if part != ROWS:
            if _ever_has_effect(attempt, part, output):
                continue
            message = f"{attempt.own_name(part)} has no effect on it."
            return (Finding("argument-ignored", message),)
        if all(map(any, moved)):
            return (_ignored_rows(attempt, moved),)
    return ()


def _ever_has_effect(attempt: Attempt, argument: str, output: str) -> bool:
    """Look for an effect on all the cases, since a threshold can hide one on a few."""
    task, caller = attempt.task, attempt.caller
    pairs = [
        (before, after[0])
        for case in task.cases[:_CASES_FOR_AN_EFFECT]
        for part, before, after in nudges(task, case)
        if part == argument
    ]
    replies = caller.run([case for pair in pairs for case in pair]).replies
    values = [caller.values(reply).get(output) for reply in replies]
    return any(map(differ, values[::2], values[1::2]))


def _ignored_rows(attempt: Attempt, moved: list[list[bool]]) -> Finding:
    """Say which rows count, given whether each has an effect on each of the cases."""
    matrix = attempt.own_name(attempt.task.roles.name("design_matrix"))
    has_steps = attempt.task.step_count(attempt.task.cases[0]) >= 0
    if has_steps and all(sum(rows) == 1 for rows in moved):
        return Finding("stochastic-steps", f"A step uses one row of {matrix}, not them all.")
    for place, word in ((0, "first"), (-1, "last")):
        if all(rows[place] and sum(rows) == 1 for rows in moved):
            return Finding("rows-ignored", f"Only the {word} row of {matrix} has an effect on it.")
        if all(not rows[place] and sum(rows) == len(rows) - 1 for rows in moved):
            return Finding("rows-ignored", f"The {word} row of {matrix} has no effect on it.")
    return Finding("rows-ignored", f"Some rows of {matrix} have no effect on it, but all should.")
