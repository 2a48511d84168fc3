"""Splits that a seed decides, through NumPy's legacy generator, whose stream never changes."""

from math import ceil, floor

import numpy as np

from .arrays import Array

Split = tuple[Array, Array, Array, Array]


def seeded_order(n: int, seed: int) -> Array:
    """Return what `np.random.permutation(n)` gives just after `np.random.seed(seed)`."""
    return np.random.RandomState(seed).permutation(n)


def take_split(x: Array, y: Array, train: Array, val: Array) -> Split:
    """Return the training and the validation rows of x, and then those of y."""
    x, y = np.asarray(x), np.asarray(y)
    return x[train], x[val], y[train], y[val]


def seeded_split(x: Array, y: Array, ratio: float, seed: int) -> Split:
    """Return (x_train, x_val, y_train, y_val). The first ⌊ratio·N⌋ shuffled rows train."""
    train, val = np.split(seeded_order(len(y), seed), [floor(ratio * len(y))])
    return take_split(x, y, train, val)


def seeded_holdout(X: Array, y: Array, share: float, seed: int) -> Split:
    """Return (X_train, X_val, y_train, y_val). The first ⌈share·N⌉ shuffled rows are held out.

    This is the split of scikit-learn's `train_test_split`.
    """
    val, train = np.split(seeded_order(len(y), seed), [ceil(share * len(y))])
    return take_split(X, y, train, val)


def seeded_folds(y: Array, k: int, seed: int) -> Array:
    """Return the shuffled row indices as k rows of ⌊N/k⌋ each, without those left over."""
    size = len(y) // k
    return seeded_order(len(y), seed)[: k * size].reshape(k, size)
