"""Describes one top-level statement, and the names that it binds, reads and changes."""

import __future__

import ast
import warnings
from collections.abc import Iterator
from functools import cached_property
from types import CodeType
from typing import NamedTuple

from ..report import Location

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_SCOPES = (*FUNCTIONS, ast.ClassDef, ast.Lambda, ast.comprehension)
_ARITHMETIC = (ast.Constant, ast.Tuple, ast.BinOp, ast.UnaryOp, ast.operator, ast.unaryop, ast.Load)
# Annotations are not evaluated, but a dataclass looks these up.
_FIELD_MARKERS = ("ClassVar", "InitVar", "KW_ONLY", "typing", "dataclasses")


class Origin(NamedTuple):
    """The script or the cell that a statement stands in."""

    file: str
    cell: int | None
    lines: list[str]

    @property
    def label(self) -> str:
        """The file name that its code carries in a traceback."""
        return f"<{self.file}#{self.cell or ''}>"

    def at(self, line: int) -> Location:
        """Return the location of a line, with its text."""
        code = self.lines[line - 1].strip() if 0 < line <= len(self.lines) else ""
        return Location(self.file, line, self.cell, code)


class Import(NamedTuple):
    """One import: `import module`, or `from module import name`, with `level` leading dots."""

    module: str
    name: str = ""
    level: int = 0


class Mentions(NamedTuple):
    """What a statement's text holds, inside its functions too."""

    names: set[str]
    attributes: set[str]
    called: set[str]
    stored_into: set[str]
    stored_attributes: set[str]
    receivers: set[str]
    declared_global: set[str]
    imports: list[Import]
    strings: list[str]


class Statement:
    """A top-level statement: a parsed `node`, or text that does not parse and its `problem`."""

    def __init__(
        self,
        origin: Origin,
        line: int,
        node: ast.stmt | None = None,
        problem: SyntaxError | None = None,
        defines: str = "",
    ) -> None:
        self.origin, self.line, self.node, self.problem = origin, line, node, problem
        self.binds = set(_bound(node)) if node else {defines} - {""}

    def leave_package(self) -> None:
        """Makes a relative import absolute, for a file that is loaded outside its package."""
        node = self.node
        if isinstance(node, ast.ImportFrom) and (node.level == 1 or (node.level and node.module)):
            whole = ast.ImportFrom(node.module, node.names, 0)
            self.node = ast.copy_location(whole if node.module else ast.Import(node.names), node)

    @property
    def location(self) -> Location:
        """The statement's first line, or the line of its syntax error."""
        return self.origin.at((self.problem and self.problem.lineno) or self.line)

    @property
    def is_import(self) -> bool:
        """Whether it is an import."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_definition(self) -> bool:
        """Whether it defines a function or a class."""
        return isinstance(self.node, (*FUNCTIONS, ast.ClassDef))

    @property
    def is_assignment(self) -> bool:
        """Whether any names that it binds are variables, rather than definitions or imports."""
        return self.node is not None and not (self.is_definition or self.is_import)

    @cached_property
    def is_inert(self) -> bool:
        """Whether it only binds names, calling nothing and making nothing that can be changed."""
        node = self.node
        if isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            return all(isinstance(t, ast.Name) for t in targets) and _is_fixed(node.value)
        if isinstance(node, FUNCTIONS):
            return not node.decorator_list and _has_fixed_defaults(node.args)
        if isinstance(node, ast.Expr):
            return isinstance(node.value, ast.Constant)
        return node is None or self.is_import

    @property
    def is_placeholder(self) -> bool:
        """Whether it is a function with a starter's empty body, or an answer set to None."""
        if isinstance(self.node, ast.Assign):
            return _is_nothing(self.node.value)
        return isinstance(self.node, FUNCTIONS) and all(map(_does_nothing, self.node.body))

    @cached_property
    def code(self) -> CodeType | None:
        """The compiled statement, or None if it does not compile."""
        if self.node is None:
            return None
        # Annotations stay unevaluated, so that a type from a missing library costs nothing.
        flags = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        tree = ast.Module([self.node], [])
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                code: CodeType = compile(
                    tree, self.origin.label, "exec", flags, dont_inherit=True, optimize=0
                )
            return code
        except SyntaxError as error:
            self.problem = error
        except (RecursionError, MemoryError):
            self.problem = SyntaxError("the code is nested too deeply")
        return None

    @cached_property
    def mentions(self) -> Mentions:
        """The names, attributes, imports and strings in its text."""
        found = Mentions(set(), set(), set(), set(), set(), set(), set(), [], [])
        if self.node:
            for node in ast.walk(self.node):
                _note(node, found)
        return found

    @cached_property
    def words(self) -> set[str]:
        """The module-level names that it reads, its attributes, and the parts of its imports."""
        paths = (f"{entry.module}.{entry.name}" for entry in self.mentions.imports)
        imported = {part for path in paths for part in path.split(".")} - {"", "*"}
        return self.reads | self.mentions.attributes | imported

    @cached_property
    def reads(self) -> set[str]:
        """The module-level names that it looks up, when it runs or when its functions do."""
        if self.code is None:
            return set()
        return {*_global_names(self.code), *_FIELD_MARKERS} & self.mentions.names


def _note(node: ast.AST, found: Mentions) -> None:
    if isinstance(node, ast.Name):
        found.names.add(node.id)
    elif isinstance(node, ast.Attribute | ast.Subscript):
        if isinstance(node, ast.Attribute):
            found.attributes.add(node.attr)
        if not isinstance(node.ctx, ast.Load):
            found.stored_into.add(_root(node))
            if isinstance(node, ast.Attribute) and _root(node) != "self":
                found.stored_attributes.add(node.attr)
    elif isinstance(node, ast.Constant):
        if isinstance(node.value, str):
            found.strings.append(node.value)
    elif isinstance(node, ast.Call):
        if isinstance(node.func, ast.Name):
            found.called.add(node.func.id)
    elif isinstance(node, ast.Expr):
        # A method called for its effect, such as TABLE.update(...).
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            found.receivers.add(_root(node.value.func))
    elif isinstance(node, ast.Global):
        found.declared_global.update(node.names)
    elif isinstance(node, ast.Import):
        found.imports.extend(Import(alias.name) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        found.imports.extend(Import(node.module or "", a.name, node.level) for a in node.names)


def _is_fixed(node: ast.expr | None) -> bool:
    """Return whether an expression is a constant, a lambda, or another name for something."""
    if isinstance(node, ast.Lambda):
        return _has_fixed_defaults(node.args)
    while isinstance(node, ast.Attribute):
        node = node.value
    if node is None or isinstance(node, ast.Name):
        return True
    return all(isinstance(part, _ARITHMETIC) for part in ast.walk(node))


def _has_fixed_defaults(arguments: ast.arguments) -> bool:
    return all(map(_is_fixed, (*arguments.defaults, *arguments.kw_defaults)))


def _is_nothing(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value in (None, ...))


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Return):
        return _is_nothing(node.value)
    if isinstance(node, ast.Raise):
        raised = node.exc.func if isinstance(node.exc, ast.Call) else node.exc
        return isinstance(raised, ast.Name) and raised.id.startswith("NotImplemented")
    docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return docstring or isinstance(node, ast.Pass)


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _bound(statement: ast.AST) -> Iterator[str]:
    pending = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node.id
        elif isinstance(node, ast.MatchAs | ast.MatchStar | ast.ExceptHandler) and node.name:
            yield node.name
        if not isinstance(node, _SCOPES):
            pending.extend(ast.iter_child_nodes(node))


def _global_names(code: CodeType) -> Iterator[str]:
    yield from set(code.co_names).difference(code.co_varnames, code.co_cellvars, code.co_freevars)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _global_names(constant)
