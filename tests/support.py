"""What tests in every folder share."""

import csv
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).resolve().parents[1]
GRADE = Path(sys.executable).with_name("grade")
RELEASED = ROOT / "tests" / "promises" / "0.1.0"

RIGHT = dedent("""\
    import numpy as np

    def sigmoid(z):
        return 1 / (1 + np.exp(-z))

    def ridge(X, y, lam):
        penalty = lam * np.eye(X.shape[1])
        penalty[0, 0] = 0
        return np.linalg.solve(X.T @ X + penalty, X.T @ y)
    """)
HALF = RIGHT.replace("    penalty[0, 0] = 0\n", "")


def run_grade(*args, cwd=None, env=None):
    """The installed command, as a user runs it. `env` adds to the environment."""
    return subprocess.run(
        [GRADE, *map(str, args)],
        cwd=cwd,
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=600,
    )


def read_grades(results):
    """The rows of a class run's grades.csv, by student id."""
    with open(results / "grades.csv", encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def grade_class(folder, *args):
    """Runs `grade class` to its end in a course's folder, and gives the rows of its grades."""
    done = run_grade("class", *args, "--out", "results", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return read_grades(folder / "results")
