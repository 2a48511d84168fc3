"""What leaves a submission's features as they are, and what changes them."""

import pytest

PLAIN = """\
import numpy as np
def residual(X, y, w):
    return y - X @ w
def cost(X, y, w, lam):
    e = residual(X, y, w)
    penalty = lam * np.linalg.norm(w) ** 2
    return np.sum(e ** 2) / (2 * len(y)) + penalty
"""
SAME = {
    "names and comments": '''\
import numpy
def cost(A, b, theta, alpha):
    """The cost."""
    r = errors(A, b, theta)  # First the errors.
    p = alpha * numpy.linalg.norm(theta) ** 2
    return numpy.sum(r ** 2) / (2 * len(b)) + p
def errors(data, labels, weights):
    return labels - data @ weights
''',
    "order, temporaries and constants": """\
from numpy import sum
from numpy.linalg import norm
TWO = 2.0
def residual(X, y, w):
    guess = X @ w
    return y - guess
def cost(X, y, w, lam):
    n, length = len(y), norm(w)
    total: float = sum(residual(X, y, w) ** (1 + 1))
    total /= n * TWO
    print("so far", total)
    total += length ** 2 * lam
    return total
""",
    "unused code": PLAIN + "def plot(xs):\n    return [np.cos(x) + x for x in xs]\nplot([1])\n",
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_disguise_changes_no_feature(work, text):
    features = work("a", PLAIN).code.features()
    assert len(features) > 15
    assert work("b", text).code.features() == features


def test_an_edit_changes_only_the_features_near_it(work):
    before = work("a", PLAIN).code.features()
    after = work("b", PLAIN.replace("lam * np", "lam / np")).code.features()
    assert len(before) / 2 < len(before & after) < len(before)


def test_renamed_members_change_no_feature(work):
    text = """\
class Model:
    def fit(self, X, y):
        self.{0} = self.{1}(X.T @ X) @ X.T @ y
        with open("log") as {2}:
            {2}.write(str([{2} * 2 for {2} in self.{0}]))
    def {1}(self, A):
        return A ** -1
"""
    first, second = (
        work("a", text.format(*names), ["Model"]).code.features()
        for names in (("w", "invert", "f"), ("coef", "flip", "out"))
    )
    assert first and first == second
