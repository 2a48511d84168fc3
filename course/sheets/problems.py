"""Writes what a sheet says about one task, in Markdown, from which every format is made."""

from base64 import b64encode
from collections.abc import Callable
from typing import Any, NamedTuple

from ridgemark.exercises import notation
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.report import points

from . import solutions
from .examples import example_case, worked_example
from .markup import one_line
from .starters import starter


class Problem(NamedTuple):
    """One exercise or question as it appears on a sheet.

    `text` and `answer` are Markdown, and only the key shows `answer`. `figure` is SVG.
    `lead` is the Markdown that stands before the problem.
    """

    id: str
    title: str
    points: float
    text: str
    answer: str
    starter: str
    figure: str | None = None
    data_file: tuple[str, str] | None = None
    lead: str = ""

    @property
    def figure_url(self) -> str:
        """Return the figure as a data URL, so that a page needs no second file."""
        return "data:image/svg+xml;base64," + b64encode((self.figure or "").encode()).decode()


def coding_problem(task: OracleTask, solution: str, render: Callable[..., str]) -> Problem:
    """Return the problem for a coding exercise, with `solution` as its answer."""
    spec, exercise, case = task.spec, task.exercise, example_case(task)
    text = render(
        "exercise.md",
        spec=spec,
        statement=notation.statement(exercise, task.convention),
        fixed=solutions.fixed(task),
        adapted=list(spec.returns) != list(exercise.outputs),
        example=worked_example(task, case),
    )
    answer = render("exercise_key.md", spec=spec, solution=solution.strip())
    title = one_line(exercise.title or spec.id)
    return Problem(spec.id, title, points(spec.points), text, answer, starter(task, case))


def question_problem(task: Any, title: str, render: Callable[..., str]) -> Problem:
    """Return the problem for a question."""
    posed, spec = task.posed, task.spec
    text, answer = (render(name, posed=posed) for name in ("question.md", "question_key.md"))
    blank, worth = posed.starter.rstrip() + "\n", points(spec.points)
    return Problem(
        spec.id, one_line(title), worth, text, answer, blank, posed.figure, posed.data_file
    )
