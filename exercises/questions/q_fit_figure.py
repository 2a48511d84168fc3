from typing import Any

import numpy as np
from numpy.polynomial import Polynomial

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Choice, Option, Question

from ..shared.figures import Panel, svg

FITS = {
    1: Option("underfit", "", "That curve is too stiff to follow even the trend of the points."),
    3: Option("good-fit", "", "That curve follows the trend and leaves the noise alone."),
    9: Option("overfit", "", "That curve passes through every point, noise included."),
}


def generate(draw: Draw) -> dict[str, Any] | None:
    x, grid = np.linspace(-1, 1, 10), np.linspace(-1, 1, 121)
    bend, twist = draw.choice(1, -1) * draw.number(1.2, 1.7), draw.number(-0.6, 0.6)
    y = bend * (x**2 - 0.45) + twist * x**3 + 0.15 * draw.numbers(10)
    orders = draw.shuffled(list(FITS))
    curves = {order: Polynomial.fit(x, y, order)(grid) for order in orders}
    swing, stiffness = (np.abs(curves[order] - curves[3]).max() for order in (9, 1))
    if swing < 0.7 or stiffness < 0.6 or np.abs(curves[9]).max() > 1.9:
        return None

    def figure() -> str:
        panels = [Panel((6 + 176 * i, 6, 166, 150), (-1.1, 1.1), (-2, 2)) for i in range(3)]
        for letter, order, panel in zip("abc", orders, panels):
            panel.line(grid, curves[order])
            panel.dots(x, y, hollow=True)
            panel.below(f"({letter})")
        return svg(530, 182, *panels)

    options = [FITS[order] for order in orders]
    return {
        "letter": dict(zip(orders, "abc")),
        "figure": figure,
        "answer": [
            Choice("underfit", options, "underfits", marked=True),
            Choice("overfit", options, "overfits", marked=True),
        ],
    }


exercise = Question(
    "q_fit_figure",
    generate,
    title="Underfitting and overfitting in a picture",
    statement=r"""
        A fit *underfits* if it is too stiff to follow the trend in the data, and *overfits* if it
        follows their noise too.

        The figure shows three polynomials, each fitted by least squares to the same ten noisy
        points. Which one underfits, and which one overfits?
    """,
    working="""
        The line in ({{ letter[1] }}) misses the bend in the data: it underfits. The curve in
        ({{ letter[9] }}), of order 9, meets every point and swings between them: it overfits.
        The cubic in ({{ letter[3] }}) follows the trend alone.
    """,
)
