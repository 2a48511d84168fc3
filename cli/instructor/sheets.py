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
    help="Gets handout.zip, students/, keys/ and print.pdf.",
)
@click.option(
    "--moodle",
    metavar="CSV",
    type=click.Path(path_type=Path),
    help="A Moodle grading worksheet, if the roster is not one: also write moodle.zip.",
)
def command(
    source: str, roster: Path | None, count: int | None, out: Path, moodle: Path | None
) -> None:
    """Write each student's sheet, starters and answer key."""
    if (roster is None) == (count is None):
        raise UsageError("Give either --roster CSV or --count N.")
    if not all(map(find_spec, _EXTRA)):
        raise UsageError('Sheets need the `sheets` extra: in the clone, pip install ".[sheets]"')
    from ridgemark.course.assignment.assignment import load_assignment
    from ridgemark.course.handout.archive import HANDOUT
    from ridgemark.course.sheets.moodle_zip import MOODLE_ZIP, is_worksheet, participants
    from ridgemark.course.sheets.run import MERGED, write_sheets
    from ridgemark.course.tables.roster import anonymous, read_roster
    from ridgemark.course.variants.variants import deal, variety
    from ridgemark.graders.report import printable

    assignment = load_assignment(source)
    listed = read_roster(roster) if roster else anonymous(count or 0)
    if roster and not moodle and is_worksheet(roster):
        moodle = roster
    numbers = participants(moodle, listed) if moodle else {}
    variants = deal(assignment, listed, out)
    with click.progressbar(
        length=len(variants), label="Writing sheets", show_pos=True, file=sys.stderr
    ) as bar:
        warnings = write_sheets(source, variants, out, lambda: bar.update(1), numbers)
    distinct, constant = variety(assignment)
    students = "1 student" if len(variants) == 1 else f"{len(variants)} students"
    noun = "variant" if distinct == 1 else "variants"
    lines = [
        f"To post for {students}: {_with_size(out / HANDOUT)}",
        f"Each student's own folder: {out / 'students'}",
        f"Answer keys, for you alone: {out / 'keys'}",
        f"All sheets, for printing: {out / MERGED}",
    ]
    if numbers:
        lines.append(f"For Moodle's feedback files: {_with_size(out / MOODLE_ZIP)}")
        if absent := [student.id for student in listed if student.id not in numbers]:
            warnings.append(f"{MOODLE_ZIP} lacks those not in the worksheet: {', '.join(absent)}.")
    notes = [f"The assignment has {distinct:,} distinct {noun}."]
    if any(assignment.load(entry.id).kind == "question" for entry in assignment.entries):
        notes.append("Beyond that, each student has their own numbers in the questions.")
    if constant:
        notes.append(f"The same for everybody: {', '.join(constant)}.")
    notes += [f"Warning: {warning}" for warning in warnings]
    for line in (*lines, *(fill(note, 80) for note in notes)):
        click.echo(printable(line, 10_000))


def _with_size(path: Path) -> str:
    return f"{path} ({path.stat().st_size / 1e6:.1f} MB)"
