"""Holds what all platforms' runners share: settings, limits and the handling of faults.

This also runs in the student edition, so it imports no exercise and no oracle.
"""

import json
import os
import signal
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ridgemark.graders.errors import GraderFault, RidgemarkError, UnusableSubmission
from ridgemark.graders.report import Report, Result, points, printable
from ridgemark.graders.sandbox.launcher import ONE_THREAD, Launcher
from ridgemark.graders.stored import read_json

from ..files import write_atomically
from ..output.plain_text import inert

if TYPE_CHECKING:
    from ridgemark.graders.calling.runner import Rules
    from ridgemark.graders.questions.answerable import Answerable
    from ridgemark.graders.source.submission import Submission
    from ridgemark.graders.tasks.task import Task

SETTINGS_FILE = "bundle.json"
# The container's memory also holds the grader, the workers' template and the platform's harness.
OWN_MEMORY_MB = 256
_OWN_SHARE_OF_TIME = 0.85
_T = TypeVar("_T")


class BundleSettings(NamedTuple):
    """The choices that `grade bundle` stores in a bundle for its runner.

    `assignment` is a preset's name, or a path below the bundle's folder.
    `memory_mb` and `seconds` are what the platform gives to one whole run.
    `staff` are email addresses whose submissions are test runs.
    `functions` has the accepted names of each exercise, by which a public bundle finds its file.
    """

    assignment: str
    memory_mb: int
    seconds: float
    staff: Sequence[str] = ()
    functions: Sequence[Sequence[str]] = ()

    @classmethod
    def read(cls, folder: Path) -> "BundleSettings":
        """Read the settings from a bundle's folder."""
        return read_json(cls, (folder / SETTINGS_FILE).read_bytes())


class NoGrade(NamedTuple):
    """The reason why there is no report. Only an unusable submission is the student's doing."""

    reason: str
    is_fault: bool

    def __str__(self) -> str:
        if not self.is_fault:
            return f"Your submission cannot be graded. {self.reason}"
        return (
            f"Not graded. This is not a mistake in your work: tell the course staff. {self.reason}"
        )


DID_NOT_FINISH = NoGrade("The grader did not start or was killed; its log says more.", True)


def attempt(action: Callable[[], _T]) -> _T | NoGrade:
    """Return the result of `action`, or a NoGrade if it raises.

    Call this before NumPy is loaded, since it also limits NumPy to one thread.
    """
    os.environ.update(ONE_THREAD)
    try:
        return action()
    except UnusableSubmission as error:
        return NoGrade(printable(str(error)), is_fault=False)
    except RidgemarkError as error:
        reason = log = str(error)
    except Exception as error:
        # The details may quote a solution, so they go to the log alone.
        reason, log = f"The grader failed with {type(error).__name__}.", traceback.format_exc()
    print(inert(log))
    return NoGrade(printable(reason), is_fault=True)


def write_results(path: Path, results: dict[str, Any]) -> None:
    """Write a platform's file of results, as JSON."""
    write_atomically(path, json.dumps(results, indent=1, allow_nan=False) + "\n")


class _TimeIsUp(BaseException):
    """Not an Exception, so that nothing between the timer and its owner catches it."""


class Budget:
    """Keeps grading within a platform's time and memory.

    A platform discards every result when its own time limit is reached.
    """

    def __init__(self, settings: BundleSettings, spent: float = 0) -> None:
        self._end = time.monotonic() + settings.seconds * _OWN_SHARE_OF_TIME - spent
        self._memory_mb = settings.memory_mb - OWN_MEMORY_MB

    def grade(
        self,
        submission: "Submission",
        tasks: "Sequence[Task | Answerable]",
        launcher: Launcher,
        rules: "Rules",
        share: float = 1,
    ) -> Report:
        """Grade a submission within `share` of the time that is left."""
        from ridgemark.graders.grading import grade

        memory_mb = min(rules.limits.memory_mb, self._memory_mb)
        limits = rules.limits._replace(memory_mb=memory_mb)
        rules = rules._replace(limits=limits, only_defined=False)
        end = time.monotonic() + (self._end - time.monotonic()) * share

        def within(parts: int, *only: str) -> Report | None:
            try:
                with _timer((end - time.monotonic()) / parts):
                    return grade(submission, tasks, launcher, rules, only=only)
            except _TimeIsUp:
                launcher.close()  # It may be halfway through a message; it restarts when next used.
                return None

        if whole := within(2):
            return whole
        # One at a time now, so that an endless loop costs only the exercise that it is in.
        parts = [within(len(tasks) - n, task.spec.id) for n, task in enumerate(tasks)]
        finished = [part for part in parts if part]
        if not finished:
            raise GraderFault("No exercise could be graded within the platform's time limit.")
        results: list[Result] = []
        for task, part in zip(tasks, parts):
            if part:
                results += part.exercises
            else:
                results.append(_stopped(task))
        notes = dict.fromkeys(note for part in finished for note in part.notes)
        return finished[0]._replace(exercises=tuple(results), notes=tuple(notes))


def _stopped(task: "Task | Answerable") -> Result:
    message = (
        "Stopped: it did not finish within its share of the platform's time limit. "
        "Look for an endless loop. If it passes on your machine, tell the course staff."
    )
    return Result(task.spec.functions[0], "timeout", 0, points(task.spec.points), message)


@contextmanager
def _timer(seconds: float) -> Iterator[None]:
    def ring(*_: object) -> None:
        raise _TimeIsUp

    if seconds <= 0:
        raise _TimeIsUp
    earlier = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
