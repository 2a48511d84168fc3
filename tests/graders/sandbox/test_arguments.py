"""Every kind of mutable argument is watched, and one that cannot be sent is a clear error."""

from types import SimpleNamespace

import numpy as np
import pytest
from support import run_grade

from ridgemark.graders.exercise import Exercise
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.arguments import snapshot
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

pd = pytest.importorskip("pandas")


@pytest.mark.parametrize(
    "value, change",
    [
        ([2, np.nan], "v.reverse()"),
        ({"w": [np.ones(2)]}, "v['w'][0][1] = 0"),
        ({1}, "v.add(2)"),
        (([], 1), "v[0].append(1)"),
        (SimpleNamespace(a=1), "v.coef_ = 2"),
        (pd.Series([1.0, np.nan]), "v.iloc[0] += 1e-12"),
        (pd.DataFrame({"a": [1], "b": ["x"]}), "v.columns = ['b', 'a']"),
    ],
)
def test_a_change_is_seen_and_nothing_else_is(value, change):
    before = snapshot(value)
    repr(value)
    assert snapshot(value) == before
    exec(change, {"v": value})
    assert snapshot(value) != before


def graded(tmp_path, launcher, make, source):
    def size(items):
        return 1.0

    exercise = Exercise(size, lambda draw: {"items": make()}, "", keeps=("items",), cases=3)
    (tmp_path / "submit.py").write_text(source)
    task = OracleTask(exercise, PRESETS["ng"])
    return grade(open_submission(tmp_path / "submit.py"), [task], launcher).exercises[0]


def test_a_kept_list_that_is_changed_costs_points(tmp_path, launcher):
    assert graded(tmp_path, launcher, lambda: [1], "def size(v): return v[0]").score == 5
    assert graded(tmp_path, launcher, lambda: [1], "def size(v): return v.pop()").score < 5


def test_an_argument_of_a_refused_library_is_a_clear_error(tmp_path, launcher):
    model = pytest.importorskip("sklearn.linear_model").Ridge
    result = graded(tmp_path, launcher, model, "def size(v): return 1")
    assert "could not be rebuilt" in result.message and "`libraries`" in result.message


@pytest.mark.slow
def test_an_exercise_that_takes_an_estimator_is_sound(tmp_path):
    pytest.importorskip("sklearn")
    (tmp_path / "exercises").mkdir()
    (tmp_path / "a.toml").write_text('format = 1\nexercises = ["doubled"]\nlibraries = ["sklearn"]')
    solution = "def doubled(model):\n    return 2 * model.alpha\n"
    (tmp_path / "exercises" / "doubled.py").write_text(
        "from sklearn.linear_model import Ridge\n"
        f"from ridgemark.graders.exercise import Exercise\n{solution}"
        "def generate(draw): return {'model': Ridge(alpha=draw.number(1, 9))}\n"
        f"exercise = Exercise(doubled, generate, 'Twice alpha.', solution={solution!r}, cases=5)\n"
    )
    done = run_grade("verify", tmp_path / "a.toml", "--quick")
    assert done.returncode == 0 and "1 of 1" in done.stdout, done.stdout + done.stderr
