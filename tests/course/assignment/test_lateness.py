import re
from datetime import datetime, timedelta, timezone

import pytest

from ridgemark.course.assignment.lateness import check_extensions, late_factor
from ridgemark.graders.errors import UsageError

DUE = datetime(2030, 3, 1, 22, 59, tzinfo=timezone.utc)
LATE = """
    due = 2030-03-01T23:59:00
    timezone = "Europe/Zurich"
    late = { flat = 0.05, per_day = 0.1, grace_minutes = 10, max_days = 3 }
    extensions = { 007 = 2030-03-08 }
"""


def refused(message):
    return pytest.raises(UsageError, match=re.escape(message))


@pytest.mark.parametrize(
    ("student", "after", "factor"),
    [
        ("a", timedelta(hours=-1), 1),
        ("a", timedelta(minutes=10, seconds=59), 1),
        ("a", timedelta(minutes=11), 0.85),
        ("a", timedelta(days=1), 0.85),
        ("a", timedelta(days=1, minutes=1), 0.75),
        ("a", timedelta(days=3), 0.65),
        ("a", timedelta(days=3, minutes=1), 0),
        ("007", timedelta(days=7), 1),
        ("007", timedelta(days=8), 0.85),
    ],
)
def test_lateness_costs_a_share_for_each_day_begun(assign, student, after, factor):
    assert late_factor(assign(more=LATE), student, DUE + after).factor == factor


def test_an_extension_for_nobody_is_refused(assign):
    with refused("extensions.007 is no student's id. Did you mean 0007?"):
        check_extensions(assign(more=LATE), ["0007", "a"])
