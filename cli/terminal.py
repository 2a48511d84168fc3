"""Shows a report in a terminal, wrapped and coloured."""

import re
import sys
from collections.abc import Iterable, Iterator
from textwrap import wrap

import click

from ridgemark.course.output.plain_text import (
    Line,
    closing_lines,
    feedback_lines,
    heading,
    inert,
    total_line,
)
from ridgemark.graders.report import Report, Result

WIDTH = 80


def print_report(report: Report) -> None:
    """Print a report, with colour in a terminal and as harmless plain text anywhere else."""
    lines = report_lines(report)
    click.echo("\n".join(lines) if sys.stdout.isatty() else for_a_log(lines))


def for_a_log(lines: Iterable[str]) -> str:
    """Join lines into text that has no colour, and in which a CI service finds no command."""
    return inert(click.unstyle("\n".join(lines)))


def report_lines(report: Report) -> Iterator[str]:
    """Yield the lines of a whole report, wrapped and coloured."""
    yield from (click.style(line, dim=True) for line in _wrapped(report.title, ""))
    width = max((len(result.id) for result in report.exercises), default=0)
    for result in report.exercises:
        yield from result_lines(result, width)
    for text in closing_lines(report):
        yield from _wrapped(text, "")
    yield click.style(total_line(report), bold=True)


def result_lines(result: Result, width: int = 0) -> Iterator[str]:
    """Yield the lines of one exercise, with its id padded to `width`."""
    passed = result.status == "passed"
    head = heading(result, width)
    if "utf" not in (sys.stdout.encoding or "").lower():
        head = head.translate(str.maketrans("✓✗·", "+x-"))
    lines = list(feedback_lines(result))
    place = "".join(f"   {line.text}" for line in lines if line.kind == "location")
    yield click.style(head, fg="green" if passed else "red") + click.style(place, dim=True)
    for line in lines:
        if line.kind == "call":
            yield from _call_lines(line.text)
        elif line.kind == "difference":
            yield from _difference_lines(line)
        elif line.kind == "code":
            yield click.style(f"  {line.indent}{line.text}", fg="yellow")
        elif line.kind == "printed":
            yield click.style(f"  {line.text}"[:WIDTH], dim=True)
        elif line.kind != "location":
            yield from _wrapped(line.text, "  " + line.indent)


def _call_lines(call: str) -> Iterator[str]:
    # Broken between arguments where it can be, and inside brackets otherwise, so it still pastes.
    line = "  "
    for argument in re.split(r"(?<=,) (?=\w+=)", call):
        if len(line) + len(argument) > WIDTH and line.strip():
            yield click.style(line.rstrip(), fg="cyan")
            line = "      "
        *full, line = wrap(
            argument, WIDTH, initial_indent=line, subsequent_indent=" " * 8, break_on_hyphens=False
        )
        yield from (click.style(part, fg="cyan") for part in full)
        line += " "
    yield click.style(line.rstrip(), fg="cyan")


def _difference_lines(line: Line) -> Iterator[str]:
    """Yield the two values on one line if they fit, and otherwise one above the other."""
    indent = "  " + line.indent
    if len(indent + line.text) <= WIDTH:
        yield indent + line.text
        return
    name, yours, expected = line.parts
    yield from _wrapped(f"{name}   yours    {yours}", indent, len(name) + 12)
    yield from _wrapped(f"expected {expected}", " " * (len(name) + 7), 9)


def _wrapped(text: str, indent: str, hang: int = 0) -> list[str]:
    later = indent + " " * hang
    return wrap(text, WIDTH, initial_indent=indent, subsequent_indent=later, break_on_hyphens=False)
