"""Makes a model solution from the oracle of an instructor's own exercise."""

import ast
import builtins
import re
from symtable import SymbolTable, symtable

from ridgemark.graders.exercise import Exercise

from .own_file import OwnFile


def oracle_as_solution(file: OwnFile, exercise: Exercise) -> str:
    """Return the oracle's source, with the imports, constants and helpers that it needs.

    Return "" if that would not stand alone, because it needs Ridgemark or the convention.
    """
    if "convention" in exercise.oracle.__code__.co_varnames:
        return ""
    lines, parts = re.split(r"\r\n?|\n", file.text), []
    for node in file.tree.body:
        start = min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
        source = "\n".join(lines[start - 1 : node.end_lineno]).rstrip()
        parts.append((node, source, *_names(symtable(ast.unparse(node), "", "exec"))))
    needed, size = {exercise.id}, 0
    while len(needed) > size:
        size = len(needed)
        needed.update(*(reads for _, _, binds, reads in parts if binds & needed))
    kept = [(node, source) for node, source, binds, _ in parts if binds & needed]
    bound = set(dir(builtins)).union(*(binds for _, _, binds, _ in parts))
    if needed - bound or any(_imports_ours(node) for node, _ in kept):
        return ""
    sources = [source for _, source in kept if source != "import numpy as np"]
    return "{% raw %}" + "\n\n\n".join(sources) + "{% endraw %}"


def _names(table: SymbolTable) -> tuple[set[str], set[str]]:
    """Return the top-level names that some code binds, and those that it reads."""
    symbols = [symbol for symbol in table.get_symbols() if symbol.is_global()]
    reads = {s.get_name() for s in symbols if s.is_referenced()}
    reads.update(*(_names(child)[1] for child in table.get_children()))
    binds = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    return binds, {name for name in reads if not name.startswith("__")}


def _imports_ours(statement: ast.stmt) -> bool:
    imports = (n for n in ast.walk(statement) if isinstance(n, ast.Import | ast.ImportFrom))
    return any(getattr(n, "level", 0) or "ridgemark" in ast.unparse(n) for n in imports)
