"""Finds the options that suit an assignment, and deals their values."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import product
from math import prod
from typing import NamedTuple

from ridgemark.exercises import catalogue
from ridgemark.graders.errors import UsageError
from ridgemark.graders.exercise import Exercise
from ridgemark.reference import Convention
from ridgemark.reference.options import OPTIONS

from ..assignment.assignment import Assignment
from .record import convention_to_json, derive

# With fewer distinct sheets than this, more are worth a second form of some exercises.
_ENOUGH_SHEETS = 150


class Clash(NamedTuple):
    """An option that `exercise` does not follow, although it should.

    source: the exercise that does follow it, in words.
    spoils_key: whether a model solution would be wrong, and not just a helper be of no use.
    """

    option: str
    exercise: str
    source: str
    spoils_key: bool


def clashes(assignment: Assignment) -> Iterator[Clash]:
    """Yield the ways in which an option would set an assignment's exercises against each other."""
    for exercise in _with_helpers(assignment):
        inherited = []
        for id in exercise.uses:
            is_called = not exercise.solution or f"{id}(" in exercise.solution
            inherited.append((assignment.load(id), f"{id}, which it uses,", is_called))
        if exercise.id in assignment.own and exercise.id in catalogue.topics():
            inherited.append((catalogue.load(exercise.id), "the built-in that it replaces", True))
        for other, source, spoils_key in inherited:
            for name in other.options if isinstance(other, Exercise) else ():
                if name not in exercise.options and not OPTIONS[name].narrows:
                    yield Clash(name, exercise.id, source, spoils_key)


def refuse_clashes(assignment: Assignment, conventions: Iterable[Convention]) -> None:
    """Refuse an assignment whose model solutions would be wrong under these conventions."""
    in_force = {
        name for c in conventions for name, value in c.options if value != OPTIONS[name].default
    }
    if not in_force:
        return
    for option, exercise, source, spoils_key in clashes(assignment):
        if spoils_key and option in in_force:
            raise UsageError(
                f"The sheets set the option `{option}`. {exercise} does not follow it, but "
                f"{source} does. Remove {exercise}, or give it a file in exercises/ that follows "
                "the option and lists it in `options`."
            )


def _on_sheet(assignment: Assignment) -> list[Exercise]:
    loaded = (assignment.load(entry.id) for entry in assignment.entries)
    return [exercise for exercise in loaded if isinstance(exercise, Exercise)]


def _with_helpers(assignment: Assignment) -> list[Exercise]:
    """Return an assignment's exercises and all that they use, since a key includes those too."""
    found: dict[str, Exercise] = {}
    waiting = _on_sheet(assignment)
    while waiting:
        exercise = waiting.pop()
        if isinstance(exercise, Exercise) and exercise.id not in found:
            found[exercise.id] = exercise
            waiting += map(assignment.load, exercise.uses)  # type: ignore[arg-type]
    return list(found.values())


class OptionPlan:
    """Says which options an assignment deals, and how many values go with each objective.

    Practice cases are made and stored once for each form of an exercise. So an option that meets
    an objective in some exercise is tied to it: each form of the objective goes with one value,
    or with two where the sheets would be too few. Other options take all their values.
    """

    def __init__(
        self, assignment: Assignment, answers: int, among: Collection[str] = OPTIONS
    ) -> None:
        """`answers` is how many distinct sheets the objectives alone give."""
        exercises = _on_sheet(assignment)
        declared = {name for exercise in exercises for name in exercise.options}
        names = sorted(declared & set(among) - {clash.option for clash in clashes(assignment)})
        self.varying = {exercise.id for exercise in exercises if set(exercise.options) & set(names)}
        self.tied_to: dict[str, str] = {}
        self.spans: dict[str, int] = {}
        for name in names:
            met = [o for e in exercises if name in e.options for o in e.objectives]
            self.spans[name] = 1 if met else len(OPTIONS[name].dealt)
            if met:
                self.tied_to[name] = min(met)
        for name in self.tied_to:
            beside = {other for e in exercises if name in e.options for other in e.options}
            is_single = all(self.spans[other] == 1 for other in beside & set(self.tied_to))
            if is_single and answers * self.settings < _ENOUGH_SHEETS:
                self.spans[name] = 2

    @property
    def settings(self) -> int:
        """How many settings of the options go with each form of the objectives."""
        return prod(self.spans.values())


class OptionDealer:
    """Gives students with the same objectives different options, for as long as any are left."""

    def __init__(self, plan: OptionPlan, secret: bytes) -> None:
        self._plan, self._secret = plan, secret
        self._uses: Counter[Hashable] = Counter()

    def next(self, student_id: str, convention: Convention, answer: Hashable) -> Convention:
        """Return the convention with options. `answer` is equal where the objectives act alike."""
        offered = [[(name, v) for v in self._values(name, convention)] for name in self._plan.spans]
        settings = list(product(*offered))
        start = derive(self._secret, "options", student_id) % len(settings)

        def uses(setting: tuple[Hashable, ...]) -> tuple[int, int]:
            # Each option is spread evenly too, so that few students share even a part of a sheet.
            return self._uses[answer, setting], sum(self._uses[pair] for pair in setting)

        least_used = min(settings[start:] + settings[:start], key=uses)
        return convention.with_options(**dict(least_used))

    def count(self, convention: Convention, answer: Hashable) -> None:
        """Note that a student holds this convention."""
        self._uses.update([(answer, convention.options), *convention.options])

    def _values(self, name: str, convention: Convention) -> list[str]:
        values = OPTIONS[name].dealt
        if name not in self._plan.tied_to:
            return values
        objective = convention_to_json(convention.restricted([self._plan.tied_to[name]]))
        start = derive(self._secret, "option", name, objective) % len(values)
        return (values[start:] + values[:start])[: self._plan.spans[name]]
