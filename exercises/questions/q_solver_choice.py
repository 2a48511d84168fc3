from typing import Any

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Option, Question

from ..shared.concepts import odd_one_out

SOUND = [
    Option(
        "ridge-solve",
        "Ridge, by solving one linear system.",
        "Ridge's gradient is linear in the weights, so one linear system finds its zero.",
    ),
    Option(
        "ridge-descent",
        "Ridge, by gradient descent with a small enough step.",
        "Ridge is smooth and convex, so descent with a small step converges.",
    ),
    Option(
        "lasso-coordinates",
        "The lasso, by coordinate descent with a soft threshold.",
        "The L1 penalty is a sum over single weights, so coordinate descent converges.",
    ),
    Option(
        "lasso-proximal",
        "The lasso, by small enough steps on the loss, each followed by a soft threshold.",
        "That is proximal gradient, which handles the L1 penalty's corner exactly.",
    ),
    Option(
        "net-coordinates",
        "The elastic net, by coordinate descent.",
        "Both of the elastic net's penalties are sums over single weights, so that converges.",
    ),
    Option(
        "logistic-newton",
        "Logistic regression with an L2 penalty, by Newton's method with a line search.",
        "That objective is smooth and convex, which is what Newton's method needs.",
    ),
]
UNSOUND = [
    Option(
        "lasso-solve",
        "The lasso, by least squares' linear system with a constant added to its diagonal.",
        "A constant on the diagonal gives ridge. The lasso has no such closed form.",
    ),
    Option(
        "lasso-descent",
        "The lasso, by descent with a fixed step, with the sign as the slope of $|w_j|$.",
        "With a fixed step, a weight that should be 0 keeps jumping across the corner.",
    ),
    Option(
        "lasso-rounded",
        "The lasso, by least squares and then setting the small weights to 0.",
        "The lasso also shrinks the weights that it keeps.",
    ),
    Option(
        "ridge-threshold",
        "Ridge, by coordinate descent with a soft threshold.",
        "A soft threshold belongs to the L1 penalty. Ridge scales a weight down instead.",
    ),
    Option(
        "net-solve",
        "The elastic net, by solving one linear system.",
        "The elastic net has an L1 part, so its optimality conditions are not linear.",
    ),
    Option(
        "logistic-solve",
        "Logistic regression with an L2 penalty, by one linear system.",
        "The log loss's gradient is not linear in the weights, so it takes iteration.",
    ),
]


def generate(draw: Draw) -> dict[str, Any]:
    sound, unsound = draw.shuffled(SOUND), draw.shuffled(UNSOUND)
    # No plan stands in both lists, where one answer would give the other away.
    works, first = odd_one_out(draw, "works", sound[:1], unsound[1:])
    fails, second = odd_one_out(draw, "fails", unsound[:1], sound[1:])
    plans = " ".join(option.text for part in (first, second) for option in part.options)
    return {"works": works, "fails": fails, "plans": plans, "answer": [first, second]}


exercise = Question(
    "q_solver_choice",
    generate,
    title="Which solver suits which penalty",
    statement=r"""
        To the squared error, *ridge* adds the L2 penalty $\sum_j w_j^2$, and the *lasso* adds the
        L1 penalty $\sum_j |w_j|$.
        {%- if "elastic net" in plans %} The *elastic net* adds some of each.{% endif %}
        {%- if "Logistic" in plans %} *Logistic regression* has a smooth, convex loss that is not
        quadratic.{% endif %}
        {%- if "Newton" in plans %} *Newton's method* steps towards the minimizer of a quadratic
        approximation, and a *line search* shortens that step until the objective falls.
        {%- endif %}{{ "" }}

        A plan works if, on any data, it reaches the objective's minimizer or converges to it. In
        the first list, which one plan **works**? In the second, which one **fails**?
    """,
    working="""
        - Works: {{ works.text }} {{ works.message }}
        - Fails: {{ fails.text }} {{ fails.message }}
    """,
)
