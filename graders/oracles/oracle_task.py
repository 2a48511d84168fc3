"""Makes a task's cases with an exercise's generator, and its answers with the oracle."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import takewhile
from random import Random
from typing import Any

import numpy as np

from ..draw import Decks, Draw
from ..errors import UsageError, did_you_mean
from ..exercise import Case, Exercise, Mistake, Undefined
from ..expectations import Close, Expectation
from ..report import Finding
from ..roles import Roles
from ..tasks.task import CRASH, Suspect, Task
from .interface import Interface as Interface
from .interface import spec_of

_FURTHER_CASES = 8
# PyTorch works in single precision unless it is told otherwise.
_SLACK_FOR_TENSORS = 50


class OracleTask(Task):
    """A task that computes its cases and answers from an exercise's own code.

    It keeps what it computes, so students who share a convention and a seed can share one.
    """

    has_oracle = True

    def __init__(
        self,
        exercise: Exercise,
        convention: Any,
        seed: int = 0,
        *,
        interface: Interface = Interface(),  # noqa: B008 (immutable)
        points: float | None = None,
        dealt: bool = False,
        practice: Task | None = None,
    ) -> None:
        self.exercise, self.convention, self.seed = exercise, convention, seed
        self.fixed, self.dealt, self.properties = interface.fixed, dealt, exercise.properties
        self.spec = spec_of(exercise, interface, convention, points)
        self._terms = self.spec.adapter.results if self.spec.adapter else {}
        outputs = [self.output_of(name) for name in self.spec.returns]
        _require(outputs, [*exercise.outputs, *exercise.extras], f"{exercise.id} returns no")
        if set(self.spec.arguments) - set(exercise.arguments):
            _require(self.spec.arguments, list(self.simplest().inputs), f"{exercise.id} takes no")
        if any(term.views for term in self._terms.values()):
            self.properties = ()  # They are laws about the values as the exercise lays them out.
        self.practice, self.interface = practice, interface
        held = [name for name in self.fixed if name not in self.spec.arguments]
        self.settings = [name for name in self.spec.returns if name in held]
        mistakes = [m for m in exercise.mistakes if not m.when or m.when(convention)]
        self.known_mistakes = self._relabelled(mistakes) if self._terms else mistakes
        self.editions = [self._edition(n, other) for n, other in enumerate(interface.also, 2)]
        for own, twin in zip(self.editions, practice.editions if practice else ()):
            own.practice = twin
        self.oracle_outputs = tuple(exercise.outputs)
        self.intermediates = exercise.intermediates
        self._mistaken: dict[tuple[Any, ...], Case] = {}
        self._wholes: dict[tuple[Case, str], Expectation] = {}

    def _edition(self, number: int, interface: Interface) -> "OracleTask":
        exercise = interface.exercise or self.exercise
        convention = self.convention
        if interface.convention:
            convention = interface.convention.restricted(exercise.depends_on)
        task = OracleTask(
            *(exercise, convention, self.seed),
            interface=interface,
            points=self.spec.points,
            dealt=self.dealt,
        )
        task.spec = task.spec._replace(id=f"{self.spec.id}, edition {number}")
        return task

    def output_of(self, result: str) -> str:
        """Return the name of the exercise's output that one of the task's results comes from."""
        return self._terms[result].name if self._terms else result

    def _relabelled(self, mistakes: Sequence[Mistake]) -> list[Mistake]:
        """Return the mistakes, with each that concerns one output restated for its results."""
        results: dict[str, list[str]] = {"": [""]}
        for result in self.spec.returns:
            results.setdefault(self.output_of(result), []).append(result)
        return [m._replace(on=result) for m in mistakes for result in results.get(m.on, ())]

    @cached_property
    def cases(self) -> Sequence[Case]:
        """The scored cases, drawn from the seed, with the edge cases last."""
        if self.spec.is_variable:
            return [self.simplest()]  # There is only the course's data.
        cases = self._drawn(f"{self.seed}/{self.exercise.id}", self.exercise.cases)
        # Code that hangs on an edge case has then been seen on all the others.
        return sorted(cases, key=lambda case: bool(self.exercise.edge(case)))

    @cached_property
    def further_cases(self) -> Sequence[tuple[Case, Mapping[str, Expectation]]]:
        """A few cases from another seed, with their expectations."""
        cases = self._drawn(f"further/{self.seed}/{self.exercise.id}", _FURTHER_CASES)
        return [(case, self.expect(case)) for case in cases]

    def _case(self, draw: Draw) -> Case:
        case = self.exercise.case(draw)
        if self.spec.adapter and self.spec.adapter.has_tensors:
            return case.but(slack=max(_SLACK_FOR_TENSORS, case.inputs.get("slack", 1)))
        return case

    def _drawn(self, seed: str, count: int) -> list[Case]:
        stream = Random(seed)
        decks, cases = Decks(stream), []
        for _ in range(count):
            decks.next_case()
            draw = Draw(decks, stream, self.convention, self.fixed, False)
            cases.append(self._case(draw))
        return cases

    @cached_property
    def roles(self) -> Roles:
        """What each input stands for, as the exercise has it."""
        return Roles(self.exercise.roles, self.spec.arguments)

    @property
    def hints(self) -> Mapping[str, str]:
        """The exercise's hints, by the id of a mistake."""
        return self.exercise.hints

    def edge(self, index: int) -> str:
        """Return the name of the edge that a case lies on, or an empty string."""
        return self.exercise.edge(self.cases[index])

    def with_setting(self, name: str, value: Any) -> Task:
        """Return this task with the same cases, but another value for one setting."""
        interface = self.interface._replace(fixed={**self.fixed, name: value})
        other = OracleTask(
            self.exercise, self.convention, interface=interface, points=self.spec.points
        )
        other.cases = [case.but(**{name: value}) for case in self.cases]
        return other

    @cached_property
    def expected(self) -> Sequence[Mapping[str, Expectation]]:
        """For each case, the expectation on each returned value."""
        return [self.expect(case) for case in self.cases]

    def draw(self, pick: Callable[[int], int]) -> Case:
        """Return the case that a sequence of picks stands for. Lower picks give simpler cases."""
        small = pick(2) == 0
        stream = Random(pick(1000))
        return self._case(Draw(pick, stream, self.convention, self.fixed, small))

    def simplest(self) -> Case:
        """Return the case that Hypothesis shrinks towards, which is the worked example."""
        return self.draw(lambda options: 0)

    def expect(self, case: Case) -> dict[str, Expectation]:
        """Return the expectation on each returned value, for any case."""
        return {name: self._expectation(case, name) for name in self.spec.returns}

    def answer(self, case: Case, output: str) -> Any:
        """Return the oracle's value for one output, for any case."""
        return self._laid_out(self._whole(case, output), output)

    def suspects(self, output: str) -> Iterator[Suspect]:
        """Yield an explanation for each stack of mistakes, the simplest first."""
        from ..tasks.stacks import stacks  # Code that passes never needs it.

        for stack in stacks(self, output):
            yield self.suspect(stack, output)

    def rivals(self, output: str) -> Iterator[Suspect]:
        """Yield the answers that are right under other conventions."""
        names = self.exercise.depends_on
        for rival in self.convention.rivals(names):
            message = (
                f"It is right for {rival.describe(names)}; "
                f"your sheet asks for {self.convention.describe(names)}."
            )
            given = partial(lambda case, other: {"convention": other}, other=rival)
            yield self.suspect([Mistake("other-convention", message, given)], output, keep=False)

    def suspect(self, stack: Sequence[Mistake], output: str, keep: bool = True) -> Suspect:
        """Return the explanation that the code makes all these mistakes.

        With `keep`, the oracle's runs are remembered for other stacks that need the same ones.
        """

        def on(index: int) -> Any:
            try:
                case = self.cases[index]
                seen = self._seen(stack, case) if keep else _mistaken(stack, case)
                right_for_other_inputs = not any(m.returns or m.then for m in stack)
                if right_for_other_inputs and self.output_of(output) in self.exercise.outputs:
                    return self._expectation(seen, output)
                return self._expectation_of_wrong(stack, index, seen, output)
            except Undefined:
                return None
            except (ArithmeticError, LookupError, TypeError, ValueError):
                return CRASH

        return Suspect(tuple(Finding(m.id, m.message) for m in stack), on)

    def sources(self, output: str) -> list[str]:
        """Return, for an extra value, the oracle's own values that are returned before it."""
        if output not in self.exercise.extras or any(t.views for t in self._terms.values()):
            return []
        before = takewhile(lambda name: name != output, self.spec.returns)
        return [name for name in before if name in self.exercise.outputs]

    def wrong_answer(self, stack: Sequence[Mistake], case: Case, output: str) -> Any:
        """Return the value that code with these mistakes gives."""
        return self._laid_out(self._distorted(stack, case, _mistaken(stack, case), output), output)

    def smallest(
        self, fails: Callable[[Case, Mapping[str, Expectation]], bool], effort: int
    ) -> Case | None:
        """Return the smallest new case that fails, if about `effort` tries find one."""
        # Nothing is smaller than the simplest case, so if that fails Hypothesis need not load.
        if fails(case := self.simplest(), self.expect(case)):
            return case
        from .shrink import shrink

        return shrink(self.draw, lambda case: fails(case, self.expect(case)), effort, self.seed)

    def right_results(self, inputs: Mapping[str, Any]) -> dict[str, Any]:
        """Return each right result for these inputs, by name."""
        case = Case(self.exercise.solve, {**self.fixed, **inputs, "convention": self.convention})
        return {name: self.answer(case, name) for name in self.spec.returns}

    def _whole(self, case: Case, result: str) -> Any:
        """Return the right value of a result's output, as the exercise lays it out."""
        return self.exercise.output(self.output_of(result), case, case.result)

    def _laid_out(self, whole: Any, result: str) -> Any:
        return self._terms[result].of(whole) if self._terms else whole

    def _expectation(self, case: Case, result: str) -> Expectation:
        inner = self._on_whole(case, result)
        return self._through(inner, self._whole(case, result), result) if self._terms else inner

    def _on_whole(self, case: Case, result: str) -> Expectation:
        custom = self.exercise.expect.get(self.output_of(result))
        expectation: Expectation = custom(case) if custom else _usual(self._whole(case, result))
        return expectation

    def _through(self, inner: Expectation, whole: Any, result: str) -> Expectation:
        from ..view_expectations import through

        return through(inner, whole, result, self._terms)

    def _expectation_of_wrong(
        self, stack: Sequence[Mistake], index: int, seen: Case, result: str
    ) -> Expectation:
        case, expected = self.cases[index], self.expected[index][result]
        if not self._terms:
            return expected.like(self._distorted(stack, case, seen, result))
        # The mistakes that any value invites, such as a factor of 2, are made in the course's one.
        general = [m for m in stack if m.then and m not in self.known_mistakes]
        whole = self._distorted([m for m in stack if m not in general], case, seen, result)
        if general:
            return expected.like(_after(general, self._laid_out(whole, result), seen, result))
        if (case, result) not in self._wholes:
            self._wholes[case, result] = self._on_whole(case, result)
        return self._through(self._wholes[case, result].like(whole), whole, result)

    def _seen(self, stack: Sequence[Mistake], case: Case) -> Case:
        """Return the case as wrong code sees it, reusing an earlier run of the oracle.

        Stacks that differ only in how they distort the result share one run.
        """
        key = (case, *((m.given, m.returns) for m in stack if m.given or m.returns))
        if key not in self._mistaken:
            if len(self._mistaken) > 2000:
                self._mistaken.clear()
            self._mistaken[key] = _mistaken(stack, case)
        return self._mistaken[key]

    def _distorted(self, stack: Sequence[Mistake], case: Case, seen: Case, output: str) -> Any:
        value = self.exercise.output(self.output_of(output), case, seen.result)
        return _after(stack, value, seen, output)


def _usual(value: Any) -> Expectation:
    """Return the expectation on a value for which the exercise declares none."""
    if isinstance(value, float | int) or (type(value) is np.ndarray and value.dtype.kind in "fiub"):
        return Close(value)
    from ..structure_expectations import equal_to

    return equal_to(value)


def _after(stack: Sequence[Mistake], value: Any, seen: Case, output: str) -> Any:
    """Return a value once the mistakes that distort it have done so."""
    for mistake in stack:
        if mistake.then and mistake.on in ("", output):
            value = mistake.then(np.asarray(value) if np.isscalar(value) else value, seen)
    return value


def _mistaken(stack: Sequence[Mistake], case: Case) -> Case:
    """Return the case as the wrong code sees it, with that code's result."""
    for mistake in stack:
        if mistake.given:
            case = case.but(**mistake.given(case))
    for mistake in stack:
        if mistake.returns:
            wrong = case.but()
            wrong.result = mistake.returns(case)
            return wrong
    return case


def _require(names: Sequence[str], known: Sequence[str], problem: str) -> None:
    for name in names:
        if name not in known or name == "convention":
            offered = ", ".join(n for n in known if n != "convention")
            raise UsageError(f"{problem} {name!r}; it has {offered}.{did_you_mean(name, known)}")
