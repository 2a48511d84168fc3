import json
import shutil

import pytest
from support import ROOT, grade_class, run_grade

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.authoring.from_solution import write_from_solution
from ridgemark.course.student.api import grade
from ridgemark.graders.errors import UsageError

SOLUTIONS = ROOT / "tests/corpus/solutions"
SMALL = '''\
import numpy as np

def slopes(b, w, X, y):
    """Return the slopes of half the mean squared error."""
    error = X @ w + b - y
    return error.mean(), X.T @ error / len(y)

def hinge(scores, y):
    """Return the mean hinge loss, for labels of -1 and 1."""
    return np.maximum(0, 1 - y * scores).mean()  # The secret.

def jitter(x):
    return x + np.random.randn(*x.shape)

data = np.loadtxt("absent.csv")
open("kept.txt", "w").write("lost")
hinge(jitter(np.linspace(-2, 2, 40)), np.array([1, -1] * 20))
'''


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    (folder / "hw.py").write_text(SMALL)
    (folder / "kept.txt").write_text("kept")
    done = run_grade("new", "hw", "--solution", "hw.py", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


def test_it_matches_drafts_and_leaves_the_rest_to_a_person(made):
    folder, printed = made
    assignment = load_assignment(folder / "hw")
    assert {e.name: e.id for e in assignment.entries} == {"slopes": "ridge_cost", "hinge": "hinge"}
    assert assignment.rules.not_graded == ("jitter",)
    assert assignment.rules.near_miss == 0.5
    assert "jitter is not graded: it draws random numbers" in printed
    assert "line 15 (FileNotFoundError" in printed
    assert max(map(len, printed.splitlines())) <= 80


def test_wrong_code_fails_and_other_right_code_passes(made, tmp_path):
    definitions = SMALL.partition("data =")[0]
    other = definitions.replace("np.maximum(0, 1 - y * scores)", "(1 - y * scores).clip(0)")
    (tmp_path / "a.py").write_text(other.replace("error / len(y)", "error"))
    (tmp_path / "b.py").write_text(definitions.replace("1 - y * scores", "1 - scores"))
    reports = [grade(tmp_path / name, assignment=made[0] / "hw") for name in ("a.py", "b.py")]
    full = [[e.score == e.max_score for e in report.exercises] for report in reports]
    assert full == [[False, True], [True, False]]


def test_nothing_is_overwritten_or_given_away(made):
    folder = made[0]
    assert (folder / "kept.txt").read_text() == "kept"
    assert "secret" not in (folder / "hw/starter/hw.py").read_text()
    with pytest.raises(UsageError, match="exists already"):
        write_from_solution(folder / "hw", folder / "hw.py")


@pytest.mark.parametrize(
    ("text", "said"),
    [("x = 1\n", "defines no function"), ("def f(x):\n    return x +\n", "syntax error at line 2")],
)
def test_an_unusable_solution_is_refused_and_nothing_is_written(text, said, tmp_path):
    (tmp_path / "hw.py").write_text(text)
    with pytest.raises(UsageError, match=said):
        write_from_solution(tmp_path / "hw", tmp_path / "hw.py")
    assert not (tmp_path / "hw").exists()


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(SOLUTIONS.glob("*.*")), ids=lambda path: path.stem)
def test_most_of_a_homework_is_graded_from_sheets_to_grades(path, tmp_path):
    outcome = write_from_solution(tmp_path, path)
    assert len(outcome.entries) >= 4 * len(outcome.left)
    roster = ("--roster", "roster.csv")
    dealt = run_grade("sheets", "assignment.toml", *roster, "--out", "sheets", cwd=tmp_path)
    assert dealt.returncode == 0, dealt.stderr
    files = {"s001": path, "s002": tmp_path / "starter" / path.name}
    files["s003"] = tmp_path / "sheets/keys/s003/solution.py"
    for student, file in files.items():
        (tmp_path / "work" / student).mkdir(parents=True)
        shutil.copy(file, tmp_path / "work" / student)
    grade_class(tmp_path, "assignment.toml", "work", *roster)
    results = [tmp_path / "results/students" / student / "result.json" for student in files]
    reports = [json.loads(result.read_text("utf-8")) for result in results]
    assert [report["score"] / report["max_score"] for report in reports] == [1, 0, 1]
    bundled = run_grade("bundle", "gradescope", "assignment.toml", "--out", "b.zip", cwd=tmp_path)
    assert bundled.returncode == 0, bundled.stderr
