"""What `grade bundle` carries, and what it refuses."""

import json
import zipfile

import pytest
from support import run_grade


def refusal(ran):
    assert ran.returncode == 2 and "Traceback" not in ran.stderr, ran.stdout + ran.stderr
    return ran.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("gradescope hw.toml --out out", "--out out.zip"),
        ("github hw.toml --out out.zip", "is a folder"),
        ("github hw.toml --out .", "would be published"),
        ("github hw.toml --out out --staff a@example.edu", "only for gradescope"),
        ("prairielearn hw.toml --out out --seconds 601", "600 seconds"),
        ("gradescope hw.tom --out out.zip", "hw.toml"),
    ],
)
def test_a_wrong_call_writes_nothing(new_course, arguments, words):
    folder = new_course().toml.parent
    assert words in refusal(run_grade("bundle", *arguments.split(), cwd=folder))
    assert [path.name for path in folder.iterdir()] == ["hw.toml"]


def test_variants_must_be_dealt_first(new_course):
    assert "grade sheets" in refusal(new_course(convention="random").try_bundle("gradescope"))


def test_prairielearn_cannot_tell_students_apart(dealt):
    assert "who handed in" in refusal(dealt.try_bundle("prairielearn"))


def test_an_own_exercise_brings_its_data_and_libraries_and_nothing_else(new_course):
    course = new_course(exercises=["stretch"])
    course.write("course/exercises/stretch.py", f"import csv, joblib\n{course.OWN}")
    course.write("course/exercises/exam.txt", "")
    with zipfile.ZipFile(course.bundle("gradescope")) as archive:
        required = archive.read("requirements.txt").decode().split()
        assert required[-4:] == ["joblib", "matplotlib", "pandas", "scipy"]
        own = {name for name in archive.namelist() if name.startswith("assignment/exercises/")}
    assert own == {"assignment/exercises/stretch.py", "assignment/exercises/factor.txt"}


def test_an_own_exercise_that_reads_from_the_working_folder_is_refused(new_course):
    course = new_course(exercises=["stretch"])
    course.write("course/factor.txt", "3")
    source = course.OWN.replace('Path(__file__).with_name("', 'Path("')
    course.write("course/exercises/stretch.py", source)
    ran = run_grade("bundle", "gradescope", "hw.toml", "--out", "a.zip", cwd=course.toml.parent)
    assert "away from its folder" in refusal(ran) and "factor.txt" in ran.stderr


def test_an_unknown_module_is_not_guessed_to_be_a_package(new_course):
    course = new_course('libraries = ["coursetools"]')
    assert "Install it here first" in refusal(course.try_bundle("github"))


def test_a_preset_needs_no_folder(tmp_path):
    assert run_grade("bundle", "gradescope", "uw", "--out", tmp_path / "a.zip").returncode == 0
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert json.loads(archive.read("bundle.json"))["assignment"] == "uw"
