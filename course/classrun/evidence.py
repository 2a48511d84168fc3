"""Collects what markers see of one hand-in: its answers, its code and the grader's verdicts."""

import hashlib
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

from ridgemark.graders.errors import UnusableSubmission
from ridgemark.graders.report import FaultLine, HandItem, Result
from ridgemark.graders.source.files import MB, Archive, is_clutter
from ridgemark.graders.source.statement import Statement
from ridgemark.graders.tasks.task import Spec

from ..handout.hand_answers import ANSWER_SUFFIXES, find_answers, read_work
from ..handout.work_cells import Part
from ..marking.answers import WHOLE_WORK, Answer, Evidence, Shown, State
from ..output.plain_text import feedback
from .readings import HandinReading
from .staging import Work

_LONGEST_TEXT = 100_000
_ROOM_FOR_AN_ANSWER = 30 * MB
_ROOM_FOR_ALL_FILES = 3 * MB
_MOST_PARTS = 500
_TOKEN = re.compile(r"\w+(?:\.\w+)*\(?|\S")

# An exercise, the reading that it was graded from, and its result with every proven edit.
GradedExercise = tuple[Spec, HandinReading, Result]


def gather_evidence(
    work: Work, items: Sequence[HandItem], graded: Iterable[GradedExercise], staging: Path
) -> Evidence:
    """Return the evidence on each item that is marked by hand, and on each graded exercise."""
    version, read = work.digest()[:16], read_work(dict(_unpacked(work, staging)))
    answers, shown = {}, {}
    for id, (state, parts) in find_answers(items, read).items():
        # A marker who marks a blank has found the answer elsewhere in the files.
        digest = _digest(part.content for part in parts) if parts else version
        answers[id] = Answer(state, digest, version, digest)
        shown[id] = Shown(_within(parts, _ROOM_FOR_AN_ANSWER), likeness="The same answer")
    for spec, reading, result in graded:
        answers[spec.id], shown[spec.id] = _exercise(spec, reading, result, version)
    cells = [cell for book in read.books.values() for cell in book]
    everything = [part for cell in cells for part in (cell.source, *cell.shown)] + [*read.loose]
    if not items:
        everything = [part for part in everything if part.kind == "code"]
    shown[WHOLE_WORK] = Shown(_within(everything, _ROOM_FOR_ALL_FILES))
    return Evidence(answers, shown)


def _unpacked(work: Work, staging: Path) -> Iterator[tuple[str, bytes]]:
    """Yield the student's files, and those in their zips, under the names that results use."""
    taken = set(work.files)
    for name, content in work.files.items():
        if not name.lower().endswith(".zip"):
            if not is_clutter(name):
                yield name, content
            continue
        with tempfile.TemporaryDirectory(dir=staging) as folder, suppress(UnusableSubmission):
            path = Path(folder, "work.zip")
            path.write_bytes(content)
            archive = Archive(path)
            for inner in archive.names():
                if inner.lower().endswith(ANSWER_SUFFIXES):
                    yield f"{name}/{inner}" if inner in taken else inner, archive.read(inner) or b""
                    taken.add(inner)


def _within(parts: Sequence[Part], room: int) -> tuple[Part, ...]:
    """Return as much of the parts as there is room for, and say so if that is not all."""
    kept, is_cut = [], len(parts) > _MOST_PARTS
    for part in parts[:_MOST_PARTS]:
        if part.kind not in ("image", "file") and len(part.content) > _LONGEST_TEXT:
            part, is_cut = part._replace(content=part.content[:_LONGEST_TEXT]), True
        if len(part.content) > room:
            is_cut = True
        else:
            kept.append(part)
            room -= len(part.content)
    if is_cut:
        kept.append(Part("output", "Not all of this fits here: open the submission.", ""))
    return tuple(kept)


def _exercise(
    spec: Spec, reading: HandinReading, result: Result, version: str
) -> tuple[Answer, Shown]:
    names = [part for name in spec.functions for part in (name, name.partition(".")[0])]
    statements = [*filter(None, map(reading.submission.definition, names))][:1]
    digest = _digest(_source(statement).content for statement in statements)
    modules = [file.main for file in (reading.submission, *reading.submission.neighbours)]
    for fault in result.fault_lines:  # The line may be in a helper.
        above = [
            statement
            for module in modules
            for statement in module.statements
            if statement.origin[:2] == (fault.file, fault.cell) and statement.line <= fault.line
        ]
        statements += above[-1:]
    state: State = "failed"
    if result.status == "passed":
        state, likeness, key = "passed", "The same code", digest
    elif result.status == "missing":
        state, likeness, key = "blank", "Not written", ""
    elif result.mistakes:
        likeness, key = "The same mistake", repr(sorted(each.id for each in result.mistakes))
    elif result.fault_lines:
        edits = [_edit(fault) for fault in result.fault_lines if fault.mend == 0]
        likeness, key = "Mended by the same edit", repr(edits or digest)
    else:
        likeness, key = "The same code", digest
    # A group has one automatic score, so that one decision means the same for all of it.
    group = _digest([state, key, repr(float(result.score))])
    parts = _within(list(dict.fromkeys(map(_source, statements))), _ROOM_FOR_AN_ANSWER)
    verdict = feedback(result._replace(fault_lines=(), location=None))
    return (
        Answer(state, digest, version, group, result.score),
        Shown(parts, verdict, result.fault_lines, likeness),
    )


def _source(statement: Statement) -> Part:
    origin, node = statement.origin, statement.node
    lines = origin.lines[statement.line - 1 : node.end_lineno if node else statement.line + 60]
    code = "\n".join(line.rstrip("\n") for line in lines)
    return Part("code", code, origin.file, origin.cell, statement.line)


def _edit(fault: FaultLine) -> list[object]:
    """Describe a proven edit by its kind and by what it changes, whatever variables are called."""
    old, new = _TOKEN.findall(fault.code), _TOKEN.findall(fault.edit)
    spans = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    changed = [[*old[a:b], "to", *new[c:d]] for kind, a, b, c, d in spans if kind != "equal"]
    nameless = [["x" if token.isidentifier() else token for token in span] for span in changed]
    return [fault.hint, nameless]


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256(ascii(list(texts)).encode()).hexdigest()[:16]
