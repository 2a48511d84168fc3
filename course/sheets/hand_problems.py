"""Writes what a sheet and its key say about an item that staff mark by hand."""

from ridgemark.graders.report import points

from ..assignment.hand_items import ListedHandItem
from ..handout.answer_places import directions, script_starter
from .markup import one_line
from .problems import Problem


def hand_problem(listed: ListedHandItem) -> Problem:
    """Return the problem for a written or plot item. Only the key shows its rubric."""
    item = listed.item
    rubric = [
        f"- {line.text}" + ("" if line.points is None else f" ({line.points:+g})")
        for line in listed.rubric
    ]
    return Problem(
        id=item.id,
        title=one_line(listed.title),
        points=points(item.points),
        text=f"{listed.text}\n\n{directions(item)}",
        answer="\n".join(["This is marked by hand.\n", *rubric]),
        starter=script_starter(item),
    )


def key_source(listed: ListedHandItem) -> str:
    """Return the line that answers the item in the key's script, so that the key passes."""
    return f'{listed.item.id} = "This is marked by hand: see key.pdf."'
