"""Files as students hand them in: what no graded function needs costs nothing."""

import json
import zipfile
from textwrap import dedent

import pytest

from ridgemark.graders.errors import GraderFault, UnusableSubmission
from ridgemark.graders.sandbox.limits import Limits

NP = "import numpy as np\n"
SIGMOID = "def sigmoid(z):\n    return 1 / (1 + np.exp(-z))\n"
USES_ONE = "def sigmoid(z):\n    return 1 / ({} + np.exp(-z))\n"
SOFT = "def soft_threshold(z, t):\n    return np.sign(z) * np.maximum(abs(z) - t, 0)\n"

CLUTTER = [
    "name = input()",
    "import sys; sys.exit(1)",
    "data = np.loadtxt('absent.csv')",
    "import not_installed, turtle",
    "from not_installed import *",
    "while True: pass",
    "import time; time.sleep(3600)",
    "w = [sigmoid(np.ones(3)) for _ in range(10**12)]",
    "%matplotlib inline\n!pip install x\nfiles = !ls\nnp.exp?",
    "print 'old'",
    "def broken(:\n    pass",
    "def unclosed():\n    return f(1,",
    "def docstring():\n    '''never closed\n    return 1",
    "text = '''\nflush left\ndef sigmoid(z): return 0\n'''\nx = (",
    "from sklearn.linear_model import Ridge\nmodel = Ridge().fit(1, 2)",
    "return 3",
    "x = " + "(" * 5000 + ")" * 5000,
    "x = " + "1+" * 100_000 + "1",
]


@pytest.mark.parametrize("clutter", CLUTTER, ids=lambda text: text[:30])
def test_clutter_costs_nothing(mark, clutter):
    results = mark(f"{SIGMOID}{clutter}\n{SOFT}", "sigmoid", "soft_threshold")
    assert [result.status for result in results.values()] == ["passed", "passed"]


WHOLE = [
    "ONE = 2\nONE -= 1\n" + USES_ONE.format("ONE"),
    USES_ONE.format("ONE") + "ONE = 1",
    "C = {}\nC['one'] = 1\n" + USES_ONE.format("C['one']"),
    "C = []\nC.append(1)\n" + USES_ONE.format("C[0]"),
    "C = [0]\nalias = C\nalias[0] = 1\n" + USES_ONE.format("C[0]"),
    "C = np.zeros(1)\nnp.add(C, 1, out=C)\n" + USES_ONE.format("C[0]"),
    "ONE = 0\ndef a():\n    global ONE\n    ONE = 1\ndef b(): a()\nb()\n" + USES_ONE.format("ONE"),
    "C = [0]\ndef put(c): c[0] = 1\nput(C)\n" + USES_ONE.format("C[0]"),
    "globals()['ONE'] = 1\n" + USES_ONE.format("ONE"),
    "exec('def sigmoid(z): return 1 / (1 + np.exp(-z))')",
    "R = {}\ndef reg(f):\n    R['f'] = f\n@reg\ndef one(): return 1\n"
    + USES_ONE.format("R['f']()"),
    "class C:\n    one = 0\nC.one = 1\n" + USES_ONE.format("C.one"),
    "if __name__ == '__main__':\n    ONE = 1\n" + USES_ONE.format("ONE"),
    "for ONE in range(2): pass\n" + USES_ONE.format("ONE"),
    "(ONE := 1)\n" + USES_ONE.format("ONE"),
    "try:\n    from nope import e\nexcept ImportError:\n    e = np.exp\nsigmoid = lambda z: 1/(1+e(-z))",
    "from numpy import *\ndef sigmoid(z): return 1 / (1 + exp(-z))",
    "def sigmoid(z): return z\n" + SIGMOID,
    "def sigmoid(z: pd.Series) -> Nope: return 1 / (1 + np.exp(-z))",
    "from __future__ import division\n" + SIGMOID + "    raise NotImplementedError",
    "from scipy.special import expit as sigmoid",
    "import math\n@np.vectorize\ndef sigmoid(z): return 1 / (1 + math.exp(-z))",
    "from dataclasses import dataclass\n@dataclass\nclass C:\n    one: int = 1\n"
    + USES_ONE.format("C().one"),
    "import os.path, not_installed\n" + USES_ONE.format("len(os.path.sep)"),
    SIGMOID + "sigmoid.one = 1\n" + SIGMOID.replace("def sigmoid", "def other"),
    "match 1:\n    case ONE: pass\n" + USES_ONE.format("ONE"),
    "import builtins\nbuiltins.ONE = 1\n" + USES_ONE.format("ONE"),
    "import os\nos.environ.setdefault('A', '1')\n" + USES_ONE.format("int(os.environ['A'])"),
    "np.savetxt('one.txt', [1])\n" + USES_ONE.format("np.loadtxt('one.txt')"),
    "try:\n    import nope\n    import math\nexcept ImportError: print()\n"
    + USES_ONE.format("math.exp(0)"),
    "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\nclass C:\n    a: ClassVar = 0\n    one: int\n"
    + USES_ONE.format("C(1).one"),
    "ONE = 1\nONE = np.load('absent.npy')\n" + USES_ONE.format("ONE"),
]


@pytest.mark.parametrize("source", WHOLE, ids=range(len(WHOLE)))
def test_a_right_file_gets_its_marks(mark, source):
    result = mark(source, "sigmoid")["sigmoid"]
    assert result.status == "passed", result.message


@pytest.mark.parametrize(
    "spoiler",
    ["def sigmoid(z): return z", "ONE = 2", "def set():\n    global ONE\n    ONE = 2\nset()"],
)
def test_a_later_statement_that_makes_it_wrong_counts(mark, spoiler):
    assert mark("ONE = 1\n" + USES_ONE.format("ONE") + spoiler, "sigmoid")["sigmoid"].score == 0


def test_a_hanging_statement_costs_only_what_depends_on_it(mark):
    source = "ONE = sum(iter(int, 1))\n" + USES_ONE.format("ONE") + SOFT
    results = mark(source, "sigmoid", "soft_threshold", limits=Limits(cpu_seconds=0.3))
    assert "ONE comes from submit.py:2" in results["sigmoid"].message
    assert results["soft_threshold"].score == 5


def test_a_definition_that_does_not_parse_is_an_error(mark):
    results = mark(SIGMOID + "def sigmoid(z)\n    return z\n" + SOFT, "sigmoid", "soft_threshold")
    assert (results["sigmoid"].status, results["sigmoid"].location.line) == ("error", 4)
    assert results["soft_threshold"].score == 5


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + (NP + SIGMOID).encode(),
        (NP + SIGMOID).replace("\n", "\r\n").encode(),
        (NP + SIGMOID).replace("\n", "\r").encode(),
        (NP + SIGMOID).replace("    ", "\t").encode(),
        ("# -*- coding: latin-1 -*-\n# é\n" + NP + SIGMOID).encode("latin-1"),
    ],
)
def test_encodings_and_line_ends(mark, tmp_path, content):
    (tmp_path / "my wörk.PY").write_bytes(content)
    assert mark(tmp_path / "my wörk.PY", "sigmoid")["sigmoid"].score == 5


def notebook(*sources, **fields):
    cells = [{"cell_type": "code", "id": "same", "metadata": 7, "source": s} for s in sources]
    return json.dumps({"cells": [{"cell_type": "markdown"}, *cells], "nbformat": 4, **fields})


def test_a_notebook_with_damage_magics_and_a_broken_cell(mark, tmp_path):
    path = tmp_path / "hw.ipynb"
    broken = "x = 1\ndef soft_threshold(z, t):\n    return z +"
    path.write_text(
        notebook("%%bash\nls (", ["  ", NP], f"%%time\n{SIGMOID}", broken, metadata=None)
    )
    results = mark(path, "sigmoid", "soft_threshold")
    assert results["sigmoid"].score == 5
    assert str(results["soft_threshold"].location) == "hw.ipynb, cell 5, line 3"


@pytest.mark.parametrize("version", [2, 3])
def test_an_old_notebook(mark, tmp_path, version):
    cells = [{"cell_type": "heading"}, {"cell_type": "code", "input": [NP, SIGMOID]}]
    path = tmp_path / "old.ipynb"
    path.write_text(json.dumps({"nbformat": version, "worksheets": [{"cells": cells}]}))
    assert mark(path, "sigmoid")["sigmoid"].score == 5


def test_a_module_that_the_notebook_writes(mark, tmp_path):
    path = tmp_path / "hw.ipynb"
    path.write_text(notebook(f"%%writefile mine.py\n{NP}{SIGMOID}", "%run mine.py"))
    assert mark(path, "sigmoid")["sigmoid"].score == 5


HELPERS = f"{NP}import turtle\ninput()\ndef bad(:\n    pass\ndef e(z): return np.exp(-z)\n"


@pytest.mark.parametrize(
    ("place", "line", "call"),
    [
        ("helpers.py", "from helpers import *", "e"),
        ("helpers.py", "from helpers import bad, e", "e"),
        ("helpers.py", "import helpers as h", "h.e"),
        ("src/helpers.py", "from src.helpers import e", "e"),
        ("src/helpers.py", "from src import helpers", "helpers.e"),
        ("src/__init__.py", "import src", "src.e"),
        ("lib/helpers.py", "import sys\nsys.path.append('./lib')\nfrom helpers import e", "e"),
    ],
)
@pytest.mark.parametrize("packing", ["file", "folder", "zip"])
def test_sibling_modules(mark, tmp_path, place, line, call, packing):
    files = {place: HELPERS, "main.py": f"{line}\ndef sigmoid(z): return 1 / (1 + {call}(z))\n"}
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        for name, text in files.items():
            (tmp_path / "work" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "work" / name).write_text(text)
            archive.writestr(f"work/{name}", text)
            archive.writestr(f"__MACOSX/work/._{name}", b"\0")
    path = tmp_path / {"file": "work/main.py", "folder": "work", "zip": "work.zip"}[packing]
    assert mark(path, "sigmoid")["sigmoid"].score == 5
    assert any(f"{place}:4" in note for note in mark.report.notes)


def test_data_beside_the_file_is_copied_but_nothing_above_it(mark, tmp_path):
    (tmp_path / "work").mkdir()
    for place in ("work/one.txt", "one.txt"):
        (tmp_path / place).write_text("1")
    (tmp_path / "work/link.txt").symlink_to(tmp_path / "one.txt")
    for name, score in (("one.txt", 5), ("../one.txt", 0), ("link.txt", 0)):
        source = f"{NP}ONE = np.loadtxt({name!r})\n" + USES_ONE.format("ONE")
        (tmp_path / "work/submit.py").write_text(source)
        assert mark(tmp_path / "work/submit.py", "sigmoid")["sigmoid"].score == score


def test_the_work_wins_over_an_untouched_starter_but_two_solutions_are_refused(mark, tmp_path):
    (tmp_path / "submit.py").write_text("def sigmoid(z):\n    raise NotImplementedError\n")
    (tmp_path / "mine.ipynb").write_text(notebook(NP + SIGMOID))
    assert mark(tmp_path, "sigmoid")["sigmoid"].score == 5
    (tmp_path / "older.py").write_text("def sigmoid(z): return z")
    with pytest.raises(UnusableSubmission, match="mine.ipynb and older.py"):
        mark(tmp_path, "sigmoid")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("../up.py", "x", "leads outside"),
        ("big.py", "#" * 3_000_000, "2 MB"),
        ("a.txt", "x", "no .py"),
    ],
    ids=["escape", "size", "no code"],
)
def test_a_bad_zip_is_refused(mark, tmp_path, name, content, words):
    with zipfile.ZipFile(tmp_path / "work.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    with pytest.raises(UnusableSubmission, match=words):
        mark(tmp_path / "work.zip", "sigmoid")


RIDGE_BY_SKLEARN = dedent("""
    from sklearn.linear_model import Ridge
    def ridge(X, y, lam):
        model = Ridge(alpha=lam, solver="svd").fit(X[:, 1:], y)
        return np.r_[model.intercept_, model.coef_]
""")


def test_scikit_learn_earns_nothing_unless_allowed(mark):
    refused = mark(RIDGE_BY_SKLEARN, "ridge")["ridge"]
    assert refused.score == 0 and "scikit-learn" in refused.message
    allowed = mark(RIDGE_BY_SKLEARN, "ridge", libraries=("sklearn",))["ridge"]
    assert allowed.score == 5, allowed.message


def test_a_function_may_plot_and_use_pandas(mark):
    source = """
        import matplotlib.pyplot as plt, pandas as pd
        def kfold_indices(n, k):
            if n == 5:
                plt.plot([1]); plt.savefig("a.png"); plt.show()
            return [pd.Series(range(i, n, k)) for i in range(k)]
    """
    result = mark(source, "kfold_indices")["kfold_indices"]
    assert result.score == 5, result.message


def test_an_allowed_library_that_the_host_lacks_is_the_hosts_fault(mark):
    source = "import absent\ndef sigmoid(z): return absent.f(z)"
    assert "No module named 'absent'" in mark(source, "sigmoid")["sigmoid"].message
    with pytest.raises(GraderFault, match="not installed"):
        mark(source, "sigmoid", libraries=("absent",))
