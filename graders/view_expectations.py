"""Turns the expectation on an exercise's output into one on a course's view of that output."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

import numpy as np

from .adapting.terms import Named
from .adapting.views import View, can_undo, is_form, is_part, undone, viewed
from .choice_expectations import OneOf
from .expectations import Close, Expectation, numeric


class Viewed(NamedTuple):
    """Expects a value that meets `inner` once its `views` are undone.

    whole: a right value in the exercise's layout, which supplies the entries that a part lacks.
    others: the views of the results that hold those entries, by name.
    joined: the same as `whole`, but with the student's own entries from those results.
    """

    inner: Expectation
    whole: Any
    views: Sequence[View]
    others: dict[str, Sequence[View]]
    joined: Any = None

    def distance(self, value: Any) -> float:
        """Return the distance beside the right other parts or the student's, whichever is less.

        A solver's small errors in two parts may make up for each other.
        """
        wholes = (_put(value, self.views, whole) for whole in (self.whole, self.joined))
        return min((self.inner.distance(w) for w in wholes if w is not None), default=inf)

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        return Close(wrong)

    def complaint(self, value: Any) -> str:
        """Return what is wrong with the value's form, or an empty string."""
        return Close(viewed(self.whole, self.views)).complaint(value)

    def beside(self, expected: Mapping[str, Expectation], values: Mapping[str, Any]) -> "Viewed":
        """Return this with the student's other parts at hand."""
        joined = self.whole
        for name, views in self.others.items():
            joined = _put(values.get(name), views, joined)
        return self._replace(joined=joined) if self.others else self


def _put(value: Any, views: Sequence[View], whole: Any) -> Any:
    """Return `whole` with a course's value in its place, or None if that does not fit."""
    array = numeric(value)
    if whole is not None and array is not None:
        with suppress(IndexError, TypeError, ValueError):
            right = np.asarray(viewed(whole, views))
            if array.shape == right.squeeze().shape:
                return undone(array.reshape(right.shape), views, whole)
    return None


def through(inner: Expectation, whole: Any, label: str, terms: Mapping[str, Named]) -> Expectation:
    """Return the expectation on the result `label`, given that on the output which it views."""
    name, views = terms[label]
    if isinstance(inner, OneOf):
        # Values that come of one choice must agree, and so must the parts of one value.
        leaders = [other for other, term in terms.items() if term.name in (inner.follows, name)]
        leaders.sort(key=lambda other: (terms[other].name == name, other == label))
        options = np.array([viewed(option, views) for option in inner.options])
        atol = inner.atol + _margin(inner.rtol, inner.value, views)
        return inner._replace(options=options, atol=atol, follows=leaders[0])
    if is_form(views):
        return inner
    if isinstance(inner, Close):
        atol = inner.atol + _margin(inner.rtol, inner.value, views)
        return inner._replace(value=viewed(inner.value, views), atol=atol)
    if not can_undo(views):
        return Close(viewed(whole, views))
    others: dict[str, Sequence[View]] = {
        other: term.views
        for other, term in terms.items()
        if term.name == name and other != label and is_part(term.views)
    }
    return Viewed(inner, whole, views, others)


def _margin(rtol: float, whole: Any, views: Sequence[View]) -> float:
    """Return the tolerance that a part owes to the size of the whole value."""
    if not is_part(views[:1]) and not (is_part(views[:2]) and views[0][0] == "T"):
        return 0.0
    return rtol * float(np.abs(whole).max(initial=0))
