"""What a sheet says about one task, in Markdown: the one source of every format."""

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
    """text, answer: Markdown, for the sheet and for the key alone. figure: SVG."""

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
        return "data:image/svg+xml;base64," + b64encode((self.figure or "").encode()).decode()


def coding_problem(task: OracleTask, solution: str, render: Callable[..., str]) -> Problem:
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
    posed, spec = task.posed, task.spec
    text, answer = (render(name, posed=posed) for name in ("question.md", "question_key.md"))
    return Problem(
        *(spec.id, one_line(title), points(spec.points), text, answer),
        *(posed.starter.rstrip() + "\n", posed.figure, posed.data_file),
    )


def worked_example(task: OracleTask) -> str:
    """The simplest case as a call that can be pasted, with the oracle's answer in comments."""
    spec, case = task.spec, task.simplest()
    call = call_text(spec.id, spec.arguments, [case.inputs[name] for name in spec.arguments])
    hang = " " * (len(spec.id) + 1 if len(spec.id) < 20 else 4)
    lines = _filled(re.split(r"(?<=,) (?=\w+=)", call), "", hang)
    for name, expectation in task.expect(case).items():
        value = _ROUNDING_ERROR.sub("0", shown(task.answer(case, name), 6))
        value += ", for example" * isinstance(expectation, Partition)
        lines += _filled([f"{name} = {value}"], "# ", "# " + " " * (len(name) + 4))
    return "\n".join(lines)


def _filled(
    pieces: list[str], first: str, later: str, breaks: Sequence[str] = _BREAKS
) -> list[str]:
    """Lines that break between the pieces. One that is too long for a line gets its own lines."""
    lines: list[str] = []
    has_room = False
    for piece in pieces:
        start = later if lines else first
        if len(start + piece) > _WIDTH and breaks:
            parts = re.split(breaks[0], piece)
            lines += _filled(parts, start, later + "  " * (len(pieces) > 1), breaks[1:])
        elif has_room and len(lines[-1] + piece) < _WIDTH:
            lines[-1] += " " + piece
        else:
            lines.append(start + piece)
        has_room = len(start + piece) <= _WIDTH
    return lines
