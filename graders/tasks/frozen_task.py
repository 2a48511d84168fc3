"""Reads a task from stored data, so that it scores and names mistakes without a solution."""

import io
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from math import isfinite
from typing import Any, NamedTuple

import numpy as np

from ..errors import UsageError
from ..exercise import NOTHING, Case
from ..expectations import Expectation
from ..report import Finding, printable
from ..roles import Roles
from ..sandbox import channel
from ..sandbox.limits import MB
from ..stored import checked
from .frozen_values import unpack
from .task import CRASH, Spec, Suspect, Task

LARGEST_PART = 16 * MB
_MALFORMED = (
    *(ArithmeticError, AttributeError, EOFError, LookupError, RecursionError, TypeError),
    *(ValueError, channel.Garbled, zlib.error),
)


class Frozen(NamedTuple):
    """Holds a stored task as two compressed parts. Code that passes needs only the first."""

    cases: bytes
    mistakes: bytes


@contextmanager
def reading(problem: str) -> Iterator[None]:
    """Turn whatever malformed data raises into a UsageError with this message."""
    try:
        yield
    except _MALFORMED:
        raise UsageError(problem) from None


def deflate(message: Any) -> bytes:
    """Encode plain data and arrays, and compress them."""
    return zlib.compress(channel.encode(message, LARGEST_PART), 1)


def inflate(part: bytes) -> Any:
    """Return the data that `deflate` was given."""
    frame = zlib.decompressobj().decompress(part, LARGEST_PART + 8)
    return channel.read(io.BytesIO(frame), LARGEST_PART)


def checked_spec(fields: Sequence[Any]) -> Spec:
    """Return the spec that a stored list stands for. Raise ValueError if it is unsound."""
    id, exercise, functions, arguments, returns, points, uses, keeps, columns, *later = fields
    stored, beside = later or (None, "")  # Release 0.1.0 stored neither.
    words = [id, exercise, *functions, *arguments, *returns, *uses, *keeps, beside]
    shares = returns.values()
    if not (functions and shares and all(word.isprintable() for word in words)):
        raise ValueError
    if not all(isfinite(n) and n >= 0 for n in (points, *shares)) or not sum(shares):
        raise ValueError
    adapter = None
    if stored is not None:
        from ..adapting.adapter import Adapter

        adapter = checked(Adapter, stored)
        if list(adapter.inputs) != list(arguments) or list(adapter.results) != list(returns):
            raise ValueError
        if adapter.bias not in (0, -1) or not adapter.function.isprintable():
            raise ValueError
    return Spec(
        *(id, exercise, tuple(functions), tuple(arguments), returns, points),
        *(tuple(uses), tuple(keeps), bool(columns), adapter, beside),
    )


class FrozenTask(Task):
    """A task that reads its cases, answers and mistakes from stored data.

    damaged: what the user is told if the data turns out to be malformed.
    default_roles: the roles of the inputs, if the data stores none.
    """

    def __init__(
        self,
        spec: Spec,
        frozen: Frozen,
        damaged: str,
        *,
        dealt: bool = False,
        default_roles: Mapping[str, str] = NOTHING,
    ) -> None:
        self.spec, self.dealt = spec, dealt
        self._frozen, self._damaged = frozen, damaged
        self._default_roles = default_roles

    @cached_property
    def cases(self) -> Sequence[Case]:
        """The stored cases that are scored."""
        return [case for case, _ in self._scored]

    @cached_property
    def expected(self) -> Sequence[Mapping[str, Expectation]]:
        """For each case, the stored expectation on each returned value."""
        return [expected for _, expected in self._scored]

    @cached_property
    def further_cases(self) -> Sequence[tuple[Case, Mapping[str, Expectation]]]:
        """The stored small cases, with their expectations."""
        return self._read("small")

    @cached_property
    def roles(self) -> Roles:
        """What each input stands for."""
        return Roles(self._texts("roles", self._default_roles), self.spec.arguments)

    @cached_property
    def hints(self) -> Mapping[str, str]:
        """The exercise's hints, by the id of a mistake."""
        return self._texts("hints", NOTHING)

    def answer(self, case: Case, output: str) -> Any:
        """Return the stored answer to one of the task's own cases."""
        return case.result[output]

    def edge(self, index: int) -> str:
        """Return the name of the edge that a case lies on, or an empty string."""
        with reading(self._damaged):
            edges = self._records.get("edges")
            return printable(edges[index], 100) if edges else ""

    def suspects(self, output: str) -> Iterator[Suspect]:
        """Yield the stored single mistakes."""
        return self._suspects("suspects", output)

    def rivals(self, output: str) -> Iterator[Suspect]:
        """Yield the stored answers under other conventions."""
        return self._suspects("rivals", output)

    def further_help(self, part: str) -> Any:
        """Return an optional part of the stored data, unchecked, or None if it is absent."""
        with reading(self._damaged):
            return self._mistakes.get("further", {}).get(part)

    def smallest(
        self, fails: Callable[[Case, Mapping[str, Expectation]], bool], effort: int
    ) -> Case | None:
        """Return the first of the stored small cases that fails, or None."""
        small = self.further_cases[:effort]
        return next((case for case, expected in small if fails(case, expected)), None)

    @cached_property
    def _records(self) -> Any:
        return inflate(self._frozen.cases)

    @cached_property
    def _mistakes(self) -> Any:
        return inflate(self._frozen.mistakes)

    @cached_property
    def _scored(self) -> list[tuple[Case, Mapping[str, Expectation]]]:
        return self._read("scored")

    def _texts(self, group: str, default: Mapping[str, str]) -> Mapping[str, str]:
        with reading(self._damaged):
            stored = self._records.get(group, default)
            return {printable(key): printable(text) for key, text in stored.items()}

    def _read(self, group: str) -> list[tuple[Case, Mapping[str, Expectation]]]:
        with reading(self._damaged), np.errstate(all="ignore"):
            if not self._records[group]:
                raise ValueError  # With no cases, anything would pass.
            return [self._case(*unpack(record)) for record in self._records[group]]

    def _case(self, inputs: Any, expected: Any, answers: Any) -> tuple[Case, Any]:
        if inputs.keys() - {"slack"} != set(self.spec.arguments) - {"slack"}:
            raise ValueError
        if not list(expected) == list(answers) == list(self.spec.returns):
            raise ValueError
        for name, expectation in expected.items():
            expectation.distance(answers[name])  # Fails here, not in grading, if it is malformed.
        float(inputs.get("slack", 1))
        return Case(lambda case: answers, inputs), expected

    def _suspects(self, group: str, output: str) -> Iterator[Suspect]:
        with reading(self._damaged):
            listed = self._mistakes[group][list(self.spec.returns).index(output)]
            for findings, outcomes in listed:
                named = tuple(Finding(printable(id), printable(text)) for id, text in findings)
                yield Suspect(named, partial(self._on, outcomes, output))

    def _on(self, outcomes: Any, output: str, index: int) -> Any:
        with reading(self._damaged):
            outcome = unpack(outcomes[index])
            if outcome is None or isinstance(outcome, str):
                return None if outcome is None else CRASH
            outcome.distance(self.answer(self.cases[index], output))
            return outcome
