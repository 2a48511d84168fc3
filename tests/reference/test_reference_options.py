"""Each value of an option means what its sheet says. Records store them, so none may change."""

import numpy as np
import pytest

from ridgemark import reference
from ridgemark.reference import Convention
from ridgemark.reference.validation import average_of_folds, chosen_lambda


def under(**options):
    return Convention().with_options(**options)


@pytest.mark.parametrize(
    ("schedule", "second"),
    [("constant", 1), ("inverse_time", 1 / 1.1), ("inverse_root", 0.5**0.5), ("exponential", 0.99)],
)
def test_schedules(schedule, second):
    # J is w²/2, so a step of size η multiplies w by 1 − η.
    for descend in (reference.ridge_gd, reference.lasso_ista):
        w = descend([1.0], [[1.0]], np.zeros(1), 0, 0.5, 2, convention=under(schedule=schedule))
        assert w == pytest.approx([0.5 * (1 - 0.5 * second)])


@pytest.mark.parametrize(("error", "value"), [("mse", 25), ("half_mse", 12.5), ("rmse", 5)])
def test_errors(error, value):
    assert reference.squared_error([0], [[1], [1]], [1, 7], convention=under(error=error)) == value


@pytest.mark.parametrize(("average", "value"), [("mean", 4), ("by_size", 3.25), ("median", 2)])
def test_fold_averages(average, value):
    assert average_of_folds([1, 2, 9], [[0, 1], [2], [3]], under(fold_average=average)) == value


@pytest.mark.parametrize(
    ("rule", "index"), [("least", 2), ("within_10_percent", 0), ("within_25_percent", 3)]
)
def test_selection(rule, index):
    assert chosen_lambda([1.05, 2, 1, 1.2], [2, 9, 1, 5], under(selection=rule)) == index


@pytest.mark.parametrize(
    ("layout", "folds"),
    [
        ("larger_first", [[0, 1], [2, 3], [4], [5]]),
        ("larger_last", [[0], [1], [2, 3], [4, 5]]),
        ("rounded_down", [[0], [1, 2], [3], [4, 5]]),
        ("in_turn", [[0, 4], [1, 5], [2], [3]]),
    ],
)
def test_fold_layouts(layout, folds):
    found = reference.kfold_indices(6, 4, convention=under(fold_layout=layout))
    assert [fold.tolist() for fold in found] == folds


@pytest.mark.parametrize(("end", "held"), [("first", slice(2)), ("last", slice(5, 7))])
def test_holdouts(end, held):
    _, val = reference.holdout_split(7, 2, np.random.default_rng(1), convention=under(holdout=end))
    assert val.tolist() == np.random.default_rng(1).permutation(7)[held].tolist()


@pytest.mark.parametrize(("threshold", "ones"), [("0.3", 4), ("0.4", 3), ("0.5", 2), ("0.7", 1)])
def test_thresholds(threshold, ones):
    p = np.array([[0.25], [0.35], [0.45], [0.6], [0.75]])
    course = under(threshold=threshold)
    assert reference.logistic_labels([1], np.log(p / (1 - p)), convention=course).sum() == ones


@pytest.mark.parametrize(
    ("distance", "row"), [("manhattan", 0), ("euclidean", 1), ("chebyshev", 2)]
)
def test_distances(distance, row):
    X, course = [[10, 0], [8.5, 3], [7, 7]], under(distance=distance)
    assert reference.knn_classify(X, [0, 1, 2], [[0, 0]], 1, convention=course) == [row]


@pytest.mark.parametrize(("rule", "winner"), [("lowest", 0), ("nearest", 1), ("highest", 2)])
def test_vote_ties(rule, winner):
    X, course = [[2], [1], [3]], under(vote_ties=rule)
    assert reference.knn_classify(X, [0, 1, 2], [[0]], 3, convention=course) == [winner]


def test_falling_powers():
    assert reference.poly_features([2], 3, convention=under(powers="falling")).tolist() == [
        [8, 4, 2]
    ]


def test_a_path_from_the_smallest_lambda():
    course = under(path_start="smallest")._replace(bias_penalized=True)
    path = reference.lasso_path([[1.0]], np.array([3.0]), [2, 1], 1e-9, convention=course)
    assert path.tolist() == [[2], [1]]


def test_an_unknown_value_is_refused_by_name():
    with pytest.raises(ValueError, match="error='mae' is not one of 'mse', 'half_mse', 'rmse'"):
        under(error="mae")
