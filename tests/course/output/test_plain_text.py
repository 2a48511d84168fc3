"""Every display of a report shows the same lines of feedback."""

import pytest

from ridgemark.cli.terminal import for_a_log, report_lines
from ridgemark.course.ci.github_output import log, summary
from ridgemark.course.output.junit import junit_xml
from ridgemark.course.output.plain_text import report_text
from ridgemark.graders.report import Report, Result

RESULT = Result("sigmoid", "failed", 0, 5, "The sign is wrong.", notes=("Slow.",), printed="hello")
REPORT = Report("submit.py", (RESULT,), notes=("Late.",), title="Homework", skipped=("ridge",))


def in_a_terminal(report):
    return for_a_log(report_lines(report))


def test_a_whole_report_as_text():
    assert report_text(REPORT).splitlines() == [
        "Homework",
        "✗ sigmoid  0/5",
        "  The sign is wrong.",
        "  Note: Slow.",
        "  printed | hello",
        "Skipped, as not defined: ridge",
        "Note: Late.",
        "Score: 0/5",
    ]


@pytest.mark.parametrize("display", [in_a_terminal, junit_xml, log, summary])
def test_each_display_has_all_the_feedback(display):
    shown = display(REPORT)
    for line in ("The sign is wrong.", "Note: Slow.", "printed | hello", "Late."):
        assert line in shown
