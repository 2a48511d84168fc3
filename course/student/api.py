"""Grades a file or the running notebook from Python, and runs a sheet's experiments."""

import ast
import atexit
import os
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ridgemark.graders.errors import RidgemarkError, UsageError
from ridgemark.graders.report import Report
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.source.files import Folder
from ridgemark.graders.source.notebook import Cell
from ridgemark.graders.source.submission import Submission, open_submission

from ..output.plain_text import report_text
from .grade_file import grade_file, grade_submission

# By process id: a fork of the caller must not share its parent's.
_idle_launchers: defaultdict[int, list[Launcher]] = defaultdict(list)


def grade(
    path: str | os.PathLike[str],
    *,
    assignment: str | os.PathLike[str] | None = None,
    student: str | None = None,
    only: Collection[str] = (),
    seed: int = 0,
    deep: bool = False,
) -> Report:
    """Return the report that `grade FILE` would give.

    Raises RidgemarkError where the command exits with 2 or 3.
    """
    with _launcher() as launcher:
        return grade_file(
            Path(path),
            launcher,
            assignment=None if assignment is None else os.fspath(assignment),
            student=student,
            only=[only] if isinstance(only, str) else only,
            seed=seed,
            deep=deep,
        )


def check(
    *only: str, assignment: str | None = None, student: str | None = None, deep: bool = False
) -> None:
    """Grade the cells that this notebook has run, saved or not, and print the report."""
    shell = _shell()
    if shell is None:
        raise UsageError("check() works in a notebook. For a file, call grade(path).")
    try:
        submission = Submission("notebook", _cells_run(shell), Folder(Path.cwd()))
        with _launcher() as launcher:
            report = grade_submission(
                submission, launcher, assignment=assignment, student=student, only=only, deep=deep
            )
    except RidgemarkError as error:
        print(error, file=sys.stderr)
    else:
        print(report_text(report))


def experiment(id: str) -> None:
    """Run an experiment of the sheet with the caller's functions, and show its plot and table.

    A notebook shows the plot; a script saves it as ID.png beside itself. A function that is
    missing or wrong is named, and nothing is raised.
    """
    from .experiments import run_experiment

    names = sys._getframe(1).f_globals
    script = Path(names["__file__"]) if "__file__" in names else None
    folder = script.parent if script else Path.cwd()
    try:
        if script and script.suffix == ".py":
            submission = open_submission(script, ())
        elif shell := _shell():
            script, submission = None, Submission("notebook", _cells_run(shell), Folder(folder))
        else:
            raise UsageError("experiment() works in a script or in a notebook.")
        with _launcher() as launcher:
            run_experiment(id, names, submission, launcher, folder, in_notebook=script is None)
    except RidgemarkError as error:
        print(error)


def _shell() -> Any:
    """Return the running notebook's shell, or None."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


@contextmanager
def _launcher() -> Iterator[Launcher]:
    """Lend a launcher, and keep it for the next call, since starting one imports NumPy anew.

    Each thread gets its own.
    """
    idle = _idle_launchers[os.getpid()]
    try:
        launcher = idle.pop()
    except IndexError:
        launcher = Launcher()
    try:
        yield launcher
    except BaseException:
        launcher.close()  # It may have been stopped halfway through a message.
        raise
    idle.append(launcher)


@atexit.register
def _close_launchers() -> None:
    for launcher in _idle_launchers.pop(os.getpid(), ()):
        launcher.close()


def _cells_run(shell: Any) -> list[Cell]:
    """Return the cells that have run, numbered as the notebook shows them.

    A cell that does not parse is left out, as it cannot have defined anything.
    """
    cells = []
    for number, text in enumerate(shell.history_manager.input_hist_raw):
        try:
            ast.parse(shell.transform_cell(text))
        except (SyntaxError, ValueError):
            continue
        cells.append(Cell(number, text))
    return cells
