"""Defines the adapter, which turns an exercise's inputs into a course's call, and back."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ..sandbox.invocation import CONSTRUCTOR, RESULT, SELF, Built, Invocation, Place, Step
from .terms import IGNORED, Named, Returned, leaves, read_call, read_result, read_step, replaced
from .views import can_undo, undone, viewed


class Adapter(NamedTuple):
    """How a course calls one function, in the words of its assignment, so that it can be stored.

    function: `name` or `Class.method`.
    bias: the index of the bias among the weights, 0 or -1.
    is_variable: `function` names a variable, which is read in place of a call's result.
    """

    function: str
    arguments: tuple[str, ...]
    returns: tuple[str, ...]
    construct: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    bias: int = 0
    is_variable: bool = False

    @property
    def pattern(self) -> Invocation:
        """The steps of a call, with terms for values. Raises BadTerm if they cannot be read."""
        return _pattern(self)

    @property
    def all_results(self) -> tuple[Returned, ...]:
        """Each entry of `returns`, including those that are not judged."""
        return _results(self)

    @property
    def results(self) -> dict[str, Named]:
        """What each judged result must equal, by its name in reports."""
        return {r.label: r.term for r in self.all_results if r.term.name != IGNORED}

    @property
    def inputs(self) -> tuple[str, ...]:
        """The exercise's inputs that the call needs, in the order in which they first come."""
        return tuple(dict.fromkeys(leaf.name for leaf in leaves(list(self.pattern.values))))

    @property
    def has_tensors(self) -> bool:
        """Whether the call is given any of PyTorch's tensors."""
        return any("torch." in text for text in (*self.construct, *self.before, *self.arguments))

    def invocation(
        self, inputs: Mapping[str, Any], finish: Callable[[str, Any], Any] = lambda _, value: value
    ) -> Invocation:
        """Return the call for these inputs. `finish` may change each value once it is laid out."""

        def value_of(leaf: Named) -> Any:
            value = finish(leaf.name, viewed(inputs[leaf.name], leaf.views))
            # Each mention gets an array of its own, so that a change to one cannot reach another.
            return value.copy() if isinstance(value, np.ndarray) else value

        return self.pattern.with_values(lambda term: replaced(term, value_of))

    def inputs_from(self, values: Sequence[Any]) -> dict[str, Any]:
        """Return the exercise's inputs, given what a student's code passed for each term."""
        pairs = zip(self.pattern.values, values, strict=True)
        found = [pair for term, value in pairs for pair in _matched(term, value)]
        inputs: dict[str, Any] = {}
        # A bias can be put in only once the other weights are there.
        for leaf, value in sorted(found, key=lambda pair: "bias" in dict(pair[0].views)):
            is_known = leaf.name in inputs and "bias" not in dict(leaf.views)
            if can_undo(leaf.views) and not is_known:
                inputs[leaf.name] = undone(value, leaf.views, inputs.get(leaf.name))
        return inputs

    def inputs_at(self, positions: Sequence[int]) -> set[str]:
        """Return the inputs behind some of the call's values, counted over all its steps."""
        # State that is read back afterwards is there to be changed, and so is an estimator.
        read = {place.path[0][1] for place in self.pattern.places if place.root == SELF}
        terms = [
            None if (step.is_state and step.name in read) or _is_estimator(term) else term
            for step in self.pattern.steps
            for term in step.values
        ]
        return {leaf.name for leaf in leaves([t for at, t in enumerate(terms) if at in positions])}

    def outcome(self, results: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
        """Return what a right call with these results returns, and the state that it leaves."""
        in_turn, by_key, state = [], {}, {}
        for label, _, place in self.all_results:
            if place is None:
                in_turn.append(results.get(label))
            elif len(place.path) != 1 or place.path[0][0] != (place.root == SELF):
                raise ValueError("only the student's code can make such an object")
            elif place.root == SELF:
                state[place.path[0][1]] = results[label]
            else:
                by_key[place.path[0][1]] = results[label]
        returned = in_turn[0] if len(in_turn) == 1 else tuple(in_turn) or by_key or None
        return returned, state

    def own_names(self, parameters: Sequence[str]) -> dict[str, str]:
        """Return the student's name for each input, given the parameters of the function."""
        names: dict[str, str] = {}
        *earlier, last = self.pattern.steps
        for step in (last, *earlier):
            for at, (term, keyword) in enumerate(zip(step.values, step.keywords)):
                own = step.name if step.is_state else keyword
                if step is last and not keyword and at < len(parameters):
                    own = parameters[at]
                for leaf in leaves(term):
                    names.setdefault(leaf.name, own or leaf.name)
        return names

    def reordered(self, instead: Mapping[str, str]) -> "Adapter":
        """Return the adapter that passes, where each of these inputs first comes, another one."""
        first: dict[str, int] = {}
        step = self.pattern.steps[-1]
        for at, term in enumerate(step.values):
            if isinstance(term, Named) and not step.keywords[at]:
                first.setdefault(term.name, at)
        moves = {at: first.get(instead[name], at) for name, at in first.items()}
        arguments = (self.arguments[moves.get(at, at)] for at in range(len(self.arguments)))
        return self._replace(arguments=tuple(arguments))


@lru_cache(1024)
def _results(adapter: Adapter) -> tuple[Returned, ...]:
    return tuple(read_result(text, adapter.bias) for text in adapter.returns)


@lru_cache(1024)
def _pattern(adapter: Adapter) -> Invocation:
    owner, _, name = adapter.function.rpartition(".")
    steps: list[Step] = []
    if owner:
        steps.append(read_call(CONSTRUCTOR, adapter.construct, adapter.bias))
        steps += [read_step(text, adapter.bias) for text in adapter.before]
    if not adapter.is_variable:
        steps.append(read_call(name, adapter.arguments, adapter.bias))
    return Invocation(tuple(steps), _places(adapter.all_results))


def _places(results: Sequence[Returned]) -> tuple[Place, ...]:
    """Return where each judged result is, or nothing if they are just what the call returns."""
    if not any(result.place or result.term.name == IGNORED for result in results):
        return ()
    count = sum(result.place is None for result in results)
    in_turn = (Place(RESULT, ((False, at),) if count > 1 else ()) for at in range(count))
    places = [result.place or next(in_turn) for result in results]
    return tuple(place for place, r in zip(places, results) if r.term.name != IGNORED)


def _is_estimator(term: Any) -> bool:
    """Return whether a term is a library's object that is made from settings alone."""
    return isinstance(term, Built) and not term.arguments


def _matched(term: Any, value: Any) -> list[tuple[Named, Any]]:
    """Pair each input of a term with the part of a value that stands in its place."""
    if isinstance(term, Named):
        return [(term, np.asarray(value) if isinstance(value, list) and term.views else value)]
    if isinstance(term, Built):
        # A tensor or a table arrives as its numbers, and any other object as its attributes.
        if isinstance(value, dict):
            return _matched(term.keywords, value)
        return _matched(term.arguments[0], np.asarray(value)) if term.arguments else []
    if isinstance(term, dict):
        return [pair for key in term for pair in _matched(term[key], value[str(key)])]
    if isinstance(term, list | tuple):
        return [pair for both in zip(term, value, strict=True) for pair in _matched(*both)]
    return []
