"""Turns a mend into the lines of the student's own file that it points at."""

import ast
import re
from collections.abc import Collection

from ..calling.caller import Caller
from ..report import FaultLine, printable
from ..scoring.scorer import Verdict
from ..source.statement import Statement
from .draft import Edit
from .search import Mend, find_mends

_LEAST_OPERATIONS = 2
_OPERATIONS = (ast.BinOp, ast.Call, ast.Compare, ast.AugAssign, ast.UnaryOp)


def locate(
    verdict: Verdict, right_helpers: Collection[str]
) -> tuple[tuple[FaultLine, ...], Caller | None]:
    """Return the lines at fault and, for a near miss, a way to call the code with its edit."""
    attempt = verdict.attempt
    has_slept = attempt.failure and attempt.failure.kind == "idle"
    if attempt.unwritten or verdict.waits_for or has_slept:
        return (), None
    mends = find_mends(attempt, right_helpers)
    runner = attempt.caller.runner
    reach = runner.graph.reach(attempt.caller.function)
    if reach.may_change_interpreter or not all(s.is_inert for s in reach.statements):
        runner.close()  # A wrong edit may have changed what the file's top level made.
    imports = [s for s in runner.graph.submission.main.statements if s.is_import]
    lines = [
        _fault_line(edit._replace(node=node), number, imports)
        for number, mend in enumerate(mends)
        for edit in mend.edits
        for node in filter(None, (edit.node, edit.again))
    ]
    if mends and _is_near_miss(mends[0]):
        return tuple(lines), attempt.caller._replace(patches=mends[0].patches)
    return tuple(lines), None


def _is_near_miss(mend: Mend) -> bool:
    """Return whether this is a single edit of real work, rather than one that fills in a stub."""
    draft = mend.edits[0].draft
    operations = sum(isinstance(node, _OPERATIONS) for node in ast.walk(draft.tree))
    is_work = operations >= _LEAST_OPERATIONS or not draft.statement.is_definition
    return len(mend.edits) == 1 and not mend.edits[0].again and is_work


def _fault_line(edit: Edit, number: int, imports: list[Statement]) -> FaultLine:
    origin, node = edit.draft.statement.origin, _original(edit)
    # A name that is not imported is the fault of the line that imports its library otherwise.
    added = re.match(r"(?:from|import) (\w+)", edit.text) if edit.span == (0, 0) else None
    for statement in imports:
        if added and statement.node and added[1] in statement.words:
            origin, node = statement.origin, statement.node
    text = origin.lines[node.lineno - 1] if node.lineno <= len(origin.lines) else ""
    indent, code = len(text) - len(text.lstrip()), text.strip()
    # The parser counts bytes, and a mark must end with its line.
    start = len(text.encode()[: node.col_offset].decode(errors="ignore"))
    end = len(text.encode()[: node.end_col_offset].decode(errors="ignore"))
    if node.end_lineno != node.lineno:
        end = indent + len(code)
    start, end = max(0, start - indent), min(len(code), end - indent)
    return FaultLine(
        file=origin.file,
        cell=origin.cell,
        line=node.lineno,
        code=printable(code.replace("\t", " "), 300),
        hint=f"{edit.slip[0].upper()}{edit.slip[1:]}.",
        marked=(start, end) if start < end <= 300 else (0, min(len(code), 300)),
        mend=number,
        edit=printable(_described(edit), 600),
    )


def _original(edit: Edit) -> ast.expr | ast.stmt:
    """Return the node of the student's file that the edit's node was made from."""
    draft, node = edit.draft, edit.node
    rewritten = [statement for statement, _ in draft.statements if statement.lineno == node.lineno]
    original = draft.originals.get(node.lineno, draft.statement.node)
    assert original
    for statement in rewritten:
        for new, old in zip(ast.walk(statement), ast.walk(original)):
            if new is node and type(old) is type(new) and isinstance(old, ast.expr):
                return old
    return original


def _described(edit: Edit) -> str:
    """Return the lines that the edit leaves in the place of the old ones."""
    old = edit.draft.text.split("\n")
    new = ast.unparse(ast.parse(edit.edited)).strip().split("\n")
    start = next((i for i, pair in enumerate(zip(old, new)) if pair[0] != pair[1]), len(old))
    same_end = 0
    while same_end < min(len(old), len(new)) - start and old[~same_end] == new[~same_end]:
        same_end += 1
    lines = new[start : len(new) - same_end]
    indent = min(len(line) - len(line.lstrip()) for line in [*lines, *old[start : start + 1]])
    text = "\n".join(line[indent:] for line in lines)
    return text.replace("_np.", "np.")
