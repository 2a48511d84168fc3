"""Makes all the files of one student: the handout and its answer key."""

import tempfile
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import TemplateError, TemplateSyntaxError

from ridgemark.exercises import notation
from ridgemark.graders.errors import UsageError
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.questions.question import QuestionTask
from ridgemark.graders.report import HandItem, points, printable
from ridgemark.templates.loader import environment

from ..assignment.assignment import Assignment
from ..edition import SHEET_LIBRARIES
from ..handout.archive import ANYONE, is_plain_name
from ..handout.header import PRACTICE_FILE, Header, header_lines
from ..tables.roster import Student
from ..variants.header_tasks import header_of
from ..variants.plan import Plan, Planner
from ..variants.practice_writer import practice_file
from ..variants.variants import Variant
from . import markup, solutions, typeset
from .frozen_cache import frozen_in
from .hand_problems import hand_problem, key_source
from .notebook import notebook, solved
from .overrides import copy_for_typst, override_warnings
from .problems import Problem, coding_problem, question_problem
from .repeats import stated_once
from .story_files import StoryFiles

Files = dict[str, str | bytes]
Render = Callable[..., str]

_ANYONE = Student(ANYONE, ANYONE)
_STUDENT_FILES = ("sheet.pdf", "sheet.html", "submit.py", "submit.ipynb", PRACTICE_FILE)
_KEY_FILES = ("key.pdf", "solution.py", "solution.ipynb")


class StudentFiles(NamedTuple):
    """One student's files by name, and what the instructor should know about them.

    unnamed: the student's files for the class's handout, which must not say whose they are.
    """

    handout: Files
    unnamed: Files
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
        # Typst reads from one folder, which has to hold both a template's logo and the images.
        self._typst_root = Path(tempfile.mkdtemp(dir=scratch))
        if self._overrides:
            copy_for_typst(self._overrides, self._typst_root)
        self.story = StoryFiles(assignment, self._typst_root)

    def files_for(self, variant: Variant) -> StudentFiles:
        """Return the handout and the answer key for this variant."""
        # A planner that was kept would hold on to every case and mistake that has been frozen.
        plan = Planner(self._assignment, official=False).plan(variant)
        header = header_of(plan, variant)
        problems = self._problems(plan, variant)
        data = self._data(problems)
        about = self._values(plan, variant, header, [PRACTICE_FILE, *data])
        named: Render = partial(self._render, **about, **self._about_student(variant.student))
        unnamed = partial(self._render, **about, **self._about_student(_ANYONE))
        # A handout's templates never see the answers, so no override can leak them.
        asked = [problem._replace(answer="") for problem in problems]
        carried = {**data, PRACTICE_FILE: practice_file(plan, variant, self._freezer)}
        handout = {
            **self._texts(asked, named),
            "sheet.pdf": self._pdf(asked, named, key=False),
            **carried,
        }
        functions, answers = self._solution(plan, variant)
        solution = "\n\n\n".join(filter(None, [functions, "\n".join(answers.values())]))
        runs = {t.spec.id: _run(t) for t in plan.tasks}
        cells = {id: f"{runs.get(id, '')}\n\n{answer}" for id, answer in answers.items()}
        key: Files = {
            **data,
            "key.pdf": self._pdf(problems, named, key=True),
            "solution.py": named("solution.py", solution=solution),
            "solution.ipynb": self._notebook(solved(problems, functions, cells), named, ()),
        }
        revealed = [self._revealed(t, variant) for t in plan.tasks if not header.tasks[t.spec.id]]
        if revealed:
            key[PRACTICE_FILE] = practice_file(plan, variant, self._freezer, revealed)
        for_class = {**self._texts(asked, unnamed), **carried}
        return StudentFiles(handout, for_class, key, self._warnings(plan))

    def _problems(self, plan: Plan, variant: Variant) -> list[Problem]:
        """Return all that the sheet asks, in order, with the story around it."""
        problems = [self._problem(task, variant, plan) for task in plan.tasks]
        order = self._assignment.story.order
        for listed in self.story.hand_items:
            earlier = order[: order.index(listed.item.id)]
            places = [n for n, problem in enumerate(problems, 1) if problem.id in earlier]
            problems.insert(max(places, default=0), hand_problem(listed))
        return self.story.woven(stated_once(problems, notation.names(variant.convention)["layout"]))

    def _data(self, problems: Sequence[Problem]) -> Files:
        """Return the assignment's data files, and those of this student's questions."""
        own = {Path(p.data_file[0]).name: p.data_file[1] for p in problems if p.data_file}
        taken = {name.casefold() for name in (*_STUDENT_FILES, *_KEY_FILES, *own)}
        for name in self.story.data:
            if name.casefold() in taken:
                raise UsageError(f"Rename the data file {name}: the sheets have one of that name.")
        for name in (*self.story.data, *own):
            if not is_plain_name(name):
                shown = printable(name, 80)
                raise UsageError(f"Rename the data file {shown}: not every system allows its name.")
        return {**self.story.data, **own}

    def _texts(self, problems: Sequence[Problem], render: Render) -> Files:
        """Return the page and the two starters."""
        page = render(
            "sheet.html",
            problems=problems,
            instructions=self._opening(render, notebook=False),
            mathml_style=typeset.mathml_style(),
        )
        by_hand = [listed.item for listed in self._assignment.hand_items]
        return {
            "sheet.html": self.story.embedded(page),
            "submit.py": render("submit.py", problems=problems),
            "submit.ipynb": self._notebook(problems, render, by_hand),
        }

    def _notebook(
        self, problems: Sequence[Problem], render: Render, by_hand: Sequence[HandItem]
    ) -> str:
        render = partial(render, instructions=self._opening(render, notebook=True))
        return self.story.embedded(notebook(problems, render, self.story.closing, by_hand))

    def _pdf(self, problems: Sequence[Problem], render: Render, *, key: bool) -> bytes:
        opening = self._opening(render, notebook=False)
        source = render("sheet.typ", problems=problems, key=key, instructions=opening)
        return typeset.pdf(source, self._typst_root)

    def _opening(self, render: Render, *, notebook: bool) -> str:
        """Return the introduction and the instructions."""
        instructions = render("instructions.md", notebook=notebook)
        return "\n\n".join(filter(None, [self.story.introduction, instructions]))

    def _problem(self, task: Any, variant: Variant, plan: Plan) -> Problem:
        try:
            if isinstance(task, OracleTask):
                solution = solutions.solution(task, variant.convention)
                sheet = [other for other in plan.tasks if isinstance(other, OracleTask)]
                return coding_problem(task, solution, self._render, sheet)
            return question_problem(task, self._assignment.load(task.spec.id).title, self._render)
        except TemplateError as error:
            cause = printable(str(error))
            raise UsageError(f"The text of {task.spec.id} cannot be filled in: {cause}.") from None

    def _solution(self, plan: Plan, variant: Variant) -> tuple[str, dict[str, str]]:
        """Return the key's functions, and by id the line that answers each other problem."""
        code = [task for task in plan.tasks if isinstance(task, OracleTask)]
        functions = solutions.solution_file(code, variant.convention, self._assignment.load)
        questions = [task for task in plan.tasks if isinstance(task, QuestionTask)]
        answers = {task.spec.id: task.posed.answer_source for task in questions}
        answers |= {listed.item.id: key_source(listed) for listed in self._assignment.hand_items}
        return functions.strip(), answers

    def _revealed(self, task: Any, variant: Variant) -> Any:
        if not isinstance(task, QuestionTask):
            return task
        question: Any = self._assignment.load(task.spec.id)
        worth = task.spec.points
        return QuestionTask(question, variant.seed, variant.convention, points=worth, reveal=True)

    def _warnings(self, plan: Plan) -> list[str]:
        warnings = list(self._template_warnings)
        for task in plan.tasks:
            if isinstance(task, OracleTask) and not (task.spec.is_variable or self._freezer(task)):
                cause = "its inputs or expectations cannot be stored as data"
                warnings.append(f"{task.spec.id} is left out of the practice files: {cause}.")
            if isinstance(task, OracleTask) and (gaps := solutions.gaps(task)):
                cause = f"{task.exercise.id} itself has no {' or '.join(gaps)}"
                warnings.append(f"The statement and key of {task.spec.id} are incomplete: {cause}.")
        return warnings

    @cached_property
    def _template_warnings(self) -> list[str]:
        return override_warnings(self._overrides, bool(self._assignment.story.passages))

    def _values(
        self, plan: Plan, variant: Variant, header: Header, files: list[str]
    ) -> dict[str, Any]:
        """Return what every template sees, apart from who the student is."""
        by_hand = [listed.item for listed in self._assignment.hand_items]
        worth = [task.spec.points for task in plan.tasks] + [item.points for item in by_hand]
        has_questions = any(isinstance(task, QuestionTask) for task in plan.tasks)
        return {
            "title": markup.one_line(plan.title),
            "total": points(sum(worth)),
            "libraries": plan.rules.libraries,
            "other_libraries": [n for n in plan.rules.libraries if n not in SHEET_LIBRARIES],
            "dealt": variant.dealt,
            "has_code": any(isinstance(task, OracleTask) for task in plan.tasks),
            "has_experiments": any(map(_run, plan.tasks)),
            "has_plots": any(item.kind == "plot" for item in by_hand),
            "has_hidden_answers": has_questions and not self._assignment.practice_answers,
            "header": header_lines(header),
            "files": files,
            "data_files": list(self.story.data),
            "closing": self.story.closing,
        }

    def _about_student(self, student: Student) -> dict[str, Any]:
        due = self._assignment.extensions.get(student.id, self._assignment.due)
        name = markup.one_line(student.name)
        return {
            "student": student,
            "who": f"{student.id}, {name}" if name and name != student.id else student.id,
            "due": due and f"{due.day} {due:%B %Y, %H:%M %Z}".strip(),
        }

    def _render(self, template: str, **values: Any) -> str:
        name = f"sheets/{template}.j2"
        try:
            return environment(self._overrides).get_template(name).render(_HELPERS, **values)
        except (TemplateError, ArithmeticError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, TemplateSyntaxError):
                name = f"{error.name}, line {error.lineno},"
            raise UsageError(f"The template {name} fails: {printable(str(error))}.") from None


def _run(task: Any) -> str:
    """Return the code that runs the task's experiment, if it is one."""
    return task.posed.run if isinstance(task, QuestionTask) else ""
