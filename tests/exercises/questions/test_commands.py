"""Every question on its way from a sheet to a grade, through the installed command."""

import csv
import json
import shutil

import pytest
from click.testing import CliRunner
from support import run_grade

from ridgemark.cli.instructor import show
from ridgemark.exercises import catalogue
from ridgemark.graders.questions.marking import WELL_FORMED
from ridgemark.reference import Convention

IDS = [id for id in catalogue.topics() if id.startswith("q_")]
TOTAL = sum(catalogue.load(id).points for id in IDS)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    settings = f'format = 1\ntitle = "Questions"\nconvention = "random"\nexercises = {IDS}\n'
    (folder / "hw.toml").write_text(settings)
    rows = [f"s{n},Student {n},s{n}@example.org\n" for n in (1, 2, 3)]
    (folder / "roster.csv").write_text("".join(["id,name,email\n", *rows]))
    done = run_grade("sheets", "hw.toml", "--roster", "roster.csv", "--out", "out", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


def test_only_a_students_own_answers_earn_full_marks(course):
    handed_in = {"s1": "keys/s1/solution.py", "s2": "keys/s1/solution.py"}
    for id, file in {**handed_in, "s3": "students/s3/submit.py"}.items():
        (course / "in" / id).mkdir(parents=True)
        shutil.copy(course / "out" / file, course / "in" / id / "submit.py")
    run_grade("class", "hw.toml", "in", "--roster", "roster.csv", "--out", "marks", cwd=course)
    with (course / "marks/grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert scores["s1"] == TOTAL and scores["s2"] < TOTAL / 2 and scores["s3"] == 0


@pytest.mark.parametrize("how", [(), ("--assignment", "hw.toml", "--student", "s2")])
def test_a_local_check_says_only_that_answers_are_well_formed(course, how):
    work = course / "out/students/s2/work.py"
    answers = (course / "out/keys/s2/solution.py").read_text(encoding="utf-8").splitlines()
    answers = [line for line in answers if line.startswith("q_")]
    starter = work.with_name("submit.py").read_text(encoding="utf-8")
    work.write_text("\n".join([starter, *answers]), encoding="utf-8")
    report = json.loads(run_grade(work, *how, "--json", "-", cwd=course).stdout)
    assert [result["message"] for result in report["exercises"]] == [WELL_FORMED] * len(IDS)
    assert report["max_score"] == 0


@pytest.mark.parametrize("id", IDS)
def test_show_prints_a_sample_without_its_answer(id):
    shown = CliRunner().invoke(show.command, [id], catch_exceptions=False).output
    assert f"\n{id} = None" in shown and "This is a sample" in shown
    assert catalogue.load(id).pose(0, Convention()).answer_source not in shown
    assert not {"\\", "$"} & set(shown)
