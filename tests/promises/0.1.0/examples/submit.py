"""A first draft, with three typical mistakes in it. Grade it to see them named."""

import numpy as np


def ridge_cost(w, X, y, lam):
    n, residual = len(y), X @ w - y
    cost = (residual @ residual + lam * w[1:] @ w[1:]) / (2 * n)
    return cost, (X.T @ residual + lam * w) / n


def ridge_gd(w0, X, y, lam, lr, steps):
    w = w0
    for _ in range(steps):
        w = w - lr * ridge_cost(w, X, y, lam)[1]
    return w


def soft_threshold(z, t):
    return np.where(np.abs(z) > t, z, 0)


def kfold_indices(n, k):
    size = n // k
    return [np.arange(i * size, (i + 1) * size) for i in range(k)]
