"""A slightly wrong formula fails under an exact solver, and a right one passes under any."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from sampling import sampled
from solvers import FITTING, OPTIMIZERS, UNPENALIZED, distances, solved_with, with_lambda_times

from ridgemark.exercises import catalogue
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.scoring.tolerance import wrong_cases
from ridgemark.reference import PRESETS

SWEEPING = ("lasso_cd", "elastic_net", "lasso_path")
LOGISTIC = ("logistic_optimum", "logistic_map", "one_vs_all_fit")
# On some problems these end far from the minimum, or pick another model than the best.
UNRELIABLE = {
    *product((*FITTING, *UNPENALIZED), ("Nelder-Mead", "Powell")),
    *product(("select_lambda", "select_order", "nested_cv"), ("TNC",)),
}
RELIABLE = [
    pytest.param(id, name, id=f"{id}-{name}")
    for id, name in product((*FITTING, *UNPENALIZED), OPTIMIZERS)
    if (id, name) not in UNRELIABLE
]
seeds = pytest.mark.parametrize("seed", sampled(range(20), 1))


def tasks(id, seed):
    return [OracleTask(catalogue.load(id), course, seed) for course in PRESETS.values()]


def passes(task, returned):
    return not any(wrong_cases(found, task.cases) for found in distances(task, returned).values())


def passes_with(solver, task):
    return passes(task, partial(solved_with, solver, task.exercise))


@seeds
@pytest.mark.parametrize("id", FITTING)
def test_lambda_off_by_half_a_percent_fails_a_ridge_fit(id, seed):
    for task in tasks(id, seed):
        verdicts = [passes_with(with_lambda_times(f), task) for f in (0.995, 1, 1.005)]
        assert verdicts == [False, True, False]


@seeds
@pytest.mark.parametrize("id", [*SWEEPING, *LOGISTIC, "hat_loocv", "soft_order_fit"])
def test_lambda_off_by_one_percent_fails_any_other_fit(id, seed):
    def returned(factor, case):
        if id == "soft_order_fit":
            return case.result[0], factor * case.result[1]
        if id == "logistic_map":
            return case.but(tau=case.tau / factor**0.5).result[0], case.result[1]
        if id == "lasso_path":
            return case.but(lams=[factor * lam for lam in case.lams]).result
        return case.but(lam=factor * case.lam).result

    for task in tasks(id, seed):
        assert [passes(task, partial(returned, f)) for f in (0.99, 1, 1.01)] == [False, True, False]


@pytest.mark.parametrize(("id", "name"), sampled(RELIABLE, 12))
def test_an_optimizer_passes_with_its_defaults(id, name):
    for course, seed in ("ng", 0), ("epfl", 1):
        assert passes_with(OPTIMIZERS[name], OracleTask(catalogue.load(id), PRESETS[course], seed))


@seeds
@pytest.mark.parametrize("id", SWEEPING)
def test_updating_all_weights_at_once_never_settles_on_some_case(id, seed):
    def settles(expectation):
        last = getattr(expectation, "rows", [expectation])[-1]
        with np.errstate(all="ignore"):
            sweeps = zip(range(100), last.approach(stale=True))
            return any(last.distance(w) <= 1000 for _, w in sweeps)

    for task in tasks(id, seed):
        assert not all(settles(*expected.values()) for expected in task.expected)


def test_the_grader_holds_a_file_to_its_values_alone(mark):
    source = """
        def ridge(X, y, lam):
            minimize = np.diag(np.arange(X.shape[1]) > 0)
            return np.linalg.solve(X.T @ X + {} * lam * minimize, X.T @ y)
    """
    assert [mark(source.format(f), "ridge")["ridge"].score for f in (1, 1.005)] == [5, 0]
