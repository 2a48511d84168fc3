"""Finds the catalogue exercise, convention and adapter that reproduce a part of a solution.

Each likely binding is called on two cases. Its results are looked for among the oracle's under
every convention, and what is found is then confirmed on cases drawn for that very entry.
"""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from ridgemark.exercises import catalogue
from ridgemark.graders.adapting.adapter import Adapter
from ridgemark.graders.adapting.terms import read_result
from ridgemark.graders.adapting.views import can_undo, undone
from ridgemark.graders.exercise import Case, Exercise
from ridgemark.graders.expectations import Close, numeric
from ridgemark.graders.oracles.oracle_task import Interface, OracleTask
from ridgemark.graders.sandbox.invocation import RESULT, SELF, Place, made, perform
from ridgemark.graders.scoring.tolerance import wrong_outputs
from ridgemark.reference import PRESETS, Convention, Objective
from ridgemark.reference.convention import SCALES, Scale
from ridgemark.reference.options import OPTIONS

from .bindings import Binding, bindings
from .entry import Entry
from .guessing import stated_shape
from .parts import Part, Way
from .recording import Solution
from .time_limit import FAILURES

_SECONDS_FOR_PART, _SECONDS_FOR_CALL, _SECONDS_TO_CONFIRM = 3, 0.3, 5
_MOST_CONVENTIONS_TO_CONFIRM = 6
_SEEDS = (101, 102)
_PLAIN = ("{}", "{}.T", "no_bias({})", "bias({})", "no_bias({}).T")
_DERIVED = (
    *("{}[-1]", "mean({})", "sum({})", "sqrt({})", "2 * {}", "{} / 2", "sqrt(2 * {})"),
    *("-{}", "-{} + 1", "100 * {}", "{} + 1"),
)
_OBJECTIVES = [Objective(*scales) for scales in product(SCALES, (*SCALES, Scale(0.5, 0)))]
# Options that make a generator leave out cases on which courses differ.
_NARROWINGS = {
    "fewest_steps": 1,
    "equal_folds": True,
    "whole_folds": True,
    "bias_settled": True,
    "small_start": True,
}


# A solution may pass these by its choice of solver alone, though the course asks for less.
_ONLY_IF_ASKED = {"min_norm_fit": r"pseudo|pinv|(least|minimum|smallest).norm|singular"}
_COLUMNS = re.compile(r", ?1\)|[x×] ?1\b|\b(a|as|two) columns?\b(?! of)|column vector")


class _Candidate(NamedTuple):
    way: Way
    exercise: Exercise
    binding: Binding


class _Probe:
    """Two telling cases of one exercise, with the oracle's results under any convention."""

    def __init__(self, exercise: Exercise, layout: Convention, fixed: Mapping[str, Any]) -> None:
        self.exercise, self.layout = exercise, layout
        # Step sizes that suit a summed loss are stable under every other scaling too.
        summed = PRESETS["uw"]._replace(ones=layout.ones, labels=layout.labels)
        task = OracleTask(exercise, summed, interface=Interface(fixed={**_NARROWINGS, **fixed}))
        self.cases = sorted(task.cases[:12], key=_blindness)[:2]
        self.outputs = [*exercise.outputs, *exercise.extras]
        self._right: dict[tuple[int, Convention], dict[str, Any]] = {}

    def right(self, index: int, convention: Convention) -> dict[str, Any]:
        """Return, by output, the right value and any expectation of its own."""
        if (index, convention) not in self._right:
            found = self._right[index, convention] = {}
            case = self.cases[index].but(convention=convention)
            for name in self.outputs:
                with suppress(Exception):
                    expect = self.exercise.expect.get(name)
                    found[name] = (
                        self.exercise.output(name, case, case.result),
                        expect and expect(case),
                    )
        return self._right[index, convention]

    def agrees(self, index: int, convention: Convention, term: str, value: Any) -> bool:
        """Return whether a returned value is what this term gives on one of the cases."""
        named = _named(term, convention.bias)
        try:
            whole, expectation = self.right(index, convention)[named.name]
            if expectation and can_undo(named.views):
                shaped = np.reshape(value, np.shape(named.of(whole))) if named.views else value
                return bool(expectation.distance(undone(shaped, named.views, whole)) <= 1)
            return Close(named.of(whole), rtol=1e-4).distance(value) <= 1
        except Exception:
            return False

    def terms_shaped_like(self, value: Any, forms: Sequence[str]) -> list[str]:
        """Return the terms whose value on the first case has the shape of this one."""
        terms = []
        for (name, (whole, _)), form in product(self.right(0, self.layout).items(), forms):
            if "bias(" in form and not re.match("[wW]$|gradient", name):
                continue
            with suppress(Exception):
                if not name.isidentifier() or (".T" in form and np.ndim(whole) < 2):
                    continue
                if _shape(_named(form.format(name), self.layout.bias).of(whole)) == _shape(value):
                    terms.append(form.format(name))
        return terms


class Matcher:
    """Searches the catalogue for the parts of one solution."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        loaded = map(catalogue.load, catalogue.topics())
        self._exercises = [exercise for exercise in loaded if isinstance(exercise, Exercise)]
        self._probes: dict[str, _Probe | None] = {}
        self._found: list[Convention] = []
        docstrings = " ".join(part.docstring for part in solution.parts.values())
        self._speaks_of_columns = bool(_COLUMNS.search(docstrings))

    def match(self, part: Part) -> Entry | None:
        """Return an entry under which the part passes fresh cases, or None if there is none."""
        deadline = time.process_time() + _SECONDS_FOR_PART
        ran = []
        for candidate in self._candidates(part):
            for probe, pieces in self._calls(candidate):
                ran.append((candidate, probe, pieces))
                if entry := self._explain(candidate, probe, pieces, _PLAIN):
                    return entry
            if time.process_time() > deadline:
                break
        deadline = time.process_time() + _SECONDS_FOR_PART / 2
        for candidate, probe, pieces in ran:
            if entry := self._explain(candidate, probe, pieces, (*_PLAIN, *_DERIVED)):
                return entry
            if time.process_time() > deadline:
                break
        return None

    def _candidates(self, part: Part) -> list[_Candidate]:
        words = _words(f"{part.name} {part.docstring}")
        stated = {slot: stated_shape(part, slot.name) for way in part.ways for slot in way.slots}
        ranked = []
        for way, exercise in product(part.ways, self._exercises):
            title = _words(exercise.id)
            bonus = len(title & words) / len(title) + (exercise.id == part.name)
            if not re.search(_ONLY_IF_ASKED.get(exercise.id, ""), part.docstring.lower()):
                continue
            for binding in bindings(way, self._solution.examples(way), stated, exercise):
                score = binding.score / len(binding.terms) + bonus / 4 - 0.1 * bool(way.first)
                ranked.append((score, _Candidate(way, exercise, binding)))
        return [candidate for _, candidate in sorted(ranked, key=lambda pair: -pair[0])]

    def _calls(self, candidate: _Candidate) -> Iterator[tuple[_Probe, list[dict[str, Any]]]]:
        """Call the part under each layout of the data, and yield what it gives on both cases."""
        way, exercise, binding = candidate
        layouts = [Convention()]
        if "logistic" in exercise.objectives:
            layouts.append(Convention(labels="-1/+1"))
        if exercise.objectives and not binding.is_apart:
            layouts += [layout._replace(ones="last") for layout in layouts]
        for layout in sorted(layouts, key=lambda layout: self._disagreement(way, layout)):
            if probe := self._probe(exercise, layout, binding.fixed):
                try:
                    with self._solution.timer.limit(_SECONDS_FOR_CALL):
                        pieces = [self._pieces(candidate, layout, case) for case in probe.cases]
                except FAILURES:
                    continue
                if pieces[0] and pieces[0].keys() == pieces[1].keys():
                    yield probe, pieces

    def _disagreement(self, way: Way, layout: Convention) -> int:
        """Count the recorded arrays that show another layout than this one."""
        count = 0
        for value in (v for example in self._solution.examples(way)[:1] for v in example.values()):
            if isinstance(value, np.ndarray) and value.size > 1:
                count += value.ndim == 2 and (value[:, -1 - layout.bias] == 1).all()
                count += layout.labels == "0/1" and set(value.flat[:50]) == {-1, 1}
        return count

    def _probe(self, exercise: Exercise, layout: Convention, fixed: Any) -> _Probe | None:
        key = str((exercise.id, layout.ones, layout.labels, fixed))
        if key not in self._probes:
            self._probes[key] = None
            with suppress(Exception):
                self._probes[key] = _Probe(exercise, layout, fixed)
        return self._probes[key]

    def _pieces(self, candidate: _Candidate, layout: Convention, case: Case) -> dict[str, Any]:
        """Return each value that a call gives or leaves, by the words that name its place."""
        way, keys = candidate.way, candidate.way.keys(candidate.binding.terms)
        call = _adapter(way.part, {**keys, "returns": ()}, layout).invocation(case.inputs)
        call = call.with_values(made)._replace(places=(Place(RESULT, ()), Place(SELF, ())))
        returned, instance = perform(call, self._solution.names, way.part)
        pieces = {f"self.{name} = ": getattr(instance, name, None) for name in way.leaves}
        if isinstance(returned, dict):
            return {**{f"result[{key!r}] = ": value for key, value in returned.items()}, **pieces}
        if returned is None or returned is instance:
            return pieces
        values = returned if isinstance(returned, tuple) else [returned]
        return {**{str(at): value for at, value in enumerate(values)}, **pieces}

    def _explain(
        self,
        candidate: _Candidate,
        probe: _Probe,
        pieces: Sequence[Mapping[str, Any]],
        forms: Sequence[str],
    ) -> Entry | None:
        """Return the first confirmed entry that accounts for all that the part gave."""
        explanations = self._explanations(candidate, probe, pieces, forms)
        with suppress(*FAILURES), self._solution.timer.limit(_SECONDS_TO_CONFIRM):
            for convention, returns in islice(explanations, _MOST_CONVENTIONS_TO_CONFIRM):
                if entry := self._confirmed(candidate, convention, returns):
                    self._found.append(convention)
                    return entry
        return None

    def _explanations(
        self,
        candidate: _Candidate,
        probe: _Probe,
        pieces: Sequence[Mapping[str, Any]],
        forms: Sequence[str],
    ) -> Iterator[tuple[Convention, list[str]]]:
        shaped = {at: probe.terms_shaped_like(value, forms) for at, value in pieces[0].items()}
        # State that the call only sets up, such as a mean, may go unjudged.
        updated = {f"self.{slot.name} = " for slot in candidate.way.slots if not slot.step}
        needed = {at for at in shaped if not at.startswith("self.") or at in updated}
        if not all(shaped[at] for at in needed) or not any(shaped.values()):
            return
        conventions = self._conventions(candidate.exercise, probe.layout)
        # Cases have no ties unless the docstring says how they are broken.
        text = self._solution.parts[candidate.way.part].docstring.lower()
        states_ties = re.search(r"\btie[sd]?\b", text)
        spoken = [c for c in conventions if states_ties and "vote_ties" in dict(c.options)]
        for convention in [*spoken, *conventions]:
            if convention.options and forms == _PLAIN and convention not in spoken:
                break
            found: dict[str, str] = {}
            for at, terms in shaped.items():
                for term in (term for term in terms if term not in found.values()):
                    # Where many results are right, part of one can be told on few cases only.
                    enough = any if "bias(" in term and "rng" in probe.cases[0].inputs else all
                    if enough(
                        probe.agrees(i, convention, term, p[at]) for i, p in enumerate(pieces)
                    ):
                        found[at] = term
                        break
                if at in needed and at not in found:
                    break
            # A small piece of another topic's exercise would bring a misleading statement.
            is_enough = 2 * len(found) >= len(candidate.exercise.outputs)
            if is_enough and needed <= set(found):
                yield convention, [("" if at.isdigit() else at) + found[at] for at in found]

    def _conventions(self, exercise: Exercise, layout: Convention) -> list[Convention]:
        """Return the conventions to try: those found so far, the presets, and then all others."""
        likely = [*reversed(self._found), *PRESETS.values()]
        for name in exercise.objectives:
            pairs = product(_OBJECTIVES, (False, True))
            likely += [layout.with_objective(name, o)._replace(bias_penalized=b) for o, b in pairs]
        laid_out = (c._replace(ones=layout.ones, labels=layout.labels, options=()) for c in likely)
        plain = list(dict.fromkeys(c.restricted(exercise.depends_on) for c in laid_out))
        options = [{name: v} for name in exercise.options for v in list(OPTIONS[name].choices)[1:]]
        return plain + [c.with_options(**option) for c in plain[:8] for option in options]

    def _confirmed(
        self, candidate: _Candidate, convention: Convention, returns: list[str]
    ) -> Entry | None:
        """Return the entry, if the part passes every case that is drawn for it from two seeds."""
        way, exercise, binding = candidate
        keys = {**way.keys(binding.terms), "returns": self._labelled(way.part, returns)}
        # A single step from far away would hide too many mistakes, so a small start comes first.
        narrowings = [{}, *_narrowings(exercise)]
        for narrowing in sorted(narrowings, key=lambda option: "small_start" not in option):
            fixed = {**binding.fixed, **narrowing}
            if task := self._passed_task(candidate, convention, keys, fixed):
                break
        else:
            return None
        adapter = _adapter(way.part, keys, convention)
        self._solution.overhear(lambda: self._passes(task, adapter))
        further: dict[str, Any] = {"fixed": fixed, "may_change": self._changed(task, adapter)}
        # With no call to go by, a course that speaks of columns may hand over either form.
        if binding.other_terms and self._speaks_of_columns:
            other = way.keys(binding.other_terms)
            if self._passed_task(candidate, convention, {**keys, **other}, fixed):
                further["also"] = [{key: other[key] for key in other if other[key] != keys[key]}]
        named = {"id": exercise.id, "function": way.part, **keys}
        named.update((key, value) for key, value in further.items() if value)
        return Entry(way.part, named, convention, exercise.depends_on)

    def _labelled(self, part: str, returns: list[str]) -> list[str]:
        """Give each derived result the name under which the solution returns it."""
        names = self._solution.parts[part].returned_names
        if len(names) != len(returns):
            return returns
        pairs = zip(names, returns)
        return [t if t.isidentifier() or "=" in t else f"{name} = {t}" for name, t in pairs]

    def _passed_task(
        self,
        candidate: _Candidate,
        convention: Convention,
        keys: Mapping[str, Sequence[str]],
        fixed: Mapping[str, Any],
    ) -> OracleTask | None:
        adapter = _adapter(candidate.way.part, keys, convention)
        interface = Interface((adapter.function,), adapter.arguments, adapter.returns, fixed)
        interface = interface._replace(construct=adapter.construct, before=adapter.before)
        tasks = [OracleTask(candidate.exercise, convention, s, interface=interface) for s in _SEEDS]
        return tasks[0] if all(self._passes(task, adapter) for task in tasks) else None

    def _passes(self, task: OracleTask, adapter: Adapter) -> bool:
        labels = list(task.spec.returns)
        with suppress(Exception):
            for case in task.cases:
                call = adapter.invocation(case.inputs).with_values(made)
                given = perform(call, self._solution.names, adapter.function)
                values = dict(zip(labels, [given] if len(labels) == 1 else given, strict=True))
                if wrong_outputs(values, case, task.expect(case)):
                    return False
            return True
        return False

    def _changed(self, task: OracleTask, adapter: Adapter) -> list[str]:
        """Return the inputs that the solution overwrites, though the exercise forbids it."""
        changed: set[str] = set()
        for case in task.cases[:5] if task.spec.keeps else ():
            call, before = (adapter.invocation(case.inputs).with_values(made) for _ in range(2))
            perform(call, self._solution.names, adapter.function)
            pairs = enumerate(zip(call.values, before.values))
            changed |= adapter.inputs_at([at for at, (a, b) in pairs if repr(a) != repr(b)])
        return sorted(changed & set(task.spec.keeps))


def _adapter(part: str, keys: Mapping[str, Sequence[str]], convention: Convention) -> Adapter:
    lists = (tuple(keys.get(key, ())) for key in ("arguments", "returns", "construct", "before"))
    arguments, returns, construct, before = lists
    return Adapter(part, arguments, returns, construct, before, convention.bias)


class _Asked(dict[str, Any]):
    """Holds no fixed value, and collects the names of those that a generator asks for."""

    names: set[str]

    def get(self, key: str, default: Any = None) -> Any:
        """Note the name, and return the default."""
        self.names.add(key)
        return default


def _narrowings(exercise: Exercise) -> list[dict[str, Any]]:
    asked = _Asked()
    asked.names = set()
    OracleTask(exercise, Convention(), interface=Interface(fixed=asked)).simplest()
    return [{name: value} for name, value in _NARROWINGS.items() if name in asked.names]


@cache
def _named(term: str, bias: int) -> Any:
    return read_result(term, bias).term


def _shape(value: Any) -> tuple[int, ...]:
    numbers = numeric(value)
    return (-1, len(value)) if numbers is None else numbers.shape


def _blindness(case: Case) -> tuple[int, int]:
    """Rank a case by how much it hides: a zero hides a term, and a size of 1 hides an axis."""
    values = case.inputs.values()
    shapes = [value.shape for value in values if isinstance(value, np.ndarray)]
    zeros = sum(isinstance(value, int | float) and value == 0 for value in values)
    return zeros, sum(1 in shape or len(set(shape)) < len(shape) for shape in shapes)


def _words(text: str) -> set[str]:
    return {word.lower()[:5] for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", text)}
