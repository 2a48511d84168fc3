"""Says how far code is right, by matching its expressions with the intermediate quantities."""

import ast
from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ..draw import Array
from ..expectations import numeric
from ..report import Location, printable
from ..sandbox.recording import RECORDER
from ..sandbox.trials import Patch
from ..scoring.attempt import Attempt
from ..source.statement import FUNCTIONS, Origin
from .help_data import help_part, telling_cases

_MOST_DEFINITIONS = 8
_MOST_WORK = 150_000
_MOST_TOLD = 3
_LONGEST_QUOTE = 40
_TOLERANCE = 1e-5
# A quantity may be scaled later: by its sign, a 2, or a power of the number of rows.
_FACTORS = list(product((1, -1, 2, -2, 0.5, -0.5), (0, 1, -1)))


class _Expression(NamedTuple):
    """An expression of the student's, or the variable that a statement has just set."""

    text: str
    location: Location
    is_variable: bool


class _Quantity(NamedTuple):
    """A right intermediate value on each case, with the output that it is a term of, if any."""

    name: str
    output: str
    values: list[Array]


def how_far_right(attempt: Attempt, outputs: Collection[str]) -> list[str]:
    """Return sentences on the right intermediate values, and on the first that is missing.

    `outputs` are the returned values that are wrong for no known reason.
    """
    caller, task = attempt.caller, attempt.task
    # Code that the oracle answers could make a match spell out what it was told.
    if caller.setup.helpers or attempt.cut_short:
        return []
    quantities = list(_quantities(attempt, outputs))
    # Quantities that name no output lead to the first, and say nothing of a later one's own fault.
    if next(iter(attempt.wrong)) not in outputs and not any(
        q.output in outputs for q in quantities
    ):
        return []
    recorder = _Recorder()
    if not quantities or not (patches := recorder.patches(attempt)):
        return []
    cases = [task.cases[index] for index in telling_cases(task)]
    logs = [_log(caller.ask("record", case, patches, _MOST_WORK).summary) for case in cases]
    reach = caller.runner.graph.reach(caller.function)
    if not all(statement.is_inert for statement in reach.statements):
        caller.runner.close()  # The patches may have replaced what the file's top level made.
    try:
        rows = [task.row_count(case) for case in cases]
    except LookupError:
        rows = [1, 1]
    told: dict[_Expression, str] = {}
    missing, is_term_missing = "", False
    for name, output, values in quantities:
        if match := _best_match(recorder.expressions, logs, values, rows):
            told.setdefault(match[0], f"is the right {name}{match[1]}")
            # Right code can go round an earlier quantity, but not round a term of its result.
            if not (is_term_missing and output):
                missing, is_term_missing = "", False
        elif not missing or (output and not is_term_missing):
            missing, is_term_missing = name, bool(output)
    lines = [
        f"`{expression.text}` on {_place(attempt, expression.location)} {words}."
        for expression, words in list(told.items())[-_MOST_TOLD:]
    ]
    if lines and missing:
        lines.append(f"No value was found that is the right {missing}: start there.")
    return lines


def _quantities(attempt: Attempt, outputs: Collection[str]) -> Iterator[_Quantity]:
    """Yield each quantity that bears on the outputs."""
    for label, *values in help_part(attempt.task, "quantities") or ():
        output, _, name = printable(label, 100).rpartition(": ")
        if output in outputs or output not in attempt.wrong:
            yield _Quantity(name, output, [np.asarray(value, float) for value in values])


def _place(attempt: Attempt, location: Location) -> str:
    submission = attempt.caller.runner.graph.submission
    cell = "" if location.cell is None else f" of cell {location.cell}"
    file = "" if location.file == submission.main.file else f" of {location.file}"
    return f"line {location.line}{cell}{file}"


class _Recorder(ast.NodeTransformer):
    """Rewrites definitions so that the worker notes each value that they compute."""

    def __init__(self) -> None:
        self.expressions: list[_Expression] = []
        self._origin = Origin("", None, [])

    def patches(self, attempt: Attempt) -> list[Patch]:
        """Return the rewritten function, and the functions that it uses."""
        runner = attempt.caller.runner
        patches: list[Patch] = []
        for statement, module in runner.graph.reach(attempt.caller.function).statements.items():
            is_last = all(module.binders[name][-1] is statement for name in statement.binds)
            is_own = is_last and not module.file.endswith("(stand-in)")
            if is_own and isinstance(statement.node, (*FUNCTIONS, ast.ClassDef)) and statement.code:
                self._origin = statement.origin
                try:
                    text = ast.unparse(self.visit(deepcopy(statement.node)))
                except (RecursionError, ValueError):
                    continue  # Python cannot write every tree out again.
                name, binds = runner.module_name(module), tuple(statement.binds)
                patches.append(Patch(name, f"recorded#{len(patches)}", text, binds))
        return patches[:_MOST_DEFINITIONS]

    def visit(self, node: ast.AST) -> Any:
        """Return the node with its computed values, and the variables that it sets, recorded."""
        if isinstance(node, ast.JoinedStr | ast.pattern | ast.arguments):
            return node
        if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.ListComp):
            text = ast.unparse(node)
            return self._recorded(self.generic_visit(node), text, node.lineno, False)
        if not isinstance(node, ast.Assign | ast.AugAssign):
            return self.generic_visit(node)
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        names = [name for target in targets for name in _set_by(target)]
        calls = [self._recorded(ast.Name(n, ast.Load()), n, node.lineno, True) for n in names]
        return [self.generic_visit(node), *map(ast.Expr, calls)]

    def _recorded(self, node: Any, text: str, line: int, is_variable: bool) -> ast.Call:
        quote = text if len(text) <= _LONGEST_QUOTE else f"{text[: _LONGEST_QUOTE - 1]}…"
        self.expressions.append(_Expression(printable(quote), self._origin.at(line), is_variable))
        number = ast.Constant(len(self.expressions) - 1)
        return ast.Call(ast.Name(RECORDER, ast.Load()), [number, node], [])


def _set_by(target: ast.expr) -> list[str]:
    if isinstance(target, ast.Tuple):
        return [name for part in target.elts for name in _set_by(part)]
    if isinstance(target, ast.Subscript):
        return _set_by(target.value)
    return [target.id] if isinstance(target, ast.Name) else []


Log = dict[int, list[Array]]


def _log(summary: Any) -> Log:
    """Return each expression's first value, its latest, and its first single numbers."""
    log = {}
    try:
        for number, *values in summary["values"]:
            arrays = [array for array in map(numeric, values) if array is not None]
            if len(arrays) == 3:
                log[int(number)] = arrays
    except (LookupError, OverflowError, TypeError, ValueError):
        return {}  # The worker has died, or has made its answer up.
    return log


def _best_match(
    expressions: Sequence[_Expression], logs: list[Log], values: list[Array], rows: list[int]
) -> tuple[_Expression, str] | None:
    """Return the expression that gives the quantity on every case, and how nearly it does."""
    matches = []
    for number, expression in enumerate(expressions):
        if not all(number in log for log in logs):
            continue
        factors = set(_FACTORS)
        for log, value, count in zip(logs, values, rows):
            if factors:
                factors &= set(_factors(log[number], value, count))
        if factors:
            nearness = 0 if (1, 0) in factors else 1 if (-1, 0) in factors else 2
            matches.append((nearness, not expression.is_variable, number))
    if not matches:
        return None
    nearness, _, number = min(matches)
    return expressions[number], ("", ", up to its sign", ", up to a factor")[nearness]


def _factors(recorded: list[Array], value: Array, rows: int) -> Iterator[tuple[float, int]]:
    """Yield each factor by which one of the recorded values differs from the quantity."""
    first, latest, run = recorded
    # Code may leave out entries that are 0, such as the bias's share of a penalty.
    for wanted in (value, value[value != 0].squeeze()) if value.ndim == 1 else (value,):
        # A loop computes an array one number at a time.
        looped = np.ravel(run)[: wanted.size]
        readings = [first, latest]
        if looped.size == wanted.size:
            readings.append(looped.reshape(wanted.shape))
        for yours in readings:
            if yours.shape != wanted.shape:
                continue
            ratio = float(np.vdot(yours, wanted) / np.vdot(wanted, wanted))
            if abs(yours - ratio * wanted).max() <= _TOLERANCE * abs(yours).max():
                for factor, power in _FACTORS:
                    if abs(ratio / (factor * float(rows) ** power) - 1) <= _TOLERANCE:
                        yield factor, power
