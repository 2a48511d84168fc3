"""Gives an exercise the intermediate quantities that its roles and objectives imply."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array
from ridgemark.graders.exercise import Case, Exercise
from ridgemark.graders.roles import Roles
from ridgemark.reference import ridge, sigmoid

Quantity = Callable[[Case], Any]
Named = Iterator[tuple[str, Quantity]]


def usual_intermediates(exercise: Exercise) -> dict[str, Quantity]:
    """Return the quantities on the way to an exercise's result, by name and in order.

    One that cannot be computed on a case, or is 0 there, is later left out.
    """
    if exercise.id in _OWN_QUANTITIES:
        return _OWN_QUANTITIES[exercise.id]
    model = _Model(exercise)
    if not model.X:
        return {}
    if model.w:
        return dict(_at_given_weights(model, exercise))
    if "ridge" in exercise.objectives and model.y:
        return dict(_of_fits(model, exercise))
    return {}


class _Model:
    """Computes the parts of a penalized linear model, whatever its inputs are called."""

    def __init__(self, exercise: Exercise) -> None:
        roles = Roles(exercise.roles, exercise.arguments)
        self.X, self.y, self.w, self.lam, self.lr, self.steps = (
            next(iter(roles.arguments_with(role)), "")
            for role in (
                "design_matrix",
                "targets",
                "weights",
                "strength",
                "step_size",
                "step_count",
            )
        )
        self.objective = next(iter(exercise.objectives), "")
        self.is_logistic = self.objective == "logistic"

    def scores(self, c: Case) -> Any:
        return c.inputs[self.X] @ c.inputs[self.w]

    def residual(self, c: Case) -> Any:
        y = c.inputs[self.y]
        if self.is_logistic:
            return sigmoid(self.scores(c)) - (y > 0)
        # With no objective, targets that look like labels need not belong to a regression.
        is_regression = self.objective or (y % 1).any()
        return self.scores(c) - y if is_regression else None

    def scales(self, c: Case) -> list[float]:
        rows = len(c.inputs[self.X])
        return [scale.at(rows) for scale in c.convention.objective(self.objective)]

    def data_term(self, c: Case) -> Any:
        if self.is_logistic:
            z = self.scores(c)
            losses = np.logaddexp(0, z) - (c.inputs[self.y] > 0) * z
        else:
            losses = self.residual(c) ** 2
        return self.scales(c)[0] * losses.sum()

    def data_gradient(self, c: Case) -> Any:
        factor = self.scales(c)[0] * (1 if self.is_logistic else 2)
        return factor * self.residual(c) @ c.inputs[self.X]

    def strengths(self, c: Case) -> Any:
        penalized = c.convention.penalized(c.inputs[self.X].shape[1])
        return self.scales(c)[1] * c.inputs.get(self.lam, 0) * penalized

    def penalty(self, c: Case) -> Any:
        return self.strengths(c) @ abs(c.inputs[self.w]) ** (1 if self.objective == "lasso" else 2)

    def penalty_gradient(self, c: Case) -> Any:
        return (self.objective != "lasso") * 2 * self.strengths(c) * c.inputs[self.w]

    def after_one_step(self, c: Case) -> Any:
        return c.but(**{self.steps: 1}).result


def _at_given_weights(model: _Model, exercise: Exercise) -> Named:
    when = " in the first step" if model.steps else ""
    yield f"vector of {'scores' if model.is_logistic else 'predictions'}{when}", model.scores
    if model.is_logistic:
        yield f"vector of probabilities{when}", lambda c: sigmoid(model.scores(c))
    yield f"residual{when}", model.residual
    if "cost" in exercise.outputs:
        yield "cost: data term of the cost", model.data_term
        yield "cost: penalty of the cost", model.penalty
    if "gradient" in exercise.outputs or model.lr:
        yield f"gradient: data term of the gradient{when}", model.data_gradient
        yield f"gradient: penalty of the gradient{when}", model.penalty_gradient
    if model.steps and len(exercise.outputs) == 1:
        yield "result of the first step", model.after_one_step


def _of_fits(model: _Model, exercise: Exercise) -> Named:
    def fit(c: Case, rows: Any = slice(None)) -> Array:
        lam = c.inputs[model.lam] if model.lam else c.lams[0]
        X, y = c.inputs[model.X][rows], c.inputs[model.y][rows]
        return ridge(X, y, lam, convention=c.convention)

    def without(c: Case, held: Any) -> Array:
        return fit(c, np.delete(np.arange(len(c.inputs[model.X])), held))

    def first_fold_error(c: Case) -> Any:
        held = c.folds[0]
        return np.mean((c.inputs[model.X][held] @ without(c, held) - c.inputs[model.y][held]) ** 2)

    which = "" if model.lam else " for the first λ"
    if exercise.id in ("cv_error", "select_lambda"):
        yield f"fit without the first fold{which}", lambda c: without(c, c.folds[0])
        yield f"error on the first fold{which}", first_fold_error
    elif exercise.id == "loocv_error":
        yield "fit without the first row", lambda c: without(c, 0)
    elif exercise.id in ("learning_curve", "validation_curve", "hat_loocv", "ridge_predictions"):
        yield f"fit on all the training rows{which}", fit
    elif exercise.id in ("ridge", "tikhonov_fit", "weighted_decay_fit"):
        yield "matrix XᵀX", lambda c: c.X.T @ c.X
        if exercise.id == "ridge":
            yield "penalty matrix", lambda c: np.diag(model.strengths(c) / model.scales(c)[0])


def _distances(c: Case) -> Any:
    return np.linalg.norm(c.X - c.X_new[0], axis=1)


def _class_sizes(c: Case) -> Any:
    return np.bincount(c.y, minlength=c.n_classes)


def _hidden_units(c: Case) -> Any:
    return np.tanh(c.X @ c.V)


def _shares(scores: Array) -> Any:
    powers = np.exp(scores - scores.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)


_OWN_QUANTITIES: dict[str, dict[str, Quantity]] = {
    "standardize_by_training": {
        "mean of each column": lambda c: c.X_train.mean(axis=0),
        "standard deviation of each column": lambda c: c.X_train.std(axis=0),
    },
    "tanh_network_cost": {
        "input of the hidden units": lambda c: c.X @ c.V,
        "output of the hidden units": _hidden_units,
        "residual": lambda c: c.w[0] + _hidden_units(c) @ c.w[1:] - c.y,
    },
    "predict_one_vs_all": {"matrix of scores": lambda c: c.X @ c.W.T},
    "softmax_cost": {
        "matrix of scores": lambda c: c.X @ c.W,
        "matrix of probabilities": lambda c: _shares(c.X @ c.W),
    },
    "lasso_step": {
        "vector of predictions": lambda c: c.X @ c.w,
        "residual without feature j": lambda c: c.y - c.X @ c.w + c.X[:, c.j] * c.w[c.j],
    },
    "bias_variance_terms": {"mean prediction": lambda c: c.predictions.mean(axis=0)},
    **{
        id: {"distance of each row from the first query": _distances}
        for id in ("knn_classify", "knn_regress")
    },
    **{
        id: {"size of each class": _class_sizes}
        for id in ("gaussian_nb_fit", "naive_bayes_map", "naive_bayes_mle")
    },
}
