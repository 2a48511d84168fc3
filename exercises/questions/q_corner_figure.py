"""Asks `q_contour_figure` only of errors whose contour meets the L1 ball at a corner."""

from typing import Any

from ridgemark.graders.draw import Draw

from . import q_contour_figure


def generate(draw: Draw) -> dict[str, Any] | None:
    """Return the values of a figure that shows why the lasso sets weights to zero."""
    values = q_contour_figure.generate(draw)
    return values if values and values["letters"]["l1"][1] else None


exercise = q_contour_figure.exercise._replace(
    id="q_corner_figure", generate=generate, title="Why the L1 ball gives zeros"
)
