"""Checks data that was read from a file against the type that it should have.

This is not left to a library, because headers and practice files are read each time that a student
grades a file, and importing one would take longer than all of the checking.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

T = TypeVar("T")


def read_json(kind: type[T], content: str | bytes) -> T:
    """Parse JSON and return it as a `kind`. Raise ValueError if it is not one."""
    try:
        return checked(kind, json.loads(content))
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


def checked(kind: type[T], data: Any) -> T:
    """Return parsed JSON as a `kind`. Raise ValueError if it is not one.

    A kind is built from None, bool, int, float, str, Any, Literal, unions, tuples, lists, dicts,
    Sequence, Mapping and NamedTuples. A whole number is a float too, and stays whole. A NamedTuple
    is read from a list of its fields, or from an object, in which unknown keys are ignored. Fields
    with a default may be absent, so that a later release can add some.
    """
    value: T = _convert(kind, data)
    return value


def to_plain(value: Any) -> Any:
    """Return a value with its NamedTuples as dicts and its other tuples as lists, for JSON."""
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {key: to_plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [to_plain(item) for item in value]
    return value


def _convert(kind: Any, data: Any) -> Any:
    if kind is Any or type(data) is kind:
        return data
    if kind is float and type(data) is int and abs(data) <= sys.float_info.max:
        return data
    if hasattr(kind, "_fields"):
        return _named_tuple(kind, data)
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Literal:
        if any(type(data) is type(option) and data == option for option in parts):
            return data
    elif origin in (Union, UnionType):
        for option in parts:
            try:
                return _convert(option, data)
            except ValueError:
                continue
    elif origin in (dict, Mapping):
        if isinstance(data, dict):
            return {_convert(parts[0], k): _convert(parts[1], v) for k, v in data.items()}
    elif origin in (list, tuple, Sequence):
        if isinstance(data, list | tuple):
            return _sequence(origin, parts, data)
    elif kind not in (NoneType, bool, int, float, str):
        raise TypeError(f"{kind} cannot be read from JSON")
    raise ValueError(f"expected {kind}, found {type(data).__name__}")


def _sequence(origin: Any, parts: tuple[Any, ...], data: Sequence[Any]) -> Sequence[Any]:
    if origin is tuple and parts[-1] is not Ellipsis:
        return tuple(_convert(part, item) for part, item in zip(parts, data, strict=True))
    items = [_convert(parts[0], item) for item in data]
    return items if origin is list else tuple(items)


def _named_tuple(kind: Any, data: Any) -> Any:
    if isinstance(data, list | tuple):
        if len(data) > len(kind._fields):
            raise ValueError(f"{kind.__name__} has too many fields")
        data = dict(zip(kind._fields, data))
    if not isinstance(data, dict):
        raise ValueError(f"expected {kind.__name__}, found {type(data).__name__}")
    fields = {}
    for name, field_kind in _field_kinds(kind).items():
        if name in data:
            fields[name] = _convert(field_kind, data[name])
        elif name not in kind._field_defaults:
            raise ValueError(f"{kind.__name__} lacks {name}")
    return kind(**fields)


_field_kinds = cache(get_type_hints)
