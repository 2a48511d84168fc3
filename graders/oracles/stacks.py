"""The combinations of known mistakes to try, the likeliest first."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice, permutations, product
from typing import Any

import numpy as np

from ..draw import Rng
from ..exercise import Case, Mistake
from ..report import Finding
from ..scoring.rereading import TRANSPOSED
from ..tasks.task import Spec

MOST_STACKS = 3500


def rows(case: Case) -> int:
    """N: the length of X, or else of the first matrix."""
    for value in (case.inputs.get("X"), *case.inputs.values()):
        if isinstance(value, np.ndarray) and value.ndim == 2:
            return len(value)
    raise LookupError


_FACTORS: list[tuple[str, str, Callable[[Case], float]]] = [
    ("doubled", "twice as large", lambda case: 2),
    ("halved", "half as large", lambda case: 0.5),
    ("times-n", "N times larger", rows),
    ("over-n", "N times smaller", lambda case: 1 / rows(case)),
    ("negated", "of the opposite sign", lambda case: -1),
]


def _of_any_value() -> list[Mistake]:
    def scaled(id: str, message: str, factor: Callable[[Case], float]) -> Mistake:
        return Mistake(id, message, then=lambda v, c: np.multiply(v, factor(c)), slot="factor")

    return [
        scaled("doubled", "It is twice the right value: check the 2 or the ½.", lambda c: 2),
        scaled("halved", "It is half the right value: check the 2 or the ½.", lambda c: 0.5),
        scaled("negated", "It has the wrong sign.", lambda c: -1),
        Mistake(
            TRANSPOSED.id, TRANSPOSED.message, then=lambda v, c: np.transpose(v), slot="layout"
        ),
        Mistake(
            "reversed",
            "Its entries, or columns, are in reverse order.",
            then=lambda v, c: np.asarray(v)[..., ::-1],
            slot="layout",
        ),
    ]


def _of_argument(name: str, value: Any) -> Iterator[Mistake]:
    def acts(id: str, text: str, change: Callable[[Case], Any]) -> Mistake:
        message = f"It acts as if {name} were {text}."
        return Mistake(f"{name}-{id}", message, lambda case: {name: change(case)}, slot=name)

    if isinstance(value, float):
        yield acts("ignored", "0", lambda case: 0.0)
        for id, text, factor in _FACTORS:
            yield acts(id, text, lambda case, f=factor: case.inputs[name] * f(case))  # type: ignore[misc]
    elif isinstance(value, int) and not isinstance(value, Rng | bool):
        yield acts("plus-one", f"{name} + 1", lambda case: case.inputs[name] + 1)
        yield acts("minus-one", f"{name} − 1", lambda case: case.inputs[name] - 1)


def stacks(
    known: Sequence[Mistake], spec: Spec, sample: Case, output: str
) -> Iterator[tuple[Mistake, ...]]:
    """An exercise's own mistakes, and those that any exercise invites, alone and then together."""
    # A wider tolerance reproduces anything.
    covered = {"tol", *(mistake.slot for mistake in known)}
    inferred = [
        mistake
        for name in spec.arguments
        if name not in covered
        for mistake in _of_argument(name, sample.inputs[name])
    ]
    mistakes = [m for m in (*known, *inferred, *_of_any_value()) if m.on in ("", output)]
    # Three deep there are too many stacks to spend on kinds that the exercise does not expect.
    expected = [mistake for mistake in mistakes if mistake.slot in covered or mistake in known]
    deeper = chain(_stacks_of(2, mistakes), _stacks_of(3, expected))
    return chain(((mistake,) for mistake in mistakes), islice(deeper, MOST_STACKS))


def stacks_upon(
    known: Sequence[Mistake], earlier: Sequence[Finding], output: str
) -> Iterator[tuple[Mistake, ...]]:
    """For a value computed from another: the mistakes found there, then up to three of its own."""
    shared = [mistake for mistake in known if mistake.on != output]
    variants = [[m for m in shared if (m.id, m.message) == found] for found in earlier]
    own = [mistake for mistake in known if mistake.on == output]
    # A mistake that was found there, and has a form of its own here, is not one of the three.
    implied = [mistake for mistake in own if (mistake.id, mistake.message) in earlier]
    for depth in range(4):
        # Their order matters: a sum may be scaled before a term is added to it, or after.
        for added in permutations(own, depth):
            if len({mistake.slot or mistake.id for mistake in added}) == depth:
                orders = [added]
                if depth == 3 and implied and implied[0] not in added:
                    orders += [(*added[:at], *implied, *added[at:]) for at in (0, 1)]
                for base, order in product(product(*variants), orders):
                    yield from [(*base, *order)] * bool(base or order)


def shallow(mistakes: list[Mistake]) -> Iterator[tuple[Mistake, ...]]:
    """Each alone, then in pairs."""
    return chain(((mistake,) for mistake in mistakes), _stacks_of(2, mistakes))


def _stacks_of(depth: int, mistakes: list[Mistake]) -> Iterator[tuple[Mistake, ...]]:
    """Within a slot the commonest mistakes come first, so low ranks make likely stacks."""
    slots: dict[Any, list[Mistake]] = {}
    for mistake in mistakes:
        slots.setdefault(mistake.slot or mistake.returns or mistake.id, []).append(mistake)
    groups = list(combinations(slots.values(), depth))
    for total in range(depth * max(map(len, slots.values()), default=0)):
        for start in product(range(total + 1), repeat=depth - 1):
            ranks = (*start, total - sum(start))
            for group in groups if ranks[-1] >= 0 else ():
                if all(rank < len(slot) for rank, slot in zip(ranks, group)):
                    stack = tuple(slot[rank] for rank, slot in zip(ranks, group))
                    if len({m.returns for m in stack if m.returns}) <= 1:
                        yield stack
