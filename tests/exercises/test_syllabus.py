"""What holds for every exercise beyond the core, and the precision that statements promise."""

from contextlib import suppress
from random import Random

import numpy as np
import pytest
from core_exercises import CORE

from ridgemark.course.authoring.soundness import CONVENTIONS
from ridgemark.exercises import catalogue
from ridgemark.graders.draw import Draw
from ridgemark.graders.oracles.oracle_task import OracleTask

BEYOND_CORE = sorted(
    {id for id, topic in catalogue.topics().items() if topic != "questions"} - set(CORE)
)


def tasks(id, seed=0):
    exercise = catalogue.load(id)
    courses = dict.fromkeys(c.restricted(exercise.objectives) for c in CONVENTIONS.values())
    return [OracleTask(exercise, course, seed) for course in courses]


@pytest.mark.parametrize("id", BEYOND_CORE)
def test_it_names_three_mistakes_and_uses_only_exercises_that_exist(id):
    exercise = catalogue.load(id)
    assert len({mistake.id for mistake in exercise.mistakes}) >= 3
    assert set(exercise.uses) <= set(catalogue.topics()) - {id}


@pytest.mark.parametrize("id", BEYOND_CORE)
def test_the_oracle_obeys_each_property(id):
    broken = {
        law.message
        for task in tasks(id)
        for law in task.properties
        for case in task.cases[:10]
        if not law.holds(lambda probe: probe.result, case)
    }
    assert broken == set()


@pytest.mark.parametrize("id", BEYOND_CORE)
def test_each_property_can_be_broken(id):
    rng, task = np.random.default_rng(0), tasks(id)[0]

    def noisy(value):
        if isinstance(value, tuple):
            return tuple(map(noisy, value))
        return value + rng.normal(0, 10, np.shape(value))

    def mistaken(mistake):
        return lambda case: task.wrong_answer([mistake], case, *task.spec.returns)

    def breaks(law, wrong):
        with suppress(LookupError, TypeError, ValueError):
            return not all(law.holds(wrong, case) for case in task.cases)

    wrongs = [lambda case: noisy(case.result), *map(mistaken, task.exercise.mistakes)]
    assert [law for law in task.properties if not any(breaks(law, w) for w in wrongs)] == []


@pytest.mark.parametrize("cases", [20, pytest.param(1000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("id", BEYOND_CORE)
def test_a_generator_soon_finds_a_case_whatever_it_is_asked_for(id, cases, monkeypatch):
    draws, integers, picks = [], Draw.integers, Random(0)

    def counted(*arguments):
        draws.append(arguments)
        assert len(draws) < 2000
        return integers(*arguments)

    monkeypatch.setattr(Draw, "integers", counted)
    for task in tasks(id) * cases:
        draws.clear()
        case = task.draw(picks.randrange)
        for output, expectation in task.expect(case).items():
            assert expectation.distance(task.answer(case, output)) <= 1


def each_weight_off(value, signs):
    return value + 0.01 * signs


def a_thousandth_off(value, signs):
    return value * (1 + 0.001 * signs)


@pytest.mark.parametrize(
    ("id", "output", "off"),
    [
        ("logistic_optimum", "w", each_weight_off),
        ("logistic_max_likelihood", "w", each_weight_off),
        ("logistic_map", "w", each_weight_off),
        ("one_vs_all_fit", "W", each_weight_off),
        ("soft_order_fit", "w", a_thousandth_off),
        ("soft_order_fit", "lam", a_thousandth_off),
    ],
)
def test_an_answer_as_far_off_as_the_statement_allows_is_accepted(id, output, off):
    rng = np.random.default_rng(0)
    for task in tasks(id):
        for case, expected in zip(task.cases, task.expected):
            right = task.answer(case, output)
            assert expected[output].distance(off(right, rng.choice([-1, 1], np.shape(right)))) <= 1
