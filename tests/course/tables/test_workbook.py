"""A table in an Excel workbook reads as the same table in a CSV file does."""

import pytest
from openpyxl import Workbook

from ridgemark.course.tables.roster import Student, read_roster
from ridgemark.course.tables.workbook import sheet_rows
from ridgemark.graders.errors import UsageError


@pytest.fixture
def workbook():
    workbook = Workbook()
    for row in (["Machine learning"], [], ["ID", "Name"], [7, "Student Öne"], [123456789012, None]):
        workbook.active.append(row)
    workbook.create_sheet("Empty")
    return workbook


def test_a_roster_keeps_its_ids_as_they_are_shown(workbook, tmp_path):
    workbook.active["A4"].number_format = "000"
    workbook.save(path := tmp_path / "Roster.XLSX")
    assert read_roster(path) == [Student("007", "Student Öne"), Student("123456789012")]


def test_a_percentage_is_not_read_as_a_fraction_of_a_point(workbook, tmp_path):
    workbook.active["A1"], workbook.active["B1"] = 0.8, 0.1 + 0.2
    workbook.active["A1"].number_format = "0%"
    workbook.save(path := tmp_path / "a.xlsx")
    assert sheet_rows("a.xlsx", path.read_bytes())[0] == ["80%", "0.3"]


@pytest.mark.parametrize(
    ("sheet", "value", "cause"),
    [("Empty", "id", r"several sheets \(Sheet, Empty\)"), ("Sheet", "=A4+1", "A6: the formula")],
)
def test_what_would_not_be_read_is_refused(workbook, tmp_path, sheet, value, cause):
    workbook[sheet]["A6"] = value
    workbook.save(path := tmp_path / "roster.xlsx")
    with pytest.raises(UsageError, match=cause):
        read_roster(path)


def test_a_damaged_workbook_is_refused(tmp_path):
    (path := tmp_path / "roster.xlsx").write_text("id\n1\n")
    with pytest.raises(UsageError, match="not a readable .xlsx"):
        read_roster(path)
