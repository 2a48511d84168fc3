import zipfile

import pytest

from ridgemark.course.sheets.moodle_zip import is_worksheet, participants
from ridgemark.course.tables.roster import Student
from ridgemark.graders.errors import UsageError

WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade
Participant 51,Student_One,one@example.edu,No submission,
Participant 52,Student Two,TWO@example.edu,No submission,
"""


def test_a_worksheet_as_the_roster_gives_each_participant_their_own_files(course):
    course = course(["ridge"])
    course.printed("--roster", course.write("worksheet.csv", WORKSHEET))
    with zipfile.ZipFile(course.out / "moodle.zip") as written:
        found = {name: written.read(name) for name in written.namelist()}
    folders = {"one@example.edu": "Student One_51", "TWO@example.edu": "Student Two_52"}
    assert found == {
        f"{folder}_assignsubmission_file_/{path.name}": path.read_bytes()
        for id, folder in folders.items()
        for path in course.handout("", id).iterdir()
    }


def test_a_participants_number_is_not_taken_for_another_students_id(tmp_path):
    (path := tmp_path / "worksheet.csv").write_text(WORKSHEET)
    students = [Student("51", email="two@example.edu"), Student("52")]
    assert participants(path, students) == {"51": "52"}
    with pytest.raises(UsageError, match="lists none of these students"):
        participants(path, students[1:])


@pytest.mark.parametrize("roster", ["id,name\n1,A\n", "identifier,github_username\nA 1,a\n"])
def test_another_roster_is_no_worksheet(tmp_path, roster):
    (path := tmp_path / "roster.csv").write_text(roster)
    assert not is_worksheet(path)
