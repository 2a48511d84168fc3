"""Fits mistakes and generators to the options of a convention."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array
from ridgemark.graders.exercise import Case, Mistake
from ridgemark.reference import Convention
from ridgemark.reference.logistic_fits import least_positive_score
from ridgemark.reference.options import OPTIONS


def is_usual(convention: Convention, name: str) -> bool:
    """Return whether an option has its default value."""
    return convention.option(name) == OPTIONS[name].default


def only(name: str, value: str, mistake: Mistake) -> Mistake:
    """Return a mistake that is one only where the option has this value."""
    return mistake._replace(when=lambda convention: convention.option(name) == value)


def unless(name: str, value: str, mistake: Mistake) -> Mistake:
    """Return a mistake that is one only where the option has another value."""
    return mistake._replace(when=lambda convention: convention.option(name) != value)


def overlooked(name: str, message: str) -> Mistake:
    """Return the mistake of acting as if an option had its default value."""
    default = OPTIONS[name].default

    def given(case: Case) -> dict[str, Any]:
        return {"convention": case.convention.with_options(**{name: default})}

    id = f"{name.replace('_', '-')}-overlooked"
    return unless(name, default, Mistake(id, message, given, slot=name))


def alternatives(convention: Convention, name: str) -> list[Convention]:
    """Return the convention with each other value of one option."""
    others = [value for value in OPTIONS[name].choices if value != convention.option(name)]
    return [convention.with_options(**{name: value}) for value in others]


ERROR_OVERLOOKED = overlooked(
    "error", "The error is the plain mean of the squares; your sheet halves it or takes its root."
)
FOLD_AVERAGE_OVERLOOKED = overlooked(
    "fold_average", "This takes the plain mean of the errors; your sheet combines them otherwise."
)
SELECTION_OVERLOOKED = overlooked(
    "selection", "It picks the λ with the least error; your sheet asks for the largest near that."
)
THRESHOLD_OVERLOOKED = overlooked(
    "threshold", "It predicts 1 above a probability of 0.5; your sheet has another threshold."
)


def schedule_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """Return the mistakes in a step schedule.

    The implementation of `slip` takes the part `schedule`, which makes a wrong rule from the
    right one.
    """
    wrong = [
        slip(
            "schedule-from-one",
            "The step sizes are one step ahead: t is 0 in the first step, not 1.",
            schedule=lambda rule: lambda t: rule(t + 1),
        ),
        slip(
            "schedule-compounded",
            "lr itself is overwritten, so the factors pile up; each step starts from the given lr.",
            schedule=lambda rule: lambda t: np.prod([rule(s) for s in range(t + 1)]),
        ),
    ]
    return [
        overlooked("schedule", "Every step has the size lr; on your sheet the steps shrink."),
        *(unless("schedule", "constant", mistake) for mistake in wrong),
    ]


def enough_steps(convention: Convention, steps: int) -> int:
    """Return more steps where there is a schedule, since some slips first show in the third."""
    return steps if is_usual(convention, "schedule") or not steps else max(steps, 3)


def shows_threshold(convention: Convention, scores: Array) -> bool:
    """Return whether the scores are clear of the threshold, and any other would move a label."""
    least = least_positive_score(convention)
    wrong = [least_positive_score(other) for other in alternatives(convention, "threshold")]
    wrong.append(convention.choice("threshold").rule)
    moved = all(((scores > other) != (scores > least)).any() for other in wrong)
    return bool(moved and abs(scores - least).min() > 0.001 and scores.min() < least < scores.max())
