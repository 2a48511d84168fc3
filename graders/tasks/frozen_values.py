"""Turns inputs, answers and expectations into data that a practice file stores without loss."""

import os
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from ..draw import Rng
from ..sandbox.labels import is_pandas
from .frozen_tables import pack_table, unpack_table


class NotData(Exception):
    """The value is code, or an object of a kind that the engine does not define."""


@cache
def _kinds() -> dict[str, Any]:
    """Return every kind of expectation by name. No other class is ever built from a file."""
    files = [
        n
        for n in os.listdir(os.path.dirname(os.path.dirname(__file__)))
        if n.endswith("expectations.py")
    ]
    modules = [import_module(f"..{name.removesuffix('.py')}", __package__) for name in files]
    return {
        name: kind
        for module in modules
        for name, kind in vars(module).items()
        if isinstance(kind, type) and hasattr(kind, "_fields") and hasattr(kind, "distance")
    }


def pack(value: Any) -> Any:
    """Return a value as plain data, or raise NotData.

    What is neither a plain value nor an array becomes a list that starts with its type.
    """
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "fiub":
            return value if value.ndim else value.item()
        if value.dtype.kind == "U":
            return ["strings", value.tolist()]
    elif isinstance(value, Rng):
        return ["Rng", int(value)]
    elif value is None or isinstance(value, float | int | str):
        return value
    elif is_pandas(value):
        if (table := pack_table(value)) is not None:
            return ["table", pack(table)]
    elif type(value) is dict:
        return ["dict", *map(pack, value.items())]
    elif type(value) in (list, tuple) or _kinds().get(type(value).__name__) is type(value):
        return [type(value).__name__, *map(pack, value)]
    elif isinstance(value, tuple | range) and not hasattr(value, "distance"):
        return pack(tuple(value))
    raise NotData(type(value).__name__)


def unpack(data: Any) -> Any:
    """Undo `pack`. Raise LookupError, TypeError or ValueError on data that it did not make."""
    if isinstance(data, np.ndarray):
        return data.copy()  # The codec's arrays are read-only, and students' code may write.
    if not isinstance(data, list):
        return data
    kind, *parts = data
    if kind == "strings":
        return np.array(parts[0], dtype=str)
    if kind == "table":
        return unpack_table(unpack(parts[0]))
    values = map(unpack, parts)
    if kind in _CONTAINERS:
        return _CONTAINERS[kind](values)
    return Rng(*values) if kind == "Rng" else _kinds()[kind](*values)


_CONTAINERS: dict[str, Any] = {"list": list, "tuple": tuple, "dict": dict}
