import csv
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from core_exercises import EIGHT
from pypdf import PdfReader
from support import run_grade

from ridgemark.course import grade
from ridgemark.course.assignment.assignment import load_assignment, presets
from ridgemark.course.handout.practice import read_practice
from ridgemark.exercises import catalogue

STARTERS = ["submit.py", "submit.ipynb"]


def statuses(report):
    return {result.status for result in report.exercises}


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def test_the_folders_hold_what_the_manual_lists(mixed):
    handout = {"sheet.pdf", "sheet.html", *STARTERS, "practice.ridgemark"}
    assert {path.name for path in mixed.handout().iterdir()} == handout
    assert {"key.pdf", "solution.py"} <= {path.name for path in mixed.key().iterdir()}
    assert "The same for everybody: sigmoid, row_norms." in mixed.done.stdout
    assert re.search(r"has \d\d distinct variants", mixed.done.stdout)


@pytest.mark.parametrize("student", ["v001", "v002"])
def test_a_key_gets_full_marks_officially_and_by_its_header(mixed, student):
    key = mixed.key("solution.py", student)
    for report in (mixed.graded(key, mixed.plan(student, official=True)), grade(key)):
        assert (report.score, report.max_score) == (29, 29)


def test_a_classmates_key_does_not(mixed):
    report = mixed.graded(mixed.key("solution.py", "v002"), mixed.plan("v001", official=True))
    assert {r.id: r.status for r in report.exercises}["ridge_cost"] == "failed"


def test_a_key_stands_alone(mixed):
    source = mixed.key("solution.py").read_text("utf-8")
    assert re.findall(r"(?m)^\s*(?:import|from) (\w+)", source) == ["numpy"]
    subprocess.run([sys.executable, mixed.key("solution.py")], check=True)


@pytest.mark.parametrize("name", STARTERS)
def test_an_untouched_starter_gets_nothing_and_knows_its_sheet(mixed, name):
    starter = mixed.handout(name)
    for report in (mixed.graded(starter, mixed.plan(official=True)), grade(starter)):
        assert (report.score, statuses(report)) == (0, {"missing"})
        assert tuple(result.id for result in report.exercises) == mixed.variant().exercises


def test_the_worked_examples_can_be_pasted(mixed):
    key = {"np": np}
    exec(mixed.key("solution.py").read_text("utf-8"), key)
    notebook = json.loads(mixed.handout("submit.ipynb").read_text("utf-8"))
    text = "".join(line for cell in notebook["cells"] for line in cell["source"])
    examples = re.findall(r"(?s)```python\n(.*?)```", text)
    assert len(examples) == 5
    for example in (e for e in examples if "# (train, val)" not in e):
        call, *printed = re.split(r"\n# \w+ = ", example)
        returned = eval(call, key)
        for value, shown in zip(
            [returned] if len(printed) == 1 else returned, printed, strict=True
        ):
            assert value == pytest.approx(
                np.array(eval(shown.replace("#", ""))), rel=1e-5, abs=1e-9
            )


def test_the_key_has_the_working_and_the_sheet_has_the_figure(mixed):
    sheet, key = pdf_text(mixed.handout("sheet.pdf")), pdf_text(mixed.key("key.pdf"))
    for words in ("Solution.", "def ridge(", "def row_norms(", "misses the bend"):
        assert words in key and words not in sheet
    assert re.search(r"\(a\) ?\(b\) ?\(c\)", sheet)
    for name in ("sheet.html", "submit.ipynb"):
        assert "data:image/svg+xml;base64," in mixed.handout(name).read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("preset", presets())
def test_a_key_has_a_courses_own_interface_or_the_instructor_is_warned(preset, tmp_path):
    done = run_grade("sheets", preset, "--count", 1, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    warned = re.findall(r"statement and key of (\w+) are incomplete", " ".join(done.stdout.split()))
    results = grade(tmp_path / "keys/v001/solution.py").exercises
    assert len(results) == len(load_assignment(preset).entries)
    assert {result.id for result in results if result.status != "passed"} <= set(warned)


def test_a_renamed_and_reordered_function_has_a_full_key(course):
    course = course()
    fixed = '{id = "ridge_gd", arguments = ["w0", "X", "y", "lam", "lr"], fixed = {steps = 3}}'
    entry = '{id = "ridge_cost", function = "cost", arguments = ["X", "y", "w", "lam"]}'
    course.write("assignment.toml", f'convention = "uw"\nexercises = [{entry}, {fixed}]\n')
    assert "Warning" not in course.printed().done.stdout
    assert "def cost(X, y, w, lam):" in course.handout("submit.py").read_text()
    assert grade(course.key("solution.py")).score == 10


@pytest.mark.slow
def test_the_whole_catalogue(course):
    course = course(list(catalogue.topics()), practice_answers=True).printed("--count", 3)
    assert "Warning" not in course.done.stdout
    for student in ("v001", "v002", "v003"):
        stored = read_practice(course.handout("practice.ridgemark", student))
        assert len(stored.tasks) == len(catalogue.topics())
        for plan in (course.plan(student, official=True), stored):
            report = course.graded(course.key("solution.py", student), plan)
            assert [r.id for r in report.exercises if r.status != "passed"] == []
            for name in STARTERS:
                assert statuses(course.graded(course.handout(name, student), plan)) == {"missing"}


@pytest.mark.slow
def test_200_keys_get_full_marks_and_their_starters_nothing(course):
    course = course(EIGHT).printed("--count", 200)
    for tree, name, score, status in [
        ("keys", "solution.py", "40", "passed"),
        *(("students", name, "0", "missing") for name in STARTERS),
    ]:
        handed_in, marks = course.folder / f"in-{name}", course.folder / f"marks-{name}"
        for file in course.out.glob(f"{tree}/*/{name}"):
            (folder := handed_in / file.parent.name).mkdir(parents=True)
            shutil.copy(file, folder / f"submit{file.suffix}")
        done = run_grade("class", course.toml, handed_in, "--out", marks)
        assert done.returncode == 0, done.stdout + done.stderr
        rows = csv.DictReader((marks / "grades.csv").read_text("utf-8-sig").splitlines())
        assert [row["score"] for row in rows] == [score] * 200
        results = "".join(path.read_text() for path in marks.glob("students/*/result.json"))
        assert len(re.findall(f'"status": ?"{status}"', results)) == 200 * len(EIGHT)
