from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Choice, Option, Question

from ..shared.figures import Panel, svg

CURVES = [
    Option("high-bias", "", "There the two errors have met, far above the goal: that is bias."),
    Option(
        "high-variance", "", "There the training error is low and the gap wide: that is variance."
    ),
    Option("good-fit", "", "There both errors have settled near the goal."),
]


def generate(draw: Draw) -> dict[str, Any]:
    rows, goal = np.linspace(0.04, 1, 49), draw.number(0.2, 0.28)
    # The level that both errors approach, and the share of their first gap that remains.
    shapes = {
        "high-bias": (goal + draw.number(0.28, 0.4), draw.number(0.03, 0.08)),
        "high-variance": (goal - draw.number(0, 0.03), draw.number(0.5, 0.65)),
        "good-fit": (goal - draw.number(0, 0.02), draw.number(0.03, 0.08)),
    }
    options = draw.shuffled(CURVES)

    def figure() -> str:
        panels = [Panel((6 + 176 * i, 22, 166, 140), (0, 1), (0, 1)) for i in range(3)]
        for letter, option, panel in zip("abc", options, panels):
            level, remains = shapes[option.id]
            gap = 1 / (1 + (1 / remains - 1) * rows)
            panel.line([0, 1], [goal, goal], thin=True)
            panel.line(rows, level + (1 - level) * gap)
            panel.line(rows, level * (1 - gap), dashed=True)
            panel.above("error")
            panel.below("training rows")
            panel.below(f"({letter})", 2)
        return svg(530, 204, *panels)

    return {
        "letter": {option.id: letter for letter, option in zip("abc", options)},
        "figure": figure,
        "answer": [
            Choice("high-bias", options, "high_bias", marked=True),
            Choice("high-variance", options, "high_variance", marked=True),
        ],
    }


exercise = Question(
    "q_learning_curve_figure",
    generate,
    title="Bias and variance on learning curves",
    statement=r"""
        A model has *high bias* if it is too simple to fit even its training rows well, and *high
        variance* if its fit depends much on which rows it was given.

        The figure shows three models' learning curves, on the same axes. The validation error is
        solid, the training error is dashed, and the thin level line is the error you aim for. With
        all the rows, which model suffers from high bias, and which from high variance?
    """,
    working="""
        In ({{ letter["high-bias"] }}) the curves have met far above the goal: high bias, which more
        rows will not cure. In ({{ letter["high-variance"] }}) the training error is below the goal
        and the validation error far above: high variance, where more rows or a larger penalty help.
    """,
)
