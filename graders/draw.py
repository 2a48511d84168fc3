"""Supplies a generator's random choices, from a seed when scoring or from Hypothesis."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from random import Random
from typing import Any, TypeAlias, TypeVar

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
T = TypeVar("T")


class Draw:
    """What a generator draws one case from.

    `choice` and `integer` shrink towards their first option, so list the simplest one that still
    shows every term first. Scored cases take each option equally often. When `small` is true the
    case is one to be shown: arrays hold small whole numbers, for checking by hand.
    """

    def __init__(
        self,
        pick: Callable[[int], int],
        stream: Random,
        convention: Any,
        fixed: Mapping[str, Any],
        small: bool,
    ) -> None:
        self._pick, self._stream = pick, stream
        self.convention, self.fixed, self.small = convention, fixed, small

    def choice(self, *options: T) -> T:
        """Return one of the options."""
        return options[self._pick(len(options))]

    def integer(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, both included."""
        return low + self._pick(high - low + 1)

    def integers(self, below: int, *shape: int) -> Array:
        """Return an array of whole numbers from 0 up to, but without, `below`."""
        # The generator's raw output, unlike NumPy's distributions, is the same in every version.
        raw = np.frombuffer(self._stream.randbytes(4 * prod(shape)), dtype="<u4")
        return np.asarray(raw % below, dtype=np.int64).reshape(shape)

    def numbers(self, *shape: int) -> Array:
        """Return an array of floats of either sign, 0.2 to 2 in size, so that no term vanishes."""
        values = _WHOLE if self.small else _DECIMALS
        return values[self.integers(len(values), *shape)]

    def number(self, low: float, high: float) -> float:
        """Return a float in the range, to two significant digits."""
        return tidy(low + (high - low) * self._stream.random(), 1 if self.small else 2)

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """Return the items as a list in random order."""
        return sorted(items, key=lambda _: self._stream.random())

    def rng(self) -> "Rng":
        """Return an argument that reaches the function as a NumPy Generator."""
        return Rng(self._stream.getrandbits(8 if self.small else 32))


_WHOLE = np.array([1.0, 2.0, -1.0, -2.0, 3.0])
_DECIMALS = np.concatenate([np.arange(-200, -19), np.arange(20, 201)]) / 100


class Rng(int):
    """Stands for `np.random.default_rng(self)`, made afresh for each call."""


def realize(value: Any) -> Any:
    """Return an argument as the function receives it."""
    return np.random.default_rng(int(value)) if isinstance(value, Rng) else value


def tidy(value: float, digits: int = 2) -> float:
    """Round to significant digits, so that a value prints short and alike on every machine."""
    return float(f"{value:.{digits}g}")


class Decks:
    """Makes picks that cover every option before any comes again, at each point of a case."""

    def __init__(self, stream: Random) -> None:
        self._stream = stream
        self._decks: dict[tuple[int, int], list[int]] = {}
        self._position = 0

    def next_case(self) -> None:
        """Start again at the first choice of a case."""
        self._position = 0

    def __call__(self, options: int) -> int:
        self._position += 1
        if options > 64:
            return int(self._stream.random() * options)
        deck = self._decks.setdefault((self._position, options), [])
        if not deck:
            deck.extend(sorted(range(options), key=lambda _: self._stream.random()))
        return deck.pop()
