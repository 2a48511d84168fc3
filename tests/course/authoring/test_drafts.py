from random import Random

import numpy as np
import pytest

from ridgemark.course.authoring import drafts
from ridgemark.course.authoring.draft_generator import generator_source
from ridgemark.graders.draw import Draw


def forever(x):
    while True:
        x = x + 1


@pytest.mark.parametrize(
    ("oracle", "said"),
    [
        (lambda x: x.argmax(), "changes with rounding"),
        (lambda x: np.log(-x), "not finite"),
        (lambda x: x[5], "IndexError"),
        (forever, "too long"),
    ],
)
def test_unfair_inputs_are_recognized(oracle, said):
    assert said in drafts.unsteadiness(oracle, {"x": np.array([0.5, 0.5])})
    assert drafts.unsteadiness(lambda x: x.argmax(), {"x": np.array([0.5, 0.6])}) == ""


def test_a_drafted_generator_keeps_what_the_recorded_values_share():
    random = np.random.default_rng(0)
    X = np.c_[np.ones(200), random.normal(size=(200, 29))]
    recorded = {"X": [X], "y": [np.arange(200) % 7], "W": [random.normal(size=(30, 7))]}
    scope = {**vars(drafts)}
    exec(generator_source(recorded, (), "all", True), scope)
    stream = Random(0)
    cases = [scope["inputs"](Draw(stream.randrange, stream, None, {}, False)) for _ in range(20)]
    for X, y, W in (case.values() for case in cases):
        assert len(y) == len(X) < 20 and len(W) == X.shape[1]
        assert (X[:, 0] == 1).all()
        assert set(y) == set(range(W.shape[1]))
    assert len({case["W"].shape for case in cases}) > 3
