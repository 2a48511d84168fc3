"""Tests whether a suspect reproduces the student's output on every case."""

from collections.abc import Iterable

import numpy as np

from ..expectations import Close, numeric
from ..report import Finding
from ..scoring.attempt import Attempt
from ..scoring.tolerance import is_within, wrong_cases
from ..tasks.task import CRASH, Suspect

# A suspect must account for this many wrong values: one could be chance.
LEAST_EVIDENCE = 2


def wrong_value_cases(attempt: Attempt, output: str) -> list[int]:
    """Return the cases with a wrong value rather than a crash, small ones first for speed."""
    cases = [i for i in attempt.wrong[output] if attempt.values[i].get(output) is not None]
    return sorted(cases, key=lambda index: attempt.task.cases[index].size)


def fits_another_sheet(attempt: Attempt) -> bool:
    """Return whether sheets differ, and every wrong value is the right one on another sheet."""
    task = attempt.task
    wrong = [output for output, cases in attempt.wrong.items() if cases]
    with np.errstate(all="ignore"):
        matches = (first_match(attempt, output, task.rivals(output)) for output in wrong)
        return task.dealt and bool(wrong) and all(matches)


def first_match(attempt: Attempt, output: str, suspects: Iterable[Suspect]) -> tuple[Finding, ...]:
    """Return the findings of the first suspect that reproduces the student's values."""
    evidence = wrong_value_cases(attempt, output)
    if not evidence:
        return ()
    others = [i for i, values in enumerate(attempt.values) if values and i not in evidence]
    order = [*evidence, *others]
    for suspect in suspects:
        matched = 0
        for index in order:
            verdict = _reproduces(attempt, output, suspect, index)
            if verdict is False:
                # A case that told one suspect apart is the likeliest to tell the next.
                order.insert(0, order.pop(order.index(index)))
                break
            if verdict and index in evidence:
                matched += 1
        else:
            enough = max(min(LEAST_EVIDENCE, len(evidence)), len(evidence) / 3)
            if matched >= enough and _is_close_overall(attempt, output, suspect, order):
                return suspect.findings
    return ()


def _is_close_overall(attempt: Attempt, output: str, suspect: Suspect, indices: list[int]) -> bool:
    """Return whether a suspect that is within each case's slack is also close on the whole."""
    distances, cases = [], []
    for index in indices:
        expectation, case = suspect.on(index), attempt.task.cases[index]
        if expectation is not None:
            distance = expectation.distance(attempt.values[index][output])
            if is_within(distance, case):
                distances.append(distance)
                cases.append(case)
    return not wrong_cases(distances, cases)


def _reproduces(attempt: Attempt, output: str, suspect: Suspect, index: int) -> bool | None:
    """Return whether a suspect gives the student's value, or None if the case cannot tell."""
    expectation, value = suspect.on(index), attempt.values[index][output]
    if expectation is None or expectation is CRASH:
        return None if expectation is None else False
    if is_within(expectation.distance(value), attempt.task.cases[index]):
        # A suspect that gives the right value cannot account for a wrong one, however near.
        right = attempt.task.expected[index][output]
        harmless = isinstance(expectation, Close) and right.distance(expectation.value) <= 1
        return None if harmless else True
    both = yours, predicted = numeric(value), numeric(getattr(expectation, "value", None))
    if isinstance(expectation, Close) and yours is not None and predicted is not None:
        # NaN stands for the entries of a curve at which the mistake may give anything.
        told = ~np.isnan(predicted)
        if yours.shape == told.shape and told.ndim == 1 and not told.all():
            rest, case = expectation.like(predicted[told]), attempt.task.cases[index]
            return is_within(rest.distance(yours[told]), case) if told.any() else None
    return None if all(v is not None and not np.isfinite(v).all() for v in both) else False
