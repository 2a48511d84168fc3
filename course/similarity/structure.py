"""Reduces code to features that say what it computes, and not how it is named or laid out.

A variable stands for the expression that was last assigned to it. So names, temporaries and the
order of independent statements leave no trace. Each operation gives two features: hashes of the
operations that feed it, three and five levels deep, so that an edit changes only those near it.
"""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any
from zlib import crc32

# The hashes of an expression when it is cut off below one, two, three and four levels.
Value = tuple[int, int, int, int]


@lru_cache(maxsize=4096)
def leaf(label: str) -> Value:
    """Return the value of something that has no operands."""
    code = crc32(label.encode(errors="replace"))
    return code, code, code, code


CONSTANT, LIBRARY = leaf("<constant>"), leaf("<library>")
# What the student named, and so could rename: a definition or variable, and a file.
OWN, OWN_MODULE = leaf("<own>"), leaf("<own module>")
_SUBPACKAGES = ("linalg", "random", "special", "optimize")
_COMMUTATIVE = (ast.Add, ast.Mult, ast.BitAnd, ast.BitOr)


class Walk:
    """The features of one top-level statement.

    outer: the value of each name that the student's files define or import.
    members: the methods and attributes that the student named, and so could rename.
    features: each is a hash and a line. reads: the outer names and members that were used.
    """

    def __init__(self, node: ast.stmt, outer: Mapping[str, Value], members: set[str]) -> None:
        self._outer, self._members = outer, members
        self._locals: dict[str, Value] = {}
        self.features: list[tuple[int, int]] = []
        self.reads: set[str] = set()
        self._visit(node)

    def _visit(self, node: ast.AST) -> Value:
        return _VISITORS.get(type(node), Walk._other)(self, node)

    def _operation(self, label: str, operands: Sequence[Value], node: Any) -> Value:
        head = leaf(label)
        # A tuple of integers has the same hash in every process, which a string has not.
        second, third, fourth, fifth = map(hash, zip(head, *operands))
        self.features += (third, node.lineno), (fifth, node.lineno)
        return head[0], second, third, fourth

    def _bind(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            self._locals[target.id] = value
        elif isinstance(target, ast.Tuple | ast.List):
            for position, item in enumerate(target.elts):
                self._bind(item, self._operation(f"<item {position}>", [value], target))
        elif isinstance(target, ast.Starred):
            self._bind(target.value, value)
        else:
            self._operation("<store>", [self._visit(target), value], target)

    def _run(self, statements: Iterable[ast.stmt]) -> None:
        for statement in statements:
            self._visit(statement)

    def _other(self, node: ast.AST) -> Value:
        operands = [self._visit(child) for child in ast.iter_child_nodes(node)]
        if not operands or not hasattr(node, "lineno"):
            return leaf(type(node).__name__)
        return self._operation(type(node).__name__, operands, node)

    def _constant(self, node: ast.AST) -> Value:
        return CONSTANT

    def _name(self, node: ast.Name) -> Value:
        if value := self._locals.get(node.id):
            return value
        self.reads.add(node.id)
        return self._outer.get(node.id) or leaf(node.id)

    def _attribute(self, node: ast.Attribute) -> Value:
        owner = self._visit(node.value)
        if owner is LIBRARY:
            return _from_library(node.attr)
        if owner is OWN_MODULE:
            self.reads.add(node.attr)
            return self._outer.get(node.attr, OWN)
        if node.attr in self._members:
            self.reads.add(node.attr)
            return self._operation("<member>", [owner], node)
        return self._operation(node.attr, [owner], node)

    def _binary(self, node: ast.BinOp) -> Value:
        return self._arithmetic(node, self._visit(node.left), self._visit(node.right))

    def _arithmetic(self, node: ast.BinOp | ast.AugAssign, left: Value, right: Value) -> Value:
        if left is CONSTANT and right is CONSTANT and isinstance(node, ast.BinOp):
            return CONSTANT
        if isinstance(node.op, _COMMUTATIVE) and right < left:
            left, right = right, left
        return self._operation(type(node.op).__name__, (left, right), node)

    def _unary(self, node: ast.UnaryOp) -> Value:
        operand = self._visit(node.operand)
        if operand is CONSTANT:
            return CONSTANT
        return self._operation(type(node.op).__name__, [operand], node)

    def _call(self, node: ast.Call) -> Value:
        function = self._visit(node.func)
        if function == leaf("print"):
            return CONSTANT
        operands = [self._visit(argument) for argument in node.args]
        operands += sorted(self._visit(keyword.value) for keyword in node.keywords)
        return self._operation(f"<call {function[0]}>", [function, *operands], node)

    def _subscript(self, node: ast.Subscript) -> Value:
        return self._operation("<index>", (self._visit(node.value), self._visit(node.slice)), node)

    def _sequence(self, node: ast.Tuple | ast.List) -> Value:
        return self._operation("<sequence>", [self._visit(item) for item in node.elts], node)

    def _comprehension(self, node: Any) -> Value:
        around, operands = self._locals, list[Value]()
        self._locals = dict(around)
        for loop in node.generators:
            self._loop_over(loop.target, loop.iter)
            operands += map(self._visit, loop.ifs)
        results = (node.key, node.value) if isinstance(node, ast.DictComp) else (node.elt,)
        operands += map(self._visit, results)
        self._locals = around
        return self._operation("<comprehension>", operands, node)

    def _assign(self, node: ast.Assign) -> Value:
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)) if len(targets) == len(items):
                values = [self._visit(item) for item in items]
            case _:
                targets, values = node.targets, [self._visit(node.value)] * len(node.targets)
        for target, value in zip(targets, values):
            self._bind(target, value)
        return CONSTANT

    def _assign_one(self, node: ast.AnnAssign | ast.NamedExpr) -> Value:
        value = self._visit(node.value) if node.value else CONSTANT
        self._bind(node.target, value)
        return value

    def _update(self, node: ast.AugAssign) -> Value:
        value = self._arithmetic(node, self._visit(node.target), self._visit(node.value))
        self._bind(node.target, value)
        return value

    def _expression(self, node: ast.Expr) -> Value:
        return self._visit(node.value)

    def _loop_over(self, target: ast.expr, items: ast.expr) -> None:
        self._bind(target, self._operation("<each>", [self._visit(items)], items))

    def _for(self, node: ast.For) -> Value:
        self._loop_over(node.target, node.iter)
        self._run([*node.body, *node.orelse])
        return CONSTANT

    def _branch(self, node: ast.If | ast.While) -> Value:
        self._operation(type(node).__name__, [self._visit(node.test)], node)
        self._run([*node.body, *node.orelse])
        return CONSTANT

    def _with(self, node: ast.withitem) -> Value:
        value = self._visit(node.context_expr)
        if node.optional_vars:
            self._bind(node.optional_vars, value)
        return value

    def _import(self, node: ast.Import | ast.ImportFrom) -> Value:
        self._locals.update(imported(node, self._outer))
        self.reads.update(alias.name for alias in node.names)
        return CONSTANT

    def _function(self, node: ast.FunctionDef | ast.Lambda) -> Value:
        if not isinstance(node, ast.Lambda):
            self._locals[node.name] = OWN
        around, arguments = dict(self._locals), node.args
        named = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
        for position, argument in enumerate([*named, arguments.vararg, arguments.kwarg]):
            if argument:
                self._locals[argument.arg] = leaf(f"<argument {position}>")
        if isinstance(node, ast.Lambda):
            self._operation("Return", [self._visit(node.body)], node)
        else:
            self._run(node.body)
        self._locals = around
        return OWN

    def _class(self, node: ast.ClassDef) -> Value:
        self._members = self._members | members_of(node)
        around = self._locals
        for statement in node.body:
            self._locals = dict(around)  # A method does not see the names of its class's body.
            self._visit(statement)
        self._locals = around | {node.name: OWN}
        return OWN


def members_of(node: ast.ClassDef) -> set[str]:
    """Return the names of the methods that a class defines and of the attributes that it sets."""
    return {
        inner.name if isinstance(inner, ast.FunctionDef) else inner.attr
        for inner in ast.walk(node)
        if isinstance(inner, ast.FunctionDef)
        or (isinstance(inner, ast.Attribute) and isinstance(inner.ctx, ast.Store))
    }


def imported(node: ast.Import | ast.ImportFrom, own: Mapping[str, Value]) -> dict[str, Value]:
    """Return the value of each name that an import binds. `own` has the student's own names."""
    values = {}
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            values[alias.asname or alias.name] = own.get(alias.name) or _from_library(alias.name)
        else:
            is_own = own.get(alias.name.rpartition(".")[2]) is OWN_MODULE
            values[alias.asname or alias.name.partition(".")[0]] = OWN_MODULE if is_own else LIBRARY
    return values


def _from_library(name: str) -> Value:
    """Make one thing of np.linalg.solve, la.solve and an imported solve."""
    return LIBRARY if name in _SUBPACKAGES else leaf(name)


_VISITORS: dict[type, Callable[[Walk, Any], Value]] = {
    **dict.fromkeys((ast.Constant, ast.JoinedStr, ast.Pass, ast.Assert), Walk._constant),
    ast.Name: Walk._name,
    ast.Attribute: Walk._attribute,
    ast.BinOp: Walk._binary,
    ast.UnaryOp: Walk._unary,
    ast.Call: Walk._call,
    ast.Subscript: Walk._subscript,
    **dict.fromkeys((ast.Tuple, ast.List), Walk._sequence),
    **dict.fromkeys(
        (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), Walk._comprehension
    ),
    ast.Assign: Walk._assign,
    **dict.fromkeys((ast.AnnAssign, ast.NamedExpr), Walk._assign_one),
    ast.AugAssign: Walk._update,
    ast.Expr: Walk._expression,
    ast.For: Walk._for,
    ast.withitem: Walk._with,
    **dict.fromkeys((ast.If, ast.While), Walk._branch),
    **dict.fromkeys((ast.Import, ast.ImportFrom), Walk._import),
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), Walk._function),
    ast.ClassDef: Walk._class,
}
