"""Answers a worker's calls to broken helpers with the oracle, so that each bug is charged once."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from ..draw import Rng
from ..sandbox.invocation import Invocation
from ..tasks.task import Task
from .clock import Alarm, OutOfTime

# The arguments are the student's to choose, and the oracle runs in the trusted process.
_LARGEST_ARGUMENT = 20_000
_LONGEST_SIDE = 2000
_LARGEST_COUNT = 20_000
_CPU_SECONDS = 4


class StandIns:
    """The oracles of some tasks, by the names of the student's functions that they replace.

    `called` collects the names that were asked for, and `refused` says if a call had no answer.
    """

    def __init__(self, helpers: Mapping[str, Task], alarm: Alarm) -> None:
        self._helpers, self._alarm = helpers, alarm
        self.parameters = {name: _parameters(name, task) for name, task in helpers.items()}
        self.called: set[str] = set()
        self.refused = False
        self._spent = 0.0

    def answer(self, name: str, arguments: Any) -> tuple[bool, Any]:
        """Return whether the oracle could answer, and its value."""
        try:
            if self._spent < _CPU_SECONDS:
                return True, self._timed(lambda: self._right_value(name, arguments))
        except (Exception, OutOfTime):
            pass
        self.refused = True
        return False, None

    def _timed(self, work: Callable[[], Any]) -> Any:
        with self._alarm.when(lambda elapsed: self._spent + elapsed > _CPU_SECONDS):
            try:
                with np.errstate(all="ignore"):
                    return work()
            finally:
                self._spent += self._alarm.elapsed

    def _right_value(self, name: str, arguments: Sequence[Any]) -> Any:
        task, values = self._helpers[name], []
        if adapter := task.spec.adapter:
            inputs = adapter.inputs_from([_checked(argument) for argument in arguments])
            arguments = [inputs[parameter] for parameter in task.spec.arguments]
        for parameter, value in zip(task.spec.arguments, map(_checked, arguments), strict=True):
            # Where a course allows columns, the oracle takes them too.
            is_vector = getattr(task.cases[0].inputs[parameter], "ndim", 0) == 1
            values.append(np.ravel(value) if is_vector and task.spec.columns else value)
        self.called.add(name)
        if adapter:
            return adapter.outcome(task.right_results(dict(zip(task.spec.arguments, values))))
        return task.right_value(values)


def _parameters(name: str, task: Task) -> tuple[str, ...] | Invocation:
    """Return what the worker must know of a helper's call in order to pass it on."""
    if adapter := task.spec.adapter:
        return adapter._replace(function=name).pattern.with_values(lambda term: None)
    return task.spec.arguments


def _checked(value: Any) -> Any:
    """Return an argument as the oracle takes it. Raise ValueError if it could harm the grader."""
    if isinstance(value, dict) and value.keys() == {"generator"}:
        return Rng(value["generator"])
    if isinstance(value, dict) and len(value) <= _LONGEST_SIDE:
        return {key: _checked(item) for key, item in value.items()}
    if isinstance(value, list) and len(value) <= _LONGEST_SIDE:
        if len({np.shape(item) for item in value}) > 1:
            return [_checked(np.asarray(item)) for item in value]
        value = np.asarray(value)
    large = isinstance(value, int) and abs(value) > _LARGEST_COUNT
    if large or np.size(value) > _LARGEST_ARGUMENT or max((*np.shape(value), 0)) > _LONGEST_SIDE:
        raise ValueError
    # LAPACK may print, or never return, when it meets NaN or infinity.
    return np.array(np.asarray_chkfinite(value)) if isinstance(value, np.ndarray) else value
