"""Options multiply the right answers without multiplying the forms of any one exercise."""

import json
import shutil
from functools import cache
from zipfile import ZipFile

import numpy as np
import pytest
from support import RELEASED, ROOT

from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.sheets.solutions import solution_file
from ridgemark.course.tables.roster import anonymous
from ridgemark.course.variants.options import clashes
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.record import convention_from_json, convention_to_json
from ridgemark.course.variants.variants import deal, recorded, variety
from ridgemark.exercises import catalogue, notation
from ridgemark.graders import grading
from ridgemark.graders.draw import realize
from ridgemark.graders.errors import UsageError
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import Convention

HOMEWORKS = ["regularization", "validation", "classification", "sparsity"]


@pytest.fixture(params=HOMEWORKS)
def homework(request, tmp_path, known_secret):
    ready = ROOT / "templates/new/ready" / f"{request.param}.toml"
    return load_assignment(shutil.copy(ready, tmp_path / "assignment.toml"))


@pytest.fixture(autouse=True)
def without_diagnosis(monkeypatch):
    """Naming the mistakes of a copy takes most of the time, and moves no score."""
    monkeypatch.setattr(
        grading, "explained_result", lambda verdict, *_: grading.bare_result(verdict)
    )


def code_of(assignment):
    exercises = (assignment.load(entry.id) for entry in assignment.entries)
    return [exercise for exercise in exercises if exercise.kind == "code"]


@cache
def common_inputs(id):
    exercise = catalogue.load(id)
    # Only these cases have tied votes and telling scores.
    telling = Convention().with_options(vote_ties="nearest", threshold="0.4")
    task = OracleTask(exercise._replace(cases=4), telling.restricted(exercise.depends_on))
    return [[case.inputs[name] for name in exercise.arguments] for case in task.cases]


@cache
def behaviour(id, convention):
    """What the model solution returns on inputs that are the same for every sheet."""
    exec(notation.solution_file([catalogue.load(id)], convention, catalogue.load), names := {})
    results = [names[id](*map(realize, inputs)) for inputs in common_inputs(id)]
    parts = [part for r in results for part in (r if isinstance(r, tuple | list) else [r])]
    return tuple(tuple(np.round(np.ravel(part), 6) + 0.0) for part in parts)


def distinct_solutions(assignment, variants):
    code = code_of(assignment)
    return len(
        {
            tuple(behaviour(e.id, variant.convention.restricted(e.depends_on)) for e in code)
            for variant in variants
        }
    )


def shares_of_copies(assignment, variants, launcher, path):
    """The share of the code points that each student earns with the key of the one before."""
    planner, shares = Planner(assignment, official=True), []

    # The search for a faulty line is slow, and moves no score.
    rules = assignment.rules._replace(hints="none")

    def tasks(variant):
        return [task for task in planner.plan(variant).tasks if isinstance(task, OracleTask)]

    for author, copier in zip(variants, variants[1:]):
        path.write_text(solution_file(tasks(author), author.convention, assignment.load), "utf-8")
        ids = [task.spec.id for task in tasks(copier)]
        report = grade(open_submission(path, ids), tasks(copier), launcher, rules)
        shares.append(report.score / report.max_score)
    return shares


def test_100_students_get_at_least_97_different_solutions(homework):
    assert distinct_solutions(homework, deal(homework, anonymous(100))) >= 97


def test_no_exercise_has_many_forms_in_a_large_class(homework):
    variants = deal(homework, anonymous(400))
    assert variety(homework)[0] >= 150
    for exercise in code_of(homework):
        assert len({v.convention.restricted(exercise.depends_on) for v in variants}) <= 78


def test_a_classmates_key_earns_at_most_half_in_a_small_class(homework, launcher, tmp_path):
    shares = shares_of_copies(homework, deal(homework, anonymous(3)), launcher, tmp_path / "s.py")
    assert np.mean(shares) <= 0.5


@pytest.mark.slow
def test_a_classmates_key_earns_at_most_half(homework, launcher, tmp_path):
    variants = deal(homework, anonymous(100))
    shares = shares_of_copies(homework, variants, launcher, tmp_path / "s.py")
    distinct = distinct_solutions(homework, variants)
    print(f"{homework.title}: {distinct} solutions; a copy earns {np.mean(shares):.0%}.")
    assert np.mean(shares) <= 0.5


@pytest.mark.slow
def test_each_key_earns_full_marks_on_its_own_sheet(homework, launcher, tmp_path):
    for variant in deal(homework, anonymous(24)):
        assert shares_of_copies(homework, [variant] * 2, launcher, tmp_path / "s.py") == [1]


def dealt_options(variants):
    return {name for variant in variants for name, _ in variant.convention.options}


def copy_released(id, folder):
    with ZipFile(RELEASED / "catalogue/exercises.zip") as archive:
        archive.extract(f"{id}.py", folder / "exercises")


def test_a_preset_sets_no_option(assign):
    assert dealt_options(deal(assign(["ridge_gd", "q_decay_factor"]), anonymous(2))) == set()


def test_a_late_student_gets_the_options_that_the_class_has(assign):
    deal(assign(["ridge_gd"], convention="random"), anonymous(2))
    variants = deal(assign(["ridge_gd", "poly_features"], convention="random"), anonymous(3))
    assert [dealt_options([variant]) for variant in variants] == [{"schedule"}] * 3


def test_a_student_who_joins_a_deal_without_options_gets_none(assign, tmp_path):
    deal(assign(["ridge"], convention="random"), anonymous(2))
    variants = deal(assign(["ridge", "cv_error"], convention="random"), anonymous(3))
    assert dealt_options(variants) == set()
    assert json.loads((tmp_path / "assignment.dealt.json").read_text())["format"] == 1


def test_the_record_keeps_options_in_a_new_format(assign, tmp_path):
    assignment = assign(["cv_error"], convention="random")
    variants = deal(assignment, anonymous(3))
    assert dealt_options(variants) == {"error", "fold_average"}
    assert list(recorded(assignment).values()) == variants
    assert json.loads((tmp_path / "assignment.dealt.json").read_text())["format"] == 2


@pytest.mark.parametrize(
    "options", [{"error": "mae"}, {"colour": "red"}, {"error": 1}, {"self": "mse"}, [], {}, None]
)
def test_damaged_options_are_refused(options):
    with pytest.raises(ValueError):
        convention_from_json({**convention_to_json(Convention()), "options": options})


@pytest.mark.parametrize("copied", ["logistic_gd", "one_vs_all"])
def test_a_copied_exercise_keeps_its_option_off_the_sheet(copied, assign, tmp_path):
    copy_released(copied, tmp_path)
    assignment = assign(["logistic_gd", "one_vs_all", "logistic_labels"], convention="random")
    assert dealt_options(deal(assignment, anonymous(2))) == {"threshold"}


def test_a_helper_has_no_option_that_its_caller_lacks(assign):
    assignment = assign(["poly_features", "select_order", "kfold_indices"], convention="random")
    assert dealt_options(deal(assignment, anonymous(2))) == {"fold_layout"}


def test_no_option_is_kept_off_a_ready_made_homework(homework):
    assert list(clashes(homework)) == []


def test_a_copy_that_would_change_dealt_sheets_is_refused(assign, tmp_path):
    deal(assign(["logistic_gd"], convention="random"), anonymous(2))
    copy_released("logistic_gd", tmp_path)
    with pytest.raises(UsageError, match="option `schedule`. logistic_gd does not follow it"):
        recorded(assign(["logistic_gd"], convention="random"))
