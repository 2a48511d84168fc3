"""Defines the record of a grading run, from which every output is made."""

from typing import Any, Literal, NamedTuple

FORMAT = 1
Status = Literal["passed", "failed", "error", "timeout", "missing"]


def printable(text: str, limit: int = 2000) -> str:
    """Return a student's text cut to size, with control characters spelt out, not obeyed."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text[:limit])
    return f"{shown}…" if len(text) > limit else shown


class Finding(NamedTuple):
    """A named mistake."""

    id: str
    message: str


class Check(NamedTuple):
    """One returned value's share of an exercise's points, and whether it is right on all cases."""

    name: str
    passed: bool
    max_score: float


class Location(NamedTuple):
    """A line of the student's code. Cells count from 1, over all of a notebook's cells."""

    file: str
    line: int
    cell: int | None = None
    code: str = ""

    def __str__(self) -> str:
        if self.cell is None:
            return f"{self.file}:{self.line}"
        return f"{self.file}, cell {self.cell}, line {self.line}"


class FaultLine(NamedTuple):
    """A line on which an edit is proven to make every case pass.

    hint: the kind of slip.
    marked: where the part to change starts and ends in `code`.
    mend: lines with the same number must all change. Each number is enough by itself.
    edit: the changed code, for those who may see it.
    """

    file: str
    cell: int | None
    line: int
    code: str
    hint: str
    marked: tuple[int, int] = (0, 0)
    mend: int = 0
    edit: str = ""

    @property
    def location(self) -> Location:
        """The line's place."""
        return Location(self.file, self.line, self.cell, self.code)


class Difference(NamedTuple):
    """One returned value beside the right one."""

    name: str
    yours: str
    expected: str


class Example(NamedTuple):
    """A failing input, as a call that can be pasted."""

    call: str
    differences: tuple[Difference, ...] = ()


class Result(NamedTuple):
    """The verdict on one exercise. `message` is complete: it includes each mistake's sentence."""

    id: str
    status: Status
    score: float
    max_score: float
    message: str = ""
    mistakes: tuple[Finding, ...] = ()
    checks: tuple[Check, ...] = ()
    location: Location | None = None
    example: Example | None = None
    traceback: tuple[Location, ...] = ()
    notes: tuple[str, ...] = ()
    printed: str = ""
    cases: int = 0
    waits_for: tuple[str, ...] = ()
    fault_lines: tuple[FaultLine, ...] = ()
    answers: tuple[float | str | None, ...] = ()


class HandItem(NamedTuple):
    """An item that staff mark by hand. A report says only whether it is answered."""

    id: str
    kind: Literal["written", "plot"]
    points: float


class Report(NamedTuple):
    """The verdict on one submission."""

    file: str
    exercises: tuple[Result, ...]
    notes: tuple[str, ...] = ()
    isolation: tuple[str, ...] = ()
    title: str = ""
    skipped: tuple[str, ...] = ()
    practice: bool = False

    @property
    def score(self) -> float:
        """The points earned on all exercises."""
        return points(sum(result.score for result in self.exercises))

    @property
    def max_score(self) -> float:
        """The points that all exercises are worth."""
        return points(sum(result.max_score for result in self.exercises))

    @property
    def share(self) -> float:
        """The score as a fraction of the maximum; 0 where there are no points to earn."""
        return self.score / self.max_score if self.max_score else 0

    def with_hints(self, hints: str) -> "Report":
        """Return the report as a student may see it: with "none", the "line" or the "edit"."""
        results = []
        for result in self.exercises:
            lines = [
                line._replace(hint=f"{line.hint} Write:\n{line.edit}")
                if hints == "edit"
                else line._replace(edit="")
                for line in result.fault_lines
                if hints != "none"
            ]
            results.append(result._replace(fault_lines=tuple(lines)))
        return self._replace(exercises=tuple(results))

    def to_json(self) -> dict[str, Any]:
        """Return the report as plain data, in the documented JSON format."""
        from .stored import to_plain

        totals = {"score": self.score, "max_score": self.max_score}
        return {"format": FORMAT, **totals, **to_plain(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Report":
        """Make a report from what `to_json` returned, in this release or an earlier one."""
        from .stored import checked

        return checked(cls, data)


def points(value: float) -> float:
    """Return a score without rounding noise, as an integer where it is whole."""
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded
