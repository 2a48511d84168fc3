"""Right solutions of the fifteen core exercises, under the ng convention."""

import numpy as np


def ridge_cost(w, X, y, lam):
    n, residual = len(y), X @ w - y
    cost = (residual @ residual + lam * w[1:] @ w[1:]) / (2 * n)
    gradient = X.T @ residual / n
    gradient[1:] += lam * w[1:] / n
    return cost, gradient


def ridge(X, y, lam):
    penalty = lam * np.eye(X.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


def ridge_gd(w0, X, y, lam, lr, steps):
    w = w0
    for _ in range(steps):
        w = w - lr * ridge_cost(w, X, y, lam)[1]
    return w


def sigmoid(z):
    return np.exp(-np.logaddexp(0, -z))


def logistic_cost(w, X, y, lam):
    n, z = len(y), X @ w
    cost = np.mean(np.logaddexp(0, z) - y * z) + lam * w[1:] @ w[1:] / (2 * n)
    gradient = X.T @ (sigmoid(z) - y) / n
    gradient[1:] += lam * w[1:] / n
    return cost, gradient


def logistic_gd(w0, X, y, lam, lr, steps):
    w = w0
    for _ in range(steps):
        w = w - lr * logistic_cost(w, X, y, lam)[1]
    return w


def soft_threshold(z, t):
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


def lasso_cd(X, y, lam, tol):
    n, d = X.shape
    w = np.zeros(d)
    while True:
        before = w.copy()
        for j, column in enumerate(X.T):
            rho = column @ (y - X @ w + column * w[j])
            w[j] = soft_threshold(rho, n * lam if j else 0) / (column @ column)
        if np.abs(w - before).max() < tol:
            return w


def one_vs_all(X, y, n_classes, lam, lr, steps):
    start = np.zeros(X.shape[1])
    return np.array([logistic_gd(start, X, y == k, lam, lr, steps) for k in range(n_classes)])


def predict_one_vs_all(W, X):
    return np.argmax(X @ W.T, axis=1)


def holdout_split(n, n_val, rng):
    order = rng.permutation(n)
    return order[n_val:], order[:n_val]


def kfold_indices(n, k):
    return np.array_split(np.arange(n), k)


def cv_error(X, y, lam, folds):
    errors = []
    for fold in folds:
        w = ridge(np.delete(X, fold, axis=0), np.delete(y, fold), lam)
        errors.append(np.mean((X[fold] @ w - y[fold]) ** 2))
    return np.mean(errors)


def loocv_error(X, y, lam):
    return cv_error(X, y, lam, [[i] for i in range(len(y))])


def select_lambda(X, y, lams, folds):
    best = min(lams, key=lambda lam: cv_error(X, y, lam, folds))
    return best, ridge(X, y, best)
