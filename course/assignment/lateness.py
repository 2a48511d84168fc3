"""Works out what a late submission costs."""

from collections.abc import Iterable
from datetime import datetime
from math import ceil
from typing import NamedTuple

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable

from .assignment import Assignment
from .deadlines import MINUTES_A_DAY, LatePolicy


class Lateness(NamedTuple):
    """The factor to multiply a score by, and a note that says why unless the work is on time."""

    factor: float = 1.0
    note: str = ""


def late_factor(
    assignment: Assignment,
    student_id: str,
    submitted: datetime | None,
    flagged_late: bool = False,
) -> Lateness:
    """Return what this student's lateness costs.

    `flagged_late` is a platform's own verdict, which counts only where no time is known.
    """
    policy = assignment.late
    extensions = {id.casefold(): moment for id, moment in assignment.extensions.items()}
    extension = extensions.get(student_id.casefold())
    due = extension or assignment.due
    if submitted and due:
        submitted = submitted if submitted.tzinfo else submitted.replace(tzinfo=due.tzinfo)
        # In whole minutes, so that 23:59:30 meets a deadline of 23:59.
        minutes = (submitted.timestamp() - due.timestamp()) // 60
        if minutes <= policy.grace_minutes:
            return Lateness()
        days = ceil(minutes / MINUTES_A_DAY)
        return _charged(policy, days, "1 day late" if days == 1 else f"{days} days late")
    if not flagged_late:
        return Lateness()
    if extension or policy.grace_minutes:
        allowance = "extension" if extension else "grace period"
        return Lateness(1.0, f"marked late, perhaps within the {allowance}: nothing deducted")
    return _charged(policy, 1, "marked late, counted as 1 day" if policy.per_day else "marked late")


def _charged(policy: LatePolicy, days: int, lateness: str) -> Lateness:
    closed = policy.max_days is not None and days > policy.max_days
    lost = 1 if closed else min(1, policy.flat + policy.per_day * days)
    cost = f"{100 * lost:.4g}%" if lost else "nothing"
    return Lateness(round(1.0 - lost, 6), f"{lateness}: {cost} deducted")


def check_extensions(assignment: Assignment, student_ids: Iterable[str]) -> None:
    """Refuse an extension under an unknown id, which would leave its student with the penalty."""
    known = {id.casefold(): id for id in student_ids}
    for id in assignment.extensions:
        if id.casefold() not in known:
            raise UsageError(
                f"{assignment.path}: extensions.{printable(id, 80)} is no student's id."
                f"{did_you_mean(id, known.values())}"
            )
