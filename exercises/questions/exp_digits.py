"""Shows what one-vs-all logistic regression learns from handwritten digits."""

from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw, tidy
from ridgemark.graders.questions.experiment import Figure, Table, experiment
from ridgemark.graders.questions.question import Number, Wrong

from ..shared.data_sets import DIGITS_CREDIT, PACKAGES, digits
from ..shared.experiments import (
    exercises,
    feature_weights,
    lambdas,
    sampled_rows,
    with_ones,
)


def generate(draw: Draw) -> dict[str, Any]:
    logistic, images = draw.convention.logistic, sampled_rows(draw, digits(), 400)
    # Twelve of each digit, in turn, so that every training set has all ten.
    of_each = [images[images[:, -1] == digit][:12] for digit in range(10)]
    rows = np.stack(of_each, axis=1).reshape(120, 65)
    sizes = [10, 30, 80]
    return {
        "ones": draw.convention.ones,
        # Five shades of grey, and a string for each image, keep the handout small.
        "images": ["".join(map(str, row)) for row in ((rows[:, :-1] + 2) // 4).tolist()],
        "sizes": sizes,
        "lams": [lambdas(logistic, size, [0.1])[0] for size in sizes],
        "lrs": [tidy(4 / (size * logistic.loss.at(size))) for size in sizes],
        "unknown": draw.integer(110, 119),
    }


def images(data: Any) -> tuple[Array, Array]:
    pixels = np.array([list(image) for image in data.images.tolist()]).astype(int) / 4
    return with_ones(pixels - pixels[:80].mean(axis=0), data), np.arange(120) % 10


def plot(my: Any, data: Any, figure: Figure) -> None:
    (X, y), mistakes = images(data), []
    for size, lam, lr in zip(data.sizes, data.lams, data.lrs):
        W = my.one_vs_all(X[:size], y[:size], 10, lam, lr, 20)
        mistakes.append(100 * np.mean(my.predict_one_vs_all(W, X[80:110]) != y[80:110]))
    pixels = np.array([list(image) for image in data.images[:80].tolist()], dtype=int)
    figure.panel("Some of your images")
    figure.picture(tiled(pixels[:20]))
    means, weights = pixels.reshape(8, 10, 64).mean(axis=0) / 4, feature_weights(W, data)
    weights = weights / (np.abs(weights).max() or 1)
    figure.panel("The mean image of each digit, 0 to 9,\nwith its classifier's weights below it")
    figure.picture(tiled(np.vstack([means[:5], weights[:5], means[5:], weights[5:]])))
    figure.panel("On 30 new images", "training images", "% wrong", y_limits=(-2, 70))
    figure.curve(data.sizes, mistakes)


def tiled(pictures: Array) -> Array:
    """Return pictures of 8 by 8 pixels as one, with five in each row."""
    framed = np.pad(pictures.reshape(-1, 5, 8, 8), [(0, 0), (0, 0), (1, 1), (0, 1)])
    return framed.transpose(0, 2, 1, 3).reshape(-1, 45)


def measure(my: Any, data: Any) -> dict[str, Any]:
    X, y = images(data)
    W = my.one_vs_all(X[:80], y[:80], 10, data.lams[-1], data.lrs[-1], 20)
    return {"digit": np.arange(10), "score": W @ X[data.unknown]}


def ask(table: Table) -> dict[str, Any] | None:
    scores = np.sort(table["score"])
    best, chances = scores[-1], 1 / (1 + np.exp(-scores))
    if not 0.1 < chances[-1] < 0.97:
        return None
    softmax = np.exp(best) / np.exp(scores).sum()
    wrong = [
        Wrong("score", "This is the score: the sigmoid makes it a probability.", best),
        Wrong("softmax", "Each classifier stands alone, so nothing is normalized.", softmax),
    ]
    return {
        "digit": int(table["score"].argmax()),
        "score": best,
        "answer": Number(chances[-1], wrong, 0.005),
    }


exercise = experiment(
    "exp_digits",
    generate,
    calls=exercises("one_vs_all", "predict_one_vs_all"),
    plot=plot,
    measure=measure,
    ask=ask,
    helpers=[with_ones, feature_weights, images, tiled],
    packages=PACKAGES,
    title="Experiment: reading handwritten digits",
    statement=r"""
        Your `one_vs_all` learns ten digits from your own images of 8 by 8 pixels, and your
        `predict_one_vs_all` reads new ones. Each classifier has a weight for each pixel, so it can
        be drawn as an image: ink on a red pixel counts for its digit, and on a blue one against.
        The weights are no portrait of a digit, but mark where it differs from the other nine. What
        does the classifier for 0 make of ink in the middle?

        The table gives each classifier's score $x^\top w$ for one more image. Take the digit that
        is predicted. What probability does its own classifier give to that digit?

        """
    + DIGITS_CREDIT,
    working=r"""
        The digit {{ digit }} has the highest score, and $\sigma({{ score }}) = {{ answer.value }}$.
    """,
)
