from typing import Any

import numpy as np

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise, Mistake
from ridgemark.reference import soft_threshold

from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    t = draw.choice(2.0, 0.5, 1.3, 0.07, 6.0, 0.0)
    shape = draw.choice((4,), (7,), (2, 3))
    z = np.round(draw.numbers(*shape) * (t or 1), 3)
    # One entry on each side of each end of the dead zone, then one exactly on it.
    z.flat[:4] = np.round(np.array([2.5, -0.5, -1.5, 0.5]) * (t or 1), 3)
    z.flat[4:5] = draw.choice(t, -t, 0.0)
    return {"z": np.reshape(draw.shuffled(z.ravel().tolist()), shape), "t": t}


def wrong(id: str, message: str, formula: Any) -> Mistake:
    return Mistake(id, message, returns=lambda c: formula(c.z, c.t))


exercise = Exercise(
    soft_threshold,
    generate,
    title="Soft thresholding",
    statement=r"""
        Return

        $$ S_t(z) = \operatorname{sign}(z) \max(|z| - t, 0) $$

        for each entry of `z`, a vector or a matrix, in an array of the same shape. The threshold
        `t` is a number, $t \geq 0$.
    """,
    solution="""
        def soft_threshold(z, t):
            return z - np.clip(z, -t, t)
    """,
    edges={"a threshold of zero": lambda c: c.t == 0},
    mistakes=[
        wrong(
            "hard-threshold",
            "This is a hard threshold: the entries that survive must also move towards 0 by t.",
            lambda z, t: z * (abs(z) > t),
        ),
        wrong(
            "hard-threshold",
            "This is a hard threshold: the entries that survive must also move towards 0 by t.",
            lambda z, t: z * (abs(z) >= t),
        ),
        wrong(
            "sign-lost",
            "The sign of z is lost: negative entries come back positive.",
            lambda z, t: np.maximum(abs(z) - t, 0),
        ),
        wrong(
            "negatives-zeroed",
            "Every negative entry becomes 0: compare |z| with t, not z.",
            lambda z, t: np.maximum(z - t, 0),
        ),
        wrong(
            "no-clipping",
            "Entries smaller than t overshoot past 0 instead of stopping there.",
            lambda z, t: np.sign(z) * (abs(z) - t),
        ),
        wrong(
            "negative-side-sign",
            "Negative entries move away from 0: on that side t must be added.",
            lambda z, t: (z - t) * (abs(z) > t),
        ),
        wrong(
            "minimum-for-maximum",
            "The minimum is taken where the maximum should be.",
            lambda z, t: np.sign(z) * np.minimum(abs(z) - t, 0),
        ),
        wrong(
            "max-over-array",
            "np.max(a, 0) reduces along axis 0; np.maximum(a, 0) works entry by entry.",
            lambda z, t: np.sign(z) * np.max(abs(z) - t, 0),
        ),
        wrong(
            "clipped", "This clips z to [−t, t], the part to remove.", lambda z, t: z.clip(-t, t)
        ),
        wrong(
            "small-entries-kept",
            "Entries smaller than t are left as they are; they should become 0.",
            lambda z, t: np.where(abs(z) > t, z - np.sign(z) * t, z),
        ),
        Mistake(
            "threshold-halved", "The threshold is t/2, not t.", lambda c: {"t": c.t / 2}, slot="t"
        ),
        Mistake(
            "threshold-doubled", "The threshold is 2t, not t.", lambda c: {"t": c.t * 2}, slot="t"
        ),
        Mistake(
            "threshold-added", "t is added to |z|, not subtracted.", lambda c: {"t": -c.t}, slot="t"
        ),
    ],
)
