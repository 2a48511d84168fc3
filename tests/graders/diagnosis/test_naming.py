"""Messages call each argument what the student calls it, and leave plain words alone."""

import pytest

DESCENT = """
    def ridge_gd(start, A, t, strength, rate, rounds):
        w = start
        for _ in range({count}):
            w = w - {factor} * (A.T @ (A @ w - t) + strength * np.r_[0, w[1:]]) / len(t)
        return w
"""


@pytest.mark.parametrize(
    ("count", "factor", "message"),
    [
        ("rounds + 1", "rate", "This is the answer after rounds + 1 steps."),
        ("rounds", "1", "The gradient is not multiplied by rate."),
        ("rounds", "-rate", "The steps go uphill: the gradient must be subtracted."),
    ],
)
def test_a_mistake_is_told_in_the_students_names(mark, count, factor, message):
    result = mark(DESCENT.format(count=count, factor=factor), "ridge_gd", hints="none")["ridge_gd"]
    assert result.message == result.mistakes[0].message == message


def test_a_missing_parameter_is_named_among_the_students_own(graded):
    source = "def mean_squared_error_gd(y, tx, max_iters, gamma):\n    return tx[0], y[0]"
    message = graded("epfl", source).message
    assert "is called with (y, tx, " in message and "max_iters, gamma), in that order" in message
    assert "It lacks " in message
