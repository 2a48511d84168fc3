"""Arranges what one student is told, for their page and for the copy of their file."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ridgemark.graders.report import Location, Result, Status
from ridgemark.graders.source.names import in_file

from ..assignment.assignment import Assignment
from ..output.plain_text import feedback, main_place, note_lines
from ..returning.annotate import Note
from ..similarity.fingerprint import Block
from ..tables.spreadsheet import number
from .jobs import HandinResult
from .rows import Comment, GradeRow


class Item(NamedTuple):
    """One problem as its student sees it.

    heading: as on the sheet. score: the final one, or None while it waits for its mark.
    why_changed: a sentence if the score is not the grader's. comments: the markers'.
    code: the student's functions that the feedback points into.
    """

    heading: str
    result: Result
    score: float | None
    why_changed: str
    comments: Sequence[Comment]
    code: Sequence[Block]

    @property
    def passed(self) -> bool:
        """Whether it has all its points, whoever gave them."""
        if self.score is None or self.score == self.result.score:
            return self.result.status == "passed"
        return self.score >= self.result.max_score

    @property
    def blamed(self) -> list[tuple[str, int, int | None]]:
        """The file, line and cell of each proven fault, or else of the crash."""
        places = [fault.location for fault in self.result.fault_lines] or self.result.traceback[-1:]
        return [place[:3] for place in places]

    def shows(self, comment: Comment) -> bool:
        """Return whether the line of a marker's comment is in the code that is shown."""
        place = _place(comment)
        blocks = (block for block in self.code if block.holds(place))
        return any(place.line - block.first <= block.code.count("\n") for block in blocks)

    def title_line(self) -> str:
        """Return the heading with the score."""
        score = "not yet marked" if self.score is None else number(self.score, 2)
        return f"{self.heading}: {score}/{number(self.result.max_score)}"


def items_of(assignment: Assignment, row: GradeRow, marked: HandinResult | None) -> list[Item]:
    """Return a student's problems in the order of their sheet, or none if nothing was graded."""
    if marked is None or marked.refusal:
        return []
    report = marked.report
    if any(line.edit for result in report.exercises for line in result.fault_lines):
        report = report.with_hints(assignment.rules.hints)
    results, scores = dict(zip(marked.ids, report.exercises)), {m.id: m.score for m in row.marks}
    titles = {id: assignment.load(id).title for id in results}
    titles |= {listed.item.id: listed.title for listed in assignment.hand_items}
    for id, _, most, score, answered in row.by_hand:
        status: Status = "passed" if score == most else "failed"
        results[id] = Result(id, status, score or 0, most, "" if answered else "Not answered.")
    items = []
    for position, id in enumerate(sorted(results, key=assignment.story.order.index), 1):
        result = results[id]
        if result.status == "timeout":  # The line at which it was stopped is a matter of chance.
            result = result._replace(traceback=(), location=_definition(result, marked))
        comments = [comment for comment in row.comments if comment.exercise == id]
        # A preset's course has its own sheet, with numbers that we do not know.
        heading = f"Problem {position}. {titles[id]}" if assignment.path else titles[id]
        code = _code(result, comments, marked)
        items.append(Item(heading, result, scores.get(id), row.why_changed(id), comments, code))
    return items


def _code(result: Result, comments: Sequence[Comment], marked: HandinResult) -> list[Block]:
    """Return the functions that hold a fault or a comment, and the answer itself if it is wrong."""
    places = [*(fault.location for fault in result.fault_lines), *map(_place, comments)]
    if result.status not in ("passed", "missing"):
        places += filter(None, [result.location, _definition(result, marked)])
    blocks = (block for place in places for block in marked.code.blocks if block.holds(place))
    return list(dict.fromkeys(blocks))


def _place(comment: Comment) -> Location:
    return Location(comment.file, comment.line or 0, comment.cell)


def _definition(result: Result, marked: HandinResult) -> Location | None:
    name = in_file(result.id).rpartition(".")[2]
    blocks = [block for block in marked.code.blocks if block.name == name]
    # Several files or classes may have a function of this name.
    blocks.sort(key=lambda block: bool(result.location and block.holds(result.location)))
    return Location(blocks[-1].file, blocks[-1].first, blocks[-1].cell) if blocks else None


def summary_text(title: str, row: GradeRow, marked: HandinResult, items: Sequence[Item]) -> str:
    """Return what stands at the top of a returned file: the score, and a line for each problem."""
    lines = [f"{title}: {number(row.score, 2)}/{number(row.max_score)}", *row.public_notes()]
    if row.override.comment:
        lines.append(row.override.comment)
    if items:
        lines += [*note_lines(marked.report), "", *(item.title_line() for item in items)]
    return "\n".join(lines)


def placed_notes(items: Sequence[Item]) -> Iterator[tuple[str, Note]]:
    """Yield all the feedback as notes, each behind the name of its file, or "" if it has none."""
    for item in items:
        lines = [feedback(item.result), item.why_changed]
        lines += [f"Marker: {comment.text}" for comment in item.comments if not comment.line]
        if text := "\n".join(filter(None, lines)):
            place = main_place(item.result) or Location("", 0)
            yield place.file, Note(place.cell, place.line, f"{item.title_line()}\n{text}")
        for comment in item.comments:
            if comment.line:
                yield comment.file, Note(comment.cell, comment.line, f"Marker: {comment.text}")
