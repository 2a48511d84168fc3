"""Mistakes in a gradient-descent loop, and the loss that some courses return with the weights."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array
from ridgemark.graders.exercise import Case, Mistake, slips
from ridgemark.reference import sigmoid
from ridgemark.reference.descent import descend

from .costs import LARGE_EPSILON, flawed_gradient, gradient_slips, log_terms, padded_log_loss
from .options import only, schedule_slips
from .penalties import loss_mistakes, penalty_mistakes
from .problems import COSTS

Gradient = Callable[[Case, Array], Array]


def _cost(objective: str, c: Case, w: Array, lam: float = 0) -> float:
    return COSTS[objective](w, c.X, c.y, lam, convention=c.convention)[0]


def step_factors(c: Case) -> Any:
    """Return the schedule that the code follows, which a mistake may have replaced."""
    return c.inputs.get("step_factors", c.convention.choice("schedule").rule)


def _step_sizes(c: Case) -> list[float]:
    return [c.lr * step_factors(c)(t) for t in range(c.steps)]


def _descend(c: Case, direction: Callable[[Array], Array]) -> Array:
    return descend(direction, c.w0, c.lr, c.steps, step_factors(c))


def _full_batch(c: Case, gradient: Gradient) -> Array:
    return _descend(c, partial(gradient, c))


def _one_by_one(c: Case, gradient: Gradient) -> Array:
    w: Array = c.w0.copy()
    for size, j in product(_step_sizes(c), range(len(w))):
        w[j] -= size * gradient(c, w)[j]
    return w


def _bias_reset(c: Case, gradient: Gradient, predicts_first: bool) -> Array:
    w: Array = c.w0
    for size in _step_sizes(c):
        zeroed = w * c.convention.penalized(len(w))
        w = zeroed - size * gradient(c, w if predicts_first else zeroed)
    return w


def _stale_predictions(c: Case, gradient: Gradient) -> Array:
    data = c.but(lam=0.0)
    stale = gradient(data, c.w0)
    return _descend(c, lambda w: stale + gradient(c, w) - gradient(data, w))


def _row_by_row(c: Case, gradient: Gradient, rows: Any, share: Any) -> Array:
    w: Array = c.w0
    for i in rows(c):
        # N copies of one row keep the convention's scaling of the penalty.
        same = [i % len(c.X)] * len(c.X)
        w = w - c.lr * share(c) * gradient(c.but(X=c.X[same], y=c.y[same]), w)
    return w


def _decaying(c: Case, gradient: Gradient, schedule: Any) -> Array:
    return _full_batch(c.but(step_factors=schedule), gradient)


_SCHEDULES = [lambda t: 1 / (t + 1), lambda t: (t + 1) ** -0.5]
_SCHEDULES += [partial(pow, rate) for rate in (0.5, 0.9, 0.95, 0.99)]


def _newton(objective: str, c: Case, gradient: Gradient) -> Array:
    a, b = (scale.at(len(c.X)) for scale in c.convention.objective(objective))

    def direction(w: Array) -> Array:
        bend = 2 if objective == "ridge" else sigmoid(c.X @ w) * sigmoid(-c.X @ w)
        hessian = a * (c.X.T * bend) @ c.X + np.diag(2 * b * c.lam * c.convention.penalized(len(w)))
        return np.linalg.solve(hessian, gradient(c, w))

    return _descend(c, direction)


def _flawed_descent(
    objective: str, c: Case, loop: Any = _full_batch, schedule: Any = None, **parts: Any
) -> Any:
    if schedule:
        c = c.but(step_factors=schedule(step_factors(c)))
    return loop(c, partial(flawed_gradient, objective, **parts))


def _one_step_earlier(objective: str, c: Case) -> Any:
    earlier = c.but(steps=max(0, c.steps - 1))
    return _flawed_descent(objective, earlier, **c.inputs.get("parts", {}))


def _measured_at(c: Case) -> Any:
    """The weights at which the code takes the loss that it returns."""
    return c.measured_at(c) if "measured_at" in c.inputs else c.result


def _step_length(id: str, text: str, factor: Any) -> Mistake:
    return Mistake(id, text, lambda c: {"lr": c.lr * factor(c)}, slot="lr")


STEP_MISTAKES = [
    Mistake(
        "one-step-too-many",
        "This is the answer after steps + 1 steps.",
        lambda c: {"steps": c.steps + 1},
        slot="steps",
    ),
    Mistake(
        "one-step-too-few",
        "This is the answer after steps − 1 steps.",
        lambda c: {"steps": max(0, c.steps - 1)},
        slot="steps",
    ),
    Mistake(
        "single-step",
        "Only one step takes effect: the loop returns early, or each step starts over.",
        lambda c: {"steps": min(1, c.steps)},
        slot="steps",
    ),
    Mistake(
        "no-steps",
        "The weights come back as they started: no step is kept.",
        lambda c: {"steps": 0},
        slot="steps",
    ),
    _step_length("ascent", "The steps go uphill: the gradient must be subtracted.", lambda c: -1),
    _step_length(
        "summed-not-averaged",
        "Each step is N times too long: the gradient is summed over the rows, not averaged.",
        lambda c: len(c.X),
    ),
    _step_length(
        "step-over-n",
        "Each step is N times too short: the gradient is divided by N once too often.",
        lambda c: 1 / len(c.X),
    ),
    _step_length("step-doubled", "Each step is twice too long: check for a stray 2.", lambda c: 2),
    _step_length("step-halved", "Each step is half as long as it should be.", lambda c: 0.5),
    _step_length("lr-ignored", "The gradient is not multiplied by lr.", lambda c: 1 / c.lr),
    Mistake(
        "lam-lr-swapped",
        "lam and lr have changed places, perhaps in a call.",
        lambda c: {"lam": c.lr, "lr": c.lam},
        slot="lr",
    ),
]


def _recoding(slip: Callable[..., Mistake]) -> list[Mistake]:
    """Under −1/+1 labels it is right, and so changes nothing."""

    def shift(c: Case) -> Any:
        return (1 - c.y) / 2 * (c.convention.labels == "0/1")

    def slope(z: Array, c: Case) -> Any:
        return (sigmoid(z) - (c.y + 1) / 2) @ c.X

    def loss(right: float, c: Case) -> Any:
        return right - np.mean(shift(c) * (c.X @ _measured_at(c)))

    message = "The labels are recoded by (y + 1) / 2 as if they were −1 and +1; they are 0 and 1."
    return [
        slip("labels-recoded", message, slope=slope),
        Mistake("labels-recoded", message, then=loss, on="loss"),
    ]


def descent_mistakes(objective: str) -> list[Mistake]:
    """All that goes wrong in (w0, X, y, lam, lr, steps) → w."""
    slip = slips(partial(_flawed_descent, objective))
    ignored = "The start vector is ignored: the descent starts from"
    stochastic = partial(slip, "stochastic-steps", "The steps use one row at a time, not them all.")
    decays = partial(
        slip, "lr-decays", "The step size shrinks from step to step; it should stay at lr."
    )
    epochs = partial(_row_by_row, rows=lambda c: range(c.steps * len(c.X)))
    return [
        Mistake(
            "loss-before-last-step",
            "It is taken before the last step, not at the weights that are returned.",
            lambda c: {"measured_at": partial(_one_step_earlier, objective)},
            then=lambda loss, c: (
                loss * _cost(objective, c, _measured_at(c)) / _cost(objective, c, c.result)
            ),
            on="loss",
            slot="moment",
        ),
        *STEP_MISTAKES,
        Mistake("start-ignored", f"{ignored} zeros.", lambda c: {"w0": 0 * c.w0}, slot="w0"),
        Mistake("start-ignored", f"{ignored} ones.", lambda c: {"w0": c.w0**0}, slot="w0"),
        *penalty_mistakes(objective),
        *loss_mistakes(objective),
        slip(
            "coordinates-one-by-one",
            "The weights are updated one by one; a step must use one gradient for them all.",
            loop=_one_by_one,
        ),
        slip(
            "bias-not-updated",
            "The bias never moves: it takes its step too, only without the penalty.",
            loop=lambda c, gradient: _full_batch(
                c, lambda c, w: gradient(c, w) * (np.arange(len(w)) != c.convention.bias % len(w))
            ),
        ),
        Mistake(
            "steps-counted-per-weight",
            "The step counter goes up for each weight, not once for each step.",
            lambda c: {"steps": -(-c.steps // len(c.w0))},
            slot="steps",
        ),
        slip(
            "stale-gradient",
            "The gradient is taken at the start vector in every step, not at the current weights.",
            loop=lambda c, gradient: c.w0 - sum(_step_sizes(c)) * gradient(c, c.w0),
        ),
        slip(
            "stale-predictions",
            "The predictions are made once, before the loop; each step needs its own.",
            loop=_stale_predictions,
        ),
        *(
            slip(
                "bias-zeroed",
                "Each step sets the bias itself to 0: `v = w` does not copy w.",
                loop=partial(_bias_reset, predicts_first=first),
            )
            for first in (True, False)
        ),
        Mistake(
            "penalty-without-lr",
            "The penalty's part of the step is not multiplied by lr.",
            lambda c: {"lam": c.lam / c.lr},
            slot="lam",
        ),
        stochastic(loop=partial(_row_by_row, rows=lambda c: range(c.steps), share=lambda c: 1)),
        stochastic(loop=partial(epochs, share=lambda c: 1)),
        stochastic(loop=partial(epochs, share=lambda c: 1 / len(c.X))),
        slip(
            "newton-steps",
            "These are Newton steps; the sheet asks for plain gradient steps.",
            loop=partial(_newton, objective),
        ),
        *(
            only("schedule", "constant", decays(loop=partial(_decaying, schedule=schedule)))
            for schedule in _SCHEDULES
        ),
        *schedule_slips(slip),
        *gradient_slips(objective, slip),
        *(_recoding(slip) if objective == "logistic" else ()),
        *returned_loss_mistakes(objective),
    ]


def returned_loss(objective: str) -> Mapping[str, Callable[[Case, Any], Any]]:
    """The extra value `loss`: the data term of J, without the penalty, at the returned weights."""
    return {"loss": partial(_cost, objective)}


def returned_loss_mistakes(objective: str) -> list[Mistake]:
    def with_penalty(norm: Callable[[Array], Any], share: float) -> Mistake:
        def then(loss: float, c: Case) -> Any:
            w = _measured_at(c)
            scale = c.convention.objective(objective).penalty.at(len(c.X))
            return loss + share * scale * c.lam * norm(w * c.convention.penalized(len(w)))

        message = "It includes the penalty, which this course leaves out of the returned loss."
        return Mistake("penalty-in-loss", message, then=then, on="loss", slot="in-loss")

    def scaled(id: str, message: str, then: Any) -> Mistake:
        return Mistake(id, message, then=then, on="loss", slot="factor")

    def padded(epsilon: float) -> Mistake:
        def then(loss: float, c: Case) -> Any:
            z = c.X @ _measured_at(c)
            return loss * padded_log_loss(z, c, epsilon) / padded_log_loss(z, c, 0)

        return Mistake("epsilon-too-large", LARGE_EPSILON, then=then, on="loss", slot="formula")

    def one_term_summed(term: int) -> Mistake:
        def then(loss: float, c: Case) -> Any:
            scale = c.convention.logistic.loss
            missed = scale.at(1) - scale.at(len(c.X))
            return loss + missed * log_terms(c.X @ _measured_at(c), c)[term]

        message = "The 1/N covers only one of the two log terms."
        return Mistake("mean-of-one-term", message, then=then, on="loss", slot="formula")

    squared_only = [
        scaled("no-half", "It is twice too large: the ½ is missing.", lambda loss, c: 2 * loss),
        scaled("rmse", "It is a root mean squared error.", lambda loss, c: (2 * loss) ** 0.5),
        scaled("rmse", "It is the square root of the loss.", lambda loss, c: loss**0.5),
        scaled(
            "loss-times-2n",
            "It is the plain sum of squares, without its 1/2N.",
            lambda loss, c: 2 * len(c.X) * loss,
        ),
        scaled(
            "loss-times-n-squared",
            "It is multiplied by N, not divided: `1 / 2 * n` is n/2.",
            lambda loss, c: loss * len(c.X) ** 2,
        ),
        scaled(
            "mean-absolute-error",
            "It is the mean absolute error, not half the mean squared one.",
            lambda loss, c: np.mean(abs(c.X @ _measured_at(c) - c.y)),
        ),
    ]
    log_only = [
        scaled("negated", "It has the wrong sign.", lambda loss, c: -loss),
        scaled("halved", "It is halved: the log loss has no ½.", lambda loss, c: loss / 2),
        *map(one_term_summed, (1, 0)),
        *map(padded, (1e-6, 1e-5, 1e-4)),
        Mistake(
            "squared-error-loss",
            "It is a squared error, not the log loss.",
            then=lambda loss, c: np.mean((c.X @ _measured_at(c) - c.y) ** 2) / 2,
            on="loss",
            slot="formula",
        ),
    ]
    return [
        *(with_penalty(lambda v: v @ v, share) for share in (1, 0.5, 2)),
        *(with_penalty(np.linalg.norm, share) for share in (1, 0.5, 2)),
        scaled("loss-summed", "It is summed, not averaged.", lambda loss, c: loss * len(c.X)),
        scaled("loss-over-n", "It is divided by N twice.", lambda loss, c: loss / len(c.X)),
        *(squared_only if objective == "ridge" else log_only),
    ]
