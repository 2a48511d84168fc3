"""Adds the options of `pytest --grade FILE` to pytest.

Every pytest run in the environment loads this module, whatever its version, so it holds no more.
"""

import pytest


def pytest_addoption(parser: "pytest.Parser") -> None:
    """Declare --grade and the options that go with it."""
    group = parser.getgroup("ridgemark", "grading with Ridgemark")
    group.addoption("--grade", metavar="FILE", help="Grade FILE, with one test for each exercise.")
    group.addoption(
        "--grade-assignment", metavar="TOML|PRESET", help="Grade it as this assignment."
    )
    group.addoption("--grade-student", metavar="ID", help="Grade it on this student's variant.")


def pytest_configure(config: "pytest.Config") -> None:
    """Load the grading plugin, but only if --grade was given."""
    if config.getoption("grade"):
        from .pytest_grading import Grading

        config.pluginmanager.register(Grading(), "ridgemark-grading")
