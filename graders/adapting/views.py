"""Lists the ways in which a course may lay out or derive a value, and how each is undone."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any, NamedTuple

import numpy as np

# The name of a kind of view, with its number: a factor, a shift, an index or the bias's place.
View = tuple[str, Any]


class Kind(NamedTuple):
    """One kind of view.

    apply: takes the value and the view's number.
    undo: takes the viewed value, the number, and the whole value as far as it is known, or None.
    source: Python for `apply`, where {x} is the value and {n} the number.
    undo_source: Python for `undo`, if the viewed value alone is enough.
    is_form: whether it changes only what comparisons ignore, such as a list for an array.
    is_part: whether it leaves some of the entries out.
    """

    apply: Callable[[Any, Any], Any]
    undo: Callable[[Any, Any, Any], Any] | None
    source: str
    undo_source: str = ""
    is_form: bool = False
    is_part: bool = False


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.ndarray | np.generic) and not value.ndim else value


def _with_entry(entry: Any, index: Any, whole: Any) -> Any:
    changed = np.array(whole, dtype=float)
    changed[index] = np.reshape(entry, changed[index].shape)
    return changed


def _with_bias_place(rest: Any, bias: int, whole: Any) -> Any:
    """Put back the bias of the whole value or, where there is none, a column of ones."""
    rest = np.asarray(rest, dtype=float)
    if whole is None:
        return np.insert(rest, rest.shape[-1] if bias else 0, 1, axis=-1)
    return _with_entry(rest, (..., slice(-1) if bias else slice(1, None)), whole)


def _shuffled_index(value: Any, _: Any) -> list[int]:
    stream = Random(len(value))
    return sorted(range(len(value)), key=lambda _: stream.random())


def _as_type(kind: type) -> Kind:
    return Kind(
        lambda x, _: _plain(np.asarray(x).astype(kind)),
        lambda x, *_: x,
        f"np.asarray({{x}}).astype({kind.__name__})[()]",
        "{x}" if kind is float else "1 * {x}",
        is_form=True,
    )


def _as_sequence(kind: type) -> Kind:
    return Kind(
        lambda x, _: kind(np.asarray(x).tolist()),
        lambda x, *_: np.asarray(x),
        f"{kind.__name__}(np.asarray({{x}}).tolist())",
        "np.asarray({x})",
        is_form=True,
    )


def _as_shape(shape: tuple[int, int]) -> Kind:
    return Kind(
        lambda x, _: np.reshape(x, shape),
        lambda x, *_: np.ravel(x),
        f"np.reshape({{x}}, {shape})",
        "np.ravel({x})",
        is_form=True,
    )


# These are written as calls, such as `bias(w)`.
CALLED = {
    "bias": Kind(
        lambda x, n: _plain(np.asarray(x)[..., n]),
        lambda x, n, whole: _with_entry(x, (..., n), whole),
        "{x}.T[{n}]",
        is_part=True,
    ),
    "no_bias": Kind(
        lambda x, n: np.delete(x, n, axis=-1),
        _with_bias_place,
        "np.delete({x}, {n}, axis=-1)",
        is_part=True,
    ),
    "column": _as_shape((-1, 1)),
    "row": _as_shape((1, -1)),
    "sqrt": Kind(
        lambda x, _: np.sqrt(x), lambda x, *_: np.abs(x) * x, "np.sqrt({x})", "np.square({x})"
    ),
    "mean": Kind(lambda x, _: np.mean(x), None, "np.mean({x})"),
    "sum": Kind(lambda x, _: np.sum(x), None, "np.sum({x})"),
    "shuffled_index": Kind(_shuffled_index, None, "np.arange(len({x}))"),
    **{kind.__name__: _as_sequence(kind) for kind in (list, tuple)},
    **{kind.__name__: _as_type(kind) for kind in (int, float, bool)},
}
KINDS = {
    **CALLED,
    "T": Kind(
        lambda x, _: np.transpose(x), lambda x, *_: np.transpose(x), "{x}.T", "np.transpose({x})"
    ),
    "times": Kind(
        lambda x, n: _plain(np.multiply(x, n)),
        lambda x, n, _: np.divide(x, n),
        "({n} * {x})",
        "({x} / {n})",
    ),
    "plus": Kind(
        lambda x, n: _plain(np.add(x, n)),
        lambda x, n, _: _plain(np.subtract(x, n)),
        "({x} + {n})",
        "({x} - {n})",
    ),
    "entry": Kind(lambda x, n: _plain(x[n]), _with_entry, "{x}[{n}]", is_part=True),
}
_WORDS = {
    "bias": "the bias in {x}",
    "no_bias": "{x} without the bias's entry or column",
    "column": "{x} as a column",
    "row": "{x} as a row",
    "sqrt": "the square root of {x}",
    "mean": "the mean of {x}",
    "sum": "the sum of {x}",
    "shuffled_index": "row labels for {x}",
    "list": "{x} as a list",
    "tuple": "{x} as a tuple",
    "int": "{x} in whole numbers",
    "float": "{x} in floats",
    "bool": "{x} as True or False",
    "T": "the transpose of {x}",
    "times": "{n:g} times {x}",
    "plus": "{x} plus {n:g}",
    "entry": "entry {n} of {x}",
}


def viewed(value: Any, views: Sequence[View]) -> Any:
    """Return one of an exercise's values as the course has it."""
    for name, number in views:
        value = KINDS[name].apply(value, number)
    return value


def undone(value: Any, views: Sequence[View], whole: Any = None) -> Any:
    """Return a course's value as the exercise has it. `whole` supplies the entries that it lacks.

    Raise ValueError, TypeError or IndexError if the value does not fit, or cannot be undone.
    """
    for depth in reversed(range(len(views))):
        name, number = views[depth]
        undo = KINDS[name].undo
        if undo is None:
            raise ValueError(f"{name} cannot be undone")
        value = undo(value, number, None if whole is None else viewed(whole, views[:depth]))
    return value


def source(text: str, views: Sequence[View]) -> str:
    """Return Python for `viewed`, given that for the value."""
    for name, number in views:
        text = KINDS[name].source.format(x=text, n=number)
    return text


def undoing_source(text: str, views: Sequence[View], bias: str | None = None) -> str:
    """Return Python for `undone`. `bias` is that for the entry which `no_bias` left out."""
    for name, number in reversed(views):
        if name == "no_bias":
            place = f"np.shape({text})[-1]" if number else "0"
            text = f"np.insert({text}, {place}, {bias or 1}, axis=-1)"
        else:
            text = (KINDS[name].undo_source or "{x}").format(x=text, n=number)
    return text


def in_words(text: str, views: Sequence[View]) -> str:
    """Return what a view of a value is called on a sheet, given what the value is called."""
    for name, number in views:
        text = _WORDS[name].format(x=text, n=number)
    return text


def can_undo(views: Sequence[View]) -> bool:
    """Return whether `undone` works for these views."""
    return all(KINDS[name].undo for name, _ in views)


def is_part(views: Sequence[View]) -> bool:
    """Return whether these views leave some of a value's entries out."""
    return any(KINDS[name].is_part for name, _ in views)


def is_form(views: Sequence[View]) -> bool:
    """Return whether these views change nothing that a comparison sees."""
    return all(KINDS[name].is_form for name, _ in views)
