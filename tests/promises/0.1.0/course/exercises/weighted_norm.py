from pathlib import Path

import numpy as np
from ridgemark.graders.exercise import Exercise, Mistake, Property
from ridgemark.graders.expectations import Close

WEIGHTS = np.loadtxt(Path(__file__).with_name("weights.csv"), delimiter=",")


def weighted_norm(w, gammas, lam):
    return lam * gammas @ w**2, 2 * lam * gammas * w


def generate(draw):
    d = draw.integer(2, 5)
    return {"w": draw.numbers(d), "gammas": WEIGHTS[:d].copy(), "lam": draw.choice(3.0, 0.5, 2.5)}


exercise = Exercise(
    weighted_norm,
    generate,
    title="A weighted penalty",
    statement=r"Return $\lambda \sum_j \gamma_j w_j^2$ and its gradient in $w$.",
    points=6,
    outputs={"value": 1, "gradient": 2},
    expect={"gradient": lambda c: Close(c.result[1], rtol=1e-4)},
    keeps=("w",),
    cases=36,
    mistakes=[
        Mistake("squared", "It squares lam.", given=lambda c: {"lam": c.lam**2}, slot="lam"),
        Mistake("no-two", "The 2 is missing.", then=lambda value, c: value / 2, on="gradient"),
    ],
    properties=[
        Property("With lam = 0 the value is 0.", lambda student, c: student(c.but(lam=0))[0] == 0)
    ],
)
