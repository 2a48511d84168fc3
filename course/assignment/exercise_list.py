"""Reads an assignment's `exercises` list: ids, tables that adapt one, pools and passages."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.oracle_task import Interface

from .interface import INTERFACE_KEYS, read_interface
from .story import Passage, Story, read_hints, read_markdown, read_story
from .toml_table import TomlTable

# The objectives that a convention defines, and that an exercise may say it depends on.
OBJECTIVES = ("ridge", "logistic", "lasso")
_MOST_POINTS = 1000
_MOST_ENTRIES = 200

Loader = Callable[[str], Any]
Hints = dict[str, tuple[str, ...]]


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
) -> tuple[tuple[ListedExercise, ...], tuple[ExercisePool, ...], Story]:
    """Return every listed exercise in order, including those in pools; the pools; and the story."""
    entries: list[ListedExercise] = []
    pools = []
    passages: list[Passage] = []
    hints: Hints = {}
    waiting: list[str] = []
    for item in _items(top, "exercises"):
        if "text" in item.values and not {"id", "kind"} & set(item.values):
            waiting.append(read_markdown(item.only(("text",)), "text"))
            continue
        if "from" in item.values or "choose" in item.values:
            members = _members(item, load, hints)
            choose = item.whole("choose", 1, len(members))
            if choose < len(members):
                pools.append(ExercisePool(choose, tuple(entry.name for entry in members)))
        else:
            members = [_entry(item, load, hints)]
        entries += members
        passages += [Passage(text, tuple(entry.name for entry in members)) for text in waiting]
        waiting = []
        if len(entries) > _MOST_ENTRIES:
            raise top.error("exercises", f"has more than {_MOST_ENTRIES} entries.")
    names = [name for entry in entries for name in entry.interface.functions or (entry.id,)]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise top.error("exercises", f"lists {repeated} twice.")
    if not entries:
        raise top.error("exercises", "holds only text, and no exercise.")
    story = read_story(top, [*passages, *map(Passage, waiting)], hints)
    return tuple(entries), tuple(pools), story


def _items(settings: TomlTable, key: str) -> Iterator[TomlTable]:
    items = settings.values.get(key)
    if not (items and isinstance(items, list) and all(isinstance(i, str | dict) for i in items)):
        raise settings.wrong(key, 'a list of ids or tables, such as ["ridge", "cv_error"]')
    if len(items) > _MOST_ENTRIES:
        raise settings.error(key, f"has more than {_MOST_ENTRIES} entries.")
    for number, item in enumerate(items, 1):
        values = item if isinstance(item, dict) else {"id": item}
        yield settings.inner(values, f"{key}, entry {number}: ")


def _members(pool: TomlTable, load: Loader, hints: Hints) -> list[ListedExercise]:
    pool.only(("choose", "from", "points"))
    shared = {"points": pool.number("points", 0, _MOST_POINTS)} if "points" in pool.values else {}
    members = []
    for item in _items(pool, "from"):
        item.values = {**shared, **item.values}
        members.append(_entry(item, load, hints))
    if len({entry.points for entry in members}) > 1:
        raise pool.error("from", "mixes different points: give the pool its own `points`.")
    return members


def _entry(item: TomlTable, load: Loader, hints: Hints) -> ListedExercise:
    """Return the exercise that an item lists, and add its hints to `hints`."""
    entry = _exercise(item, load)
    if given := read_hints(item):
        hints[entry.name] = given
    return entry


def _exercise(item: TomlTable, load: Loader) -> ListedExercise:
    id = item.only(("id", "points", "hint", *INTERFACE_KEYS)).text("id")
    try:
        exercise = load(id)
    except LookupError as unknown:
        raise item.error(f'"{id}"', str(unknown)) from None
    points = item.number("points", 0, _MOST_POINTS, exercise.points)
    adapting = [key for key in INTERFACE_KEYS if key in item.values]
    if not adapting:
        return ListedExercise(id, points)
    if not isinstance(exercise, Exercise):
        raise item.error(adapting[0], f"is only for code exercises, and {id} is a question.")
    return ListedExercise(id, points, read_interface(item, exercise))
