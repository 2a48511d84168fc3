"""Writes the function that a student fills in, with a docstring and a runnable example."""

import re
from collections.abc import Sequence
from textwrap import indent
from typing import Any

import numpy as np

from ridgemark.graders.diagnosis.example import call_text
from ridgemark.graders.draw import Rng
from ridgemark.graders.exercise import Case
from ridgemark.graders.expectations import Close, Expectation, Minimizer, Partition, Stationary
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.row_expectations import EachRow
from ridgemark.graders.split_expectations import ExactSplit

from .examples import example_value, filled
from .markup import one_line

_WIDTH = 76
# Under other expectations, a right function may return something else than the example shows.
_ONE_ANSWER = (Close, EachRow, Minimizer, Stationary)
_ROLES = {
    "design_matrix": "one row for each data point",
    "other_rows": "further rows, with the same columns",
    "features": "one row for each data point, without a column of ones",
    "targets": "the target of each row",
    "weights": "all the weights",
    "weight_matrix": "the weights of several models",
    "strength": "the strength of the penalty",
    "step_size": "the size of a step",
    "step_count": "how many times to repeat",
    "tolerance": "the change below which to stop",
}


def starter(task: OracleTask, case: Case) -> str:
    """Return the source of the task's function, with a body that is still to be written.

    `case` is the example in its docstring.
    """
    spec = task.spec
    title = one_line(task.exercise.title or spec.id).rstrip(".")
    lines = [f"{title}. Your sheet has the definition.", ""]
    cases = _of_each_form(task, case)
    if spec.arguments:
        lines.append("Args:")
    for name in spec.arguments:
        meaning = _ROLES.get(task.roles.of(name))
        kind = _kinds([c.inputs[name] for c in cases])
        lines.append(f"    {name}: {kind}; {meaning}." if meaning else f"    {name}: {kind}.")
    lines.append("Returns:" if len(spec.returns) == 1 else "Returns, in this order:")
    for name in spec.returns:
        lines.append(f"    {name}: {_kinds([task.answer(c, name) for c in cases])}.")
    text = (
        "\n".join([*lines, "", *_doctest(task, case)]).replace("\\", "\\\\").replace('"""', "'''")
    )
    return (
        f"def {spec.functions[0]}({', '.join(spec.arguments)}):\n"
        f'    """{indent(text, "    ").lstrip()}\n    """\n'
        "    raise NotImplementedError\n"
    )


def _of_each_form(task: OracleTask, example: Case) -> list[Case]:
    """Return the example, and a case for each other way in which the arguments have axes."""
    forms: dict[tuple[int, ...], Case] = {}
    for case in (example, *task.cases):
        forms.setdefault(tuple(_axes(case.inputs[name]) for name in task.spec.arguments), case)
    return list(forms.values())


def _axes(value: Any) -> int:
    return value.ndim if isinstance(value, np.ndarray) else 0


def _kinds(values: Sequence[Any]) -> str:
    """Say in a few words what kinds of value these are. The first is the example's."""
    by_axes = {_axes(value): value for value in reversed(values)}
    kinds = [_kind(by_axes.pop(0))] if 0 in by_axes else []
    if by_axes:
        kinds.append(f"a {' or '.join(f'{axes}-D' for axes in sorted(by_axes))} NumPy array")
    return " or ".join(kinds)


def _kind(value: Any) -> str:
    """Say in a few words what kind of value this is, if it is not an array with axes."""
    if isinstance(value, Rng):
        return "a NumPy random Generator"
    if isinstance(value, list | tuple):
        of_arrays = any(isinstance(item, np.ndarray) for item in value)
        return f"a {type(value).__name__}{' of NumPy arrays' if of_arrays else ''}"
    if isinstance(value, bool | np.bool_):
        return "True or False"
    if isinstance(value, int | np.integer):
        return "a whole number"
    if isinstance(value, float | np.floating | np.ndarray):
        return "a number"
    return f"a {type(value).__name__}"


def _doctest(task: OracleTask, case: Case) -> list[str]:
    """Return the worked example as the lines of an interactive session."""
    spec = task.spec
    statements = [
        f"{name} = {call_text('', (), [case.inputs[name]])[1:-1]}" for name in spec.arguments
    ]
    results = {name: _variable(name, spec.functions[0]) for name in spec.returns}
    if any("pd." in statement for statement in statements):
        statements.insert(0, "import pandas as pd")
    targets = ", ".join(results.values())
    if len(targets) > _WIDTH // 2:
        targets = f"({targets})"  # So that the line may break among them.
    statements.append(f"{targets} = {spec.functions[0]}({', '.join(spec.arguments)})")
    lines = [line for statement in statements for line in _typed(statement)]
    for name, expectation in task.expect(case).items():
        value = example_value(task, case, name, expectation)
        if isinstance(expectation, _ONE_ANSWER) and re.fullmatch(r"[-+\de.,\[\] ]+", value):
            slack = _slack(expectation, task.answer(case, name))
            lines += [*_typed(f"np.allclose({results[name]}, {value}, atol={slack:.1g})"), "True"]
        else:
            lines += filled([f"{name} = {value}"], ">>> # ", ">>> #     ", _WIDTH)
            for check in _split_checks(results[name], expectation):
                lines += [*_typed(check), "True"]
    return lines


def _split_checks(name: str, expectation: Expectation) -> list[str]:
    """Return expressions that are true of every right split of rows, if that is expected."""
    if isinstance(expectation, ExactSplit):
        parts = Partition.arrangement(expectation.parts)
        return [f"[sorted(part) for part in {name}] == {parts}"]
    if not isinstance(expectation, Partition):
        return []
    sizes = [int(size) for size in expectation.sizes]
    order, sizes = ("list", sizes) if expectation.ordered else ("sorted", sorted(sizes))
    return [
        f"{order}(map(len, {name})) == {sizes}",
        f"sorted(np.concatenate({name})) == list(range({sum(sizes)}))",
    ]


def _slack(expectation: Expectation, answer: Any) -> float:
    """Return a tolerance that a right function surely meets. Solvers need more than formulas."""
    largest = float(np.abs(np.asarray(answer, float)).max(initial=0))
    if isinstance(expectation, Close):
        return max(1e-3, 2 * (max(expectation.rtol, 1e-5) * largest + expectation.atol))
    return 0.01 * max(1, largest)


def _variable(output: str, function: str) -> str:
    """Return a name to hold an output, which may itself be called anything."""
    name = re.sub(r"\W+", "_", output).strip("_")
    return name if name.isidentifier() and name not in (function, "lambda") else f"my_{name}"


def _typed(statement: str) -> list[str]:
    return filled([statement], ">>> ", "...     ", _WIDTH)
