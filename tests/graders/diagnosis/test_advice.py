"""A law is reported as broken only if it was really tested."""

import pytest

from ridgemark.graders.diagnosis import explain


@pytest.fixture(autouse=True)
def unnamed(monkeypatch):
    monkeypatch.setattr(explain, "find_mistakes", lambda *arguments, **options: ())
    monkeypatch.setattr("ridgemark.graders.mending.fault_lines.locate", lambda *_: ((), None))


FIT = """
    def {name}(y, tx{more}):
        {first}
        w = np.cos(np.linalg.pinv(tx) @ y)
        return w, np.mean(np.cosh(y))
"""


@pytest.mark.parametrize(
    ("name", "more", "first", "is_reported"),
    [
        ("ridge_regression", ", lambda_", "pass", True),
        ("ridge_regression", ", lambda_", "assert lambda_ < 9000", False),
        ("ridge_regression", ", lambda_", "y = y * (np.nan if lambda_ > 9000 else 1)", False),
        ("least_squares", "", "pass", False),
    ],
)
def test_a_crash_or_a_fixed_input_leaves_a_law_untested(graded, name, more, first, is_reported):
    message = graded("epfl", FIT.format(name=name, more=more, first=first)).message
    assert ("do not shrink" in message) == is_reported
