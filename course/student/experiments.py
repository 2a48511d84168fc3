"""Runs an experiment with a student's own functions, and shows its plot and its table."""

import __future__

import io
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill
from types import SimpleNamespace
from typing import Any

import numpy as np

from ridgemark.graders.errors import UsageError
from ridgemark.graders.grading import grade
from ridgemark.graders.questions.experiment_file import (
    ExperimentFile,
    as_arrays,
    data_for_code,
    file_name,
)
from ridgemark.graders.questions.figure import Figure
from ridgemark.graders.report import Result, printable
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.source.files import read_file
from ridgemark.graders.source.reach import Reach
from ridgemark.graders.source.submission import Submission
from ridgemark.graders.tasks.task import Task

from ..files import write_atomically
from ..handout.practice import PRACTICE_FILE, read_practice

_WIDTH = 79


class _Stopped(Exception):
    """The experiment cannot go on. The text says why."""


def run_experiment(
    id: str,
    names: Mapping[str, Any],
    submission: Submission,
    launcher: Launcher,
    folder: Path,
    *,
    in_notebook: bool,
) -> None:
    """Run an experiment with the functions among `names`, whose source is `submission`."""
    stored = _read(folder / file_name(id))
    print(f"{printable(stored.title)} ({printable(id)})")
    faults = _faults(stored.calls, submission, launcher, folder)
    try:
        unwritten = [name for name in stored.calls if not callable(names.get(name))]
        unwritten += [r.id for r in faults if r.status == "missing" and r.id not in unwritten]
        if unwritten:
            them = "it" if len(unwritten) == 1 else "them"
            raise _Stopped(f"First write {_listed(unwritten)}, and define {them} before this runs.")
        if slow := [result.id for result in faults if result.status == "timeout"]:
            raise _Stopped(f"Not run, since the check of {_listed(slow)} does not end in time.")
        figure, table = _results(stored, names)
        _show(figure, stored.right, folder / f"{id}.png", in_notebook)
        print(table)
    except _Stopped as stop:
        print(fill(str(stop), _WIDTH))
    if wrong := [result.id for result in faults if result.status != "missing"]:
        command = "The notebook's check" if in_notebook else f"`grade {submission.main.file}`"
        verb = "is" if len(wrong) == 1 else "are"
        advice = f"so do not answer from this run. {command} says why."
        print(fill(f"Your {_listed(wrong)} {verb} not right yet, {advice}", _WIDTH))
    print()


def _read(path: Path) -> ExperimentFile:
    name = printable(path.name)
    if not path.is_file():
        raise UsageError(f"There is no {name} in this folder: copy it from your handout.")
    try:
        return ExperimentFile.read(read_file(path))
    except ValueError:
        problem = "is damaged, or from another version of Ridgemark"
        raise UsageError(f"{name} {problem}: copy it again from your handout.") from None


def _faults(
    calls: Sequence[str], submission: Submission, launcher: Launcher, folder: Path
) -> list[Result]:
    """Grade the functions that will run, with those that they call, and return the failures."""
    if not (folder / PRACTICE_FILE).is_file():
        print(f"Your functions are not checked, as there is no {PRACTICE_FILE} in this folder.")
        return []
    practice, reach = read_practice(folder / PRACTICE_FILE), Reach(submission, calls)
    ids = {t.spec.id for t in practice.tasks if isinstance(t, Task) and reach.refers_to(t.spec.id)}
    if not ids:
        return []
    rules = practice.rules._replace(only_defined=False, hints="none", near_miss=0)
    report = grade(submission, practice.tasks, launcher, rules, only=ids)
    return [r for r in report.exercises if r.status != "passed" and not r.waits_for]


def _results(stored: ExperimentFile, names: Mapping[str, Any]) -> tuple[Figure, str]:
    """Run the experiment's code, and return what it drew and its table as text."""
    my = SimpleNamespace(**{name: _guarded(name, names[name]) for name in stored.calls})
    figure, code = Figure(), dict[str, Any](np=np)
    try:
        # The functions are called hundreds of times, so their prints would bury the table.
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            flags = __future__.annotations.compiler_flag
            exec(compile("\n".join(stored.code), "experiment", "exec", flags), code)
            code[stored.plot](my, data_for_code(stored.data), figure)
            table = _table_text(code[stored.measure](my, data_for_code(stored.data)))
        if [layer.y.size for layer in figure.compared()] != list(map(len, stored.right)):
            raise ValueError("the curves are not as long as the right ones")
    except _Stopped:
        raise
    except Exception as error:
        source = _listed(stored.calls, "or")
        raise _Stopped(f"It cannot use what {source} returned: {_said(error)}") from None
    return figure, table


def _guarded(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a student's function so that it changes no data, and is named if it fails."""

    def call(*arguments: Any, **named: Any) -> Any:
        try:
            value = function(*deepcopy(arguments), **deepcopy(named))
        except (Exception, SystemExit) as error:
            raise _Stopped(f"Your {name} raised {_said(error)}") from None
        if value is None:
            raise _Stopped(f"Your {name} returned None.")
        return as_arrays(deepcopy(value))

    return call


def _show(figure: Figure, right: list[list[float]], path: Path, in_notebook: bool) -> None:
    if find_spec("matplotlib") is None:
        print("For the plot, install Matplotlib: pip install matplotlib")
        return
    from .plots import png

    try:
        image = png(figure, right)
        if in_notebook:
            display = sys.modules["IPython"].display
            display.display(display.Image(image, retina=True))
        else:
            write_atomically(path, image)
            print(f"The plot is in {printable(path.name)}.")
    except (ArithmeticError, OSError, ValueError) as error:
        print(fill(f"There is no plot: {_said(error)}", _WIDTH))


def _table_text(table: Mapping[str, Any]) -> str:
    columns = [
        [name, *(value if isinstance(value, str) else f"{value:.5g}" for value in values)]
        for name, values in table.items()
    ]
    padded = [[cell.rjust(max(map(len, column)) + 3) for cell in column] for column in columns]
    return "\n".join("".join(row) for row in zip(*padded, strict=True))


def _listed(names: Sequence[str], word: str = "and") -> str:
    return printable(f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])))


def _said(error: BaseException) -> str:
    return printable(f"{type(error).__name__}: {error}".rstrip(": ."), 200) + "."
