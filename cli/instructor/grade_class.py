"""Defines `grade class`, and prints its summary."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ..strict import StrictCommand

if TYPE_CHECKING:
    from ridgemark.course.classrun.summary import Summary

_T = TypeVar("_T")
_PATH = click.Path(path_type=Path)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_MOST_LISTED = 10


@click.command("class", cls=StrictCommand)
@click.argument("assignment", metavar="TOML")
@click.argument("submissions", type=_PATH)
@click.option("--out", type=_PATH, required=True, metavar="DIR", help="Where the results go.")
@click.option("--roster", type=_FILE, metavar="CSV", help="The class. [default: as dealt]")
@click.option("--gradebook", type=_FILE, metavar="CSV", help="A Canvas or Moodle file to fill in.")
@click.option("--column", metavar="NAME", help="The gradebook's column for this assignment.")
@click.option("--scale/--no-scale", default=True, help="Scale scores to that column's maximum.")
@click.option(
    "--overrides",
    type=_FILE,
    metavar="CSV",
    multiple=True,
    help="Your own scores, besides DIR/overrides.csv. May be repeated.",
)
@click.option("--zero-missing", is_flag=True, help="Score a missing submission 0, not blank.")
@click.option("--keep-best", is_flag=True, help="Lower nobody's score, as after a correction.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Cores to use. [default: all]")
@click.option("--unconfined", is_flag=True, help="Go ahead where code cannot be confined.")
def command(**options: Any) -> int:
    """Grade a whole class.

    SUBMISSIONS is a folder or zip: of <id>/ folders, or as Canvas, Moodle or Gradescope gives it.
    Run it again to resume, or to regrade what changed. The exit code is 3 if a fault of the
    grader's own left anyone ungraded.
    """
    from ridgemark.course.classrun.inputs import Options
    from ridgemark.course.classrun.run import grade_class

    try:
        summary = grade_class(Options(**options), _with_progress)
    except KeyboardInterrupt:
        click.echo("grade: Interrupted. Results so far are kept: run it again to go on.", err=True)
        return 130
    click.echo("\n".join(_lines(summary, options["out"])))
    return 3 if summary.having("not graded") else 0


def _with_progress(items: Iterable[_T], count: int) -> Iterator[_T]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(items, count, "Grading", hidden, show_pos=True, file=sys.stderr) as bar:
        yield from bar


def _lines(summary: "Summary", out: Path) -> Iterator[str]:
    from ridgemark.course.tables.spreadsheet import number

    graded = len(summary.having("graded", "unusable"))
    kept = f" ({graded - summary.regraded} unchanged)" if graded > summary.regraded else ""
    head = f"{summary.title}: {graded} of {len(summary.rows)} graded{kept}."
    yield from (click.style(line, bold=True) for line in _wrapped(head))
    if averages := summary.averages():
        yield f"Mean {averages[0]:.0f}%, median {averages[1]:.0f}%."
    for heading, status in (
        ("Not graded, through no fault of theirs", "not graded"),
        ("Duplicated, so not graded", "duplicate"),
        ("Unusable, scored 0", "unusable"),
    ):
        rows = [row for row in summary.rows if row.status == status]
        yield from _listed(heading, [f"{row.student.id}: {row.reason}" for row in rows])
    flagged = [f"{row.student.id}: {' '.join(row.flags)}" for row in summary.flagged()]
    yield from _listed("Graded, but to look at", flagged)
    similar = [f"{pair.a} and {pair.b}" for pair in summary.similar]
    yield from _in_line("Similar work, side by side in similar.html", similar, "similar.csv")
    yield from _listed("Unmatched", [f"{label}: {why}" for label, why in summary.unmatched])
    yield from _in_line("Missing", [row.student.id for row in summary.having("missing")])
    yield from _listed("Late", [f"{r.student.id}: {r.late}" for r in summary.rows if r.late])
    moves = [
        f"{id}: {number(before, 2) or 'none'} -> {number(after, 2) or 'none'}"
        for id, before, after in summary.moved
    ]
    yield from _listed("Moved since the last run", moves)
    yield from _listed("Notes", summary.notices)
    for mistake in summary.common_mistakes()[:1]:
        yield from _wrapped(f"Commonest mistake, by {len(mistake.students)}: {mistake.message}")
    if waiting := sum(bool(row.waiting) for row in summary.rows):
        advice = f"Waiting for marks, so without a score ({waiting}). Run: grade mark {out}"
        yield from (click.style(line, fg="yellow") for line in _wrapped(advice))
    yield from _wrapped(f"Wrote {', '.join(summary.written)} and students/ in {out}")


def _listed(heading: str, items: list[str]) -> Iterator[str]:
    if items:
        yield click.style(f"{heading} ({len(items)}):", fg="yellow")
    for item in _shortened(items, _MOST_LISTED):
        yield from _wrapped(item, "  ")


def _in_line(heading: str, items: list[str], place: str = "report.html") -> Iterator[str]:
    if items:
        yield click.style(f"{heading} ({len(items)}):", fg="yellow")
        yield from _wrapped(", ".join(_shortened(items, 3 * _MOST_LISTED, place)), "  ")


def _shortened(items: list[str], most: int, place: str = "report.html") -> list[str]:
    if len(items) <= most:
        return items
    return [*items[:most], f"and {len(items) - most} more in {place}"]


def _wrapped(text: str, indent: str = "") -> list[str]:
    from ridgemark.course.output.plain_text import inert
    from ridgemark.graders.report import printable

    from ..terminal import WIDTH

    hang = indent + "  "
    lines = wrap(
        printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent=hang,
        break_on_hyphens=False,
    )
    return list(map(inert, lines))
