from typing import Any

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise, Mistake
from ridgemark.reference.logistic_fits import logistic_map

from ..shared.fits import (
    ANY_METHOD,
    LIKELIHOOD,
    SENSITIVE_STRENGTH,
    converged_on,
    fit_mistakes,
    is_sensitive,
    overlapping,
    sensitive,
    stationary,
)
from ..shared.penalties import BIAS_MISTAKES
from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    if is_sensitive(draw):
        return {"tau": (2 * SENSITIVE_STRENGTH) ** -0.5, **sensitive(draw)}
    # Never 1, where τ, τ² and their inverses are alike.
    return {"tau": draw.choice(0.5, 2.0, 0.6, 1.5, 0.4), **overlapping(draw)}


def acts_as(id: str, message: str, tau: Any) -> Mistake:
    return Mistake(id, message, lambda c: {"tau": tau(c.tau, len(c.X))}, slot="tau")


ACTS = "The prior acts as if λ were"
FACTORS = "the log prior is −‖w‖²/2τ², against a summed log likelihood."

exercise = Exercise(
    logistic_map,
    generate,
    title="Logistic regression with a Gaussian prior",
    statement=LIKELIHOOD
    + r"""
        {% if convention.bias_penalized -%}
        Every weight, the bias too, has
        {%- else -%}
        The bias has a flat prior, and every other weight has
        {%- endif %} an independent normal prior with mean $0$ and standard deviation $\tau$ =
        `tau`. The maximum a posteriori (MAP) weights maximize the likelihood
        $\prod_{i=1}^{N} P(y_i | x_i, w)$ times the prior density of $w$. They also minimize
        the following, for a $\lambda$ that depends on $\tau$ and perhaps on $N$:

        $$ {{ logistic.formula }} $$

        Return the pair `(w, lam)`: the MAP weights, with shape $(d,)$, and that $\lambda$, exactly.
        """
    + ANY_METHOD,
    solution="""
        def logistic_map(X, y, tau):
            {% if convention.logistic.loss.power or convention.logistic.penalty.power -%}
            n = len(y)
            {% endif -%}
            a, b = {{ logistic.a }}, {{ logistic.b }}  # the factors on the two terms of J
            lam = a / (2 * b * tau**2)  # J / a is then minus the log posterior
            return logistic_optimum(X, y, lam), lam
    """,
    outputs={"w": 3, "lam": 2},
    expect={"w": lambda c: converged_on(c, c.result[0])},
    objectives=("logistic",),
    uses=("sigmoid", "logistic_cost", "logistic_gd", "logistic_optimum"),
    mistakes=[
        acts_as(
            "tau-as-variance",
            "τ is taken as the variance; it is the standard deviation.",
            lambda tau, n: tau**0.5,
        ),
        acts_as(
            "prior-inverted",
            "λ grows with τ², but a wider prior is a weaker penalty.",
            lambda tau, n: 1 / tau,
        ),
        acts_as("lambda-doubled", f"{ACTS} twice as large: {FACTORS}", lambda tau, n: tau / 2**0.5),
        acts_as("lambda-halved", f"{ACTS} half as large: {FACTORS}", lambda tau, n: tau * 2**0.5),
        acts_as("lambda-times-n", f"{ACTS} N times larger: {FACTORS}", lambda tau, n: tau / n**0.5),
        acts_as("lambda-over-n", f"{ACTS} N times smaller: {FACTORS}", lambda tau, n: tau * n**0.5),
        acts_as(
            "prior-ignored",
            "The prior has no effect: this is maximum likelihood.",
            lambda tau, n: float("inf"),
        ),
        *BIAS_MISTAKES,
        *fit_mistakes(lambda c: c.result[1]),
    ],
    properties=[stationary(lambda c: c.result[1], weights=lambda returned: returned[0])],
)
