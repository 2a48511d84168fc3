"""Records what an experiment draws as plain data, so that making sheets needs no Matplotlib."""

from typing import Any, NamedTuple

import numpy as np

from ..draw import Array, tidy

# These kinds of layer are drawn twice: from the right functions, and from the student's.
_COMPARED = ("curve", "region")
_STORED_DIGITS = 3


class Layer(NamedTuple):
    """One thing in a panel. `kind` names the method of `Figure` that added it."""

    kind: str
    x: Array
    y: Array
    label: str = ""

    @property
    def is_compared(self) -> bool:
        """Whether the handout stores the right version of this layer."""
        return self.kind in _COMPARED


class Panel(NamedTuple):
    """One pair of axes, with all that is drawn in it."""

    title: str
    x_label: str
    y_label: str
    log: str
    y_limits: tuple[float, float] | None
    layers: list[Layer]


class Figure:
    """Panels side by side. Every method but `panel` draws in the latest one."""

    def __init__(self) -> None:
        self.panels: list[Panel] = []

    def panel(
        self,
        title: str,
        x: str = "",
        y: str = "",
        log: str = "",
        y_limits: tuple[float, float] | None = None,
    ) -> None:
        """Start a panel whose axes have the labels `x` and `y`. `log` is "x", "y" or "xy"."""
        self.panels.append(Panel(title, x, y, log, y_limits, []))

    def curve(self, x: Any, y: Any, label: str = "") -> None:
        """Draw a result over the right one. Each column of a matrix `y` is a curve."""
        self._add("curve", x, y, label)

    def region(self, ticks: Any, inside: Any, label: str = "") -> None:
        """Outline a result over the right one. `inside` has a flag for each point of a grid.

        The grid is `np.meshgrid(ticks, ticks)`.
        """
        self._add("region", ticks, np.reshape(inside, (len(ticks), len(ticks))) > 0, label)

    def points(self, x: Any, y: Any, label: str = "") -> None:
        """Draw data as markers."""
        self._add("points", x, y, label)

    def guide(self, x: Any, y: Any, label: str = "") -> None:
        """Draw a known curve, such as the target, as a dashed line."""
        self._add("guide", x, y, label)

    def faint(self, x: Any, y: Any) -> None:
        """Draw each column of `y` as a faint line in the background."""
        self._add("faint", x, y, "")

    def picture(self, pixels: Any) -> None:
        """Draw a matrix as an image: positive entries red, and negative ones blue."""
        self._add("picture", np.arange(len(pixels)), pixels, "")

    def compared(self) -> list[Layer]:
        """Return the layers whose right versions the handout stores, in order."""
        return [layer for panel in self.panels for layer in panel.layers if layer.is_compared]

    def stored(self) -> list[list[float]]:
        """Return the values of those layers, flat and only as exact as a picture needs."""
        return [_rounded(layer.y) for layer in self.compared()]

    def _add(self, kind: str, x: Any, y: Any, label: str) -> None:
        if not self.panels:
            raise ValueError(f"call figure.panel before figure.{kind}")
        x, y = np.array(x, dtype=float), np.array(y, dtype=bool if kind == "region" else float)
        if x.ndim != 1 or y.ndim not in (1, 2) or len(x) != len(y):
            raise ValueError(f"figure.{kind} got the shapes {x.shape} and {y.shape}")
        self.panels[-1].layers.append(Layer(kind, x, y, label))


def _rounded(values: Array) -> list[float]:
    if values.dtype == bool:
        return list(values.ravel().astype(int).tolist())
    return [tidy(value, _STORED_DIGITS) for value in values.ravel().tolist()]
