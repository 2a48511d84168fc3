from typing import Any

from ridgemark.graders.draw import Draw
from ridgemark.graders.questions.question import Choice, Option, Question

from ..shared.by_hand import (
    whole,
)

_BINDS = "λ is above 0 exactly when C is too small for the unconstrained solution."
_TIGHTER = "A smaller C is a tighter constraint, and so a larger λ."
MOVES = {
    (0, 1): Option("falls", "It falls, but stays above 0.", f"{_BINDS} {_TIGHTER}"),
    (1, 2): Option("falls-to-zero", "It falls from a positive value to 0.", f"{_BINDS} {_TIGHTER}"),
    (2, 3): Option("stays-zero", "It is 0 both before and after.", _BINDS),
    (2, 1): Option(
        "rises-from-zero", "It rises from 0 to a positive value.", f"{_BINDS} {_TIGHTER}"
    ),
    (1, 0): Option("rises", "It is above 0 already, and rises.", f"{_BINDS} {_TIGHTER}"),
}


def generate(draw: Draw) -> dict[str, Any] | None:
    w = whole(draw, -4, 4, 3)
    size = int(w @ w)
    if size < 10:
        return None
    tight, loose = draw.integer(1, size // 2 - 1), size + draw.integer(1, 9)
    budgets = [tight, draw.integer(size // 2, size - 1), loose, loose + draw.integer(2, 20)]
    (before, after), move = draw.choice(*MOVES.items())
    return {
        "w": w,
        "size": size,
        "before": budgets[before],
        "after": budgets[after],
        "move": move.text,
        "answer": Choice(move.id, list(MOVES.values())),
    }


exercise = Question(
    "q_budget_lambda",
    generate,
    title="How λ moves with the budget C",
    statement=r"""
        *Weight decay* adds a penalty to the error: $\lambda$ times the sum of the squared weights.

        A least-squares problem has the unique solution $w = {{ w }}$. Minimizing its error subject
        to $w^\top w \le C$ gives the same weights as weight decay with some $\lambda \ge 0$. What
        happens to that $\lambda$ when $C$ goes from {{ before }} to {{ after }}?
    """,
    working=r"""
        The unconstrained solution has $w^\top w = {{ size }}$. For $C \ge {{ size }}$ it is allowed
        as it is, and $\lambda = 0$. Below that the constraint binds, and $\lambda$ grows as $C$
        shrinks. {{ move }}
    """,
)
