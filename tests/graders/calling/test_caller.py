"""Functions are called in the layouts that each course teaches."""

import pytest
from course_functions import (
    POWERS,
    UPRIGHT,
    by_feature,
    cost,
    curve,
    descent,
    learning,
    logistic,
    ridge,
    sweeps,
)

RIGHT = [
    ("epfl", descent()),
    ("epfl", logistic()),
    ("epfl", ridge()),
    ("ng", cost(before=UPRIGHT)),
    ("ng", cost(before="theta = theta[:, None]")),
    ("ng", cost() + curve()),
    ("ng", POWERS.format("X")),
    ("ng", POWERS.format("X[:, 0]")),
    ("ng", learning()),
    ("ng", learning().replace("import utils", "from Exercise5 import utils")),
    ("ng", learning().replace("import utils", "import course.week6.utils as utils")),
    (
        "ng",
        learning().replace("Function, X[:i], y[:i], ", "Function=%s, X=X[:i], y=y[:i], lambda_=")
        % "linearRegCostFunction",
    ),
    ("ng", "from utils import *" + cost(before="optimize.minimize")),
    ("ng", POWERS.format("max * X") + "max = 1"),
    ("uw", sweeps()),
    ("uw", sweeps("np.linalg.norm(moves)")),
    ("uw", by_feature()),
    ("uw", by_feature().replace("count < max_iterations", "not count or count < max_iterations")),
]


@pytest.mark.parametrize(("course", "source"), RIGHT, ids=range(len(RIGHT)))
def test_each_right_habit_gets_full_marks(graded, course, source):
    assert graded(course, source).status == "passed"


def test_a_broken_cost_is_charged_once_in_code_written_for_columns(graded):
    result = graded("ng", cost(bias=1) + curve(y="y.reshape(-1, 1)", yval="yval.reshape(-1, 1)"))
    assert "not charged twice" in result.message


def test_a_wrong_function_is_read_in_the_layout_that_the_right_ones_need(graded):
    source = cost(before="y = y.T[0]") + curve("i - 1")
    assert [mistake.id for mistake in graded("ng", source).mistakes] == ["stored-one-early"]


@pytest.mark.slow
def test_a_fit_by_thousands_of_plain_steps_has_time_to_finish(graded):
    source = """
    def oneVsAll(X, y, num_labels, lambda_):
        X, W = np.c_[np.ones(len(X)), X], np.zeros((num_labels, X.shape[1] + 1))
        for k, w in enumerate(W):
            for _ in range(5000):
                error = 1 / (1 + np.exp(-X @ w)) - (y == k)
                w -= 0.1 * (error @ X + lambda_ * np.r_[0, w[1:]]) / len(X)
        return W
    """
    assert graded("ng", source).status == "passed"
