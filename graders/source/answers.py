"""Tells whether a definition is a written answer, and whether two answers are the same code."""

import ast
import builtins
from collections.abc import Iterator
from hashlib import sha256

from .definitions import Definition, Definitions
from .finder import Finder
from .module import Module
from .statement import Statement

# What starters call to prepare a result of the right shape.
_PREPARING = {"zeros", "zeros_like", "empty", "empty_like", "len", "shape", "size", "print"}
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# Fields that change nothing about what the code computes. Annotations are never evaluated.
_IGNORED_FIELDS = {"annotation", "returns", "type_comment", "kind"}


def is_written(statement: Statement) -> bool:
    """Return whether a definition holds any work, rather than being a starter's or a stub."""
    node = statement.node
    if statement.is_placeholder:
        return False
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return not _is_blank(node.value)
    if isinstance(node, _FUNCTIONS):
        return not _gives_up(node) and not _only_prepares(node)
    return True


def _is_blank(value: ast.expr | None) -> bool:
    """Return whether this is None or `...`, or a tuple, list or dictionary of nothing else."""
    if isinstance(value, ast.Tuple | ast.List | ast.Dict):
        items = value.values if isinstance(value, ast.Dict) else value.elts
        return bool(items) and all(map(_is_blank, items))
    return value is None or (isinstance(value, ast.Constant) and value.value in (None, ...))


def _gives_up(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Return whether it raises NotImplementedError before it can return anything."""
    for statement in function.body:
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            return False
        for step in statement.body if isinstance(statement, ast.For) else [statement]:
            if isinstance(step, ast.Raise) and step.exc:
                raised = step.exc.func if isinstance(step.exc, ast.Call) else step.exc
                if isinstance(raised, ast.Name) and raised.id.startswith("NotImplemented"):
                    return True
    return False


def _only_prepares(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Return whether it computes nothing, and only returns constants or arrays of zeros."""
    if function.decorator_list:
        return False
    constants: set[str] = set()

    def is_constant(value: ast.expr | None) -> bool:
        if isinstance(value, ast.Tuple | ast.List):
            return all(map(is_constant, value.elts))
        if isinstance(value, ast.Call):
            return getattr(value.func, "attr", getattr(value.func, "id", "")) in _PREPARING
        if isinstance(value, ast.Name):
            return value.id in constants
        return value is None or isinstance(value, ast.Constant)

    for statement in function.body:
        if isinstance(statement, ast.Return):
            return is_constant(statement.value)
        if isinstance(statement, ast.Assign):
            names = [node for target in statement.targets for node in ast.walk(target)]
            if any(isinstance(node, ast.Subscript | ast.Attribute) for node in names):
                return False
            assigned = {node.id for node in names if isinstance(node, ast.Name)}
            if is_constant(statement.value):
                constants |= assigned
            elif isinstance(statement.value, ast.Attribute | ast.Subscript):
                constants -= assigned  # A size, as in `m = X.shape[0]`.
            else:
                return False
        elif isinstance(statement, ast.Expr):
            if not is_constant(statement.value):
                return False
        elif not isinstance(statement, ast.Pass):
            return False
    return True


def fingerprint(finder: Finder, definitions: Definitions, definition: Definition) -> bytes:
    """Return a digest of a definition and of the code that it relies on.

    Comments, docstrings, layout and the names of files have no part in it.
    """
    reached = {definition.statement: definition.module}
    pending = [(definition.module, name) for name in definition.statement.reads]
    pending += [(definition.module, name) for name in definition.statement.binds]
    followed: set[tuple[Module, str]] = set()
    attributes = set(definition.statement.mentions.attributes)
    siblings = set(_siblings(finder, definition.module, definition.statement))
    while pending:
        module, name = pending.pop()
        if (module, name) not in followed:
            followed.add((module, name))
            for statement in _shaping(module, name):
                if statement not in reached:
                    reached[statement] = module
                    pending += [(module, read) for read in statement.reads]
                    attributes |= statement.mentions.attributes
                    attributes.update(entry.name for entry in statement.mentions.imports)
                    siblings.update(_siblings(finder, module, statement))
            found = definitions.meaning(module, name)
            if isinstance(found, Definition):
                pending += [(found.module, bound) for bound in found.statement.binds]
        if not pending:
            # Any attribute or imported name may be something that a sibling module defines.
            offered = ((m, name) for m in siblings for name in attributes if name in m.binders)
            pending = [pair for pair in offered if pair not in followed]
    # How the student's own modules are imported does not matter, only what comes of it.
    code = [s for s, m in reached.items() if not (s.is_import and any(_siblings(finder, m, s)))]
    return sha256(ascii(sorted({_plain_text(statement) for statement in code})).encode()).digest()


def _siblings(finder: Finder, module: Module, statement: Statement) -> Iterator[Module]:
    for entry in statement.mentions.imports:
        yield from finder.imported(module, entry)


def _shaping(module: Module, name: str) -> list[Statement]:
    """Return the statements that make a name's final value: its last binding, and changes to it."""
    if name not in module.binders:
        return [] if hasattr(builtins, name) else module.binders.get("*", [])
    shaping: list[Statement] = []
    is_imported = module.binders[name][-1].is_import
    for statement in module.statements:
        if name in statement.binds and (statement.is_definition or statement.is_import):
            shaping = [statement]
        elif name in statement.binds or (not is_imported and _changes(statement, name)):
            shaping.append(statement)
    return shaping


def _changes(statement: Statement, name: str) -> bool:
    if statement.is_definition:
        return False
    return name in statement.mentions.stored_into or name in statement.mentions.receivers


def _plain_text(statement: Statement) -> str:
    if statement.node is None:
        return f"{sorted(statement.binds)} {statement.location.code}"
    words = []
    pending: list[object] = [statement.node]
    while pending:
        item = pending.pop()
        if isinstance(item, ast.AST):
            words.append(type(item).__name__)
            pending += [value for key, value in ast.iter_fields(item) if key not in _IGNORED_FIELDS]
        elif isinstance(item, list):
            kept = [part for part in item if not _is_remark(part)]
            words.append(f"[{len(kept)}]")
            pending += kept
        else:
            words.append(hex(item) if type(item) is int else repr(item))
    return " ".join(words)


def _is_remark(node: object) -> bool:
    """Return whether this is a docstring, a string that serves as a comment, or `pass`."""
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    return isinstance(node, ast.Pass)
