"""Draws an experiment's figure with Matplotlib: the student's results over the right ones."""

import io
import warnings
from collections.abc import Iterator
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure as Canvas

from ridgemark.graders.draw import Array
from ridgemark.graders.questions.figure import Figure, Layer, Panel

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#8c6d31")
_MARKERS = (("o", "black"), ("o", "white"), ("^", "grey"))
_RIGHT_WIDTH, _RIGHT_ALPHA, _OWN_WIDTH = 6, 0.25, 1.5
_MOST_LABELS_INSIDE = 4
_CAPTION = "Thin lines come from your functions. Wide, pale bands show the right result."


def png(figure: Figure, right: list[list[float]]) -> bytes:
    """Return the figure as an image. No window opens, and pyplot's state is left alone."""
    count = max(len(figure.panels), 1)
    canvas = Canvas(figsize=(max(4.2 * count, 6.5), 4), layout="constrained")
    stored, image = iter(right), io.BytesIO()
    # A wrong function may give values that are infinite, or negative on a logarithmic axis.
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        for axes, panel in zip(canvas.subplots(1, count, squeeze=False)[0], figure.panels):
            _draw_panel(axes, panel, stored)
        canvas.supxlabel(_CAPTION, fontsize="small", color="dimgrey")
        canvas.savefig(image, format="png", dpi=150)
    return image.getvalue()


def _draw_panel(axes: Any, panel: Panel, stored: Iterator[list[float]]) -> None:
    axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
    axes.set(**{f"{axis}scale": "log" for axis in "xy" if axis in panel.log})
    axes.spines[["top", "right"]].set_visible(False)
    colours, markers = cycle(_COLOURS), cycle(_MARKERS)
    for layer in panel.layers:
        if layer.is_compared:
            draw = _draw_curves if layer.kind == "curve" else _draw_region
            draw(axes, layer, np.reshape(next(stored), layer.y.shape), colours)
        elif layer.kind == "points":
            marker, face = next(markers)
            style = {"marker": marker, "color": face, "edgecolor": "black", "linewidth": 0.7}
            axes.scatter(layer.x, layer.y, 20, label=layer.label, zorder=3, **style)
        elif layer.kind == "guide":
            axes.plot(layer.x, layer.y, "--", color="black", linewidth=1, label=layer.label)
        elif layer.kind == "faint":
            axes.plot(layer.x, layer.y, color="grey", linewidth=0.6, alpha=0.4, zorder=1)
        else:
            extreme = np.abs(layer.y).max()
            axes.imshow(layer.y, cmap="RdBu_r", vmin=-extreme, vmax=extreme)
            axes.set_axis_off()
    if panel.y_limits:
        axes.set_ylim(panel.y_limits)
    if not panel.log and all((layer.x % 1 == 0).all() for layer in panel.layers):
        axes.locator_params("x", integer=True)
    labels = sum(bool(layer.label) for layer in panel.layers)
    if labels > _MOST_LABELS_INSIDE:
        axes.legend(fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    elif labels:
        axes.legend(fontsize="small")


def _draw_curves(axes: Any, layer: Layer, right: Array, colours: Iterator[str]) -> None:
    for own, stored in zip(np.atleast_2d(layer.y.T), np.atleast_2d(right.T)):
        colour = next(colours)
        axes.plot(layer.x, stored, color=colour, linewidth=_RIGHT_WIDTH, alpha=_RIGHT_ALPHA)
        axes.plot(layer.x, own, color=colour, linewidth=_OWN_WIDTH, label=layer.label)


def _draw_region(axes: Any, layer: Layer, right: Array, colours: Iterator[str]) -> None:
    colour, grid = next(colours), (layer.x, layer.x)
    axes.contourf(*grid, layer.y, [0.5, 1.5], colors=colour, alpha=0.08)
    axes.contour(*grid, right, [0.5], colors=colour, linewidths=_RIGHT_WIDTH, alpha=_RIGHT_ALPHA)
    axes.contour(*grid, layer.y, [0.5], colors=colour, linewidths=_OWN_WIDTH)
    axes.plot([], [], color=colour, linewidth=_OWN_WIDTH, label=layer.label)
    axes.set_aspect("equal")
