"""Inside the worker: puts back what NumPy has removed since 1.25, the oldest that we support.

A student whose code passes at home must not fail because the grading host's NumPy is newer.
Apart from eigenvalues and star imports, each part acts only after the installed NumPy refuses.
"""

import ctypes
import math
import sys
from collections.abc import Callable, Collection
from functools import wraps
from importlib import import_module
from types import GeneratorType, ModuleType
from typing import Any

import numpy as np

from .placeholder import is_submission

# What the student's code has relied on, each as advice on what to write today.
used: list[str] = []

# Each removed name, with the expression that takes its place.
_NAMES = {
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "np.inf"),
    **dict.fromkeys(("NaN", "NAN"), "np.nan"),
    **dict.fromkeys(("cfloat", "complex_"), "np.complex128"),
    **dict.fromkeys(("clongfloat", "longcomplex"), "np.clongdouble"),
    **dict.fromkeys(("unicode_", "str0"), "np.str_"),
    **dict.fromkeys(("string_", "bytes0"), "np.bytes_"),
    **{
        name: f"np.exceptions.{name}"
        for name in ("AxisError", "ComplexWarning", "RankWarning", "VisibleDeprecationWarning")
    },
    "NINF": "-np.inf",
    "PZERO": "0.0",
    "NZERO": "-0.0",
    "float_": "np.float64",
    "longfloat": "np.longdouble",
    "singlecomplex": "np.complex64",
    "bool8": "np.bool_",
    "int0": "np.intp",
    "uint0": "np.uintp",
    "object0": "np.object_",
    "math": "math",
    "mat": "np.asmatrix",
    "product": "np.prod",
    "cumproduct": "np.cumprod",
    "alltrue": "np.all",
    "sometrue": "np.any",
    "round_": "np.round",
    "row_stack": "np.vstack",
    "trapz": "np.trapezoid",
    "disp": "print",
    "issubclass_": "issubclass",
    "issubsctype": "np.issubdtype",
    "DataSource": "np.lib.npyio.DataSource",
    "in1d": "lambda a, b, *args, **options: np.isin(a, b, *args, **options).ravel()",
    "msort": "lambda a: np.sort(a, axis=0)",
    "fastCopyAndTranspose": "lambda a: np.transpose(a).copy()",
    "find_common_type": "lambda arrays, scalars: np.result_type(*arrays, *scalars)",
    "asfarray": (
        "lambda a, dtype=float: np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)"
    ),
}
# For each function, its keywords of old and their names today. None marks one without effect.
_KEYWORDS: dict[str, dict[str, str | None]] = {
    **{
        name: {"interpolation": "method"}
        for name in ("percentile", "quantile", "nanpercentile", "nanquantile")
    },
    "reshape": {"newshape": "shape"},
    "corrcoef": {"bias": None, "ddof": None},
    "save": {"fix_imports": None},
    "array2string": {"style": None},
}
_IMMUTABLE_TYPE = 1 << 8
_FLAGS_WORD = 21  # The place of tp_flags in CPython's type object, counted in pointers.


def restore() -> None:
    """Put everything back. It is done once, before any worker is forked."""
    if np.__version__.startswith("1."):
        return
    _restore_names()
    _restore_calls()
    _restore_methods()


def _note(old: str, new: str) -> None:
    advice = f"{old} works only on an older NumPy: write {new}."
    if advice not in used:
        used.append(advice)


def _replacement(name: str) -> Any:
    return eval(_NAMES[name], {"np": np, "math": math})


def _restore_names() -> None:
    current = vars(np)["__getattr__"]

    def find(name: str) -> Any:
        # Libraries probe for old names to learn the version, so they get the true answer.
        if name in _NAMES and is_submission(sys._getframe(1)):
            _note(f"np.{name}", _NAMES[name].rpartition(": ")[2])
            return _replacement(name)
        return current(name)

    vars(np)["__getattr__"] = find
    vars(np.linalg).setdefault("linalg", np.linalg)
    sys.modules.setdefault("numpy.linalg.linalg", np.linalg)
    vars(np.lib).setdefault("pad", np.pad)
    for name in ("float_", "complex_", "longfloat", "unicode_", "string_", "bool8", "int0"):
        np.sctypeDict.setdefault(name, _replacement(name))  # As in `dtype="float_"`.


def inner_module(name: str, wanted: Collection[str]) -> ModuleType:
    """Return the inner module that has these names, or NumPy itself if they have moved.

    Editors write lines such as `from numpy.lib.function_base import average` unasked.
    """
    try:
        module = import_module(name)
    except ImportError:
        return np
    return module if all(item == "*" or hasattr(module, item) for item in wanted) else np


def star_import(taken: Collection[str] = ()) -> ModuleType:
    """Return what `from numpy import *` brings on any version. Old names spare those `taken`."""
    module = ModuleType("numpy")
    names = vars(module)
    names.update({name: getattr(np, name) for name in np.__all__ if not name.startswith("_")})
    if not np.__version__.startswith("1."):
        names.update({name: _replacement(name) for name in _NAMES.keys() - {*names, *taken}})
        # Since NumPy 2, a star import hides these built-in names.
        del names["bool"]
        for builtin in (max, min, round, pow):
            names[builtin.__name__] = _either(builtin, names[builtin.__name__])
    return module


def pylab_names() -> dict[str, Any]:
    """Return the numerical names that `from pylab import *` brings."""
    names = {name: value for name, value in vars(star_import()).items() if name[0] != "_"}
    for part in ("fft", "random", "linalg"):
        module = import_module(f"numpy.{part}")
        names.update({name: getattr(module, name) for name in module.__all__})
    # Unlike NumPy, pylab leaves these as they were.
    for name in ("bytes", "max", "min", "round", "pow", "abs"):
        names.pop(name, None)
    return {**names, "power": np.power, "np": np}


def _either(builtin: Any, numpys: Any) -> Any:
    """Return a function that serves both code meant for the built-in and code meant for NumPy's."""

    def call(first: Any, *args: Any, **kwargs: Any) -> Any:
        meant_for_numpy = isinstance(first, np.ndarray | list | tuple)
        preferred, other = (numpys, builtin) if meant_for_numpy else (builtin, numpys)
        if builtin in (max, min) and isinstance(first, list | tuple) and not args:
            preferred, other = builtin, numpys  # The largest of several pairs is a pair.
        try:
            return preferred(first, *args, **kwargs)
        except (TypeError, ValueError):
            return other(first, *args, **kwargs)

    return call


def _with_fallback(function: Any, as_before: Callable[..., Any]) -> Any:
    """Return `function`, with a second try by `as_before`, which may return NotImplemented."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except (TypeError, ValueError):
            value = as_before(function, *args, **kwargs)
            if value is NotImplemented:
                raise
            return value

    return call


def _restore_calls() -> None:
    fallbacks = {
        **dict.fromkeys(_KEYWORDS, _with_old_keywords),
        "array": _array,
        "sum": _sum,
        "nonzero": _nonzero,
        "where": _nonzero,
        "cross": _cross,
        "bincount": _bincount,
    }
    for name, as_before in fallbacks.items():
        setattr(np, name, _with_fallback(getattr(np, name), as_before))
    vars(np.linalg)["solve"] = _with_fallback(np.linalg.solve, _solve)
    for name in ("eig", "eigvals"):
        setattr(np.linalg, name, _real_where_possible(getattr(np.linalg, name)))


def _real_where_possible(function: Any) -> Any:
    """Return `eig` or `eigvals` as it was before NumPy 2.5, which made every result complex."""

    @wraps(function)
    def call(a: Any) -> Any:
        result = function(a)
        values = result[0] if isinstance(result, tuple) else result
        if np.iscomplexobj(a) or values.imag.any() or not is_submission(sys._getframe(1)):
            return result
        if isinstance(result, tuple):
            return type(result)(*(part.real for part in result))
        return result.real

    return call


def _with_old_keywords(function: Any, *args: Any, **kwargs: Any) -> Any:
    renamed = _KEYWORDS[function.__name__]
    old = sorted(renamed.keys() & kwargs.keys())
    if not old:
        return NotImplemented
    for keyword in old:
        value, new = kwargs.pop(keyword), renamed[keyword]
        _note(f"{keyword}= in np.{function.__name__}", f"{new}=" if new else "the call without it")
        if new:
            kwargs[new] = value
    if "a" in kwargs:
        args = (kwargs.pop("a"), *args)
    if "shape" in kwargs:
        args = (*args, kwargs.pop("shape"))  # NumPy 2.0 has no keyword of that name.
    return function(*args, **kwargs)


def _array(function: Any, *args: Any, **kwargs: Any) -> Any:
    if kwargs.get("copy", True) not in (False, 0) or not is_submission(sys._getframe(2)):
        return NotImplemented
    array = function(*args, **{**kwargs, "copy": None})
    _note("np.array(a, copy=False) with a copy to make", "np.asarray(a)")
    return array


def _sum(function: Any, a: Any = None, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(a, GeneratorType):
        return NotImplemented
    _note("np.sum of a generator", "sum(...)")
    return sum(a)


def _nonzero(function: Any, *args: Any, **kwargs: Any) -> Any:
    if len(args) != 1 or kwargs or np.ndim(args[0]):
        return NotImplemented
    _note(f"np.{function.__name__} of a single value", "np.atleast_1d(value) as its argument")
    return function(np.atleast_1d(args[0]))


def _cross(function: Any, a: Any, b: Any, *args: Any, **kwargs: Any) -> Any:
    a, b = np.asarray(a), np.asarray(b)
    if args or kwargs or not a.shape[-1:] == b.shape[-1:] == (2,):
        return NotImplemented
    _note("np.cross in two dimensions", "a[0] * b[1] - a[1] * b[0]")
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _bincount(function: Any, x: Any, *args: Any, **kwargs: Any) -> Any:
    if not isinstance(x, list | tuple):
        return NotImplemented
    counts = function(np.array(x, dtype=np.intp), *args, **kwargs)
    _note("np.bincount of a list of floats", "np.array(x, dtype=int) as its argument")
    return counts


def _solve(function: Any, a: Any, b: Any) -> Any:
    if np.ndim(a) < 3 or np.ndim(b) != np.ndim(a) - 1:
        return NotImplemented
    solutions = function(a, np.asarray(b)[..., None])[..., 0]
    _note("np.linalg.solve with a stack of vectors", "solve(a, b[..., None])[..., 0]")
    return solutions


def _restore_methods() -> None:
    """Restore the removed methods of arrays, and the use of a one-element array as a number.

    `float(a)`, `math.exp(a)`, `"%f" % a` and `w[j] = a` all reach `ndarray.__float__` from
    compiled code, so that method is the one place where they can all be restored.
    """
    methods: dict[str, Any] = {"ptp": _ptp, "itemset": _itemset, "tostring": _tostring}
    for name in ("__float__", "__int__", "__complex__"):
        methods[name] = _with_fallback(getattr(np.ndarray, name), _only_element)
    methods["__bool__"] = _with_fallback(np.ndarray.__bool__, _empty_is_false)
    _set_methods(np.ndarray, methods)


def _set_methods(kind: type, methods: dict[str, Any]) -> None:
    """Set methods on a compiled type, which Python allows only while one of its flags is off."""
    if sys.implementation.name != "cpython":
        return
    flags = ctypes.c_ulong.from_address(id(kind) + _FLAGS_WORD * ctypes.sizeof(ctypes.c_void_p))
    if flags.value != kind.__flags__:
        return  # This build lays its types out otherwise, so nothing may be written there.
    flags.value &= ~_IMMUTABLE_TYPE
    for name, method in methods.items():
        setattr(kind, name, method)
    flags.value |= _IMMUTABLE_TYPE


def _only_element(convert: Any, array: Any) -> Any:
    if array.size != 1 or array.ndim == 0:
        return NotImplemented
    number = convert(np.asarray(array).reshape(()))
    if is_submission(sys._getframe(2)):
        _note("An array of one element in place of a number", "a.item()")
    return number


def _empty_is_false(convert: Any, array: Any) -> Any:
    if array.size:
        return NotImplemented
    _note("An empty array as a condition", "a.size > 0")
    return False


def _ptp(array: Any, *args: Any, **kwargs: Any) -> Any:
    _note("a.ptp()", "np.ptp(a)")
    return np.ptp(np.asarray(array), *args, **kwargs)


def _itemset(array: Any, *args: Any) -> None:
    _note("a.itemset(index, value)", "a[index] = value")
    *places, value = args
    index = places[0] if len(places) == 1 else tuple(places) or 0
    target = array if isinstance(index, tuple) else array.flat
    target[index] = value


def _tostring(array: Any, order: str = "C") -> Any:
    _note("a.tostring()", "a.tobytes()")
    return array.tobytes(order)
