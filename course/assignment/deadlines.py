"""Reads the due date, the late policy and the extensions of an assignment file."""

from contextlib import suppress
from datetime import date, datetime, time, tzinfo
from typing import NamedTuple

from ridgemark.graders.errors import UsageError, did_you_mean
from ridgemark.graders.report import printable

from .toml_table import TomlTable

MINUTES_A_DAY = 24 * 60


class LatePolicy(NamedTuple):
    """The shares of the score that lateness costs.

    `flat` is lost once, and `per_day` for each day begun. Past `max_days`, all is lost.
    """

    per_day: float = 0
    flat: float = 0
    grace_minutes: float = 0
    max_days: int | None = None


def read_deadlines(top: TomlTable) -> tuple[datetime | None, LatePolicy, dict[str, datetime]]:
    """Return the due date, the late policy and the extensions of an assignment file."""
    zone = _zone(top) if "timezone" in top.values else None
    due = _moment(top, "due", zone) if "due" in top.values else None
    late = top.table("late").only(LatePolicy._fields)
    policy = LatePolicy(
        _share(late, "per_day"),
        _share(late, "flat"),
        late.number("grace_minutes", 0, 7 * MINUTES_A_DAY, 0),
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


def _share(late: TomlTable, key: str) -> float:
    try:
        return late.number(key, 0, 1, 0)
    except UsageError:
        raise late.wrong(key, "a share from 0 to 1, such as 0.1 for 10%") from None


def _zone(top: TomlTable) -> tzinfo:
    from zoneinfo import ZoneInfo, available_timezones

    name = top.text("timezone")
    try:
        return ZoneInfo(name)
    except (KeyError, OSError, ValueError):
        hint = did_you_mean(name, available_timezones())
        raise top.wrong("timezone", 'a zone such as "Europe/Zurich"', hint) from None


def _moment(settings: TomlTable, key: str, zone: tzinfo | None) -> datetime:
    value = settings.values[key]
    if isinstance(value, str):
        with suppress(ValueError):
            text = value.strip().replace("Z", "+00:00")
            value = datetime.fromisoformat(text) if ":" in text else date.fromisoformat(text)
    if not isinstance(value, date) or not 2000 <= value.year < 3000:
        hint = " Put quotes round an id that holds a dot." if isinstance(value, dict) else ""
        raise settings.wrong(key, "a date such as 2030-03-01T23:59:00+01:00", hint)
    moment = value if isinstance(value, datetime) else datetime.combine(value, time(23, 59))
    if not (moment.tzinfo or zone):
        # A grading server's own zone is seldom the course's.
        raise settings.error(
            key, 'has no time zone: add timezone = "Europe/Zurich", or an offset such as +01:00.'
        )
    return moment.replace(tzinfo=moment.tzinfo or zone)
