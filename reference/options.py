"""Lists the choices that a course makes beyond its objectives, such as a step schedule.

Records store these names, so a released value never changes its meaning.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array


class Choice(NamedTuple):
    """One value of an option.

    words: what it is, in plain text, for a diagnosis.
    rule: the number or function that an oracle applies.
    text: what a statement says, in Markdown with $LaTeX$.
    code: what a model solution says, in Python.
    """

    words: str
    rule: Any
    text: str = ""
    code: str = ""


class Option(NamedTuple):
    """The values that an option can take. The first holds where a convention names none.

    deals_first: whether that one is dealt too. It is not if it is less work than the others.
    narrows: whether an answer that is right under any value is right under the first too.
    """

    choices: Mapping[str, Choice]
    deals_first: bool = True
    narrows: bool = False

    @property
    def default(self) -> str:
        """The value of a convention that does not name this option."""
        return next(iter(self.choices))

    @property
    def dealt(self) -> list[str]:
        """The values that `convention = "random"` may give a student."""
        return list(self.choices)[0 if self.deals_first else 1 :]


def _blocks(n: int, k: int) -> list[Array]:
    return np.array_split(np.arange(n), k)


def _blocks_from_the_end(n: int, k: int) -> list[Array]:
    return [n - 1 - fold[::-1] for fold in reversed(_blocks(n, k))]


def _threshold(probability: float) -> Choice:
    return Choice(f"the threshold {probability}", probability, str(probability), str(probability))


def _margin(percent: int) -> Choice:
    factor = 1 + percent / 100
    words = f"the largest λ within {percent}% of the least error"
    text = rf"the largest $\lambda$ whose error is at most ${factor:g}$ times the least one"
    return Choice(words, factor, text, f"{factor:g}")


_POWERS = {
    "rising": Choice("rising powers", 1, r"x_i, x_i^2, \ldots, x_i^p", "range(1, p + 1)"),
    "falling": Choice("falling powers", -1, r"x_i^p, \ldots, x_i^2, x_i", "range(p, 0, -1)"),
}

# Each rule is the factor on the step size in step t, which counts from 0.
_SCHEDULE = {
    "constant": Choice("a constant step size", lambda t: 1, r"\eta", "lr"),
    "inverse_time": Choice(
        "the step sizes lr / (1 + t/10)",
        lambda t: 1 / (1 + t / 10),
        r"\eta / (1 + t / 10)",
        "lr / (1 + t / 10)",
    ),
    "inverse_root": Choice(
        "the step sizes lr / √(t + 1)",
        lambda t: (t + 1) ** -0.5,
        r"\eta / \sqrt{t + 1}",
        "lr / np.sqrt(t + 1)",
    ),
    "exponential": Choice(
        "the step sizes lr · 0.99^t", lambda t: 0.99**t, r"\eta \cdot 0.99^t", "lr * 0.99**t"
    ),
}

# Each rule makes the error from the mean squared error, whose code goes in place of the braces.
_ERROR = {
    "mse": Choice("the mean squared error", lambda mse: mse, "the mean", "{}"),
    "half_mse": Choice(
        "half the mean squared error", lambda mse: mse / 2, "half the mean", "{} / 2"
    ),
    "rmse": Choice(
        "the root mean squared error",
        lambda mse: mse**0.5,
        "the square root of the mean",
        "np.sqrt({})",
    ),
}

# Each rule combines the folds' errors, along the first axis, given the folds' sizes.
_FOLD_AVERAGE = {
    "mean": Choice(
        "the plain mean of the folds",
        lambda errors, sizes: sum(errors) / len(errors),
        "plain mean",
        "np.mean({errors})",
    ),
    "by_size": Choice(
        "folds weighted by their sizes",
        lambda errors, sizes: np.average(errors, axis=0, weights=sizes),
        "weighted mean",
        "np.average({errors}, weights=[len(fold) for fold in {folds}])",
    ),
    "median": Choice(
        "the median of the folds",
        lambda errors, sizes: np.median(errors, axis=0),
        "median",
        "np.median({errors})",
    ),
}

_SELECTION = {
    "least": Choice("the λ of least error", None, r"the $\lambda$ with the least error"),
    "within_10_percent": _margin(10),
    "within_25_percent": _margin(25),
}

# Each rule is how far the shuffled rows are turned to bring the validation rows to the front.
_HOLDOUT = {
    "any": Choice("any random split", lambda n_val: 0),
    "first": Choice("the first shuffled rows held out", lambda n_val: 0, "first"),
    "last": Choice("the last shuffled rows held out", lambda n_val: n_val, "last"),
}

_FOLD_LAYOUT = {
    "any": Choice(
        "any even folds",
        _blocks,
        "Which rows go together is up to you.",
        "[np.arange(start, n, k) for start in range(k)]",
    ),
    "larger_first": Choice(
        "consecutive folds, the larger first",
        _blocks,
        "Each fold is a run of consecutive rows, the runs are in order, and the larger folds come "
        "first.",
        "np.array_split(np.arange(n), k)",
    ),
    "larger_last": Choice(
        "consecutive folds, the larger last",
        _blocks_from_the_end,
        "Each fold is a run of consecutive rows, the runs are in order, and the larger folds come "
        "last.",
        "np.split(np.arange(n), np.cumsum([(n + f) // k for f in range(k - 1)]))",
    ),
    "rounded_down": Choice(
        "consecutive folds that start at fn/k, rounded down",
        lambda n, k: np.split(np.arange(n), np.arange(1, k) * n // k),
        "Each fold is a run of consecutive rows. Fold $f$, counted from $0$, starts at the row "
        "$f n / k$, rounded down, and ends just before the next fold starts.",
        "[np.arange(f * n // k, (f + 1) * n // k) for f in range(k)]",
    ),
    "in_turn": Choice(
        "rows dealt to the folds in turn",
        lambda n, k: [np.arange(start, n, k) for start in range(k)],
        "Deal the rows to the folds in turn, like cards: row $0$ to the first fold, row $1$ to the "
        "second, and row $k$ to the first again.",
        "[np.arange(start, n, k) for start in range(k)]",
    ),
}

# Each rule is the order of the norm.
_DISTANCE = {
    "euclidean": Choice("Euclidean distance", 2, r"\sqrt{\sum_j (a_j - b_j)^2}", ""),
    "manhattan": Choice("Manhattan distance", 1, r"\sum_j |a_j - b_j|", "ord=1, "),
    "chebyshev": Choice("Chebyshev distance", np.inf, r"\max_j |a_j - b_j|", "ord=np.inf, "),
}

# Each rule picks among the votes for the tied classes, which are listed from the nearest.
_VOTE_TIES = {
    "none": Choice("votes without ties", min),
    "lowest": Choice("ties won by the lowest class", min, "the lowest of them", "min(tied)"),
    "highest": Choice("ties won by the highest class", max, "the highest of them", "max(tied)"),
    "nearest": Choice(
        "ties won by the class with the nearest row",
        lambda tied: tied[0],
        "the one of them that has the nearest of these $k$ rows",
        "tied[0]",
    ),
}

_PATH_START = {
    "largest": Choice("a path that starts at the largest λ", 1, "largest", "lams"),
    "smallest": Choice("a path that starts at the smallest λ", -1, "smallest", "lams[::-1]"),
}

OPTIONS = {
    "powers": Option(_POWERS),
    "schedule": Option(_SCHEDULE, deals_first=False),
    "error": Option(_ERROR),
    "fold_average": Option(_FOLD_AVERAGE),
    "selection": Option(_SELECTION, deals_first=False),
    "holdout": Option(_HOLDOUT, deals_first=False, narrows=True),
    "fold_layout": Option(_FOLD_LAYOUT, deals_first=False, narrows=True),
    "threshold": Option({str(p): _threshold(p) for p in (0.5, 0.3, 0.4, 0.7)}, deals_first=False),
    "distance": Option(_DISTANCE),
    "vote_ties": Option(_VOTE_TIES, deals_first=False),
    "path_start": Option(_PATH_START),
}
