"""A record and its secret still stand for the sheets that were handed out."""

import json
import re
import shutil

import nbformat
import pytest
from pypdf import PdfReader
from support import RELEASED, grade_class, run_grade

OLD = RELEASED / "course"
KEPT = ("hw.toml", "hw.dealt.json", ".hw.secret")


def deal(course):
    done = run_grade("sheets", "hw.toml", "--roster", "roster.csv", "--out", "sheets", cwd=course)
    assert done.returncode == 0, done.stderr
    return course


@pytest.fixture(scope="module")
def dealt_again(tmp_path_factory):
    """The old output folder is dealt into, emptied of handouts and keys so that all are new."""
    course = shutil.copytree(OLD, tmp_path_factory.mktemp("dealt") / "course")
    shutil.rmtree(course / "sheets/students")
    shutil.rmtree(course / "sheets/keys")
    return deal(course)


def problems(course, student):
    """Each problem's text, with what it takes from an earlier problem written out."""
    notebook = nbformat.read(course / "sheets/students" / student / "submit.ipynb", as_version=4)
    texts = [cell.source for cell in notebook.cells if cell.source.startswith("## Problem")]

    def quoted(reference):
        pattern = r"\$\$ J.*?\$\$" if "objective" in reference[0] else r"`X` has shape.*?penalized"
        return re.search(pattern, texts[int(reference[1]) - 1], re.S)[0]

    references = r"(?:the objective \$J\(w\)\$ of|`X` is laid out as in) Problem (\d+)"
    return [re.sub(references, quoted, text) for text in texts]


def values(problem):
    """The figures, displayed formulas and numbers of a problem, in order."""
    return re.findall(r"\(data:image[^)]*\)|\$\$.*?\$\$|-?\d+(?:\.\d+)?", problem, re.S)


def answers(course, student):
    key = (course / "sheets/keys" / student / "solution.py").read_text("utf-8")
    return re.findall(r"^q_\w+ = .*", key, re.M)


def recorded(course):
    return json.loads((course / "hw.dealt.json").read_bytes())["students"]


def test_dealing_again_rewrites_neither_record_nor_secret(dealt_again):
    for name in KEPT:
        assert (dealt_again / name).read_bytes() == (OLD / name).read_bytes(), name


@pytest.mark.parametrize("student", ["s001", "s002"])
def test_a_sheet_has_the_same_values(student, dealt_again):
    old, new = problems(OLD, student), problems(dealt_again, student)
    assert len(old) == len(new) == 10
    for before, now in zip(old, new):
        # A reworded statement may say more, but all that it said must still be there, in order.
        remaining = iter(values(now))
        assert all(value in remaining for value in values(before)), f"{before}\n\n{now}"
    data = f"sheets/students/{student}/q_own_data.csv"
    assert (dealt_again / data).read_bytes() == (OLD / data).read_bytes()


@pytest.mark.parametrize("student", ["s001", "s002", "s003", "s004"])
def test_a_key_has_the_same_answers(student, dealt_again):
    assert len(answers(OLD, student)) == 4
    assert answers(dealt_again, student) == answers(OLD, student)


def test_the_courses_own_templates_are_used(dealt_again):
    handout = dealt_again / "sheets/students/s001"
    page, pdf = (handout / "sheet.html").read_text("utf-8"), PdfReader(handout / "sheet.pdf")
    assert "Work alone, Student One. This sheet is worth 38 points." in page
    assert "The course's own page" in page
    assert "The course's own starter" in (handout / "submit.py").read_text("utf-8")
    assert "Work alone" in pdf.pages[0].extract_text()
    assert pdf.pages[0].mediabox.width == 612  # US Letter, where ours is A4.


def test_a_late_student_changes_nobody_elses_variant(course):
    (course / "roster.csv").write_text(
        (OLD / "roster.csv").read_text().replace("s001,", "s000,Student Five,\ns001,")
    )
    now = {row["id"]: row for row in recorded(deal(course))}
    assert len(now) == 5
    for row in recorded(OLD):
        assert {key: now[row["id"]][key] for key in row} == row


def test_old_keys_of_the_whole_catalogue_get_full_marks(catalogue_course):
    rows = grade_class(catalogue_course, "assignment.toml", "keys")
    assert len(rows) == 2
    for row in rows.values():
        assert row["score"] == row["max_score"] != "0", row
    name = "assignment.dealt.json"
    assert (catalogue_course / name).read_bytes() == (RELEASED / "catalogue" / name).read_bytes()
