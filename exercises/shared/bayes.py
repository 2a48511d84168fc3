"""Problems for naive Bayes, and mistakes in its estimates and in Bayes' rule."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.exercise import Case, Mistake, Property
from ridgemark.reference.naive_bayes import value_counts

from .problems import Inputs

DISCRETE_DATA = """
        `X` has shape $(N, d)$ and holds whole numbers from $0$ to $V - 1$, where $V$ = `n_values`.
        `y` has shape $(N,)$ and holds classes from $0$ to $K - 1$, where $K$ = `n_classes`. Every
        class occurs in `y`. Some of the $V$ values may be absent from a column, or from a class.
"""


def uneven_classes(draw: Draw, count: int, least: int) -> Array:
    """Labels 0..count−1 in random order, each at least `least` times, and not all equally often."""
    spare = draw.choice(1, 2, 4, 7)
    spare += spare % count == 0
    return np.array(draw.shuffled([*range(count)] * least + draw.integers(count, spare).tolist()))


def discrete_problem(draw: Draw) -> Inputs:
    count, values, columns = draw.choice(
        (2, 3, 2), (3, 2, 4), (2, 4, 3), (3, 4, 2), (4, 3, 5), (3, 3, 3), (2, 5, 1)
    )
    y = uneven_classes(draw, count, 2)
    # The top value is sometimes absent, so that it cannot be read off the data.
    X = draw.integers(values - draw.choice(0, 1), len(y), columns)
    return {"X": X, "y": y, "n_classes": count, "n_values": values}


def distributions(draw: Draw, *shape: int) -> Array:
    """Probabilities in tenths, none of them 0, that sum to 1 along the last axis."""
    tenths = draw.integers(shape[-1], *shape[:-1], 10 - shape[-1])
    probabilities: Array = (1 + np.equal.outer(tenths, np.arange(shape[-1])).sum(axis=-2)) / 10
    return probabilities


def uneven_prior(draw: Draw, count: int) -> Array:
    while np.ptp(prior := distributions(draw, count)) == 0:
        pass
    return prior


def flawed_estimates(
    c: Case,
    alpha: float,
    prior: Any = lambda sizes, alpha: (sizes + alpha) / np.sum(sizes + alpha),
    counted: Any = lambda counts: counts,
    total: Any = lambda counts: counts.sum(axis=2, keepdims=True),
    outcomes: Any = lambda c: c.n_values,
) -> tuple[Array, Array]:
    counts = counted(value_counts(c.X, c.y, c.n_classes, c.n_values))
    return prior(np.bincount(c.y), alpha), (counts + alpha) / (total(counts) + alpha * outcomes(c))


def prior_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """For a `slip` whose implementation has the part `prior(class sizes, alpha)`."""
    return [
        slip(
            "prior-uniform",
            "Every class has the same prior; it should follow how often the class occurs.",
            "prior",
            prior=lambda sizes, alpha: np.full(len(sizes), 1 / len(sizes)),
        ),
        slip(
            "prior-not-normalized",
            "These are counts; a prior sums to 1.",
            "prior",
            prior=lambda sizes, alpha: sizes + alpha,
        ),
        Mistake(
            "logarithms",
            "These are logarithms; return the probabilities themselves.",
            then=lambda prior, c: np.log(prior),
            on="prior",
        ),
    ]


def table_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """For a `slip` whose implementation calls `flawed_estimates`."""

    def swapped(axes: tuple[int, ...]) -> Mistake:
        message = "Its axes are in another order: they should be class, feature, value."
        return Mistake(
            "axes-swapped", message, then=lambda t, c: t.transpose(axes), on="theta", slot="layout"
        )

    return [
        slip(
            "divided-by-all-rows",
            "The counts are divided by the number of all rows, not of the rows of their class.",
            "theta",
            total=lambda counts: counts[:, 0].sum(),
        ),
        slip(
            "normalized-over-features",
            "A class's counts are divided by their total over all features; each feature has a "
            "distribution of its own.",
            "theta",
            total=lambda counts: counts.sum(axis=(1, 2), keepdims=True),
        ),
        slip(
            "classes-pooled",
            "Every class has the same table: the counts run over all rows, not over its own.",
            "theta",
            counted=lambda counts: counts.sum(axis=0) + 0 * counts,
        ),
        Mistake(
            "values-from-data",
            "The number of values is read off X, where some may not occur; use n_values.",
            lambda c: {"n_values": int(c.X.max()) + 1},
            on="theta",
            slot="n_values",
        ),
        swapped((1, 0, 2)),
        swapped((0, 2, 1)),
        swapped((1, 2, 0)),
    ]


TABLES_SUM_TO_ONE = Property(
    "Your theta[k, j] does not sum to 1 over the values.",
    lambda call, c: np.allclose(np.sum(call(c)[1], axis=2), 1),
)


def flawed_posterior(
    c: Case,
    factors: Array,
    likelihood: Any = lambda factors: factors.prod(axis=2),
    joint: Any = np.multiply,
    finish: Any = lambda joint: joint / joint.sum(axis=1, keepdims=True),
) -> Any:
    """`factors[i, k, j]` is the probability, or density, of row i's feature j in class k."""
    return finish(joint(c.prior, likelihood(factors)))


def posterior_slips(slip: Callable[..., Mistake]) -> list[Mistake]:
    """For a `slip` whose implementation calls `flawed_posterior`."""
    return [
        slip(
            "prior-ignored",
            "The prior is left out: the classes are compared by their likelihood alone.",
            joint=lambda prior, likelihood: likelihood,
        ),
        slip(
            "prior-per-feature",
            "The prior is multiplied in once for each feature; it belongs in once.",
            likelihood=lambda factors: factors,
            joint=lambda prior, factors: (prior[:, None] * factors).prod(axis=2),
        ),
        slip("prior-added", "The prior is added to the likelihood, not multiplied.", joint=np.add),
        slip(
            "factors-summed",
            "The features' probabilities are added; independent ones multiply.",
            likelihood=lambda factors: factors.sum(axis=2),
        ),
        slip(
            "last-feature-only",
            "Only the last feature counts: each factor overwrites the one before.",
            likelihood=lambda factors: factors[:, :, -1],
        ),
        slip(
            "not-normalized",
            "These are joint probabilities: each row must still be divided by its sum.",
            finish=lambda joint: joint,
        ),
        slip(
            "normalized-over-rows",
            "Each column sums to 1; it is each row, over the classes, that should.",
            finish=lambda joint: joint / joint.sum(axis=0),
        ),
        slip(
            "normalized-over-all",
            "The whole matrix sums to 1; each row should.",
            finish=lambda joint: joint / joint.sum(),
        ),
        slip(
            "logs-normalized",
            "The logarithms are divided by their sum; take exp first.",
            finish=lambda joint: np.log(joint) / np.log(joint).sum(axis=1, keepdims=True),
        ),
        slip("logarithms", "These are logarithms of the joint, not posteriors.", finish=np.log),
        Mistake(
            "logarithms",
            "These are logarithms; return the probabilities themselves.",
            then=lambda P, c: np.log(P),
        ),
        slip(
            "classes-returned",
            "These are the likeliest classes; return the probability of every class.",
            finish=lambda joint: joint.argmax(axis=1),
        ),
    ]


ROWS_SUM_TO_ONE = Property(
    "Your rows do not sum to 1.", lambda call, c: np.allclose(np.sum(call(c), axis=1), 1)
)
