"""Inside the worker: calls a function or a method in the way that a course's adapter describes."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from ..draw import realize

SELF, RESULT = "self", "result"
CONSTRUCTOR = "__init__"


class Built(NamedTuple):
    """A library's object, such as a tensor, that only the worker makes.

    With `arguments` None, it is the thing at that dotted path itself, as in `torch.float32`.
    """

    path: str
    arguments: tuple[Any, ...] | None
    keywords: dict[str, Any]


class Step(NamedTuple):
    """A call of a function or method or, with `is_state`, the setting of an attribute.

    keywords: for each value its keyword, or an empty string if it is passed by position.
    """

    name: str
    values: tuple[Any, ...]
    keywords: tuple[str, ...]
    is_state: bool = False


class Place(NamedTuple):
    """Where a result is found: in the object or the returned value, by attributes and keys.

    path: each part is (True, attribute) or (False, key).
    """

    root: str
    path: tuple[tuple[bool, Any], ...]


class Invocation(NamedTuple):
    """The steps of one case, of which the last is the graded call. A variable has none.

    places: where the results are, if they are not simply what that call returns.
    """

    steps: tuple[Step, ...]
    places: tuple[Place, ...] = ()

    @property
    def values(self) -> Iterator[Any]:
        """Every value that the steps pass, in order."""
        return (value for step in self.steps for value in step.values)

    def with_values(self, change: Callable[[Any], Any]) -> "Invocation":
        """Return the same steps with each value changed."""
        steps = [step._replace(values=tuple(map(change, step.values))) for step in self.steps]
        return self._replace(steps=tuple(steps))


def made(value: Any) -> Any:
    """Return a value as the function receives it, with its libraries' objects built."""
    if isinstance(value, Built):
        target = _imported(value.path)
        if value.arguments is None:
            return target
        return target(*made(value.arguments), **made(value.keywords))
    if type(value) in (list, tuple):
        return type(value)(map(made, value))
    if type(value) is dict:
        return {key: made(item) for key, item in value.items()}
    return realize(value)


def _imported(path: str) -> Any:
    parent, _, last = path.rpartition(".")
    if not parent:
        return import_module(last)
    holder = _imported(parent)
    return getattr(holder, last) if hasattr(holder, last) else import_module(path)


def find(names: Mapping[str, Any], name: str) -> Any:
    """Return the function, or the method of a class, that has this name. None if it is absent."""
    owner, _, method = name.partition(".")
    return getattr(names.get(owner), method, None) if method else names.get(owner)


def perform(invocation: Invocation, names: Mapping[str, Any], name: str) -> Any:
    """Take the steps on a new object, or call the plain function, and return the results."""
    target = names[name.partition(".")[0]]
    instance, returned = None, target
    steps = invocation.steps
    if len(steps) == 2 and isinstance(
        inspect.getattr_static(target, steps[1].name, None), staticmethod
    ):
        # It needs no object, so a constructor that is still to be written must not count.
        instance, steps = target, steps[1:]
    for step in steps:
        if step.is_state:
            setattr(instance, step.name, step.values[0])
        elif step.name == CONSTRUCTOR:
            instance = _call(target, step)
        else:
            returned = _call(target if instance is None else getattr(instance, step.name), step)
    return results(invocation.places, instance, returned)


def _call(function: Any, step: Step) -> Any:
    pairs = list(zip(step.keywords, step.values))
    return function(*(v for k, v in pairs if not k), **{k: v for k, v in pairs if k})


def results(places: Sequence[Place], instance: Any, returned: Any) -> Any:
    """Return the value at each place, with None for one that is absent, so the rest still count."""
    if not places:
        return returned
    found = [_at(place, instance if place.root == SELF else returned) for place in places]
    return found[0] if len(found) == 1 else found


def _at(place: Place, value: Any) -> Any:
    try:
        for is_attribute, key in place.path:
            value = getattr(value, key) if is_attribute else value[key]
    except (AttributeError, LookupError, TypeError):
        return None
    return value
