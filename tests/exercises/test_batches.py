"""Descent on random batches is right whatever rows it draws, unless it never varies them."""

import numpy as np
import pytest
from sampling import sampled

from ridgemark.course.authoring.soundness import CONVENTIONS
from ridgemark.exercises import catalogue
from ridgemark.graders.draw import Rng
from ridgemark.graders.oracles.oracle_task import Interface, OracleTask
from ridgemark.reference import PRESETS

RANDOM = ("ridge_sgd", "softmax_sgd", "logistic_minibatch")


def farthest(task, case, expected, returned):
    values = dict(zip(task.exercise.outputs, returned))
    return max(e.beside(expected, values).distance(values[name]) for name, e in expected.items())


def accepts_other_draws(task, draws):
    return all(
        farthest(task, case, expected, case.but(rng=Rng(seed)).result) <= 0.5
        for index, (case, expected) in enumerate(zip(task.cases, task.expected))
        for seed in range(index * draws, (index + 1) * draws)
    )


@pytest.mark.parametrize("seed", sampled(range(10), 1))
@pytest.mark.parametrize("course", sampled(CONVENTIONS, 2))
@pytest.mark.parametrize("id", RANDOM)
def test_every_draw_is_well_within_the_tolerance(id, course, seed):
    assert accepts_other_draws(OracleTask(catalogue.load(id), CONVENTIONS[course], seed), 3)


@pytest.mark.parametrize(
    ("id", "fixed"),
    [
        ("ridge_sgd", {"lam": 0.0, "from_zeros": True}),
        ("ridge_sgd", {"lam": 0.3}),
        ("ridge_sgd", {"steps": 40}),
        ("ridge_sgd", {"lr": 0.01}),
        ("softmax_sgd", {"batch_size": 100, "from_zeros": True}),
        ("softmax_sgd", {"steps": 1}),
        ("logistic_minibatch", {"from_zeros": True}),
        ("logistic_minibatch", {"epochs": 5, "batch_size": 4}),
    ],
)
def test_an_assignment_may_fix_an_input(id, fixed):
    task = OracleTask(catalogue.load(id), PRESETS["epfl"], interface=Interface(fixed=fixed))
    assert accepts_other_draws(task, 1)


def test_the_loss_must_be_that_of_the_returned_weights():
    task = OracleTask(catalogue.load("ridge_sgd"), PRESETS["ng"])
    mixed = [
        farthest(task, case, expected, (case.result[0], case.but(rng=Rng(0)).result[1]))
        for case, expected in zip(task.cases, task.expected)
    ]
    assert np.mean(np.greater(mixed, 1)) > 0.25


def test_the_loss_of_a_second_run_loses_its_share(mark):
    source = """
        def descend(w, X, y, lam, lr, steps):
            for i in np.random.randint(len(y), size=steps):
                w = w - lr * (X[i] * (X[i] @ w - y[i]) + lam / len(y) * np.r_[0, w[1:]])
            return w

        def ridge_sgd(w0, X, y, lam, lr, steps):
            w, again = (descend(w0, X, y, lam, lr, steps) for _ in range(2))
            return w, np.mean((X @ {} - y) ** 2) / 2
    """
    scores = [mark(source.format(at), "ridge_sgd")["ridge_sgd"].score for at in ("w", "again")]
    assert scores == pytest.approx([5, 10 / 3], abs=1e-3)
