"""Turns a marimo notebook, which is a script of decorated functions, into the code of its cells."""

import ast
from collections import Counter
from collections.abc import Sequence
from textwrap import dedent
from typing import NamedTuple

from .salvage import Broken, Piece, script_pieces

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class _Cell(NamedTuple):
    """A cell's statements, and the names that it takes from other cells and gives to them."""

    body: Sequence[Piece]
    takes: set[str]
    gives: set[str]


def unwrapped(pieces: Sequence[Piece]) -> list[Piece]:
    """Return the statements of the cells, in an order in which marimo could run them.

    A script that is no marimo notebook is returned as it is.
    """
    app = next(filter(None, map(_app_name, pieces)), None)
    if app is None:
        return list(pieces)
    cells = [cell for piece in pieces if (cell := _cell(piece, app))]
    _keep_private_names_apart(cells)
    return [piece for cell in _in_running_order(cells) for piece in cell.body]


def _app_name(piece: Piece) -> str | None:
    match piece:
        case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(ast.Name("marimo"), "App"))):
            return str(name)
    return None


def _method(node: ast.expr, app: str) -> str:
    """Return "cell" for `app.cell` or `app.cell(...)`, and so on. A disabled cell is "disabled"."""
    keywords = node.keywords if isinstance(node, ast.Call) else []
    match node.func if isinstance(node, ast.Call) else node:
        case ast.Attribute(ast.Name(name), method) if name == app:
            disabled = any(k.arg == "disabled" and getattr(k.value, "value", 0) for k in keywords)
            return "disabled" if disabled else str(method)
    return ""


def _cell(piece: Piece, app: str) -> _Cell | None:
    """Return the cell that a top-level statement stands for. marimo runs nothing else."""
    if isinstance(piece, Broken):
        return _Cell([piece], set(), set())
    if isinstance(piece, ast.With) and _method(piece.items[0].context_expr, app) == "setup":
        return _Cell(piece.body, set(), _bound_in(piece.body))
    if isinstance(piece, ast.Expr) and _method(piece.value, app) == "_unparsable_cell":
        return _unparsable(piece)
    if not isinstance(piece, _DEFINITIONS) or not piece.decorator_list:
        return None
    method = _method(piece.decorator_list[0], app)
    if method in ("function", "class_definition"):
        del piece.decorator_list[0]
        return _Cell([piece], set(), {piece.name})
    if method != "cell" or isinstance(piece, ast.ClassDef):
        return None
    body = [statement for statement in piece.body if not isinstance(statement, ast.Return)]
    return _Cell(body, {argument.arg for argument in piece.args.args}, _bound_in(body))


def _unparsable(call: ast.Expr) -> _Cell | None:
    """Return the broken statements of a cell that marimo stored as a string."""
    match call.value:
        case ast.Call(args=[ast.Constant(str(text), lineno=line), *_]):
            pieces = script_pieces("\n" * (line - 1) + dedent(text))
            return _Cell(pieces, set(), set())
    return None


def _bound_in(body: Sequence[ast.stmt]) -> set[str]:
    names = set()
    pending: list[ast.AST] = list(body)
    while pending:
        node = pending.pop()
        if isinstance(node, _DEFINITIONS):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.Lambda | ast.comprehension):
            pending.extend(ast.iter_child_nodes(node))
    return names


def _keep_private_names_apart(cells: list[_Cell]) -> None:
    """Rename what several cells call `_name`, since in marimo each of them has its own."""
    uses = Counter(name for cell in cells for name in cell.gives if name.startswith("_"))
    for number, cell in enumerate(cells, 1):
        shared = {name for name in cell.gives if uses[name] > 1}
        statements = [piece for piece in cell.body if not isinstance(piece, Broken)]
        for node in (node for statement in statements for node in ast.walk(statement)):
            field = "asname" if isinstance(node, ast.alias) else "name"
            for key in ("id", "arg", field):
                name = getattr(node, key, None)
                if isinstance(name, str) and name in shared:
                    setattr(node, key, f"{name}_cell_{number}")


def _in_running_order(cells: list[_Cell]) -> list[_Cell]:
    """Put each cell after those that it takes names from, and otherwise keep the file's order."""
    givers = {name: number for number, cell in enumerate(cells) for name in cell.gives}
    ordered, seen = [], set()
    pending = [(number, False) for number in reversed(range(len(cells)))]
    while pending:
        number, is_ready = pending.pop()
        if is_ready:
            ordered.append(cells[number])
        elif number not in seen:
            seen.add(number)
            needed = {givers[name] for name in cells[number].takes if name in givers}
            pending += [(number, True), *((n, False) for n in sorted(needed, reverse=True))]
    return ordered
