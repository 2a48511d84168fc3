"""Fixtures for the tests of the engine."""

from textwrap import dedent

import pytest

from ridgemark.course import grade


@pytest.fixture
def graded(tmp_path):
    """The result of the last of the course's functions that the source defines."""

    def run(course, source, **siblings):
        for name, text in {"work": source, **siblings}.items():
            text = "import numpy as np\n" + dedent(text)
            (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
        return grade(tmp_path / "work.py", assignment=course).exercises[-1]

    return run
