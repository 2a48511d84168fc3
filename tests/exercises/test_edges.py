"""An edge case is a small part of an exercise, and shelters no mistake of substance."""

from functools import partial

import numpy as np
import pytest

from ridgemark.exercises import catalogue
from ridgemark.graders.exercise import Undefined
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.reference import PRESETS

FUNCTIONS = [catalogue.load(id) for id, topic in catalogue.topics().items() if topic != "questions"]
WITH_EDGES = [exercise for exercise in FUNCTIONS if exercise.edges]


def test_zero_steps_are_an_edge_wherever_they_are_drawn():
    for exercise in FUNCTIONS:
        if "steps" in exercise.arguments:
            for case in OracleTask(exercise, PRESETS["ng"]).cases:
                assert (exercise.edge(case) == "zero steps") == (case.steps == 0)


@pytest.mark.parametrize("course", ["ng", "caltech"])
@pytest.mark.parametrize("exercise", WITH_EDGES, ids=lambda exercise: exercise.id)
def test_a_constant_and_every_mistake_show_on_ordinary_cases(exercise, course):
    task = OracleTask(exercise, PRESETS[course])
    edges = {i for i, case in enumerate(task.cases) if exercise.edge(case)}
    assert 0 < len(edges) <= len(task.cases) / 4
    first = next(iter(task.spec.returns))

    def wrong_on(output, returned):
        found = set()
        for index, (case, expected) in enumerate(zip(task.cases, task.expected)):
            try:
                with np.errstate(all="ignore"):
                    right = expected[output].distance(returned(case)) <= 1
            except (ArithmeticError, LookupError, TypeError, Undefined, ValueError):
                right = False
            if not right:
                found.add(index)
        return found

    for case in task.cases:
        answer = task.answer(case, first)
        assert wrong_on(first, lambda _, constant=answer: constant) - edges
    for mistake in exercise.mistakes:
        output = mistake.on if mistake.on in task.spec.returns else first
        wrong = wrong_on(output, partial(task.wrong_answer, [mistake], output=output))
        assert wrong - edges or not wrong, mistake.id
