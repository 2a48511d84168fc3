"""Inside the worker: a function that asks the grader for a helper's right value."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

# Sends a helper's name and arguments, and returns whether it was answered, and the value.
Ask = Callable[[str, Sequence[Any]], tuple[bool, Any]]


def proxy(name: str, original: Any, arity: int, ask: Ask) -> Any:
    """Return a stand-in for a helper, so that no solution code enters this process."""

    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs or len(args) < arity:
            bound = inspect.signature(original).bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        answered, value = ask(name, args[:arity])
        if not answered:
            raise ValueError(f"{name} cannot take these arguments")
        return value

    call.__wrapped__ = original  # type: ignore[attr-defined]
    return call
