"""Defines `grade sheets`, which writes the handouts and answer keys."""

import sys
from importlib.util import find_spec
from pathlib import Path
from textwrap import fill

import click

from ridgemark.graders.errors import UsageError

from ..strict import StrictCommand

_EXTRA = ("markdown_it", "mdit_py_plugins", "pypdf", "tex2typst", "typst")


@click.command("sheets", cls=StrictCommand)
@click.argument("source", metavar="TOML")
@click.option("--roster", metavar="CSV", type=click.Path(path_type=Path), help="The class list.")
@click.option("--count", metavar="N", type=int, help="Make N anonymous variants instead.")
@click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Gets students/, keys/ and print.pdf.",
)
def command(source: str, roster: Path | None, count: int | None, out: Path) -> None:
    """Write each student's sheet, starters and answer key."""
    if (roster is None) == (count is None):
        raise UsageError("Give either --roster CSV or --count N.")
    if not all(map(find_spec, _EXTRA)):
        raise UsageError('Sheets need the `sheets` extra: pip install "ridgemark[sheets]"')
    from ridgemark.course.assignment.assignment import load_assignment
    from ridgemark.course.sheets.run import MERGED, write_sheets
    from ridgemark.course.tables.roster import anonymous, read_roster
    from ridgemark.course.variants.variants import deal, variety
    from ridgemark.graders.report import printable

    assignment = load_assignment(source)
    variants = deal(assignment, read_roster(roster) if roster else anonymous(count or 0), out)
    with click.progressbar(
        length=len(variants), label="Writing sheets", show_pos=True, file=sys.stderr
    ) as bar:
        warnings = write_sheets(source, variants, out, lambda: bar.update(1))
    distinct, constant = variety(assignment)
    students = "1 student" if len(variants) == 1 else f"{len(variants)} students"
    noun = "variant" if distinct == 1 else "variants"
    lines = [
        f"Handouts for {students}: {out / 'students'}",
        f"Answer keys, for you alone: {out / 'keys'}",
        f"All sheets, for printing: {out / MERGED}",
    ]
    notes = [f"The assignment has {distinct:,} distinct {noun}."]
    if any(assignment.load(entry.id).kind == "question" for entry in assignment.entries):
        notes.append("Beyond that, each student has their own numbers in the questions.")
    if constant:
        notes.append(f"The same for everybody: {', '.join(constant)}.")
    notes += [f"Warning: {warning}" for warning in warnings]
    for line in (*lines, *(fill(note, 80) for note in notes)):
        click.echo(printable(line, 10_000))
