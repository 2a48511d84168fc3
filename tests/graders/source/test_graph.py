"""Leaving statements out never changes a verdict, and still saves the time that it should."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ridgemark.course import grade
from ridgemark.graders.source.graph import Graph
from ridgemark.graders.source.submission import open_submission

START = "import numpy as np\nimport os, math, random, functools\nimport helper\n"
SIBLING = "K = 1\nT = {'k': 1}\ndef put(v):\n    global K\n    K = v\ndef get():\n    return K\n"
# For each kind of state: how it is made, how it is read, and ways to change it to {n}.
STATES = [
    ("K = 1", "K", ["K = {n}", "K += {n}", "globals()['K'] = {n}", "exec('K = {n}')",
        "def put():\n    global K\n    K = {n}\nput()", "for K in range({n}): pass",
        "[K := {n} for _ in 'a']", "if K:\n    K = {n}", "from helper import *",
        "def put():\n    global K\n    K = {n}\nrun = lambda: put()\nrun()"]),
    ("T = {'k': 1}", "T['k']", ["U = T\nU['k'] = {n}", "done = T.update(k={n})",
        "def fill(t):\n    t['k'] = {n}\nfill(T)", "box = []\nbox.append(T)\nbox[0]['k'] = {n}",
        "put = T.__setitem__\nput('k', {n})", "def get():\n    return T\nget()['k'] = {n}",
        "def f(x=T.update(k={n})): pass", "class C:\n    T['k'] = {n}",
        "def mark(f):\n    T['k'] = {n}\n@mark\ndef g(): pass"]),
    ("M = np.ones(2)", "M[0]", ["np.add(0, {n}, out=M)", "V = M[:1]\nV *= {n}",
        "np.put(M, 0, {n})", "(A, B) = M, 0\nA += {n}"]),
    ("np.K = 1", "np.K", ["import numpy\nnumpy.K = {n}", "m = np\nm.K = {n}",
        "def patch(m):\n    m.K = {n}\npatch(np)", "setattr(np, 'K', {n})"]),
    ("class C:\n    k = 1", "C.k", ["C.k = {n}", "D = C\nD.k = {n}", "type(C()).k = {n}"]),
    ("def log(v=None, seen=[1]):\n    seen += [v] if v else []\n    return seen[-1]", "log()",
        ["log({n})", "other = log\nother({n})"]),
    ("", "int(os.environ.get('K', 1))", ["os.environ.setdefault('K', '{n}')",
        "from os import environ as e\ne['K'] = '{n}'"]),
    ("np.random.seed(1)", "R", ["np.random.seed({n})", "np.random.rand({n})",
        "R = np.random.randint(99)", "from numpy.random import rand as draw\ndraw({n})"]),
    ("random.seed(1)", "S", ["random.seed({n})", "random.random()", "S = random.randrange(99)"]),
    ("from math import gcd as pow", "pow(4, 2)", ["from math import *", "from operator import *"]),
    ("@functools.singledispatch\ndef g(x):\n    return 1", "g(0)",
        ["@g.register(int)\ndef _(x):\n    return {n}"]),
    ("", "helper.get() + helper.T['k']", ["helper.put({n})", "helper.K = {n}",
        "from helper import T as W\nW['k'] = {n}", "from helper import put as p\np({n})"]),
    ("open('k.txt', 'w').write('1')", "int(open('k.txt').read())",
        ["open('k.txt', 'w').write('{n}')", "np.savetxt('k.txt', [{n}], '%d')"]),
    ("", "abs(-1)", ["import builtins\nbuiltins.abs = lambda x: {n}", "abs = lambda x: {n}"]),
    ("", "len(np.geterr()['over'])", ["np.seterr(over='ignore')"]),
]  # fmt: skip


@st.composite
def modules(draw):
    chosen = draw(st.lists(st.sampled_from(STATES), min_size=1, max_size=3, unique_by=str))
    changes = st.sampled_from([change for _, _, listed in chosen for change in listed])
    lines = [
        c.replace("{n}", str(draw(st.integers(2, 5))))
        for c in draw(st.lists(changes, min_size=1, max_size=6))
    ]
    read = draw(st.sampled_from(chosen))[1]
    lines.insert(draw(st.integers(0, len(lines))), f"def probe():\n    return float({read})")
    return "\n".join([START, "R = S = 0", *(made for made, _, _ in chosen), *lines, ""])


def agrees_with_python(folder, source):
    (folder / "helper.py").write_text(SIBLING)
    (folder / "plain.py").write_text(source)
    command = [sys.executable, "-B", "-c", "import plain; print(plain.probe())"]
    plain = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    (folder / "k.txt").unlink(missing_ok=True)
    if plain.returncode:
        return True
    right = f"def sigmoid(z):\n    return (probe() == {plain.stdout.strip()}) / (1 + np.exp(-z))"
    (folder / "submit.py").write_text(source + right)
    return grade(folder / "submit.py").score == 5


@settings(max_examples=40)
@given(modules())
def test_the_verdict_is_that_of_plain_execution(tmp_path_factory, source):
    assert agrees_with_python(tmp_path_factory.mktemp("module"), source)


@pytest.mark.slow
@settings(max_examples=600)
@given(modules())
def test_the_verdict_is_that_of_plain_execution_at_length(tmp_path_factory, source):
    assert agrees_with_python(tmp_path_factory.mktemp("module"), source)


def test_a_function_of_definitions_and_constants_runs_nothing_else(tmp_path):
    (tmp_path / "submit.py").write_text(
        "import numpy as np\nimport matplotlib.pyplot as plt\nHALF = 1 / 2\n"
        "def sigmoid(z):\n    return HALF + HALF * np.tanh(HALF * z)\n"
        "np.random.seed(1)\nX = np.loadtxt('big.csv')\nplt.rcParams['font.size'] = 9\n"
        "while True:\n    X[0] = sigmoid(X[0])\n"
    )
    (needed,) = Graph(open_submission(tmp_path / "submit.py")).needed(["sigmoid"]).values()
    assert [statement.line for statement in needed] == [1, 3, 4]


def test_a_main_block_that_cannot_matter_is_not_run_for_a_wrong_function(mark):
    source = """
        def same(f):
            return f
        @same
        def sigmoid(z):
            return z
        @same
        def main():
            while True:
                pass
        if __name__ == "__main__":
            main()
    """
    assert mark(source, "sigmoid")["sigmoid"].status == "failed" and not mark.report.notes


def test_a_seeded_answer_is_the_one_that_python_gives(tmp_path, launcher):
    from ridgemark.graders.calling.runner import Rules, Runner, Setup

    path = tmp_path / "submit.py"
    path.write_text("import numpy as np\nnp.random.seed(7)\nanswer = np.random.rand()")
    runner = Runner(Graph(open_submission(path)), ["answer"], launcher, Rules())
    try:
        assert runner.read(Setup(), "answer").value == pytest.approx(0.07630828937395717)
    finally:
        runner.close()
