"""Whole runs: the contract's files, who is accounted for, variants, and running again."""

import html
import json
import re
import shutil
import subprocess

import pytest

from ridgemark import reference
from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.tables.roster import read_roster
from ridgemark.course.variants.variants import deal
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.errors import UsageError


def notebook(source):
    cell = {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def test_every_row_and_file_is_accounted_for(course):
    course.enrol(*"abcdefghi")
    course.hand_in(
        {
            "a/submit.py": course.RIGHT,
            "b/work/hw.ipynb": notebook(course.HALF),
            "c/hw.zip": course.zip(
                {"hw/submit.py": "from mine import *", "hw/mine.py": course.RIGHT}
            ),
            "d/essay.pdf": "%PDF",
            "e/submit.py": course.RIGHT,
            "e.py": course.HALF,
            "f/.git/HEAD": "",
            "h/submit.py": course.RIGHT.partition("def ridge")[0],
            "i/submit.py": "def sigmoid(z):\n    raise NotImplementedError\n",
            "stranger/submit.py": course.RIGHT,
        }
    )
    said = course.run(jobs=2)
    assert list(course.table()[0])[:4] == ["id", "name", "score", "max_score"]
    assert [(r["id"], r["score"], r["status"]) for r in course.table()] == [
        *(("a", "10", "graded"), ("b", "5", "graded"), ("c", "10", "graded")),
        *(("d", "0", "unusable"), ("e", "", "duplicate"), ("f", "", "missing")),
        *(("g", "", "missing"), ("h", "5", "graded"), ("i", "0", "graded")),
    ]
    assert set(course.column("max_score").values()) == {"10"}
    report = (course.out / "report.html").read_text(encoding="utf-8")
    for text in ("stranger", "e and e.py", "no .py or .ipynb"):
        assert text in said and text in report
    assert "Missing (2): f, g" in said
    assert max(map(len, course.printed.splitlines())) <= 80

    result = course.result("b")
    assert (result["format"], result["score"], result["max_score"]) == (1, 5, 10)
    ridge = result["exercises"][1]
    assert (ridge["id"], ridge["status"], ridge["score"]) == ("ridge", "failed", 0)
    assert [mistake["id"] for mistake in ridge["mistakes"]] == ["bias-penalized"]
    assert course.result("h")["exercises"][1]["status"] == "missing"
    assert "No submission" in course.feedback("g")

    course.run("--zero-missing")
    assert [course.column()[id] for id in "efg"] == ["", "0", "0"]


def test_several_solutions_count_only_if_they_earn_the_same(course):
    course.hand_in({f"{id}/submit.py": course.RIGHT for id in "ab"})
    course.hand_in(
        {
            "a/submit.ipynb": notebook(course.RIGHT + "print(1)"),
            "b/submit.ipynb": notebook(course.HALF),
            "c/old.zip": course.zip({"old.py": course.HALF}),
            "c/new.zip": course.zip({"new.py": course.RIGHT}),
        }
    )
    said = course.run("--zero-missing")
    assert course.column() == {"a": "10", "b": "", "c": ""}
    assert "to ridge: submit.ipynb earns 0, submit.py earns 5" in said
    assert "new.zip/new.py earns 5, old.zip/old.py earns 0" in said


def test_each_student_is_graded_on_their_recorded_variant(course):
    ids = ["ridge_cost", "logistic_cost"]
    course.assign(exercises=ids, convention="random")
    course.enrol(*"abc")
    variants = deal(load_assignment(course.toml), read_roster(course.roster))
    keys = [
        notation.solution_file(map(catalogue.load, ids), variant.convention, catalogue.load)
        for variant in variants
    ]
    course.hand_in({f"{id}/submit.py": key for id, key in zip("abcd", [*keys[:2], *keys[:2]])})

    course.roster = None  # Those who were dealt a sheet are the class.
    assert "d: not on the roster" in course.run()
    scores = course.column()
    assert (scores["a"], scores["b"]) == ("10", "10") and float(scores["c"]) < 10
    report = (course.out / "report.html").read_text(encoding="utf-8")
    assert not re.search(r"cop(y|ied)|cheat|plagiar|another student", report + course.feedback("c"))

    feedback = course.feedback("c") + json.dumps(course.result("c"), ensure_ascii=False)
    own_lines = set(keys[0].splitlines())
    assert (unseen := [line.strip() for line in keys[2].splitlines() if line not in own_lines])
    assert not any(line in feedback for line in unseen)

    course.enrol(*"abcd")
    assert "No variant was dealt to d" in course.run(status=3)
    assert course.column() == {**scores, "d": ""}


def test_variants_that_were_never_dealt_are_not_made_up(course):
    course.assign(convention="random")
    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.RIGHT})
    with pytest.raises(UsageError, match="grade sheets"):
        course.run()


def test_running_again_regrades_what_changed_and_keeps_overrides(course):
    course.enrol(*"abcd")
    course.hand_in({f"{id}/submit.py": course.HALF for id in "abc"})
    assert "Moved" not in course.run()
    overrides = "id,score,comment\nc,9.5,Fine on paper.\nd,4,\n"
    course.write(course.out / "overrides.csv", overrides)
    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.HALF})
    said = course.run()
    assert "(2 unchanged)" in said
    assert "Moved since the last run (3): a: 5 -> 10 c: 5 -> 9.5 d: none -> 4" in said

    course.assign(exercises=["ridge"])
    course.write(course.out / "grades.csv", "edited in a spreadsheet")
    said = course.run()
    assert "unchanged" not in said and "grades-edited-1.csv" in said
    assert course.column() == {"a": "5", "b": "0", "c": "9.5", "d": "4"}
    assert "Fine on paper." in course.feedback("c")
    assert (course.out / "overrides.csv").read_text() == overrides
    assert (course.out / "grades-edited-1.csv").read_text() == "edited in a spreadsheet"

    course.write(course.out / "students/a/result.json", '{"format": 1, "sco')
    assert "(2 unchanged)" in course.run()
    assert course.result("a")["score"] == 5


OWN = """
from ridgemark.graders.exercise import Exercise

def double(x):
    return 2 * x  # The oracle's own line.

def generate(draw):
    return {"x": draw.numbers(3)}

exercise = Exercise(double, generate, title="Double", statement="Double x.", outputs={"y": 1})
"""


def test_an_instructors_exercise_regrades_when_edited_and_its_faults_score_nobody(course):
    course.assign(exercises=["double"])
    course.write("course/exercises/double.py", OWN)
    course.hand_in({f"s{n}/submit.py": f"def double(x):\n    return {n} * x" for n in (2, 3)})
    course.run()
    assert "The oracle's own" not in html.unescape(course.feedback("s3"))
    course.write("course/exercises/double.py", OWN.replace("2 * x", "3 * x"))
    assert "s2: 5 -> 0 s3: 0 -> 5" in course.run()
    course.write("course/exercises/double.py", OWN.replace("2 * x", "x[9]"))
    with pytest.raises(UsageError, match="instructor's exercise"):
        course.run()
    assert course.column() == {"s2": "0", "s3": "5"}


def test_a_terminal_gets_a_progress_bar(course):
    pty = pytest.importorskip("pty")
    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.RIGHT})
    screen, terminal = pty.openpty()
    with open(screen, "rb", buffering=0) as shown, open(terminal, "wb") as stderr:
        subprocess.run(course.command(), stdout=subprocess.DEVNULL, stderr=stderr, check=True)
        assert re.search(rb"Grading.*2/2", shown.read(4096))


def test_another_version_of_ridgemark_regrades(course, tmp_path, monkeypatch):
    # A copy of one package, earlier on the path that the pool's processes are given.
    copy = shutil.copytree(reference.__path__[0], tmp_path / "path/ridgemark/reference")
    monkeypatch.syspath_prepend(tmp_path / "path")
    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.RIGHT})
    course.run()
    (copy / "newer.py").write_text("")
    assert "unchanged" not in course.run()


def test_the_results_of_another_assignment_are_not_overwritten(course):
    course.hand_in({"a/submit.py": course.RIGHT, "b/submit.py": course.RIGHT})
    course.run()
    course.toml = course.write("course/hw2.toml", 'title = "HW2"\nexercises = ["sigmoid"]')
    with pytest.raises(UsageError, match="holds the results of 'HW1'"):
        course.run()
    assert course.column() == {"a": "10", "b": "10"}
