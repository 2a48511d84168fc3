"""Describes a right matrix when each of its rows is judged on its own."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from .expectations import Close, Expectation, numeric


class EachRow(NamedTuple):
    """Expects a matrix with `width` columns, whose row i meets the expectation `rows[i]`."""

    rows: Sequence[Expectation]
    width: int

    def distance(self, value: Any) -> float:
        """Return how far the value is from right, in tolerances."""
        rows = self._split(value)
        if rows is None:
            return inf
        return max((right.distance(row) for right, row in zip(self.rows, rows)), default=0.0)

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        rows = self._split(wrong)
        if rows is None:
            return self.rows[0].like(wrong) if self.rows else Close(wrong)
        return self._replace(rows=[right.like(row) for right, row in zip(self.rows, rows)])

    def complaint(self, value: Any) -> str:
        """Say what is known to be amiss with a wrong value, or nothing."""
        rows = self._split(value)
        if rows is None:
            return Close([[0.0] * self.width] * len(self.rows)).complaint(value)
        for index, (right, row) in enumerate(zip(self.rows, rows)):
            if right.distance(row) > 1:
                return f"has a row, number {index}, that {right.complaint(row) or 'is wrong'}"
        return ""

    def _split(self, value: Any) -> list[Any] | None:
        array, shape = numeric(value), (len(self.rows), self.width)
        if array is None or array.shape != tuple(size for size in shape if size != 1):
            return None
        return list(array.reshape(shape))
