"""Drafts the source of a generator from the values that a part was called with."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, tidy
from ridgemark.graders.sandbox.labels import is_pandas, is_tensor

from .draft_sizes import Freedom, Sizes
from .parameter_names import family

_MOST_CLASSES, _MOST_WORDS, _MOST_PARTS, _LONGEST_LITERAL = 20, 12, 16, 1500
_USUAL_RANGES = {"strength": (0.1, 2), "step size": (0.01, 0.1)}
_UNRELATED_TO_SIZES = ("step count", "seed", "degree")


class CannotDraw(Exception):
    """A recorded value is of a kind that no generator is drafted for. The message names it."""


def generator_source(
    values: Mapping[str, Sequence[Any]], stated: Collection[int], freedom: Freedom, usual: bool
) -> str:
    """Return a function `inputs(draw)` that gives values like these, which are listed by name.

    With `usual`, step sizes and penalties get ranges in which they show, not the recorded ones.
    """
    sizes = Sizes(freedom, stated, [*values, "draw"])
    writer = _Writer(sizes, freedom, usual)
    for name, recorded in values.items():
        writer.measure(name, recorded)
    entries = [f'        "{name}": {writer.value(name, values[name])},\n' for name in values]
    drawn = "".join(f"    {line}\n" for line in sizes.lines)
    return f"def inputs(draw):\n{drawn}    return {{\n{''.join(entries)}    }}\n"


def outline(value: Any) -> Any:
    """Return what values must share to be drawn by one expression."""
    if isinstance(value, bool | np.bool_ | str) or value is None:
        return "setting"
    if isinstance(value, int | float | np.number):
        return "number"
    return type(value), getattr(value, "ndim", None), tuple(getattr(value, "columns", ()))


def literal(value: Any) -> str:
    """Return the source of a small, plain value, or raise CannotDraw."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray) and value.size < _LONGEST_LITERAL:
        source = f"np.array({literal(value.tolist())})"
    elif type(value) is dict:
        source = "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    elif type(value) in (list, tuple, set, frozenset):
        items = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
        source = f"[{', '.join(map(literal, items))}]"
        source = source if type(value) is list else f"{type(value).__name__}({source})"
    elif isinstance(value, float) and not np.isfinite(value):
        source = f'float("{value}")'
    elif value is None or isinstance(value, int | float | str):
        source = repr(value)
    else:
        raise CannotDraw("a function" if callable(value) else f"a {type(value).__name__}")
    if len(source) > _LONGEST_LITERAL:
        raise CannotDraw(f"a large {type(value).__name__}")
    return source


def _as_arrays(values: Sequence[Any]) -> list[Array] | None:
    """Return the values as arrays, if each is a block of numbers or of text."""
    first = values[0]
    if is_tensor(first):
        return [value.detach().cpu().numpy() for value in values]
    if isinstance(first, tuple | list) and any(isinstance(item, np.ndarray) for item in first):
        return None
    if not isinstance(first, np.ndarray | list) and not is_pandas(first):
        return None
    try:
        arrays = [np.asarray(value) for value in values]
    except ValueError:
        return None
    is_block = len({array.ndim for array in arrays}) == 1 and arrays[0].size
    is_text = is_pandas(first) or (arrays[0].ndim == 1 and arrays[0].dtype.kind in "UO")
    is_text = is_text and (is_pandas(first) or all(isinstance(x, str) for x in arrays[0]))
    return arrays if is_block and (is_text or arrays[0].dtype.kind in "fiub") else None


def _parts(values: Sequence[Any]) -> dict[Any, list[Any]] | None:
    """Return the values of each key or position, if all are records with the same few of them."""
    first = values[0]
    if type(first) not in (dict, tuple, list) or len(first) > _MOST_PARTS:
        return None
    if isinstance(first, list) and not all(isinstance(item, np.ndarray) for item in first):
        return None
    keys = list(first) if isinstance(first, dict) else list(range(len(first)))
    if any(len(v) != len(keys) or (isinstance(v, dict) and list(v) != keys) for v in values):
        return None
    parts = {key: [value[key] for value in values] for key in keys}
    is_alike = all(outline(item) == outline(part[0]) for part in parts.values() for item in part)
    return parts if is_alike else None


class _Writer:
    """Writes the expression that draws each value."""

    def __init__(self, sizes: Sizes, freedom: Freedom, usual: bool) -> None:
        self._sizes, self._freedom, self._usual = sizes, freedom, usual

    def measure(self, name: str, values: Sequence[Any]) -> None:
        """Note the sizes in a value, before any expression is written."""
        if arrays := _as_arrays(values):
            is_table = is_pandas(values[0])
            self._sizes.note(name, [a.shape[:1] if is_table else a.shape for a in arrays])
        elif parts := _parts(values):
            for key, part in parts.items():
                self.measure(f"{name}.{key}", part)
        elif isinstance(values[0], list):
            self._sizes.note(name, [(len(value),) for value in values])
        elif type(values[0]) is int and family(name) == "classes":
            self._sizes.note(name, [(1, value) for value in values])

    def value(self, name: str, values: Sequence[Any]) -> str:
        """Return the expression for values like these."""
        first = values[0]
        if outline(first) == "number":
            return self._number(name, [np.asarray(value).item() for value in values])
        if isinstance(first, np.random.Generator):
            return "draw.rng()"
        if isinstance(first, str) and " " in first:
            return _text(values)
        if arrays := _as_arrays(values):
            return self._block(name, values, arrays)
        if parts := _parts(values):
            drawn = {key: self.value(str(key), part) for key, part in parts.items()}
            if isinstance(first, dict):
                return "{" + ", ".join(f"{literal(k)}: {v}" for k, v in drawn.items()) + "}"
            listed = ", ".join(drawn.values())
            return f"({listed},)" if isinstance(first, tuple) else f"[{listed}]"
        if isinstance(first, list) and first:
            return self._ragged(name, values)
        options = list(dict.fromkeys(map(literal, values)))
        return options[0] if len(options) == 1 else f"draw.choice({', '.join(options)})"

    def _ragged(self, name: str, values: Sequence[Any]) -> str:
        """Return the expression for a list of items that differ in size, such as documents."""
        items = [item for value in values for item in value][:50]
        items = [item for item in items if outline(item) == outline(items[0])]
        inner = Sizes("all", (), ())
        writer = _Writer(inner, self._freedom, self._usual)
        writer.measure(name, items)
        item = writer.value(name, items)
        for line in inner.lines:
            size, _, drawn = line.partition(" = ")
            item += f" for {size} in [{drawn}]"
        length = self._sizes.name(tuple(map(len, values)))
        drawn, separator, sizes = item.partition(" for ") if inner.lines else (item, "", "")
        return f"[{drawn} for _ in range({length}){separator}{sizes}]"

    def _number(self, name: str, values: list[Any]) -> str:
        low, high, kind = min(values), max(values), family(name)
        if kind in _USUAL_RANGES and self._usual:
            return "draw.number({}, {})".format(*_USUAL_RANGES[kind])
        if all(isinstance(value, int) for value in values) and kind not in _USUAL_RANGES:
            return self._whole(kind, values)
        if kind == "bias":
            return "draw.number(-2, 2)"
        if not np.isfinite(values).all() or high == low == 0 or (0 < high < 1e-3 and not kind):
            return literal(values[0])
        if kind == "tolerance" and high < 0.01:
            return literal(high)
        top = min(1.5 * high, (1 + high) / 2) if 0 < high <= 1 else high + abs(high) / 2
        return f"draw.number({tidy(low - abs(low) / 2)}, {tidy(top)})"

    def _whole(self, kind: str, values: list[int]) -> str:
        if kind == "seed":
            return "draw.integer(0, 999)"
        if kind == "step count":
            return "draw.integer(2, 8)"
        if kind not in _UNRELATED_TO_SIZES and self._sizes.has(tuple(values)):
            return self._sizes.name(tuple(values))
        if self._freedom != "all" or min(values) < 0:
            return f"draw.choice({', '.join(map(str, dict.fromkeys(values)))})"
        if kind == "folds" and all(value % 2 for value in values):
            return "draw.choice(3, 1, 5)"
        low = 0 if 0 in values else min(*values, 2 if max(values) > 2 else 1)
        high = str(min(max(*values, low + 2), 5))
        # A count or an index that never passed one of the sizes stays within it.
        bound = None if kind == "degree" else self._sizes.covering(tuple(values), tightly=False)
        if bound:
            high = f"min({high}, {self._sizes.name(bound)})"
        return f"draw.integer({low}, {high})"

    def _block(self, name: str, values: Sequence[Any], arrays: list[Array]) -> str:
        first = values[0]
        if hasattr(first, "columns"):
            if len(first.columns) > _MOST_PARTS:
                raise CannotDraw("a table with many columns")
            columns = {key: [value[key].to_numpy() for value in values] for key in first.columns}
            drawn = (f"{literal(k)}: {self._array(str(k), v)}" for k, v in columns.items())
            return f"pd.DataFrame({{{', '.join(drawn)}}})"
        array = self._array(name, arrays)
        if is_pandas(first):
            return f"pd.Series({array}, name={literal(first.name)})"
        if isinstance(first, list) and array.startswith("np.array(["):
            return array.removeprefix("np.array(").removesuffix(")")
        return f"({array}).tolist()" if isinstance(first, list) else array

    def _array(self, name: str, arrays: list[Array]) -> str:
        axes = [self._sizes.name(size) for size in zip(*(array.shape for array in arrays))]
        shape, kind = ", ".join(axes), arrays[0].dtype.kind
        entries = np.concatenate([array.ravel()[:100_000] for array in arrays])
        if kind not in "fiub":
            words = [entry for entry in entries.tolist() if isinstance(entry, str)]
            if not words:
                raise CannotDraw(f"an array of {arrays[0].dtype}")
            return f"np.array([{_text(words)} for _ in range({shape})])"
        if np.isnan(entries).any() and not np.isnan(entries).all():
            filled = [np.nan_to_num(array, nan=np.nanmax(entries)) for array in arrays]
            return f"with_gaps(draw, {self._array(name, filled)})"
        if len(axes) == 2 and arrays[0].shape[0] > 1 and arrays[0].shape[1] > 1:
            for at in (0, -1):
                if all((array[:, at] == 1).all() for array in arrays):
                    rest = np.concatenate([np.delete(a, at, axis=1).ravel() for a in arrays])
                    columns = [f"np.ones({axes[0]})", _spread(rest, f"{shape} - 1")]
                    return f"np.column_stack([{', '.join(columns[:: 1 if at == 0 else -1])}])"
        if discrete := self._discrete(name, arrays, entries, axes):
            return discrete + {"f": ".astype(float)", "b": ".astype(bool)"}.get(kind, "")
        return _continuous(arrays, entries, axes)

    def _discrete(self, name: str, arrays: list[Array], entries: Array, axes: list[str]) -> str:
        """Return the expression for labels, indices or counts, or "" if these are none of them."""
        distinct, shape, first = np.unique(entries).tolist(), ", ".join(axes), arrays[0]
        is_float = first.dtype.kind == "f"
        if is_float and (len(distinct) == 1 or (entries != np.round(entries)).any()):
            return ""
        if is_float and family(name) in ("weights", "bias"):
            return ""
        if first.ndim == 2 and all(np.array_equal(a, np.eye(len(a))) for a in arrays):
            return ""
        if set(distinct) <= {0, 1}:
            for axis in (1, 0) if first.ndim == 2 else ():
                if first.shape[axis] > 1 and all((a.sum(axis=axis) == 1).all() for a in arrays):
                    one_hot = f"np.eye({axes[axis]}, dtype=int)[labels(draw, {axes[axis]}, "
                    return f"{one_hot}{axes[1 - axis]})]" + ("" if axis else ".T")
            return f"labels(draw, 2, {shape})"
        if distinct == [-1, 1]:
            return f"(2 * labels(draw, 2, {shape}) - 1)"
        low, high = int(distinct[0]), int(distinct[-1])
        is_vector = first.size == max(first.shape, default=1)
        has_repeats = any(len(np.unique(array)) < array.size for array in arrays)
        needed = tuple(int(array.max()) + 1 for array in arrays)
        is_named = family(name) in ("targets", "predictions")
        is_labels = has_repeats or (is_named and not is_float and low == 0)
        if is_vector and is_labels and low in (0, 1) and high <= _MOST_CLASSES:
            needed = tuple(count - low for count in needed)
            size = self._sizes.covering(needed, tightly=True) or (high + 1 - low,) * len(arrays)
            drawn = f"labels(draw, {self._sizes.name(size)}, {shape})"
            return f"({drawn} + 1)" if low else drawn
        if is_float:
            return ""
        rows = self._sizes.covering(needed, tightly=high < 10) if low >= 0 else None
        if rows and not has_repeats and (low == 0 or high >= 10):
            order = f"draw.shuffled(range({self._sizes.name(rows)}))"
            return f"np.resize({order}, ({shape},))"
        drawn = f"draw.integers({max(high - low + 1, 3)}, {shape})"
        return f"({drawn} + {low})" if low else drawn


def _continuous(arrays: list[Array], entries: Array, axes: list[str]) -> str:
    """Return the expression for real numbers, with the structure that all recorded ones had."""
    shape, first = ", ".join(axes), arrays[0]

    def always(holds: Any) -> bool:
        return first.size > 1 and all(holds(array) for array in arrays)

    if entries.min() >= 0 and always(lambda a: np.allclose(a.sum(axis=-1), 1)):
        return f"shares(draw, {shape})"
    if entries.min() >= 0 and first.ndim == 2 and always(lambda a: np.allclose(a.sum(axis=0), 1)):
        return f"shares(draw, {axes[1]}, {axes[0]}).T"
    is_square = first.ndim >= 2 and always(lambda a: a.shape[-1] == a.shape[-2])
    if is_square and entries.any() and always(lambda a: np.allclose(a, a.swapaxes(-1, -2))):
        if first.ndim == 2 and not first.diagonal().any():
            return f"np.abs(covariance(draw, {shape})) * (1 - np.eye({axes[0]}))"
        return f"covariance(draw, {shape})"
    if first.ndim == 2 and first.size < 10_000:
        if always(lambda a: np.allclose(a.T @ a, np.eye(a.shape[1]))):
            return f"np.linalg.qr(draw.numbers({shape}))[0]"
        if always(lambda a: np.allclose(a @ a.T, np.eye(a.shape[0]))):
            return f"np.linalg.qr(draw.numbers({axes[1]}, {axes[0]}))[0].T"
    drawn = _spread(entries, shape)
    if first.ndim == 2 and entries.any() and always(lambda a: np.allclose(a.mean(axis=0), 0)):
        return f"centred({drawn})"
    if first.ndim == 1 and first.size > 5 and always(lambda a: (np.diff(a) > 0).all()):
        return f"np.sort({drawn})"
    if first.ndim == 1 and first.size > 2 and always(lambda a: (np.diff(a) < 0).all()):
        return f"np.sort({drawn})[::-1].copy()"
    return drawn


def _spread(entries: Array, shape: str) -> str:
    """Return the expression for numbers of the recorded sign and, roughly, the recorded range."""
    low, high = float(entries.min()), float(entries.max())
    if low == high:
        return f"between(draw, 0.2, 2, {shape})" if low > 0 else f"draw.numbers({shape})"
    if low >= 0 and high <= 1:
        return f"between(draw, 0.05, 0.95, {shape})"
    if low < 0 < high and max(-low, high) < 20:
        return f"draw.numbers({shape})"
    margin = (high - low) / 50
    low, high = tidy(low + margin, 3), tidy(high - margin, 3)
    return f"between(draw, {low}, {high}, {shape})" if low < high else f"draw.numbers({shape})"


def _text(texts: Sequence[str]) -> str:
    """Return the expression for one of the recorded words, or for a sentence of such words."""
    words = list(dict.fromkeys(word for text in texts for word in text.split())) or [""]
    if len(set(texts)) * 2 <= len(texts) or len(words) <= len(set(texts)):
        words = list(dict.fromkeys(texts))
        return f"draw.choice({', '.join(map(literal, words[:_MOST_WORDS]))})"
    word = f"draw.choice({', '.join(map(literal, words[:_MOST_WORDS]))})"
    return f'" ".join([{word} for _ in range(draw.integer(3, 8))])'
