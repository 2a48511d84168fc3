"""Finds the methods of a student's classes, and tells which of them a piece of code can call."""

import ast
from collections.abc import Iterable

from .statement import FUNCTIONS, Statement


def own_method(owner: Statement, name: str) -> Statement | None:
    """Return the last statement in a class's own body that binds this name."""
    body = owner.node.body if isinstance(owner.node, ast.ClassDef) else []
    members = (Statement(owner.origin, node.lineno, node) for node in reversed(body))
    return next((member for member in members if name in member.binds), None)


def base_names(owner: Statement) -> list[str]:
    """Return the names of the classes that a class is derived from."""
    bases = owner.node.bases if isinstance(owner.node, ast.ClassDef) else []
    return [base.id for base in bases if isinstance(base, ast.Name)]


def words_in_use(statements: Iterable[Statement], start: Iterable[str]) -> set[str]:
    """Return the names, and the attributes as `.name`, that code can get to from these.

    A class leads only to its special methods and to those whose names are met as attributes.
    """
    code: dict[str, list[ast.AST]] = {}
    for statement in statements:
        node = statement.node
        if isinstance(node, ast.ClassDef):
            code.setdefault(node.name, []).extend(node.bases)
            for member in node.body:
                word = node.name
                if isinstance(member, FUNCTIONS) and not member.name.startswith("__"):
                    word = f".{member.name}"
                code.setdefault(word, []).append(member)
        elif node:
            for name in statement.binds:
                code.setdefault(name, []).append(node)
                code.setdefault(f".{name}", []).append(node)  # As in `sibling.name`.
    found, pending = set[str](), list(start)
    while pending:
        word = pending.pop()
        if word not in found:
            found.add(word)
            for inner in (inner for node in code.get(word, ()) for inner in ast.walk(node)):
                if isinstance(inner, ast.Name | ast.alias):
                    pending.append(inner.id if isinstance(inner, ast.Name) else inner.name)
                elif isinstance(inner, ast.Attribute):
                    pending.append(f".{inner.attr}")
    return found


def is_in_use(name: str, words: set[str]) -> bool:
    """Return whether a function, or `Class.method`, is among the words that code gets to."""
    _, dot, last = name.rpartition(".")
    return f".{last}" in words or (not dot and last in words)
