"""Copies a part out of a solution, with the imports, constants and helpers that it needs."""

import ast
import builtins
import sys
from copy import deepcopy
from symtable import symtable
from typing import Any

from ridgemark.graders.source.module import Module
from ridgemark.graders.source.statement import Statement

from .draft_generator import CannotDraw, literal
from .parts import attributes_in
from .recording import Solution


class CannotCopy(Exception):
    """The part needs something that cannot stand in a file of its own. The message says what."""


def copied_name(name: str, part: str) -> str:
    """Return a helper's name in the copy for a part, so that no two clash in an answer key.

    A class is named after the part too, since each copy has only the methods that it needs.
    """
    if not name.lstrip("_")[:1].isupper():
        return f"model_{name}"
    return f"{name}For{part.rpartition('.')[2].title().replace('_', '')}"


class Copy:
    """The source that one part needs.

    imports, definitions: the statements, each once and after those that it needs.
    modules: the course's own modules that something was copied from.
    """

    def __init__(self, solution: Solution, part: str, name: str = "") -> None:
        """Collect the source. The part's function or class gets `name`, or else a helper's."""
        self._solution, self._seen = solution, set[tuple[str, str]]()
        self.imports: list[str] = []
        self.modules: set[str] = set()
        self._nodes: list[ast.stmt] = []
        top, _, method = part.partition(".")
        self._new_names = {top: name or copied_name(top, part)}
        self._part = part
        self._methods = self._methods_needed(solution.parts[part].node) | {method}
        self._add(solution.submission.main, solution.names, top)
        renamer = _Renamer(self._new_names)
        self.definitions = [ast.unparse(renamer.visit(node)) for node in self._nodes]

    def _methods_needed(self, node: ast.AST) -> set[str]:
        """Return the names that may be those of methods which the part reaches."""
        parts = self._solution.parts.values()
        first = {way.first for part in parts if part.node is node for way in part.ways}
        needed, size = attributes_in(node) | first | {"__init__"}, 0
        while len(needed) > size:
            size = len(needed)
            reached = [part for part in parts if part.node.name in needed or "." not in part.name]
            needed.update(*(attributes_in(part.node) for part in reached))
        return needed

    def _add(self, module: Module, names: dict[str, Any], name: str) -> None:
        if (module.name, name) in self._seen or (name not in names and hasattr(builtins, name)):
            return
        self._seen.add((module.name, name))
        if name not in names:
            raise CannotCopy(f"it needs {name}, which the run did not define")
        value, binders = names[name], module.binders.get(name, [])
        home = getattr(value, "__module__", None) or getattr(value, "__name__", "")
        sibling = self._solution.submission.module(home) if isinstance(home, str) and home else None
        if binders and binders[-1].is_definition:
            self._add_definition(module, names, binders[-1])
        elif sibling and sibling is not module and getattr(value, "__name__", "") == name != home:
            self.modules.add(home)
            self._add(sibling, vars(sys.modules[home]), name)
        elif sibling and sibling is not module:
            raise CannotCopy(f"it needs the course's module {home} as a whole")
        elif binders and binders[-1].is_import and home:
            assert binders[-1].node
            self.imports.append(ast.unparse(binders[-1].node))
        elif library := _star_source(module, name, value):
            self.imports.append(library)
        else:
            self._add_constant(module, names, name)

    def _add_definition(self, module: Module, names: dict[str, Any], statement: Statement) -> None:
        node = deepcopy(statement.node)
        assert isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
        if isinstance(node, ast.ClassDef):
            node.body = [s for s in node.body if self._is_kept(s)] or [ast.Pass()]
        for inner in ast.walk(node):
            self._simplify(inner, names)
        self._new_names.setdefault(node.name, copied_name(node.name, self._part))
        plain = ast.parse(ast.unparse(node)).body[0]
        for needed in sorted(_globals_read(plain)):
            self._add(module, names, needed)
        self._nodes.append(plain)

    def _is_kept(self, member: ast.stmt) -> bool:
        name = member.name if isinstance(member, ast.FunctionDef) else "__"
        return name.startswith("__") or name in self._methods

    def _simplify(self, node: ast.AST, names: dict[str, Any]) -> None:
        """Drop annotations, a course's tags and prints, none of which affects a result."""
        if isinstance(node, ast.arg):
            node.annotation = None
        if isinstance(node, ast.AnnAssign):
            node.annotation = ast.Name("object")
        if isinstance(node, ast.FunctionDef):
            node.returns = None
            node.decorator_list = [d for d in node.decorator_list if not self._is_tag(d)]
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [s for s in body if not ast.unparse(s).startswith("print(")] or [ast.Pass()]

    def _is_tag(self, decorator: ast.expr) -> bool:
        """Return whether a decorator comes from one of the course's own modules."""
        root = next(node.id for node in ast.walk(decorator) if isinstance(node, ast.Name))
        submission = self._solution.submission
        binders = submission.main.binders.get(root, ())
        modules = [entry.module for b in binders for entry in b.mentions.imports]
        return any(map(submission.module, modules))

    def _add_constant(self, module: Module, names: dict[str, Any], name: str) -> None:
        match [binder.node for binder in module.binders.get(name, ())][-1:]:
            case [ast.Assign([ast.Name()], ast.Lambda()) as node]:
                for needed in sorted(_globals_read(node)):
                    self._add(module, names, needed)
                self._nodes.append(deepcopy(node))
                return
        try:
            self._nodes += ast.parse(f"{name} = {literal(names[name])}").body
        except CannotDraw as kind:
            raise CannotCopy(f"it reads the global {name}, which is {kind}") from None


def _globals_read(node: ast.stmt) -> set[str]:
    tables = [symtable(ast.unparse(node), "", "exec")]
    for table in tables:
        tables += table.get_children()
    symbols = (symbol for table in tables for symbol in table.get_symbols())
    return {s.get_name() for s in symbols if s.is_global() and s.is_referenced()} - {"__class__"}


def _star_source(module: Module, name: str, value: Any) -> str:
    """Return the import of a library's name that came in through a star, or an empty string."""
    if isinstance(value, type(sys)):
        return f"import {value.__name__} as {name}"
    stars = [entry.module for s in module.binders.get("*", ()) for entry in s.mentions.imports]
    homes = [getattr(value, "__module__", ""), *stars] if callable(value) else []
    found = (home for home in homes if getattr(sys.modules.get(home), name, None) is value)
    return next((f"from {home} import {name}" for home in found if home != "solution"), "")


class _Renamer(ast.NodeTransformer):
    """Renames top-level functions and classes, except where a local name hides one."""

    def __init__(self, names: dict[str, str]) -> None:
        self._names = names

    def visit_Name(self, node: ast.Name) -> ast.Name:
        """Return the name as the copy spells it."""
        return ast.Name(self._names.get(node.id, node.id), node.ctx)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        """Rename the class, but not its methods."""
        methods = [(m, m.name) for m in node.body if isinstance(m, ast.FunctionDef)]
        node.name = self._names.get(node.name, node.name)
        self.generic_visit(node)
        for method, name in methods:
            method.name = name
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        """Rename the function, and what its body reads from the top level."""
        inner = list(ast.walk(node))
        hidden = {n.arg for n in inner if isinstance(n, ast.arg)}
        hidden |= {n.id for n in inner if isinstance(n, ast.Name) and type(n.ctx) is ast.Store}
        node.name = self._names.get(node.name, node.name)
        visible = {old: new for old, new in self._names.items() if old not in hidden}
        return _Renamer(visible).generic_visit(node)
