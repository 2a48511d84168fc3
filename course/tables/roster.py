"""Reads who is in the class from a plain table or an export of Canvas, Moodle or Gradescope."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from .table import Table, read_table

MOST_STUDENTS = 20_000

# Headers, in lower case and without spaces or punctuation. The first id that a row has is its id.
_NUMBERS = ("sisuserid", "sid", "studentid", "studentnumber", "studentno", "idnumber", "id")
_LOGINS = ("sisloginid", "userid", "username", "login", "loginid", "netid")
_EMAILS = ("email", "emailaddress", "studentemail", "mail")
_NAMES = ("name", "fullname", "studentname", "student")
_FIRST_NAMES = ("firstname", "givenname")
_LAST_NAMES = ("lastname", "surname", "familyname")
# Moodle's holds "Participant 5512"; GitHub Classroom's, whatever the instructor typed.
_IDENTIFIER = "identifier"
_GITHUB = ("githubusername", "githublogin", "github")
_IDS = (*_NUMBERS, *_LOGINS, *_EMAILS, _IDENTIFIER, *_GITHUB)
# Platforms leave these empty for some students; elsewhere an empty id is an oversight.
_OPTIONAL = ("sisuserid", "sid", "idnumber", *_EMAILS, *_GITHUB)
_STAFF = ("instructor", "ta", "reader", "teacher", "grader", "observer", "designer")
_READ = (*_IDS, *_NAMES, *_FIRST_NAMES, *_LAST_NAMES, "role")
# Someone who adds such a column expects it to change grades, which a roster never does.
_INSTRUCTION = re.compile(
    r"(extension|extended|extra|late|grace|slip)(days?|hours?|time|until|date)?s?"
    r"|(extended|new)?(due|duedate|deadline)|convention|variant|seed|exercises?|overrides?"
)
_CANVAS_EXTRAS = ("", "points possible", "student, test", "test student")

_SAFE_ID = re.compile(r"\w([\w.@+-]*\w)?")
# ="007" and '007 keep a spreadsheet's leading zeros; pandas writes 7.0 in a column with gaps.
_WRAPPED_ID = re.compile(r"""^="(.*)"$|^'|^(\d+)\.0$""")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_ROUNDED_BY_EXCEL = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


class Student(NamedTuple):
    """One member of the class.

    `id` is safe as a folder name. `aliases` are the other ids in the student's row.
    """

    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()


def anonymous(count: int) -> list[Student]:
    """Return `count` numbered students. A larger count gives the same ids, and more."""
    if not 1 <= count <= MOST_STUDENTS:
        raise UsageError(f"The count must be from 1 to {MOST_STUDENTS}, not {count}.")
    return [Student(f"v{number:03}") for number in range(1, count + 1)]


def read_roster(path: str | Path) -> list[Student]:
    """Return the students of a roster, in its order. Staff and test students are left out."""
    table = _table(Path(path))
    name, header = table.name, [column_key(cell) for cell in table.header]
    for key in _READ:
        if header.count(key) > 1:
            raise UsageError(f"{name} has two columns named {table.header[header.index(key)]}.")
    for column in _unused(table):
        if _INSTRUCTION.fullmatch(column_key(column)):
            raise UsageError(
                f"{name}: the column '{column}' would not be used, so remove it. Extensions and "
                "conventions go in the assignment, and scores in overrides.csv."
            )
    if len(table.rows) > MOST_STUDENTS:
        raise UsageError(f"{name} has more than {MOST_STUDENTS} rows.")
    students, lines = [], dict[str, int]()
    for line, cells in table.rows:
        row = dict(zip(header, map(_clean, cells)))
        if not _is_student(row):
            continue
        student = _student(row)
        # Ids that differ only in case would share a folder on Windows and macOS.
        first = lines.setdefault(student.id.casefold(), line)
        repeated = f"the id {student.id} is on line {first} too." if first != line else ""
        if problem := _id_problem(student.id) or repeated:
            raise UsageError(f"{name}, line {line}: {problem}")
        students.append(student)
    if not students:
        raise UsageError(f"{name} lists no students.")
    return students


def unused_columns(path: Path) -> list[str]:
    """Return the headers of the columns that someone added to a roster, and that we do not read."""
    return _unused(_table(path))


def _table(path: Path) -> Table:
    return read_table(path, _is_header, "an id or email column, such as id,name,email")


def _unused(table: Table) -> list[str]:
    keys = [column_key(cell) for cell in table.header]
    # A platform's export has many columns that nobody chose.
    if _is_canvas(keys) or _IDENTIFIER in keys:
        return []
    positions = [n for n in table.filled_columns() if keys[n] not in _READ]
    return [printable(table.header[n], 60) or f"column {n + 1}" for n in positions]


def _is_canvas(keys: Collection[str]) -> bool:
    return "id" in keys and "section" in keys and ("student" in keys or "lastname" in keys)


def unwrapped_id(cell: str) -> str:
    """Return an id without the marks that a spreadsheet or pandas has put round it."""
    return _WRAPPED_ID.sub(r"\1\2", cell)


def is_safe_id(id: str) -> bool:
    """Return whether an id can name a folder on every system."""
    return len(id.encode(errors="replace")) <= 100 and bool(
        _SAFE_ID.fullmatch(id) and not _WINDOWS_DEVICE.fullmatch(id)
    )


def column_key(header: str) -> str:
    """Return a header in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", header).lower()


def _is_header(cells: list[str]) -> bool:
    return any(column_key(cell) in _IDS for cell in cells)


def _clean(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFC", cell).split())


def _is_student(row: dict[str, str]) -> bool:
    if row.get("role", "").lower() in _STAFF:
        return False
    if not _is_canvas(row) or row.get("sisuserid"):
        return True
    # Canvas translates the labels of rows such as "Points Possible".
    if {"sisuserid", "sisloginid"} & row.keys() and not (row["id"] or row["section"]):
        return False
    name = _name(row).lower()
    return name not in _CANVAS_EXTRAS or (not name and bool(row["id"]))


def _name(row: dict[str, str]) -> str:
    parts = (_first(row, _FIRST_NAMES), _first(row, _LAST_NAMES))
    return _first(row, _NAMES) or " ".join(filter(None, parts))


def _first(row: dict[str, str], keys: tuple[str, ...]) -> str:
    return next((row[key] for key in keys if row.get(key)), "")


def _student(row: dict[str, str]) -> Student:
    ids = {key: unwrapped_id(row[key]) for key in _IDS if key in row}
    name, on_github = _name(row), row.keys() & _GITHUB
    for key in on_github:
        ids[key] = ids[key].removeprefix("@")
    if " " in ids.get(_IDENTIFIER, ""):
        if on_github:
            name = ids.pop(_IDENTIFIER)
        else:
            ids[_IDENTIFIER] = re.sub(r"^\S+ (?=\d+$)", "", ids[_IDENTIFIER])
    id = next((value for key, value in ids.items() if value or key not in _OPTIONAL), "")
    email = _first(row, _EMAILS)
    aliases = dict.fromkeys(value for value in ids.values() if value not in ("", id, email))
    return Student(id, name, email, tuple(aliases))


def _id_problem(id: str) -> str:
    if not id:
        return "there is no id."
    if _ROUNDED_BY_EXCEL.fullmatch(id):
        return f"a spreadsheet has rounded the id to {id}. Format that column as text."
    if not is_safe_id(id):
        return (
            f'the id "{printable(id, 60)}" cannot name a folder. '
            "Use up to 100 letters and digits, with . _ - + @ between them."
        )
    return ""
