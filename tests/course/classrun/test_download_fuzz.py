"""The parsers of a download take anything, and lose nothing."""

import csv
import io
from contextlib import suppress
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ridgemark.course.classrun.directory import Directory
from ridgemark.course.classrun.gradescope_export import read_metadata
from ridgemark.course.classrun.inputs import read_gradebook
from ridgemark.course.classrun.layouts import find_handins
from ridgemark.course.classrun.matching import match, own_students
from ridgemark.course.classrun.rows import GradeRow
from ridgemark.course.tables.roster import Student, is_safe_id
from ridgemark.course.tables.spreadsheet import csv_text
from ridgemark.graders.errors import UsageError


def built_from(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(max_size=2), max_size=12).map("".join)


NAMES = built_from(
    *("/", "/", "_", "..", "a", "b", "7", "_7_8_", "LATE_", "anon_", "-1", ".py", ".zip", " "),
    *("_assignsubmission_file", "submission_1", "text.html", "C:", "\\", "\n", "\udcff"),
)


def handins(names, directory):
    return find_handins(SimpleNamespace(names=lambda: iter(names)), directory.knows)


@settings(max_examples=200)
@given(st.sets(NAMES.filter(bool), max_size=6), st.booleans())
def test_every_name_is_matched_or_listed_exactly_once(names, has_roster):
    students = [Student("a", "a"), Student("7", "b")] * has_roster
    found = handins(sorted(names), Directory(students))
    placed = [name for handin in found for name in set(handin.files.values())]
    assert sorted(placed) == sorted(name for name in names if not name.endswith("/"))
    students = students or own_students(found)
    assert all(is_safe_id(student.id) for student in students)
    matches = match(found, Directory(students), None)
    owned = [handin for own in matches.handins.values() for handin in own]
    assert len(owned) + len(matches.unmatched) == len(found)


@given(
    st.from_regex(r"[a-zé]{1,8}\d?", fullmatch=True),
    st.booleans(),
    st.integers(1, 10**9),
    st.from_regex(r"[a-z0-9_ ]{1,12}\.py", fullmatch=True),
)
def test_a_platforms_name_gives_back_its_parts(name, late, number, file):
    canvas = f"{name}{'_LATE' * late}_{number}_55_{file}"
    moodle = f"{name} x_{number}_assignsubmission_file/{file}"
    first, second = handins([canvas, moodle], Directory([]))
    assert first[1:4] == ("Canvas", (((str(number),), name),), {file: canvas})
    assert second[1:4] == ("Moodle", (((str(number),), f"{name} x"),), {file: moodle})
    assert first.flagged_late == late


@pytest.mark.parametrize("piece", ["_1", "-1", "/", "a/", "_assignsubmission_"])
def test_the_longest_name_that_a_zip_can_hold(piece):
    long = f"a_1_2_{piece * (65000 // len(piece))}/x.py"
    assert len(handins([long, "b/submit.py"], Directory([]))) == 2


@settings(max_examples=100)
@given(
    built_from(
        *(
            "submission_1:",
            "\n  ",
            "\n",
            ":submitters: ",
            ":sid: ",
            ":created_at: ",
            "- ",
            "[",
            "]",
        ),
        *("{", "}", "2026-13-01 09:15:00 Z", "&a ", "*a", "---", "...", "!!python/name:os.system "),
    )
)
def test_any_metadata_is_read_or_refused(text):
    with suppress(UsageError):
        assert isinstance(read_metadata(io.BytesIO(text.encode())), dict)


def test_deeply_nested_metadata_is_refused():
    with pytest.raises(UsageError, match="not as Gradescope writes it"):
        read_metadata(io.BytesIO(b"submission_1: " + b"[" * 5000))


@settings(max_examples=60)
@given(
    st.sampled_from(["Student,ID,Section,HW1 (8)\n", "Identifier,Grade,Maximum grade,Status\n"]),
    built_from(",", ",", "\n", '"', "0", "7", "Participant 7", "Points Possible", "EX", "1e999"),
)
def test_any_gradebook_is_filled_or_refused(tmp_path_factory, header, rows):
    path = tmp_path_factory.getbasetemp() / "book.csv"
    path.write_bytes((header + rows).encode())
    with suppress(UsageError):
        book = read_gradebook(path, "HW1")
        upload, _ = book.filled(lambda entry: GradeRow(Student("a"), "graded", 10, 5), True)
        assert upload.startswith(header.strip())


@given(built_from("=", "+", "-", "@", "\t", "\r", "\n", " ", '"', ",", "A1", "\x1b[2J"))
def test_no_cell_is_a_formula(text):
    ((_, cell),) = csv.reader(io.StringIO(csv_text([["id", text + "(x)"]]), newline=""))
    assert cell.lstrip()[0] not in "=+-@" and "\x1b" not in cell
