"""Describes a right value that is more than an array of numbers: text, a dictionary, a table."""

from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

import numpy as np

from .expectations import Close, Expectation
from .sandbox.channel import Opaque, with_text_keys
from .sandbox.labels import Table, is_pandas

# Other text has the right form, so its distance is finite, but beyond any slack.
_OTHER_TEXT = 1e9


class Same(NamedTuple):
    """Expects the same text, keys and labels as `value`, with each of its numbers `Close`.

    Lists and tuples stand for each other, and the order of keys and of labels is free.
    """

    value: Any

    def distance(self, value: Any) -> float:
        """Return the distance of the part that is furthest from right."""
        return _compared(self.value, value)[0]

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        return equal_to(wrong)

    def complaint(self, value: Any) -> str:
        """Say where the value first differs in more than its numbers, or nothing."""
        return _compared(self.value, value)[1]


def equal_to(value: Any) -> Expectation:
    """Return the usual expectation of a right value, whether it is numbers, text or a structure."""
    with suppress(ValueError):  # NumPy refuses rows of different lengths.
        if np.asarray(value).dtype.kind in "fiub":
            return Close(value)
    return Same(value)


def _compared(right: Any, value: Any) -> tuple[float, str]:
    """Return how far a value is from the right one, with what is amiss in its form."""
    if is_pandas(right) and not isinstance(equal_to(right), Close):
        return _tables_compared(Table.of(right), Table.of(value) if is_pandas(value) else value)
    if isinstance(right, dict):
        if not isinstance(value, dict):
            return inf, "is not a dictionary"
        right, value = with_text_keys(right), with_text_keys(value)
        if right.keys() != value.keys():
            return inf, "has other keys than it should"
        return _worst([(f"at {key!r}", right[key], value[key]) for key in right])
    if right is None or isinstance(right, str):
        is_text = isinstance(value, str) and not isinstance(value, Opaque)
        if not (value is None if right is None else is_text):
            return inf, f"is not {'None' if right is None else 'text'}"
        return 0.0 if right == value else _OTHER_TEXT, ""
    if isinstance(right, set | frozenset):
        is_list = isinstance(value, list | set | frozenset)
        return _compared(sorted(right, key=repr), sorted(value, key=repr) if is_list else value)
    if not isinstance(right, list | tuple | np.ndarray) or isinstance(equal_to(right), Close):
        return Close(right).distance(value), Close(right).complaint(value)
    if not isinstance(value, list | tuple) and not getattr(value, "ndim", 0):
        return inf, "is not a list"
    if len(value) != len(right):
        return inf, f"has {len(value)} entries, but should have {len(right)}"
    return _worst([(f"at {at}", *pair) for at, pair in enumerate(zip(right, value))])


def _tables_compared(right: Table, value: Any) -> tuple[float, str]:
    cells = value.in_order_of(right) if isinstance(value, Table) else value
    if cells is None:
        return inf, "has other row or column labels than it should"
    return _compared(list(right), cells)


def _worst(parts: list[tuple[str, Any, Any]]) -> tuple[float, str]:
    found = [(*_compared(right, value), place) for place, right, value in parts]
    distance, complaint, place = max(found, key=lambda part: part[0], default=(0.0, "", ""))
    return distance, complaint and f"has {place} a value that {complaint}"
