"""Keeps the row and column labels of pandas values, without ever importing pandas."""

import sys
from collections import defaultdict
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

# The labels along one axis, as text. None stands for pandas' default of 0, 1, 2 and so on.
Axis = list[str] | None


class Labelled(np.ndarray[Any, np.dtype[Any]]):
    """The numbers of a pandas value that a worker sent. Arrays derived from it have no labels."""

    labels: Sequence[Axis] = ()


class Table(list[Any]):
    """The cells of a pandas value that holds more than numbers, as lists, with its labels."""

    labels: Sequence[Axis] = ()

    @classmethod
    def of(cls, value: Any) -> "Table":
        """Return the table for a Series or a DataFrame. A missing cell becomes None."""
        table = cls(value.astype(object).where(value.notna(), None).to_numpy().tolist())
        table.labels = labels_of(value)
        return table

    def in_order_of(self, right: "Table") -> list[Any] | None:
        """Return the cells in the order of the labels of `right`, or None if those differ."""
        if len(self.labels) != len(right.labels):
            return None
        cells = np.array(self, dtype=object)
        for axis, (wanted, given) in enumerate(zip(right.labels, self.labels[: cells.ndim])):
            default = _default(cells.shape[axis])
            order = _order(wanted or default, given or default)
            if order is not None:
                cells = cells.take(order, axis)
            elif wanted and given:
                return None
        return list(cells.tolist())


def is_pandas(value: Any) -> bool:
    """Return whether the value is a Series or a DataFrame."""
    pandas = sys.modules.get("pandas")
    return isinstance(value, (getattr(pandas, "Series", ()), getattr(pandas, "DataFrame", ())))


def is_tensor(value: Any) -> bool:
    """Return whether the value is one of PyTorch's tensors."""
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def labels_of(value: Any) -> Sequence[Axis]:
    """Return the labels along each axis of a value, or nothing if it has none."""
    if isinstance(value, Labelled):
        return value.labels
    if not is_pandas(value):
        return ()
    axes = [[label_text(label) for label in axis] for axis in value.axes]
    return [None if axis == _default(len(axis)) else axis for axis in axes]


def in_order_of(right: Any, value: Any) -> Any:
    """Return the value with its entries in the order of the labels of `right`.

    Where either has no labels, the value is returned as it is, to be judged by position. Where
    their labels are different ones, the result is None.
    """
    if not (labels_of(value) and labels_of(right)):
        return value
    array = np.asarray(value).squeeze()
    if array.shape != np.asarray(right).squeeze().shape:
        return value
    for axis, (wanted, given) in enumerate(zip(_long_axes(right), _long_axes(value))):
        default = _default(array.shape[axis])
        order = _order(wanted or default, given or default)
        if order is not None:
            array = array.take(order, axis)
        elif wanted and given:
            return None
    return array


def _long_axes(value: Any) -> list[Axis]:
    """Return the labels of the axes that are compared, since those of length 1 are ignored."""
    return [axis for axis, size in zip(labels_of(value), value.shape) if size != 1]


def _order(wanted: list[str], given: list[str]) -> list[int] | None:
    """Return where each wanted label is among the given. Equal labels keep their order."""
    if sorted(wanted) != sorted(given):
        return None
    places = defaultdict(list)
    for place in reversed(range(len(given))):
        places[given[place]].append(place)
    return [places[label].pop() for label in wanted]


def _default(size: int) -> list[str]:
    return [str(place) for place in range(size)]


def label_text(label: Any) -> str:
    """Return a label as text, in which 1 and 1.0 are the same, as they are to pandas."""
    if isinstance(label, tuple):
        return ", ".join(map(label_text, label))
    if isinstance(label, Real | np.bool_):
        return f"{float(label):.15g}"
    return str(label)
