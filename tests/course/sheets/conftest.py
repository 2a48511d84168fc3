import json
from pathlib import Path

import pytest
from support import run_grade

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import variant_of
from ridgemark.graders.grading import grade
from ridgemark.graders.source.submission import open_submission

OWN_EXERCISE = """
import numpy as np
from ridgemark.graders.exercise import Exercise, Mistake


def row_norms(X):
    return np.sqrt((X**2).sum(axis=1))


exercise = Exercise(
    row_norms,
    lambda draw: {"X": draw.numbers(draw.integer(2, 6), draw.integer(2, 4))},
    statement=r"Return $\\|x_i\\|$ for each row $x_i$ of `X`.",
    mistakes=[Mistake("no-root", "The root is missing.", then=lambda value, case: value**2)],
)
"""
MIXED = [
    *("ridge", "ridge_cost", "sigmoid", "holdout_split", "row_norms"),
    *("q_decay_factor", "q_fit_figure"),
]


class Course:
    """An instructor's folder, with an exercise of their own in it."""

    def __init__(self, folder, launcher, exercises=("sigmoid",), convention="random", **settings):
        self.folder, self.out, self._launcher = Path(folder), Path(folder) / "out", launcher
        settings = {"title": "HW1", "convention": convention, "exercises": exercises, **settings}
        lines = [f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in settings.items()]
        self.toml = self.write("assignment.toml", "".join(lines))
        self.write("exercises/row_norms.py", OWN_EXERCISE)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def run(self, *options):
        return run_grade("sheets", self.toml, *(options or ("--count", 1)), "--out", self.out)

    def printed(self, *options):
        self.done = self.run(*options)
        assert (self.done.returncode, self.done.stderr) == (0, "Writing sheets\n"), self.done.stderr
        return self

    def handout(self, name="", student="v001"):
        return self.out / "students" / student / name

    def key(self, name="", student="v001"):
        return self.out / "keys" / student / name

    def variant(self, student="v001"):
        return variant_of(load_assignment(self.toml), student)

    def plan(self, student="v001", official=False):
        return Planner(load_assignment(self.toml), official=official).plan(self.variant(student))

    def graded(self, path, plan):
        names = [name for task in plan.tasks for name in task.spec.functions]
        return grade(open_submission(path, names), plan.tasks, self._launcher, plan.rules)


@pytest.fixture
def course(tmp_path, launcher):
    return lambda *args, **settings: Course(tmp_path / "cours d'été", launcher, *args, **settings)


@pytest.fixture(scope="session")
def course_in(launcher):
    return lambda folder, *args, **settings: Course(folder, launcher, *args, **settings)


@pytest.fixture(scope="session")
def mixed(tmp_path_factory, course_in):
    """Two students' sheets, with code, questions and an instructor's exercise. Only read it."""
    folder = tmp_path_factory.mktemp("sheets") / "cours d'été"
    return course_in(folder, MIXED).printed("--count", 2)
