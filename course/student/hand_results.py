"""Tells a student whether each item that staff mark by hand is answered."""

import os
import posixpath
from collections.abc import Sequence

from ridgemark.graders.report import HandItem, Report, Result, printable
from ridgemark.graders.source.files import CODE_SUFFIXES, Folder
from ridgemark.graders.source.submission import Submission

from ..handout.hand_answers import ANSWER_SUFFIXES, Answer, find_answers, read_work


def hand_items_note(items: Sequence[HandItem]) -> str:
    """Return the sentence that tells a student which points a score leaves out."""
    ids, total = ", ".join(item.id for item in items), sum(item.points for item in items)
    worth = "1 point" if total == 1 else f"{total:g} points"
    return f"Staff mark {ids} by hand, for {worth} that this score leaves out."


def with_hand_items(report: Report, submission: Submission, items: Sequence[HandItem]) -> Report:
    """Add a result without points for each item, and a note that its points come later."""
    if not items:
        return report
    files = _files(submission, items)
    note = hand_items_note(items)
    if submission.main.file not in files:  # A running notebook gives only its code.
        note += " To check that your answers are found, save this notebook and run `grade` on it."
        return report._replace(notes=(*report.notes, note))
    answers = find_answers(items, read_work(files))
    results = [_result(item, answers[item.id], submission.is_notebook) for item in items]
    return report._replace(exercises=(*report.exercises, *results), notes=(*report.notes, note))


def _files(submission: Submission, items: Sequence[HandItem]) -> dict[str, bytes]:
    """Return all that was handed in, or one file with those beside it that belong to an item."""
    files, main = submission.files, submission.main.file
    if submission.neighbours or not isinstance(files, Folder):
        names = files.names()
    else:
        text = (files.read(main) or b"").decode(errors="replace")
        names = [
            name
            for name in os.listdir(files.root)
            if not name.lower().endswith(CODE_SUFFIXES)
            if name in text or any(item.id.lower() in name.lower() for item in items)
        ]
    wanted = [main, *(name for name in names if name.lower().endswith(ANSWER_SUFFIXES))]
    return {name: content for name in wanted if (content := files.read(name)) is not None}


def _result(item: HandItem, answer: Answer, is_notebook: bool) -> Result:
    worth = "1 point comes" if item.points == 1 else f"{item.points:g} points come"
    if answer.state == "answered":
        files = dict.fromkeys(posixpath.basename(part.file) for part in answer.parts)
        where = printable(", ".join(files), 200)
        return Result(item.id, "passed", 0, 0, f"Answered in {where}. Its {worth} later.")
    if item.kind == "plot" and is_notebook:
        advice = "Draw it in the cell below its statement, run that, and save the notebook."
    elif item.kind == "plot":
        advice = f"Save it beside your script as {item.id}.png, and hand that in too."
    elif is_notebook:
        advice = "Write it in a text cell below its statement, and save the notebook."
    else:
        advice = f'Write it as a string: {item.id} = "...".'
    return Result(item.id, "missing", 0, 0, f"Not answered. {advice} Its {worth} later.")
