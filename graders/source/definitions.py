"""Follows a name through imports and aliases to the statement that really defines it."""

import ast
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from ..errors import UnusableSubmission
from .finder import Finder, absolute_path, is_library
from .module import Module
from .statement import Import, Statement

MOST_STEPS = 500_000
_LONGEST_CHAIN = 40
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)


class Definition(NamedTuple):
    """The statement that gives a name its meaning, and the module that holds the statement.

    is_function: whether it makes a function or a class, as far as its text shows.
    """

    module: Module
    statement: Statement
    is_function: bool


# What a name stands for: something defined, one of the student's modules, or nothing.
Meaning = Definition | Module | None


class Definitions:
    """Looks up names in the modules of one submission, and remembers what it finds.

    steps: how many statements have been looked at, which the files of a folder count together.
    """

    def __init__(self, finder: Finder, steps: Iterator[int] | None = None) -> None:
        self._finder, self._steps = finder, steps or count()
        self._known: dict[tuple[Module, str], Meaning] = {}
        self._depth = 0

    def meaning(self, module: Module, name: str) -> Meaning:
        """Return what a name stands for once the module has run.

        The last function of that name counts, and failing that the last value. An import from
        somewhere that is absent binds nothing.
        """
        if (module, name) not in self._known and self._depth < _LONGEST_CHAIN:
            self._known[module, name] = None  # This ends a circle of imports or aliases.
            self._depth += 1
            try:
                self._known[module, name] = self._look_up(module, name)
            finally:
                self._depth -= 1
        return self._known.get((module, name))

    def member(self, owner: Definition, name: str) -> Statement | None:
        """Return the statement that defines a method, in a class or in one of its bases.

        For a class that does not parse, or whose text cannot tell, it is the class's own.
        """
        from .methods import base_names, own_method

        if not isinstance(owner.statement.node, ast.ClassDef):
            return owner.statement
        classes = [owner]
        for module, statement, _ in classes:
            if method := own_method(statement, name):
                return method
            bases = (self.meaning(module, base) for base in base_names(statement))
            classes += [b for b in bases if isinstance(b, Definition) and b not in classes]
        return None

    def _look_up(self, module: Module, name: str) -> Meaning:
        binders = module.in_order([*module.binders.get(name, ()), *module.binders.get("*", ())])
        last_value = None
        for statement in reversed(binders):
            if next(self._steps) > MOST_STEPS:
                raise UnusableSubmission(
                    f"Following the submission's imports takes over {MOST_STEPS:,} steps."
                )
            found = self._bound_by(module, statement, name)
            if isinstance(found, Module) or _is_function(found):
                return found
            last_value = last_value or found
        return last_value

    def _bound_by(self, module: Module, statement: Statement, name: str) -> Meaning:
        if statement.node is None:
            return Definition(module, statement, _looks_like_function(statement, name))
        nodes = list(_in_module_scope(statement.node))
        if any(getattr(node, "name", "") == name for node in nodes if isinstance(node, _SCOPES)):
            return Definition(module, statement, True)
        imports = [node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
        for entry in imports:
            if found := self._imported(module, statement, entry, name):
                return found
        for node in nodes:
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                targets = node.targets if isinstance(node, ast.Assign) else [node.target]
                if any(isinstance(target, ast.Name) and target.id == name for target in targets):
                    return self._assigned(module, statement, node.value)
        for node in nodes:
            if isinstance(node, ast.Name) and node.id == name and isinstance(node.ctx, ast.Store):
                return Definition(module, statement, False)
        return None

    def _imported(
        self, module: Module, statement: Statement, node: ast.Import | ast.ImportFrom, name: str
    ) -> Meaning:
        for alias in node.names:
            bound = alias.asname or alias.name.partition(".")[0]
            if bound not in (name, "*"):
                continue
            if isinstance(node, ast.Import):
                path = (alias.name if alias.asname else bound).split(".")
                found: Meaning = self._finder.module(".".join(path))
            else:
                path = absolute_path(module, Import(node.module or "", alias.name, node.level))
                found = self._member(path, name if bound == "*" else alias.name, bound != "*")
            if found or bound == "*":
                return found
            if path and not self._finder.module(path[0]) and is_library(path[0]):
                return Definition(module, statement, False)
        return None

    def _member(self, path: list[str], name: str, may_be_module: bool) -> Meaning:
        source = self._finder.module(".".join(path)) if path else None
        found = self.meaning(source, name) if source else None
        if found is None and may_be_module:
            return self._finder.module(".".join([*path, name]))
        return found

    def _assigned(self, module: Module, statement: Statement, value: ast.expr) -> Meaning:
        aliased = self._value_of(module, value)
        if isinstance(aliased, Module) or _is_function(aliased):
            return aliased
        # A call that is handed a function, such as `np.vectorize(f)`, most likely wraps it.
        parts = value.args[:1] if isinstance(value, ast.Call) else [value]
        is_function = any(
            isinstance(part, ast.Lambda) or _is_function(self._value_of(module, part))
            for part in parts
        )
        return Definition(module, statement, is_function)

    def _value_of(self, module: Module, value: ast.expr) -> Meaning:
        """Return what a plain or dotted name stands for, and None for any other expression."""
        attributes = []
        while isinstance(value, ast.Attribute):
            attributes.append(value.attr)
            value = value.value
        found = self.meaning(module, value.id) if isinstance(value, ast.Name) else None
        for attribute in reversed(attributes):
            if not isinstance(found, Module):
                return None
            submodule = f"{found.name}.{attribute}"
            found = self.meaning(found, attribute) or self._finder.module(submodule)
        return found


def _is_function(meaning: Meaning) -> bool:
    return isinstance(meaning, Definition) and meaning.is_function


def _looks_like_function(broken: Statement, name: str) -> bool:
    first_line = broken.origin.at(broken.line).code
    return "lambda" in first_line or not first_line.startswith(name)


def _in_module_scope(statement: ast.stmt) -> Iterator[ast.AST]:
    """Yield a statement's nodes in order, without entering functions, classes or comprehensions."""
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        yield node
        if not isinstance(node, (*_SCOPES, ast.comprehension)):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))
