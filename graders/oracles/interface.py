"""Holds a course's own way to call an exercise, and works out the task's spec from it."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..exercise import NOTHING, Exercise
from ..tasks.task import Spec

_SHARE_OF_EXTRA = 0.5
# These look like the names of inputs and outputs, but are not.
_WORDS = ("_", "None", "True", "False")


class Interface(NamedTuple):
    """The keys of an entry that docs/adapter.md describes. What is empty stays the exercise's.

    fixed: inputs held at one value, and options for the generator.
    convention: the one that holds for this exercise, if not the student's.
    exercise: for an edition, the exercise that it poses, if not the entry's.
    also: further complete interfaces that are right too.
    """

    functions: tuple[str, ...] = ()
    arguments: tuple[str, ...] = ()
    returns: tuple[str, ...] = ()
    fixed: Mapping[str, Any] = NOTHING
    columns: bool = False
    construct: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()
    may_change: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    name: str = ""
    beside: str = ""
    variable: bool = False
    convention: Any = None
    exercise: Any = None
    also: tuple["Interface", ...] = ()

    @property
    def needs_adapter(self) -> bool:
        """Whether it does more than choose among the inputs and outputs, and order them."""
        texts = (*self.functions, *self.arguments, *self.returns)
        is_plain = all(text.isidentifier() and text not in _WORDS for text in texts)
        return self.variable or not is_plain or len(set(self.arguments)) < len(self.arguments)

    def id(self, exercise_id: str) -> str:
        """Return the name that variants and grades use for the entry."""
        return self.name or (self.functions[0] if self.functions else exercise_id)


def spec_of(
    exercise: Exercise, interface: Interface, convention: Any, points: float | None = None
) -> Spec:
    """Return how an exercise is called and scored under an interface."""
    functions = interface.functions or (exercise.id,)
    arguments, returns = interface.arguments, interface.returns or tuple(exercise.outputs)
    # A method may take nothing, if it works on the state that it has been given.
    if not (arguments or interface.construct or interface.before or interface.variable):
        arguments = exercise.arguments
    adapter, outputs = None, dict(zip(returns, returns))
    if interface.needs_adapter:
        from ..adapting.adapter import Adapter
        from ..adapting.terms import naming

        returns = interface.returns or naming(exercise.outputs)
        adapter = Adapter(
            *(functions[0], arguments, returns, interface.construct, interface.before),
            bias=getattr(convention, "bias", 0),
            is_variable=interface.variable,
        )
        arguments = adapter.inputs
        outputs = {result: term.name for result, term in adapter.results.items()}
    parts = Counter(outputs.values())
    usual = [exercise.outputs.get(name, _SHARE_OF_EXTRA) / parts[name] for name in outputs.values()]
    if interface.files:
        functions = tuple(f"{file}:{name}" for name in functions for file in interface.files)
        if interface.name:
            functions = (interface.name, *functions)  # Our own starter is a single file.
    return Spec(
        id=interface.id(exercise.id),
        exercise=exercise.id,
        functions=functions,
        arguments=arguments,
        returns=dict(zip(outputs, interface.shares or usual, strict=True)),
        points=exercise.points if points is None else points,
        uses=exercise.uses,
        keeps=tuple(name for name in exercise.keeps if name not in interface.may_change),
        columns=interface.columns,
        adapter=adapter,
        beside=interface.beside,
    )
