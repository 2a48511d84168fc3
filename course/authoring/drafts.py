"""Holds what the generators of drafted exercises import, so its public names must stay."""

import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from copy import deepcopy
from io import StringIO
from types import FrameType
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw, Rng, realize
from ridgemark.graders.structure_expectations import equal_to

Generator = Callable[[Draw], Mapping[str, Any]]

_MOST_TRIES = 200
_MOST_LINES = 50_000
# A nudge of this relative size may move the result by this share of the tolerance.
_NUDGE, _MOST_MOVEMENT = 1e-9, 0.1


def between(draw: Draw, low: float, high: float, *shape: int) -> Array:
    """Return an array of short floats in a range."""
    steps = draw.integers(1001, *shape) / 1000
    return np.round(low + (high - low) * steps, 3 - int(np.floor(np.log10(high - low))))


def labels(draw: Draw, classes: int, *shape: int) -> Array:
    """Return whole numbers from 0, among which each class occurs if there is room."""
    values = draw.integers(classes, *shape).ravel().copy()
    values[:classes] = np.arange(classes)[: values.size]
    return np.reshape(draw.shuffled(values.tolist()), shape)


def shares(draw: Draw, *shape: int) -> Array:
    """Return positive numbers that add up to 1 along the last axis."""
    weights = 1.0 + draw.integers(200, *shape)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def covariance(draw: Draw, *shape: int) -> Array:
    """Return a symmetric, positive definite matrix, or a stack of them."""
    root = draw.numbers(*shape)
    return np.asarray(np.round(root @ root.swapaxes(-1, -2), 4) + np.eye(shape[-1]))


def centred(values: Array) -> Array:
    """Return the columns less their means."""
    return np.asarray(values - values.mean(axis=0))


def with_gaps(draw: Draw, values: Array) -> Array:
    """Return the values with about a fifth of them missing."""
    return np.where(draw.integers(5, *values.shape) == 0, np.nan, values)


def steady(oracle: Callable[..., Any], inputs: Generator) -> Generator:
    """Return a generator that draws `inputs` again until the oracle is steady on them."""

    def generate(draw: Draw) -> Mapping[str, Any]:
        for tries in range(_MOST_TRIES):
            # The small whole numbers of a case to be shown may always tie.
            draw.small = draw.small and tries < 10
            if not (trouble := unsteadiness(oracle, drawn := inputs(draw))):
                return drawn
        raise ValueError(f"the oracle is steady on none of {_MOST_TRIES} cases: {trouble}")

    return generate


def unsteadiness(oracle: Callable[..., Any], inputs: Mapping[str, Any]) -> str:
    """Return why these inputs would make an unfair case, or an empty string if they would not.

    The oracle must finish soon with finite values, which must hardly move when the inputs are
    nudged. That keeps clear of ties, thresholds and ill-conditioned problems.
    """
    try:
        right = equal_to(result := _within_limit(oracle, inputs))
        if not right.distance(result) <= 1:
            return "its result is not finite numbers, text or a collection of those"
        for sign in (1, -1):
            moved = _within_limit(oracle, _nudged(dict(inputs), sign))
            if not right.distance(moved) <= _MOST_MOVEMENT:
                return "its result changes with rounding or from run to run"
    except _TooLong:
        return "it takes too long"
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return ""


class _TooLong(BaseException):
    """The oracle has run more lines than a quick case needs."""


def _within_limit(oracle: Callable[..., Any], inputs: Mapping[str, Any]) -> Any:
    """Call the oracle. Its work is counted in lines, so that cases are alike on every machine."""
    lines, file, earlier = 0, oracle.__code__.co_filename, sys.gettrace()

    def count(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal lines
        if frame.f_code.co_filename != file:
            return None
        if (lines := lines + (event == "line")) > _MOST_LINES:
            raise _TooLong
        return count

    given = {name: realize(v) if isinstance(v, Rng) else deepcopy(v) for name, v in inputs.items()}
    with np.errstate(all="ignore"), warnings.catch_warnings(), redirect_stdout(StringIO()):
        warnings.simplefilter("ignore")
        sys.settrace(count)
        try:
            return oracle(**given)
        finally:
            sys.settrace(earlier)


def _nudged(value: Any, sign: int) -> Any:
    if type(value) in (list, tuple):
        return type(value)(_nudged(item, sign * (-1) ** at) for at, item in enumerate(value))
    if type(value) is dict:
        return dict(zip(value, _nudged(list(value.values()), sign)))
    if isinstance(value, float):
        return value * (1 + sign * _NUDGE)
    if not isinstance(value, np.ndarray) or value.dtype.kind != "f":
        return value
    # Labels, and a column of ones, are exact and may be compared with ==.
    is_exact = np.all(np.atleast_1d(value == np.round(value)), axis=0)
    pattern = np.cos(np.arange(value.size) ** 2).reshape(value.shape)
    return np.where(is_exact, value, value * (1 + sign * _NUDGE * pattern))
