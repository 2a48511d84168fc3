"""Proposes edits to names: another variable, a missing import, or a misspelt word."""

import ast
import builtins
import sys
from collections.abc import Collection, Iterable, Iterator

from ..errors import nearest
from .arithmetic_edits import is_term, is_value
from .draft import Edit, Site

_MODULES = {"np": "numpy as np", "numpy": "numpy", "scipy": "scipy"}
_LIBRARIES = ("numpy", "numpy.linalg", "math", "scipy", "scipy.optimize", "collections")
_KEYWORDS = ("axis", "keepdims", "dtype", "replace", "size", "rcond", "args", "method", "reverse")


def undefined(site: Site, known: Collection[str]) -> Iterator[Edit]:
    """Try a near name, or an import, for a name that nothing binds."""
    node = site.node
    if not isinstance(node, ast.Name) or node.id in known or hasattr(builtins, node.id):
        return
    if near := nearest(node.id, known, 0.5):
        yield site.becomes(near, "this name is not defined, and another belongs here")
    lines = [f"from {library} import {node.id}" for library in _LIBRARIES]
    if node.id in _MODULES or node.id in sys.stdlib_module_names:
        lines = [f"import {_MODULES.get(node.id, node.id)}"]
    for line in lines:
        yield Edit(site.draft, (0, 0), f"{line}\n", f"nothing imports {node.id}", node)


def misspelt_keywords(site: Site) -> Iterator[Edit]:
    """Try the nearest usual keyword for each of a call's."""
    for keyword in site.node.keywords if isinstance(site.node, ast.Call) else []:
        meant = keyword.arg and nearest(keyword.arg, _KEYWORDS, 0.6)
        if meant and meant != keyword.arg:
            text = site.draft.source(site.node).replace(f"{keyword.arg}=", f"{meant}=")
            yield site.becomes(text, "check the spelling of this call's keywords")


def other_variables(site: Site, names: Iterable[str]) -> Iterator[Edit]:
    """Try each of these variables in the place of this one."""
    node = site.node
    if isinstance(node, ast.Name) and (node.id in site.variables or is_value(site)):
        for name in names:
            yield site.becomes(name, "another variable belongs here")


def other_values(site: Site, texts: Iterable[str]) -> Iterator[Edit]:
    """Try each of these expressions in the place of this one."""
    if is_value(site) and not isinstance(site.node, ast.Tuple):
        for text in texts:
            yield site.becomes(text, "another value belongs here")


def other_functions(site: Site, names: Iterable[str]) -> Iterator[Edit]:
    """Try each of the student's other functions in the place of one that is called."""
    if isinstance(site.parent, ast.Call) and site.parent.func is site.node:
        for name in names if calls_own_function(site.parent) else []:
            yield site.becomes(name, "another function belongs here")


def missing_functions(site: Site, names: Iterable[str]) -> Iterator[Edit]:
    """Try each of the student's functions applied to the value."""
    if is_term(site):
        for name in names:
            text = f"{name}({site.draft.source(site.node)})"
            yield site.becomes(text, "an operation on this value is missing")


def calls_own_function(node: ast.AST) -> bool:
    """Return whether a node calls a function by a bare name that is not built in."""
    function = node.func if isinstance(node, ast.Call) else None
    return isinstance(function, ast.Name) and not hasattr(builtins, function.id)
