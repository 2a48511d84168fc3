from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise
from ridgemark.reference import logistic_gd

from ..shared.descent import descent_mistakes, returned_loss
from ..shared.edges import ZERO_STEPS
from ..shared.problems import Inputs, classification, descent


def generate(draw: Draw) -> Inputs:
    problem = classification(draw)
    return descent(draw, "logistic", problem, problem["w"])


exercise = Exercise(
    logistic_gd,
    generate,
    title="Logistic regression by gradient descent",
    statement=r"""
        From the starting vector `w0`, take exactly `steps` full-batch steps
        $w \leftarrow w - {{ eta }} \nabla J(w)$
        {% if not shrinks %}of size $\eta$ = `lr` {% endif %}on

        $$ {{ logistic.formula }} $$

        {% if convention.labels == "0/1" %}Here $\sigma(z) = 1 / (1 + e^{-z})$. {% endif -%}
        {{ layout }} `w0` has shape $(d,)$, `y` holds $N$ labels, each {{ labels }}, and `lam` is
        $\lambda$.

        Return the final $w$, with shape $(d,)$. `steps` may be 0. {{ schedule }}
    """,
    solution="""
        def logistic_gd(w0, X, y, lam, lr, steps):
            w = w0
            for {{ "t" if shrinks else "_" }} in range(steps):
                w = w - {{ choice("schedule").code }} * logistic_cost(w, X, y, lam)[1]
            return w
    """,
    outputs={"w": 1},
    extras=returned_loss("logistic"),
    objectives=("logistic",),
    options=("schedule",),
    uses=("sigmoid", "logistic_cost"),
    edges=ZERO_STEPS,
    mistakes=descent_mistakes("logistic"),
)
