"""An exercise as one student meets it: an interface, cases, and what is expected on each."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..exercise import Case, Property
from ..expectations import Expectation
from ..report import Finding
from ..roles import Roles


class Spec(NamedTuple):
    """How the student's function is called and scored. Plain data, with no solution in it.

    functions: the accepted names; the first that the file defines is graded.
    returns: the returned values, in order, each with its share of the points.
    columns: whether a function that works only on column vectors is right too.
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


class Suspect(NamedTuple):
    """A possible explanation of one returned value.

    `on(i)` is what it gives on case i: an expectation, CRASH, or None where anything may come.
    """

    findings: tuple[Finding, ...]
    on: Callable[[int], Any]


CRASH = "crash"


class Task(ABC):
    """Backed by a live oracle, or by frozen data, which cannot do what is optional here.

    practice: for a task whose cases are secret, the same task with cases that may be shown.
    settings: inputs that are held fixed, and that the function returns instead of taking them.
    """

    spec: Spec
    properties: Sequence[Property] = ()
    dealt = False
    has_oracle = False
    practice: "Task | None" = None
    settings: Sequence[str] = ()

    @property
    @abstractmethod
    def cases(self) -> Sequence[Case]: ...

    @property
    @abstractmethod
    def expected(self) -> Sequence[Mapping[str, Expectation]]:
        """For each case, the expectation on each returned value."""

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
        """A right value to show beside the student's."""

    @abstractmethod
    def suspects(self, output: str) -> Iterator[Suspect]:
        """The explanations to try, the simplest first."""

    def rivals(self, output: str) -> Iterator[Suspect]:
        """The right answers under other conventions."""
        return iter(())

    def smallest(
        self, fails: Callable[[Case, Mapping[str, Expectation]], bool], effort: int
    ) -> Case | None:
        """The smallest new case that fails, found within about `effort` tries."""
        return None

    @abstractmethod
    def edge(self, index: int) -> str:
        """Return the name of the edge that a case lies on, or nothing. Edge cases come last."""

    def right_value(self, arguments: Sequence[Any]) -> Any:
        """Return what a right function returns for these arguments. It needs an oracle."""
        raise NotImplementedError

    def with_setting(self, name: str, value: Any) -> "Task":
        """Return this task with another value for one of its `settings`."""
        raise NotImplementedError
