"""Makes up an example call for a part that the solution never calls, from its docstring and names.

A guess is kept only if the part runs on it, and the summary says that it was a guess.
"""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

import numpy as np

from .parameter_names import SCALAR_FAMILIES, family
from .parts import Part, Slot, Way
from .recording import Example

Shape = tuple[str, ...]

_MOST_GUESSES = 200
_SHAPE = re.compile(
    r"[(\[]\s*([\w+ ]{1,16}(?:,[\w+ ]{0,16}){1,3})[)\]]|\b(\w{1,2} ?[x×] ?[A-Z]\w?)\b"
)
_USUAL_SHAPES: dict[str, list[Shape]] = {
    "rows": [("n", "d"), ("n",)],
    "targets": [("n",), ("n", "k")],
    "predictions": [("n",), ("n", "k")],
    "weights": [("d",), ("d", "k")],
    "bias": [(), ("k",)],
    "centres": [("k", "d")],
    "scores": [("n", "k"), ("n",)],
}
_WHOLE_NUMBERS = {"step count": 5, "batch size": 4, "seed": 1, "degree": 2}
_LABELS = re.compile(
    r"label|class(es|if|\b)|assign|cluster|categor|integer|binary"
    r"|0/1|0 or 1|accura|precision|ind(ex|ices)"
)
_PROBABILITIES = re.compile(r"prob|responsib|prior|distribution")


def stated_shape(part: Part, name: str) -> Shape | None:
    """Return the shape that a part's docstring gives for a parameter, as the names of its sizes."""
    if shape := _SHAPE.search(_description(part, name)):
        sizes = shape[1].split(",") if shape[1] else re.split("[x×]", shape[2], maxsplit=1)
        return tuple(size.replace(" ", "").lower() for size in sizes if size.strip())
    return None


def _description(part: Part, name: str) -> str:
    """Return the docstring's words on a parameter, up to the next parameter or sentence."""
    others = [slot.name for way in part.ways for slot in way.slots if slot.name != name]
    ends = "|".join(
        [
            r"\n\s*\n",
            r"\. ",
            r"[Rr]eturn",
            *(rf"(?<![(,\w] )(?<![(,\w]){o}\b ?[:(]" for o in others),
        ]
    )
    ends += "".join(rf"|(?:and|;|\n) *{other}\b" for other in others)
    mentions = re.finditer(rf"(?<![\w(]){name}\b(?!\))", part.docstring)
    texts = [re.split(ends, part.docstring[mention.end() :])[0][:100] for mention in mentions]
    return next((text for text in texts if _SHAPE.search(text)), texts[0] if texts else "")


def guesses(part: Part, way: Way) -> Iterator[Example]:
    """Yield example calls, the likeliest first. There are none if a parameter gives no clue."""
    stated = {slot: stated_shape(part, slot.name) for slot in way.slots}
    sizes = _sizes([shape for shape in stated.values() if shape])
    options = {slot: list(_values(part, slot, stated[slot], sizes)) for slot in way.slots}
    needed = {slot: values for slot, values in options.items() if values or not slot.default}
    for values in islice(product(*needed.values()), _MOST_GUESSES):
        yield dict(zip(needed, values))


def _sizes(shapes: list[Shape]) -> dict[str, int]:
    """Give each named size a number, no two of them equal or next to each other."""
    names = [size for shape in shapes for size in shape if size.isidentifier()]
    rows = next(
        (name for name in names if re.fullmatch(r"[nm]|.*(sample|point|row|train).*", name)), "n"
    )
    if {"m", "n"} <= set(names):
        rows = next((shape[0] for shape in shapes if {"m", "n"} <= set(shape)), rows)
    width = next((shape[1] for shape in shapes if len(shape) == 2 and shape[0] == rows), "d")
    sizes = {rows: 30, width: 3}
    for name, number in zip((n for n in dict.fromkeys(names) if n not in sizes), (5, 7, 9, 11)):
        sizes[name] = number
    return {"n": 30, "d": 3, "k": 5, **sizes}


def _values(part: Part, slot: Slot, stated: Shape | None, sizes: dict[str, int]) -> Iterator[Any]:
    kind = family(slot.name)
    words = f"{slot.name} {_description(part, slot.name)}".lower()
    annotations = {a.arg: ast.unparse(a.annotation) for a in part.node.args.args if a.annotation}
    if slot.default and not stated:
        with suppress(ValueError, SyntaxError):
            if isinstance(default := ast.literal_eval(slot.default), int | float):
                yield default
    elif not stated and (kind in ("classes", "folds") or slot.name.lower() in sizes):
        yield sizes.get(slot.name.lower(), sizes["k"])
        yield 2
    elif not stated and (kind in _WHOLE_NUMBERS or annotations.get(slot.name) == "int"):
        yield _WHOLE_NUMBERS.get(kind, 2)
    elif not stated and (kind in SCALAR_FAMILIES[:4] or annotations.get(slot.name) == "float"):
        yield 1e-6 if kind == "tolerance" else 0.5
    else:
        if kind in ("targets", "predictions"):
            words += f" {part.name} {part.docstring}".lower()
        for shape in [stated] if stated else _USUAL_SHAPES.get(kind, []):
            numbers = [
                sum(int(sizes.get(t, t if t.isdigit() else 3)) for t in s.split("+")) for s in shape
            ]
            yield from _arrays(numbers, words, sizes["k"])
        if (
            not stated
            and not kind
            and re.fullmatch(r"alpha|beta\d?|sigma|threshold|\w*(rate|ratio|factor)", slot.name)
        ):
            yield 0.5


def _arrays(shape: list[int], words: str, classes: int) -> Iterator[Any]:
    """Yield arrays of this shape, with the kinds of entry that the words suggest."""
    random = np.random.default_rng(len(words))
    is_vector = bool(shape) and max(shape) == np.prod(shape)
    if not shape:
        yield 0.5
    elif len(shape) == 2 and re.search("one.?hot", words):
        yield np.eye(shape[1])[np.arange(shape[0]) % shape[1]]
    elif len(shape) > 1 and shape[-1] == shape[-2] and re.search("cov|sigma", words):
        yield np.broadcast_to(np.eye(shape[-1]) + 0.3, shape).copy()
    elif _PROBABILITIES.search(words[:40]):
        positive = random.uniform(0.1, 0.9, shape)
        is_each = is_vector and max(shape) > 12
        yield positive if is_each else positive / positive.sum(axis=-1, keepdims=True)
    elif is_vector and _LABELS.search(words):
        signed = re.search(r"[-−±]1", words)
        count = 2 if signed or re.search(r"binary|0\b.{1,5}\b1\b|positive", words) else classes
        labels = (random.permutation(max(shape)) % count).reshape(shape)
        yield 2 * labels - 1 if signed else labels
    else:
        yield random.normal(size=shape)
        yield random.uniform(0.1, 0.9, shape)
