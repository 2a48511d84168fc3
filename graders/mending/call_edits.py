"""Proposes edits to calls: which function, on what, and with which arguments."""

import ast
from collections.abc import Iterator

import numpy as np

from ..errors import nearest
from .arithmetic_edits import SIGNS, is_term, is_value
from .draft import Edit, Site

# Functions and methods that are taken for one another.
_FAMILIES = [
    family.split()
    for family in (
        "sum mean prod max min len median cumsum count_nonzero",
        "max min argmax argmin maximum minimum",
        "sort argsort sorted",
        "std var mean",
        "zeros ones eye arange",
        "zeros_like ones_like zeros ones",
        "empty zeros ones",
        "empty_like zeros_like",
        "dot outer multiply matmul",
        "exp log log2 log10 log1p sqrt square",
        "tanh tan sinh cosh arctan",
        "sin cos",
        "abs sign square sqrt",
        "floor ceil round int float",
        "hstack vstack concatenate column_stack stack array",
        "inv pinv transpose invert",
        "any all",
        "append extend",
        "diag trace diagonal",
        "shuffle permutation choice",
        "split array_split",
        "repeat tile",
        "range enumerate arange",
        "unique sort",
        "setdiff1d delete intersect1d",
        "shape size ndim",
        "norm sum",
    )
]
_BUILT_IN = ("len", "sorted", "int", "float", "range", "enumerate")
_REDUCTIONS = {
    *("sum", "mean", "prod", "max", "min", "argmax", "argmin", "std", "var", "norm", "median"),
    *("sort", "argsort", "concatenate", "stack", "delete", "append", "insert", "any", "all"),
}
_MAKERS = {"array", "asarray", "zeros", "ones", "zeros_like", "empty_like", "full", "arange"}
_OPTIONS = {
    "axis=0": _REDUCTIONS,
    "axis=1": _REDUCTIONS,
    "axis=-1": _REDUCTIONS,
    "keepdims=True": _REDUCTIONS,
    "dtype=float": _MAKERS,
    "dtype=int": _MAKERS,
    "dtype=bool": {"zeros", "ones"},
    "replace=False": {"choice"},
    "reverse=True": {"sort", "sorted"},
    "increasing=True": {"vander"},
    "jac=True": {"minimize"},
    "start=1": {"enumerate"},
    "kind='stable'": {"argsort"},
}
_COMMON_STEPS = ("abs({})", "_np.sqrt({})")
_COMMON_ARRAY_STEPS = ("{}.T", "_np.array({})", "_np.sum({})")
_RARER_STEPS = (
    *("_np.exp({})", "_np.log({})", "_np.sign({})", "_np.maximum({}, 0)", "int({})"),
    "float({})",
)
_RARER_ARRAY_STEPS = (
    *("_np.mean({})", "_np.diag({})", "len({})", "_np.max({})", "_np.linalg.inv({})"),
    *("_np.ravel({})", "list({})", "sorted({})", "_np.array({}, dtype=float)"),
    *("_np.sum({} ** 2)", "_np.array({}, dtype=int)"),
)
_LOOPS_OVER = (
    *("range({})", "range(len({}))", "enumerate({})", "zip(*{})", "reversed({})"),
    *("_np.ravel({})", "{}.T", "{}.items()"),
)
_FUNCTION = "another function belongs here"
_MISSING_STEP = "an operation on this value is missing"
_ARGUMENTS = "check the arguments of this call"
_SCOPE = "the function is applied to too much, or too little"


def sibling_functions(site: Site) -> Iterator[Edit]:
    """Try the functions, methods and attributes that are often taken for this one."""
    node, draft = site.node, site.draft
    is_called = isinstance(site.parent, ast.Call) and site.parent.func is node
    if isinstance(node, ast.Name) and is_called:
        name, owner = node.id, ""
    elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load):
        name, owner = node.attr, draft.atom(node.value)
    else:
        return
    is_method = isinstance(node, ast.Attribute) and _is_own(site, node.value)
    siblings = [other for family in _FAMILIES if name in family for other in family]
    known = np.ndarray if is_method else np
    if not siblings and not any(hasattr(home, name) for home in (known, np.linalg, list)):
        siblings = ["log", "exp", *filter(None, [nearest(name, dir(known), 0.6)])]
    for other in dict.fromkeys([name, *siblings]):
        if is_method:
            texts = [f"{owner}.{other}"]
        elif other in _BUILT_IN:
            texts = [other]
        else:
            texts = [f"_np.{other}" if hasattr(np, other) else f"_np.linalg.{other}"]
            if other in ("max", "min", "sum", "abs"):
                texts.append(other)
        for text in texts:
            if text.removeprefix("_") != draft.source(node):
                yield site.becomes(text, _FUNCTION)
    if is_method and not is_called and name not in ("T", "shape"):
        yield site.becomes(f"{owner}.{name}()", "this is not being called")


def _is_own(site: Site, node: ast.expr) -> bool:
    """Return whether an expression is the student's own value, rather than a library."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return not isinstance(node, ast.Name) or node.id in site.variables


def _subject(site: Site, call: ast.Call) -> ast.expr | None:
    """Return what a call works on: the owner of a method, or else the first argument."""
    if isinstance(call.func, ast.Attribute) and _is_own(site, call.func.value):
        return call.func.value
    return call.args[0] if call.args and not isinstance(call.args[0], ast.Starred) else None


def _with(site: Site, outer: ast.expr, inner: ast.expr, text: str) -> str:
    """Return the text of `outer`, with `text` in the place of a part of it."""
    (start, end), (cut, resume) = site.draft.span(outer), site.draft.span(inner)
    return f"{site.draft.text[start:cut]}({text}){site.draft.text[resume:end]}"


def scopes(site: Site) -> Iterator[Edit]:
    """Try an operator moved into or out of a call, and two calls nested the other way."""
    node, source, atom = site.node, site.draft.source, site.draft.atom
    if isinstance(node, ast.BinOp | ast.UnaryOp):
        operands = [node.left, node.right] if isinstance(node, ast.BinOp) else [node.operand]
        for call in operands:
            if isinstance(call, ast.Call) and (subject := _subject(site, call)):
                moved_in = _with(site, node, call, source(subject))
                yield site.becomes(_with(site, call, subject, moved_in), _SCOPE)
    if not isinstance(node, ast.Call) or not (subject := _subject(site, node)):
        return
    parts: list[ast.expr | None] = []
    if isinstance(subject, ast.BinOp):
        parts = [subject.left, subject.right]
    elif isinstance(subject, ast.UnaryOp):
        parts = [subject.operand]
    elif isinstance(subject, ast.Call):
        parts = [_subject(site, subject)]
    for part in filter(None, parts):
        applied = _with(site, node, subject, source(part))
        yield site.becomes(_with(site, subject, part, applied), _SCOPE)
    if isinstance(subject, ast.BinOp) and type(subject.op) in SIGNS and len(node.args) == 1:
        left, right = (_with(site, node, subject, atom(p)) for p in (subject.left, subject.right))
        yield site.becomes(f"{left} {SIGNS[type(subject.op)]} {right}", _SCOPE)


def surplus_calls(site: Site) -> Iterator[Edit]:
    """Try the value without the call or the attribute that is applied to it."""
    slip = "an operation here does not belong"
    if isinstance(site.node, ast.Call) and is_value(site):
        for part in dict.fromkeys([_subject(site, site.node), *site.node.args[:3]]):
            if part and not isinstance(part, ast.Starred):
                yield site.becomes(site.draft.source(part), slip)
    elif isinstance(site.node, ast.Attribute) and is_value(site):
        yield site.becomes(site.draft.source(site.node.value), slip)
    elif isinstance(site.node, ast.List) and len(site.node.elts) == 1:
        yield site.becomes(site.draft.source(site.node.elts[0]), "check the brackets")


def arguments(site: Site) -> Iterator[Edit]:
    """Try the call with an option more or less, and with its brackets set otherwise."""
    call, draft = site.node, site.draft
    if not isinstance(call, ast.Call):
        return
    function, name = draft.atom(call.func), getattr(call.func, "attr", getattr(call.func, "id", ""))
    given = [draft.source(argument) for argument in call.args]
    options = [ast.unparse(keyword) for keyword in call.keywords]

    def called(*parts: str, slip: str = _ARGUMENTS) -> Edit:
        return site.becomes(f"{function}({', '.join(parts)})", slip)

    every = [*given, *options]
    for index in range(len(every)):
        yield called(*every[:index], *every[index + 1 :])
    for option, functions in _OPTIONS.items():
        if name in functions:
            keyword = option.partition("=")[0]
            yield called(*given, *(o for o in options if not o.startswith(keyword)), option)
    if len(given) > 1:
        yield called(f"({', '.join(given)})", *options, slip="check the brackets of this call")
    if name in ("range", "arange") and len(given) == 1:
        yield called("1", *given, slip="check where the range starts and ends")
        yield called("1", f"{given[0]} + 1", slip="check where the range starts and ends")
        yield called(f"len({given[0]})")
    if name in ("range", "arange") and len(given) == 2:
        yield called(f"{given[1]} - 1", slip="check where the range starts and ends")
    if name in ("zeros", "ones") and len(call.args) == 1:
        yield called(f"({given[0]}, {given[0]})", *options)
        for argument in call.args:
            if isinstance(argument, ast.Tuple):
                for size in argument.elts:
                    yield called(draft.source(size), *options)
                    yield site.becomes(f"_np.eye({draft.source(size)})", _FUNCTION)
    if len(given) == 1 and not options:
        yield site.becomes(f"{function} * ({given[0]})", "an operator is missing")
    if given and not options:
        yield site.becomes(f"{function}[{', '.join(given)}]", "check the kind of brackets")
    if not every or (isinstance(call.func, ast.Name) and isinstance(site.parent, ast.Call)):
        yield site.becomes(function, "this is not to be called here")
    if name in ("max", "min") and len(every) == 1:
        yield called(*every, f"key={every[0]}.get")


def other_products(site: Site) -> Iterator[Edit]:
    """Try what students mean by a call that multiplies, measures or picks."""
    call, atom = site.node, site.draft.atom
    if not isinstance(call, ast.Call) or not (subject := _subject(site, call)):
        return
    operands = [*dict.fromkeys([subject, *call.args])]
    if len(operands) == 2:
        for sign in ("*", "@"):
            yield site.becomes(f"{atom(operands[0])} {sign} {atom(operands[1])}", _FUNCTION)
    if len(operands) == 1:
        value = atom(subject)
        for text in (f"{value}.shape[1]", f"len({value})", f"_np.mean({value})", f"{value}.size"):
            yield site.becomes(text, _FUNCTION)
        for text in (f"_np.sum({value})", f"_np.sum({value} ** 2)", f"_np.sum(abs({value}))"):
            yield site.becomes(text, _FUNCTION)


def missing_arguments(site: Site) -> Iterator[Edit]:
    """Try a call of the student's own function with one argument more."""
    call = site.node
    if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.keywords:
        given = [site.draft.source(argument) for argument in call.args]
        for name in site.variables:
            for at in range(len(given) + 1):
                listed = ", ".join([*given[:at], name, *given[at:]])
                yield site.becomes(f"{call.func.id}({listed})", _ARGUMENTS)


def missing_copies(site: Site) -> Iterator[Edit]:
    """Try a copy of an array that is kept or passed on under another name."""
    is_computed = isinstance(site.parent, ast.BinOp | ast.Subscript | ast.Attribute)
    is_array = isinstance(site.node, ast.Name | ast.Subscript) and site.dimensions != 0
    if is_array and is_value(site) and not is_computed:
        slip = "this shares its array with another name, so changing one changes both"
        yield site.becomes(f"{site.draft.atom(site.node)}.copy()", slip)


def common_missing_steps(site: Site) -> Iterator[Edit]:
    """Try the value transposed, copied, summed, or with another common step applied."""
    yield from _with_steps(site, _COMMON_STEPS, _COMMON_ARRAY_STEPS)
    if isinstance(site.parent, ast.For | ast.comprehension) and site.parent.iter is site.node:
        items = site.draft.source(site.node)
        for text in _LOOPS_OVER:
            yield site.becomes(text.format(items), "check what the loop runs over")


def rarer_missing_steps(site: Site) -> Iterator[Edit]:
    """Try the value with one of the less common steps applied."""
    yield from _with_steps(site, _RARER_STEPS, _RARER_ARRAY_STEPS)


def _with_steps(
    site: Site, for_any: tuple[str, ...], for_arrays: tuple[str, ...]
) -> Iterator[Edit]:
    node, parent = site.node, site.parent
    if not is_value(site) or isinstance(node, ast.Constant):
        return
    steps: list[str] = []
    if is_term(site) and not site.is_index:
        steps += for_any
    # A row or an entry is taken from a variable, which needs no step before that.
    is_indexed = isinstance(parent, ast.Subscript) and parent.value is node
    if site.dimensions != 0 and not (is_indexed and isinstance(node, ast.Name)):
        steps += for_arrays
    elif is_indexed:
        steps += [step for step in for_arrays if step in ("{}.T", "_np.array({})")]
    elif site.is_index:
        steps += [step for step in for_any if step == "int({})"]
    for step in steps:
        yield site.becomes(step.replace("{}", site.draft.atom(node)), _MISSING_STEP)


def other_results(site: Site) -> Iterator[Edit]:
    """Try what is meant where a result is an object, a part of several, or maybe nothing."""
    node, parent, atom = site.node, site.parent, site.draft.atom(site.node)
    if isinstance(node, ast.Attribute) and node.attr in ("fun", "jac"):
        yield site.becomes(f"{site.draft.atom(node.value)}.x", "another attribute belongs here")
    if not is_value(site):
        return
    if site.dimensions is None and isinstance(parent, ast.Return | ast.Assign | ast.Tuple):
        yield site.becomes(f"{atom}.x", "only a part of this value is meant")
    if isinstance(parent, ast.Return):
        for other in ("0.0", *site.variables):
            for text in (f"({atom}, {other})", f"({other}, {atom})"):
                yield site.becomes(text, "a returned value is missing")
    if isinstance(parent, ast.If | ast.While) and isinstance(node, ast.Name):
        yield site.becomes(f"{atom} is not None", "check this condition")
    if isinstance(node, ast.Subscript) and site.dimensions is None:
        read = f"{site.draft.atom(node.value)}.get({site.draft.source(node.slice)}, 0)"
        if not any(isinstance(part, ast.Slice) for part in ast.walk(node.slice)):
            yield site.becomes(read, "this entry may not exist yet")
