"""Which files are whose, in each layout. No code is graded here."""

import unicodedata
from datetime import datetime, timezone

import pytest

from ridgemark.graders.errors import UsageError

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW1 (881)
    Points Possible,,,,,10.00
"A, Student",4021,a,login-a,Sec 1,
"B, Student",4022,b,login-b,Sec 1,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum grade,Last modified (grade)
Participant 71,Student A,a@example.edu,Submitted for grading,Team 1,,10.00,-
Participant 72,Student B,b@example.edu,Submitted for grading,Team 1,,10.00,-
"""
GRADESCOPE = """\
---
submission_501:
  :submitters:
  - :name: Student A
    :sid: ''
    :email: A@example.edu
    section_name: One
  :created_at: 2026-03-01 09:15:00.000000000 Z
  :results: {score: 7.5, tests: [{output: "..."}]}
...
---
submission_502:
  :submitters:
  - :name: Student B
    :sid: b
  :created_at: 2026-03-01 01:15:00.000000000 -08:00
"""
LAYOUTS = {
    "plain": (["a/submit.py", "B/submit.py"], None),
    "repositories": (["ml-hw1-a/submit.py", "ml-hw1-a/.git/HEAD", "ml-hw1-b/submit.py"], None),
    "Canvas": (["astudent_4021_9_submit.py", "bstudent_LATE_4022_8_submit-2.py"], CANVAS),
    "Moodle": ([f"Student {w}_assignsubmission_file/submit.py" for w in ("A_71", "B_72")], MOODLE),
    "Moodle by name": (
        [f"{w}_assignsubmission_file_/submit.py" for w in ("Student A_71", "B Student_72")],
        None,
    ),
    "Moodle, flat": (
        [f"Student {w}_assignsubmission_file_submit.py" for w in ("A_71", "B_72")],
        MOODLE,
    ),
    "Moodle, blind": (
        [f"Participant_{n}_assignsubmission_file/submit.py" for n in (71, 72)],
        MOODLE,
    ),
    "Gradescope": (
        ["submission_501/submit.py", "submission_metadata.yml", "submission_502/submit.py"],
        None,
    ),
}


def matches(course, names, book=None, zipped=False):
    course.hand_in({n: GRADESCOPE if n.endswith(".yml") else "" for n in names}, zipped)
    return course.inputs(gradebook=book and course.write("book.csv", book)).matches


def files(found):
    return {id: [handin.files for handin in handins] for id, handins in found.handins.items()}


@pytest.mark.parametrize("outer", ["", "export 3/", "Downloads/export/"])
@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_reaches_its_students(course, layout, zipped, outer):
    names, book = LAYOUTS[layout]
    course.enrol("a", "b", "c")
    clutter = [".DS_Store", f"__MACOSX/{outer}._a"]
    found = matches(course, [*(outer + name for name in names), *clutter], book, zipped)
    assert files(found) == {
        "a": [{"submit.py": outer + names[0]}],
        "b": [{"submit.py": outer + names[-1]}],
    }
    assert found.unmatched == []


@pytest.mark.parametrize(
    ("layout", "ids"),
    [
        ("plain", ["a", "B"]),
        ("repositories", ["ml-hw1-a", "ml-hw1-b"]),
        ("Canvas", ["4021", "4022"]),
        ("Moodle", ["71", "72"]),
        ("Moodle, blind", ["71", "72"]),
        ("Gradescope", ["A@example.edu", "b"]),
    ],
)
def test_without_a_roster_the_download_names_the_students(course, layout, ids):
    found = matches(course, LAYOUTS[layout][0])
    assert sorted(found.handins) == sorted(ids)
    assert found.unmatched == []


@pytest.mark.parametrize("layout", ["Canvas", "Moodle"])
def test_a_gradebook_can_be_the_roster(course, layout):
    names, book = LAYOUTS[layout]
    course.roster = course.write("roster.csv", book)
    found = matches(course, names)
    assert (len(found.handins), found.unmatched) == (2, [])


@pytest.mark.parametrize("name", ["a/submit.py", "hw-a/submit.py", "a.py", "all/a/hw/submit.py"])
def test_a_class_of_one(course, name):
    course.enrol("a", "b")
    assert list(matches(course, [name]).handins) == ["a"]


def test_repositories_are_matched_beside_strays_and_with_hyphens_in_logins(course):
    course.enrol("ml-a", "ml-b", "c")
    found = matches(course, [f"{f}/submit.py" for f in ("hw-ml-a", "hw-ml-b", "hw-x-c", "notes")])
    assert list(found.handins) == ["ml-a", "ml-b"]
    assert [label for label, _ in found.unmatched] == ["hw-x-c", "notes"]


def test_what_is_nobodys_is_listed_and_never_guessed(course):
    course.enrol("a", "b")
    strays = ["old-b/submit.py", "bstudent_999_1_submit.py", "anon_k3_5_submit.py", "notes.txt"]
    found = matches(course, ["a/submit.py", *strays])
    assert list(found.handins) == ["a"]
    assert {label for label, _ in found.unmatched} == {name.split("/")[0] for name in strays}


def test_a_platforms_number_is_not_taken_for_a_classmates_student_number(course):
    course.roster = course.write("roster.csv", "id,name\n71,Student A\n72,Student B\n73,Student C")
    names = [
        "Student A_72_assignsubmission_file/submit.py",
        "Participant_73_assignsubmission_file/submit.py",
        "cstudent_72_9_submit.py",
    ]
    found = matches(course, names)
    assert files(found) == {"71": [{"submit.py": names[0]}]}
    assert len(found.unmatched) == 2


def test_namesakes_in_moodle_need_the_worksheet(course):
    course.roster = course.write("roster.csv", "id,name\na,Student A\nb,Student A\nc,Student O'C")
    names = [f"Student {who}_assignsubmission_file/submit.py" for who in ("A_71", "OC_73")]
    found = matches(course, names)
    assert list(found.handins) == ["c"]
    assert found.unmatched[0][1] == "could be a or b; try --gradebook"


def test_a_moodle_group_counts_for_each_member(course):
    course.enrol("a", "b")
    found = matches(course, ["Team 1_72_assignsubmission_file/submit.py"], MOODLE)
    assert list(found.handins) == ["a", "b"]


@pytest.mark.parametrize(
    "names",
    [
        ["a/submit.py", "a.py"],
        ["a/submit.py", "a@example.edu/submit.py"],
        ["astudent_4021_8_data.csv", "astudent_4021_9_data.csv"],
    ],
)
def test_two_versions_are_duplicates(course, names):
    course.enrol("a")
    assert len(matches(course, names, CANVAS).work_of("a")) == 2


def test_canvas_suffixes_do_not_hide_modules_or_data(course):
    course.enrol("a")
    uuid = "0f8fad5b-d9cb-469f-a165-70867728950e"
    names = [f"astudent_4021_9_{n}" for n in ("hw-1.py", f"utils-{uuid}.py", "data-2-1.csv")]
    ((found,),) = files(matches(course, names, CANVAS)).values()
    assert set(found) == {"hw.py", "utils.py", "data-2-1.csv", "data-2.csv", "data.csv"}


def test_ids_match_across_dropped_zeros_and_the_spelling_of_accents(course):
    course.enrol("00123", "é1")
    names = ["123/submit.py", unicodedata.normalize("NFD", "é1/submit.py")]
    assert list(matches(course, names, zipped=True).handins) == ["00123", "é1"]


def test_an_empty_folder_is_noticed_but_is_not_work(course):
    found = matches(course, ["a/", "a/data/", "a/submit.py", "b/"], zipped=True)
    assert files(found) == {"a": [{"submit.py": "a/submit.py"}], "b": [{}]}
    assert found.work_of("b") == []


def test_gradescope_times_keep_their_zones(course):
    course.enrol("a", "b")
    found = matches(course, LAYOUTS["Gradescope"][0])
    times = {handins[0].submitted for handins in found.handins.values()}
    assert times == {datetime(2026, 3, 1, 9, 15, tzinfo=timezone.utc)}


def test_results_kept_among_the_submissions_are_not_a_student(course):
    course.out = course.submissions / "out"
    course.write(course.out / "students/a/feedback.html", "")
    assert list(matches(course, ["a/submit.py", "b/submit.py"]).handins) == ["a", "b"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "holds no submissions"),
        ({"x/submit.py": "", "y/submit.py": ""}, r"x \(not on the roster\)"),
        ({"submission_metadata.yml": "submission_1: [", "a/submit.py": ""}, "not as Gradescope"),
    ],
)
def test_a_wrong_download_is_refused_before_anything_is_written(course, files, cause):
    course.enrol("a")
    course.hand_in(files, zipped=True)
    with pytest.raises(UsageError, match=cause):
        course.run()
    assert not course.out.exists()
