import numpy as np


def compute_mse(y, tx, w):
    """Return half the mean squared error."""
    e = y - tx @ w
    return e @ e / (2 * len(y))


def mean_squared_error_sgd(y, tx, initial_w, max_iters, gamma):
    """Descend on one random row at a time. Return the last weights and their loss."""
    w = initial_w
    for _ in range(max_iters):
        i = np.random.randint(len(y))
        w = w - gamma * tx[i] * (tx[i] @ w - y[i])
    return w, compute_mse(y, tx, w)


def ridge_regression(y, tx, lambda_):
    """Return the ridge weights."""
    return np.linalg.solve(tx.T @ tx + 2 * len(y) * lambda_ * np.eye(tx.shape[1]), tx.T @ y)


def build_poly(x, degree):
    """Return the powers of x from 0 to degree.

    >>> build_poly(np.array([0.0, 3.0]), 2)
    array([[1., 0., 0.],
           [1., 3., 9.]])
    """
    return np.vander(x, degree + 1, increasing=True)


def split_data(x, y, ratio, seed=1):
    """Seed NumPy, permute the rows, and train on the first share of them."""
    np.random.seed(seed)
    order = np.random.permutation(len(y))
    train, test = np.split(order, [int(np.floor(ratio * len(y)))])
    return x[train], x[test], y[train], y[test]


def build_k_indices(y, k_fold, seed):
    """Return a row of indices for each fold."""
    interval = len(y) // k_fold
    np.random.seed(seed)
    indices = np.random.permutation(len(y))
    return np.array([indices[k * interval : (k + 1) * interval] for k in range(k_fold)])


def cross_validation(y, x, k_indices, k, lambda_, degree):
    """Return the training and test RMSE of ridge regression on fold k.

    >>> cross_validation(np.array([2., 1., 5., 3.]), np.array([1., 4., 2., 3.]), np.array([[1, 2], [3, 0]]), 1, 2, 2)
    """
    test, train = k_indices[k], np.delete(k_indices, k, axis=0).ravel()
    tx_train, tx_test = build_poly(x[train], degree), build_poly(x[test], degree)
    w = ridge_regression(y[train], tx_train, lambda_)
    return np.sqrt(2 * compute_mse(y[train], tx_train, w)), np.sqrt(2 * compute_mse(y[test], tx_test, w))
