"""Right solutions in loops and lists."""
import math
import statistics
from collections import Counter

import numpy as np


def prediction_mse(y, predictions):
    return statistics.fmean((a - b) ** 2 for a, b in zip(y, predictions))


def prediction_half_mse(y, predictions):
    m, total = len(y), 0.0
    for i in range(m):
        total += (predictions[i] - y[i]) ** 2
    return total / (2 * m)


def prediction_rmse(y, predictions):
    return math.sqrt(sum((a - b) ** 2 for a, b in zip(y, predictions)) / len(y))


def label_error(y, predictions):
    misses = 0
    for label, guess in zip(y, predictions):
        if label != guess:
            misses += 1
    return misses / len(y)


def linear_predictions(w, X):
    return [sum(a * b for a, b in zip(row, w)) for row in X]


def one_hot_labels(y, n_classes):
    return [[int(label == k) for k in range(n_classes)] for label in y]


def polynomial_basis(x, degree):
    return [[value**p for p in range(degree + 1)] for value in x]


def column_powers(x, degree):
    return np.array([[row**power for power in range(1 + degree)] for row in x])


def neighbour_distances(X, X_new):
    return [[math.dist(query, row) for row in X] for query in X_new]


def knn_vote(distances, y, k):
    winners = []
    for row in distances:
        votes = Counter(label for _, label in sorted(zip(row, y))[:k])
        winners.append(min(votes, key=lambda label: (-votes[label], label)))
    return winners


def label_probabilities(w, X, y):
    signs = [1 if label == 1 else -1 for label in y]
    return [1 / (1 + math.exp(-sign * np.dot(row, w))) for sign, row in zip(signs, X)]


def solve(X, y, lam):
    X = np.array(X)
    A = X.T @ X
    for j in range(1, len(A)):
        A[j, j] += lam
    return np.linalg.inv(A) @ X.T @ y


def multi_target_ridge(X, Y, lam):
    return np.array([solve(X, Y[:, k], lam) for k in range(Y.shape[1])]).T


def ridge_predictions(X, y, X_new, lam):
    w = solve(X, y, lam)
    return w, linear_predictions(w, X_new)


def standardized(points, fitted, degree):
    columns = [[1.0] * len(points)]
    for p in range(1, degree + 1):
        seen = [float(value) ** p for value in fitted]
        mean, spread = statistics.fmean(seen), statistics.pstdev(seen)
        columns.append([(value**p - mean) / spread for value in points])
    return np.array(columns).T


def polynomial_regression(x, y, x_new, degree, lam):
    w = solve(standardized(x, x, degree), y, lam)
    return w, standardized(x_new, x, degree) @ w


def polynomial_learning_curve(x, y, x_val, y_val, degree, lam):
    train, val = [0.0], [0.0]
    for i in range(1, len(x)):
        seen, targets = x[: i + 1], y[: i + 1]
        train.append(prediction_mse(targets, polynomial_regression(seen, targets, seen, degree, lam)[1]))
        val.append(prediction_mse(y_val, polynomial_regression(seen, targets, x_val, degree, lam)[1]))
    return train, val


def polynomial_fold_rmse(x, y, folds, fold, lam, degree):
    train = [i for number, rows in enumerate(folds) if number != fold for i in rows]
    X = np.array(polynomial_basis(x, degree))
    fitted = X @ solve(X[train], y[train], lam)
    return prediction_rmse(y[train], fitted[train]), prediction_rmse(y[folds[fold]], fitted[folds[fold]])


def rmse_by_fold(X, y, lam, k):
    errors, first = [], 0
    for fold in range(k):
        last = first + len(y) // k + (fold < len(y) % k)
        rest = [i for i in range(len(y)) if not first <= i < last]
        errors.append(prediction_rmse(y[first:last], X[first:last] @ solve(X[rest], y[rest], lam)))
        first = last
    return errors


def cv_rmse_curve(X, y, lams, k):
    return [statistics.fmean(rmse_by_fold(X, y, lam, k)) for lam in lams]


def shuffled(n, seed):
    order = list(range(n))
    np.random.seed(seed)
    np.random.shuffle(order)
    return order


def seeded_split(x, y, ratio, seed):
    order, size = shuffled(len(x), seed), math.floor(ratio * len(x))
    return [[values[i] for i in rows] for values in (x, y) for rows in (order[:size], order[size:])]


def seeded_holdout(X, y, share, seed):
    order, held = shuffled(len(y), seed), math.ceil(share * len(y))
    return X[order[held:]], X[order[:held]], y[order[held:]], y[order[:held]]


def seeded_folds(y, k, seed):
    order = iter(shuffled(len(y), seed))
    return [[next(order) for _ in range(len(y) // k)] for _ in range(k)]
