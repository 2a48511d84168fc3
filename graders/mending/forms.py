"""Works out whether an expression is a single number, from the forms of its variables.

Most edits make sense only for numbers or only for arrays, so this spares trying the others.
"""

import ast
from collections.abc import Mapping

_NUMBER_FROM_ANYTHING = {"len", "float", "int", "item"}
_NUMBER_WITHOUT_AXIS = {"sum", "mean", "norm", "max", "min", "std", "var", "argmin", "argmax"}
_ENTRY_BY_ENTRY = {"abs", "exp", "log", "sqrt", "tanh", "sign", "maximum", "minimum", "dot"}


def dimensions(node: ast.expr, forms: Mapping[str, str]) -> int | None:
    """Return how many dimensions the expression's value has, or None if that is not known."""
    match node:
        case ast.Constant(int() | float()) | ast.Subscript(ast.Attribute(attr="shape")):
            return 0
        case ast.Name(name):
            form = forms.get(name, "other")
            return 0 if form in ("whole", "number") else int(form[0]) if "-D" in form else None
        case ast.UnaryOp(operand=inner) | ast.Attribute(inner, "T"):
            return dimensions(inner, forms)
        case ast.BinOp(left, op, right):
            sides = [dimensions(left, forms), dimensions(right, forms)]
            known = [side for side in sides if side is not None]
            if len(known) < 2:
                return None
            return max(0, sum(known) - 2) if isinstance(op, ast.MatMult) else max(known)
        case ast.Subscript(value, index):
            parts = index.elts if isinstance(index, ast.Tuple) else [index]
            picked = sum(dimensions(part, forms) == 0 for part in parts)
            whole = dimensions(value, forms)
            return whole - picked if whole is not None and whole >= picked else None
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, keywords):
            if name in _NUMBER_FROM_ANYTHING:
                return 0
            if name in _NUMBER_WITHOUT_AXIS and len(arguments) <= 1 and not keywords:
                return 0
            is_plain = arguments and all(dimensions(each, forms) == 0 for each in arguments)
            return 0 if name in _ENTRY_BY_ENTRY | {"max", "min"} and is_plain else None
    return None
