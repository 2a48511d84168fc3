"""Dealt conventions matter: neither a classmate's solution nor a stock one fits."""

from collections import Counter
from functools import cache

import pytest
from core_exercises import CORE

from ridgemark.course.tables.roster import anonymous
from ridgemark.course.variants.dealer import dealable
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import deal
from ridgemark.exercises import catalogue, notation
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

VARYING = [id for id in CORE if catalogue.load(id).objectives]


def source(convention, ids=CORE):
    return notation.solution_file(map(catalogue.load, ids), convention, catalogue.load)


@cache
def solution(id, convention):
    exec(source(convention, [id]), names := {})
    return names[id]


@cache
def task(id, convention):
    return OracleTask(catalogue.load(id)._replace(cases=10), convention)


@cache
def passes(id, author, sheet):
    """Judged on a few cases, which can only overstate how often a copy passes."""
    exercise, function = catalogue.load(id), solution(id, author)
    for case, expected in zip(task(id, sheet).cases, task(id, sheet).expected):
        returned = function(*(case.inputs[name] for name in exercise.arguments))
        values = {name: exercise.output(name, case, returned) for name in expected}
        if not all(expected[name].distance(value) <= 1 for name, value in values.items()):
            return False
    return True


@cache
def seen_by(id, convention):
    return convention.restricted(catalogue.load(id).depends_on)


def fits(author, sheet, ids=VARYING):
    return all(passes(id, seen_by(id, author), seen_by(id, sheet)) for id in ids)


@pytest.fixture
def conventions(assign, known_secret):
    return lambda ids, size: [
        v.convention for v in deal(assign(ids, "", "random"), anonymous(size))
    ]


def test_in_a_class_of_200_a_solution_fits_at_most_3_percent_of_the_others(conventions):
    sheets = conventions(CORE, 200)
    assert all(fits(sheet, sheet) for sheet in sheets[:10])
    others = [sheets[:n] + sheets[n + 1 :] for n in range(200)]
    worst = max(sum(fits(own, sheet) for sheet in rest) for own, rest in zip(sheets, others))
    print(f"The most widely fitting solution fits {worst} of 199 other sheets.")
    assert worst <= 0.03 * 199


def test_a_short_sheet_is_spread_evenly_over_its_distinct_answers(conventions):
    sheets = conventions(["ridge"], 48)
    sharing = Counter(sum(fits(own, sheet, ["ridge"]) for sheet in sheets) for own in sheets)
    assert sharing == {2: 48}


@pytest.mark.parametrize("id", ["ridge", "ridge_cost", "logistic_cost", "lasso_cd"])
def test_a_stock_answer_fits_nobody(id):
    sheets = {convention.restricted(catalogue.load(id).objectives) for convention in dealable()}
    assert len(sheets) > 30
    assert [(p, s) for p in PRESETS for s in sheets if fits(PRESETS[p], s, [id])] == []


@pytest.mark.slow
def test_official_grading_agrees(assign, known_secret, launcher, tmp_path):
    assignment = assign(CORE, convention="random")
    variants, planner = deal(assignment, anonymous(200)), Planner(assignment, official=True)
    (path := tmp_path / "submit.py").write_text(source(variants[0].convention), encoding="utf-8")
    own, *others = (
        grade(open_submission(path, CORE), planner.plan(variant).tasks, launcher)
        for variant in variants
    )
    shares = [report.score / report.max_score for report in others]
    print(f"A copy earns full marks {shares.count(1)} times, {sum(shares) / 199:.0%} on average.")
    assert own.score == own.max_score
    assert shares.count(1) <= 0.03 * 199
