"""Holds one of a student's definitions as text that is easy to edit, and describes an edit."""

import ast
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from ..source.statement import FUNCTIONS, Statement

Span = tuple[int, int]
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_DOCSTRING = re.compile(r"^( +)(\"{3}|'{3})(?:[^\\]|\\.)*?\2$", re.MULTILINE | re.DOTALL)
_UNEDITED = (ast.JoinedStr, ast.Raise, ast.Assert, ast.arguments)


class Edit(NamedTuple):
    """A replacement of one stretch of a draft's text.

    slip: the kind of slip that it mends, in words that do not give the edit away.
    node: the part of the code to point at.
    within: the whole expression that it changes, if any. Such edits are compiled together.
    again: a second place at which the same stretch mends the same slip.
    """

    draft: "Draft"
    span: Span
    text: str
    slip: str
    node: ast.expr | ast.stmt
    within: Span | None = None
    again: ast.expr | ast.stmt | None = None

    def applied_to(self, span: Span) -> str:
        """Return that stretch of the draft's text, with the edit made."""
        text = self.draft.text
        return text[span[0] : self.span[0]] + self.text + text[self.span[1] : span[1]]

    @property
    def edited(self) -> str:
        """The whole definition, with the edit made."""
        return self.applied_to((0, len(self.draft.text)))


class Site(NamedTuple):
    """An expression in a draft, with what surrounds it.

    within: the outermost expression of its statement, unless that is assigned to.
    variables: the function's own names that may have a value there.
    is_index: whether it is part of an index, or of the bounds of a range.
    dimensions: 0 if it is known to be a single number, and so on.
    """

    draft: "Draft"
    node: ast.expr
    parent: ast.AST
    within: Span | None
    variables: tuple[str, ...]
    is_index: bool = False
    dimensions: int | None = None

    def becomes(self, text: str, slip: str, marking: ast.expr | None = None) -> Edit:
        """Return the edit that puts `text` in this expression's place."""
        node = self.node
        bracketed = text if _is_index_only(node) else f"({text})"
        span = self.draft.span(node)
        return Edit(self.draft, span, bracketed, slip, marking or node, self.within)


class Draft:
    """A top-level definition, rewritten with one statement to a line and no comments.

    `originals` gives, for each line of the text, the statement of the student's file it stands for.
    """

    def __init__(
        self, statement: Statement, module: str, text: str, originals: Mapping[int, ast.stmt]
    ) -> None:
        self.statement, self.module, self.text, self.originals = statement, module, text, originals
        self.tree = ast.parse(text).body[0]
        self.lines = text.split("\n")
        self._starts = [0]
        for line in self.lines:
            self._starts.append(self._starts[-1] + len(line) + 1)

    @classmethod
    def of(cls, statement: Statement, module: str) -> "Draft":
        """Make the draft of a statement of the student's file."""
        assert statement.node
        text = ast.unparse(statement.node).strip()
        # A course's docstrings are often longer than the code, and each try would compile them.
        text = _DOCSTRING.sub(r"\1''", text)
        pairs = zip(_statements(ast.parse(text).body[0]), _statements(statement.node))
        return cls(statement, module, text, {new.lineno: old for new, old in pairs})

    def with_text(self, text: str) -> "Draft":
        """Return the draft after an edit that keeps each statement on its line."""
        return Draft(self.statement, self.module, text, self.originals)

    def span(self, node: ast.expr | ast.stmt) -> Span:
        """Return where a node starts and ends in the text."""
        assert node.end_lineno and node.end_col_offset is not None
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno, node.end_col_offset)

    def line_span(self, first: int, last: int) -> Span:
        """Return where a run of whole lines starts and ends, without the last line's break."""
        return self._starts[first - 1], self._starts[last] - 1

    def source(self, node: ast.expr | ast.stmt) -> str:
        """Return a node's text."""
        start, end = self.span(node)
        return self.text[start:end]

    def atom(self, node: ast.expr) -> str:
        """Return an expression's text, bracketed so that it can stand beside any operator."""
        text = self.source(node)
        plain = isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.Attribute)
        return text if plain or _is_index_only(node) else f"({text})"

    def _offset(self, line: int, column: int) -> int:
        text = self.lines[line - 1]
        if not text.isascii():
            column = len(text.encode()[:column].decode())  # The parser counts bytes.
        return self._starts[line - 1] + column

    @cached_property
    def statements(self) -> list[tuple[ast.stmt, tuple[str, ...]]]:
        """Every statement, with the function's own names that may have a value once it has run."""
        return list(_with_variables(self.tree, ()))

    @cached_property
    def sites(self) -> list[Site]:
        """Every expression that an edit could usefully change."""
        sites: list[Site] = []
        for statement, variables in self.statements:
            if isinstance(statement, (*FUNCTIONS, ast.ClassDef, *_UNEDITED)):
                continue
            for child in ast.iter_child_nodes(statement):
                if isinstance(child, ast.expr) and not only_talks(statement):
                    is_read = isinstance(getattr(child, "ctx", ast.Load()), ast.Load)
                    within = self.span(child) if is_read else None
                    sites += self._sites(child, statement, within, variables)
        return sites

    def _sites(
        self,
        node: ast.AST,
        parent: ast.AST,
        within: Span | None,
        variables: tuple[str, ...],
        is_index: bool = False,
    ) -> Iterator[Site]:
        if isinstance(node, _UNEDITED):
            return
        if isinstance(node, ast.expr) and not isinstance(node, ast.Starred):
            yield Site(self, node, parent, within, variables, is_index)
        if isinstance(node, _COMPREHENSIONS):
            variables += tuple(n for part in node.generators for n in _assigned(part.target))
        elif isinstance(node, ast.Lambda):
            variables += tuple(argument.arg for argument in node.args.args)
        for child in ast.iter_child_nodes(node):
            in_index = isinstance(node, ast.Subscript) and child is node.slice
            in_range = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "range"
            yield from self._sites(child, node, within, variables, is_index or in_index or in_range)


def only_talks(statement: ast.stmt) -> bool:
    """Return whether a statement is a docstring or a call of `print`."""
    match statement:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    return False


def _is_index_only(node: ast.expr) -> bool:
    """Return whether an expression may hold a slice, which cannot stand in round brackets."""
    return isinstance(node, ast.Slice | ast.Tuple | ast.Starred)


def _statements(root: ast.AST) -> Iterator[ast.stmt]:
    return (node for node in ast.walk(root) if isinstance(node, ast.stmt))


def _assigned(root: ast.AST) -> list[str]:
    """Return the names that the code assigns, leaving out those of inner functions."""
    if isinstance(root, ast.Name):
        return [root.id] if isinstance(root.ctx, ast.Store) else []
    if isinstance(root, (*FUNCTIONS, ast.Lambda, *_COMPREHENSIONS)):
        return []
    return [name for child in ast.iter_child_nodes(root) for name in _assigned(child)]


def _with_variables(
    statement: ast.stmt, known: tuple[str, ...]
) -> Iterator[tuple[ast.stmt, tuple[str, ...]]]:
    inner: list[ast.stmt] = []
    for child in ast.iter_child_nodes(statement):
        if isinstance(child, ast.ExceptHandler):
            inner += child.body
        elif isinstance(child, ast.stmt):
            inner.append(child)
    if isinstance(statement, FUNCTIONS):
        known += tuple(argument.arg for argument in statement.args.args)
    elif isinstance(statement, ast.For | ast.While) or not inner:
        # In a loop, a name may keep its value from further down in the round before.
        known += tuple(_assigned(statement))
    known = tuple(dict.fromkeys(known))
    yield statement, known
    for child in inner:
        yield from _with_variables(child, known)
        known += tuple(_assigned(child))
