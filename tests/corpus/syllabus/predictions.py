"""Right solutions that lean on libraries."""
import numpy as np
from numpy.polynomial import polynomial


def prediction_mse(y, predictions):
    return np.square(np.subtract(y, predictions)).mean()


def prediction_half_mse(y, predictions):
    return 0.5 * np.dot(y - predictions, y - predictions) / y.size


def prediction_rmse(y, predictions):
    return np.linalg.norm(y - predictions) / np.sqrt(len(y))


def label_error(y, predictions):
    return 1 - (y == predictions).mean()


def linear_predictions(w, X):
    return np.einsum("ij,j->i", X, w)


def one_hot_labels(y, n_classes):
    return y[:, None] == np.arange(n_classes)


def polynomial_basis(x, degree):
    return polynomial.polyvander(x, degree)


def column_powers(x, degree):
    return np.moveaxis(np.power.outer(x, np.arange(degree + 1)), -1, 1)


def neighbour_distances(X, X_new):
    return np.linalg.norm(X_new[:, np.newaxis] - X, axis=-1)


def knn_vote(distances, y, k):
    nearest = np.argpartition(distances, k - 1, axis=1)[:, :k]
    return np.eye(y.max() + 1)[y[nearest]].sum(axis=1).argmax(axis=1).astype(float)


def label_probabilities(w, X, y):
    return 0.5 + 0.5 * np.tanh((2 * y - 1) * X.dot(w) / 2)


def penalized_fit(X, Y, lam):
    root = np.sqrt(lam) * np.eye(X.shape[1])[1:]
    zeros = np.zeros((len(root), *Y.shape[1:]))
    return np.linalg.lstsq(np.vstack([X, root]), np.concatenate([Y, zeros]), rcond=None)[0]


def multi_target_ridge(X, Y, lam):
    return penalized_fit(X, Y, lam)


def ridge_predictions(X, y, X_new, lam):
    w = penalized_fit(X, y, lam)
    return w, X_new.dot(w)


class Model:
    def __init__(self, x, y, degree, lam):
        powers = polynomial.polyvander(x, degree)[:, 1:]
        self.degree, self.mean, self.std = degree, powers.mean(0), powers.std(0) + 1e-10
        self.w = penalized_fit(self.features(x), y, lam)

    def features(self, x):
        Z = polynomial.polyvander(x, self.degree)
        Z[:, 1:] = (Z[:, 1:] - self.mean) / self.std
        return Z

    def __call__(self, x):
        return self.features(x) @ self.w


def polynomial_regression(x, y, x_new, degree, lam):
    model = Model(x, y, degree, lam)
    return model.w, model(x_new)


def polynomial_learning_curve(x, y, x_val, y_val, degree, lam):
    curves = np.full((2, len(x)), np.nan)
    for m in range(2, len(x) + 1):
        model = Model(x[:m], y[:m], degree, lam)
        curves[:, m - 1] = prediction_mse(y[:m], model(x[:m])), prediction_mse(y_val, model(x_val))
    return curves[0], curves[1]


def polynomial_fold_rmse(x, y, folds, fold, lam, degree):
    X, val = polynomial_basis(x, degree), folds[fold]
    train = folds[np.arange(len(folds)) != fold].flatten()
    w = penalized_fit(X[train], y[train], lam)
    return tuple(prediction_rmse(y[rows], X[rows] @ w) for rows in (train, val))


def rmse_by_fold(X, y, lam, k):
    owner = np.sort(np.arange(len(y)) % k)
    fits = [penalized_fit(X[owner != f], y[owner != f], lam) for f in range(k)]
    return np.array([prediction_rmse(y[owner == f], X[owner == f] @ fits[f]) for f in range(k)])


def cv_rmse_curve(X, y, lams, k):
    return np.mean([rmse_by_fold(X, y, lam, k) for lam in lams], axis=1)


def seeded_split(x, y, ratio, seed):
    order, cut = np.random.RandomState(seed).permutation(x.size), [int(np.floor(x.size * ratio))]
    return (*np.split(x[order], cut), *np.split(y[order], cut))


def seeded_holdout(X, y, share, seed):
    np.random.seed(seed)
    table = np.random.permutation(np.c_[X, y])
    val, train = np.split(table, [len(y) - int((1 - share) * len(y))])
    return train[:, :-1], val[:, :-1], train[:, -1], val[:, -1]


def seeded_folds(y, k, seed):
    order = np.random.RandomState(seed).permutation(y.shape[0])
    return np.stack(np.split(order[: len(y) - len(y) % k], k))
