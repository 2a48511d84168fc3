"""What λ means in a course: how each objective is scaled, and how the data is laid out."""

from collections.abc import Collection, Iterator
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from .arrays import Array
from .options import OPTIONS, Choice


class Scale(NamedTuple):
    """The factor 1 / (divisor · N^power) in front of a term, for N rows."""

    divisor: float = 1
    power: int = 0

    def at(self, rows: int) -> float:
        return 1 / (self.divisor * float(rows) ** self.power)

    def times(self, factor: float, rows_power: int = 0) -> "Scale":
        """This scale multiplied by factor · N^rows_power."""
        return Scale(self.divisor / factor, self.power - rows_power)

    def under(self, term: str) -> str:
        """The scaled term in plain text, such as RSS/2N."""
        divisor = f"{self.divisor:g}" * (self.divisor != 1) + "N" * self.power
        return f"{term}/{divisor}" if divisor else term


ONE, HALF, MEAN, HALF_MEAN = SCALES = Scale(1, 0), Scale(2, 0), Scale(1, 1), Scale(2, 1)


class Objective(NamedTuple):
    """loss · (summed loss) + penalty · λ · (norm of the weights)."""

    loss: Scale
    penalty: Scale

    def strength(self, lam: float, rows: int) -> float:
        """The α for which (summed loss) + α · (norm) has the same minimizer."""
        return lam * self.penalty.at(rows) / self.loss.at(rows)


_TERMS = {"ridge": ("RSS", "λ‖w‖²"), "logistic": ("L", "λ‖w‖²"), "lasso": ("RSS", "λ‖w‖₁")}
# Past this many settings of its options, too many rivals would differ in the objective as well.
_FEW_SETTINGS = 4


class Convention(NamedTuple):
    """A course's choices. The defaults are those of the `ng` preset.

    options: pairs of a name in `OPTIONS` and its value, sorted by name. `with_options` sets them.
    """

    ridge: Objective = Objective(HALF_MEAN, HALF_MEAN)
    logistic: Objective = Objective(MEAN, HALF_MEAN)
    lasso: Objective = Objective(HALF_MEAN, ONE)
    bias_penalized: bool = False
    ones: Literal["first", "last"] = "first"
    labels: Literal["0/1", "-1/+1"] = "0/1"
    options: tuple[tuple[str, str], ...] = ()

    def objective(self, name: str) -> Objective:
        return {"ridge": self.ridge, "logistic": self.logistic, "lasso": self.lasso}[name]

    def with_objective(self, name: str, objective: Objective) -> "Convention":
        return self._replace(**{name: objective})  # type: ignore[arg-type]

    def option(self, name: str, unset: str = "") -> str:
        """Return an option's value. Without one, return `unset` or else the option's default."""
        return dict(self.options).get(name) or unset or OPTIONS[name].default

    def choice(self, name: str, unset: str = "") -> Choice:
        """Return the rule and the wording of the value that `option` returns."""
        return OPTIONS[name].choices[self.option(name, unset)]

    def with_options(self, /, **values: str) -> "Convention":
        """Return this convention with these options set. Raise ValueError for an unknown one."""
        for name, value in values.items():
            if name not in OPTIONS:
                raise ValueError(f"{name!r} is not one of the options {', '.join(OPTIONS)}")
            if value not in list(known := OPTIONS[name].choices):
                raise ValueError(f"{name}={value!r} is not one of {', '.join(map(repr, known))}")
        return self._replace(options=tuple(sorted({**dict(self.options), **values}.items())))

    @property
    def has_default_options(self) -> bool:
        """Whether every option has its default value."""
        return all(value == OPTIONS[name].default for name, value in self.options)

    @property
    def bias(self) -> int:
        """The index of the bias among the weights."""
        return 0 if self.ones == "first" else -1

    def penalized(self, size: int) -> Array:
        """1 for each weight that the penalty counts, 0 for a free bias."""
        mask = np.ones(size)
        mask[self.bias] = self.bias_penalized
        return mask

    def with_ones(self, features: Array) -> Array:
        """The features with the column of ones in its place."""
        X = np.ones((len(features), features.shape[1] + 1))
        X[:, slice(1, None) if self.ones == "first" else slice(-1)] = features
        return X

    def encode(self, positive: Array) -> Array:
        """Labels for rows that are, or are not, in the positive class."""
        return np.where(positive, 1.0, 0.0 if self.labels == "0/1" else -1.0)

    def restricted(self, names: Collection[str]) -> "Convention":
        """Return this convention with `ng`'s choices but for the named objectives and options."""
        kept = Convention(options=tuple(pair for pair in self.options if pair[0] in names))
        for name in _objectives_among(names):
            kept = kept.with_objective(name, self.objective(name))
            kept = kept._replace(bias_penalized=self.bias_penalized, ones=self.ones)
        return kept._replace(labels=self.labels) if "logistic" in names else kept

    def rivals(self, names: Collection[str]) -> Iterator["Convention"]:
        """Yield the other ways in which a course may pose the named objectives and options.

        An option that this convention leaves unset is unset in its rivals too.
        """
        varied = [name for name, _ in self.options if name in names]
        settings = [
            self.with_options(**dict(zip(varied, values)))
            for values in product(*(OPTIONS[name].choices for name in varied))
        ]
        others = [setting for setting in settings if setting != self]
        yield from others
        if len(settings) > _FEW_SETTINGS:
            others = [setting for setting in others if setting == settings[0]]
        for setting in (self, *others):
            yield from setting._with_other_objectives(_objectives_among(names))

    def _with_other_objectives(self, objectives: Collection[str]) -> Iterator["Convention"]:
        layouts = [
            self._replace(bias_penalized=True),
            self._replace(bias_penalized=False, ones="first"),
            self._replace(bias_penalized=False, ones="last"),
        ]
        for name in objectives:
            for layout, loss, penalty in product(layouts, SCALES, SCALES):
                rival = layout.with_objective(name, Objective(loss, penalty))
                if rival != self:
                    yield rival
                if name == "logistic":
                    yield rival._replace(labels="-1/+1" if self.labels == "0/1" else "0/1")

    def describe(self, names: Collection[str]) -> str:
        """Return the named objectives, and those of the named options that are set, as text."""
        parts = []
        for name in _objectives_among(names):
            scales, (loss, norm) = self.objective(name), _TERMS[name]
            parts.append(f"{scales.loss.under(loss)} + {scales.penalty.under(norm)}")
        if parts:
            free = f"w[{self.bias}] free"
            parts.append("every weight penalized" if self.bias_penalized else free)
        if "logistic" in names:
            parts.append(f"labels {self.labels}")
        parts += [self.choice(name).words for name, _ in self.options if name in names]
        return ", ".join(parts)


def _objectives_among(names: Collection[str]) -> list[str]:
    return [name for name in names if name not in OPTIONS]


PRESETS = {
    "ng": Convention(),
    "caltech": Convention(
        Objective(MEAN, MEAN), Objective(MEAN, MEAN), Objective(MEAN, MEAN), True, labels="-1/+1"
    ),
    "epfl": Convention(
        Objective(HALF_MEAN, ONE), Objective(MEAN, ONE), Objective(HALF_MEAN, ONE), True
    ),
    "uw": Convention(Objective(ONE, ONE), Objective(ONE, ONE), Objective(ONE, ONE)),
    "sklearn": Convention(Objective(ONE, ONE), Objective(ONE, HALF), Objective(HALF_MEAN, ONE)),
}


def resolve(convention: Convention | str) -> Convention:
    """The convention itself, or the preset of that name."""
    if not isinstance(convention, str):
        return convention
    if convention not in PRESETS:
        raise ValueError(f"convention={convention!r} is not one of {', '.join(PRESETS)}")
    return PRESETS[convention]
