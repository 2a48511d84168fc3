"""Puts the markers' scores and comments into the rows of a class run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import points

from ..assignment.assignment import Assignment
from ..assignment.student_assets import asset_path
from ..marking.answers import WHOLE_WORK, Answer, AnswerFile, Item
from ..marking.log import MarkLog
from ..marking.marks import Remark, found_again
from ..tables.table import read_text
from .rows import Comment, GradeRow, HandScore


def items_to_mark(assignment: Assignment) -> tuple[Item, ...]:
    """Return the written and plot items, and then the exercises."""
    by_hand = (
        Item(*listed.item, _statement(listed.text, assignment), listed.rubric)
        for listed in assignment.hand_items
    )
    return (*by_hand, *(Item(entry.name, "code", entry.points) for entry in assignment.entries))


def _statement(text: str, assignment: Assignment) -> str:
    """Return a statement, or the file that it names. A lost file must not stop the grading."""
    toml = assignment.sources[0]
    if text.lower().endswith((".md", ".markdown")):
        with suppress(UsageError, OSError):
            return read_text(asset_path(text, toml.parent, toml), 2**20)
    return text


class HandMarks:
    """The marks as they stood when a run began."""

    def __init__(self, items: Sequence[Item], log: MarkLog, file: AnswerFile) -> None:
        self._log, self._file = log, file
        self._items = [(item, log.rubric(item)) for item in items]

    def applied(
        self, row: GradeRow, answers: Mapping[str, Answer], maxima: Mapping[str, float]
    ) -> GradeRow:
        """Return the row of a student who handed something in, with their marks."""
        id = row.student.id
        automatic = {mark.id: mark.score for mark in row.marks}
        scores: dict[str, float] = {}
        waiting, flags, comments, by_hand = [], [], list[Comment](), []
        for item, rubric in self._items:
            if (answer := answers.get(item.id)) is None:
                continue
            mark, is_code = self._log.marks(item.id).get(id), item.kind == "code"
            score, waits = None, answer.state in ("answered", "unclear")
            if mark and (doubt := mark.doubt(answer, rubric)):
                flags.append(f"{item.id}: {doubt}.")
                waits = waits or (mark.decision.gives_points and answer.state != "passed")
            elif mark:
                score = mark.score(item, rubric, automatic.get(item.id))
                comments += self._comments(id, item, mark.comments(rubric))
                if mark.answer.work != answer.work:
                    flags.append(f"{item.id}: the submission has changed, but not this answer.")
            if score is not None:
                scores[item.id] = score
            elif waits:
                waiting.append(item.id)
            elif not is_code:
                scores[item.id] = 0
            if item.kind != "code":
                is_answered = answer.state != "blank" or score is not None
                by_hand.append(
                    HandScore(item.id, item.kind, points(item.points), None, is_answered)
                )
        row = row._replace(
            by_hand=tuple(by_hand),
            waiting=tuple(waiting),
            comments=tuple(comments),
            flags=(*row.flags, *flags),
        )
        return row.with_scores(scores, maxima, "Staff marked this by hand.")

    def _comments(self, student: str, item: Item, remarks: Sequence[Remark]) -> Iterator[Comment]:
        """Yield the comments, each at the line that its own line has since become."""
        is_placed = any(remark.place for remark in remarks)
        code = self._file.shown(student, WHOLE_WORK).parts if is_placed else ()
        for text, place in remarks:
            if found := place and found_again(place, code):
                yield Comment(item.id, text, found.file, found.cell, found.line)
            else:
                yield Comment(item.id, text)
