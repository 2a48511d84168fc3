"""Disguises a script as somebody who copies it might, at four levels.

1 is verbatim. 2 has new comments and spacing. 3 also has new names and another order of functions.
4 also has moved statements, temporaries and changed constants.
"""

import ast
import random

LEVELS = (1, 2, 3, 4)
_REMARKS = ("now the main step", "as in the lecture", "update", "careful with shapes", "done here")


def disguised(text, level, keep=(), seed=0):
    """Return the disguised script. The names in `keep` are graded, so they stay."""
    if level == 1:
        return text
    rng, tree = random.Random(seed), ast.parse(text)
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for function in functions:
        if ast.get_docstring(function) is not None:
            function.body[0] = ast.Expr(ast.Constant(rng.choice(_REMARKS)))
    if level >= 3:
        _rename(tree, keep, rng)
        places = [i for i, node in enumerate(tree.body) if isinstance(node, ast.FunctionDef)]
        for place, node in zip(places, rng.sample([tree.body[i] for i in places], len(places))):
            tree.body[place] = node
    if level >= 4:
        for node in [inner for function in functions for inner in ast.walk(function)]:
            if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If):
                node.body = _moved([new for old in node.body for new in _split(old, rng)], rng)
        tree = _Constants(rng).visit(tree)
    lines = []
    for line in ast.unparse(ast.fix_missing_locations(tree)).split("\n"):
        if rng.random() < 0.2:
            lines += ["", " " * (len(line) - len(line.lstrip())) + f"# {rng.choice(_REMARKS)}"]
        lines.append(line)
    return "\n".join(lines) + "\n"


def _rename(tree, keep, rng):
    nodes = list(ast.walk(tree))
    methods = {inner for n in nodes if isinstance(n, ast.ClassDef) for inner in n.body}
    definitions = {n for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)} - methods
    functions = {definition.name for definition in definitions}
    bound = functions | {n.arg for n in nodes if isinstance(n, ast.arg)}
    bound |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    bound -= {n.asname or n.name for n in nodes if isinstance(n, ast.alias)} | set(keep)
    new = {name: f"v{rng.randrange(10**6)}" for name in sorted(bound)}
    for node in nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in functions:
            for keyword in node.keywords:
                keyword.arg = new.get(keyword.arg, keyword.arg)
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = new.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = new.get(node.arg, node.arg)
        elif node in definitions:
            node.name = new.get(node.name, node.name)


def _split(statement, rng):
    """Return the statement, perhaps after a new one that holds a part of it in a temporary."""
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Return) or rng.random() < 0.4:
        return [statement]
    name, value = f"t{rng.randrange(10**6)}", statement.value
    if isinstance(value, ast.BinOp):
        side = rng.choice(("left", "right"))
        part = getattr(value, side)
        setattr(value, side, ast.Name(name, ast.Load()))
    elif isinstance(value, ast.Call) and value.args and not isinstance(value.args[0], ast.Starred):
        part, value.args[0] = value.args[0], ast.Name(name, ast.Load())
    elif value is not None:
        part, statement.value = value, ast.Name(name, ast.Load())
    else:
        return [statement]
    return [ast.Assign([ast.Name(name, ast.Store())], part), statement]


def _moved(body, rng):
    """Swap neighbouring assignments of which neither uses or sets what the other sets."""
    for index in [*range(len(body) - 1)] * 2:
        pair = body[index : index + 2]
        if all(isinstance(s, ast.Assign) for s in pair) and rng.random() < 0.6:
            sets = [set().union(*map(_names, s.targets)) for s in pair]
            if not sets[0] & _names(pair[1]) and not sets[1] & _names(pair[0]):
                body[index : index + 2] = reversed(pair)
    return body


def _names(node):
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


class _Constants(ast.NodeTransformer):
    def __init__(self, rng):
        self._rng = rng

    def visit_Constant(self, node):
        if type(node.value) not in (int, float) or self._rng.random() < 0.5:
            return node
        if isinstance(node.value, float):
            return ast.Constant(node.value * (1 + 1e-15))
        return ast.BinOp(ast.Constant(node.value + 1), ast.Sub(), ast.Constant(1))
