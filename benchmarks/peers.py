"""Four other graders, each set up on the eight exercises as an instructor would.

Each has three tests of one point for every function, with the right answers pasted in. The third
is hidden, where the peer can hide one. No command here contacts a host.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from textwrap import indent
from typing import Any

from core_exercises import EIGHT
from submissions import HEADER, RIGHT, cell, notebook, script

PENALTIES = (0.1, 1.0, 10.0)
POINTS = len(EIGHT) * len(PENALTIES)
_ARGUMENTS = {
    "ridge": "X, y, lam",
    "ridge_cost": "w, X, y, lam",
    "ridge_gd": "np.zeros(4), X, y, lam, 0.1, 200",
    "logistic_cost": "w, X, labels, lam",
    "logistic_gd": "np.zeros(4), X, labels, lam, 0.3, 200",
    "lasso_cd": "X, y, lam / 30, 1e-8",
    "one_vs_all": "X, classes, 3, lam, 0.3, 200",
    "cv_error": "X, y, lam, np.split(np.arange(30), 5)",
}
_CASE = """\
import numpy as np
lam, draw = {lam}, np.random.RandomState({seed}).normal
X, w = np.column_stack([np.ones(30), draw(size=(30, 3))]), draw(size=4)
y = X @ w + draw(scale=0.3, size=30)
labels, classes = (y > y.mean()).astype(float), np.digitize(y, np.quantile(y, [1 / 3, 2 / 3]))
got = {id}({arguments})
got = np.hstack(got) if isinstance(got, tuple) else np.asarray(got)
"""
_RUN_TESTS = """\
import os, sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

# gradescope-utils reads no notebooks. The cheapest way round is to join the cells without magics.
if os.path.exists("submit.ipynb"):
    import json
    with open("submit.ipynb") as book, open("submit.py", "w") as script:
        for cell in json.load(book)["cells"]:
            if cell["cell_type"] == "code":
                lines = "".join(cell["source"]).splitlines()
                lines = [line for line in lines if not line.startswith(("%", "!"))]
                print(*lines, sep="\\n", file=script)
sys.path.insert(0, os.getcwd())
tests = unittest.defaultTestLoader.discover(os.path.join(os.path.dirname(__file__), "tests"))
with open("results.json", "w") as results:
    JSONTestRunner(stream=results, visibility="visible").run(tests)
"""


def _tests(id: str) -> Iterator[tuple[str, str, bool]]:
    """Yield each test's name, its code, and whether it is hidden."""
    for seed, lam in enumerate(PENALTIES):
        case = _CASE.format(lam=lam, seed=seed, id=id, arguments=_ARGUMENTS[id])
        names: dict[str, Any] = {}
        exec(script(RIGHT) + case, names)
        expected = names["got"].round(9).tolist()
        code = f"{case}np.testing.assert_allclose(got, {expected}, rtol=1e-5, atol=1e-7)\n"
        yield f"test_{id}_{seed}", code, lam == PENALTIES[-1]


def _nested(code: str, depth: int = 1) -> str:
    return indent(code, "    " * depth)


def _model_solution(id: str, comment: str) -> str:
    """Return the right function, with its body marked for removal from the students' copy."""
    signature, _, body = RIGHT[id].partition("\n")
    return f"{signature}\n    {comment} BEGIN SOLUTION\n{body}\n    {comment} END SOLUTION"


class Peer:
    """A grader from the environment `venv`, with its assignment in the folder `root`."""

    def __init__(self, venv: Path, root: Path) -> None:
        self.root = root
        self.command: list[str] = []
        self._environment = os.environ | {
            "PATH": os.pathsep.join([str(venv / "bin"), os.environ["PATH"]]),
            "MPLBACKEND": "Agg",
            "IPYTHONDIR": str(root / ".ipython"),
            "JUPYTER_DATA_DIR": str(root / ".jupyter"),
        }
        self.set_up()
        # This run also warms the peer up.
        self.hand_in({**RIGHT, "ridge": RIGHT["ridge"].replace("b * lam", "2 * b * lam")})
        self.run(self.command)
        if not 0 < self.points() < POINTS:
            raise RuntimeError(f"{root.name} gave a file with one mistake {self.points()} points.")

    def set_up(self) -> None:
        """Write the assignment, and set the command that grades it."""
        raise NotImplementedError

    def points(self) -> float:
        """Return the points that the last run gave."""
        raise NotImplementedError

    def hand_in(self, functions: Mapping[str, str]) -> None:
        """Put a submission where the command looks for it."""
        shutil.rmtree(self.root / "__pycache__", ignore_errors=True)
        self._write("submit.py", script(functions))

    def run(
        self, command: list[str], folder: Path | None = None, timeout: float | None = None
    ) -> float:
        """Return the seconds that a command takes, and raise an error if it fails."""
        folder = folder or self.root
        (folder / "results.json").unlink(missing_ok=True)
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=folder, env=self._environment, capture_output=True, timeout=timeout
        )
        seconds = time.perf_counter() - start
        # check50 exits with 1 when a check fails.
        if done.returncode and not (folder / "results.json").exists():
            raise RuntimeError(f"{command} failed:\n{done.stderr.decode(errors='replace')[-2000:]}")
        return seconds

    def time_right(self) -> float:
        """Return the seconds that it takes to give the right submission full marks."""
        self.hand_in(RIGHT)
        seconds = self.run(self.command)
        if self.points() != POINTS:
            raise RuntimeError(f"{self.root.name} gave a right file {self.points()} of {POINTS}.")
        return seconds

    def _write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def _results(self, folder: Path | None = None) -> Any:
        return json.loads(((folder or self.root) / "results.json").read_bytes())

    def _fill_in(self, released: str, name: str, functions: Mapping[str, str]) -> None:
        """Save a copy of the students' notebook, with each function typed into its cell."""
        book = json.loads((self.root / released).read_bytes())
        for entry in book["cells"]:
            for id, source in functions.items():
                if "".join(entry["source"]).startswith(f"def {id}("):
                    entry["source"] = source
        self._write(name, json.dumps(book))


class GradescopeUtils(Peer):
    """Weighted unittest cases, which grade the submission in the working directory."""

    def set_up(self) -> None:
        module = (
            "import unittest\n"
            "from gradescope_utils.autograder_utils.decorators import visibility, weight\n"
            f"from submit import {', '.join(EIGHT)}\n"
            "class Homework(unittest.TestCase):\n"
        )
        for id in EIGHT:
            for name, code, hidden in _tests(id):
                decorators = "@weight(1)\n" + "@visibility('after_published')\n" * hidden
                module += _nested(f"{decorators}def {name}(self):\n{_nested(code)}")
        self._write("tests/test_homework.py", module)
        self._write("run_tests.py", _RUN_TESTS)
        self.command = ["python", str(self.root / "run_tests.py")]

    def points(self, folder: Path | None = None) -> float:
        return float(self._results(folder)["score"])


class Check50(Peer):
    """Local checks, which `--dev` runs offline."""

    def set_up(self) -> None:
        module = "import check50\nimport check50.py\nimport numpy\n"
        for id in EIGHT:
            for name, code, _ in _tests(id):
                module += (
                    f"@check50.check()\ndef {name}():\n"
                    f"    '{id} is right'\n"
                    f"    {id} = check50.py.import_('submit.py').{id}\n"
                    f"    try:\n{_nested(code, 2)}"
                    "    except AssertionError as error:\n"
                    "        raise check50.Failure(str(error))\n"
                )
        self._write("checks/__init__.py", module)
        self._write("checks/.cs50.yml", "check50:\n  files: [!exclude '*', !require submit.py]\n")
        self.command = [
            "check50",
            "--dev",
            "checks",
            "--output",
            "json",
            "--output-file",
            "results.json",
        ]

    def points(self) -> float:
        return sum(check["passed"] is True for check in self._results()["results"])


class Otter(Peer):
    """A master notebook for `otter assign`, graded by `otter run`, with no container."""

    def set_up(self) -> None:
        settings = "generate: true\nexport_cell: false\ntests: {ok_format: false}"
        cells = [cell(f"# ASSIGNMENT CONFIG\n{settings}", "raw"), cell(HEADER)]
        for id in EIGHT:
            tests = [
                cell("# HIDDEN\n" * hidden + f"def {name}({id}):\n{_nested(code)}\n{name}({id})")
                for name, code, hidden in _tests(id)
            ]
            cells.append(cell(f"# BEGIN QUESTION\nname: {id}\npoints: {len(tests)}", "raw"))
            cells.append(cell(f"Write `{id}`.", "markdown"))
            for block, inside in (("SOLUTION", [cell(_model_solution(id, "#"))]), ("TESTS", tests)):
                cells += [cell(f"# BEGIN {block}", "raw"), *inside, cell(f"# END {block}", "raw")]
            cells.append(cell("# END QUESTION", "raw"))
        self._write("homework.ipynb", notebook(cells))
        self.run(["otter", "assign", "homework.ipynb", "built"])
        (autograder,) = self.root.glob("built/autograder/*.zip")
        self.command = ["otter", "run", "--autograder", str(autograder), "in/homework.ipynb"]

    def hand_in(self, functions: Mapping[str, str]) -> None:
        self._fill_in("built/student/homework.ipynb", "in/homework.ipynb", functions)

    def points(self) -> float:
        return float(sum(test.get("score", 0) for test in self._results()["tests"]))


class Nbgrader(Peer):
    """A course folder, whose command grades everyone who has handed in."""

    def set_up(self) -> None:
        def marked(source: str, name: str, test: bool) -> dict[str, Any]:
            role = {"solution": not test, "grade": test, "locked": test, "task": False}
            role_and_points = {**role, "points": 1} if test else role
            metadata = {"schema_version": 3, "grade_id": name, **role_and_points}
            return {**cell(source), "metadata": {"nbgrader": metadata}}

        cells = [cell(HEADER)]
        for id in EIGHT:
            cells.append(cell(f"Write `{id}`.", "markdown"))
            cells.append(marked(_model_solution(id, "###"), id, test=False))
            for name, code, hidden in _tests(id):
                source = f"### BEGIN HIDDEN TESTS\n{code}### END HIDDEN TESTS" if hidden else code
                cells.append(marked(source, name, test=True))
        self._write("source/eight/homework.ipynb", notebook(cells))
        self._write("nbgrader_config.py", "c.CourseDirectory.course_id = 'benchmark'\n")
        self.run(["nbgrader", "generate_assignment", "eight"])
        self.command = ["nbgrader", "autograde", "eight", "--force"]

    def hand_in(self, functions: Mapping[str, str], student: int = 0) -> None:
        name = f"submitted/s{student}/eight/homework.ipynb"
        self._fill_in("release/eight/homework.ipynb", name, functions)

    def points(self) -> float:
        """Return the mean of the students' points."""
        with closing(sqlite3.connect(self.root / "gradebook.db")) as gradebook:
            query = "SELECT total(auto_score) / count(DISTINCT notebook_id) FROM grade"
            return float(gradebook.execute(query).fetchone()[0])

    def time_batch(self, size: int) -> float:
        """Return the seconds that one command takes on that many right submissions."""
        for student in range(1, size):
            self.hand_in(RIGHT, student)
        seconds = self.time_right()
        for student in range(1, size):
            shutil.rmtree(self.root / "submitted" / f"s{student}")
        return seconds


PEERS: dict[str, type[Peer]] = {
    "gradescope-utils": GradescopeUtils,
    "check50": Check50,
    "otter-grader": Otter,
    "nbgrader": Nbgrader,
}
