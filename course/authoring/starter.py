"""Makes a starter from a solution, by taking out the bodies that students are to write."""

import ast
import json
import re
from collections.abc import Collection
from importlib.util import decode_source
from typing import Any

from ridgemark.graders.errors import UsageError
from ridgemark.graders.source.module import Module
from ridgemark.graders.source.statement import Statement

# The marks of nbgrader and Otter, around whatever else an instructor keeps from students.
_MARKED = re.compile(
    r"^([ \t]*)[#<!\- ]*BEGIN (SOLUTION|HIDDEN TESTS).*?END \2[^\n]*", re.MULTILINE | re.DOTALL
)


def starter(module: Module, content: bytes, hidden: Collection[str], is_notebook: bool) -> str:
    """Return the script or notebook without the bodies of the `hidden` functions and methods."""
    texts = {
        cell.number: _without_bodies(module, cell.number, cell.text, hidden)
        for cell in module.cells
    }
    if not is_notebook:
        return texts.get(None) or decode_source(content)
    book = json.loads(content)
    if "cells" not in book:
        raise UsageError(f"{module.file} has an old notebook format: save it again from Jupyter.")
    cells = [_cell(cell, texts.get(number)) for number, cell in enumerate(book["cells"], 1)]
    # Other metadata may hold outputs, as the saved state of widgets does.
    metadata = book.get("metadata") or {}
    kept = {key: metadata[key] for key in ("kernelspec", "language_info") if key in metadata}
    return (
        json.dumps({**book, "cells": cells, "metadata": kept}, indent=1, ensure_ascii=False) + "\n"
    )


def _cell(cell: dict[str, Any], code: str | None) -> dict[str, Any]:
    text = code if code is not None else _MARKED.sub("", "".join(cell.get("source") or ""))
    new = {**cell, "metadata": {}, "source": text.splitlines(keepends=True)}
    return new if code is None else {**new, "outputs": [], "execution_count": None}


def _without_bodies(module: Module, cell: int | None, text: str, hidden: Collection[str]) -> str:
    statements = [
        s for s in module.statements if (s.origin.file, s.origin.cell) == (module.file, cell)
    ]
    for statement in statements:
        # What cannot be parsed cannot be emptied, and would reach students whole.
        if statement.node is None and statement.binds:
            where = statement.location
            place = f"cell {where.cell}, line {where.line}" if where.cell else f"line {where.line}"
            raise UsageError(f"{module.file} has a syntax error at {place}: mend it first.")
    lines = text.split("\n")
    functions = {f.lineno: f for s in statements for f in _functions(s, hidden)}
    for _, function in sorted(functions.items(), reverse=True):
        _empty(lines, function)
    return _MARKED.sub(r"\1...  # Your code here.", "\n".join(lines))


def _functions(statement: Statement, hidden: Collection[str]) -> list[ast.FunctionDef]:
    """Return the hidden functions in a statement, with earlier versions and those under an `if`."""
    found = []
    pending: list[tuple[str, ast.AST]] = [("", statement.node)] if statement.node else []
    while pending:
        owner, node = pending.pop()
        if isinstance(node, ast.FunctionDef):
            found += [node] if owner + node.name in hidden else []
        else:
            owner = f"{node.name}." if isinstance(node, ast.ClassDef) else owner
            pending += [(owner, child) for child in ast.iter_child_nodes(node)]
    return found


def _empty(lines: list[str], function: ast.FunctionDef) -> None:
    """Replace a function's body, with the comments in and after it, but keep its docstring."""
    first, margin = function.body[0], re.split(r"\S", lines[function.lineno - 1])[0]
    end = function.end_lineno or first.lineno
    for at in range(end, len(lines)):
        if re.match(rf"{margin}\s+#", lines[at]):
            end = at + 1
        elif lines[at].strip():
            break
    before = lines[first.lineno - 1].encode()[: first.col_offset].decode()
    inner = margin + "    " if before.strip() else before
    if ast.get_docstring(function) is not None and not before.strip():
        start = (first.end_lineno or first.lineno) - 1
        kept = [lines[start].encode()[: first.end_col_offset].decode()]
    elif before.strip():
        start, kept = first.lineno - 1, [before.rstrip()]
    else:
        decorators = getattr(first, "decorator_list", ())
        start, kept = min(node.lineno for node in (first, *decorators)) - 1, []
        while lines[start - 1].strip()[:1] in ("", "#"):
            start -= 1
    lines[start:end] = [*kept, f"{inner}raise NotImplementedError"]
