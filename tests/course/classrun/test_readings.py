"""Drafts, answers spread over several files, and files that staff should look at."""

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.handout.header import header_lines
from ridgemark.course.tables.roster import read_roster
from ridgemark.course.variants.header_tasks import header_of
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import deal
from ridgemark.exercises import catalogue, notation


def parts(course):
    """The right file, cut into one for sigmoid and one for ridge."""
    first, _, rest = course.RIGHT.partition("def ridge")
    return first, f"import numpy as np\ndef ridge{rest}"


def to_look_at(course):
    page = (course.out / "report.html").read_text(encoding="utf-8")
    return page.partition("To look at")[2].partition("</ul>")[0]


def test_no_draft_wins_by_its_name_or_place(course):
    _, ridge = parts(course)
    course.roster = course.write("roster.csv", "id\na\nb\nc\nd\n5\n6\n")
    course.hand_in(
        {
            "a/submit.py": course.HALF,
            "a/submit (1).py": course.RIGHT,
            "b/old/submit.py": course.HALF,
            "b/final.py": ridge,
            "c/submit.py": course.HALF,
            "c/final.zip": course.zip({"hw.py": course.RIGHT}),
            # Each file earns 5, on another exercise.
            "d/one.py": course.HALF,
            "d/two.py": course.RIGHT.replace("(-z)", "(z)"),
            "x_5_1_submit.py": course.HALF,
            "x_5_2_submit-1.py": course.RIGHT,
            "y_6_3_submit.py": f"{ridge}\nfrom tools import ONE\ndef sigmoid(z): return ONE",
            "y_6_4_tools.py": "ONE = 2",
            "y_6_5_tools-1.py": "ONE = 1",
        }
    )
    course.run("--zero-missing")
    assert set(course.column("status").values()) == {"duplicate"}
    assert set(course.column().values()) == {""}
    assert "submit (1).py earns 5, submit.py earns 0" in course.column("note")["a"]


def test_each_exercise_is_graded_from_its_file_and_that_file_is_named(course):
    sigmoid, ridge = parts(course)
    course.roster = course.write("roster.csv", "id\na\nb\n3\n4\n")
    course.hand_in(
        {
            "a/one.py": sigmoid,
            "a/two.py": ridge,
            "b/one.zip": course.zip({"hw.py": sigmoid}),
            "b/two.zip": course.zip({"hw.py": ridge + "def sigmoid(z):\n    pass\n"}),
            "b/data.zip": course.zip({"data.csv": "1"}),
            "x_3_1_hw-1.py": sigmoid,
            "x_3_2_hw-2.py": ridge,
            "y_4_3_essay.pdf": "%PDF",
            "y_4_4_submit.py": course.RIGHT,
        }
    )
    course.run()
    assert set(course.column().values()) == {"10"} and set(course.column("note").values()) == {""}
    assert course.column("submission") == {
        "a": "a/one.py, a/two.py",
        "b": "b/one.zip, b/two.zip",
        "3": "x_3_1_hw-1.py, x_3_2_hw-2.py",
        "4": "y_4_4_submit.py",
    }


def test_code_that_cannot_be_read_is_listed_with_its_cause(course):
    course.hand_in(
        {
            "a/submit.py": "My answers (see the PDF\n",
            "b/submit.py": course.RIGHT.replace("penalty[0, 0] = 0", "penalty[0, 0] = = 0"),
            "c/one.py": parts(course)[0],
            "c/two.ipynb": '{"cells": [',
            "d/submit.py": course.HALF,
        }
    )
    said, notes = course.run(), course.column("note")
    assert course.column() == {"a": "0", "b": "5", "c": "5", "d": "5"} and notes.pop("d") == ""
    causes = {
        "a": "submit.py:1 does not parse",
        "b": "submit.py:8 does not parse",
        "c": "two.ipynb",
    }
    for id, cause in causes.items():
        assert cause in notes[id] and cause in said and cause in to_look_at(course)


def test_a_file_for_another_sheet_is_listed_for_staff_alone(course):
    ids = ["ridge", "ridge_cost"]
    course.assign(exercises=ids, convention="random")
    course.enrol(*"abcd")
    assignment = load_assignment(course.toml)
    variants = deal(assignment, read_roster(course.roster))
    planner = Planner(assignment, official=False)
    header = header_lines(header_of(planner.plan(variants[0]), variants[0])) + "\n"
    keys = [
        notation.solution_file(map(catalogue.load, ids), variant.convention, catalogue.load)
        for variant in variants
    ]
    # Another sheet, which treats the bias otherwise.
    other = next(
        rival
        for rival in variants[2].convention.rivals(["ridge"])
        if rival.bias_penalized != variants[2].convention.bias_penalized
    )
    rival_key = notation.solution_file(map(catalogue.load, ids), other, catalogue.load)
    files = [header + keys[0], header + keys[1], rival_key, "# ridgemark-variant: x\n" + keys[3]]
    course.hand_in({f"{id}/submit.py": file for id, file in zip("abcd", files)})
    for _ in ("graded", "taken from the store"):
        said, notes = course.run(), course.column("note")
        assert [course.column()[id] for id in "abd"] == ["10"] * 3
        assert notes["a"] == notes["d"] == ""
        for id, sign in {"b": "sheet dealt to a.", "c": "right for another sheet on"}.items():
            assert sign in notes[id] and sign in said and sign in to_look_at(course)
            assert sign not in course.feedback(id) + str(course.result(id))
