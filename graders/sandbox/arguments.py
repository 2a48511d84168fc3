"""Inside the worker: rebuilds the arguments of a case, and sees which of them a call changes."""

import pickle
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ..draw import realize
from .invocation import Invocation, made
from .labels import is_pandas, is_tensor

_DEEPEST = 8


class UnreadableArgument(Exception):
    """An argument could not be rebuilt in the worker, so the function was never called."""


def rebuild(case: bytes) -> list[Any] | Invocation:
    """Return the arguments of a pickled case, or its adapted call, as the function needs them."""
    try:
        call = pickle.loads(case)
        return call.with_values(made) if isinstance(call, Invocation) else list(map(realize, call))
    except Exception as error:
        raise UnreadableArgument(f"{type(error).__name__}: {error}") from None


def snapshot(value: Any, depth: int = 0) -> Any:
    """Return plain data that differs afterwards if the value is changed in place."""
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return value.tobytes()
    if isinstance(value, float | np.number):
        return repr(value)  # NaN does not equal itself, but its text does.
    if value is None or isinstance(value, int | str | bytes):
        return value
    if depth == _DEEPEST or isinstance(value, type | FunctionType | ModuleType):
        return None
    if isinstance(value, set | bytearray):
        return value.copy()
    parts = _parts(value)
    return type(value) if parts is None else [snapshot(part, depth + 1) for part in parts]


def _parts(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    if is_tensor(value):
        return [repr(value.tolist())]
    if is_pandas(value):
        # As text, labels and cells of every type can be compared, such as dates and missing values.
        return [repr(part.to_numpy().tolist()) for part in (value, *value.axes)]
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, Mapping):
        return value.items()
    if hasattr(value, "__dict__"):
        # Private attributes are left out, since reading an object may fill its caches.
        return [item for item in vars(value).items() if not item[0].startswith("_")]
    return None
