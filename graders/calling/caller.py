"""Calls a student's function on a task's cases, and names the values that it returns."""

import pickle
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..exercise import NOTHING, Case
from ..sandbox.channel import Opaque, entries
from ..sandbox.invocation import Invocation
from ..sandbox.trials import Patch
from ..tasks.task import Task
from .runner import Replies, Reply, Runner, Setup

if TYPE_CHECKING:
    from ..adapting.adapter import Adapter

Values = Mapping[str, Any]
# Stands among the names of the returned values for one that was not asked for.
SURPLUS = ""
_MANY_ENTRIES = 2000


def is_vector(value: Any) -> bool:
    """Return whether a value is an array with one dimension."""
    return isinstance(value, np.ndarray) and value.ndim == 1


class Caller(NamedTuple):
    """One way to call the student's function.

    columns: vectors are passed with shape (n, 1), except those named in `flat`.
    source: gives what is passed for an argument, if not the case's input of that name.
    order, returns: the arguments and the returned values, if not in the task's order.
    readers: how to get a returned value out of what was handed back in its place.
    following: the task that is graded next, whose cases are drawn while this one runs.
    patches: edited definitions that take the place of the student's.
    """

    runner: Runner
    task: Task
    function: str
    setup: Setup = Setup()
    columns: bool = False
    flat: tuple[str, ...] = ()
    source: Callable[[Case, str], Any] | None = None
    order: tuple[str, ...] = ()
    returns: tuple[str, ...] = ()
    readers: Mapping[str, Callable[[Any], Any]] = NOTHING
    blank: float = np.nan
    following: Task | None = None
    patches: tuple[Patch, ...] = ()

    def arguments(self, case: Case) -> list[Any]:
        """Return the values to pass for one case, in order."""
        names = self.order or self.task.spec.arguments
        return [self._upright(name, self._input(case, name)) for name in names]

    def invocation(self, case: Case) -> Invocation | None:
        """Return the call for one case as the task's adapter makes it, if there is one."""
        if (adapter := self._adapter) is None:
            return None
        inputs = {name: self._input(case, name) for name in adapter.inputs}
        # The student may use any of the accepted names.
        return adapter._replace(function=self.function).invocation(inputs, self._upright)

    @property
    def _adapter(self) -> "Adapter | None":
        spec = self.task.spec
        if spec.adapter and self.order:
            return spec.adapter.reordered(dict(zip(spec.arguments, self.order)))
        return spec.adapter

    def _input(self, case: Case, name: str) -> Any:
        return self.source(case, name) if self.source else case.inputs[name]

    def _upright(self, name: str, value: Any) -> Any:
        is_column = self.columns and name not in self.flat and is_vector(value)
        return value[:, None] if is_column else value

    def layouts(self) -> list["Caller"]:
        """Return a caller for each layout of the vectors that the task allows.

        They are flat vectors, columns, and columns beside flat weights, as an optimizer passes
        them.
        """
        ways: list[tuple[bool, tuple[str, ...]]] = [(False, ())]
        if self.task.spec.columns:
            ways.append((True, ()))
            if weights := self.task.roles.arguments_with("weights"):
                ways.append((True, weights))
        return [self._replace(columns=columns, flat=flat) for columns, flat in ways]

    def run(self, cases: Sequence[Case]) -> Replies:
        """Call the function on each of the cases."""
        if self.task.spec.is_variable:
            answered = self.runner.look_at(self.setup, self.function, self._pickled(cases[0]))
            return answered._replace(replies=[self._bounded(r, cases[0]) for r in answered.replies])
        answered = self.runner.call(
            self.setup,
            self.function,
            [self._pickled(case) for case in cases],
            blank=self.blank,
            patches=self.patches,
            meanwhile=lambda: (self.task.expected, self.following and self.following.cases),
        )
        replies = list(map(self._bounded, answered.replies, cases))
        return self._by_input(answered._replace(replies=replies))

    def ask(self, method: str, case: Case, *details: Any, most: int = 0) -> Replies:
        """Have the worker call the function on one case, by a method for edited code."""
        request = method, self.function, self._pickled(case), *details
        answered = self.runner.ask(self.setup, request, most)
        replies = [self._bounded(reply, case) for reply in answered.replies]
        return self._by_input(answered._replace(replies=replies))

    def _by_input(self, answered: Replies) -> Replies:
        """Restate what the worker says of an adapted call's values in terms of the inputs."""
        if (adapter := self._adapter) is None:
            return answered
        order = self.order or self.task.spec.arguments

        def restated(reply: Reply) -> Reply:
            changed = adapter.inputs_at(reply.changed) if reply.changed else ()
            return reply._replace(changed=[i for i, name in enumerate(order) if name in changed])

        own = adapter.own_names(answered.parameters)
        is_callable_so = len(answered.parameters) >= adapter.pattern.steps[-1].keywords.count("")
        return answered._replace(
            replies=list(map(restated, answered.replies)),
            parameters=tuple(own[name] for name in order) if is_callable_so else (),
            signature=answered.parameters,
        )

    def _bounded(self, reply: Reply, case: Case) -> Reply:
        """Discard a value far larger than the answer, which would take minutes to diagnose."""
        if (count := entries(reply.value)) < _MANY_ENTRIES:
            return reply
        answers = [self.task.answer(case, name) for name in self.task.spec.returns]
        return reply if count < 10 * entries(answers) else reply._replace(value=Opaque("huge"))

    def _pickled(self, case: Case) -> bytes:
        form = self.function, self.order, self.columns, self.flat, self.source
        if form not in case.pickles:
            case.pickles[form] = pickle.dumps(self.invocation(case) or self.arguments(case))
        return case.pickles[form]

    def values(self, reply: Reply) -> Values:
        """Return the values of a reply by name, or none if there are too many or too few."""
        names, value = list(self.returns or self.task.spec.returns), reply.value
        if reply.failure:
            return {}
        parts = [value] if len(names) == 1 else value
        several = isinstance(parts, list) or getattr(parts, "ndim", 0) > 0
        values = dict(zip(names, parts)) if several and len(parts) == len(names) else {}
        values.pop(SURPLUS, None)
        return values | {n: read(values[n]) for n, read in self.readers.items() if n in values}
