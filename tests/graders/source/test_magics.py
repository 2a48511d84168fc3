"""A notebook leaves the same values behind for us as it does in real IPython."""

import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

transformers = pytest.importorskip("IPython.core.inputtransformer2")

START = "import os\nimport numpy as np\na, b, log = 1, 2, []\ndef f(): return 0"
STATE = "(a, b, log, f(), os.environ.get('COURSE'))"
# Right only if the notebook has left the values behind that IPython found.
PROBE = "def sigmoid(z):\n    assert repr({0}) == {1!r}, {0}\n    return 1 / (1 + np.exp(-z))"
SIBLINGS = {
    "my helper-1.py": "b = 50\n_k = 3\ndef f(): return b + _k\nif __name__ == '__main__': a = 60",
    "parts/step.py": "a = a + 100",
    "parts/other.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "code", "source": "%time b = a + 9", "metadata": {}, "id": "c"}
                | {"outputs": [], "execution_count": None}
            ],
            "metadata": {},
            "nbformat": 4,
            "nbformat_minor": 5,
        }
    ),
}

numbers = st.integers(1, 9)
names = st.sampled_from("ab")


def forms(patterns, *parts):
    return st.builds(lambda form, *values: form.format(*values), st.sampled_from(patterns), *parts)


expressions = forms(["{0}", "a + {0}", "b % {0}", "int(a != {0})", "(a\\\n % {0})"], numbers)
simple = forms(["{0} = {1}", "log.append({1})", "{0} = {1}  # why?"], names, expressions)
noise = st.sampled_from(
    [
        "%xmode Plain",
        "%config InteractiveShell.cache_size = \\\n  500",
        "%who_ls",
        "len?",
        "?len",
        "c = %pwd",
        "c = (7\n% 4)",
        "log.append('''\n%time a = 0\n!x\nb = !y\n''')",
        "log.append('a = %time 1')",
    ]
)
line_magics = st.one_of(
    forms(["%time {0}", "%time  {0}", "%prun -q {0}", "%prun -q -l 3 {0}"], simple),
    forms(["{0} = %time {1}", "{0}=%time {1}", "a, b = %time {1}, 4"], names, expressions),
    forms(["%timeit -n{0} -r 2 log.append(a)", "%timeit -q -r1 -n {0} a = 77"], numbers),
    forms(["%env COURSE={0}", "%env COURSE {0}", "%set_env COURSE = x {0}"], numbers),
    forms(["/log.append {0}", ",log.append {0}", ";log.append {0} x"], numbers),
    forms(["get_ipython().run_line_magic('time', 'b = {0}')"], numbers),
    st.sampled_from(['%run "my helper-1.py"', "%run -n 'my helper-1' x", "%run -i parts/step"]),
    st.just("%run ./parts/other.ipynb"),
)
lines = st.one_of(simple, noise, line_magics)
blocks = st.one_of(
    lines,
    forms(["for i in range(2):\n    {0}", "if a % 2:\n    {0}\nelse:\n    %who_ls"], lines),
    forms(["def f():\n    {0}\n    c = %time {1}\n    return c"], st.just("%who_ls"), numbers),
    forms(["def f():\n    c = 5\n    %time c = {0}\n    return c"], numbers),
)
bodies = st.lists(blocks, min_size=1, max_size=3).map("\n".join)
plain = st.lists(simple.filter(lambda s: "\n" not in s), min_size=1, max_size=2).map("\n".join)
cells = st.one_of(
    bodies,
    forms(
        ["%%time\n{0}", "\n%%capture out\n{0}", "%%prun -q\n{0}", "%%capture\n%%time\n{0}"], bodies
    ),
    forms(["%%timeit -n1 -r2 a = 5\nb = {0}\nlog.append(a + b)\ndef f(): return -1"], numbers),
    forms(["%%html\na = {0}", "time a = {0}", "In [3]: b = {0}"], numbers),
    forms([">>> def f():\n...     return {0}", "In [1]: if a:\n   ...:     b = {0}"], numbers),
    forms(["{0}", "%%time\n{0}"], plain.map(lambda text: indent(text, "  "))),
).map(lambda cell: [cell])
writing = st.builds(
    lambda first, n, again, use: [f"{first}\nb = {n}", f"{again}\ndef f(): return b + {n}", use],
    st.sampled_from(["%%writefile m.py", "%%file ./m.py", "%%writefile 'm.py'"]),
    numbers,
    st.sampled_from(["%%writefile -a m.py", "%%writefile m.py --append"]),
    st.sampled_from(["%run m", "%run -i m.py", "from m import f", "import m\na = m.b", "run m.py"]),
)
notebooks = st.lists(st.one_of(cells, cells, writing), min_size=1, max_size=4).map(
    lambda groups: [START, *(cell for group in groups for cell in group)]
)


@pytest.fixture(scope="module")
def ipython(tmp_path_factory):
    """Gives what IPython makes of some cells, and a folder with the same files for us."""
    command = [sys.executable, Path(__file__).with_name("ipython_runner.py")]
    home = {**os.environ, "IPYTHONDIR": str(tmp_path_factory.mktemp("ipython"))}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}

    def folder():
        path = tmp_path_factory.mktemp("work")
        (path / "parts").mkdir()
        for name, text in SIBLINGS.items():
            (path / name).write_text(text)
        return path

    def run(cells):
        print(json.dumps([str(folder()), cells, STATE]), file=process.stdin, flush=True)
        state, errors = json.loads(process.stdout.readline())
        assert not errors
        return [*cells, PROBE.format(STATE, state)], folder()

    with subprocess.Popen(command, env=home, text=True, **pipes) as process:
        yield run


def save(path, cells):
    path.write_text(json.dumps({"cells": [{"cell_type": "code", "source": c} for c in cells]}))
    return path


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(notebooks, st.booleans())
def test_the_values_are_those_that_ipython_gives(ipython, mark, cells, exported):
    cells, folder = ipython(cells)
    path = save(folder / "work.ipynb", cells)
    # nbconvert's exporter writes each cell as this transformer gives it. It knows no automagic.
    if exported and not any(cell.startswith(("run ", "time ")) for cell in cells):
        path = folder / "work.py"
        path.write_text("\n".join(map(transformers.TransformerManager().transform_cell, cells)))
    result = mark(path, "sigmoid")["sigmoid"]
    assert result.status == "passed", result.message


@pytest.mark.parametrize(
    "cells",
    [
        ["import asyncio\nasync def g(): return 8", "a = await g()\nawait asyncio.sleep(0)"],
        ["name = 'step'", "%run -i parts/{name}.py", "%run -i parts/$name"],
        ["for i in range(2):\n    %run -i parts/step\n    %run parts/other.ipynb"],
        ["%cd -q parts", "%run -i step.py"],
        ["%%writefile v.txt\n4", "a = int(np.loadtxt('v.txt'))"],
        ["%%writefile m.py\nv = 3", "import m", "%%writefile m.py\nv = 40", "a = m.v"],
        ["%%writefile parts/m.py\nv = 3", "from parts.m import v as a"],
        ["%run 'my helper-1.py'", "b = 0\na = _k"],
        ["%env COURSE=7", "a = %env COURSE"],
        ["if 'colab' not in str(get_ipython()):\n    a = 5"],
        ["c = !exit 0", "a = len(c)"],
        ["%pylab agg", "a = int(det(eye(2) * 3).round())\nlog, f = [], int"],
    ],
    ids=lambda cells: cells[0][:20],
)
def test_chosen_notebooks_give_what_ipython_gives(ipython, mark, cells):
    cells, folder = ipython([START, *cells])
    result = mark(save(folder / "work.ipynb", cells), "sigmoid")["sigmoid"]
    assert result.status == "passed", result.message


def test_the_probe_fails_on_other_values(ipython, mark):
    cells, folder = ipython([START, "%time a = 3"])
    cells[1] = "%time a = 4"
    assert mark(save(folder / "work.ipynb", cells), "sigmoid")["sigmoid"].score == 0
