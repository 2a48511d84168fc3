"""Describes a right value where the statement leaves the code a choice."""

from collections.abc import Mapping
from math import inf
from typing import Any, NamedTuple

import numpy as np

from .draw import Array
from .expectations import Close, Expectation, numeric


class OneOf(NamedTuple):
    """Expects any of the values stacked along the first axis of `options`.

    Each is compared as `Close` does. With `unordered`, a vector's entries may come in any order.
    `follows` names another returned value that comes of the same choice, option for option.
    """

    options: Array
    rtol: float = 1e-5
    atol: float = 1e-7
    unordered: bool = False
    follows: str = ""

    @property
    def value(self) -> Any:
        """One of the right values."""
        return self.options[0]

    def distance(self, value: Any) -> float:
        """Return the distance from the nearest option."""
        return float(self._distances(value).min())

    def like(self, wrong: Any) -> Expectation:
        """Return the options of a wrong implementation's `example`, or else its one value."""
        return getattr(wrong, "one_of", None) or Close(wrong)

    def complaint(self, value: Any) -> str:
        """Return what is wrong with the value's form, or an empty string."""
        return Close(self.value).complaint(value)

    def beside(self, expected: Mapping[str, Expectation], values: Mapping[str, Any]) -> "OneOf":
        """Return this with only the options that agree with the value which it `follows`.

        If that value is wrong or is not asked for, all the options remain.
        """
        leader = expected.get(self.follows)
        if not isinstance(leader, OneOf):
            return self
        agrees = leader._distances(values.get(self.follows)) <= 1
        return self._replace(options=self.options[agrees]) if agrees.any() else self

    def example(self) -> Array:
        """Return one option, as the result of a wrong implementation that has the same choice.

        From that result, `like` recovers all the options.
        """
        example = np.asarray(self.value).view(_Example)
        example.one_of = self
        return example

    def _distances(self, value: Any) -> Array:
        array = numeric(value)
        if array is None or array.shape != np.squeeze(self.value).shape:
            return np.full(len(self.options), inf)
        options, entries = self.options.reshape(len(self.options), -1), array.ravel()
        if self.unordered:
            options, entries = np.sort(options), np.sort(entries)
        tolerances = self.rtol * abs(options).max(axis=1, initial=0) + self.atol
        ratios: Array = abs(options - entries).max(axis=1, initial=0) / tolerances
        return np.where(np.isnan(ratios), inf, ratios)


class _Example(np.ndarray[Any, np.dtype[Any]]):
    one_of: OneOf


class CloseFrom(NamedTuple):
    """Expects a vector as long as `entries`, and close to it from the index `start` on.

    The entries before that may hold any number, NaN included.
    """

    entries: Array
    start: int

    def distance(self, value: Any) -> float:
        """Return the distance of the entries that are judged."""
        array = numeric(value)
        if array is None or array.shape != self.entries.shape:
            return inf
        return Close(self.entries[self.start :]).distance(array[self.start :])

    def like(self, wrong: Any) -> Expectation:
        """Return the expectation of a wrong vector, whose first entries are free too."""
        array = numeric(wrong)
        return Close(wrong) if array is None or array.ndim != 1 else self._replace(entries=array)

    def complaint(self, value: Any) -> str:
        """Return what is wrong with the value's form, or an empty string."""
        array = numeric(value)
        if array is None or array.shape != self.entries.shape:
            return Close(self.entries).complaint(value)
        return Close(self.entries[self.start :]).complaint(array[self.start :])
