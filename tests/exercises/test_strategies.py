import numpy as np
import pytest
from hypothesis import find, given, settings
from hypothesis import strategies as st

from ridgemark import reference
from ridgemark.exercises import catalogue
from ridgemark.exercises.strategies import arguments, cases
from ridgemark.graders.errors import UsageError

CODE = [id for id, topic in catalogue.topics().items() if topic != "questions"]


@pytest.mark.parametrize("id", CODE)
@settings(max_examples=3)
@given(st.data())
def test_every_exercises_arguments_are_ready_for_its_oracle(id, data):
    exercise, drawn = catalogue.load(id), data.draw(arguments(id))
    assert tuple(drawn) == exercise.arguments
    assert exercise.oracle(*drawn.values()) is not None


@given(cases("ridge", "caltech", lam=2.0))
def test_a_case_follows_the_convention_and_the_fixed_inputs(case):
    assert case.lam == 2
    expected = np.linalg.solve(case.X.T @ case.X + 2 * np.eye(case.X.shape[1]), case.X.T @ case.y)
    np.testing.assert_allclose(case.result, expected, atol=1e-8)


def test_a_counterexample_shrinks_to_whole_numbers():
    def differs(case):
        return not np.allclose(reference.ridge(case.X, case.y, 2 * case.lam), case.result)

    case = find(cases("ridge"), differs, settings=settings())
    assert case.X.size <= 12 and not (case.X % 1).any()


def test_a_question_has_no_strategy():
    with pytest.raises(UsageError, match="is a question"):
        cases("q_soft_threshold")
