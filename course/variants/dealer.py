"""Lists the conventions that can be dealt, and spreads them evenly over a class."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, product
from typing import Any, NamedTuple

from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.reference import PRESETS, Convention, Objective
from ridgemark.reference.convention import SCALES
from ridgemark.reference.options import OPTIONS

from ..assignment.assignment import Assignment
from ..assignment.exercise_list import OBJECTIVES, ListedExercise
from .options import OptionDealer, OptionPlan
from .record import derive

# A penalized bias is a weight like any other, so where its column stands would change no answer.
_LAYOUTS = (Convention(), Convention(ones="last"), Convention(bias_penalized=True))
_FRAMES = [c._replace(labels=labels) for c in _LAYOUTS for labels in ("0/1", "-1/+1")]
_PROBES = 8
_SHORTLIST = 24


def _ratio(objective: Objective) -> tuple[float, int]:
    """Return the ratio of an objective's two scales, which alone decides its minimizer."""
    loss, penalty = objective
    return loss.divisor / penalty.divisor, loss.power - penalty.power


def _layout(convention: Convention) -> tuple[bool, str]:
    return convention.bias_penalized, convention.ones


@cache
def _objectives(name: str, layout: tuple[bool, str]) -> list[Objective]:
    """Return the objectives whose minimizer is no preset's, so that no stock answer fits."""
    stock = {_ratio(p.objective(name)) for p in PRESETS.values() if _layout(p) == layout}
    return [o for o in map(Objective._make, product(SCALES, SCALES)) if _ratio(o) not in stock]


def dealable() -> Iterator[Convention]:
    """Yield every convention that `convention = "random"` may give a student, less its options."""
    for frame in _FRAMES:
        for chosen in product(*(_objectives(name, _layout(frame)) for name in OBJECTIVES)):
            yield frame._replace(ridge=chosen[0], logistic=chosen[1], lasso=chosen[2])


class _Dependence(NamedTuple):
    """Whether an answer moves when the penalty is doubled, and when the whole objective is."""

    penalty: bool = False
    scale: bool = False

    def seen(self, objective: Objective) -> Hashable:
        """Return the part of an objective that the answer depends on."""
        if self.penalty:
            return objective if self.scale else _ratio(objective)
        return objective.loss if self.scale else None


def _dependence(exercise: Exercise, entry: ListedExercise, name: str) -> _Dependence:
    """Find by trial how an exercise depends on an objective, so that none has to declare it."""
    plain = Convention()
    task = OracleTask(exercise._replace(cases=_PROBES), plain, interface=entry.interface)
    loss, penalty = plain.objective(name)

    def moves(objective: Objective) -> bool:
        other = plain.with_objective(name, objective)
        return any(
            not expectation.distance(task.answer(case.but(convention=other), output)) <= 1
            for case, expected in zip(task.cases, task.expected)
            for output, expectation in expected.items()
        )

    doubled = penalty.times(2)
    return _Dependence(moves(Objective(loss, doubled)), moves(Objective(loss.times(2), doubled)))


class DistinctAnswers:
    """Tells conventions apart only where the right code for these entries differs."""

    def __init__(self, assignment: Assignment, entries: Iterable[ListedExercise]) -> None:
        self._on = dict.fromkeys(OBJECTIVES, _Dependence())
        self._labels = False
        self.varying: set[str] = set()
        for entry in entries:
            exercise = assignment.load(entry.id)
            if not isinstance(exercise, Exercise):
                continue
            for name in exercise.objectives:
                found = _dependence(exercise, entry, name)
                self._on[name] = _Dependence(*map(max, self._on[name], found))
                if name == "logistic":
                    self._labels = True
                if any(found) or name == "logistic":
                    self.varying.add(entry.name)

    def key(self, convention: Convention) -> tuple[Hashable, ...]:
        """Return a key, with one part for each objective, that is equal where the code is."""
        parts = []
        for name, on in self._on.items():
            layout = _layout(convention) if on.penalty else None
            labels = convention.labels if name == "logistic" and self._labels else None
            parts.append((name, on.seen(convention.objective(name)), layout, labels))
        return tuple(parts)

    def groups(self) -> dict[tuple[Hashable, ...], list[Convention]]:
        """Return the dealable conventions, grouped by their `key`."""
        groups: dict[tuple[Hashable, ...], list[Convention]] = {}
        for convention in dealable():
            groups.setdefault(self.key(convention), []).append(convention)
        return groups


def option_plan(assignment: Assignment, answers: int, dealt: Sequence[Convention]) -> OptionPlan:
    """Return the options to deal. A late student gets only those that the class has."""
    among = {name for convention in dealt for name, _ in convention.options}
    return OptionPlan(assignment, answers, among if dealt else OPTIONS)


class Dealer:
    """Gives out every distinct answer once before any is given again."""

    def __init__(self, assignment: Assignment, secret: bytes, dealt: Sequence[Convention]) -> None:
        answers = DistinctAnswers(assignment, assignment.entries)
        self._secret, self._groups = secret, answers.groups()
        self._order = sorted(self._groups, key=self._rank)
        self._uses: Counter[Any] = Counter()
        self._round: list[tuple[Hashable, ...]] = []
        self._options = OptionDealer(option_plan(assignment, len(self._groups), dealt), secret)
        for convention in dealt:
            self._count(answers.key(convention), convention)

    def next(self, student_id: str) -> Convention:
        """Return the convention for one more student."""
        if not self._round:
            fewest = min(self._uses[key] for key in self._order)
            self._round = [key for key in self._order if self._uses[key] == fewest]
        # Each objective is spread evenly too, so that few students share even a part of a sheet.
        shortlist = islice(self._round, _SHORTLIST)
        key = min(shortlist, key=lambda key: sum(self._uses[part] for part in key))
        self._round.remove(key)
        group = self._groups[key]
        objectives = group[derive(self._secret, "convention", student_id) % len(group)]
        convention = self._options.next(student_id, objectives, key)
        self._count(key, convention)
        return convention

    def _rank(self, key: tuple[Hashable, ...]) -> int:
        # Without the field `options`, so that a secret deals the objectives that it always did.
        return derive(self._secret, self._groups[key][0][:-1])

    def _count(self, key: tuple[Hashable, ...], convention: Convention) -> None:
        self._uses.update([key, *key])
        self._options.count(convention, key)
