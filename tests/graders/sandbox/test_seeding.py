"""The student's own seed gives Python's values, and without one the values are still fixed."""

import pickle
import random

import numpy as np
import pytest

from ridgemark.graders.calling.runner import Rules, Runner, Setup
from ridgemark.graders.source.graph import Graph
from ridgemark.graders.source.submission import open_submission

NO_ARGUMENTS = pickle.dumps([])


@pytest.fixture
def draws(tmp_path, launcher):
    """Load a file, and return its `answer` and what two requests for `draw()` give."""

    def run(top, expression):
        text = f"import random, numpy as np\n{top}\ndef draw(): return {expression}\n"
        (tmp_path / "submit.py").write_text(text)
        graph = Graph(open_submission(tmp_path / "submit.py"))
        runner, setup = Runner(graph, ["answer", "draw"], launcher, Rules()), Setup()
        try:
            calls = [runner.call(setup, "draw", [NO_ARGUMENTS]).replies[0].value for _ in range(2)]
            return runner.read(setup, "answer").value, *calls
        finally:
            runner.close()

    return run


def test_a_seed_at_the_top_level_holds(draws):
    first, second = np.random.RandomState(7).rand(2)
    top = "np.random.seed(7)\nanswer = np.random.rand()"
    assert draws(top, "np.random.rand()") == (first, second, second)
    assert draws("random.seed(3)\nanswer = random.random()", "0")[0] == random.Random(3).random()


@pytest.mark.parametrize(
    "expression",
    ["np.random.rand()", "np.random.default_rng().random()", "random.Random().random()",
     "random.seed() or random.random()", "np.random.seed() or np.random.rand()"],
)  # fmt: skip
def test_without_a_seed_every_run_and_request_is_alike(draws, expression):
    _, first, second = draws("answer = 0", expression)
    assert 0 < first == second == draws("answer = 0", expression)[1]


def test_a_seed_at_top_level_holds_for_a_function_that_draws(draws):
    assert draws("random.seed(3)", "random.random()")[1] == random.Random(3).random()
