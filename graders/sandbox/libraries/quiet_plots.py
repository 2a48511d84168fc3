"""Stands in for plotting and display libraries: every call is accepted, and nothing is drawn.

Code often computes its answer in the loop that draws, so whatever such a loop may run over,
such as a grid of axes or a list of colours, has the length that the real one has.
"""

import os
import struct
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .placeholder import Placeholder, names_to_unpack

# What `from matplotlib.pyplot import *` and `from IPython.display import *` bring.
PYPLOT_NAMES = """
    annotate arrow autoscale axes axhline axhspan axis axline axvline axvspan bar bar_label barh
    box boxplot cla clabel clf clim close cm colorbar colormaps contour contourf draw errorbar
    figlegend figtext figure fill fill_between fill_betweenx gca gcf get_cmap gray grid hexbin
    hist hist2d hlines imread imsave imshow ioff ion legend loglog margins matshow minorticks_on
    pause pcolor pcolormesh pie plot polar quiver rc rcParams savefig sca scatter semilogx
    semilogy set_cmap setp show spy stackplot stairs stem step streamplot style subplot
    subplot2grid subplots subplots_adjust suptitle table text tick_params ticklabel_format
    tight_layout title twinx twiny violinplot vlines waitforbuttonpress xlabel xlim xscale
    xticks ylabel ylim yscale yticks Axes Circle Figure Line2D Normalize Polygon Rectangle
"""
DISPLAY_NAMES = """
    Audio Code HTML IFrame Image JSON Javascript Latex Markdown Math Pretty SVG Video
    YouTubeVideo clear_output display display_html display_latex display_markdown update_display
"""
_PALETTE_SIZE = 10


class Drawing(Placeholder):
    """A function or an object of a library that only shows things."""

    def __init__(self, name: str, length: int | None = None) -> None:
        super().__init__(name)
        is_palette = name.endswith(("colors", "COLORS", "palette", "by_key"))
        self._length = length if length is not None else _PALETTE_SIZE * is_palette

    def _result(self, *args: Any, **kwargs: Any) -> Any:
        function = self._name.rpartition(".")[2]
        if function == "subplots":
            axes = _axes(*args, **kwargs)
            if self._name.endswith(("pyplot.subplots", "pylab.subplots")):
                return _figure(axes), axes
            return axes
        if function == "hist":
            return _histogram(*args, **kwargs)
        if function == "savefig":
            return _save(*args[:1] or [kwargs.get("fname")])
        if function.removeprefix("get_") in ("xlim", "ylim", "zlim", "xbound", "ybound"):
            return 0.0, 1.0
        if function == "axis":
            return 0.0, 1.0, 0.0, 1.0
        if function in ("plot", "semilogx", "semilogy", "loglog"):
            return Drawing("lines", 1)
        # A bar chart has a bar for each value, and a colour map gives a colour for each.
        for argument in args:
            is_array = isinstance(argument, np.ndarray) and argument.ndim > 0
            if is_array or isinstance(argument, list | tuple | range):
                return Drawing(function, len(argument))
        counts = [n for n in (*args, kwargs.get("n_colors")) if isinstance(n, int)]
        if counts and function.endswith("palette"):
            return Drawing(function, counts[0])
        return Drawing(function)

    def __iter__(self) -> Iterator["Drawing"]:
        count = names_to_unpack(sys._getframe(1))
        return iter([Drawing("part")] * (self._length if count is None else count))

    def __next__(self) -> "Drawing":
        return self

    def __len__(self) -> int:
        return self._length

    def __bool__(self) -> bool:
        return False  # No window is open, so a loop that waits on one ends.

    def __index__(self) -> int:
        return 1

    def __float__(self) -> float:
        return 1.0

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        return np.ones(self._length or ())


def _save(target: Any) -> None:
    """Write a picture of one white pixel, for code that goes on to read or remove the file."""
    header = struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)
    picture = b"\x89PNG\r\n\x1a\n"
    for chunk in (b"IHDR" + header, b"IDAT" + zlib.compress(b"\0\xff\xff\xff"), b"IEND"):
        picture += struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    with suppress(AttributeError, OSError, TypeError, ValueError):
        if not isinstance(target, str | os.PathLike):
            target.write(picture)
        # On a host without confinement, a path that leads out of scratch may hold a real figure.
        elif Path(target).resolve().is_relative_to(Path.home().resolve()):
            Path(target).write_bytes(picture)


def _axes(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> Any:
    grid = np.frompyfunc(lambda _: Drawing("axes"), 1, 1)(np.zeros((nrows, ncols)))
    if not squeeze:
        return grid
    return grid.item() if grid.size == 1 else grid.squeeze()


def _figure(axes: Any) -> Drawing:
    figure = Drawing("figure")
    listed = list(axes.flat) if isinstance(axes, np.ndarray) else [axes]
    vars(figure).update(axes=listed, get_axes=listed.copy)
    return figure


def _histogram(x: Any = (), bins: Any = None, *args: Any, **kwargs: Any) -> Any:
    """Return the counts and edges, which code may go on to compute with."""
    options = dict(zip(("range", "density", "weights"), args))
    options.update({name: kwargs[name] for name in kwargs.keys() & {"range", "density", "weights"}})
    try:
        counts, edges = np.histogram(x, 10 if bins is None else bins, **options)
    except (TypeError, ValueError):  # Matplotlib also draws text, NaN and several data sets.
        return Drawing("hist")
    values = counts.astype(float)
    if kwargs.get("cumulative"):
        values = np.cumsum(values * np.diff(edges) if options.get("density") else values)
    return values, edges, Drawing("bars", len(counts))
