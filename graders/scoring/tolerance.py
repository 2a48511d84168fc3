"""Decides from the distances alone which cases a returned value is wrong on.

A distance is in tolerances, so an exact answer is within 1. A case may carry a `slack`, which is
how far off an optimizer may stop on it. An optimizer is far closer than that on most cases,
whereas a slightly wrong formula is off on all that it affects, and that tells the two apart.
"""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

from ..exercise import Case
from ..expectations import Expectation, expectation_for

# However large the slack, the median case must be within this distance.
_TYPICAL = 50
# An optimizer gives itself away by coming very close on some cases without being exact, which a
# wrong formula seldom does. Its median may then be larger, as that of Powell's method is.
_VERY_CLOSE = (1e-5, 3)
_TYPICAL_OF_AN_OPTIMIZER = 80
# A method whose median is above this now and then stalls, as TNC does without a gradient.
_ROUGH = 0.1
_STALLED = 10_000


def is_within(distance: float, case: Case) -> bool:
    """Return whether a value at this distance, in tolerances, can be right on this one case."""
    return bool(distance <= _slack(case))


def wrong_outputs(
    values: Mapping[str, Any], case: Case, expected: Mapping[str, Expectation]
) -> list[str]:
    """Return the names of the returned values that are missing or wrong on one case."""
    return [
        name
        for name in expected
        if name not in values
        or not is_within(expectation_for(name, expected, values).distance(values[name]), case)
    ]


def wrong_cases(distances: Sequence[float], cases: Sequence[Case]) -> list[int]:
    """Return the indices of the cases on which one returned value is wrong."""
    beyond_slack = [i for i, d in enumerate(distances) if not is_within(d, cases[i])]
    finite = sorted(distance for distance in distances if distance < inf)
    if not finite:
        return beyond_slack
    median, tenth = finite[len(finite) // 2], len(distances) / 10
    very_close = sum(_VERY_CLOSE[0] < distance < _VERY_CLOSE[1] for distance in finite)
    if median > (_TYPICAL_OF_AN_OPTIMIZER if very_close >= tenth else _TYPICAL):
        return [i for i, d in enumerate(distances) if d > _TYPICAL or i in beyond_slack]
    stalled = all(_slack(cases[i]) > 1 and distances[i] <= _STALLED for i in beyond_slack)
    if stalled and median > _ROUGH and len(beyond_slack) <= tenth:
        return []
    return beyond_slack


def _slack(case: Case) -> float:
    return float(case.inputs.get("slack", 1))
