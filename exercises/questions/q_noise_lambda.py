from typing import Any

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Choice, Option, Question

_BOTH = (
    "Noise of either kind is something the model cannot follow, and more of it calls for more λ."
)
MOVES = {
    (True, True): Option("up-up", "It rises in both.", _BOTH),
    (True, False): Option("up-down", "It rises in the first and falls in the second.", _BOTH),
    (False, True): Option("down-up", "It falls in the first and rises in the second.", _BOTH),
    (False, False): Option("down-down", "It falls in both.", _BOTH),
}
ONLY_RANDOM = Option(
    "only-stochastic",
    "It moves in the first, and stays at 0 in the second.",
    "What the model cannot express acts as noise too, and is overfitted in the same way.",
)


def generate(draw: Draw) -> dict[str, Any]:
    order = draw.integer(4, 10)
    variances = draw.shuffled([draw.choice(0.05, 0.1, 0.2), draw.choice(0.5, 0.8, 1.0)])
    targets = draw.shuffled([order + draw.integer(2, 4), 10 * draw.integer(3, 8)])
    move = MOVES[variances[1] > variances[0], targets[1] > targets[0]]
    return {
        "order": order,
        "variances": variances,
        "targets": targets,
        "move": move.text,
        "answer": Choice(move.id, [*MOVES.values(), ONLY_RANDOM]),
    }


exercise = Question(
    "q_noise_lambda",
    generate,
    title="The best λ and the two kinds of noise",
    statement=r"""
        *Weight decay* adds a penalty to the error: $\lambda$ times the sum of the squared weights.

        Polynomials of order {{ order }} are fitted with weight decay to a small data set. Consider
        two separate changes.

        **First.** The target function stays the same, and the variance of the random noise on its
        values goes from {{ variances[0] }} to {{ variances[1] }}.

        **Second.** There is no random noise. The target is a polynomial of fixed overall size,
        spread evenly over its orders, and its order goes from {{ targets[0] }} to {{ targets[1] }}.

        How should you expect the best $\lambda$ to move?
    """,
    working=r"""
        In the first, stochastic noise {{ "grows" if variances[1] > variances[0] else "shrinks" }}.
        In the second, the part of the target beyond order {{ order }}, which is deterministic
        noise, {{ "grows" if targets[1] > targets[0] else "shrinks" }}. More noise of either kind
        calls for a larger $\lambda$. {{ move }}
    """,
)
