import json
from textwrap import dedent

import pytest

from ridgemark.course.assignment.assignment import load_assignment


@pytest.fixture
def assign(tmp_path):
    """Writes assignment.toml in the test's folder, and reads it."""

    def write(exercises=("ridge_cost", "ridge"), more="", convention="ng"):
        listed = exercises if isinstance(exercises, str) else json.dumps(exercises)
        head = f'format = 1\ntitle = "HW"\nconvention = "{convention}"\nexercises = {listed}\n'
        (tmp_path / "assignment.toml").write_text(head + dedent(more), encoding="utf-8")
        return load_assignment(tmp_path / "assignment.toml")

    return write


@pytest.fixture
def known_secret(tmp_path):
    """Makes the deal in the test's folder the same on every run."""
    secret = {"format": 1, "secret": bytes(range(32)).hex(), "dealt": 0}
    (tmp_path / ".assignment.secret").write_text(json.dumps(secret))
    return secret["secret"]
