# An answer key. Do not hand it out.
#
# For s003, Student Three: Homework 2
#
# ridgemark-variant: eNpVjv9qwyAQx19l+PfBkrRd1zzB3iGIWL2kR42mniF0pe8+k6xkAxXu
# ridgemark-variant: 8/3hNbtjcTh+nE7FJ4iv0OMU4vWtEvAQkWyHom6aEkoJ+S2kBOFCR5zI
# ridgemark-variant: rEKRhepX0MxhptVC51CmZ9KsBvTa0TdaUac4IojgkUUtWoqcxBw9o5tB
# ridgemark-variant: 8V6KJyyepjlAWeRT7XObYEPDXUh4PKHVjlFuC/rROVgHZUIurJu/Exxy
# ridgemark-variant: KG/Ct1HzZRaZuj6QFbDLJe3oTaLgeVFWj5z9l+BsGJPiwdHS+R/Afq29
# ridgemark-variant: 9qg9K044vFaZkLpLQqt8iP0L3tQQ0RDnrzZk0ei7arVJIW60pZRvN0bc
# ridgemark-variant: WJi8sjrplTzlD+HPk+I=

import numpy as np


def ridge(X, y, lam):
    n, d = X.shape
    a, b = 1 / n, 1  # the factors on the two terms of J
    D = np.diag(np.full(d, True))  # 1 for each penalized weight
    return np.linalg.solve(a * X.T @ X + b * lam * D, a * X.T @ y)


def ridge_cost(w, X, y, lam):
    n, d = X.shape
    a, b = 1 / n, 1  # the factors on the two terms of J
    v = np.where(np.full(d, True), w, 0)  # the penalized weights
    error = X @ w - y
    cost = a * np.sum(error**2) + b * lam * np.sum(v**2)
    gradient = 2 * a * X.T @ error + 2 * b * lam * v
    return cost, gradient


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def holdout_split(n, n_val, rng):
    val = rng.choice(n, size=n_val, replace=False)
    return np.setdiff1d(np.arange(n), val), val


def kmeans_step(X, centres):
    nearest = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    return np.array([X[nearest == j].mean(axis=0) for j in range(len(centres))])


def weighted_norm(w, gammas, lam):
    return lam * gammas @ w**2, 2 * lam * gammas * w


def squash(z):
    result = sigmoid(z=z)
    return result


q_precision = 0.382
q_decay_factor = 0.9
q_fit_figure = ("b", "a")
q_own_data = (0.08, 5.0435)
