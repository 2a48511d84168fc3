"""Which cases a value is wrong on, given only its distances and the cases' slack."""

from math import inf

import pytest

from ridgemark.graders.exercise import Case
from ridgemark.graders.scoring.tolerance import wrong_cases


@pytest.mark.parametrize(
    ("slack", "distances", "wrong"),
    [
        pytest.param(None, [1] * 9 + [1.1], [9], id="no slack"),
        pytest.param(500, [0] * 7 + [400] * 3, [], id="an optimizer on hard cases"),
        pytest.param(500, [0] * 4 + [60] * 6, [4, 5, 6, 7, 8, 9], id="a formula that is off"),
        pytest.param(500, [0.5] * 4 + [60] * 6, [], id="a rough optimizer"),
        pytest.param(500, [0.5] * 4 + [90] * 6, [4, 5, 6, 7, 8, 9], id="too rough a one"),
        pytest.param(500, [5] * 9 + [3000], [], id="one stall in ten"),
        pytest.param(500, [5] * 8 + [3000] * 2, [8, 9], id="two stalls in ten"),
        pytest.param(500, [5] * 9 + [20_000], [9], id="further than a stall"),
        pytest.param(500, [0] * 9 + [3000], [9], id="an exact solver never stalls"),
        pytest.param(500, [inf] * 6 + [0, 0, 0, 90], [0, 1, 2, 3, 4, 5], id="crashes"),
        pytest.param(500, [inf, inf], [0, 1], id="nothing but crashes"),
    ],
)
def test_the_wrong_cases_follow_from_the_distances(slack, distances, wrong):
    case = Case(None, {"slack": slack} if slack else {})
    assert wrong_cases(distances, [case] * len(distances)) == wrong
