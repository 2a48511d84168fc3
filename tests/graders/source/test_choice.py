"""In a folder, each exercise comes from the file that defines it, and two answers are refused."""

import json
import zipfile

import pytest

from ridgemark.graders.errors import UnusableSubmission
from ridgemark.graders.source.choice import MOST_READINGS
from ridgemark.graders.source.submission import SeveralSolutions, open_submission

F = "import numpy as np\ndef f(z):\n    return 1 / (1 + np.exp(-z))\n"
OTHER_F = F.replace("-z", "z")
G = "def g(z):\n    return z + 1\n"
WANTED = [("f", "old_f"), "g", "q"]


def notebook(*sources):
    return json.dumps({"cells": [{"cell_type": "code", "source": text} for text in sources]})


@pytest.fixture(params=["folder", "zip"])
def opened(request, tmp_path):
    def write_and_open(files):
        with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
            archive.extractall(tmp_path / "work")
        return open_submission(
            tmp_path / ("work.zip" if request.param == "zip" else "work"), WANTED
        )

    return write_and_open


def test_each_exercise_is_loaded_from_its_own_file(opened):
    submission = opened({"a.py": F, "deep/b.ipynb": notebook(G), "answers.py": "q = 3"})
    homes = [submission.home(name).main.file for name in "fgq"]
    assert homes == ["a.py", "deep/b.ipynb", "answers.py"]
    assert submission.home("absent") is submission


@pytest.mark.parametrize(
    "files",
    [
        {"submit.py": F, "submit (1).py": OTHER_F},
        {"old/submit.py": F + G, "final.py": OTHER_F},
        {"submit.py": F, "hw.ipynb": notebook(OTHER_F)},
        {"a.py": F, "b.py": OTHER_F.replace("def f", "def old_f")},
        {"a.py": F, "b.py": "f = lambda z: z + 1"},
        {"a.py": F, "b.py": G.replace("g", "h") + "import numpy\nf = numpy.vectorize(h)"},
        {"a.py": F, "b.py": "def f(z)\n    return z"},
        {"a.py": F, "b.py": "from a import *\n" + OTHER_F},
        {"a.py": "q = 1", "b.py": "q = 2"},
        {"a.py": "q = 1\nq = 2", "b.py": "q = 2\nq = 1"},
        {"a.py": "K = 1\nK = 2\nf = lambda: K", "b.py": "K = 2\nK = 1\nf = lambda: K"},
        {"a.py": F, "b.py": "def f(z):\n    out = zeros(2)\n    out[0] = z\n    return out"},
        {"a.py": F, "b.py": "def f(z):\n    if z:\n        return 1\n    return 0"},
        {"a.py": "K = 1\ndef f(z): return K * z", "b.py": "K = 2\ndef f(z): return K * z"},
        {"a.py": "K = [1]\nf = lambda: K", "b.py": "K = [1]\nK.append(2)\nf = lambda: K"},
        {
            **dict.fromkeys(["x/a.py", "y/a.py"], "import h\ndef f(z): return h.k(z)"),
            "x/h.py": "def k(z): return z + 1",
            "y/h.py": "def k(z): return z + 2",
        },
    ],
)
def test_different_answers_are_refused_whatever_the_files_are_called(opened, files):
    with pytest.raises(SeveralSolutions) as raised:
        opened(files)
    assert len(raised.value.candidates) == 2


@pytest.mark.parametrize(
    "other",
    [
        "def f(z):\n    raise NotImplementedError",
        "def f(z):\n    n = len(z)\n    for i in range(n):\n        raise NotImplementedError\n",
        "import numpy as np\ndef f(z):\n    m = z.size\n    out = np.zeros(m)\n    return out",
        "def f(z): return 0",
        "def f(z):\n    grid = [0, 0.1]\n    errors = zeros(len(grid))\n    return grid, errors",
        "def f(z):\n    if z.ndim:\n        z = z + 0\n    J, g = 0, zeros(3)\n    return J, g",
        "from work import f\nprint(f(1))",
        "from work import *\nf = f(1)\n" + G,
        "import work\nf = work.f",
        "from absent import f",
        "from math import exp as f",
        "import numpy as np\nf = np.zeros(3)",
    ],
)
def test_stubs_imports_and_variables_are_no_second_answer(opened, other):
    submission = opened({"submit.py": other, "work.py": F})
    assert submission.home("f").main.file == "work.py"
    assert str(submission.definition("f").location) == "work.py:2"


def test_the_same_code_is_the_same_answer(opened):
    copy = (
        'import os, numpy as np\n# Mine.\ndef f(z: float):\n  "Doc."\n  return (1/(1+np.exp(-z)))'
    )
    submission = opened({"a.py": copy, "hw.ipynb": notebook("%pwd", OTHER_F, F, "f(2)")})
    assert submission.definition("f").is_definition


def test_only_the_last_value_of_a_question_counts(opened):
    assert opened({"a.py": "q = None\nq = 2", "b.py": "q = 2"}).definition("q")


def test_an_unanswered_question_gives_way(opened):
    submission = opened({"submit.py": F + "q = (None, None)", "b.py": "q = (1, 2)"})
    assert submission.home("q").main.file == "b.py"


def test_every_candidate_is_complete(opened):
    with pytest.raises(SeveralSolutions, match="solutions to f, a.py and b.py") as raised:
        opened({"a.py": F, "b.py": OTHER_F, "c.py": G})
    homes = [[c.home(name).main.file for name in "fg"] for c in raised.value.candidates]
    assert homes == [["a.py", "c.py"], ["b.py", "c.py"]]


def test_candidates_are_bounded(opened):
    with pytest.raises(SeveralSolutions) as raised:
        opened({f"v{n}.py": f"def f(z): return z + {n}" for n in range(30)})
    assert len(raised.value.candidates) == MOST_READINGS


def test_a_module_keeps_the_search_path_of_the_file_that_imports_it(opened):
    run = "import sys\nsys.path += ['src', 'lib']\nfrom model import f"
    model = "from tools import g as h\ndef f(z): return h(z)"
    home = opened({"run.py": run, "src/model.py": model, "lib/tools.py": G}).home("f")
    assert (home.main.file, home.module("tools").file) == ("src/model.py", "lib/tools.py")


@pytest.mark.parametrize("path", ["/content/drive/hw/lib", "C:\\hw\\lib\\"])
def test_a_folder_named_by_its_path_on_the_students_machine_is_found(opened, path):
    model = f"import sys\nsys.path.append({path!r})\nfrom tools import h\nf = lambda z: h(z)"
    home = opened({"src/model.py": model, "lib/tools.py": "h = abs"}).home("f")
    assert home.module("tools").file == "lib/tools.py"


def test_rewriting_keeps_every_file(opened):
    again = opened({"a.py": F, "b.py": G}).rewritten(lambda text: text.replace("(z)", "(x)"))
    assert [again.definition(name).location.code for name in "fg"] == ["def f(x):", "def g(x):"]


def test_a_module_of_a_package_is_loaded_through_its_importer(opened):
    model = "from ..tools import h\ndef f(z): return h(z)"
    files = {"run.py": "from p.m.model import f", "p/m/model.py": model, "p/tools.py": "h = abs"}
    assert opened(files).home("f").main.file == "run.py"


def test_a_tangle_of_imports_is_refused(opened, monkeypatch):
    monkeypatch.setattr("ridgemark.graders.source.definitions.MOST_STEPS", 1000)
    stars = "".join(f"from m{n} import *\n" for n in range(10))
    with pytest.raises(UnusableSubmission, match="over 1,000 steps"):
        opened({f"m{n}.py": stars for n in range(10)})


def test_an_unreadable_file_is_named(opened):
    assert "b.ipynb is not a notebook" in opened({"a.py": F, "b.ipynb": "{", "c.py": ""}).unread[0]
    with pytest.raises(UnusableSubmission, match="b.ipynb is not a notebook"):
        opened({"a.py": "def f(z): pass", "b.ipynb": "{"})
