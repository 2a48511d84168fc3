"""`grade FOLDER` finds the header, the answers and what was mislaid, in whichever file they are."""

import json

import pytest

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.handout.header import header_lines
from ridgemark.course.student.grade_file import grade_file
from ridgemark.course.variants.header_tasks import header_of
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import variant_of
from ridgemark.graders.errors import UnusableSubmission

SIGMOID = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
SOFT = "import numpy as np\ndef soft_threshold(z, t):\n    return z - np.clip(z, -t, t)\n"


def test_two_files_with_other_exercises_are_both_graded(tmp_path, launcher):
    (tmp_path / "a.py").write_text(SIGMOID)
    (tmp_path / "b.py").write_text(SOFT)
    report = grade_file(tmp_path, launcher)
    assert [(r.location.file, r.score) for r in report.exercises] == [("a.py", 5), ("b.py", 5)]


def test_the_header_of_an_untouched_starter_says_which_answers_matter(tmp_path, launcher):
    (tmp_path / "a.py").write_text(SIGMOID + SOFT)
    (tmp_path / "b.py").write_text("def soft_threshold(z, t):\n    return z - t")
    with pytest.raises(UnusableSubmission, match="solutions to soft_threshold, a.py and b.py"):
        grade_file(tmp_path, launcher)
    assert grade_file(tmp_path, launcher, only=["sigmoid"]).score == 5

    (tmp_path / "hw.toml").write_text('title = "Sheet 1"\nexercises = ["sigmoid"]')
    assignment = load_assignment(str(tmp_path / "hw.toml"))
    variant = variant_of(assignment, None)
    header = header_of(Planner(assignment, official=False).plan(variant), variant)
    (tmp_path / "submit.py").write_text(f"{header_lines(header)}\ndef sigmoid(z):\n    pass\n")
    report = grade_file(tmp_path, launcher)
    assert (report.title, report.score) == ("Sheet 1", 5)


def test_a_function_in_a_text_cell_is_not_skipped_in_silence(tmp_path, launcher):
    cells = [{"cell_type": "code", "source": SOFT}, {"cell_type": "markdown", "source": SIGMOID}]
    (tmp_path / "hw.ipynb").write_text(json.dumps({"cells": cells}))
    assert "its def is in text cell 2" in grade_file(tmp_path / "hw.ipynb", launcher).notes[-1]
