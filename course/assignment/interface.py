"""Reads the keys of an entry that say how a course calls the exercise."""

from collections.abc import Collection
from typing import Any

import numpy as np

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.oracle_task import Interface, OracleTask
from ridgemark.graders.report import printable
from ridgemark.reference import Convention

from .toml_table import TomlTable

INTERFACE_KEYS = ("function", "arguments", "returns", "fixed", "columns")
# A fixed size or number of steps: the oracle runs it with no time limit.
_LARGEST_COUNT = 10_000


def read_interface(item: TomlTable, exercise: Exercise) -> Interface:
    """Return the interface that an entry describes, checked against its exercise."""
    fixed, inputs = item.table("fixed"), _inputs(exercise, {})
    interface = Interface(
        item.names("function"),
        item.names("arguments"),
        item.names("returns"),
        {key: _fixed_value(fixed, key, inputs.get(key)) for key in fixed.values},
        item.flag("columns"),
    )
    _require(item, "returns", interface.returns, [*exercise.outputs, *exercise.extras])
    if interface.fixed:
        inputs = _inputs_when_fixed(item, exercise, interface, inputs)
    _require(item, "arguments", interface.arguments, inputs)
    return interface


def _require(item: TomlTable, key: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise item.error(
                key,
                f"names {printable(name, 60)}, but {item.text('id')} has {', '.join(known)}."
                f"{did_you_mean(name, known)}",
            )


def _fixed_value(fixed: TomlTable, key: str, usual: Any) -> Any:
    """Return a fixed input's value, in the type that the generator gives that input."""
    value = fixed.values[key]
    numbers = value if isinstance(value, list) else [value]
    if not all(isinstance(n, int | float) and abs(n) < 1e100 for n in numbers):
        raise fixed.wrong(key, "a number, true or false, or a list of numbers")
    if type(usual) is int:
        return fixed.whole(key, 0, _LARGEST_COUNT)
    if isinstance(usual, np.ndarray):
        return np.array(value, usual.dtype)
    return float(value) if isinstance(usual, float) and isinstance(value, int) else value


class _Watched(dict[str, Any]):
    """Fixed values that remember which of them a generator asks for."""

    def __init__(self, values: Any) -> None:
        super().__init__(values)
        self.asked: set[str] = set()

    def get(self, key: str, default: Any = None) -> Any:
        """Return a fixed value, and note that it was asked for."""
        self.asked.add(key)
        return super().get(key, default)

    def __contains__(self, key: object) -> bool:
        self.asked.add(str(key))
        return super().__contains__(key)

    def __getitem__(self, key: str) -> Any:
        self.asked.add(key)
        return super().__getitem__(key)


def _inputs(exercise: Exercise, fixed: dict[str, Any], solve: bool = False) -> dict[str, Any]:
    case = OracleTask(exercise, Convention(), interface=Interface(fixed=fixed)).simplest()
    if solve:
        exercise.solve(case)
    return {key: value for key, value in case.inputs.items() if key not in ("convention", "slack")}


def _inputs_when_fixed(
    item: TomlTable, exercise: Exercise, interface: Interface, usual: Collection[str]
) -> dict[str, Any]:
    watched = _Watched(interface.fixed)
    try:
        inputs = _inputs(exercise, watched, solve=True)
    except UsageError:
        raise
    except Exception as error:
        raise item.error("fixed", f"holds a value that {exercise.id} fails on: {error}.") from None
    _require(item, "fixed", interface.fixed, [*usual, *sorted(watched.asked - set(usual))])
    return inputs
