"""Proposes edits to whole statements: their kind, their place, and whether they are there."""

import ast
from collections.abc import Iterator

from ..source.statement import FUNCTIONS
from .arithmetic_edits import CONFUSED_SIGNS, SIGNS
from .draft import Draft, Edit, only_talks

_LOOPS = (ast.For, ast.While)
_INDENT = "    "
_ASSIGNMENT = "check how this assigns or updates its variable"
_PLACE = "this statement is in the wrong place: check its indentation and its order"
_MISSING = "a statement is missing just after this one"
_MISSING_BEFORE = "a statement is missing just before this one"


def kinds(draft: Draft, statement: ast.stmt) -> Iterator[Edit]:
    """Try the statement as another kind of assignment, or with another keyword."""
    source, atom = draft.source, draft.atom
    texts, slip = [], _ASSIGNMENT
    match statement:
        case ast.Assign([target], value):
            texts = [f"{source(target)} {sign}= {source(value)}" for sign in "+-*"]
            if isinstance(value, ast.UnaryOp):
                texts.append(f"{source(target)} -= {source(value.operand)}")
            if isinstance(value, ast.Call):
                texts.append(source(value))
            if isinstance(value, ast.Name | ast.Subscript):
                texts.append(f"{source(value)} = {source(target)}")
            listed = target.value if isinstance(target, ast.Subscript) else target
            texts.append(f"{atom(listed)}.append({source(value)})")
        case ast.Assign([_, _, *_] as targets, value):
            texts = ["; ".join(f"{source(target)} = {source(value)}" for target in targets)]
            slip = "these names share one object"
        case ast.AugAssign(target, op, value) if type(op) in SIGNS:
            own = SIGNS[type(op)]
            signs = ["", *dict.fromkeys([*CONFUSED_SIGNS[own].split(), "+", "*"])]
            texts = [f"{source(target)} {sign}= {source(value)}" for sign in signs if sign != own]
            texts.append(f"{source(target)} = {source(target)} {own} {atom(value)}")
            texts.append(f"{source(target)}.append({source(value)})")
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            texts = [f"{source(left)} = {source(right)}"]
        case ast.Expr(value) if not only_talks(statement):
            names = [node.id for node in ast.walk(value) if isinstance(node, ast.Name)]
            texts = [f"{name} = {source(value)}" for name in dict.fromkeys(names)]
            texts.append(f"return {source(value)}")
            slip = "the value of this line is not kept"
        case ast.Expr(ast.Call(args=[*_, shown])):
            texts, slip = [f"return {source(shown)}"], "the value of this line is not kept"
        case ast.Break() | ast.Continue() | ast.Pass() | ast.Return():
            texts, slip = ["break", "continue"], "another keyword belongs here"
        case ast.If(test) | ast.While(test):
            start = draft.span(statement)[0]
            word = draft.text[start:].partition(" ")[0]
            for other in {"if": ("elif", "while"), "elif": ("if",), "while": ("if",)}[word]:
                span = start, start + len(word)
                yield Edit(draft, span, other, "another keyword belongs here", statement)
            negated = f"not ({source(test)})"
            yield Edit(draft, draft.span(test), negated, "check this condition", test)
    for text in texts:
        yield Edit(draft, draft.span(statement), text, slip, statement)


def removals(draft: Draft, statement: ast.stmt) -> Iterator[Edit]:
    """Try the function without the statement, or without the condition that guards a block."""
    is_elif = draft.source(statement).startswith("elif")
    if not (isinstance(statement, FUNCTIONS) or only_talks(statement) or is_elif):
        blank = "pass" + "\n" * (_last_line(statement) - statement.lineno)
        yield Edit(draft, draft.span(statement), blank, "this statement does not belong", statement)
    if isinstance(statement, ast.If | ast.While):
        test = statement.test
        yield Edit(draft, draft.span(test), "True", "check this condition", test)


def moves(draft: Draft, parent: ast.stmt) -> Iterator[Edit]:
    """Try the statements of a block one level in or out, and past their neighbours."""
    for block in _blocks(parent):
        for index, statement in enumerate(block):
            following = block[index + 1 :]
            if isinstance(statement, FUNCTIONS) or only_talks(statement):
                continue
            for later in following[:2]:
                yield _moved(draft, statement, statement, _last_line(later), 0)
            if index >= 2:
                yield _moved(draft, statement, statement, block[index - 2].lineno - 1, 0)
            for later in following:
                if isinstance(later, _LOOPS):
                    yield _moved(draft, statement, statement, later.lineno, 1)
                    yield _moved(draft, statement, statement, _last_line(later), 1)
            if index and _blocks(block[index - 1]):
                for last in (statement, *following[:2]):
                    yield _moved(draft, statement, last, statement.lineno - 1, 1)
                yield _moved(draft, statement, statement, statement.lineno - 1, 2)
            if not isinstance(parent, FUNCTIONS) and len(block) > 1:
                yield from _moves_out(draft, parent, statement, block)
    for block in _blocks(parent)[1:]:
        # The `else` of a loop that was meant for an `if`, or the other way round.
        top, bottom = block[0].lineno - 1, _last_line(block[-1])
        if draft.lines[top - 1].strip() == "else:":
            for levels in (1, -1):
                text = "\n".join(_shifted(draft.lines[top - 1 : bottom], levels))
                yield Edit(draft, draft.line_span(top, bottom), text, _PLACE, block[0])


def _moves_out(
    draft: Draft, parent: ast.stmt, statement: ast.stmt, block: list[ast.stmt]
) -> Iterator[Edit]:
    yield _moved(draft, statement, statement, parent.lineno - 1, -1)
    yield _moved(draft, statement, statement, _last_line(parent), -1)
    if statement is not block[0]:
        yield _moved(draft, statement, block[-1], _last_line(parent), -1)
    if statement is block[-1]:
        yield _moved(draft, statement, statement, _last_line(parent), -2)


def _moved(draft: Draft, first: ast.stmt, last: ast.stmt, after: int, levels: int) -> Edit:
    """Return the edit that puts a run of statements after another line, at another depth."""
    top, bottom, lines = first.lineno, _last_line(last), draft.lines
    run = _shifted(lines[top - 1 : bottom], levels)
    if after < top:
        span, new = draft.line_span(after + 1, bottom), [*run, *lines[after : top - 1]]
    else:
        span, new = draft.line_span(top, max(after, bottom)), [*lines[bottom:after], *run]
    return Edit(draft, span, "\n".join(new), _PLACE, first)


def _shifted(lines: list[str], levels: int) -> list[str]:
    if levels < 0:
        return [line.removeprefix(_INDENT * -levels) for line in lines]
    return [_INDENT * levels + line for line in lines]


def missing_starts(draft: Draft, statement: ast.stmt) -> Iterator[Edit]:
    """Try a total or a list started anew before a loop, and a return at a function's end."""
    if isinstance(statement, _LOOPS):
        for name in _updated_in(statement):
            earlier = [
                draft.source(other)
                for other, _ in draft.statements
                if isinstance(other, ast.Assign) and draft.source(other.targets[0]) == name
            ]
            for start in dict.fromkeys([f"{name} = 0", f"{name} = []", *earlier[:1]]):
                yield _inserted(draft, statement, start, before=True)
    if isinstance(statement, FUNCTIONS) and not isinstance(statement.body[-1], ast.Return):
        last = statement.body[-1]
        names = next(known for other, known in draft.statements if other is last)
        pairs = [f"{one}, {other}" for one in names[-6:] for other in names[-6:] if one != other]
        for returned in ("0", *names, *pairs):
            yield _inserted(draft, last, f"return {returned}", before=False)


def missing_updates(
    draft: Draft, statement: ast.stmt, alike: dict[str, list[str]]
) -> Iterator[Edit]:
    """Try a bias cleared, or an update of a variable that a loop leaves as it is."""
    match statement:
        case ast.Assign([ast.Name(name)], ast.Call() | ast.BinOp()):
            for text in (f"{name}[0] = 0", f"{name}[0, 0] = 0"):
                yield _inserted(draft, statement, text, before=False)
    if not isinstance(statement, _LOOPS):
        return
    updated = _updated_in(statement)
    assigned = _updated_in(draft.tree)
    stale = [name for name in assigned if name not in updated and name in alike]
    for block in (node for node in ast.walk(statement) if isinstance(node, (*_LOOPS, ast.If))):
        updates = ["break"] if isinstance(block, ast.If) else []
        for name in stale:
            others = [other for other in alike[name] if other in updated]
            updates += [f"{name} += 1", *(f"{name} = {other}" for other in others)]
            updates += [f"{name} += {other}" for other in others]
        for update in updates:
            yield _inserted(draft, block.body[-1], update, before=False)


def _inserted(draft: Draft, beside: ast.stmt, text: str, before: bool) -> Edit:
    indent = " " * beside.col_offset
    start, end = draft.span(beside)
    if before:
        return Edit(draft, (start, start), f"{text}\n{indent}", _MISSING_BEFORE, beside)
    last = [s for s, _ in draft.statements if s.lineno == _last_line(beside)][0]
    return Edit(draft, (end, end), f"\n{indent}{text}", _MISSING, last)


def _updated_in(loop: ast.stmt) -> list[str]:
    names = []
    for node in ast.walk(loop):
        match node:
            case ast.AugAssign(ast.Name(name) | ast.Subscript(ast.Name(name))):
                names.append(name)
            case ast.Assign([ast.Name(name)]) | ast.Attribute(ast.Name(name), "append" | "extend"):
                names.append(name)
    return list(dict.fromkeys(names))


def _blocks(statement: ast.stmt) -> list[list[ast.stmt]]:
    if not isinstance(statement, (*FUNCTIONS, *_LOOPS, ast.If, ast.With)):
        return []
    return [block for block in (statement.body, getattr(statement, "orelse", [])) if block]


def _last_line(statement: ast.stmt) -> int:
    return statement.end_lineno or statement.lineno
