"""Decides from the distances alone which cases a returned value is wrong on."""

from collections.abc import Sequence

from .exercise import Case


def is_within(distance: float, case: Case) -> bool:
    """Return whether a value at this distance, in tolerances, can be right on this one case."""
    return bool(distance <= case.inputs.get("slack", 1))


def wrong_cases(distances: Sequence[float], cases: Sequence[Case]) -> list[int]:
    """Return the indices of the cases on which one returned value is wrong."""
    return [i for i, (d, case) in enumerate(zip(distances, cases)) if not is_within(d, case)]
