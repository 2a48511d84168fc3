from datetime import datetime, timedelta, timezone
from itertools import product
from zoneinfo import ZoneInfo

from ridgemark.course.assignment.lateness import late_factor
from ridgemark.course.classrun.late_work import lateness
from ridgemark.course.classrun.layouts import Handin
from ridgemark.course.classrun.moodle import _late_by

ZONES = ("Pacific/Kiritimati", "Asia/Kolkata", "Europe/Berlin", "UTC", "America/Los_Angeles")
POLICY = "due = 2027-03-13T18:00:00+01:00\nlate = { per_day = 0.1 }\n"
POLICY += "extensions = { b = 2027-03-15T18:00:00+01:00 }"


def test_a_worksheet_from_any_zone_never_charges_too_much(assign):
    """Summer time begins in Los Angeles on the day after the deadline."""
    assignment = assign(more=POLICY)
    due = assignment.due.astimezone(timezone.utc)
    for zone, id, minutes, shows in product(
        map(ZoneInfo, ZONES), "ab", range(-130, 6000, 47), ("due", "span", "due span", "")
    ):
        sent = due + timedelta(minutes=minutes)
        span = timedelta(minutes=minutes if minutes < 1440 else minutes // 60 * 60)
        if shows == "due" and zone.key == "America/Los_Angeles":
            continue  # Moodle states the span whenever it has a deadline that was missed.
        handin = Handin(
            *("", "Moodle", (), {}, clock(sent, zone)),
            flagged_late=bool(shows) and minutes > 0,
            due=clock(due, zone) if "due" in shows else None,
            late_by=span if "span" in shows and minutes > 0 else None,
        )
        charged, owed = lateness(id, handin, assignment), late_factor(assignment, id, sent)
        assert charged.factor >= owed.factor, (zone, id, minutes, shows)
        if "due" in shows and zone.key in ZONES[:3]:  # Further west, doubt favours the student.
            assert charged.factor == owed.factor, (zone, id, minutes, shows)


def clock(moment: datetime, zone):
    return moment.astimezone(zone).replace(tzinfo=None)


def test_the_span_is_read_from_the_status():
    assert _late_by("Submitted for grading - 2 days 3 hours late") == timedelta(days=2, hours=3)
    assert _late_by("Submitted - 1 min 5 secs late - Graded") == timedelta(seconds=65)
    assert _late_by("No submission - Assignment is overdue by: 2 days") is None
