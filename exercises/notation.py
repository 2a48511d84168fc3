"""Renders an exercise's statement, starter and model solution under a convention."""

from collections.abc import Callable, Iterable
from functools import cache
from inspect import getsource
from textwrap import dedent
from typing import Any

from jinja2 import StrictUndefined, Template

from ridgemark.graders.exercise import Exercise
from ridgemark.graders.tasks.task import Spec
from ridgemark.reference import Convention, Scale


def statement(exercise: Exercise, convention: Convention) -> str:
    """Markdown with $LaTeX$."""
    return render(exercise.statement, convention)


def starter(spec: Spec) -> str:
    returns = ", ".join(spec.returns)
    return (
        f"def {spec.functions[0]}({', '.join(spec.arguments)}):\n"
        f'    """Return {f"({returns})" if len(spec.returns) > 1 else returns}."""\n'
        "    raise NotImplementedError\n"
    )


def solution(exercise: Exercise, convention: Convention) -> str:
    """The model solution; an exercise that has none shows its oracle."""
    source = exercise.solution and render(exercise.solution, convention)
    return (source or dedent(getsource(exercise.oracle)).strip()) + "\n"


def solution_file(
    exercises: Iterable[Exercise], convention: Convention, load: Callable[[str], Exercise]
) -> str:
    """A standalone module: the model solutions, after those that they call."""
    sources: dict[str, str] = {}

    def add(exercise: Exercise) -> None:
        source = solution(exercise, convention)
        for used in exercise.uses:
            if f"{used}(" in source and used not in sources:
                add(load(used))
        sources[exercise.id] = source

    for exercise in exercises:
        add(exercise)
    return "\n\n".join(["import numpy as np\n", *sources.values()])


def render(source: str, convention: Convention) -> str:
    return _template(source).render(names(convention)).strip()


@cache
def _template(source: str) -> Template:
    template: Template = Template(dedent(source), undefined=StrictUndefined)
    return template


def names(convention: Convention) -> dict[str, Any]:
    """What a statement or a solution may mention."""
    first, free = convention.ones == "first", not convention.bias_penalized
    low, high = "1" if free and first else "0", "d-2" if free and not first else "d-1"
    over_weights, over_rows = rf"\sum_{{j={low}}}^{{{high}}}", r"\sum_{i=1}^{N}"
    squares = over_rows + r" (x_i^\top w - y_i)^2"
    log_loss = over_rows + (
        r" \left[ -y_i \ln \sigma(x_i^\top w) - (1 - y_i) \ln (1 - \sigma(x_i^\top w)) \right]"
        if convention.labels == "0/1"
        else r" \ln (1 + \exp(-y_i x_i^\top w))"
    )
    bias = "w[0]" if first else "w[-1]"
    return {
        "convention": convention,
        "ridge": _objective(*convention.ridge, squares, over_weights + " w_j^2"),
        "logistic": _objective(*convention.logistic, log_loss, over_weights + " w_j^2"),
        "lasso": _objective(*convention.lasso, squares, over_weights + " |w_j|"),
        "over_weights": over_weights,
        "layout": (
            f"`X` has shape $(N, d)$, with rows $x_i$. Its {convention.ones} column is all ones, "
            f"so `{bias}` is the bias, which is {'not penalized' if free else 'penalized too'}."
        ),
        "labels": "$0$ or $1$" if convention.labels == "0/1" else "$-1$ or $+1$",
        "negative": "0" if convention.labels == "0/1" else "-1",
        "mask": f"np.arange(d) != {'0' if first else 'd - 1'}" if free else "np.full(d, True)",
        **_option_names(convention),
    }


def _option_names(convention: Convention) -> dict[str, Any]:
    """Return the names by which statements and solutions follow the convention's options."""
    shrinks = convention.option("schedule") != "constant"
    schedule = (
        "The steps shrink: step $t$, counted from $t = 0$, has the size "
        rf"$\eta_t = {convention.choice('schedule').text}$, where $\eta$ = `lr`."
    )
    weights = "In a weighted mean, each fold's weight is its number of rows."
    return {
        "option": convention.option,
        "choice": convention.choice,
        "shrinks": shrinks,
        "eta": r"\eta_t" if shrinks else r"\eta",
        "schedule": schedule if shrinks else "",
        "fold_weights": weights if convention.option("fold_average") == "by_size" else "",
        "no_half": r"no $\frac{1}{2}$ and " if convention.option("error") == "mse" else "",
    }


def _objective(loss: Scale, penalty: Scale, losses: str, norm: str) -> dict[str, str]:
    loss_term = f"{_fraction('1', loss)} {losses}".removeprefix("1 ")
    penalty_term = _fraction(r"\lambda", penalty) + " " + norm
    return {
        "formula": f"J(w) = {loss_term} + {penalty_term}",
        "loss_term": loss_term,
        "penalty_term": penalty_term,
        "a": _python(loss),
        "b": _python(penalty),
    }


def _fraction(top: str, scale: Scale) -> str:
    if scale.divisor < 1:  # A factor of 2 is written as 2λ, not as λ/0.5.
        top = f"{1 / scale.divisor:g}{top if top != '1' else ''}"
        scale = scale._replace(divisor=1)
    bottom = scale.under("").removeprefix("/")
    return rf"\frac{{{top}}}{{{bottom}}}" if bottom else top


def _python(scale: Scale) -> str:
    factors = [f"{scale.divisor:g}"] * (scale.divisor != 1) + ["n"] * scale.power
    product = " * ".join(factors)
    return "1" if not factors else f"1 / ({product})" if len(factors) > 1 else f"1 / {product}"
