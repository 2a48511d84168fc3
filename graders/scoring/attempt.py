"""Runs a student's function on a task's cases, and compares its values with what is expected."""

from collections.abc import Collection
from copy import copy
from math import inf

import numpy as np

from ..calling.caller import Caller
from ..calling.runner import Replies
from ..draw import Rng
from ..expectations import Partition, expectation_for
from ..report import Finding
from ..sandbox.session import Failure
from .tolerance import wrong_cases

_IGNORES_RNG = Finding(
    "rng-ignored",
    "The same seed gives different splits: draw from `rng`, not from np.random or a new generator.",
)
_NOT_RANDOM = Finding(
    "not-random", "Every seed gives the same split: the rows are not shuffled with `rng`."
)


class Attempt:
    """A run of a function on all of a task's cases. Given `replies`, it only reads those again.

    wrong: the failing cases of each returned value.
    changed: the arguments that it changed, of which `must_not_change` are a fault.
    """

    def __init__(self, caller: Caller, replies: Replies | None = None) -> None:
        self.caller, self.task, task = caller, caller.task, caller.task
        self.replies = replies or caller.run(task.cases)
        self.values = [caller.values(reply) for reply in self.replies.replies]
        self.wrong = {
            name: wrong_cases(self._distances(name), task.cases) for name in task.spec.returns
        }
        self.crashes = {i: r.failure for i, r in enumerate(self.replies.replies) if r.failure}
        order = caller.order or task.spec.arguments
        positions = {i for reply in self.replies.replies for i in reply.changed}
        self.changed = [name for i, name in enumerate(order) if i in positions]
        self.must_not_change = [name for name in self.changed if name in task.spec.keeps]
        is_otherwise_right = all(map(task.edge, self.failing)) and not self.cut_short
        self.misuse_of_rng = self._misuse_of_rng() if is_otherwise_right else None

    def _distances(self, name: str) -> list[float]:
        with np.errstate(all="ignore"):
            return [
                expectation_for(name, expected, values).distance(values[name])
                if name in values
                else inf
                for values, expected in zip(self.values, self.task.expected)
            ]

    @property
    def passed(self) -> bool:
        """Whether every value is right on every case, with no other fault."""
        faults = self.failing or self.misuse_of_rng or self.must_not_change
        return self.replies.callable and not faults

    @property
    def timed_out(self) -> bool:
        """Whether it was stopped at a time limit."""
        return bool(self.failure and self.failure.is_timeout)

    @property
    def failure(self) -> Failure | None:
        """The failure that ended the run, or else the first exception."""
        failures = list(self.crashes.values())
        if not failures:
            return None
        return failures[-1] if failures[-1].is_fatal else failures[0]

    @property
    def cut_short(self) -> bool:
        """Whether a failure ended the run, so that a further call could cost a whole limit."""
        return bool(self.failure and self.failure.is_fatal)

    @property
    def failing(self) -> set[int]:
        """The cases on which any returned value is wrong."""
        return {index for cases in self.wrong.values() for index in cases}

    @property
    def unwritten(self) -> bool:
        """Whether the function is absent, or is still the starter's placeholder."""
        definition = self.caller.runner.graph.submission.definition(self.caller.function)
        is_placeholder = bool(definition and definition.is_placeholder and self.failing)
        return not self.replies.callable or is_placeholder

    @property
    def is_variable(self) -> bool:
        """Whether the file uses the exercise's name only for a value."""
        binders = self.caller.runner.graph.submission.binders(self.caller.function)
        defined = any(s.is_definition or s.node is None or s.is_import for s in binders)
        return not self.replies.callable and not defined and "." not in self.caller.function

    def adopt_failures(self, unaided: "Attempt") -> None:
        """Take the text of each exception from a run without the oracle that raised it too."""
        runner = self.caller.runner
        for index, failure in self.crashes.items():
            same = unaided.crashes.get(index)
            is_alike = same and failure.kind in (same.kind, "Exception")
            if same and is_alike and runner.locate(same)[-1:] == runner.locate(failure):
                self.crashes[index] = same

    @property
    def fit_of_call(self) -> tuple[int, int, int]:
        """A rank that is highest for the way of calling that the code was written for.

        It counts the well-shaped values, then the cases without a crash, then the right values.
        """
        with np.errstate(all="ignore"):
            by_case = [
                [expected[name].distance(value) for name, value in values.items()]
                for values, expected in zip(self.values, self.task.expected)
            ]
        # Wrong numbers beside a misshapen value come of broadcasting: no better than a crash.
        sound = [ds for ds in by_case if not (inf in ds and 1 < min(ds) < inf)]
        distances = [d for ds in sound for d in ds]
        formed, right = sum(d < inf for d in distances), sum(d <= 1 for d in distances)
        return formed, len(sound) - len(self.crashes), right

    @property
    def idle_cases(self) -> set[int]:
        """The cases that ask for zero steps, so that the function's loop does not run."""
        cases = self.task.cases[: len(self.values)]
        return {index for index, case in enumerate(cases) if self.task.step_count(case) == 0}

    def without(self, indices: Collection[int]) -> "Attempt":
        """Return the same run, with those cases set aside as already explained."""
        rest = copy(self)
        rest.values = [{} if i in indices else values for i, values in enumerate(self.values)]
        rest.wrong = {n: [i for i in found if i not in indices] for n, found in self.wrong.items()}
        rest.crashes = {i: failure for i, failure in self.crashes.items() if i not in indices}
        return rest

    def own_name(self, argument: str) -> str:
        """Return the name that the student gives to an argument."""
        order = self.caller.order or self.task.spec.arguments
        return dict(zip(order, self.replies.parameters)).get(argument, argument)

    def _misuse_of_rng(self) -> Finding | None:
        """Return the mistake of a random split that does not come from the generator.

        Any split is right, so only repeating the call can show this.
        """
        cases = self.task.cases
        seeded = [name for name, value in cases[0].inputs.items() if isinstance(value, Rng)]
        free = any(isinstance(e, Partition) for e in self.task.expected[0].values())
        if not (seeded and free and self.values):
            return None
        reseeded = [case.but(**{n: Rng(case.inputs[n] + 1) for n in seeded}) for case in cases]
        replies = self.caller.run([*cases, *cases, *reseeded]).replies
        splits, n = [Partition.arrangement(reply.value) for reply in replies], len(cases)
        if splits[:n] != splits[n : 2 * n]:
            return _IGNORES_RNG
        return _NOT_RANDOM if splits[:n] == splits[2 * n :] else None
