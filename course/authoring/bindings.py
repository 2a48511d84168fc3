"""Lists the ways in which a part's parameters could stand for an exercise's inputs."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.reference import Convention

from .guessing import Shape
from .parameter_names import SCALAR_FAMILIES, family, likeness
from .parts import Slot, Way
from .recording import Example

_BEAM, _KEPT = 24, 4
# What is held when a part has no parameter for an input: no penalty, one step, a start at zero.
_WITHOUT: dict[str, dict[str, Any]] = {
    "lam": {"lam": 0.0},
    "steps": {"steps": 1},
    "epochs": {"epochs": 1},
    "w0": {"from_zeros": True},
    "W0": {"from_zeros": True},
}


class Offer(NamedTuple):
    """One value that an exercise can pass: its term, its input, and the name that it goes by."""

    term: str
    input: str
    name: str
    axes: int
    is_whole: bool


class Binding(NamedTuple):
    """A term for each slot that is passed, with what must be fixed and how likely it all is."""

    score: float
    terms: Mapping[Slot, str]
    fixed: Mapping[str, Any]
    is_apart: bool
    # The same terms with each vector that was never recorded in its other form, flat or a column.
    other_terms: Mapping[Slot, str] | None = None


def bindings(
    way: Way, examples: Sequence[Example], stated: Mapping[Slot, Shape | None], exercise: Exercise
) -> Iterator[Binding]:
    """Yield the likeliest bindings under each layout of the exercise's inputs.

    `stated` has the shapes that the docstring gives, which count where no call was recorded.
    """
    seen = {slot: value for e in examples for slot, value in e.items() if value is not None}
    for is_apart, offers in _layouts(exercise.id, exercise):
        found = [
            binding
            for score, chosen in _assignments(way, seen, offers)
            if (binding := _completed(score, chosen, exercise, offers, is_apart))
        ]
        for binding in sorted(found, key=lambda binding: -binding.score)[:_KEPT]:
            by_term = {offer.term: offer for offer in offers}
            for formed in _in_own_forms(binding, seen, by_term):
                clashes = sum(
                    by_term[term].axes != len(shape) - shape.count("1")
                    or ("column(" in formed.terms[slot]) != ("1" in shape)
                    for slot, term in binding.terms.items()
                    if term in by_term and slot not in seen and (shape := stated[slot])
                )
                yield formed._replace(score=formed.score - 2 * clashes)


_known_layouts: dict[str, list[tuple[bool, list[Offer]]]] = {}


def _layouts(id: str, exercise: Exercise) -> list[tuple[bool, list[Offer]]]:
    """Return the exercise's inputs with the bias in place or apart, and matrices either way up."""
    if id not in _known_layouts:
        cases = OracleTask(exercise, Convention()).further_cases
        inputs = max((case for case, _ in cases), key=lambda case: case.size).inputs
        layouts: list[tuple[bool, list[Offer]]] = []
        for flags in product((False, True), repeat=3):
            names = [name for name in inputs if name not in ("convention", "slack")]
            offers = [offer for name in names for offer in _offers(name, inputs[name], *flags)]
            if all(offers != other for _, other in layouts):
                layouts.append((flags[0], offers))
        _known_layouts[id] = layouts
    return _known_layouts[id]


def _offers(
    name: str, value: Any, is_apart: bool, turns_rows: bool, turns_weights: bool
) -> Iterator[Offer]:
    axes, term, is_weights = _axes(value), name, family(name) == "weights"
    has_ones = isinstance(value, np.ndarray) and axes == 2 and bool((value[:, 0] == 1).all())
    if is_apart and (has_ones or is_weights):
        term = f"no_bias({name})"
        if is_weights:
            yield Offer(f"bias({name})", name, f"b{name[1:]}", axes - 1, False)
    if axes == 2 and (turns_weights if is_weights else turns_rows):
        term += ".T"
    yield Offer(term, name, name, axes, isinstance(value, int))


def _axes(value: Any) -> int:
    if isinstance(value, list | tuple):
        return 1 + (_axes(value[0]) if value else 0)
    return int(getattr(value, "ndim", 0))


def _fit(slot: Slot, seen: Any, offer: Offer) -> float | None:
    """Return how well an offer suits a slot, or None if it cannot."""
    score = likeness(slot.name, offer.name)
    if seen is None:
        is_scalar = family(slot.name) in SCALAR_FAMILIES and not slot.name.endswith("s")
        clashes = score < 0 and slot.name not in ("a", "b")  # These may be any two operands.
        return None if clashes or (is_scalar and offer.axes) else score
    if isinstance(seen, str | bool | dict) or callable(seen) or hasattr(seen, "fit"):
        return None
    shape, axes = getattr(seen, "shape", ()), _axes(seen)
    if offer.axes == axes == 0:
        return None if offer.is_whole and isinstance(seen, float) else score
    # A function of each entry alone, such as the sigmoid, is called with any shape.
    if offer.axes != axes and not (offer.axes == axes - 1 and 1 in shape):
        return score - 1 if offer.name == "z" else None
    return score - 0.3 * offer.term.endswith(".T")


def _assignments(
    way: Way, seen: Example, offers: Sequence[Offer]
) -> list[tuple[float, dict[Slot, Offer | str]]]:
    """Give each slot an offer of its own, a constant or its default, keeping the best few."""
    beam: list[tuple[float, dict[Slot, Offer | str]]] = [(0, {})]
    for slot in way.slots:
        fits = [(_fit(slot, seen.get(slot), offer), offer) for offer in offers if slot.is_used]
        choices: list[tuple[float, Offer | str]] = [(s, o) for s, o in fits if s is not None]
        if (constant := _constant(slot, seen.get(slot))) is not None:
            choices.append((0, constant))
        beam = [
            (score + gain, {**chosen, slot: choice})
            for score, chosen in beam
            for gain, choice in choices
            if isinstance(choice, str) or choice not in chosen.values()
        ]
        beam = sorted(beam, key=lambda pair: -pair[0])[:_BEAM]
    return beam


def _constant(slot: Slot, seen: Any) -> str | None:
    """Return what a slot gets if it stands for no input, which is "" for its default.

    Return None if it matters to the result, since the entry would then test only part of the work.
    """
    is_minor = not slot.is_used or slot.name in ("verbose", "print_every", "print_cost", "debug")
    is_setting = family(slot.name) in ("tolerance", "seed") or slot.name.startswith("max_")
    if slot.default and (is_minor or is_setting or (slot.default == "None" and seen is None)):
        return ""
    if is_minor:
        return repr(seen) if type(seen) in (int, float, bool, str) else "1"
    return None


def _completed(
    score: float,
    chosen: Mapping[Slot, Offer | str],
    exercise: Exercise,
    offers: Sequence[Offer],
    is_apart: bool,
) -> Binding | None:
    """Return the binding with what its missing inputs need, or None if it lacks an array."""
    taken = [choice for choice in chosen.values() if isinstance(choice, Offer)]
    inputs = {offer.input for offer in taken}
    if not taken or any(offer.input in inputs and offer not in taken for offer in offers):
        return None
    # An input beyond the oracle's own is another form of one of those, and may take its place.
    spare = len(inputs - set(exercise.arguments))
    fixed: dict[str, Any] = {}
    for name in (name for name in exercise.arguments if name not in inputs):
        score -= 1
        fixed.update(_WITHOUT.get(name, {}))
        if name not in _WITHOUT and any(offer.axes for offer in offers if offer.input == name):
            spare -= 1
    terms = {slot: c if isinstance(c, str) else c.term for slot, c in chosen.items() if c}
    return Binding(score - 0.1 * is_apart, terms, fixed, is_apart) if spare >= 0 else None


def _in_own_forms(
    binding: Binding, seen: Example, offers: Mapping[str, Offer]
) -> Iterator[Binding]:
    """Yield the binding with each value in the form that was recorded, or else in each form."""
    terms, unseen = dict(binding.terms), {}
    for slot, term in binding.terms.items():
        if term in offers and slot in seen:
            terms[slot] = _as_recorded(term, offers[term].axes, seen[slot])
        elif term in offers and offers[term].axes == 1:
            unseen[slot] = f"column({term})"
    columns = {**terms, **unseen} if unseen else None
    yield binding._replace(terms=terms, other_terms=columns)
    if columns:
        yield binding._replace(score=binding.score - 0.2, terms=columns, other_terms=terms)


def _as_recorded(term: str, axes: int, seen: Any) -> str:
    shape: Sequence[int] = getattr(seen, "shape", ())
    if axes == 1 and len(shape) == 2 and 1 in shape:
        term = f"column({term})" if shape[1] == 1 else f"row({term})"
    if isinstance(seen, list | tuple):
        return f"list({term})"
    if axes == 1 and getattr(getattr(seen, "dtype", None), "kind", "") in ("i", "u"):
        term = f"int({term})" if len(np.unique(seen)) <= 2 else term
    return _in_library_type(term, seen)


def _in_library_type(term: str, seen: Any) -> str:
    """Return the term as a table or a tensor, if the recorded value is one."""
    maker = _maker(type(seen))
    return f"{maker}({term})" if maker else term


def _maker(kind: type) -> str:
    library = kind.__module__.partition(".")[0]
    if library == "pandas" and kind.__name__ in ("Series", "DataFrame"):
        return f"pandas.{kind.__name__}"
    return "torch.tensor" if library == "torch" and kind.__name__ == "Tensor" else ""
