"""Due dates, extensions and what lateness costs."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from math import ceil
from typing import TYPE_CHECKING, NamedTuple

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable

from .settings import Settings

if TYPE_CHECKING:
    from .assignment import Assignment

_MINUTES_A_DAY = 24 * 60


class LatePolicy(NamedTuple):
    """Shares of the score that are lost: once, and for each day begun. Past `max_days`, all."""

    per_day: float = 0
    flat: float = 0
    grace_minutes: float = 0
    max_days: int | None = None


class Lateness(NamedTuple):
    """What to multiply the score by, and why. The note is empty for work that is on time."""

    factor: float = 1.0
    note: str = ""


def late_factor(
    assignment: "Assignment",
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
        days = ceil(minutes / _MINUTES_A_DAY)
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


def check_extensions(assignment: "Assignment", student_ids: Iterable[str]) -> None:
    """Refuse an extension under an unknown id, which would leave its student with the penalty."""
    known = {id.casefold(): id for id in student_ids}
    for id in assignment.extensions:
        if id.casefold() not in known:
            raise UsageError(
                f"{assignment.path}: extensions.{printable(id, 80)} is no student's id."
                f"{did_you_mean(id, known.values())}"
            )


def read_deadlines(top: Settings) -> tuple[datetime | None, LatePolicy, dict[str, datetime]]:
    """The due date, the policy and the extensions of an assignment file."""
    zone = _zone(top) if "timezone" in top.values else None
    due = _moment(top, "due", zone) if "due" in top.values else None
    late = top.table("late").only(LatePolicy._fields)
    policy = LatePolicy(
        _share(late, "per_day"),
        _share(late, "flat"),
        late.number("grace_minutes", 0, 7 * _MINUTES_A_DAY, 0),
        late.whole("max_days", 0, 365) if "max_days" in late.values else None,
    )
    if not due and (policy.per_day or policy.max_days):
        raise top.error("due", "is missing, and the late policy counts days from it.")
    granted = top.table("extensions")
    zone = zone or (due.tzinfo if due else None)
    extensions = {id: _moment(granted, id, zone) for id in granted.values}
    spellings: dict[str, str] = {}
    for id, moment in extensions.items():
        if (first := spellings.setdefault(id.casefold(), id)) != id:
            raise granted.error(id, f"is the same student as {printable(first, 80)}: keep one.")
        if due and moment < due:
            raise granted.error(id, "is before the due date.")
    return due, policy, extensions


def _share(late: Settings, key: str) -> float:
    try:
        return late.number(key, 0, 1, 0)
    except UsageError:
        raise late.wrong(key, "a share from 0 to 1, such as 0.1 for 10%") from None


def _zone(top: Settings) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    name = top.text("timezone")
    try:
        return ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        hint = did_you_mean(name, available_timezones())
        raise top.wrong("timezone", 'a zone such as "Europe/Zurich"', hint) from None


def _moment(settings: Settings, key: str, zone: tzinfo | None) -> datetime:
    value = settings.values[key]
    if isinstance(value, str):
        with suppress(ValueError):
            text = value.strip().replace("Z", "+00:00")
            value = (datetime if ":" in text else date).fromisoformat(text)
    if not isinstance(value, date) or not 2000 <= value.year < 3000:
        hint = " Put quotes round an id that holds a dot." * isinstance(value, dict)
        raise settings.wrong(key, "a date such as 2030-03-01T23:59:00+01:00", hint)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time(23, 59))
    if not (moment.tzinfo or zone):
        # A grading server's own zone is seldom the course's.
        raise settings.error(
            key, 'has no time zone: add timezone = "Europe/Zurich", or an offset such as +01:00.'
        )
    return moment.replace(tzinfo=moment.tzinfo or zone)
