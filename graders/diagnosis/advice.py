"""Adds notes to a function that earns full marks, and tests the exercise's properties."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..errors import listed
from ..exercise import Case, Property
from ..expectations import numeric
from ..report import Result
from ..scoring.attempt import Attempt

# The roles of inputs that an assignment may hold fixed.
_SETTINGS = ("strength", "step_size", "step_count", "tolerance")


def advised(result: Result, attempt: Attempt, deep: bool) -> Result:
    """Add the notes on a function that earns full marks. They cost nothing."""
    setup = attempt.caller.setup
    helpers = {name for name, _ in setup.copied}
    if setup.helpers:
        helpers |= setup.helpers.called
    if helpers:
        names, verb = listed(sorted(helpers)), "is" if len(helpers) == 1 else "are"
        return result._replace(message=f"Right once {names} {verb} fixed; not charged twice.")
    notes = broken_laws(attempt, advice=True)
    if attempt.changed:
        own = attempt.own_name(attempt.changed[0])
        notes.append(f"It changes its argument {own} in place, which costs nothing here.")
    # The worker could write anything here, so it is not repeated from official cases.
    if not attempt.task.practice:
        notes += [f"{sentence} It costs nothing here." for sentence in attempt.replies.older_numpy]
    if attempt.caller.columns:
        notes += _notes_on_unflattened(attempt)
    if deep:
        from .example import DEEP_EFFORT, smallest_example

        if example := smallest_example(attempt, DEEP_EFFORT):
            notes.append("A deeper search found an input that it gets wrong. The score stands.")
            result = result._replace(example=example)
    return result._replace(notes=tuple(notes))


def _notes_on_unflattened(attempt: Attempt) -> list[str]:
    """Point out single numbers that come back as matrices from code that needs columns."""
    case, values = attempt.task.cases[0], attempt.values[0]
    return [
        f"It is right only for column vectors, and then {name} is a 1×1 array. The course may "
        "pass flat vectors and expect a single number."
        for name, value in values.items()
        if getattr(value, "ndim", 0) == 2 and isinstance(attempt.task.answer(case, name), float)
    ]


def broken_laws(attempt: Attempt, advice: bool) -> list[str]:
    """Return the messages of the properties that the function breaks.

    `advice` chooses between those that add a note to a pass and those that explain a failure.
    """
    laws = [law for law in attempt.task.properties if law.advice == advice]
    cases = attempt.task.cases[: 1 if advice else 3]
    broken = [law.message for law in laws if any(_breaks(law, attempt, case) for case in cases)]
    if not broken:
        return []
    from .naming import in_own_names

    return [in_own_names(attempt, message) for message in broken]


def _breaks(law: Property, attempt: Attempt, case: Case) -> bool:
    def call(probe: Case) -> Any:
        changed = {n for n, value in probe.inputs.items() if value is not case.inputs.get(n)}
        unseen = changed - set(attempt.task.spec.arguments)
        if unseen and (
            unseen == changed or any(attempt.task.roles.of(n) in _SETTINGS for n in unseen)
        ):
            raise ValueError  # The law is about an input that the function is not given.
        (reply,) = attempt.caller.run([probe]).replies
        if law.advice:
            return np.nan if reply.failure else reply.value
        return _as_the_oracle_returns(attempt, attempt.caller.values(reply))

    try:
        with np.errstate(all="ignore"):
            return not law.holds(call, case)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return False  # The value has the wrong form, which is reported on its own.


def _as_the_oracle_returns(attempt: Attempt, values: Mapping[str, Any]) -> Any:
    """Return the values that a law is about. Raise an error if they cannot test it."""
    parts = []
    for name in attempt.task.oracle_outputs:
        array = numeric(values[name])  # After a crash there are no values.
        if array is None or not np.isfinite(array).all():
            raise ValueError
        parts.append(array if attempt.caller.columns else values[name])
    return parts[0] if len(parts) == 1 else parts
