"""Inside the worker: records the values that the student's expressions take during one call."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from .trials import Meter, Modules, Patch, patched

# A patch passes each expression through the function of this name, with the expression's number.
RECORDER = "_recorded"
LARGEST_VALUE = 600
_MOST_SINGLE_NUMBERS = 100
_MOST_IN_ALL = 60_000


class _Log:
    """Keeps the first and the latest value of each expression, and its first single numbers."""

    def __init__(self) -> None:
        self.first: dict[int, Any] = {}
        self.latest: dict[int, Any] = {}
        self.runs: dict[int, list[float]] = {}

    def record(self, number: int, value: Any) -> Any:
        """Note a copy of the value, if it is a small array of numbers, and hand the value back."""
        is_short_list = isinstance(value, list) and len(value) <= LARGEST_VALUE
        if is_short_list or isinstance(value, float | int | np.number | np.ndarray):
            with suppress(ValueError, TypeError):
                self._keep(number, np.asarray(value))
        return value

    def _keep(self, number: int, array: Any) -> None:
        if array.dtype.kind not in "fiub" or not 0 < array.size <= LARGEST_VALUE:
            return
        self.latest[number] = copy = array.astype(float)
        self.first.setdefault(number, copy)
        if copy.size == 1 and len(run := self.runs.setdefault(number, [])) < _MOST_SINGLE_NUMBERS:
            run.append(copy.item())

    def entries(self) -> list[list[Any]]:
        """Return each expression's number with its values, as far as a reply has room."""
        listed, room = [], _MOST_IN_ALL
        for number, first in self.first.items():
            values = [first, self.latest[number], np.array(self.runs.get(number, []))]
            if (room := room - sum(value.size for value in values)) < 0:
                break
            listed.append([number, *values])
        return listed


def record(
    modules: Modules, call: Callable[[], object], patches: Sequence[Patch], most: int
) -> dict[str, Any]:
    """Make the call once, within `most` lines, and report the values, even if it then fails."""
    log = _Log()
    for names in modules.values():
        names[RECORDER] = log.record
    with suppress(BaseException), patched(modules, patches):
        Meter().run(call, most)
    return {"values": log.entries()}
