"""Chooses small sizes for a drafted generator, keeping those equal that were equal when recorded.

A size is known by its values in the recorded calls, one for each call.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

Size = tuple[int, ...]
# How far a draft departs from the recorded sizes: all vary, only large ones do, or none does.
Freedom = Literal["all", "large", "none"]

_LARGE = 13


@dataclass
class _Use:
    """The places in which one size occurs."""

    slots: set[str] = field(default_factory=set)
    is_width: bool = False
    is_square: bool = False
    is_length: bool = False


class Sizes:
    """Collects the sizes of the recorded values, and then names and draws each of them.

    stated: the numbers that the code or its docstring spells out, which may be fixed sizes.
    taken: names that the generator needs for other things.
    """

    def __init__(self, freedom: Freedom, stated: Collection[int], taken: Collection[str]) -> None:
        self._freedom, self._stated, self._taken = freedom, stated, taken
        self._uses: dict[Size, _Use] = {}
        self._names: dict[Size, str] = {}
        self.lines: list[str] = []

    def note(self, slot: str, shapes: list[tuple[int, ...]]) -> None:
        """Take in the shapes that one value had in the recorded calls."""
        sizes = list(zip(*shapes))
        for axis, size in enumerate(sizes):
            use = self._uses.setdefault(size, _Use())
            use.slots.add(slot)
            use.is_length = use.is_length or axis == 0
            use.is_square = use.is_square or sizes.count(size) > 1
            # Rows may also run along the second axis, beside a few features.
            is_beside_rows = max(sizes[0]) >= min(max(size), _LARGE) and size != sizes[0]
            use.is_width = use.is_width or (axis > 0 and is_beside_rows)

    def has(self, size: Size) -> bool:
        """Return whether some recorded value has an axis of this size."""
        return size in self._uses and max(size) > 1

    def covering(self, least: Size, *, tightly: bool) -> Size | None:
        """Return the smallest size that is never below these, and if `tightly` meets them once."""
        fitting = [
            size
            for size in self._uses
            if len(size) == len(least) and max(size) > 1
            if min(room := [a - b for a, b in zip(size, least)]) >= 0
            if 0 in room or not tightly
        ]
        return min(fitting, key=sum, default=None)

    def name(self, size: Size) -> str:
        """Return the source of a size, and add the line that draws it if it is new."""
        if size not in self._names:
            drawn, wanted = self._drawn(size)
            if wanted:
                used = {*self._taken, *self._names.values()}
                options = (f"{wanted}{number if number > 1 else ''}" for number in count(1))
                name = next(option for option in options if option not in used)
                self.lines.append(f"{name} = {drawn}")
            self._names[size] = name if wanted else drawn
        return self._names[size]

    def _drawn(self, size: Size) -> tuple[str, str]:
        """Return how a size is drawn, with the stem of its name unless it needs none."""
        use, largest = self._uses.get(size, _Use(is_width=True)), max(size)
        if largest <= 1 or self._freedom == "none":
            return str(size[0]), ""
        # Such as weights that have one more entry than the rows have features.
        if self.has(one_less := tuple(value - 1 for value in size)):
            return f"{self.name(one_less)} + 1", ""
        if largest < _LARGE and self._freedom == "large":
            return str(size[0]), ""
        is_longest = largest == max(map(max, self._uses), default=0)
        is_alone_square = use.is_square and len(use.slots) == 1 and not is_longest
        is_stated = largest in self._stated and largest <= 4 and (use.is_width or not is_longest)
        if len(set(size)) == 1 and largest < _LARGE and (is_alone_square or is_stated):
            return str(largest), ""
        if not use.is_width and is_longest:
            return "draw.integer(8, 14)", "n"
        if not use.is_width and largest >= _LARGE:
            return "draw.integer(6, 8)", "m"
        return ("draw.integer(2, 4)" if min(size) <= 4 else "draw.integer(3, 5)"), "d"
