"""Finds several mistakes at once without an oracle, by peeling them off one at a time.

A mistake that rescales an argument is undone by calling the code with the opposite change. One
that scales the result is undone by arithmetic on the single mistakes' values. What is left must be
a single mistake, on every case, or one of the pairs whose fingerprints a practice file holds.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, takewhile
from typing import Any, NamedTuple

import numpy as np

from ..draw import Array
from ..exercise import Case
from ..expectations import Partition, numeric
from ..report import Finding
from ..scoring.attempt import Attempt
from ..scoring.tolerance import is_within
from ..tasks.task import CRASH, Suspect, Task
from .help_data import fingerprint, fingerprint_groups, help_part, telling_cases
from .matching import first_match, wrong_value_cases

_MOST_RUNS = 6
_MOST_PROBES = 120
_LARGEST_DENOMINATOR = 2000
_FINGERPRINT_TOLERANCE = 2e-6
_POWERS = (1, 0.5, 2)


class _Rescaling(NamedTuple):
    """A mistake that acts as if an argument were factor · N^power times as large, plus a shift."""

    finding: Finding
    argument: str
    factor: float
    power: int
    shift: int


# A value, not a closure, because a case keeps its pickled arguments by their source.
@dataclass(frozen=True)
class _Undoing:
    """Supplies the arguments under which code with these mistakes acts as if it had none."""

    task: Task
    rescalings: tuple[_Rescaling, ...]
    source: Any

    def __call__(self, case: Case, name: str) -> Any:
        value = self.source(case, name) if self.source else case.inputs[name]
        for _, argument, factor, power, shift in self.rescalings:
            if argument == name and shift:
                value -= shift
            elif argument == name:
                value /= factor * (float(self.task.row_count(case)) ** power if power else 1)
        return value


class _Layer(NamedTuple):
    """A single mistake, read as raising the result to a power and scaling it."""

    suspect: Suspect
    power: float

    def applied(self, value: Any, right: Array, wrong: Array) -> Any:
        """Return what becomes of a value, given that the right one becomes the wrong one."""
        return _ratio(wrong, right**self.power) * value**self.power


def peeled(
    attempt: Attempt,
    output: str,
    singles: Sequence[Suspect],
    earlier: Sequence[Finding],
    quick: bool,
) -> tuple[Finding, ...]:
    """Return up to three mistakes that together explain a value, or two if it must be `quick`.

    Rescalings among the `earlier` mistakes, of the values before this one, do not count.
    """
    return _Search(attempt, output, singles).run(earlier, quick)


class _Search:
    """Tries each stack on one wrong case, and those that fit it on all."""

    def __init__(self, attempt: Attempt, output: str, singles: Sequence[Suspect]) -> None:
        self._attempt, self._output, self._task = attempt, output, attempt.task
        self._singles = singles
        self._slots = help_part(self._task, "slots") or {}
        wrong, self._telling = wrong_value_cases(attempt, output), telling_cases(self._task)
        self._index = next((i for i in self._telling if i in wrong), wrong[len(wrong) // 2])
        self._groups = fingerprint_groups(self._task, output)
        self._probed: dict[tuple[tuple[_Rescaling, ...], int], Any] = {}
        self._runs = _MOST_RUNS if attempt.cut_short else 0

    def run(self, earlier: Sequence[Finding], quick: bool) -> tuple[Finding, ...]:
        """Return the findings of the smallest stack that fits."""
        rescalings = self._rescalings()
        known = tuple(r for r in rescalings if r.finding in earlier)
        layers = [layer for suspect in self._singles for layer in self._layers(suspect)]
        stacks: dict[int, list[tuple[Suspect, Any]]] = {}
        for size in range(2 - bool(known), 3 if quick else 4):
            choices = [
                (count, (*known, *more))
                for count in range(min(size, 2) + 1)
                for more in combinations(rescalings, count)
                if len({r.argument for r in (*known, *more)}) == len(known) + count
            ]
            for count, undone in choices[:_MOST_PROBES]:
                if size - count not in stacks:
                    stacks[size - count] = list(self._stacks(size - count, layers))
                if found := self._fitting(undone, stacks[size - count]):
                    return found
                if size - count == 2 and (found := self._stored_pair(undone, earlier)):
                    return found
        return ()

    def _stored_pair(
        self, undone: tuple[_Rescaling, ...], earlier: Sequence[Finding]
    ) -> tuple[Finding, ...]:
        """Return the pair whose fingerprints the values have, once these mistakes are undone."""
        task, attempt, output = self._task, self._attempt, self._output
        stored = task.further_help("pairs")
        before = list(takewhile(lambda name: name != output, attempt.wrong))
        # A value may follow from an earlier choice, and few cases cannot tell how that was made.
        if not stored or (not earlier and any(attempt.wrong[name] for name in before)):
            return ()
        places, prints = stored[output]
        groups = self._groups
        if undone and (len(groups[0]) > 1 or self._runs >= _MOST_RUNS):
            return ()
        yours = [fingerprint(self._numbers(undone, index) for index in group) for group in groups]
        first = tuple(rescaling.finding for rescaling in undone)
        for pair in places[np.isclose(prints, yours, _FINGERPRINT_TOLERANCE, 0).all(axis=1)]:
            findings = first + tuple(f for place in pair for f in self._singles[place].findings)
            if self._may_stack(findings):
                return findings
        return ()

    def _numbers(self, undone: tuple[_Rescaling, ...], index: int) -> Any:
        """Return what a fingerprint takes from the student's value on a case."""
        value, expected = self._probe(undone, index), self._task.expected[index][self._output]
        return expected.census(value) if isinstance(expected, Partition) else value

    def _rescalings(self) -> list[_Rescaling]:
        # With an oracle this is only the quick search, which has no time to work them out.
        stored = self._task.further_help("rescalings") or {}
        findings = {s.findings[0].id: s.findings[0] for s in reversed(self._singles)}
        listed = [_Rescaling(findings[id], *rest) for id, rest in stored.items() if id in findings]
        # Under a negative penalty or step, a loop that waits for a tolerance need never end.
        may_hang = self._task.roles.arguments_with("tolerance")
        return [r for r in listed if r.factor > 0 or not may_hang]

    def _undoing(self, undone: tuple[_Rescaling, ...]) -> Any:
        caller = self._attempt.caller
        return caller._replace(source=_Undoing(self._task, undone, caller.source))

    def _probe(self, undone: tuple[_Rescaling, ...], index: int) -> Any:
        """Return the student's value on one case, with these mistakes undone."""
        if not undone:
            values = self._attempt.values
            return values[index].get(self._output) if index < len(values) else None
        if (undone, index) not in self._probed and self._runs < _MOST_RUNS:
            caller = self._undoing(undone)
            (reply,) = caller.run([self._task.cases[index]]).replies
            if reply.failure and reply.failure.is_fatal:
                self._runs = _MOST_RUNS  # Each further call could cost a whole time limit.
            self._probed[undone, index] = caller.values(reply).get(self._output)
        return self._probed.get((undone, index))

    def _layers(self, suspect: Suspect) -> Iterator[_Layer]:
        """Yield how a single mistake may act on the result of another."""
        pairs = [self._values(suspect, index) for index in {self._index, *self._telling}]
        usable = [pair for pair in pairs if pair]
        if len(usable) < len(pairs) or all(np.allclose(*pair) for pair in usable):
            return
        for power in _POWERS:
            if all(_is_simple_multiple(wrong, right**power) for right, wrong in usable):
                yield _Layer(suspect, power)
                return

    def _values(self, suspect: Suspect, index: int) -> tuple[Array, Array] | None:
        """Return the right value and the suspect's, if both are numbers of one shape."""
        right = numeric(getattr(self._task.expected[index][self._output], "value", None))
        wrong = numeric(getattr(suspect.on(index), "value", None))
        if right is None or wrong is None or right.shape != wrong.shape:
            return None
        return right, wrong

    def _stacks(self, size: int, layers: list[_Layer]) -> Iterator[tuple[Suspect, Any]]:
        """Yield each stack of this size, with its expectation on the one case."""
        if size == 0:
            right = Suspect((), lambda index: self._task.expected[index][self._output])
            yield right, right.on(self._index)
            return
        for upon in combinations(layers, size - 1):
            for base in self._singles:
                findings = tuple(f for s in (base, *(u.suspect for u in upon)) for f in s.findings)
                if self._may_stack(findings):
                    suspect = self._layered(base, upon, findings)
                    if (expectation := suspect.on(self._index)) not in (None, CRASH):
                        yield suspect, expectation

    def _layered(
        self, base: Suspect, layers: tuple[_Layer, ...], findings: tuple[Finding, ...]
    ) -> Suspect:
        def on(index: int) -> Any:
            if not layers:
                return base.on(index)
            start, *pairs = (self._values(s, index) for s in (base, *(u.suspect for u in layers)))
            if not start or not all(pairs):
                return None
            value = start[1]
            for layer, pair in zip(layers, pairs):
                assert pair
                value = layer.applied(value, *pair)
            return self._task.expected[index][self._output].like(value)

        return Suspect(findings, on)

    def _may_stack(self, findings: Sequence[Finding]) -> bool:
        return len({self._slots.get(id, id) for id, _ in findings}) == len(findings)

    def _fitting(
        self, undone: tuple[_Rescaling, ...], stacks: list[tuple[Suspect, Any]]
    ) -> tuple[Finding, ...]:
        """Return the findings of the first stack that fits, once these mistakes are undone."""
        if (value := self._probe(undone, self._index)) is None:
            return ()
        first, case = tuple(r.finding for r in undone), self._task.cases[self._index]
        fitting = [
            suspect._replace(findings=first + suspect.findings)
            for suspect, expectation in stacks
            if is_within(expectation.distance(value), case)
            and self._may_stack(first + suspect.findings)
        ]
        if not fitting:
            return ()
        attempt = self._attempt
        if undone:
            if self._runs >= _MOST_RUNS:
                return ()
            self._runs += 1
            aside = {index for index, values in enumerate(attempt.values) if not values}
            # No count can be lowered below 0, so an extra step cannot be undone there.
            aside |= attempt.idle_cases if any(r.shift for r in undone) else set()
            attempt = Attempt(self._undoing(undone)).without(aside)
            if attempt.crashes:
                return ()
            if not attempt.wrong[self._output]:
                return first
        return first_match(attempt, self._output, fitting)


def _ratio(wrong: Array, right: Array) -> float:
    return float(np.vdot(wrong, right) / np.vdot(right, right)) if right.any() else 1.0


def _is_simple_multiple(wrong: Array, right: Array) -> bool:
    """Return whether one value is the other times a plain fraction, or the root of one."""
    ratio = _ratio(wrong, right)
    if not (ratio and abs(ratio) < 1e6 and np.allclose(wrong, ratio * right, 1e-9, 1e-12)):
        return False
    square = ratio**2
    return abs(Fraction(square).limit_denominator(_LARGEST_DENOMINATOR) / square - 1) < 1e-11
