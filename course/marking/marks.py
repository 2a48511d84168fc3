"""Defines a mark and a rubric, and works out the score and the comments that a mark gives."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ridgemark.graders.report import Location, points

from ..handout.work_cells import Part
from .answers import Answer, Item


class RubricItem(NamedTuple):
    """A reusable reason for points. The student reads its text."""

    text: str
    points: float


Rubric = Mapping[str, RubricItem]


class Remark(NamedTuple):
    """A marker's comment, on a line or on the whole answer."""

    text: str
    place: Location | None = None


class Decision(NamedTuple):
    """What a marker decided. A typed `score` counts in place of the chosen rubric items' points."""

    chosen: tuple[str, ...] = ()
    score: float | None = None
    remarks: tuple[Remark, ...] = ()

    @property
    def gives_points(self) -> bool:
        """Whether it settles a score, and is not only a comment."""
        return self.score is not None or bool(self.chosen)


class Mark(NamedTuple):
    """A decision on one student's answer, as that answer was at the time.

    is_exception: it was made for this student alone, so a decision on their group passes it by.
    """

    decision: Decision
    answer: Answer
    marker: str
    at: str
    is_exception: bool = False

    def doubt(self, answer: Answer, rubric: Rubric) -> str:
        """Return why the mark does not count until somebody confirms it, or "" if it counts."""
        if answer.digest != self.answer.digest:
            return "the answer has changed since it was marked"
        if not all(key in rubric for key in self.decision.chosen):
            return "its mark uses a rubric item that is gone"
        return ""

    def score(self, item: Item, rubric: Rubric, automatic: float | None) -> float | None:
        """Return the points that the mark gives, or None if it is only a comment."""
        typed, before = self.decision.score, self.answer.automatic
        if typed is not None:
            # A regrade that finds the code better than the marker was told must still help.
            has_risen = automatic is not None and before is not None and automatic > before
            return min(item.points, max(typed, automatic or 0) if has_risen else typed)
        chosen = [rubric[key].points for key in self.decision.chosen if key in rubric]
        if not chosen:
            return None
        only_deducts = max(chosen) < 0
        start = automatic if automatic is not None else item.points if only_deducts else 0
        return points(min(item.points, max(0, start + sum(chosen))))

    def comments(self, rubric: Rubric) -> list[Remark]:
        """Return all that the student reads: the chosen rubric items, and then the remarks."""
        chosen = [line for key, line in rubric.items() if key in self.decision.chosen]
        return [*(Remark(line.text) for line in chosen), *self.decision.remarks]


def first_rubric(item: Item) -> dict[str, RubricItem]:
    """Return an item's rubric before any marker has changed it. Each line's key is its text."""
    lines = [RubricItem(text, worth) for text, worth in item.rubric if worth is not None]
    half = points(item.points / 2)
    if item.kind == "code":
        lines = [
            RubricItem("The automatic score stands.", 0),
            RubricItem("The method is right, with a small slip.", half),
        ]
    elif not lines:
        lines = [
            RubricItem("This is right.", item.points),
            RubricItem("This is partly right.", half),
            RubricItem("This is not right.", 0),
        ]
    return {line.text: line for line in lines}


def found_again(place: Location, parts: Sequence[Part]) -> Location | None:
    """Return the nearest line of this code that reads as the one at `place` did, if any does."""
    same = (line for line in code_lines(parts) if line.code == place.code)
    return min(
        same,
        key=lambda at: (at.file != place.file, at.cell != place.cell, abs(at.line - place.line)),
        default=None,
    )


def code_lines(parts: Sequence[Part]) -> Iterator[Location]:
    """Yield each line of code in these parts."""
    for part in parts:
        if part.kind == "code":
            for number, text in enumerate(part.content.split("\n"), part.line):
                yield Location(part.file, number, part.cell, text.strip())
