"""Right solutions of the exercises beyond the core get full marks, in any style."""

import ast
from collections import Counter
from functools import lru_cache

import pytest
from core_exercises import CORE
from sampling import sampled
from support import ROOT

from ridgemark.exercises import catalogue
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

RIGHT = sorted((ROOT / "tests" / "corpus" / "syllabus").glob("*.py"))
RULES = Rules(libraries=("scipy", "sklearn"))
BEYOND_CORE = [
    id for id, topic in catalogue.topics().items() if topic != "questions" and id not in CORE
]


def solved_in(path):
    defined = {getattr(node, "name", "") for node in ast.parse(path.read_bytes()).body}
    return [id for id in BEYOND_CORE if id in defined]


@lru_cache(len(BEYOND_CORE))
def task(id, seed):
    return OracleTask(catalogue.load(id), PRESETS["ng"], seed)


def failures(path, seeds, launcher):
    ids, failed = solved_in(path), {}
    for seed in seeds:
        tasks = [task(id, seed) for id in ids]
        report = grade(open_submission(path, ids), tasks, launcher, RULES)
        failed |= {(r.id, seed): r.message for r in report.exercises if r.status != "passed"}
    return failed


def test_each_exercise_is_solved_in_two_styles():
    solved = Counter(id for path in RIGHT for id in solved_in(path))
    assert [id for id in BEYOND_CORE if solved[id] < 2] == []


@pytest.mark.parametrize("path", RIGHT, ids=lambda path: path.name)
def test_a_right_solution_gets_full_marks(path, launcher):
    # scikit-learn is slow to import, in each run anew.
    seeds = range(1 if "sklearn" in path.read_text(encoding="utf-8") else 3)
    assert failures(path, seeds, launcher) == {}


@pytest.mark.parametrize("seed", sampled(range(3, 102), 1))
def test_right_solutions_get_full_marks_on_every_seed(seed, launcher):
    assert {p.name: failed for p in RIGHT if (failed := failures(p, [seed], launcher))} == {}
