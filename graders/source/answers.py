"""Tells whether a definition is a written answer, and whether two answers are the same code."""

import ast
import builtins
from collections import Counter
from hashlib import sha256

from .definitions import Definition, Definitions
from .finder import Finder
from .module import Module
from .statement import Statement

# What starters call to prepare a result of the right shape.
_BLANK_ARRAYS = {"zeros", "zeros_like", "empty", "empty_like"}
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
    """Return whether all that it returns is constants or zeros that it has never touched."""
    nodes = list(ast.walk(function))
    exits = [node for node in nodes if isinstance(node, ast.Return | ast.Yield | ast.YieldFrom)]
    last = function.body[-1]
    if function.decorator_list or exits != [last] or not isinstance(last, ast.Return):
        return False
    sizes = {inner for node in nodes if _is_blank_array(node) for inner in ast.walk(node)}
    mentions = Counter(n.id for n in nodes if isinstance(n, ast.Name) and n not in sizes)
    untouched = set()
    for statement in function.body:
        if isinstance(statement, ast.Assign) and _is_constant(statement.value, set()):
            names = [node for target in statement.targets for node in _items(target)]
            # Such a name stands only here and in the return statement.
            untouched |= {n.id for n in names if isinstance(n, ast.Name) and mentions[n.id] == 2}
    return last.value is None or _is_constant(last.value, untouched)


def _is_constant(value: ast.expr, constant_names: set[str]) -> bool:
    return all(
        isinstance(item, ast.Constant)
        or _is_blank_array(item)
        or (isinstance(item, ast.Name) and item.id in constant_names)
        for item in _items(value)
    )


def _is_blank_array(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name(function) | ast.Attribute(attr=function)):
            return function in _BLANK_ARRAYS
    return False


def _items(value: ast.expr) -> list[ast.expr]:
    return value.elts if isinstance(value, ast.Tuple | ast.List) else [value]


def fingerprint(finder: Finder, definitions: Definitions, definition: Definition) -> bytes:
    """Return a digest of a definition and of the code that it relies on.

    Comments, docstrings, layout and the names of files have no part in it.
    """
    code = _Code(finder, definitions)
    statement = definition.statement
    for name in statement.binds:
        # What a name held before does not matter, unless the answer is computed from it.
        code.follow(definition.module, name, None if _builds_on(statement, name) else statement)
    return sha256(ascii(sorted(code.complete())).encode()).digest()


def _builds_on(statement: Statement, name: str) -> bool:
    """Return whether the value that a statement gives a name may depend on the earlier one."""
    if not isinstance(statement.node, ast.Assign):
        return not statement.is_definition
    used = ast.walk(statement.node.value)
    return any(isinstance(node, ast.Name) and node.id == name for node in used)


class _Code:
    """Gathers the statements that a definition relies on, across the student's modules."""

    def __init__(self, finder: Finder, definitions: Definitions) -> None:
        self._finder, self._definitions = finder, definitions
        self._texts: set[tuple[str, ...]] = set()
        self._seen: set[Statement] = set()
        self._pending: list[tuple[Module, str]] = []
        self._followed: set[tuple[Module, str]] = set()
        self._siblings: set[Module] = set()
        self._attributes: set[str] = set()

    def complete(self) -> set[tuple[str, ...]]:
        """Return, for each name that is relied on, the text of its statements in order."""
        while self._pending:
            while self._pending:
                self.follow(*self._pending.pop())
            # Any attribute or imported name may be something that a sibling module defines.
            offered = {(m, n) for m in self._siblings for n in self._attributes & m.binders.keys()}
            self._pending = list(offered - self._followed)
        return self._texts - {()}

    def follow(self, module: Module, name: str, since: Statement | None = None) -> None:
        """Add the statements that make a name's final value."""
        if (module, name) in self._followed:
            return
        self._followed.add((module, name))
        binders = module.binders.get(name, [])
        if not binders and not hasattr(builtins, name):
            self._add(module, module.binders.get("*", []))
        elif binders and binders[-1].is_import and since is None:
            self._add(module, binders[-1:])
        else:
            found = module.in_order([*binders, *module.changers.get(name, ())])
            starts = [n for n, s in enumerate(found) if s is since or s.is_definition]
            self._add(module, found[max(starts, default=0) :])
        meaning = self._definitions.meaning(module, name)
        if isinstance(meaning, Definition) and meaning.module is not module:
            self._pending += [(meaning.module, bound) for bound in meaning.statement.binds]

    def _add(self, module: Module, statements: list[Statement]) -> None:
        """Add these statements, and note the names that they read."""
        texts = []
        for statement in statements:
            imports = statement.mentions.imports
            siblings = [m for entry in imports for m in self._finder.imported(module, entry)]
            # How the student's own modules are imported does not matter, only what comes of it.
            if not (statement.is_import and siblings):
                texts.append(_plain_text(statement))
            if statement not in self._seen:
                self._seen.add(statement)
                self._siblings.update(siblings)
                self._attributes |= statement.mentions.attributes | {e.name for e in imports}
                self._pending += [(module, name) for name in statement.reads]
        self._texts.add(tuple(texts))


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
