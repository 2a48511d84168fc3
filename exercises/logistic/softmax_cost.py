"""The exercise on the cost and gradient of softmax regression."""

from functools import partial
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Exercise, slips
from ridgemark.reference import sigmoid
from ridgemark.reference.softmax import one_hot_labels, softmax_cost

from ..shared.penalties import loss_mistakes, penalty_mistakes
from ..shared.problems import Inputs, design, lam_for, strength
from ..shared.softmax import SOFTMAX, class_weights, log_softmax

# Beyond this a score overflows in exp.
OVERFLOW = 710


def generate(draw: Draw) -> Inputs:
    """Draw a problem in which the rows, the columns and the classes mostly differ in number.

    One in eight has all its scores shifted far up or down, which changes no probability.
    """
    count, columns = draw.choice((3, 2), (2, 3), (4, 3), (3, 4), (5, 2), (3, 3))
    rows, shift = draw.choice(4, 5, 6, 9), draw.choice(*[0] * 7, 1000)
    X, alpha = design(draw, rows, columns), strength(draw)
    feature = 1 if draw.convention.bias == 0 else 0
    if shift:
        # The rows move in opposite directions, so that undoing it for all at once will not do.
        X[:, feature] = np.resize([1.0, -1.0], rows)
    W = class_weights(draw.numbers(count, columns), X)
    W[:, feature] += shift
    # The penalty on such weights would hide the data term.
    lam = 0.0 if shift else lam_for(draw, "logistic", alpha, rows)
    return {"W": W, "X": X, "y": draw.integers(count, rows), "lam": lam}


def flawed(
    c: Case,
    logs: Any = log_softmax,
    loss: Any = lambda logs, Y: -np.sum(Y * logs),
    norm: Any = lambda V: np.sum(V * V),
    errors: Any = np.subtract,
    shrink: Any = np.asarray,
) -> tuple[Any, Array]:
    """Return the cost and the gradient with some of their parts replaced."""
    a, b = (scale.at(len(c.X)) for scale in c.convention.logistic)
    L, Y = logs(c.X @ c.W.T), one_hot_labels(c.y, len(c.W))
    V = c.W * c.convention.penalized(c.X.shape[1])
    gradient = a * errors(np.exp(L), Y).T @ c.X + 2 * b * c.lam * shrink(V)
    return a * loss(L, Y) + b * c.lam * norm(V), gradient


slip = slips(flawed)
in_cost, in_gradient = partial(slip, on="cost"), partial(slip, on="gradient")

exercise = Exercise(
    softmax_cost,
    generate,
    title="Softmax cost and gradient",
    statement=SOFTMAX
    + r"""
        Return the pair `(cost, gradient)`: the number $J(W)$, and $\nabla J(W)$ with shape
        $(K, d)$. Scores may be so large that `exp` overflows; taking each row's largest score from
        all of that row's changes no probability. Leave `W` unchanged.
    """,
    solution="""
        def softmax_cost(W, X, y, lam):
            n, d = X.shape
            a, b = {{ logistic.a }}, {{ logistic.b }}  # the factors on the two terms of J
            V = np.where({{ mask }}, W, 0)  # the penalized weights
            scores = X @ W.T
            P = np.exp(scores - np.max(scores, axis=1)[:, None])
            P /= np.sum(P, axis=1)[:, None]
            cost = -a * np.sum(np.log(P[np.arange(n), y])) + b * lam * np.sum(V**2)
            P[np.arange(n), y] -= 1
            return cost, a * P.T @ X + 2 * b * lam * V
    """,
    outputs={"cost": 2, "gradient": 3},
    objectives=("logistic",),
    keeps=("W",),
    cases=40,
    edges={"large scores": lambda c: abs(c.X @ c.W.T).max() > OVERFLOW},
    mistakes=[
        *penalty_mistakes("logistic"),
        *loss_mistakes("logistic"),
        slip(
            "normalized-over-rows",
            "The probabilities add up to 1 over the rows; they should over the classes.",
            logs=lambda scores: log_softmax(scores.T).T,
        ),
        slip(
            "normalized-over-everything",
            "The probabilities add up to 1 over the whole matrix: give the sum an axis.",
            logs=lambda scores: log_softmax(scores.ravel()).reshape(scores.shape),
        ),
        slip(
            "sigmoid-per-class",
            "Each class gets a sigmoid of its own score, so the probabilities do not add up to 1.",
            logs=lambda scores: np.log(sigmoid(scores)),
        ),
        in_cost(
            "minus-sign-lost",
            "The cross-entropy has lost its minus sign.",
            loss=lambda logs, Y: np.sum(Y * logs),
        ),
        in_cost(
            "log-missing",
            "The probabilities are summed without their logarithms.",
            loss=lambda logs, Y: -np.sum(Y * np.exp(logs)),
        ),
        in_cost(
            "all-classes-summed",
            "The logarithms of all the classes are summed; each row counts only its own.",
            loss=lambda logs, Y: -np.sum(logs),
        ),
        in_cost(
            "whole-columns-picked",
            "`P[:, y]` takes every label's column for every row; pair each row with its own.",
            loss=lambda logs, Y: -np.sum(logs @ Y.T),
        ),
        in_cost("norm-not-squared", "The penalty uses ‖W‖, not its square.", norm=np.linalg.norm),
        in_cost(
            "weights-not-squared", "The penalty sums the weights, not their squares.", norm=np.sum
        ),
        in_gradient(
            "label-not-subtracted",
            "The 1 is not taken from the probability of each row's own class.",
            errors=lambda P, Y: P,
        ),
        in_gradient(
            "own-class-only",
            "Only the weights of each row's own class get a gradient; every class has a part.",
            errors=lambda P, Y: (P - 1) * Y,
        ),
        in_gradient(
            "own-probability-missing",
            "Each row's own class gets −x alone; it also has the term p·x, as the others do.",
            errors=lambda P, Y: P * (1 - Y) - Y,
        ),
        in_gradient(
            "residual-sign",
            "The data term has the wrong sign: the error is the probability minus the label.",
            errors=lambda P, Y: Y - P,
        ),
        in_gradient(
            "penalty-gradient-squared",
            "The penalty uses W² where it should use W.",
            shrink=np.square,
        ),
        in_gradient(
            "scalar-penalty-gradient",
            "The penalty adds one number, the sum of the weights, to every entry.",
            shrink=np.sum,
        ),
    ],
)
