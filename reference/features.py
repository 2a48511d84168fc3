"""Feature transforms: powers, monomials, Legendre polynomials and standardizing."""

import numpy as np

from .arrays import Array, floats
from .convention import Convention, resolve


def poly_features(x: Array, p: int, *, convention: Convention | str = "ng") -> Array:
    """The (N, p) matrix with columns x, x², …, xᵖ, rising or falling: no constant column."""
    direction = resolve(convention).choice("powers").rule
    return floats(x).reshape(-1, 1) ** np.arange(1, p + 1)[::direction]


def monomial_features(x1: Array, x2: Array, degree: int) -> Array:
    """The columns x1^(i−j) · x2^j for i = 0..degree and, within each i, j = 0..i."""
    x1, x2 = floats(x1), floats(x2)
    return np.array([x1 ** (i - j) * x2**j for i in range(degree + 1) for j in range(i + 1)]).T


def legendre_features(x: Array, order: int) -> Array:
    """The columns L₀(x), …, L_order(x), where k·Lₖ = (2k − 1)·x·Lₖ₋₁ − (k − 1)·Lₖ₋₂."""
    x = floats(x)
    L = [np.ones(len(x)), x]
    for k in range(2, order + 1):
        L.append(((2 * k - 1) * x * L[k - 1] - (k - 1) * L[k - 2]) / k)
    return np.array(L[: order + 1]).T


def standardize_by_training(X_train: Array, X_test: Array, *, ddof: int = 0) -> tuple[Array, Array]:
    """(X − μ) / s for both matrices, with each column's mean μ and deviation s from `X_train`.

    The variance s² has the divisor N − ddof.
    """
    X_train = floats(X_train)
    if not np.ptp(X_train, axis=0).all():
        raise ValueError("X_train has a constant column, which cannot be standardized")
    mean, deviation = X_train.mean(axis=0), X_train.std(axis=0, ddof=ddof)
    return (X_train - mean) / deviation, (floats(X_test) - mean) / deviation
