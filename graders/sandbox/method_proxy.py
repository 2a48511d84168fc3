"""Inside the worker: what takes the place of an adapted helper while its callers are judged."""

import inspect
import sys
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from functools import wraps
from typing import Any

import numpy as np

from .invocation import CONSTRUCTOR, Invocation, Step
from .labels import is_tensor
from .proxy import Ask, sendable

# The attribute in which an object keeps the arguments of its earlier calls.
_CALLS = "_earlier_calls"


def asking_function(name: str, original: Any, pattern: Invocation, ask: Ask) -> Any:
    """Return a function that asks the grader for its results, as the course lays them out."""

    def call(*args: Any, **kwargs: Any) -> Any:
        return _answer(name, _passed(original, pattern.steps[-1], args, kwargs), None, ask)

    return call if original is None else wraps(original)(call)


def replace_method(owner: type, name: str, pattern: Invocation, ask: Ask) -> None:
    """Make the grader answer for a method of this class, unless it does so already."""
    *earlier, last = pattern.steps
    own = inspect.getattr_static(owner, last.name, None)
    original = getattr(owner, last.name, None)
    if getattr(original, "asks_for", None) == name:
        return
    if isinstance(own, staticmethod | classmethod):
        alone = asking_function(name, original, pattern, ask)
        alone.asks_for = name
        setattr(owner, last.name, staticmethod(alone))
        return

    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        values: list[Any] = []
        for step in earlier:
            if step.is_state:
                values.append(getattr(self, step.name))
            elif step.values:
                values += vars(self)[_CALLS][name, step.name]
        bound = original and original.__get__(self)
        return _answer(name, [*values, *_passed(bound, last, args, kwargs)], self, ask)

    vars(call)["asks_for"] = name
    setattr(owner, last.name, call)
    for step in earlier:
        if step.values and not step.is_state:
            _record(owner, name, step)


def _record(owner: type, name: str, step: Step) -> None:
    """Make a method keep its arguments, which the later call's answer depends on."""
    original = getattr(owner, step.name, lambda self, *args, **kwargs: None)

    @wraps(original)
    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        values = _passed(original.__get__(self), step, args, kwargs)
        vars(self).setdefault(_CALLS, {})[name, step.name] = deepcopy(values)
        if step.name == CONSTRUCTOR:
            return original(self, *args, **kwargs)
        with suppress(Exception):  # Its faults are charged to the item that it is a part of.
            return original(self, *args, **kwargs)
        return self

    setattr(owner, step.name, call)


def _passed(function: Any, step: Step, args: Sequence[Any], kwargs: dict[str, Any]) -> list[Any]:
    """Return what a call passes for each of the step's values, defaults included."""
    if function is not None:
        bound = inspect.signature(function).bind(*args, **kwargs)
        bound.apply_defaults()
        args, kwargs = bound.args, {**bound.kwargs, **bound.arguments}
    return [kwargs[k] if k in kwargs else args[at] for at, k in enumerate(step.keywords)]


def _answer(name: str, values: list[Any], instance: Any, ask: Ask) -> Any:
    """Ask for the results, leave the state on the object, and return the rest."""
    answered, outcome = ask(name, list(map(sendable, values)))
    if not answered:
        raise ValueError(f"{name} cannot take these arguments")
    returned, state = _like(next(filter(is_tensor, values), None), outcome)
    for attribute, value in state.items():
        setattr(instance, attribute, value)
    return returned


def _like(tensor: Any, value: Any) -> Any:
    """Return the oracle's numbers as tensors, for code that has passed one."""
    if tensor is not None:
        if isinstance(value, tuple):
            return tuple(_like(tensor, item) for item in value)
        if isinstance(value, dict):
            return {key: _like(tensor, item) for key, item in value.items()}
        if isinstance(value, np.ndarray | float):
            is_float = np.asarray(value).dtype.kind == "f" and tensor.is_floating_point()
            return sys.modules["torch"].tensor(value, dtype=tensor.dtype if is_float else None)
    return value
