"""Output that cannot hold a symbol gets its name, and not a question mark."""

import pytest
from support import run_grade


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_statement_is_readable_in_a_narrow_encoding(encoding):
    shown = run_grade("show", "ridge_cost", env={"PYTHONIOENCODING": encoding}).stdout
    assert "lambda" in shown and "?" not in shown
