"""Defines a task, which is an exercise as one student meets it: how to call it, and its cases."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..exercise import NOTHING, Case, Mistake, Property
from ..expectations import Expectation
from ..report import Finding
from ..roles import Roles

if TYPE_CHECKING:
    from ..adapting.adapter import Adapter


class Spec(NamedTuple):
    """Says how the student's function is called and scored, as plain data with no solution.

    functions: the accepted names; the first that the file defines is graded. One may be that
        of a method, as `Class.method`, and may be tied to a file, as `lasso.py:train`.
    arguments: the exercise's inputs that the function is given.
    returns: the returned values, in order, each with its share of the points.
    columns: whether a function that works only on column vectors is right too.
    adapter: how the call is made, unless it simply passes `arguments` and gets `returns`.
    beside: a function or a file that the submission must have for this way of calling to apply.
    """

    id: str
    exercise: str
    functions: tuple[str, ...]
    arguments: tuple[str, ...]
    returns: Mapping[str, float]
    points: float
    uses: tuple[str, ...] = ()
    keeps: tuple[str, ...] = ()
    columns: bool = False
    adapter: "Adapter | None" = None
    beside: str = ""

    @property
    def is_variable(self) -> bool:
        """Whether the item is a value that the file computes, rather than a function."""
        return bool(self.adapter and self.adapter.is_variable)


class Suspect(NamedTuple):
    """A possible explanation of one returned value.

    `on(i)` is what it gives on case i: an expectation, CRASH, or None where anything may come.
    """

    findings: tuple[Finding, ...]
    on: Callable[[int], Any]


CRASH = "crash"


class Task(ABC):
    """An exercise with its cases, backed either by a live oracle or by frozen data.

    Scoring and diagnosis use only this interface. Check `has_oracle` before asking about a case
    that the task did not supply.

    practice: for a task whose cases are secret, the same task with cases that may be shown.
    editions: the same task with other ways of calling the function, which are right too.
    settings: inputs that are held fixed, and that the function returns instead of taking them.
    known_mistakes: the exercise's mistakes, for `suspect` to combine. Frozen data has none.
    oracle_outputs: the values that the oracle itself returns, without any extra ones.
    """

    spec: Spec
    properties: Sequence[Property] = ()
    dealt = False
    has_oracle = False
    practice: "Task | None" = None
    editions: "Sequence[Task]" = ()
    settings: Sequence[str] = ()
    known_mistakes: Sequence[Mistake] = ()
    oracle_outputs: Sequence[str] = ()
    intermediates: Mapping[str, Callable[[Case], Any]] = NOTHING

    @property
    @abstractmethod
    def cases(self) -> Sequence[Case]:
        """The cases that are scored."""

    @property
    @abstractmethod
    def expected(self) -> Sequence[Mapping[str, Expectation]]:
        """For each case, the expectation on each returned value."""

    @property
    @abstractmethod
    def further_cases(self) -> Sequence[tuple[Case, Mapping[str, Expectation]]]:
        """A few cases that are not scored, with their expectations, to confirm an edit on."""

    @property
    @abstractmethod
    def roles(self) -> Roles:
        """What each input stands for."""

    @property
    @abstractmethod
    def hints(self) -> Mapping[str, str]:
        """The exercise's own further sentence for a mistake, by the mistake's id."""

    @abstractmethod
    def answer(self, case: Case, output: str) -> Any:
        """Return a right value to show beside the student's.

        Without an oracle, the case must be one of the task's own, with no input changed.
        """

    @abstractmethod
    def suspects(self, output: str) -> Iterator[Suspect]:
        """Yield the explanations to try for one returned value, the simplest first."""

    def suspect(self, stack: Sequence[Mistake], output: str) -> Suspect:
        """Return the explanation that the code makes all these mistakes. It needs an oracle."""
        raise NotImplementedError

    def further_help(self, part: str) -> Any:
        """Return an optional part of stored data, unchecked, or None if there is no such part."""
        return None

    def sources(self, output: str) -> list[str]:
        """Return the earlier values that an extra one, such as a loss, is computed from."""
        return []

    def step_count(self, case: Case) -> int:
        """Return how many steps a case asks for, or -1 if the function takes no such count."""
        count = case.inputs.get(self.roles.name("step_count"))
        return count if isinstance(count, int) else -1

    def row_count(self, case: Case) -> int:
        """Return the length of the design matrix, or else of the case's first matrix.

        Raise LookupError if the case has no matrix.
        """
        for value in (case.inputs.get(self.roles.name("design_matrix")), *case.inputs.values()):
            if isinstance(value, np.ndarray) and value.ndim == 2:
                return len(value)
        raise LookupError

    def rivals(self, output: str) -> Iterator[Suspect]:
        """Yield the answers that are right under other conventions."""
        return iter(())

    def smallest(
        self, fails: Callable[[Case, Mapping[str, Expectation]], bool], effort: int
    ) -> Case | None:
        """Return the smallest new case that fails, if about `effort` tries find one."""
        return None

    @abstractmethod
    def edge(self, index: int) -> str:
        """Return the name of the edge that a case lies on, or nothing. Edge cases come last."""

    def right_value(self, arguments: Sequence[Any]) -> Any:
        """Return the right results for these arguments, one or a tuple. It needs an oracle."""
        results = self.right_results(dict(zip(self.spec.arguments, arguments, strict=True)))
        values = tuple(results.values())
        return values[0] if len(values) == 1 else values

    def right_results(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Return each right result for these inputs, by name. It needs an oracle."""
        raise NotImplementedError

    def with_setting(self, name: str, value: Any) -> "Task":
        """Return this task with another value for one of its `settings`."""
        raise NotImplementedError
