from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise
from ridgemark.reference import ridge_gd

from ..shared.descent import descent_mistakes, returned_loss
from ..shared.edges import ZERO_STEPS
from ..shared.problems import Inputs, descent, regression


def generate(draw: Draw) -> Inputs:
    problem = regression(draw)
    inputs = descent(draw, "ridge", problem, draw.numbers(problem["X"].shape[1]))
    return {**inputs, "steps": max(inputs["steps"], draw.fixed.get("fewest_steps", 0))}


exercise = Exercise(
    ridge_gd,
    generate,
    title="Ridge regression by gradient descent",
    statement=r"""
        From the starting vector `w0`, take exactly `steps` full-batch steps
        $w \leftarrow w - {{ eta }} \nabla J(w)$
        {% if not shrinks %}of size $\eta$ = `lr` {% endif %}on

        $$ {{ ridge.formula }} $$

        {{ layout }} `w0` has shape $(d,)$, `y` has shape $(N,)$ and `lam` is $\lambda$.

        Return the final $w$, with shape $(d,)$. `steps` may be 0. {{ schedule }}
    """,
    solution="""
        def ridge_gd(w0, X, y, lam, lr, steps):
            w = w0
            for {{ "t" if shrinks else "_" }} in range(steps):
                w = w - {{ choice("schedule").code }} * ridge_cost(w, X, y, lam)[1]
            return w
    """,
    outputs={"w": 1},
    extras=returned_loss("ridge"),
    objectives=("ridge",),
    options=("schedule",),
    uses=("ridge_cost",),
    edges=ZERO_STEPS,
    mistakes=descent_mistakes("ridge"),
)
