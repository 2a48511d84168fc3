"""The presets take files in the form that their courses hand out."""

from textwrap import dedent

import pytest

from ridgemark.course import grade
from ridgemark.course.assignment.assignment import load_assignment
from ridgemark.course.sheets import adapted_problems, solutions
from ridgemark.course.variants.plan import Planner
from ridgemark.course.variants.variants import variant_of


@pytest.fixture
def scores(tmp_path):
    def run(preset, files):
        for name, source in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"import numpy as np\n{dedent(source)}", encoding="utf-8")
        return {result.id: result.score for result in grade(tmp_path, assignment=preset).exercises}

    return run


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["cs231n", "dlai", "gatech", "uw446"])
def test_the_key_earns_all_and_the_starter_nothing(scores, preset):
    assignment = load_assignment(preset)
    variant = variant_of(assignment, None)
    tasks = Planner(assignment, official=False).plan(variant).tasks
    key = solutions.solution_file(tasks, variant.convention, assignment.load)
    assert scores(preset, {"submit.py": key}) == {t.spec.id: t.spec.points for t in tasks}
    starter = "\n".join(adapted_problems.starter(task, tasks) for task in tasks)
    assert scores(preset, {"submit.py": starter}) == {task.spec.id: 0 for task in tasks}


def test_dlai_gives_nothing_for_the_bias_that_its_starter_supplies(scores):
    source = """
        from utils import *
        def compute_gradient(X, y, w, b, *argv):
            gap = 1 / (1 + np.exp(-X @ w - b)) - y
            return gap.mean(), gap @ X / len(y)
        def compute_gradient_reg(X, y, w, b, lambda_=1):
            db, dw = compute_gradient(X, y, w, b)
            return db, dw
    """
    ends = {"db, dw": 0, "db, dw + lambda_ * w / len(y)": 5, "0, dw + lambda_ * w / len(y)": 4}
    for end, earned in ends.items():
        found = scores("dlai", {"lab.py": source.replace("return db, dw", f"return {end}")})
        assert found == {"compute_gradient": 5, "compute_gradient_reg": earned}


def test_uw446_takes_the_edition_with_coordinate_descent(scores):
    source = """
        from utils import problem
        def precalculate_a(X):
            return 2 * (X**2).sum(axis=0)
        @problem.tag("hw2-A", start_line=4)
        def train(X, y, _lambda=0.01, convergence_delta=1e-4, start_weight=None):
            w, a = np.zeros(X.shape[1]), precalculate_a(X)
            while True:
                old, b = w.copy(), np.mean(y - X @ w)
                for k in range(len(w)):
                    c = 2 * X[:, k] @ (y - b - X @ w) + a[k] * w[k]
                    w[k] = np.sign(c) * max(abs(c) - _lambda, 0) / a[k]
                if abs(w - old).max() < convergence_delta:
                    return w, b
    """
    assert scores("uw446", {"coordinate_descent_algo.py": source}) == {"train": 5}


def test_cs231n_follows_its_relative_imports_and_subclass(scores):
    softmax = """
        from past.builtins import xrange
        def softmax_loss_vectorized(W, X, y, reg):
            rows, scores = list(xrange(len(y))), X @ W
            scores = scores - scores.max(axis=1, keepdims=True)
            logs = scores - np.log(np.exp(scores).sum(axis=1, keepdims=True))
            gaps = np.exp(logs) - np.eye(W.shape[1])[y]
            return reg * (W**2).sum() - logs[rows, y].mean(), X.T @ gaps / len(y) + 2 * reg * W
    """
    classifier = """
        from ..classifiers.softmax import *
        class LinearClassifier:
            def train(self, X, y, learning_rate=1e-3, reg=1e-5, num_iters=100, batch_size=200):
                history = []
                for _ in range(num_iters):
                    rows = np.random.choice(len(y), batch_size)
                    loss, slope = self.loss(X[rows], y[rows], reg)
                    history.append(loss)
                    self.W -= learning_rate * slope
                return history
        class Softmax(LinearClassifier):
            def loss(self, X, y, reg):
                return softmax_loss_vectorized(self.W, X, y, reg)
    """
    files = {"cs231n/classifiers/softmax.py": softmax}
    files["cs231n/classifiers/linear_classifier.py"] = classifier
    assert scores("cs231n", files) == {"softmax_loss_vectorized": 5, "LinearClassifier.train": 5}


def test_epfl_does_not_take_a_projects_helpers_for_the_labs(scores):
    stub = "def least_squares(y, tx):\n    return 0, 0\n"
    powers = "def build_poly(x, degree):\n    return x[:, None] ** np.arange(degree + 1)\n"
    files = {"implementations.py": stub, "helpers.py": powers}
    assert list(scores("epfl", files)) == ["least_squares"]
    assert scores("epfl", {"build_polynomial.py": powers})["build_poly"] == 5
