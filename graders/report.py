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

    def to_json(self) -> dict[str, Any]:
        """Return the report as plain data, in the documented JSON format."""
        return {"format": FORMAT, "score": self.score, "max_score": self.max_score, **_plain(self)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Report":
        """Make a report from what `to_json` returned, in this release or an earlier one."""
        results = tuple(_result(item) for item in data["exercises"])
        return cls(**{**_fields(cls, data), "exercises": results})


def points(value: float) -> float:
    """Return a score without rounding noise, as an integer where it is whole."""
    rounded = round(value, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        return {key: _plain(item) for key, item in value._asdict().items()}
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def _fields(record: Any, data: dict[str, Any]) -> dict[str, Any]:
    known = {key: data[key] for key in record._fields if key in data}
    return {key: tuple(item) if isinstance(item, list) else item for key, item in known.items()}


def _result(data: dict[str, Any]) -> Result:
    fields = _fields(Result, data)
    for key, record in (("mistakes", Finding), ("checks", Check), ("traceback", Location)):
        fields[key] = tuple(record(**item) for item in data.get(key, ()))
    if data.get("location"):
        fields["location"] = Location(**data["location"])
    if example := data.get("example"):
        differences = tuple(Difference(**item) for item in example["differences"])
        fields["example"] = Example(example["call"], differences)
    return Result(**fields)
