"""Writes what a sheet says about one task, in Markdown, from which every format is made."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from ridgemark.exercises import notation
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.report import points

from . import adapted_problems, solutions
from .examples import example_case, with_ones_last, worked_example
from .markup import one_line
from .signatures import is_plain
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


def coding_problem(
    task: OracleTask, solution: str, render: Callable[..., str], sheet: Sequence[OracleTask] = ()
) -> Problem:
    """Return the problem for a coding exercise, with `solution` as its answer.

    `sheet` holds all the sheet's coding tasks, since several may be methods of one class.
    """
    spec, exercise, case = task.spec, task.exercise, example_case(task)
    if is_plain(task):
        if not exercise.objectives and any(other.convention.ones == "last" for other in sheet):
            case = with_ones_last(task, case)
        layout, example, blank = [], worked_example(task, case), starter(task, case)
    else:
        layout, example = adapted_problems.layout(task), adapted_problems.worked_example(task, case)
        blank = adapted_problems.starter(task, sheet or [task])
    text = render(
        "exercise.md",
        spec=spec,
        statement=notation.statement(exercise, task.convention),
        fixed=solutions.fixed(task),
        signature=adapted_problems.signature(task),
        layout=layout,
        adapted=not layout and list(spec.returns) != list(exercise.outputs),
        example=example,
    )
    answer = render("exercise_key.md", spec=spec, solution=solution.strip())
    title = one_line(exercise.title or spec.id)
    return Problem(spec.id, title, points(spec.points), text, answer, blank)


def question_problem(task: Any, title: str, render: Callable[..., str]) -> Problem:
    """Return the problem for a question."""
    posed, spec = task.posed, task.spec
    text, answer = (render(name, posed=posed) for name in ("question.md", "question_key.md"))
    blank, worth = posed.starter.rstrip() + "\n", points(spec.points)
    return Problem(
        spec.id, one_line(title), worth, text, answer, blank, posed.figure, posed.data_file
    )
