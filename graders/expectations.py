"""Describes what a right value looks like, and measures how far a given value is from it.

Each kind of expectation is plain data, so that it can be stored in a practice file.
`distance` is in units of the tolerance: a value is right at 1 or less.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import Any, NamedTuple, Protocol

import numpy as np

from .draw import Array
from .sandbox.labels import in_order_of


class Expectation(Protocol):
    """The test that one returned value must meet on one case."""

    def distance(self, value: Any) -> float:
        """Return how far the value is from right, or infinity if it has the wrong form."""

    def like(self, wrong: Any) -> "Expectation":
        """Return the expectation that is met by code with the same mistake as `wrong`."""

    def complaint(self, value: Any) -> str:
        """Return what is known to be wrong with a value, to follow "it", or an empty string."""


def expectation_for(
    name: str, expected: Mapping[str, Expectation], values: Mapping[str, Any]
) -> Expectation:
    """Return the expectation on one returned value, narrowed by the others if it rests on them."""
    beside = getattr(expected[name], "beside", None)
    expectation: Expectation = beside(expected, values) if beside else expected[name]
    return expectation


def numeric(value: Any) -> Array | None:
    """Return the value as a float array without axes of length 1, or None if it is not one."""
    try:
        array = np.asarray(value)
    except ValueError:
        # A list such as [0.5, array([0.25])] holds single numbers in different wrappings.
        parts = [numeric(part) for part in value]
        single = all(part is not None and part.ndim == 0 for part in parts)
        return np.array(parts) if single else None
    return array.astype(float, copy=False).squeeze() if array.dtype.kind in "fiub" else None


def _shaped(value: Any, shape: tuple[int, ...]) -> Array | None:
    array = numeric(value)
    fits = array is not None and array.shape == tuple(size for size in shape if size != 1)
    return array.reshape(shape) if array is not None and fits else None


def _form_complaint(value: Any, shape: tuple[int, ...]) -> str:
    array = _shaped(value, shape)
    if array is not None:
        return "" if np.isfinite(array).all() else "holds NaN or infinity"
    wanted = f"an array of shape {shape}" if shape else "a single number"
    given = numeric(value)
    if given is None:
        return f"is {'None' if value is None else 'not numeric'}, but should be {wanted}"
    form = f"has shape {given.shape}" if given.ndim else "is a single number"
    return f"{form}, but should be {wanted}"


def _ratio(gap: Any, tolerance: float) -> float:
    ratio = float(gap) / max(float(tolerance), 1e-300)
    return ratio if ratio == ratio else inf


class Close(NamedTuple):
    """Expects `value`, to within `rtol` of its largest entry plus `atol`.

    Two pandas values are compared by their labels. Anything else is compared by position.
    """

    value: Any
    rtol: float = 1e-5
    atol: float = 1e-7

    def distance(self, value: Any) -> float:
        """Return how far the value is from right, in tolerances."""
        if isinstance(value, float) and isinstance(self.value, float):
            return _ratio(abs(value - self.value), self.rtol * abs(self.value) + self.atol)
        right = np.asarray(self.value)
        array = _shaped(in_order_of(self.value, value), right.shape)
        if array is None:
            return inf
        tolerance = self.rtol * abs(right).max(initial=0) + self.atol
        return _ratio(abs(array - right).max(initial=0), tolerance)

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        return self._replace(value=wrong)

    def complaint(self, value: Any) -> str:
        """Say what is known to be amiss with a wrong value, or nothing."""
        if value is not None and in_order_of(self.value, value) is None:
            return "has other row or column labels than it should"
        if self.distance(numeric(value)) <= 1 < self.distance(value):
            return "has the right numbers under the wrong labels"
        return _form_complaint(value, np.shape(self.value))


class Minimizer(NamedTuple):
    """Expects a point within `radius` of the minimizer `value`, in the norm of `curvature`.

    Right solvers differ most where the objective is nearly flat, and this norm allows for that.
    """

    value: Array
    curvature: Array
    radius: float

    def distance(self, value: Any) -> float:
        """Return how far the value is from right, in tolerances."""
        array = _shaped(value, self.value.shape)
        if array is None:
            return inf
        gap = (array - self.value).ravel()
        return _ratio(abs(gap @ self.curvature @ gap) ** 0.5, self.radius)

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        return Close(wrong)

    def complaint(self, value: Any) -> str:
        """Say what is known to be amiss with a wrong value, or nothing."""
        return _form_complaint(value, self.value.shape)


class Stationary(NamedTuple):
    """Expects the optimality conditions to hold for ½wᵀ·gram·w − pullᵀw + Σ thresholdsⱼ|wⱼ|.

    Each condition may be off by twice what a last sweep with moves under `tol` can leave.
    """

    gram: Array
    pull: Array
    thresholds: Array
    tol: float

    def distance(self, value: Any) -> float:
        """Return how far the value is from right, in tolerances."""
        w = _shaped(value, self.pull.shape)
        if w is None:
            return inf
        force = self.pull - self.gram @ w
        held = np.minimum(
            np.maximum(force + self.gram.diagonal() * w, -self.thresholds), self.thresholds
        )
        return _ratio((abs(force - held) / abs(self.gram).sum(axis=1)).max(), 2 * self.tol)

    def approach(self, stale: bool = False) -> Iterator[Array]:
        """Yield the weights after each sweep from zeros. A `stale` one ignores its own moves."""
        w = np.zeros(len(self.pull))
        while True:
            seen = w.copy() if stale else w
            for j, (row, threshold) in enumerate(zip(self.gram, self.thresholds)):
                force = self.pull[j] - row @ seen + row[j] * seen[j]
                w[j] = (force - min(max(force, -threshold), threshold)) / row[j]
            yield w.copy()

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        return Close(wrong, atol=20 * self.tol)

    def complaint(self, value: Any) -> str:
        """Say what is known to be amiss with a wrong value, or nothing."""
        unfinished = "is not the minimizer: a further sweep would still move a weight"
        return _form_complaint(value, self.pull.shape) or unfinished


class Partition(NamedTuple):
    """Expects index arrays of the given `sizes` that hold each row once, in any arrangement.

    With `ordered`, the sizes must come in that order. With `strata`, each row's group, every
    part must hold an even share of each group, give or take one row.
    """

    sizes: Sequence[int]
    ordered: bool = False
    strata: Array | None = None

    def distance(self, value: Any) -> float:
        """Return how far the value is from right, in tolerances."""
        return inf if self.complaint(value) else 0.0

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        return Census(self, self.census(wrong))

    @staticmethod
    def arrangement(value: Any) -> list[list[int]]:
        """Return the rows of each part, sorted, since their order within it is free."""
        return [sorted(part) for part in _index_arrays(value) or ()]

    def census(self, value: Any) -> list[int] | None:
        """Return counts that tell one faulty split from another, however rows are shuffled."""
        parts = _index_arrays(value)
        if parts is None:
            return None
        sizes = [len(part) for part in parts]
        rows = {row for part in parts for row in part}
        inside = len(rows & set(range(sum(self.sizes))))
        sizes = sizes if self.ordered else sorted(sizes)
        return [*sizes, inside, len(rows) - inside, self._lopsided(parts)]

    def complaint(self, value: Any) -> str:
        """Say what is known to be amiss with a wrong value, or nothing."""
        parts, n = _index_arrays(value), sum(self.sizes)
        if parts is None:
            return "is not a sequence of arrays of row indices"
        if len(parts) != len(self.sizes):
            return f"has {len(parts)} parts, but should have {len(self.sizes)}"
        rows, sizes = sorted(row for part in parts for row in part), [len(p) for p in parts]
        if rows and (rows[0] < 0 or rows[-1] >= n):
            return f"holds an index outside 0..{n - 1}"
        if len(set(rows)) < len(rows):
            return "holds a row more than once"
        if len(rows) < n:
            return "leaves out some rows"
        if sizes != list(self.sizes) if self.ordered else sorted(sizes) != sorted(self.sizes):
            return f"has parts of sizes {sizes}, but they should be {list(self.sizes)}"
        return "spreads a class unevenly over the parts" if self._lopsided(parts) else ""

    def _lopsided(self, parts: list[list[int]]) -> bool:
        if self.strata is None or not parts:
            return False
        groups = [set(np.flatnonzero(self.strata == g).tolist()) for g in np.unique(self.strata)]
        counts = [[len(group.intersection(part)) for part in parts] for group in groups]
        return any(max(count) - min(count) > 1 for count in counts)


class Census(NamedTuple):
    """Expects a split that is faulty in the same way as a known one."""

    partition: Partition
    counts: list[int] | None

    def distance(self, value: Any) -> float:
        """Return how far the value is from right, in tolerances."""
        return 0.0 if self.counts and self.partition.census(value) == self.counts else inf

    def like(self, wrong: Any) -> Expectation:
        """Return what code that makes the same mistake as `wrong` would give."""
        return self.partition.like(wrong)

    def complaint(self, value: Any) -> str:
        """Say what is known to be amiss with a wrong value, or nothing."""
        return ""


def _index_arrays(value: Any) -> list[list[int]] | None:
    if not (isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 1):
        return None
    parts = []
    for part in value:
        rows = numeric(part)
        if rows is None or rows.ndim > 1 or isinstance(part, int | float):
            return None
        if not np.isfinite(rows).all() or (rows % 1).any():
            return None
        parts.append([int(row) for row in rows.reshape(-1).tolist()])
    return parts
