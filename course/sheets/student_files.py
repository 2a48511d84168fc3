"""Makes all the files of one student: the handout and its answer key."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import TemplateError, TemplateSyntaxError

from ridgemark.graders.errors import UsageError, nearest
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.questions.question import QuestionTask
from ridgemark.graders.report import points, printable
from ridgemark.templates.loader import environment

from ..assignment.assignment import Assignment
from ..handout.header import PRACTICE_FILE, Header, header_lines
from ..variants.header_tasks import header_of
from ..variants.plan import Plan, Planner
from ..variants.practice_writer import practice_file
from ..variants.variants import Variant
from . import markup, solutions, typeset
from .frozen_cache import frozen_in
from .notebook import notebook
from .problems import Problem, coding_problem, question_problem

Files = dict[str, str | bytes]


class StudentFiles(NamedTuple):
    """One student's files by name, and what the instructor should know about them."""

    handout: Files
    key: Files
    warnings: list[str]


def _in_points(value: float) -> str:
    return "1 point" if value == 1 else f"{value:g} points"


_HELPERS = {
    "in_points": _in_points,
    "notebook_text": markup.notebook_text,
    "to_html": markup.to_html,
    "to_typst": markup.to_typst,
    "typst_string": markup.typst_string,
    "typst_text": markup.typst_text,
}


class SheetMaker:
    """Makes the files of one student after another.

    `scratch` is a folder in which the processes of one run share their frozen tasks.
    """

    def __init__(self, assignment: Assignment, scratch: Path) -> None:
        self._assignment = assignment
        self._freezer = partial(frozen_in, scratch)
        own = assignment.path and assignment.path.absolute().parent / "templates"
        self._overrides = own if own and own.is_dir() else None

    def files_for(self, variant: Variant) -> StudentFiles:
        """Return the handout and the answer key for this variant."""
        # A planner that was kept would hold on to every case and mistake that has been frozen.
        plan = Planner(self._assignment, official=False).plan(variant)
        header = header_of(plan, variant)
        problems = [self._problem(task, variant) for task in plan.tasks]
        data = {Path(p.data_file[0]).name: p.data_file[1] for p in problems if p.data_file}
        render = self._renderer(plan, variant, header, [PRACTICE_FILE, *data])
        # A handout's templates never see the answers, so no override can leak them.
        asked = [problem._replace(answer="") for problem in problems]
        on_paper = partial(render, instructions=render("instructions.md", notebook=False))
        in_notebook = partial(render, instructions=render("instructions.md", notebook=True))
        handout: Files = {
            **data,
            "sheet.html": on_paper(
                "sheet.html", problems=asked, mathml_style=typeset.mathml_style()
            ),
            "sheet.pdf": self._pdf(on_paper("sheet.typ", problems=asked, key=False)),
            "submit.py": render("submit.py", problems=asked),
            "submit.ipynb": notebook(asked, in_notebook),
            PRACTICE_FILE: practice_file(plan, variant, self._freezer),
        }
        key: Files = {
            **data,
            "key.pdf": self._pdf(on_paper("sheet.typ", problems=problems, key=True)),
            "solution.py": render("solution.py", solution=self._solution(plan, variant)),
        }
        if stored := [
            self._revealed(t, variant) for t in plan.tasks if not header.tasks[t.spec.id]
        ]:
            key[PRACTICE_FILE] = practice_file(plan, variant, self._freezer, stored)
        return StudentFiles(handout, key, self._warnings(plan))

    def _problem(self, task: Any, variant: Variant) -> Problem:
        try:
            if isinstance(task, OracleTask):
                solution = solutions.solution(task, variant.convention)
                return coding_problem(task, solution, self._render)
            return question_problem(task, self._assignment.load(task.spec.id).title, self._render)
        except TemplateError as error:
            cause = printable(str(error))
            raise UsageError(f"The text of {task.spec.id} cannot be filled in: {cause}.") from None

    def _solution(self, plan: Plan, variant: Variant) -> str:
        code = [task for task in plan.tasks if isinstance(task, OracleTask)]
        answers = [t.posed.answer_source for t in plan.tasks if isinstance(t, QuestionTask)]
        functions = solutions.solution_file(code, variant.convention, self._assignment.load)
        return "\n\n\n".join(filter(None, [functions.strip(), "\n".join(answers)]))

    def _revealed(self, task: Any, variant: Variant) -> Any:
        if not isinstance(task, QuestionTask):
            return task
        question: Any = self._assignment.load(task.spec.id)
        worth = task.spec.points
        return QuestionTask(question, variant.seed, variant.convention, points=worth, reveal=True)

    def _warnings(self, plan: Plan) -> list[str]:
        warnings = list(self._misnamed)
        for task in plan.tasks:
            if isinstance(task, OracleTask) and not self._freezer(task):
                cause = "its inputs or expectations cannot be stored as data"
                warnings.append(f"{task.spec.id} is left out of the practice files: {cause}.")
            if isinstance(task, OracleTask) and (gaps := solutions.gaps(task)):
                cause = f"{task.exercise.id} itself has no {' or '.join(gaps)}"
                warnings.append(f"The statement and key of {task.spec.id} are incomplete: {cause}.")
        return warnings

    @cached_property
    def _misnamed(self) -> list[str]:
        """Return a warning for each file that was surely meant to override a template, and does
        not.
        """
        ours = environment().list_templates(filter_func=lambda name: name.startswith("sheets/"))
        theirs = set(environment(self._overrides).list_templates()) - {
            *environment().list_templates()
        }
        near = {name: nearest(f"sheets/{Path(name).name}", ours, 0.9) for name in sorted(theirs)}
        return [
            f"templates/{name} overrides nothing. Did you mean templates/{meant}?"
            for name, meant in near.items()
            if meant
        ]

    def _renderer(
        self, plan: Plan, variant: Variant, header: Header, files: list[str]
    ) -> Callable[..., str]:
        student = variant.student
        due = self._assignment.extensions.get(student.id, self._assignment.due)
        name = markup.one_line(student.name)
        return partial(
            self._render,
            title=markup.one_line(plan.title),
            student=student,
            who=f"{student.id}, {name}" if name and name != student.id else student.id,
            due=due and f"{due.day} {due:%B %Y, %H:%M %Z}".strip(),
            total=points(sum(task.spec.points for task in plan.tasks)),
            libraries=plan.rules.libraries,
            dealt=variant.dealt,
            has_code=any(isinstance(task, OracleTask) for task in plan.tasks),
            header=header_lines(header),
            files=files,
        )

    def _render(self, template: str, **values: Any) -> str:
        name = f"sheets/{template}.j2"
        try:
            return environment(self._overrides).get_template(name).render(_HELPERS, **values)
        except (TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, TemplateSyntaxError):
                name = f"{error.name}, line {error.lineno},"
            raise UsageError(f"The template {name} fails: {printable(str(error))}.") from None

    def _pdf(self, source: str) -> bytes:
        return typeset.pdf(source, self._overrides)
