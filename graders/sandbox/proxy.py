"""Inside the worker: what takes the place of a graded function while its callers are judged."""

import inspect
from collections.abc import Callable, Collection, Sequence
from copy import deepcopy
from functools import wraps
from typing import Any

# Sends a helper's name and arguments, and returns whether it was answered, and the value.
Ask = Callable[[str, Sequence[Any]], tuple[bool, Any]]


def asking(name: str, original: Any, parameters: Sequence[str], ask: Ask) -> Any:
    """Return a function that asks the grader, so that no solution code enters this process."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if original is None:
            args = (*args, *(kwargs[parameter] for parameter in parameters[len(args) :]))
        elif kwargs or len(args) < len(parameters):
            args = _by_position(original, args, kwargs).args
        answered, value = ask(name, [sendable(value) for value in args[: len(parameters)]])
        if not answered:
            raise ValueError(f"{name} cannot take these arguments")
        return value

    return call if original is None else wraps(original)(call)


def copying(original: Any, positions: Collection[int]) -> Any:
    """Return the function, changed so that it works on copies of the arguments at `positions`."""

    @wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        bound = _by_position(original, args, kwargs)
        copies = [deepcopy(a) if i in positions else a for i, a in enumerate(bound.args)]
        return original(*copies, **bound.kwargs)

    return call


def _by_position(function: Any, args: Any, kwargs: Any) -> inspect.BoundArguments:
    bound = inspect.signature(function).bind(*args, **kwargs)
    bound.apply_defaults()
    return bound


def sendable(value: Any) -> Any:
    """Return an argument as data, from which the grader can make what the oracle takes."""
    if hasattr(value, "get_params"):
        return value.get_params()  # An estimator stands for its settings.
    # A generator cannot be sent, but the oracle may as well draw from one that it seeds.
    if hasattr(value, "bit_generator"):
        return {"generator": int(value.integers(2**32))}
    return value
