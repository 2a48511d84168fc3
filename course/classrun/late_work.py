"""Applies an assignment's late policy to what a download says of one hand-in.

Moodle writes times in the zone of whoever downloaded the worksheet, and does not name that zone.
"""

from datetime import datetime, timedelta, timezone

from ..assignment.assignment import Assignment
from ..assignment.lateness import Lateness, late_factor
from .layouts import Handin

# A clock's reading means the earliest moment in the first zone, and the latest in the last.
_FIRST_ZONE = timezone(timedelta(hours=14))
_LAST_ZONE = timezone(timedelta(hours=-12))
# Moodle cuts a span such as "2 days 3 hours" down to whole hours.
_ROUNDING = timedelta(hours=1)


def lateness(student_id: str, handin: Handin, assignment: Assignment) -> Lateness:
    """Return what the hand-in's lateness costs, with its note as a sentence."""
    submitted = handin.submitted
    if submitted is None:
        # A flag does not tell how many days, so only a flat penalty can apply.
        assignment = assignment._replace(late=assignment.late._replace(per_day=0, max_days=None))
    factor, note = late_factor(assignment, student_id, submitted, handin.flagged_late)
    if submitted and submitted.tzinfo is None:
        verdicts = [Lateness(factor, note)]
        if factor < 1:
            verdicts.append(_in_any_zone(student_id, handin, submitted, assignment))
        # The deadline that Moodle showed the student counts, if it is kinder than ours.
        if (overdue := _overdue(handin, submitted, assignment.due)) is not None:
            due = datetime(2000, 1, 1, tzinfo=timezone.utc)
            verdicts.append(late_factor(assignment._replace(due=due), "", due + overdue))
        factor, note = max(verdicts, key=lambda each: (each.factor, not each.note))
    return Lateness(factor, f"{note[0].upper()}{note[1:]}." if note else "")


def _overdue(handin: Handin, submitted: datetime, ours: datetime | None) -> timedelta | None:
    """Return how long after Moodle's own deadline the work came. That is the same in every zone."""
    if handin.due:
        by_clock = submitted - handin.due.replace(tzinfo=None)
    elif ours and handin.late_by:
        by_clock = submitted - ours.replace(tzinfo=None)
    else:
        return None
    # Clocks mislead across zones and summer time. They only refine the span that Moodle states.
    if handin.late_by and by_clock >= handin.late_by + _ROUNDING:
        return handin.late_by
    return by_clock


def _in_any_zone(
    student_id: str, handin: Handin, submitted: datetime, assignment: Assignment
) -> Lateness:
    """Judge the work at the earliest moment that the worksheet leaves possible."""
    moment, due = submitted.replace(tzinfo=_FIRST_ZONE), assignment.due
    if due and (overdue := _overdue(handin, submitted, due)) is not None:
        shown = handin.due or submitted - (handin.late_by or overdue)
        earliest = shown.replace(tzinfo=_FIRST_ZONE) - _ROUNDING
        # If Moodle's deadline is ours, as our zone or one further east shows it, the span tells
        # the moment. A deadline that reads earlier may really be so, and then tells nothing.
        if earliest <= due <= shown.replace(tzinfo=due.tzinfo) + timedelta(minutes=1):
            moment = due.astimezone(timezone.utc) + overdue
    verdict = late_factor(assignment, student_id, moment, handin.flagged_late)
    if verdict.note:
        return verdict
    cause = "in some time zones" if handin.flagged_late else "in Moodle"
    return Lateness(1, f"dated just after the deadline, but on time {cause}: nothing deducted")
