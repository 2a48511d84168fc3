"""`grade show`."""

from support import run_grade


def test_show_keeps_every_symbol_of_a_formula():
    assert "ΓᵀΓw" in run_grade("show", "tikhonov_fit").stdout.replace(" ", "")
