"""Official cases settle the points, and nothing of them is shown."""

import json

import pytest

from ridgemark.course import grade as grade_file
from ridgemark.exercises import catalogue
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

IDS = ("sigmoid", "soft_threshold")


def report(path, launcher, secret):
    tasks = []
    for exercise in map(catalogue.load, IDS):
        practice = OracleTask(exercise, PRESETS["ng"])
        tasks.append(OracleTask(exercise, PRESETS["ng"], secret, practice=practice))
    return grade(open_submission(path), tasks, launcher)


TELLERS = [
    "print(z); return z",
    "raise ValueError(z)",
    "raise type(f'E{abs(hash(z.tobytes()))}', (Exception,), {})",
    "import os; os._exit(hash(z.tobytes()) % 100)",
    "SEEN.append(z); return SEEN[0]",
    "open('notes', 'a').write(str(z)); print(open('notes').read()); return z",
]


@pytest.mark.parametrize("body", TELLERS)
def test_the_report_is_the_same_whatever_the_secret(tmp_path, launcher, body):
    path = tmp_path / "submit.py"
    path.write_text(
        f"SEEN = []\ndef sigmoid(z):\n    {body}\ndef soft_threshold(z, t):\n    print(SEEN)"
    )
    one, other = (json.dumps(report(path, launcher, secret).to_json()) for secret in (11, 12))
    assert one == other and '"call": "sigmoid(' in one


def test_without_landlock_a_file_left_behind_tells_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("RIDGEMARK_WITHOUT", "landlock,uid")
    path, stash, printed = tmp_path / "submit.py", tmp_path / "stash", []
    path.write_text(
        f"def sigmoid(z):\n    open({str(stash)!r}, 'a').write(str(z))\n"
        f"    print(open({str(stash)!r}).read())"
    )
    with Launcher() as launcher:
        for secret in (11, 12):
            stash.write_text("")
            printed.append(report(path, launcher, secret).exercises[0].printed)
    assert printed[0] == printed[1] != ""


def test_a_table_of_the_practice_cases_earns_nothing(tmp_path, launcher):
    practice = OracleTask(catalogue.load("sigmoid"), PRESETS["ng"])
    table = {case.z.tobytes(): case.result.tolist() for case in practice.cases}
    path = tmp_path / "submit.py"
    path.write_text(f"def sigmoid(z):\n    return {table}[z.tobytes()]")
    assert grade_file(path).score == 5
    result = report(path, launcher, 11).exercises[0]
    assert (result.score, result.status, result.example) == (0, "error", None)
    assert "stay secret" in result.message


def test_what_an_assignment_does_not_grade_is_listed(tmp_path):
    (tmp_path / "a.toml").write_text('exercises = ["sigmoid"]\nnot_graded = ["plot_data"]')
    (tmp_path / "submit.py").write_text("def sigmoid(z):\n    return z")
    notes = grade_file(tmp_path / "submit.py", assignment=tmp_path / "a.toml").notes
    assert any("plot_data" in note for note in notes)
