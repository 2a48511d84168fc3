"""Sums up a class run, in the figures that the terminal and the report show."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..similarity.pairs import Pair
from ..tables.roster import Student
from .rows import GradeRow, Status

# Its usual sentence names another student's formula, and honest work often lands on one.
_OTHER_CONVENTION = (
    "other-convention",
    "The objective is scaled or laid out otherwise than on the sheet, as in many textbooks.",
)


class Move(NamedTuple):
    """A score that differs from the last complete run's. None is no score."""

    id: str
    before: float | None
    after: float | None


class PassRate(NamedTuple):
    """How many students passed one exercise, of those who were graded on it."""

    exercise: str
    passed: int
    of: int


class CommonMistake(NamedTuple):
    """One mistake, with the exercises in which it was made and the students who made it."""

    exercises: list[str]
    message: str
    students: list[Student]


class Summary(NamedTuple):
    """All that a class run found.

    `unmatched` has labels with reasons. `regraded` counts the students whose stored result could
    not be reused.
    """

    title: str
    rows: list[GradeRow]
    unmatched: list[tuple[str, str]]
    moved: list[Move]
    notices: list[str]
    regraded: int
    written: list[str]
    similar: Sequence[Pair] = ()

    def having(self, *statuses: Status) -> list[GradeRow]:
        """Return the rows that have any of these statuses."""
        return [row for row in self.rows if row.status in statuses]

    def flagged(self) -> list[GradeRow]:
        """Return the rows that have a score, and something that staff should look at."""
        return [row for row in self.rows if row.flags]

    def percentages(self) -> list[float]:
        """Return each score as a percentage, leaving out a 0 for handing nothing in."""
        counted = (r for r in self.rows if r.status != "missing" or r.override_note())
        return [100 * r.score / r.max_score for r in counted if r.score is not None and r.max_score]

    def averages(self) -> tuple[float, float] | None:
        """Return the mean and the median percentage, or None if nobody has a score."""
        shares = self.percentages()
        return (statistics.fmean(shares), statistics.median(shares)) if shares else None

    def histogram(self) -> list[int]:
        """Count the scores in ten bins of 10%, and one for full marks."""
        counts = Counter(min(10, int(round(share, 6) // 10)) for share in self.percentages())
        return [counts[n] for n in range(11)]

    def pass_rates(self) -> list[PassRate]:
        """Return the pass rate of each exercise."""
        tried = Counter(mark.id for row in self.rows for mark in row.marks)
        passed = Counter(mark.id for row in self.rows for mark in row.marks if mark.passed)
        return [PassRate(id, passed[id], count) for id, count in tried.items()]

    def common_mistakes(self) -> list[CommonMistake]:
        """Return the mistakes, commonest first. One made in several exercises is listed once."""
        made: dict[tuple[str, str], dict[Student, str]] = defaultdict(dict)
        for row in self.rows:
            for mark in row.marks:
                for id, message in mark.mistakes:
                    neutral = _OTHER_CONVENTION[1] if id == _OTHER_CONVENTION[0] else message
                    made[mark.id, id][row.student] = neutral
        found: dict[str, CommonMistake] = {}
        for (exercise, _), told in made.items():
            message = statistics.mode(told.values())
            exercises, _, students = found.get(message, ([], "", []))
            everyone = sorted({*students, *told})
            found[message] = CommonMistake(sorted({*exercises, exercise}), message, everyone)
        return sorted(found.values(), key=lambda mistake: -len(mistake.students))
