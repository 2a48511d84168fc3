"""Shows that the best λ grows with the noise."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.experiment import Figure, Table, experiment, reading
from ridgemark.graders.questions.question import Wrong

from ..shared.experiments import (
    exercises,
    is_clear_minimum,
    lambdas,
    setting,
    with_ones,
)


def generate(draw: Draw) -> dict[str, Any]:
    ridge = draw.convention.ridge
    return {
        **setting(draw),
        "shown": lambdas(ridge, 15, np.logspace(-4, 1, 9)),
        "lams": lambdas(ridge, 15, [0.003, 0.03, 0.3, 3]),
        "sigma": draw.number(0.6, 1.2),
    }


def errors(my: Any, data: Any, wave: float, sigma: float, lams: Array) -> list[float]:
    """Return each λ's mean squared distance from the target, over 8 noisy training sets."""
    x, grid = np.linspace(-1, 1, 15), np.linspace(-1, 1, 50)
    X, X_grid = (with_ones(my.poly_features(at, 8), data) for at in (x, grid))
    noise = np.random.RandomState([data.seed, int(10 * wave)]).randn(8, 15)
    sets = np.sin(wave * x) + sigma * noise
    fits = [np.array([my.ridge(X, y, lam) for y in sets]) for lam in lams]
    return [float(np.mean((W @ X_grid.T - np.sin(wave * grid)) ** 2)) for W in fits]


def plot(my: Any, data: Any, figure: Figure) -> None:
    figure.panel("More noise, more λ", "λ", "mean squared distance from the target", log="xy")
    least = []
    for sigma in (0.1, 0.4, 1.2):
        curve = errors(my, data, 2.5, sigma, data.shown)
        figure.curve(data.shown, curve, f"noise σ = {sigma}")
        least.append((data.shown[np.argmin(curve)], min(curve)))
    best_lams, least_errors = np.transpose(least)
    figure.points(best_lams, least_errors, "best λ")


def measure(my: Any, data: Any) -> dict[str, Any]:
    return {
        "lam": data.lams,
        "little noise": errors(my, data, 2, 0.03, data.lams),
        "much noise": errors(my, data, 2, data.sigma, data.lams),
    }


def ask(table: Table) -> dict[str, Any] | None:
    clean, noisy = table["little noise"], table["much noise"]
    if not is_clear_minimum(clean):
        return None
    kept = clean.argmin()
    on_clean = Wrong("clean-column", "The error on the noisy data is asked for.", clean[kept])
    unchanged = Wrong("not-retuned", "Noisy data has its own best λ, which is larger.", noisy[kept])
    return {
        "kept": table["lam"][kept],
        "answer": [
            reading(noisy[kept], [on_clean], "kept"),
            reading(noisy.min(), [unchanged], "retuned"),
        ],
    }


exercise = experiment(
    "exp_noise_lambda",
    generate,
    calls=exercises("poly_features", "ridge"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, errors],
    title="Experiment: the best λ against noise",
    statement=r"""
        Your functions fit a polynomial of order 8. Each data set has 15 points, and there are three
        levels of noise. Each curve shows how far the fits lie from the target. Follow its lowest
        point as the noise grows.

        The table is for another target, measured by a good sensor (little noise) and by a cheap one
        (much noise). You tune $\lambda$ on the good sensor, and then have to use the cheap one.
        What is the error if you keep that $\lambda$, and what is it if you tune again?
    """,
    working=r"""
        With little noise $\lambda = {{ kept }}$ is best. With much noise it has the error
        ${{ answer[0].value }}$, while a larger $\lambda$ reaches ${{ answer[1].value }}$.
    """,
)
