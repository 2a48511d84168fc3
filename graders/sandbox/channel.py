"""Encodes and reads the worker's replies: a JSON header and raw array bytes, of bounded size.

A reply is never a pickle, since reading a pickle would run code of the student's choosing.
"""

import json
import struct
from collections.abc import Iterator, Mapping, Set, ValuesView
from itertools import islice
from math import prod
from typing import IO, Any

import numpy as np

from .labels import Labelled, Table, is_tensor, label_text, labels_of
from .limits import LARGEST_REPLY

_SIZES = struct.Struct("<II")
_DTYPES = {"f": "<f8", "i": "<i8", "u": "<i8", "b": "?"}
_NUMBERS = {float, int, bool, np.float64}
# Exceptions after which a worker tries no further case.
EXHAUSTION = ("MemoryError", "RecursionError", "OutputFlood", "TooLarge")


class TooLarge(Exception):
    """The value does not fit in a frame."""


class Garbled(Exception):
    """The bytes are not a frame."""


class Opaque(str):
    """Stands for an object that is not data. The text is the name of its type."""


def entries(value: Any) -> int:
    """Count the entries that a walk through the value would visit, empty rows included."""
    count, pending = 0, [value]
    while pending:
        item = pending.pop()
        count += prod(size or 1 for size in getattr(item, "shape", ()))
        if isinstance(item, list | tuple | dict):
            pending += item.values() if isinstance(item, dict) else item
    return count


def with_text_keys(value: Any) -> Any:
    """Return a value with the keys of its dictionaries as text, which is all that JSON has."""
    if isinstance(value, Mapping):
        return {label_text(key): with_text_keys(item) for key, item in value.items()}
    if isinstance(value, list | tuple) and not _NUMBERS.issuperset(map(type, value)):
        return list(map(with_text_keys, value))
    return value


def encode(message: Any, limit: int = LARGEST_REPLY) -> bytes:
    """Return a message as one frame. Raise TooLarge if it takes more than `limit` bytes."""
    body = bytearray()

    def plain(value: Any) -> Any:
        if not hasattr(value, "__array__"):
            if isinstance(value, Iterator | range | Set | ValuesView):
                return list(islice(value, limit))
            number = hasattr(value, "__float__") and not isinstance(value, complex)
            return float(value) if number else {"opaque": type(value).__name__}
        array = value.numpy(force=True) if is_tensor(value) else np.asarray(value)
        if 8 * array.size + len(body) > limit:
            raise TooLarge
        if labels := labels_of(value):
            cells = array if array.dtype.kind in _DTYPES else Table.of(value)
            return {"labelled": cells, "labels": labels}
        if array.dtype.kind in "OU" or (array.ndim == 0 and array.dtype.kind in _DTYPES):
            return array.tolist() if array.dtype != np.longdouble else float(array)
        if array.dtype.kind not in _DTYPES:
            return {"opaque": f"array of {array.dtype}"}
        place = {"array": array.shape, "kind": array.dtype.kind, "at": len(body)}
        body.extend(array.astype(_DTYPES[array.dtype.kind], copy=False).tobytes())
        return place

    header = json.dumps(message, default=plain, skipkeys=True).encode()
    if len(header) + len(body) > limit:
        raise TooLarge
    return _SIZES.pack(len(header), len(body)) + header + body


def read(stream: IO[bytes], limit: int = LARGEST_REPLY) -> Any:
    """Read the next message. Raise EOFError at the stream's end, and Garbled on a bad frame."""
    header_size, body_size = _SIZES.unpack(_exactly(stream, _SIZES.size))
    if header_size + body_size > limit:
        raise Garbled
    header, body = _exactly(stream, header_size), _exactly(stream, body_size)
    unclaimed = body_size

    def rebuild(fields: dict[str, Any]) -> Any:
        nonlocal unclaimed
        if "opaque" in fields:
            return Opaque(" ".join(str(fields["opaque"]).split()))
        if fields.keys() == {"labelled", "labels"}:
            return _labelled(fields["labelled"], fields["labels"])
        if fields.keys() != {"array", "kind", "at"}:
            return fields
        shape = fields["array"]
        if len(shape) > 8 or not all(type(size) is int and 0 <= size <= limit for size in shape):
            raise Garbled
        array = np.frombuffer(body, _DTYPES[fields["kind"]], prod(shape), fields["at"])
        # Arrays that shared their bytes could add up to any size.
        if (unclaimed := unclaimed - array.nbytes) < 0:
            raise Garbled
        return array.reshape(shape)

    try:
        return json.JSONDecoder(object_hook=rebuild).decode(header.decode())
    except (LookupError, OverflowError, RecursionError, TypeError, ValueError) as error:
        raise Garbled from error


def _labelled(values: Any, labels: Any) -> Any:
    """Attach labels to the numbers of a pandas value. One that holds other things is a Table."""
    try:
        array = np.asarray(values)
    except ValueError:
        return values
    if array.size == 0:
        return values
    labelled = array.view(Labelled) if array.dtype.kind in _DTYPES else Table(values)
    labelled.labels = [None if axis is None else [str(label) for label in axis] for axis in labels]
    for axis, size in zip(labelled.labels, array.shape, strict=True):
        if axis is not None and len(axis) != size:
            raise Garbled
    return labelled


def _exactly(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) < size:
        raise EOFError
    return data
