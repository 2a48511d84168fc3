from typing import Any

import numpy as np

from ridgemark.graders.draw import Array, Draw
from ridgemark.graders.questions.question import Choice, Option, Question

from ..shared.figures import Panel, svg

ANGLES = np.radians(np.arange(361))
CIRCLE = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
BALLS = {"l1": CIRCLE / np.abs(CIRCLE).sum(axis=1, keepdims=True), "l2": CIRCLE}
TOUCH = Option("first-touch", "", "")
ELSEWHERE = Option(
    "outer-contour", "", "That point is allowed, but lies on a contour of higher error."
)
FREE = Option("unconstrained", "", "That point has the least error of all, but is not allowed.")


def plot(left: int, ball: Array, centre: Array, axes: Array, reach: float, marks: Array) -> Panel:
    """Contours about `centre`, of which the one at `reach` touches the ball."""
    xs, ys = (middle / 2 + np.array([-2.3, 2.3]) for middle in centre)
    panel = Panel((left, 6, 250, 250), xs.tolist(), ys.tolist())
    panel.line(ball[::3, 0], ball[::3, 1], fill="#e4e4e4")
    # The axes show that a corner of the L1 ball is where one weight is zero.
    panel.line(xs, [0, 0], dashed=True, thin=True)
    panel.line([0, 0], ys, dashed=True, thin=True)
    panel.label(xs[1], 0, "u", -9, -10)
    panel.label(0, ys[1], "v", 10, 10)
    for share in (0.4, 0.7, 1, 1.3):
        across, up = (centre + share * reach * CIRCLE[::3] @ axes).T
        panel.line(across, up, thin=True)
    panel.dots(*marks.T)
    for letter, mark in zip("abcde", marks):
        inward = -14 * mark / np.hypot(*mark)
        panel.label(mark[0], mark[1], letter, inward[0], -inward[1])
    return panel


def generate(draw: Draw) -> dict[str, Any] | None:
    centre = draw.number(1.9, 2.3) * CIRCLE[draw.integer(0, 359)]
    tilt = draw.integer(0, 179)
    axes = np.array([draw.number(1.3, 1.9) * CIRCLE[tilt], CIRCLE[tilt + 90]])
    marks, reaches, letters, answer = {}, {}, {}, []
    for name, ball in BALLS.items():
        levels = np.linalg.norm((ball[:360] - centre) @ np.linalg.inv(axes), axis=1)
        best, behind = int(np.argmin(np.round(levels, 9))), draw.integer(0, 3)
        others = [(best + 45 * (k - behind)) % 360 for k in range(4) if k != behind]
        # The eye must be able to tell the touching point from its neighbours.
        if levels[others].min() < levels[best] + 0.16:
            return None
        spots = draw.shuffled(
            [(TOUCH, ball[best]), (FREE, centre), *((ELSEWHERE, ball[k]) for k in others)]
        )
        options = [option for option, _ in spots]
        marks[name], reaches[name] = np.array([spot for _, spot in spots]), levels[best]
        letters[name] = "abcde"[options.index(TOUCH)], best % 90 == 0
        answer.append(Choice(TOUCH.id, options, name, marked=True))

    def figure() -> str:
        panels = []
        for left, (name, ball) in zip((6, 274), BALLS.items()):
            panels.append(plot(left, ball, centre, axes, reaches[name], marks[name]))
            panels[-1].below(f"{name.upper()} ball")
        return svg(530, 280, *panels)

    return {
        "centre": centre,
        "axes": axes,
        "marks": marks,
        "letters": letters,
        "figure": figure,
        "answer": answer,
    }


exercise = Question(
    "q_contour_figure",
    generate,
    title="Where a contour meets the L1 and the L2 ball",
    statement=r"""
        The axes are two weights, $u$ and $v$. Each ellipse joins the points of equal training
        error, which is least at their centre. The weights must stay in the shaded region: the *L1
        ball* $|u| + |v| \leq 1$ on the left, and the *L2 ball* $u^2 + v^2 \leq 1$ on the right. In
        each picture, which marked point has the least error that is allowed?
    """,
    working="""
        The error grows outwards from the ellipses' centre, so the best allowed point is where a
        contour first touches the ball: {{ letters.l1[0] }} on the left and {{ letters.l2[0] }} on
        the right. {% if letters.l1[1] %}On the L1 ball that is a corner, where one weight is
        exactly 0.{% else %}Here the L1 ball is touched on an edge; often it is at a corner, where
        one weight is exactly 0.{% endif %} The L2 ball has no corners to favour.
    """,
)
