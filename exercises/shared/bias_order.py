"""A logistic step in which the bias may move with, before or after the other weights."""

from collections.abc import Callable

import numpy as np

from ridgemark.graders.draw import Array
from ridgemark.reference import Convention

ANY_ORDER = r"""
        The bias may move together with the other weights, or just before or after them, with each
        of the two gradients taken at the weights as they then are.
"""
ORDERS = 3


def step_in_each_order(w: Array, move: Callable[[Array], Array], convention: Convention) -> Array:
    """Return the weights after one step, of which `move(w)` is the part to subtract.

    Along the first axis of `w` the bias moves with the other weights, after them and before them.
    """
    is_bias = np.arange(w.shape[-1]) == convention.bias % w.shape[-1]
    first = np.array([np.ones_like(is_bias), ~is_bias, is_bias])
    first = first.reshape(ORDERS, *[1] * (w.ndim - 2), -1)
    w = w - first * move(w)
    stepped: Array = w - ~first * move(w)
    return stepped
