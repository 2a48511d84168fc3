"""Reads the values that an adapter names, such as `column(no_bias(w))`. Nothing is run.

A term is a `Named`, a constant, a `Built`, or a tuple, list or dictionary of terms.
"""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ..errors import did_you_mean
from ..sandbox.invocation import RESULT, SELF, Built, Place, Step
from .views import CALLED, View, is_form, viewed

LONGEST = 300
IGNORED = "_"


class BadTerm(ValueError):
    """The text is not something that an adapter can say. The message follows that text."""


class Named(NamedTuple):
    """One of the exercise's inputs or outputs, seen through some views, the innermost first."""

    name: str
    views: tuple[View, ...] = ()

    def of(self, whole: Any) -> Any:
        """Return what this is, given the value of its input or output."""
        return viewed(whole, self.views)


class Returned(NamedTuple):
    """One result: its name in reports, what it must equal, and its place if not the next one."""

    label: str
    term: Named
    place: Place | None = None


def read_call(name: str, arguments: tuple[str, ...], bias: int) -> Step:
    """Return the step that calls `name` with these arguments, each a term or `keyword=term`."""
    values, keywords = [], []
    for text in arguments:
        target, value = _sides(text)
        if not isinstance(target, ast.Name | None):
            raise BadTerm("has something other than a keyword before its =")
        keywords.append(target.id if target else "")
        values.append(_term(value, bias))
    if keywords != sorted(keywords, key=bool):
        raise BadTerm("has a value without a keyword after one that has one")
    if len(set(filter(None, keywords))) < sum(map(bool, keywords)):
        raise BadTerm("has the same keyword twice")
    return Step(name, tuple(values), tuple(keywords))


def read_step(text: str, bias: int) -> Step:
    """Return the step that `self.name = term` or `self.method(terms)` stands for."""
    match _sides(text):
        case ast.Attribute(ast.Name("self"), name), value:
            return Step(name, (_term(value, bias),), ("",), is_state=True)
        case None, ast.Call(ast.Attribute(ast.Name("self"), name), values, keywords):
            return read_call(name, tuple(map(ast.unparse, (*values, *keywords))), bias)
    raise BadTerm("is neither `self.name = value` nor `self.method(values)`")


def naming(outputs: Iterable[str]) -> tuple[str, ...]:
    """Return an entry of `returns` for each of an exercise's outputs, whatever it is called."""
    return tuple(name if name.isidentifier() else repr(name) for name in outputs)


def read_result(text: str, bias: int) -> Returned:
    """Return what one entry of `returns` stands for."""
    target, value = _sides(text)
    match value:
        case ast.Constant(str(name)):
            term = Named(name)
        case _:
            term = _named(value, bias)
    if target is None:
        return Returned(term.name if is_form(term.views) else ast.unparse(value), term)
    if isinstance(target, ast.Name):
        return Returned(target.id, term)
    return Returned(ast.unparse(target), term, _place(target))


def leaves(term: Any) -> Iterator[Named]:
    """Yield the inputs that a term mentions, in order."""
    found: list[Named] = []
    replaced(term, found.append)
    return iter(found)


def replaced(term: Any, value_of: Callable[[Named], Any]) -> Any:
    """Return the term with a value in the place of each input."""
    if isinstance(term, Named):
        return value_of(term)
    if isinstance(term, Built):
        return Built(term.path, *(replaced(part, value_of) for part in term[1:]))
    if isinstance(term, list | tuple):
        return type(term)(replaced(part, value_of) for part in term)
    if isinstance(term, dict):
        return {key: replaced(part, value_of) for key, part in term.items()}
    return term


def _sides(text: str) -> tuple[ast.expr | None, ast.expr]:
    """Return what stands before an =, if there is one, and the value."""
    if len(text) > LONGEST:
        raise BadTerm(f"is longer than {LONGEST} characters")
    if not text.isprintable():
        raise BadTerm("must be one line of plain text")
    try:
        statements = ast.parse(text.strip()).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise BadTerm("is not written in Python's syntax") from None
    match statements:
        case [ast.Expr(value)]:
            return None, value
        case [ast.Assign([target], value)]:
            return target, value
    raise BadTerm("is not a single value")


def _term(node: ast.expr, bias: int) -> Any:
    if (number := _number(node)) is not None:
        return number
    match node:
        case ast.Constant(str() | bool() | None as constant):
            return constant
        case ast.Tuple(items):
            return tuple(_term(item, bias) for item in items)
        case ast.List(items):
            return [_term(item, bias) for item in items]
        case ast.Dict(keys, values):
            return {_key(key): _term(value, bias) for key, value in zip(keys, values)}
        case ast.Call(ast.Attribute() as path, values, keywords) if all(k.arg for k in keywords):
            named = {str(keyword.arg): _term(keyword.value, bias) for keyword in keywords}
            return Built(_dotted(path), tuple(_term(value, bias) for value in values), named)
        case ast.Attribute(attr=attribute) if attribute != "T":
            return Built(_dotted(node), None, {})
    return _named(node, bias)


def _named(node: ast.expr, bias: int) -> Named:
    if isinstance(node, ast.Name):
        return Named(node.id)
    inner, view = _outermost_view(node, bias)
    name, views = _named(inner, bias)
    return Named(name, (*views, view))


def _outermost_view(node: ast.expr, bias: int) -> tuple[ast.expr, View]:
    match node:
        case ast.Call(ast.Name(name), [inner], []) if name in CALLED:
            return inner, (name, bias)
        case ast.Call(ast.Name(name)) if name not in CALLED:
            hint = did_you_mean(name, CALLED) or f" The forms are {', '.join(CALLED)}."
            raise BadTerm(f"calls {name}, which an adapter does not have.{hint}".rstrip("."))
        case ast.Attribute(inner, "T"):
            return inner, ("T", 0)
        case ast.Subscript(inner, index) if type(number := _number(index)) is int:
            return inner, ("entry", number)
        case ast.UnaryOp(ast.USub(), inner):
            return inner, ("times", -1)
        case ast.BinOp(inner, operator, right) if number := _number(right):
            forms = {
                ast.Mult: ("times", number),
                ast.Div: ("times", 1 / number),
                ast.Add: ("plus", number),
                ast.Sub: ("plus", -number),
            }
            if type(operator) in forms:
                return inner, forms[type(operator)]
        case ast.BinOp(left, ast.Mult() | ast.Add() as operator, inner) if number := _number(left):
            return inner, ("times" if isinstance(operator, ast.Mult) else "plus", number)
    raise BadTerm(f"holds `{ast.unparse(node)}`, which is not one of an adapter's forms")


def _number(node: ast.expr) -> float | None:
    match node:
        case ast.Constant(int() | float() as number) if not isinstance(number, bool):
            if number and not 1e-18 < number < 1e18:
                raise BadTerm("holds a number that is too large or too small")
            return number
        case ast.UnaryOp(ast.USub(), inner) if (size := _number(inner)) is not None:
            return -size
    return None


def _key(node: ast.expr | None) -> Any:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    if node is not None and type(number := _number(node)) is int:
        return number
    raise BadTerm("has a key that is neither text nor a whole number")


def _dotted(node: ast.expr) -> str:
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(inner, name) if not name.startswith("_"):
            return f"{_dotted(inner)}.{name}"
    raise BadTerm(f"holds `{ast.unparse(node)}`, which is not the name of a library's object")


def _place(node: ast.expr) -> Place:
    match node:
        case ast.Name(root) if root in (SELF, RESULT):
            return Place(root, ())
        case ast.Attribute(inner, name):
            part = True, name
        case ast.Subscript(inner, index):
            part = False, _key(index)
        case _:
            raise BadTerm("names a place that starts with neither `self` nor `result`")
    root, path = _place(inner)
    return Place(root, (*path, part))
