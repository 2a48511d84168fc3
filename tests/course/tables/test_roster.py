import re

import pytest

from ridgemark.course.tables.roster import MOST_STUDENTS, Student, anonymous, read_roster
from ridgemark.graders.errors import UsageError

PLAIN = "id,name,email\n007,Student Öne,one@example.edu\n012,Student Two,two@example.edu\n"
CLASS = [
    Student("007", "Student Öne", "one@example.edu"),
    Student("012", "Student Two", "two@example.edu"),
]


@pytest.fixture
def read(tmp_path):
    def run(content):
        path = tmp_path / "roster.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_roster(path)

    return run


SAVED_AS = {
    "plain": PLAIN,
    "excel": "\ufeff" + PLAIN.replace("\n", "\r\n") + ",,\r\n,,\r\n",
    "excel-in-europe": "sep=;\r\n" + PLAIN.replace(",", ";"),
    "excel-text-cells": PLAIN.replace("007", '"=""007"""').replace("012", "'012"),
    "old-mac": PLAIN.replace("\n", "\r").replace("Ö", "O\u0308"),
    "tabs": PLAIN.replace(",", "\t"),
    "titled": "Machine learning, spring\n\n" + PLAIN,
    "typed": PLAIN.replace(",", ",  ").replace("id", "Student ID").replace("email", "E-mail"),
    "two-lists-joined": PLAIN.replace("012", "id,name,email\n012"),
    "gradescope": (
        "First Name,Last Name,SID,Email,Role\n"
        "Student,Öne,007,one@example.edu,Student\n"
        "Staff,One,,staff@example.edu,TA\n"
        "Student,Two,012,two@example.edu,Student\n"
    ),
    "moodle-participants": (
        '\ufeff"First name","Last name","ID number","Email address",Groups\n'
        "Student,Öne,007,one@example.edu,A\nStudent,Two,012,two@example.edu,\n"
    ),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_same_class_however_it_was_saved(read, form):
    assert read(SAVED_AS[form]) == CLASS


@pytest.mark.parametrize("label", ["Points Possible", "Mögliche Punkte"])
def test_a_canvas_gradebook_has_rows_that_are_not_students(read, label):
    assert read(
        "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (88)\n"
        ",,,,,Manual Posting\n"
        f"    {label},,,,,10.00\n"
        '"One, Student",4021,007,sone,A,\n'
        '"Two, Student",4022,,stwo,A,\n'
        '"Student, Test",4099,,0a1b2c,A,\n'
    ) == [
        Student("007", "One, Student", "", ("4021", "sone")),
        Student("4022", "Two, Student", "", ("stwo",)),
    ]


def test_an_id_that_pandas_wrote_as_a_float_is_whole_again(read):
    assert read("id\n1300.0\n1.05\n") == [Student("1300"), Student("1.05")]


def test_a_moodle_worksheet_keeps_the_participants_number(read):
    worksheet = "Identifier,Full name,Email address\nParticipant 5512,Student One,a@example.edu\n"
    assert read(worksheet) == [Student("a@example.edu", "Student One", "a@example.edu", ("5512",))]


def test_a_github_username_is_an_alias_and_may_be_empty(read):
    students = read("id,github_username\n007,@student-one\n012,\n")
    assert students == [Student("007", aliases=("student-one",)), Student("012")]


def test_a_github_classroom_identifier_is_an_id_or_a_name(read):
    students = read(
        "identifier,github_username,github_id,name\n007,login-one,1,\nStudent 2,login-two,2,\n"
    )
    assert students == [Student("007", aliases=("login-one",)), Student("login-two", "Student 2")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN + "\n007,Again,\n", "line 5: the id 007 is on line 2 too"),
        ("id\nab\nAB\n", "line 3: the id AB is on line 2 too"),
        (PLAIN + ",Student Three,three@example.edu\n", "line 4: there is no id"),
        (PLAIN + "1.23E+11,Student Three,\n", "a spreadsheet has rounded the id"),
        (PLAIN + "3,Three, Student,three@example.edu\n", "line 4: there are more cells"),
        (PLAIN + '3,"Student Three,\n4,Student Four,\n', "line 4: unexpected end of data"),
        ("007,Student One\n", "no header row"),
        ("id,name,ID\n1,a,2\n", "two columns named id"),
        ("id,name,Name\n1,a,b\n", "two columns named name"),
        ("id,Extension days\n1,2\n", "the column 'Extension days' would not be used"),
        ("1,One\nid,name\n2,Two\n", "line 1: this row is above the header"),
        ("id,name\n", "lists no students"),
        (PLAIN.encode("cp1252"), 'in Excel, "CSV UTF-8"'),
        (PLAIN.encode("utf-16"), 'in Excel, "CSV UTF-8"'),
        ("id\n" + "".join(f"{n}\n" for n in range(MOST_STUDENTS + 1)), "more than 20000 rows"),
        ("id\n" + "\n" * 20 * 2**20, "larger than 20 MB"),
    ],
    ids=lambda value: str(value[-24:]),
)
def test_a_faulty_roster_is_refused_with_its_cause(read, content, message):
    with pytest.raises(UsageError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    "id", ["..", ".", "../a", "/etc", "a/b", r"a\b", "C:a", "~", "-rf", "NUL", "a.", "a" * 101]
)
def test_no_id_leads_outside_its_folder(read, id):
    with pytest.raises(UsageError, match="line 2: .* cannot name a folder"):
        read(f"id,name\n{id},Student One\n")


def test_a_larger_count_only_adds_students():
    assert anonymous(1200)[:2] == anonymous(2) == [Student("v001"), Student("v002")]


@pytest.mark.parametrize("count", [0, -1, MOST_STUDENTS + 1])
def test_a_count_out_of_range_is_refused(count):
    with pytest.raises(UsageError, match="from 1 to 20000"):
        anonymous(count)
