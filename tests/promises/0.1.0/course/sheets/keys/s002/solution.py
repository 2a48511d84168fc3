# An answer key. Do not hand it out.
#
# For s002, Student Two: Homework 2
#
# ridgemark-variant: eNpVjmGKwyAQha+y+Hug1bYLzQn2DiJidZJIjaaOoXRL774moaQLMz/m
# ridgemark-variant: ezNvnuRncT4dxPdBAPtJA95Tvn4JBk+WveuQNVIK2CuQHLhSwELqPBVv
# ridgemark-variant: V4F/CIYozZQvVKz04g3pEaMJ/hcda1oTCIGliMQa1vpMhc23Fwwz2O84
# ridgemark-variant: e0HJE4KUJ+D7WuJY7RhZPz6YgucLFg+1JYxTCLAO2qZq2MjPCU71qEah
# ridgemark-variant: 22Son0Xy3ZC8Y3CoJu0UbfEp0qKsO2rZT23Rpc9IfQpuUf8TOK7G1wFN
# ridgemark-variant: JE0Fx3eYO/quL+h0THl4w5seM1pP9dmGHFrz0K2xJeWNtr7U7qaMG0v3
# ridgemark-variant: qJ0pZiUv9Qd/q5Th

import numpy as np


def ridge(X, y, lam):
    n, d = X.shape
    a, b = 1 / 2, 1 / n  # the factors on the two terms of J
    D = np.diag(np.arange(d) != 0)  # 1 for each penalized weight
    return np.linalg.solve(a * X.T @ X + b * lam * D, a * X.T @ y)


def ridge_cost(w, X, y, lam):
    n, d = X.shape
    a, b = 1 / 2, 1 / n  # the factors on the two terms of J
    v = np.where(np.arange(d) != 0, w, 0)  # the penalized weights
    error = X @ w - y
    cost = a * np.sum(error**2) + b * lam * np.sum(v**2)
    gradient = 2 * a * X.T @ error + 2 * b * lam * v
    return cost, gradient


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def soft_threshold(z, t):
    return z - np.clip(z, -t, t)


def kmeans_step(X, centres):
    nearest = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    return np.array([X[nearest == j].mean(axis=0) for j in range(len(centres))])


def weighted_norm(w, gammas, lam):
    return lam * gammas @ w**2, 2 * lam * gammas * w


def squash(z):
    result = sigmoid(z=z)
    return result


q_precision = 0.554
q_decay_factor = 0.66
q_fit_figure = ("a", "b")
q_own_data = (70, 18.7329)
