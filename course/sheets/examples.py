"""Writes an exercise's worked example, in lines that fit on a page."""

import re
from collections.abc import Sequence

import numpy as np

from ridgemark.graders.choice_expectations import OneOf
from ridgemark.graders.diagnosis.example import call_text, shown
from ridgemark.graders.draw import Rng
from ridgemark.graders.exercise import Case
from ridgemark.graders.expectations import Expectation, Partition, Stationary
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.row_expectations import EachRow

_WIDTH = 84
# Between matrices, between rows, and at last between numbers.
_BREAKS = (r"(?<=\]\],) ", r"(?<=[\])],) ", r"(?<=,) ")
_ROUNDING_ERROR = re.compile(r"-?[\d.]+e-(1[4-9]|[2-9]\d|\d{3})\b")
_FRACTION = re.compile(r"-?\d+(\.\d+(e-\d+)?|e-\d+)\b")
# A solver that stops at a tolerance leaves noise in the later decimals.
_SOLVER_DECIMALS = 3
_BY_COLUMN = ("design_matrix", "other_rows", "weights", "weight_matrix")


def example_case(task: OracleTask) -> Case:
    """Return the simplest case, with another seed if its own happens to shuffle nothing."""
    case = task.simplest()
    generator = next((name for name, value in case.inputs.items() if isinstance(value, Rng)), None)
    if generator is None or not _is_unshuffled(case.result):
        return case
    reseeded = (case.but(**{generator: Rng(seed)}) for seed in range(1, 50))
    return next((other for other in reseeded if not _is_unshuffled(other.result)), case)


def with_ones_last(task: OracleTask, case: Case) -> Case:
    """Return the case with a leading column of ones moved to the end, if the answer stays.

    An exercise that does not depend on the place of the ones always draws them first.
    """
    arrays = {name: case.inputs[name] for name in task.spec.arguments}
    arrays = {
        name: value
        for name, value in arrays.items()
        if isinstance(value, np.ndarray) and value.ndim and task.roles.of(name) in _BY_COLUMN
    }
    designs = [value for name, value in arrays.items() if task.roles.of(name) == "design_matrix"]
    if not designs or any((X[..., 0] != 1).any() for X in designs):
        return case
    moved = case.but(**{name: np.roll(value, -1, axis=-1) for name, value in arrays.items()})
    answers = [
        [shown(task.answer(c, name), 6) for name in task.spec.returns] for c in (case, moved)
    ]
    return moved if answers[0] == answers[1] else case


def _is_unshuffled(split: object) -> bool:
    """Return whether this is a split of rows with a part that is a run, such as 3, 4, 5."""
    if not isinstance(split, list | tuple):
        return False
    parts = [part for part in split if isinstance(part, np.ndarray) and part.dtype.kind == "i"]
    return any(part.size > 1 and np.ptp(part) == part.size - 1 for part in parts)


def worked_example(task: OracleTask, case: Case) -> str:
    """Return the case as a call to paste, with the oracle's answer in comments."""
    spec = task.spec
    call = call_text(spec.id, spec.arguments, [case.inputs[name] for name in spec.arguments])
    lines = [call]
    if len(call) > _WIDTH:
        # An array has a line of its own, which keeps the call readable when a phone wraps it.
        arguments = re.split(r"(?<=[\])],) (?=\w+=)| (?=\w+=(?:np|\[))", call[len(spec.id) + 1 :])
        lines = [f"{spec.id}("]
        lines += [line for argument in arguments for line in filled([argument], "  ", "    ")]
    for name, expectation in task.expect(case).items():
        value = example_value(task, case, name, expectation)
        lines += filled([f"{name} = {value}"], "# ", "# " + " " * (len(name) + 4))
    return "\n".join(lines)


def example_value(task: OracleTask, case: Case, output: str, expectation: Expectation) -> str:
    """Return a right value of one output as text."""
    value = _ROUNDING_ERROR.sub("0", shown(task.answer(case, output), 6))
    rows = expectation.rows if isinstance(expectation, EachRow) else [expectation]
    if any(isinstance(row, Stationary) for row in rows):
        value = _FRACTION.sub(lambda n: shown(round(float(n[0]), _SOLVER_DECIMALS), 6), value)
    return f"{value}, for example" if isinstance(expectation, OneOf | Partition) else value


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
