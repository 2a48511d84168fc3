"""Lateness from each platform's download, and the gradebooks that go back."""

import os

import pytest

from ridgemark.course.classrun.inputs import read_gradebook
from ridgemark.course.classrun.rows import GradeRow
from ridgemark.course.tables.roster import Student
from ridgemark.graders.errors import UsageError

POLICY = """
    due = 2026-03-01T23:59:00+01:00
    late = {{ {} }}
    extensions = {{ c = 2026-03-05T23:59:00+01:00 }}
"""
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW0 (880),HW1 (881),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
"A, Student",4021,a,la,Sec 1,5.00,,75.00
"B, Student",4022,b,lb,Sec 1,4.00,3.00,75.00
"C, Student",4023,c,lc,Sec 1,,,
"D, Student",4024,d,ld,Sec 1,,EX,
"E, Student",4025,e,le,Sec 1,,12.00,
"Student, Test",4099,,x,Sec 1,,,
"""
MOODLE_HEADER = (
    "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
    "Last modified (submission),Last modified (grade),Feedback comments\n"
)


def test_gradescope_lateness_comes_from_its_times(course):
    course.assign(POLICY.format("per_day = 0.1"))
    course.enrol(*"abcde")
    uploads = [
        ("a", "2026-03-01 22:59:30.000000000 Z"),
        ("bc", "2026-03-02 16:00:00.000000000 -08:00"),
        ("d", "2026-03-01 23:00:01.000000000 Z"),
        ("e", "2026-03-01 12:00:00.000000000 Z"),
    ]
    metadata = "".join(
        f"submission_{n}:\n  :created_at: {time}\n  :submitters:\n"
        + "".join(f"  - :sid: {id}\n" for id in group)
        for n, (group, time) in enumerate(uploads)
    )
    files = {f"export/submission_{n}/submit.py": course.RIGHT for n in range(3)}
    course.hand_in({**files, "export/submission_metadata.yml": metadata}, zipped=True)
    assert "e: The export lacks the files" in course.run("--zero-missing", status=3)
    assert course.column() == {"a": "10", "b": "8", "c": "10", "d": "9", "e": ""}
    assert course.column("raw_score")["b"] == "10"
    assert "2 days late" in course.feedback("b")


def test_file_times_never_count(course):
    course.assign(POLICY.format("flat = 0.5"))
    course.enrol(*"ac")
    course.hand_in({"a/submit.py": course.RIGHT})
    os.utime(course.submissions / "a/submit.py", (2e9, 2e9))
    assert "gives no time for 1" in course.run()
    assert course.column()["a"] == "10"


def test_canvas_flags_cost_only_a_flat_penalty_and_the_gradebook_is_filled(course):
    names = ["astudent_4021", "bstudent_LATE_4022", "cstudent_LATE_4023", "dstudent_4024"]
    course.hand_in({f"{name}_9_submit-1.py": course.RIGHT for name in names}, zipped=True)
    book = course.write("book.csv", CANVAS)
    course.assign(POLICY.format("per_day = 0.1"))
    course.run("--gradebook", book)
    assert course.column() == {"a": "10", "b": "10", "c": "10", "d": "10", "e": ""}
    assert "late" in course.column("note")["b"]

    course.assign(POLICY.format("flat = 0.25"))
    said = course.run("--gradebook", book)
    assert "(4 unchanged)" in said and "excused" in said and "scaled" in said
    assert (course.out / "canvas-upload.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (881)",
        "    Points Possible,,,,,20.00",
        '"A, Student",4021,a,la,Sec 1,20',
        '"B, Student",4022,b,lb,Sec 1,15',
        '"C, Student",4023,c,lc,Sec 1,20',
    ]
    assert book.read_text() == CANVAS


def test_moodle_lateness_and_worksheet(course):
    course.assign(POLICY.format("per_day = 0.1"))
    course.enrol(*"abcdefgh")
    sent = "Submitted for grading"
    rows = {
        "a": (sent, "Yes", "Sunday, 1 March 2026, 9:15 AM", ""),
        "b": (f"{sent} - 9 hours late", "Yes", "Monday, March 2, 2026, 9:15 AM", "See me."),
        "c": (f"{sent} - 9 hours late", "Yes", "Monday, 2 March 2026, 09:15", ""),
        "d": (sent, "Yes", "Monday, 2 March 2026, 12:30 AM", "Autograder: 0/10."),
        "e": (sent, "No", "Tuesday, 3 March 2026, 8:00 PM", ""),
        "f": (
            f"{sent} - Extension granted until: 2026-03-04 12:00",
            "Yes",
            "Tuesday, 3 March 2026, 8:00 PM",
            "",
        ),
        "g": ("No submission", "Yes", "-", ""),
    }
    lines = (
        f"Participant {ord(id)},Student {id},{id}@example.edu,{status},,10.00,{free},"
        f'"{time}",-,{comment}\n'
        for id, (status, free, time, comment) in rows.items()
    )
    book = course.write("book.csv", "\ufeff" + MOODLE_HEADER + "".join(lines))
    names = (f"Student {id}_{ord(id)}_assignsubmission_file/submit.py" for id in "abcdef")
    course.hand_in(dict.fromkeys(names, course.RIGHT), zipped=True)
    assert "locked" in course.run("--gradebook", book)
    assert list(course.column().values()) == ["10", "9", "10", "10", "8", "10", "", ""]
    upload = course.table("moodle-upload.csv")
    assert ",".join(upload[0]) + "\n" == MOODLE_HEADER
    assert [row["Grade"] for row in upload] == ["10", "9", "10", "10", "", "10", ""]
    assert [row["Feedback comments"] for row in upload[:2]] == ["Autograder: 10/10.", "See me."]
    assert upload[3]["Feedback comments"].startswith("Autograder: 10/10. Dated just after")
    assert {row["Last modified (grade)"] for row in upload} == {"-"}


def filled(course, text, column=None, scale=True):
    """The upload, with 7.5 of 10 for everybody."""
    book = read_gradebook(course.write("book.csv", text), "HW1", column)
    upload, notices = book.filled(lambda e: GradeRow(Student(e.number), "graded", 10, 7.5), scale)
    return upload.splitlines(), notices


def test_a_canvas_gradebook_with_semicolons_and_split_names(course):
    text = "\ufeffLastName;FirstName;ID;Section;hw1 (881)\n    Points Possible;;;;20,00\nA;S;1;x;\n"
    assert filled(course, text)[0][2] == "A;S;1;x;15"
    assert filled(course, text, scale=False)[0][2] == "A;S;1;x;7.5"


def test_columns_that_were_moved_go_back_in_the_order_that_canvas_demands(course):
    text = "HW1（881）,Section,ID,Notes,Student\n2.0E+01,,,,Points Possible\n,x,1,y,Student A\n"
    assert filled(course, text)[0][::2] == ["Student,ID,Section,HW1（881）", "Student A,1,x,15"]


def test_another_assignments_column_is_not_overwritten(course):
    text = CANVAS.replace("HW1 (881)", "Ridge (881)")
    with pytest.raises(UsageError, match="--column"):
        filled(course, text)
    assert filled(course, text, "ridge")[0][0].endswith("Section,Ridge (881)")


def test_a_translated_worksheet_needs_its_column_named(course):
    text = "ID,Name,E-Mail,Bewertung,Bestwertung\nTeilnehmer/in71,Student A,a@example.edu,,100\n"
    with pytest.raises(UsageError, match="--column"):
        filled(course, text)
    assert filled(course, text, "Bewertung")[0][1].endswith("a@example.edu,75,100")


def test_a_grade_that_moodle_would_skip_in_silence_is_reported(course):
    text = "Identifier,Full name,Grade,Maximum Grade\nParticipant 71,Student A,,5.00\n"
    upload, notices = filled(course, text, scale=False)
    assert upload[1] == "Participant 71,Student A,,5.00"
    assert "above its maximum" in notices[1]
    assert "not a number" in filled(course, text.replace("5.00", "#REF!"))[1][0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [('"F, Student",,f,lf,Sec 1,,,', "line 10: this student has no ID"), ("G,4021", "line 4 too")],
)
def test_a_canvas_row_that_would_be_passed_over_is_refused(course, row, cause):
    with pytest.raises(UsageError, match=cause):
        filled(course, CANVAS + row)


def test_an_extension_that_would_be_passed_over_is_refused(course):
    course.hand_in({"cstudent_LATE_4023_9_submit.py": ""})
    course.assign(POLICY.format("flat = 0.5"))
    with pytest.raises(UsageError, match="extensions.c is no student's id.*--roster"):
        course.inputs()
    course.assign(POLICY.format("").replace("{ c =", "{ C = 2026-03-09, c ="))
    with pytest.raises(UsageError, match="extensions.c is the same student as C"):
        course.inputs()


def test_a_rosters_further_columns_are_named(course):
    course.roster = course.write("roster.csv", "id,Section\na,1\n")
    course.hand_in({"a/submit.py": ""})
    assert course.inputs().notices == ["These columns of the roster are not used: Section."]


def test_a_damaged_maximum_is_not_replaced_by_ours(course):
    with pytest.raises(UsageError, match="line 3: Points Possible is '#REF!'"):
        filled(course, CANVAS.replace("20.00", "#REF!"))


def test_canvas_ids_that_pandas_wrote_as_floats_are_whole_again(course):
    book = read_gradebook(course.write("book.csv", CANVAS.replace("4021,a", "4021.0,7.0")), "HW1")
    assert (book.entries[0].number, book.entries[0].ids[0]) == ("4021", "7")
