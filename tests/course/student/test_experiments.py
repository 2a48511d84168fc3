"""An experiment runs from a handout, names what is missing or wrong, and leaves grading alone."""

import json
import random
import shutil
import subprocess
import sys

import pytest
from support import run_grade

from ridgemark.course.student.experiments import _read, _results, _Stopped
from ridgemark.graders.errors import UsageError

ID = "exp_tamed_fit"
RUN = f'\nfrom ridgemark.course import experiment\nexperiment("{ID}")\n'


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    ids = ["poly_features", "ridge", ID]
    settings = f'format = 1\nconvention = "random"\npractice_answers = true\nexercises = {ids}\n'
    (folder / "hw.toml").write_text(settings)
    done = run_grade("sheets", "hw.toml", "--count", 1, "--out", "out", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def handout(course, tmp_path):
    return shutil.copytree(course / "out/students/v001", tmp_path / "v001")


@pytest.fixture
def key(course):
    return (course / "out/keys/v001/solution.py").read_text("utf-8")


def run(handout, source=None):
    if source:
        (handout / "submit.py").write_text(source, "utf-8")
    command = [sys.executable, handout / "submit.py"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
    return " ".join(done.stdout.split())


def test_the_starter_says_what_to_write(handout):
    assert "First write poly_features and ridge" in run(handout)


def test_right_functions_give_a_plot_and_the_table_that_holds_the_answer(handout, key):
    said = run(handout, key + RUN)
    assert (handout / f"{ID}.png").read_bytes().startswith(b"\x89PNG") and "not right" not in said
    rows = list(map(float, said.partition("on 40 new")[2].split()))
    answer = min(zip(rows[1::3], rows[2::3]), key=lambda row: row[1])
    (handout / f"{ID}.png").unlink()
    (handout / "submit.py").write_text(f"{key}{RUN}{ID} = {answer}\n", "utf-8")
    assert run_grade("submit.py", cwd=handout).returncode == 0
    assert not (handout / f"{ID}.png").exists()


@pytest.mark.parametrize(
    ("body", "sentence"),
    [
        ("return X.T @ y", "Your ridge is not right yet"),
        ("return 1 / 0", "Your ridge raised ZeroDivisionError"),
        ("return y", "It cannot use what poly_features or ridge returned"),
    ],
)
def test_a_wrong_function_is_named(handout, key, body, sentence):
    assert sentence in run(handout, f"{key}\ndef ridge(X, y, lam):\n    {body}\n{RUN}")


def test_official_grading_supplies_the_file_to_an_answer_that_reads_it(course, key, tmp_path):
    reads = f'import json\n{ID} = {ID} if json.load(open("{ID}.json"))["data"] else None\n'
    (tmp_path / "submit.py").write_text(f"{key}\n{reads}", "utf-8")
    options = ("--assignment", "hw.toml", "--student", "v001")
    assert run_grade(tmp_path / "submit.py", *options, cwd=course).returncode == 0


def test_a_damaged_file_gets_a_message(handout, key):
    path, names, stream = handout / f"{ID}.json", {}, random.Random(0)
    exec(key, names)
    whole, refused = json.loads(path.read_text()), 0
    for _ in range(60):
        junk = stream.choice([None, 7, "x", [], {}, [[]], ["("], {"a": [[1], [1, 2]]}])
        text = json.dumps({**whole, stream.choice(list(whole)): junk})
        path.write_text(text[: stream.choice([None, None, 99])])
        try:
            _results(_read(path), names)
        except (UsageError, _Stopped):
            refused += 1
    assert refused > 50
