"""The core exercises and a right submission of them, for tests and benchmarks."""

from ridgemark.exercises import catalogue, notation
from ridgemark.reference import PRESETS

EIGHT = [
    *("ridge", "ridge_cost", "ridge_gd", "logistic_cost"),
    *("logistic_gd", "lasso_cd", "one_vs_all", "cv_error"),
]
CORE = [
    *EIGHT,
    *("sigmoid", "soft_threshold", "predict_one_vs_all", "holdout_split", "kfold_indices"),
    *("loocv_error", "select_lambda"),
]


def right_source(ids=EIGHT):
    """A right, vectorized submission under `ng`."""
    return notation.solution_file(map(catalogue.load, ids), PRESETS["ng"], catalogue.load)
