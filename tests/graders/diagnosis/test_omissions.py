"""A result that never changes, or that ignores an input, is told so and no more."""

import pytest
from slips import graded


@pytest.mark.parametrize("edition", ["full", "student"])
@pytest.mark.parametrize(
    ("value", "id", "message"),
    [
        ("0.0", "always-zero", "It is always 0."),
        ("1.0", "constant", "It is always 1."),
        ("np.nan", "not-finite", "It is always NaN or infinite."),
    ],
)
def test_no_cause_is_guessed_for_a_degenerate_output(value, id, message, edition, launcher):
    source = f"import numpy as np\ndef ridge(X, y, lam):\n    return np.full(X.shape[1], {value})"
    result = graded(source, "ridge", edition, launcher)
    assert (result.message, result.mistakes) == (message, ((id, message),))


@pytest.mark.parametrize("edition", ["full", "student"])
def test_steps_on_one_row_are_named_whichever_rows_they_take(edition, launcher):
    source = """
import numpy as np
def ridge_gd(w0, rows, y, lam, lr, steps):
    w = w0
    for i in np.random.default_rng(5).integers(len(y), size=steps):
        w = w - lr * (rows[i] * (rows[i] @ w - y[i]) + lam * np.r_[0, w[1:]])
    return w
"""
    message = graded(source, "ridge_gd", edition, launcher).message
    assert message == "A step uses one row of rows, not them all."


def test_a_row_that_is_left_out_is_named(mark):
    source = """
        def squared_error(w, A, t):
            return sum(abs(A[i] @ w - t[i]) ** 3 for i in range(1, len(t)))
    """
    message = mark(source, "squared_error", hints="none")["squared_error"].message
    assert message == "The first row of A has no effect on it."
