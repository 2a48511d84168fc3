"""Makes the fingerprint of one submission: a small value from which pairs are compared.

It covers the answers and whatever they use, in any file. The rest is mostly the course's own
plots and checks, which everybody has, and is where a copy can be padded at no cost.
"""

import ast
import base64
import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ridgemark.graders.report import Location
from ridgemark.graders.source.answers import is_written
from ridgemark.graders.source.names import in_file
from ridgemark.graders.source.salvage import script_pieces
from ridgemark.graders.source.statement import Origin, Statement

from .structure import CONSTANT, OWN, OWN_MODULE, Value, Walk, imported, members_of

# A sigmoid has eight features. Honest students do hand in the same file if it holds so little.
_LEAST_WORK = 12
# Real answers have some hundreds. These bound what is stored and compared for any one student.
_MOST_FEATURES, _MOST_BLOCKS, _MOST_CHARACTERS = 20_000, 500, 50_000
_RECORD = np.dtype([("feature", "<u4"), ("line", "<u2")])


class Block(NamedTuple):
    """One method or top-level statement, which is usually a function.

    first, last: its lines in the file or cell. packed: its features and their lines, as text.
    code: its text, to show. Past a limit for the whole submission, it is cut short.
    """

    name: str
    file: str
    cell: int | None
    first: int
    last: int
    packed: str
    code: str

    def __str__(self) -> str:
        cell = "" if self.cell is None else f", cell {self.cell}"
        return f"{self.file}{cell}, lines {self.first}-{self.last}"

    def holds(self, place: Location) -> bool:
        """Return whether that line is one of the block's."""
        is_here = (place.file, place.cell) == (self.file, self.cell)
        return is_here and self.first <= place.line <= self.last

    def records(self) -> NDArray[Any]:
        """Return each "feature" with its "line", which counts from 0 at the block's first."""
        return np.frombuffer(base64.b64decode(self.packed), _RECORD)


class Fingerprint(NamedTuple):
    """What is compared of one submission. It can be stored as JSON.

    digest: a hash of the code of the files that hold the answers, or "" if they hold no real work.
    """

    digest: str = ""
    blocks: Sequence[Block] = ()

    def features(self) -> frozenset[int]:
        """Return the features of all the blocks."""
        return frozenset().union(*(block.records()["feature"].tolist() for block in self.blocks))


def fingerprint(
    statements: Sequence[Statement],
    answers: Collection[str],
    given: Iterable[str] = (),
    earned: bool = True,
) -> Fingerprint:
    """Return the fingerprint of the top-level statements of all of one student's files.

    `answers` are the graded names, as a `Spec` has them. `given` is the text of each script that
    the course handed out, such as helper modules; what they hold is left out. `earned` is whether
    the work earned any points, which no starter does.
    """
    code = _Code(statements)
    # A method is found by its own name, as the class that is graded may inherit it.
    names = {in_file(name).rpartition(".")[2] for name in answers}
    graded = [part for part, own in code.parts.items() if own & names and not part.is_import]
    written = list(filter(is_written, graded))
    if not earned and _may_be_starter(graded, written):
        written = []
    handed_out = frozenset().union(*map(_features_of_script, given))
    # An answer without features still has a block, as feedback shows its code.
    features: dict[Statement, list[tuple[int, int]]] = {statement: [] for statement in graded}
    for statement, walk in code.walks(written):
        if own := [record for record in walk.features if record[0] not in handed_out]:
            features[statement] = own
    blocks, size, room = [], 0, _MOST_CHARACTERS
    for statement, own in islice(features.items(), _MOST_BLOCKS):
        kept = own[: _MOST_FEATURES - size]
        blocks.append(_block(statement, kept, room))
        size, room = size + len(kept), room - len(blocks[-1].code)
    # Code that does not parse has no features, so its size is not known.
    is_real = size >= _LEAST_WORK or any(statement.node is None for statement in written)
    return Fingerprint(_digest(statements, written) if is_real else "", tuple(blocks))


def script_statements(text: str, file: str = "") -> list[Statement]:
    """Return the top-level statements of a script, including those that do not parse."""
    origin = Origin(file, None, text.split("\n"))
    return [
        Statement(origin, piece.lineno, piece)
        if isinstance(piece, ast.stmt)
        else Statement(origin, piece.line, None, piece.problem, piece.defines)
        for piece in script_pieces(text)
    ]


def _may_be_starter(graded: Sequence[Statement], written: Sequence[Statement]) -> bool:
    """Return whether this looks like another course's starter, whose text we do not have.

    Such a starter sets up loops and results. Either it has no formula, or some of its functions
    only prepare a result and return it.
    """
    if any(not statement.is_placeholder for statement in set(graded) - set(written)):
        return True
    nodes = (node for statement in written if statement.node for node in ast.walk(statement.node))
    return sum(isinstance(node, ast.BinOp | ast.AugAssign) for node in nodes) < 2


@lru_cache(maxsize=16)
def _features_of_script(text: str) -> frozenset[int]:
    code = _Code(script_statements(text))
    walks = code.walks(list(code.parts))
    return frozenset(feature for _, walk in walks for feature, _ in walk.features)


class _Code:
    """All of one student's code. `parts` are its statements, each with the names that lead to it.

    A class is taken method by method, since a course often supplies some of them.
    """

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._outer, self._members = _outer_values(statements), set[str]()
        self.parts: dict[Statement, set[str]] = {}
        for statement in statements:
            if not isinstance(statement.node, ast.ClassDef):
                self.parts[statement] = statement.binds
                continue
            self._members |= members_of(statement.node)
            for node in statement.node.body:
                member = Statement(statement.origin, node.lineno, node)
                self.parts[member] = statement.binds | member.binds

    def walks(self, roots: Sequence[Statement]) -> Iterator[tuple[Statement, Walk]]:
        """Yield the walk of each root, and of each part that defines something that they use."""
        binders = defaultdict(list)
        for part, names in self.parts.items():
            for name in names:
                binders[name].append(part)
        pending, seen = list(roots), set(roots)
        for part in pending:
            if part.node is None:
                continue
            try:
                walk = Walk(part.node, self._outer, self._members)
            except RecursionError:  # An expression with hundreds of terms is data, not an answer.
                continue
            yield part, walk
            for name in sorted(walk.reads):
                fresh = [binder for binder in binders.pop(name, ()) if binder not in seen]
                seen.update(fresh)
                pending += fresh


def _outer_values(statements: Sequence[Statement]) -> dict[str, Value]:
    """Return what each top-level name stands for. A name that the student chose says nothing."""
    files = {statement.origin.file for statement in statements}
    own = {PurePosixPath(file).stem: OWN_MODULE for file in files}
    imports = []
    for statement in statements:
        match statement.node:
            case ast.Import() | ast.ImportFrom() as node:
                imports.append(node)
            case ast.Assign(value=ast.Constant()) | ast.AnnAssign(value=ast.Constant()):
                own.update(dict.fromkeys(statement.binds, CONSTANT))
            case _:
                own.update(dict.fromkeys(statement.binds, OWN))
    return {name: value for node in imports for name, value in imported(node, own).items()} | own


def _block(statement: Statement, features: Sequence[tuple[int, int]], room: int) -> Block:
    origin, first = statement.origin, statement.line
    last = getattr(statement.node, "end_lineno", None) or first
    records = {(feature & 0xFFFFFFFF, (line - first) & 0xFFFF) for feature, line in features}
    packed = base64.b64encode(np.array(sorted(records), _RECORD).tobytes()).decode()
    name = min(statement.binds, default="")[:100]
    code = "\n".join(origin.lines[first - 1 : last])[:room] if room else ""
    return Block(name, origin.file, origin.cell, first, last, packed, code)


def _digest(statements: Sequence[Statement], written: Sequence[Statement]) -> str:
    """Hash the code of the files that hold the answers, whatever those files are called."""
    cells: dict[str, dict[int | None, list[str]]] = {s.origin.file: {} for s in written}
    for origin in (statement.origin for statement in statements):
        if origin.file in cells:
            cells[origin.file][origin.cell] = origin.lines
    texts = sorted("\n".join(map("\n".join, file.values())) for file in cells.values())
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:32]
