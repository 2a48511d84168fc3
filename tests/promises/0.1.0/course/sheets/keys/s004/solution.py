# An answer key. Do not hand it out.
#
# For s004, Student Four: Homework 2
#
# ridgemark-variant: eNpVjv9qwyAQx19l+O9uLEmTUfIEe4cQxOolPWo09QylK333GUPJBirc
# ridgemark-variant: 5/vD6+qvqiqOx+YA4ttPePPh8lYJeIhAZkTRdl0JZQ/57UFYPxJH0ptQ
# ridgemark-variant: ZKHIgmL2K62yvdrsJ1IsZ3TK0g8a0Q7KMoLwDlm0ayaKNXpCu84f5ed7
# ridgemark-variant: KZ4Qw4LQdQ2URTpVnfoEa5rvoofHE3JJv6/oFmthG6T2qbLt/k7QpFDa
# ridgemark-variant: ha+L4vMqMo2TJyPgkEqGxelI3nFWNk+/+i+Dt0aSM6Qxi/8B1FvtZULl
# ridgemark-variant: WHLE+bXKDWk8RzTS+TC94FXOATVx+mpHBrW6y0Hp6MNOB4rpjkvAnfmb
# ridgemark-variant: k0ZFtZFn/wu+xJNc

import numpy as np


def ridge(X, y, lam):
    n, d = X.shape
    a, b = 1 / n, 1 / n  # the factors on the two terms of J
    D = np.diag(np.arange(d) != d - 1)  # 1 for each penalized weight
    return np.linalg.solve(a * X.T @ X + b * lam * D, a * X.T @ y)


def ridge_cost(w, X, y, lam):
    n, d = X.shape
    a, b = 1 / n, 1 / n  # the factors on the two terms of J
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


q_precision = 0.622
q_decay_factor = 0.64
q_fit_figure = ("a", "b")
q_own_data = (8, 4.0158)
