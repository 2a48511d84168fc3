"""Reads the keys of an entry that say how a course calls the exercise."""

from collections.abc import Collection
from keyword import iskeyword
from typing import Any

import numpy as np

from ridgemark.exercises import catalogue
from ridgemark.graders.errors import UsageError
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.interface import Interface, spec_of
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.files import CODE_SUFFIXES
from ridgemark.reference import Convention

from .known_names import require_known
from .own_convention import read_convention
from .toml_table import TomlTable

# An edition in `also` may replace these. The others hold for the entry as a whole.
_CALL_KEYS = (
    *("arguments", "returns", "fixed", "columns", "construct", "before", "shares", "may_change"),
    "convention",
)
INTERFACE_KEYS = ("function", *_CALL_KEYS, "file", "name", "also", "variable")
# A fixed size or number of steps: the oracle runs it with no time limit.
_LARGEST_COUNT = 10_000
_MOST_VALUES, _MOST_EDITIONS = 30, 8


def read_interface(item: TomlTable, exercise: Exercise) -> Interface:
    """Return the interface that an entry describes, checked against its exercise."""
    editions = item.values.get("also", [])
    is_tables = isinstance(editions, list) and all(isinstance(e, dict) for e in editions)
    if not is_tables or len(editions) > _MOST_EDITIONS:
        raise item.wrong("also", f"a list of up to {_MOST_EDITIONS} tables")
    interface, also = _one_way(item, exercise), []
    for number, values in enumerate(editions, 1):
        edition = item.inner(values, f"also, entry {number}: ").only((*_CALL_KEYS, "beside", "id"))
        kept = {k: v for k, v in item.values.items() if k != "shares" or "returns" not in values}
        edition.values = {**kept, **values}
        other = _other_exercise(edition) if "id" in values else None
        also.append(_one_way(edition, other or exercise)._replace(exercise=other))
    return interface._replace(also=tuple(also))


def _other_exercise(edition: TomlTable) -> Exercise:
    id = edition.text("id")
    exercise = catalogue.load(id) if id in catalogue.topics() else None
    if not isinstance(exercise, Exercise) or "convention" not in edition.values:
        raise edition.wrong(
            "id", "a code exercise from `grade list`, with a `convention` beside it"
        )
    return exercise


def _one_way(item: TomlTable, exercise: Exercise) -> Interface:
    fixed, inputs = item.table("fixed"), _inputs(exercise, {})
    interface = Interface(
        functions=_functions(item),
        arguments=_texts(item, "arguments"),
        returns=_texts(item, "returns"),
        fixed={key: _fixed_value(fixed, key, inputs.get(key)) for key in fixed.values},
        columns=item.flag("columns"),
        construct=_texts(item, "construct"),
        before=_texts(item, "before"),
        may_change=item.names("may_change"),
        files=_files(item, "file"),
        name=_own_name(item),
        beside=_beside(item),
        variable="variable" in item.values,
        convention=read_convention(item) if "convention" in item.values else None,
    )
    if interface.fixed:
        inputs = _inputs_when_fixed(item, exercise, interface, inputs)
    require_known(item, "may_change", interface.may_change, inputs)
    outputs = [*exercise.outputs, *exercise.extras]
    if interface.needs_adapter:
        from .adapter_checks import check_adapter

        check_adapter(item, exercise, interface, inputs)
    else:
        require_known(item, "returns", interface.returns, outputs)
        require_known(item, "arguments", interface.arguments, inputs)
    return interface._replace(shares=_shares(item, spec_of(exercise, interface, None).returns))


def _functions(item: TomlTable) -> tuple[str, ...]:
    """Return the accepted names of the function or method, or the name of the variable."""
    if "variable" in item.values:
        if clash := {"function", "arguments", "columns"} & item.values.keys():
            raise item.error(min(clash), "is for a function, and this entry is a variable.")
        names: tuple[str, ...] = (_single_name(item, "variable"),)
    else:
        names = _texts(item, "function")
    if not all(map(_is_name, names)):
        raise item.wrong("function", "a Python name or Class.method in quotes, or a list of them")
    if len({"." in name for name in names}) > 1:
        raise item.error("function", "mixes functions and methods.")
    for key in ("construct", "before"):
        if key in item.values and not (names and "." in names[0]):
            raise item.error(key, 'is for a method: write function = "Class.method".')
    return names


def _texts(item: TomlTable, key: str) -> tuple[str, ...]:
    """Return a list of texts. A single one may stand without brackets."""
    texts = item.texts(key)
    if len(texts) > _MOST_VALUES:
        raise item.error(key, f"has more than {_MOST_VALUES} entries.")
    named = [text.strip() for text in texts if text.strip().isidentifier() and text != "_"]
    if key in ("function", "returns") and len(set(named)) < len(named):
        raise item.wrong(key, "a list of different names")
    return tuple(text.strip() for text in texts)


def _single_name(item: TomlTable, key: str) -> str:
    if key in item.values and len(item.names(key)) != 1:
        raise item.wrong(key, "one Python name in quotes")
    return "".join(item.names(key))


def _own_name(item: TomlTable) -> str:
    name = item.text("name") if "name" in item.values else ""
    if name and not _is_name(name):
        raise item.wrong("name", "a Python name or Class.method in quotes")
    return name


def _is_name(name: str) -> bool:
    parts = name.split(".")
    return len(parts) <= 2 and all(part.isidentifier() and not iskeyword(part) for part in parts)


def _files(item: TomlTable, key: str) -> tuple[str, ...]:
    files = _texts(item, key)
    for file in files:
        if not file.isprintable() or ":" in file or not file.lower().endswith(CODE_SUFFIXES):
            raise item.wrong(key, 'the name of a script or a notebook, such as "lasso.py"')
    return tuple(file.replace("\\", "/") for file in files)


def _beside(item: TomlTable) -> str:
    if "beside" in item.values and "." in item.text("beside"):
        return _files(item, "beside")[0]
    return _single_name(item, "beside")


def _shares(item: TomlTable, results: Collection[str]) -> tuple[float, ...]:
    if "shares" not in item.values:
        return ()
    shares = item.values["shares"]
    is_list = isinstance(shares, list) and len(shares) == len(results)
    if not (is_list and all(type(n) in (int, float) and 0 <= n <= 1000 for n in shares)):
        raise item.wrong("shares", f"a list with a number for each of {', '.join(results)}")
    if not any(shares):
        raise item.error("shares", "are all 0.")
    return tuple(shares)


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
        if set(interface.fixed) - {*usual, *watched.asked}:
            # A generator may ask for an option only on some of its cases.
            _ = OracleTask(exercise, Convention(), interface=Interface(fixed=watched)).cases
    except UsageError:
        raise
    except Exception as error:
        raise item.error("fixed", f"holds a value that {exercise.id} fails on: {error}.") from None
    require_known(item, "fixed", interface.fixed, [*usual, *sorted(watched.asked - set(usual))])
    return inputs
