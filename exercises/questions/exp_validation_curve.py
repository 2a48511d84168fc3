"""Shows a validation curve on real data, and asks for an honest report of its winner."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment, reading
from ridgemark.graders.questions.question import Wrong

from ..shared.data_sets import DIABETES_CREDIT, PACKAGES, diabetes
from ..shared.experiments import (
    exercises,
    is_clear_minimum,
    lambdas,
    patients,
    sampled_rows,
    with_ones,
)


def generate(draw: Draw) -> dict[str, Any] | None:
    rows = np.round(sampled_rows(draw, diabetes(), 80), 1)
    if not np.ptp(rows[:20], axis=0).all():
        return None
    ridge = draw.convention.ridge
    return {
        "ones": draw.convention.ones,
        "patients": rows,
        "shown": lambdas(ridge, 20, np.logspace(-2, 3, 16)),
        "lams": lambdas(ridge, 20, [0.3, 3, 15, 60, 500]),
    }


def plot(my: Any, data: Any, figure: Figure) -> None:
    X, y = patients(data, 20)
    train, val = my.validation_curve(X[:20], y[:20], X[20:50], y[20:50], data.shown.tolist())
    figure.panel("Ridge on 20 patients", "λ", "error", log="x")
    figure.curve(data.shown, train, "training")
    figure.curve(data.shown, val, "validation")


def measure(my: Any, data: Any) -> dict[str, Any]:
    X, y = patients(data, 20)
    train, val = my.validation_curve(X[:20], y[:20], X[20:50], y[20:50], data.lams.tolist())
    _, test = my.validation_curve(X[:20], y[:20], X[50:], y[50:], data.lams.tolist())
    return {"lam": data.lams, "training": train, "validation": val, "test": test}


def ask(table: Table) -> dict[str, Any] | None:
    val, test = table["validation"], table["test"]
    best = val.argmin()
    if best in (0, len(val) - 1) or not is_clear_minimum(val):
        return None
    wrong = [
        Wrong("chosen-by-test", "The test rows must have no say in the choice of λ.", test.min()),
        Wrong("validation-error", "The validation error chose λ, so it flatters it.", val[best]),
    ]
    return {"lam": table["lam"][best], "answer": reading(test[best], wrong)}


exercise = experiment(
    "exp_validation_curve",
    generate,
    calls=exercises("validation_curve"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, patients],
    packages=PACKAGES,
    title="Experiment: choosing λ for real patients",
    statement=r"""
        Ten measurements of a patient with diabetes should predict how far the disease has advanced
        a year later. You have your own 80 patients: 20 for training, 30 for validation and 30 for
        the test. Your `validation_curve` runs on the first two groups. Find where ridge overfits,
        and where it underfits.

        The table adds the test error for five values of $\lambda$. Choose among them as a careful
        study would. Which error does that study report for new patients?

        """
    + DIABETES_CREDIT,
    working=r"""
        The validation error is least at $\lambda = {{ lam }}$. The study reports the test error of
        that choice, ${{ answer.value }}$, although another $\lambda$ does better on the test rows.
    """,
)
