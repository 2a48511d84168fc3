"""Starters and practice files that students already have still grade, in both editions."""

import json
import shutil
import subprocess

import nbformat
import pytest
from support import GRADE, RELEASED

SHEETS = RELEASED / "course/sheets"
SLIPS = """
def squash(z):
    return 1 / (1 + np.exp(z))

def weighted_norm(w, gammas, lam):
    return lam**2 * gammas @ w**2, 2 * lam**2 * gammas * w
"""


@pytest.fixture(params=["full package", "student edition"])
def program(request):
    if request.param == "full package":
        return GRADE
    return request.getfixturevalue("student_scripts") / "grade"


def solution(student):
    """The key's code, without the lines that say whose it is."""
    key = (SHEETS / "keys" / student / "solution.py").read_text("utf-8")
    return key[key.index("import numpy") :]


@pytest.fixture
def check(program, tmp_path):
    """Adds code to a starter, away from the course's folder, and gives the report on it."""

    def run(student, starter, code):
        path = shutil.copytree(SHEETS / "students" / student, tmp_path / student) / starter
        if path.suffix == ".py":
            path.write_text(f"{path.read_text('utf-8')}\n{code}", "utf-8")
        else:
            notebook = nbformat.read(path, as_version=4)
            notebook.cells.insert(-1, nbformat.v4.new_code_cell(code))
            nbformat.write(notebook, path)
        command = [program, starter, "--json", "-"]
        done = subprocess.run(command, cwd=path.parent, capture_output=True, encoding="utf-8")
        assert done.returncode in (0, 1), done.stderr
        return json.loads(done.stdout)

    return run


@pytest.mark.parametrize(("student", "starter"), [("s001", "submit.py"), ("s002", "submit.ipynb")])
class TestAStarter:
    def test_earns_nothing_as_it_is(self, check, student, starter):
        report = check(student, starter, "")
        assert (report["score"], report["max_score"], len(report["exercises"])) == (0, 28, 10)

    def test_earns_full_marks_when_solved(self, check, student, starter):
        report = check(student, starter, solution(student))
        assert (report["score"], report["max_score"]) == (28, 28), report


def test_slips_are_charged_and_named(check):
    report = check("s001", "submit.py", solution("s001") + SLIPS)
    charged = [result for result in report["exercises"] if result["score"] < result["max_score"]]
    assert {result["id"]: result["mistakes"][0]["id"] for result in charged} == {
        "squash": "exponent-sign",
        "weighted_norm": "squared",
    }


def test_a_starter_still_means_its_own_convention(check):
    report = check("s001", "submit.py", solution("s002"))
    statuses = {result["id"]: result["status"] for result in report["exercises"]}
    assert (statuses["ridge"], statuses["squash"]) == ("failed", "passed")
