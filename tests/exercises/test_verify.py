"""`grade verify` passes the catalogue, and fails an exercise that is unsound."""

import subprocess
import sys

import pytest
from sampling import sampled
from support import ROOT, run_grade

from ridgemark.exercises import catalogue

EXERCISE = """
import numpy as np
from ridgemark.graders.exercise import Exercise, Mistake

def halve(x, n):
    return {oracle}

exercise = Exercise(
    halve,
    lambda draw: {{"x": draw.numbers(3), "n": draw.integer(1, 10)}},
    "Return half of `x`.",
    solution="def halve(x, n): return {solution}",
    mistakes=[Mistake("third", "It is a third.", returns=lambda c: {mistake})],
)
"""
FUNCTIONS = [id for id, topic in catalogue.topics().items() if topic != "questions"]
# Their full proofs run with the slow tests.
SLOW_TO_VERIFY = {
    *("logistic_minibatch", "softmax_sgd", "ridge_sgd", "ridge_sgd_in_order", "ridge_gd_history"),
    *("polynomial_learning_curve", "lasso_ista_fit"),
}
SOUND = {"oracle": "x / 2", "solution": "0.5 * x", "mistake": "c.x / 3"}


@pytest.mark.parametrize("topic", catalogue.TOPICS)
def test_the_catalogue_is_sound_in_the_quick_form(topic):
    ids = [id for id, its_topic in catalogue.topics().items() if its_topic == topic]
    ids = [id for id in ids if id not in SLOW_TO_VERIFY]
    done = run_grade("verify", "--quick", "--only", ",".join(ids))
    assert done.stdout.endswith(f"{len(ids)} of {len(ids)} are sound.\n"), done.stdout + done.stderr


@pytest.mark.parametrize("id", sampled(catalogue.topics(), 2))
def test_the_catalogue_is_sound(id):
    done = run_grade("verify", "--only", id)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("id", sampled(FUNCTIONS, 2))
def test_no_mutant_of_a_model_solution_survives(id):
    done = subprocess.run([sys.executable, ROOT / "benchmarks" / "mutation.py", id])
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("change", "status", "said"),
    [
        ({}, 0, "1 of 1 are sound"),
        ({"solution": "x / 2 + (n == 7)"}, 1, "the model solution fails"),
        ({"mistake": "c.x / (3 if c.n == 7 else 2)"}, 1, "third shows on 10% of cases"),
        ({"oracle": "0 * x", "solution": "0 * x"}, 1, "a constant earns"),
    ],
)
def test_an_assignments_own_exercise_is_put_to_the_proof(tmp_path, change, status, said):
    (tmp_path / "exercises").mkdir()
    (tmp_path / "exercises" / "halve.py").write_text(EXERCISE.format(**{**SOUND, **change}))
    (tmp_path / "a.toml").write_text('format = 1\ntitle = "A"\nexercises = ["halve"]\n')
    done = run_grade("verify", "a.toml", "--quick", cwd=tmp_path)
    assert done.returncode == status and said in " ".join(done.stdout.split()), done.stderr
