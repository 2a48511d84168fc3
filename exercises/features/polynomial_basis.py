"""The exercise on the powers of one variable, from the power 0."""

from ridgemark.graders.draw import Draw
from ridgemark.graders.exercise import Exercise
from ridgemark.reference.polynomials import polynomial_basis

from ..shared.powers import POWER_MISTAKES, bases
from ..shared.problems import Inputs


def generate(draw: Draw) -> Inputs:
    """Draw x and a degree."""
    degree, rows = draw.choice(3, 2, 4, 5, 7, 1), draw.choice(2, 4, 6, 9)
    return {"x": bases(draw, rows), "degree": degree}


exercise = Exercise(
    polynomial_basis,
    generate,
    title="A polynomial basis",
    statement=r"""
        `x` holds $N$ numbers, and $p$ = `degree` is a whole number, at least 1. Return the matrix
        with shape $(N, p + 1)$ whose row $i$ is

        $$ (1, x_i, x_i^2, \ldots, x_i^p) $$
    """,
    solution="""
        def polynomial_basis(x, degree):
            return np.vander(x, degree + 1, increasing=True)
    """,
    outputs={"powers": 1},
    edges={"degree 1": lambda c: c.degree == 1},
    mistakes=POWER_MISTAKES,
)
