"""A report as a student reads it in a terminal. Click drops the colour anywhere else."""

import re
import sys
from collections.abc import Iterable, Iterator
from textwrap import wrap

import click

from ridgemark.course.output.plain_text import heading, inert
from ridgemark.graders.report import Example, Report, Result

WIDTH = 80
_PRINTED_LINES = 5


def print_report(report: Report) -> None:
    lines = report_lines(report)
    click.echo("\n".join(lines) if sys.stdout.isatty() else for_a_log(lines))


def for_a_log(lines: Iterable[str]) -> str:
    return inert(click.unstyle("\n".join(lines)))


def report_lines(report: Report) -> Iterator[str]:
    yield from (click.style(line, dim=True) for line in _wrapped(report.title, ""))
    width = max((len(result.id) for result in report.exercises), default=0)
    for result in report.exercises:
        yield from result_lines(result, width)
    if report.skipped:
        yield from _wrapped(f"Skipped, as not defined: {', '.join(report.skipped)}", "")
    for note in report.notes:
        yield from _wrapped(f"Note: {note}", "")
    kind = "Practice score" if report.practice else "Score"
    yield click.style(f"{kind}: {report.score:g}/{report.max_score:g}", bold=True)


def result_lines(result: Result, width: int = 0) -> Iterator[str]:
    passed = result.status == "passed"
    head = heading(result, width)
    if "utf" not in (sys.stdout.encoding or "").lower():
        head = head.translate(str.maketrans("✓✗·", "+x-"))
    place = f"   {result.location}" if result.location and not passed else ""
    yield click.style(head, fg="green" if passed else "red") + click.style(place, dim=True)
    for line in result.message.splitlines():
        yield from _wrapped(line, "  ")
    for frame in result.traceback[-4:]:
        yield from _wrapped(f"{frame}: {frame.code}", "    ")
    for note in result.notes:
        yield from _wrapped(f"Note: {note}", "  ")
    if result.example:
        yield from _example_lines(result.example)
    for line in result.printed.splitlines()[:_PRINTED_LINES]:
        yield click.style(f"  printed | {line}"[:WIDTH], dim=True)


def _example_lines(example: Example) -> Iterator[str]:
    # Broken between arguments where it can be, and inside brackets otherwise, so it still pastes.
    line = "  "
    for argument in re.split(r"(?<=,) (?=\w+=)", example.call):
        if len(line) + len(argument) > WIDTH and line.strip():
            yield click.style(line.rstrip(), fg="cyan")
            line = "      "
        *full, line = wrap(
            argument, WIDTH, initial_indent=line, subsequent_indent=" " * 8, break_on_hyphens=False
        )
        yield from (click.style(part, fg="cyan") for part in full)
        line += " "
    yield click.style(line.rstrip(), fg="cyan")
    for name, yours, expected in example.differences:
        if len(short := f"    {name}   yours {yours}   expected {expected}") <= WIDTH:
            yield short
        else:
            yield from _wrapped(f"{name}   yours    {yours}", "    ", len(name) + 12)
            yield from _wrapped(f"expected {expected}", " " * (len(name) + 7), 9)


def _wrapped(text: str, indent: str, hang: int = 0) -> list[str]:
    later = indent + " " * hang
    return wrap(text, WIDTH, initial_indent=indent, subsequent_indent=later, break_on_hyphens=False)
