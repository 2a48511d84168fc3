# An answer key. Do not hand it out.
#
# For s001, Student One: Homework 2
#
# ridgemark-variant: eNpVjlFuwyAMhq8y8TpPK1lbbTnB7oAQouCkVgmkQBR1Ve8+SFRlk+DB
# ridgemark-variant: 32f/tuDH4+Fzf+RfDbDvMOAc4uWlYXBnkWyPrBWigZ0EwYFLCcyFnlIm
# ridgemark-variant: UwVfRNVV6JTCSvnSvtAT6aRG9NrRD1rWdtolBBY8JtbWmczq6Aldrd/4
# ridgemark-variant: +ytnD8hxQhDiAHxXXrMveSwZGm9Mwv0BS4jcTvSTc7AWyoQS2Yq/FRzK
# ridgemark-variant: ULklXSedzlUm6odAlsFHCekmbzIFnxaz9sjaf+mCs4q8JYOL/A9gv8Ze
# ridgemark-variant: BtQ+qZRxfJ4yI/XnjFb5EIcnvKoxoqFUVm3IotE31WmTQ9xoR7n8foq4
# ridgemark-variant: sTB7ZXXWK3nIXyBak5Q=

import numpy as np


def ridge(X, y, lam):
    n, d = X.shape
    a, b = 1 / 2, 1 / n  # the factors on the two terms of J
    D = np.diag(np.arange(d) != d - 1)  # 1 for each penalized weight
    return np.linalg.solve(a * X.T @ X + b * lam * D, a * X.T @ y)


def ridge_cost(w, X, y, lam):
    n, d = X.shape
    a, b = 1 / 2, 1 / n  # the factors on the two terms of J
    v = np.where(np.arange(d) != d - 1, w, 0)  # the penalized weights
    error = X @ w - y
    cost = a * np.sum(error**2) + b * lam * np.sum(v**2)
    gradient = 2 * a * X.T @ error + 2 * b * lam * v
    return cost, gradient


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def kfold_indices(n, k):
    return [np.arange(start, n, k) for start in range(k)]


def kmeans_step(X, centres):
    nearest = np.linalg.norm(X[:, None] - centres, axis=2).argmin(axis=1)
    return np.array([X[nearest == j].mean(axis=0) for j in range(len(centres))])


def weighted_norm(w, gammas, lam):
    return lam * gammas @ w**2, 2 * lam * gammas * w


def squash(z):
    result = sigmoid(z=z)
    return result


q_precision = 0.308
q_decay_factor = 0.66
q_fit_figure = ("b", "a")
q_own_data = (70, 6.6486)
