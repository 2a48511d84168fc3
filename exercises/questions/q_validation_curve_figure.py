from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Number, Question, Wrong

from ..shared.figures import Panel, svg


def generate(draw: Draw) -> dict[str, Any]:
    first, best = draw.integer(-7, 0), draw.integer(1, 5)
    steps = np.arange(8)
    rise = np.maximum(steps - best, 0)
    training = draw.number(0.04, 0.1) + 0.025 * steps + 0.5 * (rise / rise[-1]) ** 1.2
    validation = np.maximum(training + 0.2 - 0.16 * rise / rise[-1], 0)
    validation[:best] = validation[best] + draw.number(0.08, 0.11) * (best - steps[:best])
    validation[best + 1 :] += 0.05 * (1 - rise[best + 1 :] / rise[-1])

    def figure() -> str:
        panel = Panel((60, 22, 410, 170), (-0.4, 7.4), (0, 1))
        for step in steps.tolist():
            panel.line([step, step], [0, 1], thin=True)
            panel.text(step, 0, str(first + step).replace("-", "\N{MINUS SIGN}"), dy=13)
        for errors, is_training in ((training, True), (validation, False)):
            panel.line(steps, errors, dashed=is_training)
            panel.dots(steps, errors, hollow=is_training)
        panel.above("error")
        panel.below("k", 2)
        return svg(530, 234, panel)

    wrong = [
        Wrong("least-training-error", "Training error always favours the smallest λ.", first),
        Wrong(
            "least-gap", "The curves are closest there, but both are high: it underfits.", first + 7
        ),
    ]
    return {
        "first": first,
        "training": training,
        "validation": validation,
        "figure": figure,
        "answer": Number(first + best, wrong, 0),
    }


exercise = Question(
    "q_validation_curve_figure",
    generate,
    title="The best λ on a validation curve",
    statement=r"""
        A model was fitted with $\lambda = 10^k$ for eight values of $k$. The figure shows its
        validation error (solid) and its training error (dashed). Which $k$ gives the model that
        should do best on new data?
    """,
    working=r"""
        The validation error is least at $k = {{ answer.value }}$. To the left the model overfits,
        with a low training error and a wide gap. To the right it underfits, and both errors rise.
    """,
)
