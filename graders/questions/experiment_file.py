"""Reads and writes the file that brings one experiment to one student."""

import json
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any, Literal, NamedTuple

import numpy as np

from ..stored import read_json

MOST_BYTES = 5 * 2**20


class ExperimentFile(NamedTuple):
    """All that is needed to run an experiment. It holds no answer.

    calls: the names of the student's functions that the code calls.
    code: lines of Python that define the functions named by `plot` and `measure`.
    right: what `Figure.stored` gives when the code runs with the right functions.
    """

    format: Literal[1]
    title: str
    calls: list[str]
    plot: str
    measure: str
    code: list[str]
    data: dict[str, Any]
    right: list[list[float]]

    def text(self) -> str:
        """Return the file as JSON, with its code on lines that a curious student can read."""
        fields = {
            name: json.dumps(
                value,
                indent=0 if name == "code" else None,
                separators=(",", ":"),
                allow_nan=False,
            )
            for name, value in self._asdict().items()
        }
        text = "{\n" + ",\n".join(f'"{name}": {value}' for name, value in fields.items()) + "\n}\n"
        if len(text) > MOST_BYTES:
            raise ValueError(f"its data and curves take more than {MOST_BYTES // 2**20} MB")
        return text

    @classmethod
    def read(cls, content: bytes) -> "ExperimentFile":
        """Return what a file's bytes hold. Raise ValueError if they are damaged."""
        if len(content) > MOST_BYTES:
            raise ValueError("the file is too large")
        return read_json(cls, content)


def file_name(id: str) -> str:
    """Return the name of an experiment's file."""
    return f"{id}.json"


def plain_data(data: Mapping[str, Any]) -> dict[str, Any]:
    """Return an experiment's data as numbers, strings and lists."""
    return {name: np.asarray(value).tolist() for name, value in data.items()}


def data_for_code(plain: Mapping[str, Any]) -> SimpleNamespace:
    """Return the data as an experiment's code gets it: as attributes, with lists as arrays."""
    return SimpleNamespace(
        **{name: np.array(v) if isinstance(v, list) else v for name, v in plain.items()}
    )


def as_arrays(value: Any) -> Any:
    """Return what a function returned as arrays without axes of length 1.

    Grading accepts a list or a column for a vector, so an experiment must as well.
    """
    if isinstance(value, tuple):
        return tuple(map(as_arrays, value))
    try:
        return np.asarray(value).squeeze()[()]
    except ValueError:  # Its parts differ in length, as folds may.
        return [as_arrays(part) for part in value]
