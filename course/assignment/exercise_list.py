"""Reads an assignment's `exercises` list: ids, tables that adapt one, pools and passages."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.oracle_task import Interface

from .hand_items import ListedHandItem, is_hand_item, read_hand_item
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
        return self.interface.id(self.id)


class ExercisePool(NamedTuple):
    """A group of exercises, by name, of which each student gets `choose`."""

    choose: int
    names: tuple[str, ...]


class ExerciseList(NamedTuple):
    """All that the `exercises` list holds.

    entries: every exercise that is graded automatically, in order, including those of `pools`.
    """

    entries: tuple[ListedExercise, ...]
    pools: tuple[ExercisePool, ...]
    hand_items: tuple[ListedHandItem, ...]
    story: Story


def read_entries(top: TomlTable, load: Loader) -> ExerciseList:
    """Read and check the `exercises` list. `load` returns the exercise that an id names."""
    entries: list[ListedExercise] = []
    pools, hand_items = [], []
    passages: list[Passage] = []
    hints: Hints = {}
    order: list[str] = []
    waiting: list[str] = []
    for item in _items(top, "exercises"):
        if "text" in item.values and not {"id", "kind"} & set(item.values):
            waiting.append(read_markdown(item.only(("text",)), "text"))
            continue
        if is_hand_item(item):
            hand_items.append(_hand_item(item, hints))
            names = [hand_items[-1].item.id]
        elif "from" in item.values or "choose" in item.values:
            members = _members(item, load, hints)
            entries += members
            names = [entry.name for entry in members]
            if (choose := item.whole("choose", 1, len(members))) < len(members):
                pools.append(ExercisePool(choose, tuple(names)))
        else:
            entries.append(_entry(item, load, hints))
            names = [entries[-1].name]
        order += names
        passages += [Passage(text, tuple(names)) for text in waiting]
        waiting = []
        if len(entries) > _MOST_ENTRIES:
            raise top.error("exercises", f"has more than {_MOST_ENTRIES} entries.")
    if not entries:
        raise top.error("exercises", "must list an exercise that is graded automatically.")
    _refuse_repeats(top, entries, hand_items)
    _refuse_missing_functions(top, entries, pools, load)
    story = read_story(top, order, [*passages, *map(Passage, waiting)], hints)
    return ExerciseList(tuple(entries), tuple(pools), tuple(hand_items), story)


def _refuse_repeats(
    top: TomlTable, entries: list[ListedExercise], hand_items: list[ListedHandItem]
) -> None:
    names: list[str] = []
    for entry in entries:
        functions, files = entry.interface.functions or (entry.id,), entry.interface.files
        # Entries with names of their own may share a function's, if it is in different files.
        if files and entry.interface.name:
            functions = tuple(f"{name} in {file}" for name in functions for file in files)
        names += [*functions, *filter(None, [entry.interface.name])]
    names += [listed.item.id for listed in hand_items]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise top.error("exercises", f"lists {repeated} twice.")


def _refuse_missing_functions(
    top: TomlTable, entries: list[ListedExercise], pools: list[ExercisePool], load: Loader
) -> None:
    """Refuse an experiment that calls a function which some students would not have written."""
    pooled = {name for pool in pools for name in pool.names}
    written: set[str] = set()
    for entry in entries:
        exercise = load(entry.id)
        absent = [used for used in exercise.uses if used not in written]
        if exercise.kind == "question" and absent:
            remedy = "list that before it, unadapted and outside any pool"
            raise top.error("exercises", f"has {entry.id}, which calls {absent[0]}: {remedy}.")
        if entry.interface == Interface() and entry.name not in pooled:
            written.add(entry.id)


def _hand_item(item: TomlTable, hints: Hints) -> ListedHandItem:
    given = read_hints(item)
    item.values = {key: value for key, value in item.values.items() if key != "hint"}
    listed = read_hand_item(item)
    if given:
        hints[listed.item.id] = given
    return listed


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
        if is_hand_item(item):
            raise item.error("kind", "is for an item marked by hand, which cannot be in a pool.")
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
