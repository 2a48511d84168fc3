"""Finds work that was left out: an argument with no effect, or a starter's zeros returned."""

from typing import Any

import numpy as np

from ..expectations import Close, numeric
from ..report import Finding
from ..scoring.attempt import Attempt

_PROBES = 4


def only_zeros(attempt: Attempt) -> tuple[Finding, ...]:
    """Name the mistake of returning the zeros that a starter sets its results up with."""
    wrong = [name for name, failing in attempt.wrong.items() if failing]
    arrays = [numeric(values.get(name)) for values in attempt.values for name in wrong]
    if attempt.crashes or len(wrong) < 2 or any(a is None or a.any() for a in arrays):
        return ()
    message = f"{' and '.join(wrong)} are always 0: they are set up, but never filled in."
    return (Finding("always-zero", message),)


def ignored_argument(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Name a numeric argument that changes the right value but not the student's."""
    task, caller = attempt.task, attempt.caller
    failing = [i for i in attempt.wrong[output] if output in attempt.values[i]][:_PROBES]
    if not task.has_oracle or len(failing) < _PROBES or attempt.failure:
        return ()

    def differ(one: Any, other: Any) -> bool:
        return (array := numeric(one)) is None or Close(array, 1e-9, 0).distance(other) > 1

    for name in task.spec.arguments:
        role, is_float = task.roles.of(name), isinstance(task.cases[0].inputs[name], float)
        # Code that settles at once is rightly unmoved by its tolerance.
        if role == "tolerance" or not (role == "step_count" or is_float):
            continue
        probes = [task.cases[i].but(**{name: 2 * task.cases[i].inputs[name] + 1}) for i in failing]
        replies = caller.run(probes).replies
        if any(reply.failure and reply.failure.is_fatal for reply in replies):
            break
        before = [attempt.values[i][output] for i in failing]
        if any(differ(old, caller.values(r).get(output)) for old, r in zip(before, replies)):
            continue
        # A value that nothing moves, such as a constant, says nothing of this argument.
        varies = len({np.asarray(numeric(old)).sum() for old in before}) > 1
        rights = [(task.cases[i], probe) for i, probe in zip(failing, probes)]
        if varies and any(differ(*(task.answer(c, output) for c in pair)) for pair in rights):
            message = (
                f"{attempt.own_name(name)} has no effect on it: look for a fixed number, or a "
                "default, in its place."
            )
            return (Finding("argument-ignored", message),)
    return ()
