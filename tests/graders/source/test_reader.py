"""Whatever text arrives is read as statements that keep their lines, or is refused in words."""

import ast
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ridgemark.graders.errors import UnusableSubmission
from ridgemark.graders.source.files import Folder
from ridgemark.graders.source.notebook import Cell, read_notebook
from ridgemark.graders.source.submission import Submission, open_submission

PIECES = [
    *"()[]'\"\\:@%!?,;/\t\f\0",
    *("'''", "\n", "\n  ", "def f", "x = ", "else:", "import a", ">>> ", "-n 2 ", "get_ipython()"),
    *("%time ", "%%time\n", "%timeit ", "%run ", "%%writefile ", "%env ", "%cd ", "%aimport "),
]
junk = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
values = st.none() | st.integers() | junk | st.lists(junk | st.none(), max_size=2)
cells = st.fixed_dictionaries({"cell_type": st.sampled_from(["code", "raw"]), "source": values})


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return Folder(tmp_path_factory.mktemp("empty"))


def notebook(path, *sources, kind="code"):
    path.write_text(json.dumps({"cells": [{"cell_type": kind, "source": s} for s in sources]}))
    return path


@settings(max_examples=300)
@given(junk, st.sampled_from([None, 1]))
def test_a_function_survives_whatever_follows_it(empty, text, number):
    cell = Cell(number, f"def kept():\n    return 1\nx = 1\n{text}")
    found = Submission("a.py", [cell], empty).main.statements
    assert isinstance(found[0].node, ast.FunctionDef)
    assert all(s.code or s.problem for s in found)


@settings(max_examples=300)
@given(st.lists(cells, min_size=1, max_size=3) | st.lists(values, max_size=2) | values)
def test_any_cells_are_read_or_refused(empty, listed):
    with suppress(UnusableSubmission):
        code, _ = read_notebook("a.ipynb", json.dumps({"cells": listed}).encode())
        statements = Submission("a.ipynb", code, empty).main.statements
        assert all(s.code or s.problem for s in statements)


@pytest.mark.parametrize(
    ("cell", "line"),
    [
        ("\n%%time\n\ndef f(): pass", 4),
        ("%%capture\n%%time\n  def f(): pass", 3),
        ("!pip install \\\n  a \\\n  b\ndef f(): pass", 4),
        (">>> x = 1\n1\n>>> def f():\n...     pass", 3),
        (" x = 1\ndef f(): pass", 2),
        ("%%time\nx = 1\ndef f():\n    return +", 4),
        ("x = (\n%pwd\ndef f():\n    !echo (\n    return 1", 3),
    ],
)
def test_lines_keep_their_numbers(tmp_path, cell, line):
    place = open_submission(notebook(tmp_path / "a.ipynb", "", cell)).definition("f").location
    assert (place.cell, place.line) == (2, line)


@pytest.mark.parametrize("path", ["/content/drive/My\\ Drive/h.py", "C:\\work\\h.py", "-m h"])
def test_a_file_run_from_the_students_own_machine_is_found_beside_the_notebook(tmp_path, path):
    (tmp_path / "h.py").write_text("def f(): pass")
    submission = open_submission(notebook(tmp_path / "a.ipynb", f"%run {path}"))
    assert submission.definition("f").location.file == "h.py"


def test_running_files_is_bounded(tmp_path):
    assert open_submission(notebook(tmp_path / "a.ipynb", "%run a.ipynb\nf = 1")).definition("f")
    for level in range(6):
        notebook(tmp_path / f"n{level}.ipynb", *[f"%run n{level + 1}.ipynb"] * 10)
    with pytest.raises(UnusableSubmission, match="over 200 files"):
        open_submission(tmp_path / "n0.ipynb")


@pytest.mark.parametrize("kind", ["markdown", "raw"])
def test_a_function_in_a_text_cell_is_pointed_out(tmp_path, kind):
    (tmp_path / "submit.py").write_text("def g(): return g")
    path = notebook(tmp_path / "a.ipynb", "def h(z):", "```\ndef f(z):\n  return z\n```", kind=kind)
    for submission in (open_submission(path), open_submission(tmp_path, "fgh")):
        assert submission.definition("f") is None
        assert [submission.text_cell_defining(name) for name in "fgh"] == [2, None, None]
