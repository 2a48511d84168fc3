"""Full-batch gradient descent."""

from collections.abc import Callable

import numpy as np

from .arrays import Array


def descend(
    gradient: Callable[[Array], Array],
    w0: Array,
    lr: float,
    steps: int,
    schedule: Callable[[int], float] = lambda t: 1,
) -> Array:
    """The weights after the updates w ← w − lr · schedule(t) · gradient(w), for t < `steps`."""
    w = np.array(w0, dtype=float)
    for t in range(steps):
        w = w - lr * schedule(t) * gradient(w)
    return w
