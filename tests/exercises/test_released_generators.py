"""Copies of released exercises get easy cases from the shared generators that they call."""

from functools import partial
from zipfile import ZipFile

import pytest
from solvers import distances, solved_with, with_lambda_times
from support import ROOT

from ridgemark.exercises.shared.problems import EASY_SLACK
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.scoring.tolerance import wrong_cases
from ridgemark.reference import PRESETS


def released(id):
    module = {"__package__": "ridgemark.exercises.validation"}
    with ZipFile(ROOT / "tests/promises/0.1.0/catalogue/exercises.zip") as archive:
        exec(archive.read(f"{id}.py"), module)
    return module["exercise"]


def passes(task, factor):
    found = distances(task, partial(solved_with, with_lambda_times(factor), task.exercise))
    return not any(wrong_cases(of_output, task.cases) for of_output in found.values())


@pytest.mark.parametrize("id", ["cv_error", "loocv_error"])
def test_lambda_off_by_half_a_percent_fails(id):
    for seed, course in enumerate(PRESETS.values()):
        task = OracleTask(released(id), course, seed)
        assert [passes(task, factor) for factor in (0.995, 1, 1.005)] == [False, True, False]


def test_a_generator_that_replaces_the_targets_keeps_its_slack():
    cases = OracleTask(released("select_lambda"), PRESETS["ng"]).cases
    assert all(case.slack > EASY_SLACK for case in cases)
