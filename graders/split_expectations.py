"""Describes a right split of the rows when the sheet says which rows go where."""

from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

from .expectations import Expectation, Partition


class ExactSplit(NamedTuple):
    """Expects these arrays of row indices in this order. The order within each is free."""

    parts: Sequence[Any]

    def distance(self, value: Any) -> float:
        """Return how far the value is from right, in tolerances."""
        return inf if self.complaint(value) else 0.0

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        if self._any_split.complaint(wrong):
            return self._any_split.like(wrong)
        return ExactSplit(wrong)

    def complaint(self, value: Any) -> str:
        """Say what is known to be amiss with a wrong value, or nothing."""
        if Partition.arrangement(value) == Partition.arrangement(self.parts):
            return ""
        return self._any_split.complaint(value) or "puts some rows in the wrong part"

    @property
    def _any_split(self) -> Partition:
        return Partition([len(part) for part in self.parts], ordered=True)
