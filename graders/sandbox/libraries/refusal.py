"""Inside the worker: keeps the work of a refused library out of every result.

The library never runs. Importing it gives a placeholder, which the code may print or pass
around. The code fails only if its result or one of its decisions depends on that placeholder.
"""

import os
import sys
from collections.abc import Collection, Iterator
from itertools import islice
from math import nan
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from .placeholder import Placeholder, names_to_unpack, next_instructions

# Libraries that do the exercises' work, by import name. An assignment may allow them.
SOLVING_LIBRARIES = {"sklearn": "scikit-learn", "statsmodels": "statsmodels"}

# The refused calls whose results the code has turned into plain numbers, which are NaN.
converted: list[str] = []


class RefusedLibrary(ImportError):
    """The code depends on a library that is not allowed. The argument names what it used."""


class Refused(Placeholder):
    """Something that was imported from a refused library, or computed from such a thing."""

    def _result(self, *args: Any, **kwargs: Any) -> "Refused":
        return _Result(self._name)

    def _refuse(self, *args: Any) -> NoReturn:
        raise RefusedLibrary(self._name)

    __len__ = __index__ = __int__ = __contains__ = _refuse

    def __bool__(self) -> bool:
        # An assertion that compares with the library checks the result, and does not make it.
        for step in islice(next_instructions(sys._getframe(1)), 4):
            if step.opname == "LOAD_ASSERTION_ERROR" or "AssertionError" in step.argrepr:
                return True
        raise RefusedLibrary(self._name)

    def __iter__(self) -> Iterator["Refused"]:
        count = names_to_unpack(sys._getframe(1))
        if count is None:
            self._refuse()
        return iter([self] * count)

    def __float__(self) -> float:
        # Printing with "%f" comes this way, so it must not fail. NaN is never a right value.
        converted.append(self._name)
        return nan

    def __array__(self, *args: Any, **kwargs: Any) -> Any:
        return np.array(float(self))


class _Result(Refused):
    """The result of a refused call. All that is derived from it keeps the name of that call."""

    def __getattr__(self, name: str) -> "Refused":
        if name.startswith("_"):
            raise AttributeError(name)
        return self


def check(value: Any) -> None:
    """Raise RefusedLibrary if a returned value holds a placeholder, or the NaN made from one."""
    if isinstance(value, Refused):
        value._refuse()
    if isinstance(value, list | tuple):
        for part in value:
            check(part)
    elif converted and isinstance(value, float | np.ndarray):
        array = np.asarray(value)
        if array.dtype.kind == "f" and np.isnan(array).any():
            raise RefusedLibrary(converted[0])


def forbid_files(refused: Collection[str]) -> None:
    """Make Python refuse to open the files of these libraries, however it is asked to.

    This is an audit hook, which Python gives no way to remove. Where there is Landlock, the
    kernel refuses the same files.
    """
    ours = str(Path(__file__).absolute().parents[3])
    folders = {os.path.join(ours, name, ""): "ridgemark" for name in ("reference", "exercises")}
    for library in set(refused) - {"ridgemark"}:
        folders.update({os.path.join(path, library, ""): library for path in sys.path})

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            for folder, library in folders.items():
                if path.startswith(folder):
                    raise RefusedLibrary(library)

    sys.addaudithook(audit)
