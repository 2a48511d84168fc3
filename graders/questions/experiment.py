"""Makes an experiment: a question on what the student's own functions do with their own data."""

import builtins
import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import floor, log10
from textwrap import dedent
from types import FunctionType, SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from ..draw import Array, Draw
from ..exercise import Exercise
from .answer_key import Number, Wrong
from .experiment_file import ExperimentFile, as_arrays, data_for_code, file_name, plain_data
from .figure import Figure as Figure
from .question import Question

Table: TypeAlias = Mapping[str, Array]


def experiment(
    id: str,
    generate: Callable[[Draw], Mapping[str, Any] | None],
    *,
    calls: Sequence[Exercise],
    plot: Callable[[Any, Any, Figure], None],
    measure: Callable[[Any, Any], Mapping[str, Any]],
    ask: Callable[[Table], Mapping[str, Any] | None],
    statement: str,
    working: str = "",
    title: str = "",
    helpers: Sequence[Callable[..., Any]] = (),
    packages: tuple[str, ...] = (),
    points: float = 3,
) -> Question:
    """Return the question that ends an experiment, and that hands the experiment out.

    generate: returns one student's data by name, or None to be drawn again.
    calls: the exercises whose functions `plot` and `measure` get, as attributes of `my`.
    plot(my, data, figure): draws. The handout stores what it draws with the oracles.
    measure(my, data): returns a table as columns by name. The handout does not store it.
    ask(table): returns the `answer` and further values for the texts, or None to be drawn again.
    helpers: functions that `plot` and `measure` call. Students get the source of all these.
    packages: what must be installed to draw the data, and so to make sheets and to grade.
    """
    if not calls or not all(isinstance(exercise, Exercise) for exercise in calls):
        raise ValueError('`calls` must be a list of exercises, such as [load("ridge")]')
    shipped: list[Callable[..., Any]] = [*helpers, plot, measure]
    alone = _standing_alone(shipped)
    names = tuple(exercise.id for exercise in calls)

    def generate_with_answer(draw: Draw) -> dict[str, Any] | None:
        if (drawn := generate(draw)) is None:
            return None
        data, oracles = plain_data(drawn), _oracles(calls, draw.convention)
        columns = alone[measure.__name__](oracles, data_for_code(data))
        asked = ask({name: np.asarray(column) for name, column in columns.items()})
        if asked is None:
            return None

        def text() -> str:
            alone[plot.__name__](oracles, data_for_code(data), figure := Figure())
            code = "\n".join(dedent(inspect.getsource(f)) for f in shipped).splitlines()
            entries = plot.__name__, measure.__name__
            return ExperimentFile(
                1, title or id, list(names), *entries, code, data, figure.stored()
            ).text()

        return {**data, **asked, "data_file": lambda: (file_name(id), text())}

    return Question(
        id,
        generate_with_answer,
        statement,
        working,
        title,
        objectives=tuple(sorted({name for exercise in calls for name in exercise.objectives})),
        points=points,
        uses=names,
        options=tuple(sorted({name for exercise in calls for name in exercise.options})),
        packages=packages,
    )


def reading(value: Any, wrong: Sequence[Wrong] = (), name: str = "") -> Number:
    """Return a part that is right to within 1 to 2.5%, which leaves room for iterative solvers."""
    most = abs(float(value)) / 40 or 1e-3
    power = floor(log10(most))
    within = max(step for digit in (1, 2, 5) if (step := float(f"{digit}e{power}")) <= most * 1.001)
    return Number(value, wrong, within, name)


def _standing_alone(functions: Sequence[Any]) -> dict[str, Any]:
    """Return copies of the functions that see only `np` and each other, as a student's will."""
    names: dict[str, Any] = {"np": np, "__builtins__": builtins}
    for function in functions:
        is_plain = isinstance(function, FunctionType) and not function.__closure__
        if not is_plain or not function.__name__.isidentifier():
            raise ValueError("`plot`, `measure` and `helpers` must be top-level functions")
        copy = FunctionType(function.__code__, names, argdefs=function.__defaults__)
        copy.__kwdefaults__ = function.__kwdefaults__
        names[function.__name__] = copy
    return names


def _oracles(calls: Sequence[Exercise], convention: Any) -> SimpleNamespace:
    """Return the right functions, each under the convention by which it is graded."""

    def call(oracle: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
        return as_arrays(oracle(*arguments, **named))

    oracles = {}
    for exercise in calls:
        code, settings = exercise.oracle.__code__, {}
        if "convention" in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]:
            settings["convention"] = convention.restricted(exercise.depends_on)
        oracles[exercise.id] = partial(call, exercise.oracle, **settings)
    return SimpleNamespace(**oracles)
