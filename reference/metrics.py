"""Errors of predictions against their targets, given as two vectors."""

import numpy as np

from .arrays import Array, floats


def prediction_mse(y: Array, predictions: Array) -> float:
    """Return Σ(ŷᵢ − yᵢ)² / N."""
    residual = np.ravel(floats(predictions)) - np.ravel(y)
    return float(residual @ residual) / len(residual)


def prediction_half_mse(y: Array, predictions: Array) -> float:
    """Return Σ(ŷᵢ − yᵢ)² / 2N."""
    return prediction_mse(y, predictions) / 2


def prediction_rmse(y: Array, predictions: Array) -> float:
    """Return the square root of Σ(ŷᵢ − yᵢ)² / N."""
    return float(np.sqrt(prediction_mse(y, predictions)))


def label_error(y: Array, predictions: Array) -> float:
    """Return the share of the predicted labels that differ from those in `y`."""
    return float(np.mean(np.ravel(predictions) != np.ravel(y)))
