"""An instructor's own words, images and data, on the way from the assignment to a student."""

import json
import os
import shutil
import struct
import zipfile
import zlib
from base64 import b64encode

import pytest
from pypdf import PdfReader
from support import run_grade

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.handout.answer_places import SHEET_TEXT
from ridgemark.course.handout.archive import files_for
from ridgemark.course.sheets.problems import Problem
from ridgemark.course.sheets.story_files import StoryFiles
from ridgemark.graders.errors import UsageError

TOML = r"""
title = "Houses"
introduction = "text/intro.md"
data = ["tables/prices.csv"]
exercises = [
    { text = '''
        ## Part one
        Passagealpha has $\beta$.
    ''' },
    { id = "sigmoid", hint = ["Hintalpha.", "Hintbeta."] },
    { id = "why", kind = "written", points = 4, text = "why.md", hint = "Hintgamma." },
    { text = "Passagebeta." },
    { choose = 1, from = ["soft_threshold", "kfold_indices"] },
    { text = "Closingword." },
]
"""
IN_ORDER = [
    *("Introword", "Passagealpha", "Problem 1", "Hintalpha", "Hintbeta", "Problem 2", "Whyword"),
    *("Hintgamma", "Staff mark", "Passagebeta", "Problem 3", "Closingword"),
]


def png():
    def chunk(kind, body):
        return struct.pack(f">I4s{len(body)}sI", len(body), kind, body, zlib.crc32(kind + body))

    rows = b"".join(b"\0" + zlib.compress(str(n**99).encode())[:40].ljust(40) for n in range(40))
    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 40, 40, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


@pytest.fixture(scope="module")
def told(tmp_path_factory, course_in):
    course = course_in(tmp_path_factory.mktemp("story"))
    course.write("assignment.toml", TOML)
    course.write("text/intro.md", "\ufeffIntroword `![a](b.png)`.\r\n\r\n![A](<a plot.PNG>)\r\n")
    course.write("text/a plot.PNG", "").write_bytes(png())
    course.write("why.md", "Whyword?")
    course.write("tables/prices.csv", "rooms,price\n3,250\n")
    return course.printed("--count", 2)


@pytest.mark.parametrize("name", ["sheet.html", "submit.ipynb"])
@pytest.mark.parametrize("student", ["v001", "v002"])
def test_the_story_reaches_the_folder_and_the_handout_in_order(told, name, student):
    _, files = files_for(told.out / "handout.zip", student)
    for text in (told.handout(name, student).read_text("utf-8"), files[name].decode()):
        assert sorted(IN_ORDER, key=text.index) == IN_ORDER
        assert f"data:image/png;base64,{b64encode(png()).decode()}" in text
        assert "![a](b.png)" in text and "14 points" in text
    assert files["prices.csv"] == told.handout("prices.csv").read_bytes() == b"rooms,price\n3,250\n"


def test_the_pdf_has_the_story_and_the_image(told):
    pages = PdfReader(told.handout("sheet.pdf")).pages
    text = " ".join(" ".join(page.extract_text() for page in pages).split())
    assert sorted(IN_ORDER, key=text.index) == IN_ORDER
    assert len(pages[0]["/Resources"]["/XObject"]) == 1


def test_a_passage_after_a_written_answer_is_marked_as_the_sheets_own(told):
    cells = json.loads(told.handout("submit.ipynb").read_bytes())["cells"]
    at = [cell["id"] for cell in cells].index("answer-why")
    assert "".join(cells[at - 1]["source"]).endswith("below this one.")
    assert "".join(cells[at + 1]["source"]) == f"Passagebeta.\n\n{SHEET_TEXT}"


def test_grading_and_bundles_need_none_of_the_storys_texts(told, tmp_path):
    bare = tmp_path / "course"
    shutil.copytree(told.folder, bare, ignore=shutil.ignore_patterns("text", "out"))
    (tmp_path / "in").mkdir()
    shutil.copy(told.key("solution.ipynb"), tmp_path / "in/v001.ipynb")
    done = run_grade("class", bare / "assignment.toml", tmp_path / "in", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out/students/v001/result.json").read_text().count('"passed"') >= 2
    bundle = tmp_path / "bundle.zip"
    done = run_grade("bundle", "gradescope", bare / "assignment.toml", "--out", bundle)
    assert done.returncode == 0 and zipfile.is_zipfile(bundle), done.stderr


def story(folder, top="", entry='"sigmoid"'):
    (folder / "hw.toml").write_text(f"{top}\nexercises = [{entry}]\n")
    return StoryFiles(load_assignment(folder / "hw.toml"), folder / "root")


@pytest.mark.parametrize(
    "top, message",
    [
        ('introduction = "Intor.md"', "There is no file Intor.md .* Did you mean Intro.md"),
        ('introduction = "$\\beta$"', "lost a backslash"),
        ('introduction = "$\\theta$"', "lost a backslash"),
        ("introduction = 3", "must be text"),
        ('introduction = "![a](https://example.org/a.png)"', "Sheets load nothing"),
        ('introduction = "![a](Intro.md)"', "must be a PNG"),
        ('introduction = "![a](broken.png)"', "broken.png cannot be read"),
        ('introduction = "![a][b]\\n\\n[b]: broken.png"', "Write the image broken.png as"),
        ('data = ["../outside.csv"]', "outside the assignment's folder"),
        ('data = ["link.csv"]', "outside the assignment's folder"),
        ('data = [".hw.secret"]', "for staff alone"),
        ('data = ["hw.dealt.json"]', "for staff alone"),
        ('data = ["hw.toml"]', "for staff alone"),
        ('data = ["Intro.md", "./Intro.md"]', "two files named"),
        ('data = ["large.csv"]', "larger than 20 MB"),
        ("data = [1]", "a list of texts"),
    ],
)
def test_a_fault_in_the_story_is_named(tmp_path, top, message):
    (folder := tmp_path / "course").mkdir()
    for name in ("Intro.md", "broken.png", "../outside.csv", "large.csv"):
        (folder / name).write_text("text")
    for name in (".hw.secret", "hw.dealt.json"):
        (folder / name).write_text("{}")
    os.truncate(folder / "large.csv", 21 * 2**20)
    (folder / "link.csv").symlink_to(tmp_path / "outside.csv")
    with pytest.raises(UsageError, match=message):
        story(folder, top)


@pytest.mark.parametrize("text", ["See notes.md", "Read the notes in `a.md`", "It costs $5"])
def test_a_sentence_is_not_taken_for_a_files_name(tmp_path, text):
    assert story(tmp_path, f"introduction = '{text}'").introduction == text


def test_a_passage_before_a_pool_is_printed_once(tmp_path):
    pool = '{ text = "Now." }, { choose = 2, from = ["sigmoid", "ridge", "cv_error"] }'
    problems = [Problem(id, "", 1, "", "", "") for id in ("ridge", "cv_error")]
    assert [problem.lead for problem in story(tmp_path, entry=pool).woven(problems)] == ["Now.", ""]


@pytest.mark.parametrize("name", ["Submit.py", "a:b.csv"])
def test_a_data_file_needs_a_name_that_students_can_have(course, name):
    course = course(data=[name])
    course.write(name, "")
    assert f"Rename the data file {name}" in course.run().stderr


def test_an_override_that_drops_the_passages_is_pointed_out(course):
    course = course()
    course.write("assignment.toml", 'exercises = [{ text = "First." }, "sigmoid"]')
    course.write("templates/sheets/sheet.html.j2", "{{ title }}")
    assert "leaves out the text between problems" in " ".join(course.printed().done.stdout.split())


def test_official_grading_gives_code_the_data_that_was_not_handed_in(told, tmp_path):
    source = "import numpy as np\nrooms, _ = np.loadtxt('prices.csv', delimiter=',', skiprows=1)\n"
    source += "def sigmoid(z):\n    return (rooms - 2) / (1 + np.exp(-z))\n"
    (tmp_path / "submit.py").write_text(source)
    assert told.graded(tmp_path / "submit.py", told.plan(official=True)).score == 5
