"""Writes the zip by which Moodle gives each student their own files, as "feedback files"."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from ..returning.names import moodle_name
from ..tables.roster import Student, column_key
from ..tables.table import NoHeader, Table, read_table

MOODLE_ZIP = "moodle.zip"
_PARTICIPANT = re.compile(r"\D+ (\d+)")
_ID_COLUMNS = ("idnumber", "username", "emailaddress")


def is_worksheet(path: Path) -> bool:
    """Return whether a roster is the grading worksheet of a Moodle assignment."""
    try:
        table = _table(path)
    except NoHeader:
        return False
    # GitHub Classroom's roster has an identifier too, but no grades.
    return "grade" in map(column_key, table.header)


def participants(worksheet: Path, students: Sequence[Student]) -> dict[str, str]:
    """Return the number that a worksheet gives each student whom it lists, by the student's id."""
    table = _table(worksheet)
    owners: defaultdict[str, set[str]] = defaultdict(set)
    for student in students:
        for name in filter(None, (student.id, student.email, *student.aliases)):
            owners[name.casefold()].add(student.id)
    numbers = {}
    for line, cells in table.rows:
        row = {column_key(column): cell.strip() for column, cell in zip(table.header, cells)}
        participant = _PARTICIPANT.fullmatch(row.get("identifier", ""))
        if not participant:
            raise UsageError(
                f"{table.name}, line {line}: the identifier is not one such as 'Participant 5512'."
            )
        # The number is this assignment's own, so it says who is meant only if nothing else does.
        names = [row[column] for column in _ID_COLUMNS if row.get(column)] or [participant[1]]
        meant = [owners[name.casefold()] for name in names if owners[name.casefold()]]
        if meant and len(found := set.intersection(*meant)) == 1:
            numbers[found.pop()] = participant[1]
    if not numbers:
        raise UsageError(f"{printable(str(worksheet))} lists none of these students.")
    return numbers


def write_moodle_zip(
    path: Path, folders: Path, files: Mapping[Student, Sequence[str]], numbers: Mapping[str, str]
) -> None:
    """Write the zip from each student's `files`, which lie in their folder under `folders`."""
    with zipfile.ZipFile(path, "w") as archive:
        for student, names in files.items():
            if student.id not in numbers:
                continue
            for name in names:
                entry = zipfile.ZipInfo(moodle_name(student.name, numbers[student.id], name))
                entry.external_attr = 0o644 << 16
                content = (folders / student.id / name).read_bytes()
                is_packed = name.endswith((".pdf", ".ridgemark"))
                method = zipfile.ZIP_STORED if is_packed else zipfile.ZIP_DEFLATED
                archive.writestr(entry, content, method)


def _table(path: Path) -> Table:
    wanted = "the Identifier column of a Moodle grading worksheet"
    return read_table(path, lambda cells: "identifier" in map(column_key, cells), wanted)
