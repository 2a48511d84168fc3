"""Writes what a sheet says about one task, in Markdown, from which every format is made."""

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ridgemark.exercises import notation
from ridgemark.graders.diagnosis.example import call_text, shown
from ridgemark.graders.expectations import Partition
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.report import points

from . import solutions
from .markup import one_line

_WIDTH = 84
# Between matrices, between rows, and at last between numbers.
_BREAKS = (r"(?<=\]\],) ", r"(?<=[\])],) ", r"(?<=,) ")
_ROUNDING_ERROR = re.compile(r"-?[\d.]+e-(1[4-9]|[2-9]\d|\d{3})\b")


class Problem(NamedTuple):
    """One exercise or question as it appears on a sheet.

    `text` and `answer` are Markdown, and only the key shows `answer`. `figure` is SVG.
    """

    id: str
    title: str
    points: float
    text: str
    answer: str
    starter: str
    figure: str | None = None
    data_file: tuple[str, str] | None = None

    @property
    def figure_url(self) -> str:
        """Return the figure as a data URL, so that a page needs no second file."""
        return "data:image/svg+xml;base64," + b64encode((self.figure or "").encode()).decode()


def coding_problem(task: OracleTask, solution: str, render: Callable[..., str]) -> Problem:
    """Return the problem for a coding exercise, with `solution` as its answer."""
    spec, exercise = task.spec, task.exercise
    text = render(
        "exercise.md",
        spec=spec,
        statement=notation.statement(exercise, task.convention),
        fixed=solutions.fixed(task),
        adapted=list(spec.returns) != list(exercise.outputs),
        example=worked_example(task),
    )
    answer = render("exercise_key.md", spec=spec, solution=solution.strip())
    title = one_line(exercise.title or spec.id)
    return Problem(spec.id, title, points(spec.points), text, answer, notation.starter(spec))


def question_problem(task: Any, title: str, render: Callable[..., str]) -> Problem:
    """Return the problem for a question."""
    posed, spec = task.posed, task.spec
    text, answer = (render(name, posed=posed) for name in ("question.md", "question_key.md"))
    starter, worth = posed.starter.rstrip() + "\n", points(spec.points)
    return Problem(
        spec.id, one_line(title), worth, text, answer, starter, posed.figure, posed.data_file
    )


def worked_example(task: OracleTask) -> str:
    """Return the simplest case as a call to paste, with the oracle's answer in comments."""
    spec, case = task.spec, task.simplest()
    call = call_text(spec.id, spec.arguments, [case.inputs[name] for name in spec.arguments])
    hang = " " * (len(spec.id) + 1 if len(spec.id) < 20 else 4)
    lines = _filled(re.split(r"(?<=,) (?=\w+=)", call), "", hang)
    for name, expectation in task.expect(case).items():
        value = _ROUNDING_ERROR.sub("0", shown(task.answer(case, name), 6))
        if isinstance(expectation, Partition):
            value += ", for example"
        lines += _filled([f"{name} = {value}"], "# ", "# " + " " * (len(name) + 4))
    return "\n".join(lines)


def _filled(
    pieces: list[str], first: str, later: str, breaks: Sequence[str] = _BREAKS
) -> list[str]:
    """Fill lines, breaking between the pieces. A piece that is too long gets lines of its own."""
    lines: list[str] = []
    has_room = False
    for piece in pieces:
        start = later if lines else first
        if len(start + piece) > _WIDTH and breaks:
            parts = re.split(breaks[0], piece)
            deeper = later + "  " if len(pieces) > 1 else later
            lines += _filled(parts, start, deeper, breaks[1:])
        elif has_room and len(lines[-1] + piece) < _WIDTH:
            lines[-1] += " " + piece
        else:
            lines.append(start + piece)
        has_room = len(start + piece) <= _WIDTH
    return lines
