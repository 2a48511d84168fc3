"""Reads an assignment's `exercises` list: ids, tables that adapt an exercise, and pools."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

import numpy as np

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.oracle_task import Interface, OracleTask
from ridgemark.graders.report import printable
from ridgemark.reference import Convention

from .toml_table import TomlTable

# The objectives that a convention defines, and that an exercise may say it depends on.
OBJECTIVES = ("ridge", "logistic", "lasso")
_INTERFACE_KEYS = ("function", "arguments", "returns", "fixed", "columns")
_MOST_POINTS = 1000
_MOST_ENTRIES = 200
# A fixed size or number of steps: the oracle runs it with no time limit.
_LARGEST_COUNT = 10_000

Loader = Callable[[str], Any]


class ListedExercise(NamedTuple):
    """One exercise as the assignment sets it. `id` is the exercise's own."""

    id: str
    points: float
    interface: Interface = Interface()

    @property
    def name(self) -> str:
        """The name that the student defines, and that variants and reports use."""
        return self.interface.functions[0] if self.interface.functions else self.id


class ExercisePool(NamedTuple):
    """A group of exercises, by name, of which each student gets `choose`."""

    choose: int
    names: tuple[str, ...]


def read_entries(
    top: TomlTable, load: Loader
) -> tuple[tuple[ListedExercise, ...], tuple[ExercisePool, ...]]:
    """Return every listed exercise in order, including those in pools, and the pools."""
    entries: list[ListedExercise] = []
    pools = []
    for item in _items(top, "exercises"):
        if "from" in item.values or "choose" in item.values:
            members = _members(item, load)
            choose = item.whole("choose", 1, len(members))
            if choose < len(members):
                pools.append(ExercisePool(choose, tuple(entry.name for entry in members)))
            entries += members
        else:
            entries.append(_entry(item, load))
        if len(entries) > _MOST_ENTRIES:
            raise top.error("exercises", f"has more than {_MOST_ENTRIES} entries.")
    names = [name for entry in entries for name in entry.interface.functions or (entry.id,)]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise top.error("exercises", f"lists {repeated} twice.")
    return tuple(entries), tuple(pools)


def _items(settings: TomlTable, key: str) -> Iterator[TomlTable]:
    items = settings.values.get(key)
    if not (items and isinstance(items, list) and all(isinstance(i, str | dict) for i in items)):
        raise settings.wrong(key, 'a list of ids or tables, such as ["ridge", "cv_error"]')
    if len(items) > _MOST_ENTRIES:
        raise settings.error(key, f"has more than {_MOST_ENTRIES} entries.")
    for number, item in enumerate(items, 1):
        values = item if isinstance(item, dict) else {"id": item}
        yield settings.inner(values, f"{key}, entry {number}: ")


def _members(pool: TomlTable, load: Loader) -> list[ListedExercise]:
    pool.only(("choose", "from", "points"))
    shared = {"points": pool.number("points", 0, _MOST_POINTS)} if "points" in pool.values else {}
    members = []
    for item in _items(pool, "from"):
        item.values = {**shared, **item.values}
        members.append(_entry(item, load))
    if len({entry.points for entry in members}) > 1:
        raise pool.error("from", "mixes different points: give the pool its own `points`.")
    return members


def _entry(item: TomlTable, load: Loader) -> ListedExercise:
    id = item.only(("id", "points", *_INTERFACE_KEYS)).text("id")
    try:
        exercise = load(id)
    except LookupError as unknown:
        raise item.error(f'"{id}"', str(unknown)) from None
    points = item.number("points", 0, _MOST_POINTS, exercise.points)
    adapting = [key for key in _INTERFACE_KEYS if key in item.values]
    if not adapting:
        return ListedExercise(id, points)
    if not isinstance(exercise, Exercise):
        raise item.error(adapting[0], f"is only for code exercises, and {id} is a question.")
    return ListedExercise(id, points, _interface(item, exercise))


def _interface(item: TomlTable, exercise: Exercise) -> Interface:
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
