"""Writes the HTML pages of a class run. Each is one file that loads nothing."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from urllib.parse import quote

from jinja2 import Environment
from markupsafe import Markup

from ridgemark.graders.report import printable
from ridgemark.templates.loader import environment

from ..assignment.assignment import Assignment
from ..similarity.view import Listing
from ..tables.spreadsheet import number
from .feedback import items_of
from .jobs import HandinResult
from .rows import GradeRow, exercise_ids
from .summary import Summary


def _shown(value: object) -> object:
    """Spell out the control characters in a value. The templates escape HTML themselves."""
    if isinstance(value, str) and not isinstance(value, Markup) and not value.isprintable():
        return printable(value, len(value))
    return value


def _prose(text: str) -> Markup:
    """Return a sentence as HTML, with what stands between backticks set as code."""
    parts = re.split(r"`([^`\n]+)`", printable(text, len(text)))
    return Markup("").join(
        Markup("<code>{}</code>").format(part) if position % 2 else part
        for position, part in enumerate(parts)
    )


@cache
def _templates() -> Environment:
    templates = environment().overlay(finalize=_shown)
    templates.filters = {**templates.filters, "prose": _prose}
    return templates


def feedback_page(assignment: Assignment, row: GradeRow, marked: HandinResult | None) -> str:
    """Return the page that one student is given."""
    items = items_of(assignment, row, marked)
    notes = marked.report.notes if marked and items else ()
    template = _templates().get_template("class/feedback.html.j2")
    return template.render(title=assignment.title, row=row, items=items, notes=notes, number=number)


def report_page(summary: Summary) -> str:
    """Return the page on the whole class, for staff."""
    return (
        _templates()
        .get_template("class/report.html.j2")
        .render(
            summary=summary,
            exercises=exercise_ids(summary.rows),
            statuses=Counter((m.id, m.status) for row in summary.rows for m in row.marks),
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
