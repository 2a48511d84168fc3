"""Code that no edit mends is told how far it is right, in both editions."""

from textwrap import dedent

import numpy as np
import pytest
from slips import task

from ridgemark.course.variants.practice_writer import frozen
from ridgemark.exercises import catalogue
from ridgemark.exercises.usual_roles import with_usual_roles
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.diagnosis.help_data import help_part
from ridgemark.graders.errors import UsageError
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.submission import open_submission
from ridgemark.graders.tasks.frozen_task import FrozenTask, deflate, inflate
from ridgemark.reference import PRESETS

VECTOR = """\
import numpy as np
def ridge_cost(w, X, y, lam):
    n = len(y)
    err = X @ w - y
    fit = err @ err / (2 * n)
    cost = fit + lam * np.cosh(w).sum()
    return cost, (X.T @ err + lam * np.r_[0, w[1:]]) / n
"""
LOOPS = """\
import numpy as np
def ridge_cost(w, X, y, lam):
    total, slope = 0, lam * np.r_[0, w[1:]]
    for row, target in zip(X, y):
        miss = target - sum(a * b for a, b in zip(row, w))
        total += abs(miss) ** 3
        slope = slope - miss * row
    return (total + lam * w[1:] @ w[1:]) / (2 * len(y)), slope / len(y)
"""


@pytest.fixture
def told(tmp_path, launcher):
    def run(source, *tasks):
        (path := tmp_path / "submit.py").write_text(dedent(source), encoding="utf-8")
        report = grade(open_submission(path), tasks, launcher, Rules(hints="none"))
        return report.exercises[-1].message

    return run


@pytest.mark.parametrize("edition", ["full", "student"])
def test_the_right_values_and_the_first_missing_one_are_named(told, edition):
    message = told(VECTOR, task("ridge_cost", edition))
    assert "`err` on line 4 is the right residual." in message
    assert "`fit` on line 5 is the right data term of the cost." in message
    assert "No value was found that is the right penalty of the cost" in message
    assert "of the gradient" not in message


@pytest.mark.parametrize("edition", ["full", "student"])
def test_a_loop_may_compute_an_array_one_number_at_a_time(told, edition):
    message = told(LOOPS, task("ridge_cost", edition))
    assert "`miss` on line 5 is the right residual, up to its sign." in message
    assert "No value was found that is the right data term of the cost" in message


def test_a_value_that_is_right_on_one_case_only_is_no_match(told):
    first = help_part(task("ridge_cost", "full"), "quantities")[1][1]
    source = VECTOR.replace("err = X @ w - y", f"err = np.resize({first.tolist()}, n)")
    assert "residual." not in told(source, task("ridge_cost", "full"))


def test_nothing_is_recorded_while_the_oracle_answers_for_a_helper(told):
    source = """
        import numpy as np
        def sigmoid(z):
            return {}
        def logistic_cost(w, X, y, lam):
            p = sigmoid(X @ w)
            return np.cosh(p - y + lam).sum(), (X.T @ (p - y) + lam * np.r_[0, w[1:]]) / len(y)
    """
    tasks = task("sigmoid", "full"), task("logistic_cost", "full")
    assert "`p` on line 6" in told(source.format("1 / (1 + np.exp(-z))"), *tasks)
    assert "is the right" not in told(source.format("np.cos(z)"), *tasks)


def test_a_practice_file_without_the_optional_part_still_explains(told):
    live = task("ridge_cost", "full")
    stored = frozen(live)
    mistakes = {key: part for key, part in inflate(stored.mistakes).items() if key != "further"}
    older = FrozenTask(live.spec, stored._replace(mistakes=deflate(mistakes)), "damaged")
    message = told(VECTOR, older)
    assert "the penalty is not" in message and "residual" not in message


def huber(w, X, y):
    size = abs(X @ w - y)
    return np.where(size < 1, size**2 / 2, size - 0.5).mean()


def generate(draw):
    rows = draw.integer(3, 6)
    return {"w": draw.numbers(2), "X": draw.numbers(rows, 2), "y": draw.numbers(rows)}


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        ({}, "`gap` on line 3 is the right residual."),
        ({"size of each miss": lambda c: abs(c.X @ c.w - c.y)}, "`abs(gap)` on line 4 is the"),
    ],
)
def test_an_own_exercise_has_the_obvious_quantities_or_its_own(told, declared, words):
    exercise = with_usual_roles(Exercise(huber, generate, "Huber", intermediates=declared))
    source = "\ndef huber(w, X, y):\n    gap = X @ w - y\n    return (abs(gap) ** 1.5).mean()"
    assert words in told(source, OracleTask(exercise, PRESETS["ng"]))


@pytest.mark.parametrize(
    ("declared", "words"),
    [
        (["residual"], "must be a dict"),
        ({"residual": lambda c: c.z}, "'residual' raises AttributeError"),
        ({"residual": lambda c: "text"}, "not made of numbers"),
    ],
)
def test_a_faulty_declaration_is_refused(declared, words):
    with pytest.raises(UsageError, match=words):
        with_usual_roles(Exercise(huber, generate, "Huber", intermediates=declared))


@pytest.mark.slow
@pytest.mark.parametrize("id", [i for i, t in catalogue.topics().items() if t != "questions"])
def test_each_quantity_that_an_exercise_has_a_table_for_can_be_computed(id):
    live = task(id, "full")
    assert bool(help_part(live, "quantities")) == bool(live.intermediates)
