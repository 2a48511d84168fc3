"""Easy ridge problems, which tell an optimizer that stops short from a slightly wrong formula.

They have one feature, nearly orthogonal to the column of ones, so any optimizer solves them
almost exactly and they need little slack. Their targets follow the feature and the penalty about
halves its weight, so an error of 0.5% in λ moves the answer by several times that slack.
"""

from ridgemark.graders.draw import Draw, tidy

from .problems import Inputs, easy_folds, easy_regression, easy_rows


def is_easy(draw: Draw) -> bool:
    """Choose whether this case is an easy one, as one in six is."""
    return draw.choice(False, False, False, False, False, True)


def easy_curve(draw: Draw) -> Inputs:
    """Draw an easy problem with a validation set."""
    X_val, y_val = easy_rows(draw, 4)
    return {**easy_regression(draw), "X_val": X_val, "y_val": y_val}


def easy_selection(draw: Draw) -> Inputs:
    """Draw an easy problem with three folds and two values of λ, of which the smaller is best."""
    problem = easy_folds(draw, 10, 3)
    lam = problem.pop("lam")
    return {**problem, "lams": draw.shuffled([tidy(lam / 2), lam])}
