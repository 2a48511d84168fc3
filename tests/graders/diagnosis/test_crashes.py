"""A crash is explained briefly, with what to write instead."""

import pytest
from course_functions import cost, descent, sweeps

from ridgemark.course import grade
from ridgemark.graders.diagnosis.crashes import known_cause
from ridgemark.graders.sandbox.session import Failure


def test_a_crash_is_not_buried_under_the_few_calls_that_got_through(graded):
    message = graded("ng", cost().replace("X @ theta", "X * theta")).message
    assert "broadcast" in message
    assert "It is wrong on" not in message


def test_statements_skipped_for_one_cause_share_a_note(tmp_path):
    (work := tmp_path / "work.py").write_text("import numpy as np" + sweeps() + "print 1\n" * 30)
    note, _ = grade(work, assignment="uw").notes
    assert "and 29 more like it" in note


def test_a_forgotten_import_is_spelled_out(graded):
    assert "Add `import copy`" in graded("epfl", descent("w = copy.copy(w)")).message


@pytest.mark.parametrize(
    ("text", "line", "advice", "is_given"),
    [
        ("operands could not be broadcast together with shapes (5,3) (5,)", "p / s", "@", False),
        ("operands could not be broadcast together with shapes (5,3) (5,)", "X * y", "@", False),
        ("operands could not be broadcast together with shapes (3,5) (5,2)", "A * B", "@", True),
        ("matmul: Input operand 1 has a mismatch", "A @ w", ".T", False),
        ("only size-1 arrays can be converted", "float(v)", "math", False),
        ("only size-1 arrays can be converted", "math.exp(v)", "math", True),
    ],
)
def test_advice_is_given_only_where_the_line_bears_it_out(text, line, advice, is_given):
    (finding,) = known_cause(Failure("ValueError", text), line)
    assert (advice in finding.message) == is_given


def test_a_second_column_of_ones_is_named_in_code_that_needs_columns(graded):
    source = """
        def mean_squared_error_gd(y, tx, initial_w, max_iters, gamma):
            wide, w = np.c_[np.ones(len(tx)), tx], initial_w
            for _ in range(max_iters):
                w = w - gamma * wide.T @ (wide @ w - y)[:, :1] / len(y)
            return w, np.mean((y - wide @ w) ** 2) / 2
    """
    assert [mistake.id for mistake in graded("epfl", source).mistakes] == ["ones-added-again"]


def test_the_place_is_that_of_the_crash_in_the_message(mark):
    source = """
        def ridge_cost(X, y, w, lam):
            e = X @ w - y
            return e @ e / (2 * rows), e
    """
    result = mark(source, "ridge_cost", hints="none")["ridge_cost"]
    assert f"({result.location})" in result.message and "rows" in result.location.code
