"""Lists the combinations of mistakes, called stacks, that may explain a wrong value."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice, permutations, product
from typing import Any

import numpy as np

from ..draw import Rng
from ..exercise import Case, Mistake
from ..report import Finding
from .task import Task

MOST_STACKS = 3500


TRANSPOSED = Finding("transposed", "It is transposed.")


def _of_any_value() -> list[Mistake]:
    """Return the mistakes that any returned value invites, such as a wrong sign."""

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


def _of_argument(task: Task, name: str) -> Iterator[Mistake]:
    """Yield the mistakes that a numeric argument invites, such as being off by one."""

    def acts(id: str, text: str, change: Callable[[Case], Any]) -> Mistake:
        message = f"It acts as if {name} were {text}."
        return Mistake(f"{name}-{id}", message, lambda case: {name: change(case)}, slot=name)

    def scaled(id: str, text: str, factor: Callable[[Case], float]) -> Mistake:
        return acts(id, text, lambda case: case.inputs[name] * factor(case))

    value = task.cases[0].inputs[name]
    if isinstance(value, float):
        yield acts("ignored", "0", lambda case: 0.0)
        yield scaled("doubled", "twice as large", lambda case: 2)
        yield scaled("halved", "half as large", lambda case: 0.5)
        yield scaled("times-n", "N times larger", task.row_count)
        yield scaled("over-n", "N times smaller", lambda case: 1 / task.row_count(case))
        yield scaled("negated", "of the opposite sign", lambda case: -1)
    elif isinstance(value, int) and not isinstance(value, Rng | bool):
        yield acts("plus-one", f"{name} + 1", lambda case: case.inputs[name] + 1)
        yield acts("minus-one", f"{name} − 1", lambda case: case.inputs[name] - 1)


def _covered_slots(task: Task) -> set[str]:
    # A wider tolerance reproduces anything.
    return {*task.roles.arguments_with("tolerance"), *(m.slot for m in task.known_mistakes)}


def single_mistakes(task: Task, output: str) -> list[Mistake]:
    """Return an exercise's own mistakes in one returned value, and then the general ones."""
    covered = _covered_slots(task)
    inferred = [
        mistake
        for name in task.spec.arguments
        if name not in covered
        for mistake in _of_argument(task, name)
    ]
    return [m for m in (*task.known_mistakes, *inferred, *_of_any_value()) if m.on in ("", output)]


def stacks(task: Task, output: str) -> Iterator[tuple[Mistake, ...]]:
    """Yield the single mistakes: each alone, then combined."""
    known, covered = task.known_mistakes, _covered_slots(task)
    mistakes = single_mistakes(task, output)
    # Three deep there are too many stacks to spend on kinds that the exercise does not expect.
    expected = [mistake for mistake in mistakes if mistake.slot in covered or mistake in known]
    deeper = chain(stacks_of(2, mistakes), stacks_of(3, expected))
    return chain(((mistake,) for mistake in mistakes), islice(deeper, MOST_STACKS))


def stacks_upon(
    known: Sequence[Mistake], earlier: Sequence[Finding], output: str
) -> Iterator[tuple[Mistake, ...]]:
    """Yield the stacks for a value that is computed from another.

    Each holds the mistakes that were found in the other value, then up to three of its own.
    """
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
                    if base or order:
                        yield (*base, *order)


def singles_and_pairs(mistakes: list[Mistake]) -> Iterator[tuple[Mistake, ...]]:
    """Yield each mistake alone, and then the pairs."""
    return chain(((mistake,) for mistake in mistakes), stacks_of(2, mistakes))


def stacks_of(depth: int, mistakes: list[Mistake]) -> Iterator[tuple[Mistake, ...]]:
    """Yield the stacks of `depth` mistakes from different slots, the likeliest first.

    Within a slot the commonest mistakes come first, so low ranks make likely stacks.
    """
    slots: dict[Any, list[Mistake]] = {}
    for mistake in mistakes:
        slots.setdefault(mistake.slot or mistake.returns or mistake.id, []).append(mistake)
    groups = list(combinations(slots.values(), depth))
    for total in range(depth * max(map(len, slots.values()), default=0)):
        for start in product(range(total + 1), repeat=depth - 1):
            ranks = (*start, total - sum(start))
            if ranks[-1] < 0:
                continue
            for group in groups:
                if all(rank < len(slot) for rank, slot in zip(ranks, group)):
                    stack = tuple(slot[rank] for rank, slot in zip(ranks, group))
                    if len({m.returns for m in stack if m.returns}) <= 1:
                        yield stack
