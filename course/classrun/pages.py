"""Writes the HTML pages of a class run. Each is one file that loads nothing."""

from collections.abc import Mapping
from functools import cache
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup

from ridgemark.graders.report import Report, printable
from ridgemark.templates.loader import environment

from ..similarity.view import Listing
from ..tables.spreadsheet import number
from .rows import GradeRow, exercise_ids
from .summary import Summary


def _shown(value: object) -> object:
    """Spell out the control characters in a value. The templates escape HTML themselves."""
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return printable(value, len(value))
    return value


@cache
def _templates() -> Environment:
    return environment().overlay(finalize=_shown)


def feedback_page(title: str, row: GradeRow, report: Report | None) -> str:
    """Return the page that one student is given."""
    template = _templates().get_template("class/feedback.html.j2")
    return template.render(title=title, row=row, report=report, number=number)


def report_page(summary: Summary) -> str:
    """Return the page on the whole class, for staff."""
    return (
        _templates()
        .get_template("class/report.html.j2")
        .render(
            summary=summary,
            exercises=exercise_ids(summary.rows),
            number=number,
            feedback=lambda student: _feedback_link(student.id),
        )
    )


def similar_page(title: str, similar: Listing, names: Mapping[str, str]) -> str:
    """Return the page that shows similar work side by side. `names` are the students', by id."""
    template = _templates().get_template("class/similar.html.j2")
    count, shown = len(similar.pairs), similar.shown
    return template.render(
        title=title, count=count, shown=shown, names=names, feedback=_feedback_link
    )


def _feedback_link(student_id: str) -> str:
    return f"students/{quote(student_id)}/feedback.html"
