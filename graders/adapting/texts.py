"""Writes an adapted call as Python source that can be pasted."""

from collections.abc import Callable, Sequence
from typing import Any

from ..sandbox.invocation import CONSTRUCTOR, RESULT, SELF, Built, Invocation, Place, Step

OBJECT = "model"
# Returns the source of an array or a plain value.
Writer = Callable[[Any], str]


def statements(
    invocation: Invocation, function: str, write: Writer, parameters: Sequence[str] = ()
) -> list[str]:
    """Return the statements that make the call, and then show the state that is judged.

    `parameters` are those of the function, for use as keywords.
    """
    owner, dot, _ = function.partition(".")
    lines = [f"import {module}" for module in libraries(list(invocation.values))]
    for step in invocation.steps:
        if step.is_state:
            lines.append(f"{OBJECT}.{step.name} = {value_text(step.values[0], write)}")
        elif step.name == CONSTRUCTOR:
            lines.append(f"{OBJECT} = {owner}({_arguments(step, write)})")
        else:
            names = parameters if step is invocation.steps[-1] else ()
            called = f"{OBJECT}.{step.name}" if dot else step.name
            lines.append(f"{called}({_arguments(step, write, names)})")
    if state := [place_text(p, OBJECT) for p in invocation.places if p.root == SELF]:
        if len(state) < len(invocation.places):
            lines[-1] = f"{RESULT} = {lines[-1]}"
            state.append(RESULT)
        lines.append(", ".join(state))
    return lines


def place_text(place: Place, root: str) -> str:
    """Return the source that reads a place, starting from the variable `root`."""
    parts = (f".{key}" if is_attribute else f"[{key!r}]" for is_attribute, key in place.path)
    return root + "".join(parts)


def value_text(value: Any, write: Writer) -> str:
    """Return the source of a value that may hold libraries' objects."""
    if isinstance(value, Built):
        if value.arguments is None:
            return value.path
        named = (f"{key}={value_text(item, write)}" for key, item in value.keywords.items())
        listed = [*(value_text(item, write) for item in value.arguments), *named]
        return f"{value.path}({', '.join(listed)})"
    if type(value) is dict:
        return f"{{{', '.join(f'{key!r}: {value_text(v, write)}' for key, v in value.items())}}}"
    if type(value) in (list, tuple):
        items = ", ".join(value_text(item, write) for item in value)
        if type(value) is list:
            return f"[{items}]"
        return f"({items},)" if len(value) == 1 else f"({items})"
    return write(value)


def libraries(value: Any) -> list[str]:
    """Return the modules that the libraries' objects within a value come from."""
    found, parts = [], []
    if isinstance(value, Built):
        found, parts = [value.path.rpartition(".")[0]], [value.arguments, value.keywords]
    elif type(value) in (list, tuple, dict):
        parts = list(value.values() if isinstance(value, dict) else value)
    return sorted({*found, *(module for part in parts for module in libraries(part))})


def _arguments(step: Step, write: Writer, parameters: Sequence[str] = ()) -> str:
    keywords = list(step.keywords)
    if len(parameters) >= (count := keywords.count("")):
        keywords[:count] = parameters[:count]
    texts = (value_text(value, write) for value in step.values)
    return ", ".join(f"{key}={text}" if key else text for key, text in zip(keywords, texts))
