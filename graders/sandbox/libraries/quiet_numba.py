"""Stands in for Numba, and runs as plain Python what it would compile.

Compiling takes seconds, far longer than the small cases that are graded take without it.
"""

from types import FunctionType
from typing import Any

import numpy as np


def _jit(function: Any = None, *_: Any, **__: Any) -> Any:
    # The first argument is the function in `@njit`, and a signature in `@njit("f8(f8)")`.
    if isinstance(function, FunctionType):
        vars(function)["py_func"] = function
    return function if isinstance(function, FunctionType | type) else _jit


def _vectorize(function: Any = None, *_: Any, **__: Any) -> Any:
    if not isinstance(function, FunctionType):
        return _vectorize
    each = np.frompyfunc(function, function.__code__.co_argcount, 1)
    # The type comes from all the results, so that a first one of 0 does not make them integers.
    return lambda *arrays: np.array(np.asarray(each(*arrays)).tolist())[()]


class _Type:
    """One of Numba's types, which serves in signatures, as a dtype and as a conversion."""

    def __init__(self, name: str) -> None:
        self.dtype = np.dtype(name)

    def __getitem__(self, layout: Any) -> "_Type":
        return self

    def __call__(self, *args: Any) -> Any:
        is_signature = not args or isinstance(args[0], _Type)
        return self if is_signature else self.dtype.type(*args)


_TYPES = ("float64", "float32", "double", "int64", "int32", "intp", "uint8", "f8", "f4", "i8", "i4")
TYPES = {
    **{name: _Type(name) for name in _TYPES},
    "boolean": _Type("bool"),
    "void": _Type("void"),
    **dict.fromkeys(("Tuple", "UniTuple", "Array"), lambda *_, **__: _Type("object")),
}
NAMES = {
    **TYPES,
    **dict.fromkeys(("jit", "njit", "jitclass"), _jit),
    "vectorize": _vectorize,
    "prange": range,
    "set_num_threads": lambda count: None,
    "get_num_threads": lambda: 1,
}
