"""Judges descent on random batches by working out every result that right code can have.

Such a case has only a few distinct rows. A batch is then described by the share that each of them
has in it, which covers drawing with and without replacement from any generator, and a path is the
batches of all the steps. A short case accepts the result of every path, and of nothing else.

Code that sticks to one row also follows a path, so two kinds of case make 32 draws from two
distinct rows and refuse the paths that hold only one of them: a wide case in one batch, and a long
case in 32 steps. Right code draws such a path with a chance under one in a billion. The steps of a
long case are so short that their order does not show, which leaves 31 results.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb
from typing import Any, NamedTuple

import numpy as np

from ridgemark.graders.choice_expectations import OneOf
from ridgemark.graders.draw import Array, Draw, tidy
from ridgemark.graders.exercise import Case, Mistake, Undefined, slips

from .problems import Inputs, design, lam_for, strength
from .training import row_step_size

MANY_DRAWS = 32
_MOST_PATHS = 300
_MOST_KEPT = 1000
_SHORTENING = 3e-4
# In a long case a loss hardly moves, but what it does depends on the order of the steps.
_LONG_RTOL = 0.02

ANY_DRAW = r"""
        Draw the rows in any way, with or without replacement and from any generator, but
        choose them anew for each step. An example shows the result of one such draw.
"""


class Layout(NamedTuple):
    """The sizes of a case: its rows, how many of them are distinct, and its batches."""

    distinct: int
    rows: int
    batch_size: int
    steps: int

    @property
    def is_counted(self) -> bool:
        """Whether the case is wide or long, with some room for a mistake in the steps."""
        return self.distinct == 2 and self.batch_size * self.steps >= MANY_DRAWS - 1

    @property
    def is_long(self) -> bool:
        """Whether the order of the steps is left out."""
        return self.is_counted and self.steps > 1

    @property
    def is_short(self) -> bool:
        """Whether all its paths can be listed."""
        batches = comb(self.distinct + self.batch_size - 1, self.batch_size)
        return self.steps * np.log(batches) <= np.log(_MOST_PATHS) and not self.is_counted


WIDE = Layout(2, 2 * MANY_DRAWS - 1, MANY_DRAWS, 1)
LONG = Layout(2, MANY_DRAWS, 1, MANY_DRAWS)


def any_paths(layout: Layout) -> Array:
    """Return the share of each distinct row, by path and by step."""
    distinct, _, size, steps = layout
    if layout.is_counted:
        is_first = np.arange(size * steps) < np.arange(1, size * steps)[:, None]
        shares = is_first.reshape(-1, steps, size).mean(axis=2)
        return np.stack([shares, 1 - shares], axis=2)
    if not layout.is_short:
        raise Undefined
    batches = _batches(distinct, size)
    if len(batches) == 1 or steps == 0:
        return np.ones((1, steps, distinct))
    return batches[np.indices([len(batches)] * steps).reshape(steps, -1).T]


def _batches(distinct: int, size: int) -> Array:
    chosen = combinations_with_replacement(range(distinct), size)
    return np.array([np.bincount(rows, minlength=distinct) for rows in chosen]) / size


def _one_batch_throughout(layout: Layout) -> Array:
    return np.repeat(_batches(layout.distinct, layout.batch_size)[:, None], layout.steps, axis=1)


def row_shares(rows: int, distinct: int) -> Array:
    """Return the share that each distinct row has among all the rows."""
    return np.bincount(np.arange(rows) % distinct) / rows


def _all_rows(layout: Layout) -> Array:
    return np.tile(row_shares(layout.rows, layout.distinct), (1, layout.steps, 1))


class RandomDescent:
    """The expectations and the mistakes of one exercise on random batches.

    `run(case, X, y, paths, **parts)` takes the distinct rows, and returns each output for every
    path. The weights come first. `sizes(case)` returns the batch size and the number of steps.
    `discrete` names the outputs that jump, which a long case cannot judge.
    """

    def __init__(
        self,
        run: Callable[..., Sequence[Array]],
        sizes: Callable[[Case], tuple[int, int]],
        outputs: Sequence[str],
        discrete: Sequence[str] = (),
    ) -> None:
        self._run, self._sizes, self._outputs, self._discrete = run, sizes, outputs, discrete
        # Each output asks again, on every case as each mistake sees it.
        right = lru_cache(_MOST_KEPT)(self.outcomes)
        self.expect = {name: lambda c, name=name: right(c)[name] for name in outputs}
        self.slip = slips(
            lambda c, **parts: tuple(e.example() for e in self.outcomes(c, **parts).values())
        )

    def outcomes(self, c: Case, paths: Any = any_paths, **parts: Any) -> dict[str, OneOf]:
        """Return what each output may be. Raise Undefined if the results cannot be listed."""
        # `draw_problem` repeats the distinct rows in turn.
        distinct = len({row.tobytes() for row in np.column_stack([c.X, c.y])})
        layout = Layout(distinct, len(c.y), *self._sizes(c))
        X, y, shares = c.X[:distinct], c.y[:distinct], paths(layout)
        if parts and layout.is_long:
            # A mistake may show which row came last.
            shares = np.concatenate([shares, shares[:, ::-1]])
        # Single precision is far within the tolerances, and halves a practice file.
        stacks = [stack.astype(np.float32) for stack in self._run(c, X, y, shares, **parts)]
        results = dict(zip(self._outputs, stacks))
        leader = self._outputs[0]
        weights = results.pop(leader)
        others = {name: OneOf(options, follows=leader) for name, options in results.items()}
        if not layout.is_long:
            return {leader: OneOf(weights), **others}
        # Neighbouring paths differ by one draw, which must show far more than the order does.
        neighbours = any_paths(layout)[layout.steps // 2 - 1 :][:2]
        first, second, backwards = self._run(
            c, X, y, np.concatenate([neighbours, neighbours[:1, ::-1]]), **parts
        )[0][:3]
        gap = abs(first - second).max()
        if not abs(first - backwards).max() <= gap / 16:
            raise Undefined
        for name, expectation in others.items():
            atol = 1.0 if name in self._discrete else expectation.atol
            others[name] = expectation._replace(rtol=_LONG_RTOL, atol=atol, unordered=True)
        return {leader: OneOf(weights, rtol=0.0, atol=float(gap) / 4 + 1e-9), **others}

    def can_judge(self, draw: Draw, inputs: Inputs) -> bool:
        """Return whether these inputs give results that can be listed and told apart."""
        try:
            weights = self.outcomes(unsolved_case(draw, inputs))[self._outputs[0]]
        except Undefined:
            return False
        # The tolerance of a long case must leave room for single precision.
        return bool(weights.rtol or weights.atol > 3e-6)

    def drawing_mistakes(self, one_row: bool = False) -> list[Mistake]:
        """Return the mistakes in which rows are drawn. With `one_row`, there is no batch size."""
        size_ignored = self.slip(
            "batch-size-ignored",
            "Each step uses one row, not batch_size of them.",
            paths=lambda layout: any_paths(layout._replace(batch_size=1)),
        )
        return [
            self.slip(
                "full-batch", "Every step uses all the rows, not a drawn few.", paths=_all_rows
            ),
            self.slip(
                "same-rows-every-step",
                "Every step uses the same rows: they are drawn outside the loop, or the generator "
                "is seeded inside it.",
                paths=_one_batch_throughout,
            ),
            *([] if one_row else [size_ignored]),
        ]


def unsolved_case(draw: Draw, inputs: Inputs) -> Case:
    """Return the case that a generator's inputs would become, without its oracle."""
    return Case(lambda case: None, {**inputs, **draw.fixed, "convention": draw.convention})


def with_fixed_sizes(draw: Draw, layout: Layout, *names: str) -> Layout:
    """Return the layout with all its rows equal, if an assignment's own values need that.

    `names` are the inputs that decide the layout. Equal rows leave only one path.
    """
    is_fixed = any(name in draw.fixed for name in (*names, "lr")) or draw.fixed.get("lam")
    return layout._replace(distinct=1) if is_fixed and not layout.is_short else layout


def draw_problem(
    draw: Draw, objective: str, layout: Layout, columns: int, alpha: float, targets: Array
) -> Inputs:
    """Draw X, y, lam, lr and the oracle's `rng`. `targets` are those of the distinct rows."""
    rows = design(draw, layout.distinct, columns)
    while len({row.tobytes() for row in rows}) < layout.distinct:
        rows = design(draw, layout.distinct, columns)
    turns = np.arange(layout.rows) % layout.distinct
    # A penalty that grows with the rows stays as visible as it is on a few.
    lam = lam_for(draw, objective, alpha * layout.rows / 4, layout.rows)
    lr = row_step_size(draw, objective, rows[turns], draw.fixed.get("lam", lam))
    lr = tidy(lr * _SHORTENING, 1) if layout.is_long else lr
    return {"X": rows[turns], "y": targets[turns], "lam": lam, "lr": lr, "rng": draw.rng()}


def penalty_strength(draw: Draw) -> float:
    """Draw a strength for `draw_problem` that never drowns the data term."""
    return min(strength(draw), 5.0)
