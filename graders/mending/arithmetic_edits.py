"""Proposes edits to operators, brackets, constants and the terms of a formula."""

import ast
from collections.abc import Iterator

from .draft import Edit, Site

SIGNS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.MatMult: "@",
    ast.Pow: "**",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitXor: "^",
    ast.BitAnd: "&",
    ast.BitOr: "|",
}
CONFUSED_SIGNS = {
    "+": "- *",
    "-": "+",
    "*": "@ / ** +",
    "/": "* //",
    "@": "*",
    "**": "*",
    "//": "/ %",
    "%": "// /",
    "^": "**",
    "&": "|",
    "|": "&",
}
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_OPPOSITES: dict[type, str] = {ast.In: "not in", ast.NotIn: "in", ast.Is: "==", ast.IsNot: "!="}
_OPERATOR = "another operator belongs here"
_BRACKETS = "the brackets group it wrongly"
_NUMBER = "this constant is not the right one"
_ORDER = "the parts are in the wrong order"
_SURPLUS = "a part of this does not belong"
_MISSING_TERM = "a factor or a term is missing"
INFINITY = "float('inf')"


def operators(site: Site) -> Iterator[Edit]:
    """Try the operators and comparisons that are often taken for this one."""
    atom = site.draft.atom
    match site.node:
        case ast.BinOp(left, op, right) if type(op) in SIGNS:
            for sign in CONFUSED_SIGNS[SIGNS[type(op)]].split():
                yield site.becomes(f"{atom(left)} {sign} {atom(right)}", _OPERATOR)
        case ast.Compare(left, [comparison], [right]):
            opposite = _OPPOSITES.get(type(comparison))
            for sign in [opposite] if opposite else _COMPARISONS:
                text = f"{atom(left)} {sign} {atom(right)}"
                yield site.becomes(text, "another comparison belongs here")
        case ast.BoolOp(op, values):
            for word in ("or", "&") if isinstance(op, ast.And) else ("and", "|"):
                yield site.becomes(f" {word} ".join(map(atom, values)), _OPERATOR)
        case ast.UnaryOp(op, operand):
            yield site.becomes(atom(operand), "check the sign or the negation")
            if isinstance(op, ast.Not | ast.USub):
                yield site.becomes(f"~{atom(operand)}", _OPERATOR)


def unusual_operators(site: Site) -> Iterator[Edit]:
    """Try every other arithmetic operator, and the products that have a name."""
    if isinstance(site.node, ast.BinOp) and type(site.node.op) in SIGNS:
        own = SIGNS[type(site.node.op)]
        left, right = site.draft.atom(site.node.left), site.draft.atom(site.node.right)
        for sign in ("+", "-", "*", "/") if site.dimensions == 0 else ("+", "-", "*", "/", "@"):
            if sign != own and sign not in CONFUSED_SIGNS[own].split():
                yield site.becomes(f"{left} {sign} {right}", _OPERATOR)
        if own in "*@":
            yield site.becomes(f"_np.outer({left}, {right})", "another product belongs here")
        if own == "/":
            yield site.becomes(f"_np.linalg.solve({right}, {left})", _OPERATOR)
            yield site.becomes(f"_np.linalg.inv({right})", _OPERATOR)
        if own == "+":
            joined = f"_np.concatenate([{left}, {right}])"
            yield site.becomes(joined, "this adds the entries, and does not join the arrays")
        if own == "*" and isinstance(site.node.left, ast.List) and site.node.left.elts:
            each = f"[{site.draft.source(site.node.left.elts[0])} for _ in range({right})]"
            yield site.becomes(each, "this repeats one object, and makes no copies of it")
        if own == "**":
            yield site.becomes(f"_np.linalg.inv({left})", _OPERATOR)


def brackets(site: Site) -> Iterator[Edit]:
    """Try each other way to group a run of operators."""
    atom = site.draft.atom
    match site.node:
        case ast.BinOp(left, op, right) if type(op) in SIGNS:
            sign = SIGNS[type(op)]
            tail = f"{sign} {atom(right)}"
            for before, last in _cuts(site, left, from_left=False):
                yield site.becomes(f"{before} ({last} {tail})", _BRACKETS)
            for after, first in _cuts(site, right, from_left=True):
                yield site.becomes(f"({atom(left)} {sign} {first}) {after}", _BRACKETS)
            if isinstance(left, ast.UnaryOp) and isinstance(left.op, ast.USub):
                yield site.becomes(f"-({atom(left.operand)} {tail})", _BRACKETS)
        case ast.UnaryOp(ast.USub(), ast.BinOp(left, op, right)) if type(op) in SIGNS:
            yield site.becomes(f"(-{atom(left)}) {SIGNS[type(op)]} {atom(right)}", _BRACKETS)


def _cuts(site: Site, operand: ast.expr, from_left: bool) -> Iterator[tuple[str, str]]:
    """Split an operand at each of its operators, into what stays outside and what moves in."""
    draft = site.draft
    start, end = draft.span(operand)
    pending = [operand]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.BinOp):
            pending += [node.left, node.right]
            between = draft.span(node.left)[1]
            at = draft.text.index(" ", between) + 1
            after = draft.text.index(" ", at)
            cut = at if from_left else after
            head, rest = draft.text[start:cut], draft.text[cut:end]
            # A cut inside brackets of the operand's own would leave them unmatched.
            if head.count("(") == head.count(")"):
                yield (rest, head) if from_left else (head, rest)


def orders(site: Site) -> Iterator[Edit]:
    """Try two operands, branches or items the other way round."""
    atom = site.draft.atom
    match site.node:
        case ast.BinOp(left, op, right) if type(op) in SIGNS and not isinstance(op, ast.Mult):
            yield site.becomes(f"{atom(right)} {SIGNS[type(op)]} {atom(left)}", _ORDER)
        case ast.IfExp(test, body, orelse):
            yield site.becomes(f"{atom(orelse)} if {atom(test)} else {atom(body)}", _ORDER)
        case ast.Tuple(items) | ast.List(items) | ast.Call(args=items) if len(items) <= 7:
            for index, one in enumerate(items):
                for other in items[index + 1 :]:
                    yield _swap(site, one, other)


def _swap(site: Site, one: ast.expr, other: ast.expr) -> Edit:
    draft = site.draft
    (start, gap), (resume, end) = draft.span(one), draft.span(other)
    text = draft.text[resume:end] + draft.text[gap:resume] + draft.text[start:gap]
    return Edit(draft, (start, end), text, _ORDER, site.node, site.within)


def constants(site: Site) -> Iterator[Edit]:
    """Try the constants that are often taken for this one."""
    match site.node:
        case ast.Constant(bool() as value):
            yield site.becomes(str(not value), _NUMBER)
        case ast.Constant(int() | float() as value):
            others: list[object] = [0, 1, 2, value + 1, value - 1, -value]
            if not isinstance(site.parent, ast.Subscript | ast.Slice):
                others += [value * 2, value / 2, 1 / value if value else 0]
            if isinstance(site.parent, ast.stmt | ast.Tuple | ast.List):
                others += [INFINITY, f"-{INFINITY}"]
            for other in dict.fromkeys(others):
                if other != value:
                    yield site.becomes(str(other), _NUMBER)
        case ast.UnaryOp(ast.USub(), ast.Constant(1)):
            yield site.becomes("0", _NUMBER)


def unusual_constants(site: Site) -> Iterator[Edit]:
    """Try a constant of another size or type, and one in the place of an expression."""
    match site.node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            other_type = float(value) if isinstance(value, int) else int(min(value, 1e9))
            for other in (other_type, 0.5, -1, 1e-10, 1e-6, 10_000, f"-{INFINITY}", INFINITY):
                yield site.becomes(str(other), _NUMBER)
        case ast.expr() if is_value(site) and not site.dimensions:
            for number in ("0", "1", "-1") if site.is_index else ("0", "1", "2"):
                yield site.becomes(number, "a constant belongs here")


def surplus_terms(site: Site) -> Iterator[Edit]:
    """Try the expression without one of its operands."""
    match site.node:
        case ast.BinOp(left, _, right) | ast.BoolOp(values=[left, right]):
            yield site.becomes(site.draft.source(left), _SURPLUS, right)
            yield site.becomes(site.draft.source(right), _SURPLUS, left)
        case ast.IfExp(_, body, orelse):
            yield site.becomes(site.draft.source(body), _SURPLUS)
            yield site.becomes(site.draft.source(orelse), _SURPLUS)


def off_by_one(site: Site) -> Iterator[Edit]:
    """Try an index, a bound or a size that is one more or one less."""
    if is_value(site) and not isinstance(site.node, ast.Constant | ast.Tuple) and is_count(site):
        for change in ("+ 1", "- 1"):
            yield site.becomes(f"{site.draft.atom(site.node)} {change}", "it is off by one")


def missing_constants(site: Site) -> Iterator[Edit]:
    """Try the expression negated, doubled, halved, squared or moved by one."""
    if not is_term(site) or site.is_index:
        return
    atom = site.draft.atom(site.node)
    if not _is_operand_of(site, ast.Mult, ast.Div, ast.MatMult):
        yield site.becomes(f"-{atom}", "check the sign")
        yield site.becomes(f"2 * {atom}", _MISSING_TERM)
        yield site.becomes(f"{atom} / 2", _MISSING_TERM)
    if not _is_operand_of(site, ast.Add, ast.Sub):
        for text in (f"{atom} + 1", f"{atom} - 1", f"1 - {atom}"):
            yield site.becomes(text, _MISSING_TERM)
    yield site.becomes(f"{atom} ** 2", "an operation on this value is missing")
    yield site.becomes(f"1 / {atom}", "an operation on this value is missing")


def missing_factors(site: Site, factors: list[str]) -> Iterator[Edit]:
    """Try the expression times each of these, and over each."""
    in_product = _is_operand_of(site, ast.Mult, ast.Div, ast.MatMult)
    if is_term(site) and not in_product and not site.is_index:
        atom = site.draft.atom(site.node)
        for factor in factors:
            yield site.becomes(f"{atom} * {factor}", _MISSING_TERM)
            yield site.becomes(f"{atom} / {factor}", _MISSING_TERM)


def _is_operand_of(site: Site, *operators: type) -> bool:
    """Return whether an edit of this operand would do no more than one of the whole."""
    return isinstance(site.parent, ast.BinOp) and isinstance(site.parent.op, operators)


def missing_terms(site: Site, terms: list[str]) -> Iterator[Edit]:
    """Try the expression plus each of these, and less each."""
    if (is_term(site) or is_count(site)) and not _is_operand_of(site, ast.Add, ast.Sub):
        atom = site.draft.atom(site.node)
        for term in terms:
            yield site.becomes(f"{atom} + {term}", _MISSING_TERM)
            yield site.becomes(f"{atom} - {term}", _MISSING_TERM)


def is_value(site: Site) -> bool:
    """Return whether the expression is read as data, rather than called, assigned or dropped."""
    node, parent = site.node, site.parent
    if isinstance(node, ast.Slice | ast.Lambda) or isinstance(parent, ast.Expr):
        return False
    if isinstance(parent, ast.Call) and parent.func is node:
        return False
    if isinstance(parent, ast.Attribute) and not any(
        isinstance(part, ast.Name) and part.id in site.variables for part in ast.walk(node)
    ):
        return False  # It is a library, such as np.linalg.
    if isinstance(node, ast.Tuple) and isinstance(parent, ast.Subscript):
        return False
    return isinstance(getattr(node, "ctx", ast.Load()), ast.Load)


def is_term(site: Site) -> bool:
    """Return whether the expression may be a number or an array in a formula."""
    is_container = isinstance(site.node, ast.Tuple | ast.List | ast.Compare | ast.ListComp)
    is_base = isinstance(site.parent, ast.Attribute | ast.Subscript | ast.For)
    return is_value(site) and not (is_container or is_base or isinstance(site.node, ast.Constant))


def is_count(site: Site) -> bool:
    """Return whether the expression stands where an index or a size may."""
    match site.parent:
        case ast.Subscript(value):
            return is_value(site) and value is not site.node
        case ast.Slice() | ast.Tuple() | ast.Compare():
            return is_value(site)
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            takes_size = name in ("range", "arange", "zeros", "ones", "eye", "empty", "full")
            return is_value(site) and takes_size
    return False
