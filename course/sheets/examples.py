"""Writes an exercise's worked example, in lines that fit on a page."""

import re
from collections.abc import Sequence
from random import Random

import numpy as np

from ridgemark.graders.diagnosis.example import call_text, shown
from ridgemark.graders.draw import Rng
from ridgemark.graders.exercise import Case
from ridgemark.graders.expectations import Expectation, Partition
from ridgemark.graders.oracles.oracle_task import OracleTask

_WIDTH = 84
# Between matrices, between rows, and at last between numbers.
_BREAKS = (r"(?<=\]\],) ", r"(?<=[\])],) ", r"(?<=,) ")
_ROUNDING_ERROR = re.compile(r"-?[\d.]+e-(1[4-9]|[2-9]\d|\d{3})\b")


def worked_example(task: OracleTask) -> str:
    """Return the simplest case as a call to paste, with the oracle's answer in comments."""
    spec, case = task.spec, task.simplest()
    call = call_text(spec.id, spec.arguments, [case.inputs[name] for name in spec.arguments])
    hang = " " * (len(spec.id) + 1 if len(spec.id) < 20 else 4)
    lines = filled(re.split(r"(?<=,) (?=\w+=)", call), "", hang)
    for name, expectation in task.expect(case).items():
        value = example_value(task, case, name, expectation)
        lines += filled([f"{name} = {value}"], "# ", "# " + " " * (len(name) + 4))
    return "\n".join(lines)


def example_value(task: OracleTask, case: Case, output: str, expectation: Expectation) -> str:
    """Return a right value of one output as text."""
    value = task.answer(case, output)
    if not isinstance(expectation, Partition):
        return _ROUNDING_ERROR.sub("0", shown(value, 6))
    if any(isinstance(given, Rng) for given in case.inputs.values()):
        value = _shuffled(value, expectation)
    return shown(value, 6) + ", for example"


def _shuffled(parts: Sequence[Sequence[int]], expectation: Partition) -> Sequence[Sequence[int]]:
    """Return a right split that looks random, since one in order would teach the wrong thing."""
    rows, stream = np.concatenate(parts).tolist(), Random(0)
    ends = np.cumsum([len(part) for part in parts])[:-1]
    for _ in range(100):
        rows.sort(key=lambda row: stream.random())
        split = [part.tolist() for part in np.split(np.array(rows), ends)]
        is_scattered = all(np.ptp(part) >= len(part) for part in split if len(part) > 1)
        if is_scattered and not expectation.complaint(split):
            return split
    return parts


def filled(
    pieces: list[str], first: str, later: str, width: int = _WIDTH, breaks: Sequence[str] = _BREAKS
) -> list[str]:
    """Fill lines, breaking between the pieces. A piece that is too long gets lines of its own."""
    lines: list[str] = []
    has_room = False
    for piece in pieces:
        start = later if lines else first
        if len(start + piece) > width and breaks:
            parts = re.split(breaks[0], piece)
            deeper = later + "  " if len(pieces) > 1 else later
            lines += filled(parts, start, deeper, width, breaks[1:])
        elif has_room and len(lines[-1] + piece) < width:
            lines[-1] += " " + piece
        else:
            lines.append(start + piece)
        has_room = len(start + piece) <= width
    return lines
