"""Defines the form of an exercise, which is everything that its one file declares."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cached_property
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from .draw import Draw, realize

NOTHING: Mapping[str, Any] = MappingProxyType({})


class Case:
    """Holds one set of inputs as attributes, with the `convention` and the oracle's `result`."""

    def __init__(self, solve: Callable[["Case"], Any], inputs: Mapping[str, Any]) -> None:
        self.__dict__.update(inputs)
        self._solve, self.inputs = solve, inputs

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the case has no input named {name}")

    @cached_property
    def result(self) -> Any:
        """What the oracle returns for these inputs."""
        return self._solve(self)

    @cached_property
    def size(self) -> int:
        """How many numbers the inputs hold."""
        return sum(getattr(value, "size", 1) for value in self.inputs.values())

    @cached_property
    def pickles(self) -> dict[Any, bytes]:
        """The arguments as they were sent to a worker, kept for the next student."""
        return {}

    def but(self, **changes: Any) -> "Case":
        """Return this case with some inputs replaced."""
        return Case(self._solve, {**self.inputs, **changes})


class Undefined(Exception):
    """Raised by a mistake on a case where code that makes it may return anything."""


class Mistake(NamedTuple):
    """A way to be wrong, with a sentence for the student. Mistakes stack, up to three deep.

    `given` returns the inputs (or the `convention`) that the code acts as if it had been given.
    `returns` is a wrong implementation. `then` distorts a returned value. `on` names the one
    value that the mistake concerns. Of the mistakes that share a `slot`, a stack holds at most one.
    `when` says under which conventions it is a mistake, if not under all.
    """

    id: str
    message: str
    given: Callable[[Case], Mapping[str, Any]] | None = None
    returns: Callable[[Case], Any] | None = None
    then: Callable[[Any, Case], Any] | None = None
    on: str = ""
    slot: str = ""
    when: Callable[[Any], bool] | None = None


def slips(flawed: Callable[..., Any]) -> Callable[..., Mistake]:
    """Return a maker of mistakes that each replace a part of `flawed(case, **parts)`.

    Such mistakes can be combined, because they share that one implementation.

    The result is called as `slip(id, message, on="", part=replacement)`.
    """

    def returns(case: Case) -> Any:
        return flawed(case, **case.parts)

    def slip(id: str, message: str, on: str = "", **parts: Any) -> Mistake:
        def given(case: Case) -> dict[str, Any]:
            return {"parts": {**case.inputs.get("parts", {}), **parts}}

        return Mistake(id, message, given, returns, on=on, slot="+".join(parts))

    return slip


class Property(NamedTuple):
    """A law that `holds(student's function, case)`; `message` says that it does not.

    It earns no points. It explains a failure that no mistake reproduces or, with `advice`, adds
    a note to a pass.
    """

    message: str
    holds: Callable[[Callable[[Case], Any], Case], bool]
    advice: bool = False


class Exercise(NamedTuple):
    """A function to write. Its id and arguments are the oracle's name and positional parameters.

    statement, solution: Jinja2 sources of Markdown with $LaTeX$, and of Python.
    generate: returns the arguments by name. Further keys are inputs that an assignment may ask for;
        the key `slack` is how many tolerances an iterative optimizer may be off on that
        case, though `tolerance` holds the median case to far less.
    outputs: the returned values, in order, each with its share of the points.
    expect: for an output that is not simply `Close` to the oracle's, its expectation on a case.
    extras: further values that an assignment may ask for, from the case and the returned value.
    objectives: which of the convention's objectives the answer depends on.
    uses: earlier exercises that a solution may call; their bugs are not charged again here.
    keeps: arguments that the function must not change.
    edges: tests for the edge cases, by words that complete "It is wrong only with". A value that
        is wrong on those alone keeps four fifths of its share.
    roles: what each input stands for, by name, as one of `graders.roles.ROLES`. An empty string
        takes away the role that the name usually has.
    hints: by the id of a mistake, a sentence to add for the student when that mistake is named.
    options: which of the convention's options the answer depends on.
    intermediates: the quantities on the way to the result, in order, each under the words that
        follow "is the right".
    """

    oracle: Callable[..., Any]
    generate: Callable[[Draw], Mapping[str, Any]]
    statement: str
    title: str = ""
    solution: str = ""
    outputs: Mapping[str, float] = MappingProxyType({"result": 1})
    expect: Mapping[str, Callable[[Case], Any]] = NOTHING
    extras: Mapping[str, Callable[[Case, Any], Any]] = NOTHING
    mistakes: Sequence[Mistake] = ()
    properties: Sequence[Property] = ()
    objectives: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    keeps: tuple[str, ...] = ()
    cases: int = 30
    points: float = 5
    edges: Mapping[str, Callable[[Case], bool]] = NOTHING
    roles: Mapping[str, str] = NOTHING
    hints: Mapping[str, str] = NOTHING
    options: tuple[str, ...] = ()
    intermediates: Mapping[str, Callable[[Case], Any]] = NOTHING

    @property
    def id(self) -> str:
        """The exercise's name, which is that of its oracle."""
        return self.oracle.__name__

    @property
    def kind(self) -> str:
        """The word "code", which tells an exercise from a question."""
        return "code"

    @property
    def depends_on(self) -> tuple[str, ...]:
        """The parts of a convention that the answer depends on, for `Convention.restricted`."""
        return (*self.objectives, *self.options)

    @property
    def arguments(self) -> tuple[str, ...]:
        """The names of the arguments that the student's function takes."""
        code = self.oracle.__code__
        return tuple(n for n in code.co_varnames[: code.co_argcount] if n != "convention")

    def case(self, draw: Draw) -> Case:
        """Draw one case with the generator."""
        inputs = {**self.generate(draw), **draw.fixed, "convention": draw.convention}
        return Case(self.solve, inputs)

    def edge(self, case: Case) -> str:
        """Return the name of the edge that a case lies on, or nothing for an ordinary case."""
        return next((name for name, lies_on in self.edges.items() if lies_on(case)), "")

    def solve(self, case: Case) -> Any:
        """Return what the oracle gives on a copy of the case's inputs."""
        code = self.oracle.__code__
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        given = {name: case.inputs[name] for name in names if name in case.inputs}
        return self.oracle(**{n: v if n == "convention" else _own(v) for n, v in given.items()})

    def output(self, name: str, case: Case, returned: Any) -> Any:
        """Pick one named value out of what the oracle, or wrong code, returned."""
        if name in self.extras:
            return self.extras[name](case, returned)
        return returned if len(self.outputs) == 1 else returned[list(self.outputs).index(name)]


def _own(value: Any) -> Any:
    """Return a copy, so that an oracle that works in place cannot change the case."""
    if isinstance(value, np.ndarray):
        return value.copy()
    return realize(value) if isinstance(value, int | float) else deepcopy(value)
