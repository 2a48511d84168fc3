"""Short solutions, put together from the choices that honest students make."""

import random

import pytest

from ridgemark.course.similarity.fingerprint import fingerprint, script_statements
from ridgemark.course.similarity.pairs import Work

PRODUCTS = ("({} @ {})", "{}.dot({})", "np.dot({}, {})", "np.matmul({}, {})")
TRANSPOSES = ("X.T", "np.transpose(X)", "X.transpose()")
ROWS = ("len(y)", "X.shape[0]", "y.shape[0]", "y.size", "len(X)")
COLUMNS = ("X.shape[1]", "len(X[0])", "np.shape(X)[1]")
IDENTITIES = ("np.eye({})", "np.identity({})", "np.diag(np.ones({}))")
SQUARES = ("np.sum({0} ** 2)", "{0}.dot({0})", "({0} ** 2).sum()", "np.sum(np.square({0}))")
HALVES = ("{} / (2 * {})", "0.5 * {} / {}", "1 / (2 * {1}) * {0}", "{} / {} / 2")


def short_solution(seed):
    rng = random.Random(seed)

    def choose(options):
        return rng.choices(options, [2**-rank for rank in range(len(options))])[0]

    product, transposed, rows = choose(PRODUCTS).format, choose(TRANSPOSES), choose(ROWS)
    solve = choose(("np.linalg.solve(A, b)", product("np.linalg.inv(A)", "b")))
    return (
        f"# Student {seed}\nimport numpy as np\n\n\ndef ridge(X, y, lam):\n"
        f"    A = {product(transposed, 'X')} + lam * {choose(IDENTITIES).format(choose(COLUMNS))}\n"
        f"    b = {product(transposed, 'y')}\n    return {solve}\n\n\n"
        f"def cost(X, y, w):\n    e = {choose(('y - {}', '{} - y')).format(product('X', 'w'))}\n"
        f"    return {choose(HALVES).format(choose(SQUARES).format('e'), rows)}\n"
    )


@pytest.fixture
def work():
    def make(id, text, answers=("ridge", "cost"), given=(), **facts):
        return Work(id, fingerprint(script_statements(text, "submit.py"), answers, given), **facts)

    return make


@pytest.fixture
def honest(work):
    def make(size, seed=0):
        return [work(f"s{n:03}", short_solution(1000 * seed + n)) for n in range(size)]

    return make


@pytest.fixture
def short_text():
    return short_solution
