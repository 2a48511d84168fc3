"""Expectations that leave a choice accept each right value, and survive a practice file."""

from math import inf

import numpy as np
import pytest

from ridgemark.graders.choice_expectations import CloseFrom, OneOf
from ridgemark.graders.tasks.frozen_values import pack, unpack

PAIRS = OneOf(np.array([[1.0, 2.0], [3.0, 5.0]]))


@pytest.mark.parametrize("expectation", [PAIRS, unpack(pack(PAIRS))])
def test_any_option_is_right_but_no_mixture_of_them(expectation):
    assert expectation.distance([1, 2]) == expectation.distance([[3], [5]]) == 0
    assert expectation.distance([1, 5]) > 1 and expectation.distance([2, 1]) > 1


@pytest.mark.parametrize("value", [None, "text", [1, 2, 3], [1, np.nan], 1.0])
def test_a_value_of_another_form_is_infinitely_far_and_says_why(value):
    assert PAIRS.distance(value) == inf and PAIRS.complaint(value)


def test_unordered_entries_may_change_places():
    assert PAIRS._replace(unordered=True).distance([5, 3]) == 0


def test_a_wrong_implementation_keeps_its_own_choice():
    doubled = OneOf(2 * PAIRS.options).example()
    assert PAIRS.like(doubled).distance([6, 10]) == 0
    assert PAIRS.like(doubled + 1).distance([6, 10]) > 1


def test_a_value_that_follows_another_takes_the_same_option():
    expected = {"w": PAIRS, "loss": OneOf(np.array([7.0, 8.0]), follows="w")}
    narrowed = expected["loss"].beside(expected, {"w": [3, 5]})
    assert narrowed.distance(8) == 0 and narrowed.distance(7) > 1
    assert expected["loss"].beside(expected, {"w": [0, 0]}).distance(7) == 0


def test_the_first_entries_are_free_but_must_be_there():
    expectation = unpack(pack(CloseFrom(np.array([0.0, 0.0, 3.0, 4.0]), 2)))
    assert expectation.distance([np.nan, 9, 3, 4]) == 0
    assert expectation.distance([0, 0, 4, 3]) > 1 and expectation.distance([3, 4]) == inf
