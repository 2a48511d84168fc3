"""Works out the points that an attempt has earned, and the reason for each deduction."""

from typing import NamedTuple

import numpy as np

from ..calling.caller import SURPLUS
from ..expectations import numeric
from ..report import Check, Finding, points
from .attempt import Attempt

_KEPT_WHEN_WRONG_AT_EDGE = 4 / 5
_KEPT_WHEN_REARRANGED = 9 / 10
_KEPT_WHEN_ARGUMENT_CHANGED = 1 / 2
# With more, a function could return several guesses and let us pick the right one.
_MOST_SURPLUS_VALUES = 1


class Credit(NamedTuple):
    """The points of one exercise. `reasons` say why a value earned only a part of its share.

    own_setting: the slip of a function that replaces a fixed input, which it also returns.
    """

    score: float
    checks: tuple[Check, ...]
    reasons: tuple[str, ...] = ()
    own_setting: Finding | None = None


def credit(attempt: Attempt) -> Credit:
    """Return the most that the attempt earns, by any fair reading of what it returned."""
    options = [_by_shares(attempt)]
    if attempt.failing and not attempt.cut_short:
        with np.errstate(all="ignore"):
            options += filter(None, (_rearranged(attempt), _under_own_setting(attempt)))
    best = max(options, key=lambda option: option.score)
    return halved(best) if attempt.must_not_change else best


def halved(earned: Credit) -> Credit:
    """Return the credit of a function that changes an argument which its callers rely on."""
    return earned._replace(score=points(earned.score * _KEPT_WHEN_ARGUMENT_CHANGED))


def _by_shares(attempt: Attempt) -> Credit:
    spec = attempt.task.spec
    unit = spec.points / sum(spec.returns.values())
    kept, edges = dict.fromkeys(spec.returns, 0.0), set()
    for name, wrong in attempt.wrong.items():
        # Edge cases come last, so a run that ends on one has seen all the others. If even
        # the first is one, the assignment has made the edge the whole exercise.
        lies_on = {attempt.task.edge(index) for index in wrong}
        is_right_elsewhere = "" not in lies_on and not (wrong and attempt.task.edge(0))
        if attempt.replies.callable and not attempt.misuse_of_rng and is_right_elsewhere:
            kept[name] = _KEPT_WHEN_WRONG_AT_EDGE if wrong else 1
            edges |= lies_on
    if not any(kept[name] for name in kept if name not in attempt.task.settings):
        kept = dict.fromkeys(kept, 0.0)  # A starter already returns a fixed input.
    checks = [Check(n, kept[n] == 1, points(share * unit)) for n, share in spec.returns.items()]
    score = points(sum(kept[name] * share * unit for name, share in spec.returns.items()))
    reasons = []
    if edges:
        reasons.append(f"Being wrong only with {' or '.join(sorted(edges))} costs a fifth.")
    elif unpaid := [name for name, share in spec.returns.items() if not share and not kept[name]]:
        score = points(score * _KEPT_WHEN_WRONG_AT_EDGE)
        reasons.append(f"A wrong {' or '.join(unpaid)} costs a fifth.")
    return Credit(score, tuple(checks), tuple(reasons))


def _rearranged(attempt: Attempt) -> Credit | None:
    """Return the credit for values that are right once they are put in their places."""
    from .returned_values import with_values_in_place

    read, slips = with_values_in_place(attempt)
    if not slips or read.caller.returns.count(SURPLUS) > _MOST_SURPLUS_VALUES:
        return None
    earned = _by_shares(read)
    if len(read.caller.returns) < len(attempt.task.spec.returns):
        return earned  # The missing value's share is all that it costs.
    return earned._replace(
        score=points(earned.score * _KEPT_WHEN_REARRANGED),
        reasons=(*earned.reasons, "Returning the values in another form costs a tenth."),
    )


def _under_own_setting(attempt: Attempt) -> Credit | None:
    """Judge the other values by the function's own version of a fixed input, such as a grid."""
    task = attempt.task
    for name in task.settings:
        given, own = numeric(task.cases[0].inputs[name]), numeric(attempt.values[0].get(name))
        if given is None or own is None or own.ndim != given.ndim or not attempt.wrong[name]:
            continue
        # A setting that is mostly its own would be another exercise, perhaps an easier one.
        is_mostly_given = 2 * np.isin(given, own).sum() >= given.size >= own.size / 4
        if not is_mostly_given or not np.isfinite(own).all():
            continue
        try:
            other = task.with_setting(name, own)
            earned = _by_shares(Attempt(attempt.caller._replace(task=other), attempt.replies))
        except (ArithmeticError, ValueError):
            continue  # The oracle has no answer for that setting.
        checks = tuple(c._replace(passed=c.passed and c.name != name) for c in earned.checks)
        listed = ", ".join(f"{value:g}" for value in given.ravel())
        message = f"It uses values of its own for {name}, which should be {listed}."
        score = points(sum(check.max_score for check in checks if check.passed))
        return Credit(score, checks, (), Finding("own-setting", message))
    return None
