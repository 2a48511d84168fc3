"""Output that cannot hold a symbol gets its name, and not a question mark."""

from support import run_grade


def test_a_statement_is_readable_in_a_narrow_encoding():
    shown = run_grade("show", "ridge_cost", env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert "lambda" in shown and "?" not in shown
