"""What the questions on an objective share: its formula, small data, and the usual misreadings."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.question import Number, Wrong
from ridgemark.reference import Convention, Objective


def formulas(convention: Convention) -> dict[str, Any]:
    """The names that a code exercise's statement has, and where the bias stands."""
    from ..notation import names  # It loads jinja2, which grading does without.

    free = not convention.bias_penalized
    return {
        **names(convention),
        "bias": (
            f"The {convention.ones} entry of each row $x_i$ is 1, and the {convention.ones} weight "
            f"is the bias, which is {'not penalized' if free else 'penalized too'}. Weights are "
            "numbered from 0."
        ),
    }


def whole(draw: Draw, low: int, high: int, *shape: int) -> Array:
    """Floats that are whole numbers from `low` to `high`."""
    return np.asarray(low + draw.integers(high - low + 1, *shape), dtype=float)


def points(draw: Draw, rows: int) -> tuple[Array, Array]:
    """x, distinct and rising, and y."""
    return np.sort(draw.shuffled([-2.0, -1.0, 0.0, 1.0, 2.0, 3.0])[:rows]), whole(draw, -3, 6, rows)


def short_lambda(draw: Draw, objective: Objective, rows: int, strengths: Iterable[int]) -> float:
    """A λ of at most two decimals whose `objective.strength` is one of these."""
    lams = [round(strength / objective.strength(1, rows), 9) for strength in strengths]
    return draw.choice(*(lam for lam in lams if lam == round(lam, 2)))


def misreadings(
    course: Convention, name: str, solve: Callable[[Convention], Any], bias: bool = True
) -> list[Wrong]:
    """What `solve` gives if the objective is misread. Without `bias`, only its scales are."""
    objective = course.objective(name)
    scaled = [
        ("penalty-ignored", "The penalty is left out.", 1e-12, 0),
        ("penalty-doubled", "The penalty weighs twice what it does on your sheet.", 2, 0),
        ("penalty-halved", "The penalty weighs half of what it does on your sheet.", 0.5, 0),
        ("penalty-times-n", "The penalty weighs N times what it does on your sheet.", 1, 1),
        ("penalty-over-n", "The penalty weighs 1/N of what it does on your sheet.", 1, -1),
    ]
    wrong = []
    for id, message, factor, power in scaled:
        misread = objective._replace(penalty=objective.penalty.times(factor, power))
        wrong.append(Wrong(id, message, solve(course.with_objective(name, misread))))
    if not bias:
        return wrong
    flipped = solve(course._replace(bias_penalized=not course.bias_penalized))
    if course.bias_penalized:
        return [*wrong, Wrong("bias-free", "Your sheet penalizes the bias too.", flipped)]
    return [*wrong, Wrong("bias-penalized", "Your sheet does not penalize the bias.", flipped)]


def entries(values: Array, wrong: list[Wrong]) -> list[Number]:
    """A part for each of two weights, from the right vector and the wrong ones."""
    return [
        Number(value, [item._replace(value=item.value[j]) for item in wrong], name=name)
        for j, (value, name) in enumerate(zip(values, ("first", "second"), strict=True))
    ]


def leave_one_out(misses: Array, training_error: float) -> Number:
    """The mean square of the misses on the points left out."""
    error = misses @ misses / len(misses)
    wrong = [
        Wrong("training-error", "This is the error of one fit to all the points.", training_error),
        Wrong("summed", "The squared errors are averaged, not summed.", misses @ misses),
        Wrong("halved", "Validation error has no factor of ½.", error / 2),
        Wrong("not-squared", "Each error is squared.", np.abs(misses).mean()),
        Wrong(
            "over-n-minus-1",
            "Each fit has N − 1 points, but there are N errors to average.",
            misses @ misses / (len(misses) - 1),
        ),
    ]
    return Number(error, wrong)
