"""Moodle's worksheet: each student's own deadline, the instructor's comments, and groups."""

import csv
import io

import pytest

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.classrun.inputs import read_gradebook
from ridgemark.course.classrun.overrides import Override
from ridgemark.course.classrun.rows import GradeRow, Mark
from ridgemark.course.tables.roster import Student, read_roster
from ridgemark.course.variants.variants import deal
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.errors import UsageError

POLICY = "due = 2027-05-03T18:00:00+02:00\nlate = { per_day = 0.1 }\n"
SENT = "Submitted for grading"


def may(day):
    return f"Monday, {day} May 2027, 6:00 PM"


def worksheet(course, **columns):
    """One row for each of the students a, b and so on, with these further columns."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["Identifier", "Full name", "Email address", "Grade", "Maximum grade", *columns]
    )
    for n, cells in enumerate(zip(*columns.values())):
        id = "abcdefgh"[n]
        writer.writerow([f"Participant {n}", f"Student {id}", f"{id}@example.edu", "", 10, *cells])
    return course.write("book.csv", text.getvalue())


def hand_in(course, ids):
    course.enrol(*ids)
    names = (f"Student {id}_{n}_assignsubmission_file/submit.py" for n, id in enumerate(ids))
    course.hand_in(dict.fromkeys(names, course.RIGHT))


def test_lateness_counts_from_the_latest_deadline_that_a_student_was_given(course):
    course.assign(POLICY + "extensions = { e = 2027-05-20 }")
    hand_in(course, "abcdef")
    late = f"{SENT} - 2 days late"
    columns = {
        "Status": [late, SENT, late, f"{late} - Extension granted until: {may(6)}", late, "Draft"],
        "Due date": [may(3), may(9), may(7), may(3), may(7), may(3)],
        "Last modified (submission)": [may(5), may(8), may(9), may(8), may(9), may(2)],
        "Online text": ["x" * 200_000] * 6,
    }
    assert "f: In Moodle it is a draft" in course.run("--gradebook", worksheet(course, **columns))
    assert list(course.column().values()) == ["8", "10", "8", "8", "10", "10"]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"Last modified (submission)": ["Montag, 3. Mai 2027"]}, "line 2: 'Montag, 3. Mai"),
        ({"Zuletzt geändert": [may(9)]}, "has no times"),
    ],
)
def test_a_late_policy_is_not_passed_over_for_want_of_a_time(course, columns, cause):
    course.assign(POLICY)
    hand_in(course, "a")
    with pytest.raises(UsageError, match=cause):
        course.inputs(gradebook=worksheet(course, **columns))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [("Student b,,\n", "line 3: 'Student b' is not an"), ("Participant 1,,\n", "on line 2 too")],
)
def test_a_row_that_would_be_passed_over_is_refused(course, rows, cause):
    book = course.write("book.csv", "Identifier,Grade,Maximum grade\nParticipant 1,,\n" + rows)
    with pytest.raises(UsageError, match=cause):
        read_gradebook(book, "HW1")


OURS = "Autograder: 5/10. Not passed: ridge. Good start."
OLDER = "Autograder: 0/10. Not passed: sigmoid, ridge. 2 days late: 12.5% deducted."


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", OURS),
        (OURS, OURS),
        ("- see me\n=now", "- see me\n=now"),
        (OLDER, OURS),
        (f"{OLDER} Cite it.", f"{OURS} Cite it."),
        (f"<p>{OLDER}</p><p>Cite it.</p>", f"<p>{OURS}</p><p>Cite it.</p>"),
        ("Autograder: it is wrong here.", "Autograder: it is wrong here."),
    ],
)
def test_only_our_own_sentences_in_a_comment_change(course, before, after):
    path = worksheet(course, **{"Online text": ["=1+1"], "Feedback comments": [before]})
    marks, override = (Mark("ridge", 0, False, ()),), Override(comment="Good start.")
    row = GradeRow(Student("a"), "graded", 10, 5, marks=marks, override=override)
    upload, _ = read_gradebook(path, "HW1").filled(lambda _: row, True)
    assert list(csv.reader(io.StringIO(upload, newline="")))[1][-2:] == ["'=1+1", after]


def test_older_moodle_gives_each_member_a_copy_and_the_group_one_grade(course):
    course.assign(exercises=["ridge_cost"], convention="random")
    course.enrol(*"abc")
    variants = deal(load_assignment(course.toml), read_roster(course.roster))
    exercises = [catalogue.load("ridge_cost")]
    key = notation.solution_file(exercises, variants[0].convention, catalogue.load)
    folders = ["Lab-1-Student a_0", "Lab-1-Student b_1", "Lab-2-Participant_2"]
    course.hand_in({f"{folder}_assignsubmission_file_/submit.py": key for folder in folders})
    course.run("--gradebook", worksheet(course, Group=["Lab-1", "Lab-1", "Lab-2"]))
    scores = course.column()
    assert scores["a"] == scores["b"] == "5" and float(scores["c"]) < 5
