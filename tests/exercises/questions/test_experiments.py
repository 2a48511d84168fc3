"""The ready-made experiments are sound, and any right solver reaches their keys."""

import json
from functools import partial

import numpy as np
import pytest
from scipy.optimize import minimize

from ridgemark import reference
from ridgemark.course.authoring.soundness import CONVENTIONS, UNUSUAL
from ridgemark.exercises import catalogue, notation
from ridgemark.exercises.shared import data_sets
from ridgemark.graders.errors import UsageError
from ridgemark.graders.oracles.verify_question import verify_question
from ridgemark.graders.questions.experiment_file import as_arrays
from ridgemark.reference.options import OPTIONS

IDS = [id for id in catalogue.topics() if id.startswith("exp_")]
every_experiment = pytest.mark.parametrize("id", IDS)


def dealt(seed):
    """A convention with options, as a random deal gives."""
    options = {name: o.dealt[seed % len(o.dealt)] for name, o in OPTIONS.items()}
    return [*CONVENTIONS.values()][-1 - seed % len(CONVENTIONS)].with_options(**options)


def by_bfgs(cost, course, X, y, lam):
    start = np.zeros(X.shape[1])
    return minimize(partial(cost, convention=course), start, (X, y, lam), jac=True).x


def students_functions(question, course):
    """The key's printed solutions, with SciPy's default optimizer for each smooth fit."""
    names = {}
    exec(notation.solution_file(map(catalogue.load, question.uses), course, catalogue.load), names)
    names["ridge"] = partial(by_bfgs, reference.ridge_cost, course)
    names["logistic_optimum"] = partial(by_bfgs, reference.logistic_cost, course)
    return names


@every_experiment
@pytest.mark.parametrize("seeds", [2, pytest.param(60, marks=pytest.mark.slow)])
def test_other_solvers_reach_the_key(id, seeds, monkeypatch):
    question = catalogue.load(id)
    for seed in range(seeds):
        course = dealt(seed)
        names, keys = students_functions(question, course), question.draw(seed, course).keys

        class Theirs:
            def __getattr__(self, name, names=names):
                return lambda *arguments: as_arrays(names[name](*arguments))

        with monkeypatch.context() as patch:
            patch.setattr("ridgemark.graders.questions.experiment._oracles", lambda *_: Theirs())
            theirs = question.draw(seed, course).keys
        assert all(key.accepts(other.value) for key, other in zip(keys, theirs)), seed


@every_experiment
def test_its_file_is_small_and_holds_no_table(id):
    posed = catalogue.load(id).pose(0, dealt(0))
    assert len(posed.data_file[1]) < 40_000 and posed.run in posed.starter
    fields = set(json.loads(posed.data_file[1]))
    assert fields == {"format", "title", "calls", "plot", "measure", "code", "data", "right"}


@every_experiment
@pytest.mark.slow
def test_it_is_sound(id):
    assert verify_question(catalogue.load(id), [UNUSUAL, dealt(1), dealt(2)], 1500) == []


@pytest.mark.slow
def test_the_data_sets_are_those_that_scikit_learn_loads():
    from sklearn.datasets import load_diabetes, load_digits

    patients = load_diabetes(return_X_y=True, scaled=False)
    assert np.allclose(data_sets.diabetes(), np.column_stack(patients))
    assert np.array_equal(data_sets.digits(), np.column_stack(load_digits(return_X_y=True)))


def test_without_scikit_learn_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(data_sets, "find_spec", lambda name: None)
    with pytest.raises(UsageError, match="pip install 'scikit-learn"):
        data_sets.digits.__wrapped__()


RELEASED_KEYS = {
    "exp_bias_variance": [0.1701066, 0.4354568],
    "exp_decision_boundary": [0.387962, 0.486335],
    "exp_digits": [0.6976725],
    "exp_learning_curves": [0.3251622, 0.04861055],
    "exp_neighbours": [58.0, 49.0],
    "exp_noise_lambda": [0.1931585, 0.1403559],
    "exp_optimism": [1.218678, 0.4700493],
    "exp_paths": [0.6331952],
    "exp_recovery": [0.3512064, 1.507164],
    "exp_step_size": [13.74412],
    "exp_tamed_fit": [0.06570898, 0.05891292],
    "exp_validation_curve": [0.377159],
}


@every_experiment
def test_its_key_stays_as_dealt_sheets_have_it(id):
    keys = catalogue.load(id).draw(0, UNUSUAL).keys
    assert [key.value for key in keys] == pytest.approx(RELEASED_KEYS[id], rel=1e-6)
