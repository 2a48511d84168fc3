import os
import signal
import subprocess
import sys
import venv
from importlib.metadata import distribution, distributions
from textwrap import dedent

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Without cached bytecode, each of the hundreds of commands that tests run compiles all our source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

import numpy as np
import pytest
from hypothesis import settings
from packaging.requirements import Requirement
from support import ROOT, run_grade

from ridgemark.exercises import catalogue
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=30)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and so would the commands that these tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

collect_ignore = ["corpus"]


@pytest.fixture(scope="session")
def published():
    """Reads a published data set, which may not be copied into the project."""

    def read(name):
        path = ROOT.parent / "shared" / "published" / name
        if not path.exists():
            pytest.skip("the published data sets are not beside the checkout")
        return np.genfromtxt(path, delimiter=",", names=True, dtype=None, encoding="utf-8")

    return read


@pytest.fixture(scope="session")
def launcher():
    with Launcher() as started:
        yield started


@pytest.fixture(scope="session")
def student_wheel(tmp_path_factory):
    out = tmp_path_factory.mktemp("kit")
    assert run_grade("kit", "--out", out).returncode == 0
    return next(out.glob("*.whl"))


@pytest.fixture(scope="session")
def student_scripts(student_wheel, tmp_path_factory):
    """The `bin` folder of a new environment, into which pip has installed the student edition.

    The wheel's own dependencies, and no others, are linked from this environment, so that no
    network is needed.
    """
    pytest.importorskip("pip")
    root = tmp_path_factory.mktemp("student")
    venv.create(root, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", root / "bin/python", "install", "--no-compile"]
    options = ["--no-deps", "--no-index"]
    subprocess.run([*pip, *options, student_wheel], check=True, capture_output=True)
    packages = next(root.glob("lib/*/site-packages"))
    for entry in set(dependency_files(next(distributions(path=[str(packages)])))):
        (packages / entry.name).symlink_to(entry)
    return root / "bin"


def dependency_files(package):
    """The entries of this environment's site-packages that a package needs, at any depth."""
    for requirement in map(Requirement, package.requires or ()):
        if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
            needed = distribution(requirement.name)
            tops = {file.parts[0] for file in needed.files} - {"..", "__pycache__"}
            yield from map(needed.locate_file, tops)
            yield from dependency_files(needed)


@pytest.fixture
def mark(tmp_path, launcher):
    """Grades source text, or a path, on the named exercises; gives the results by id."""

    def run(source, *ids, convention=PRESETS["ng"], seed=0, dealt=False, deep=False, **rules):
        path = source
        if isinstance(source, str):
            path = tmp_path / "submit.py"
            path.write_text("import numpy as np\n" + dedent(source), encoding="utf-8")
        tasks = [OracleTask(catalogue.load(id), convention, seed, dealt=dealt) for id in ids]
        run.report = grade(open_submission(path, ids), tasks, launcher, Rules(**rules), deep=deep)
        return {result.id: result for result in run.report.exercises}

    return run
