"""Defines `grade mark`, which opens the page on which staff mark by hand."""

import signal
import sys
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING

import click

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from ..strict import StrictCommand

if TYPE_CHECKING:
    from ridgemark.course.marking.desk import Desk
    from ridgemark.course.marking.publisher import Publisher


@click.command("mark", cls=StrictCommand)
@click.argument("out", type=click.Path(path_type=Path))
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]"
)
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="CSV",
    help="Write the marks to a new file, as overrides, and stop.",
)
@click.option(
    "--import",
    "table",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    metavar="CSV",
    help="Take the rows of an overrides file as marks, and stop.",
)
def command(out: Path, port: int, export: Path | None, table: Path | None) -> int:
    """Mark answers, plots and failed code by hand.

    OUT is the --out folder of `grade class`. Each mark is saved at once, and reaches its grades,
    gradebook and feedback within moments. The exit code is 3 if they could not be updated.
    """
    from ridgemark.course.classrun.marks_csv import export_marks, import_marks
    from ridgemark.course.files import write_atomically
    from ridgemark.course.marking.desk import Desk
    from ridgemark.course.marking.publisher import Publisher

    if export and export.exists():
        raise UsageError(printable(f"{export} exists, and may hold your edits: name a new file."))
    with closing(Desk(out)) as desk:
        refresh = [sys.executable, "-m", "ridgemark.course.classrun.refresh", str(out.resolve())]
        publisher = Publisher(desk, refresh)
        if table:
            _say(f"Marks changed: {import_marks(desk, table, 'import')}.")
        if export:
            write_atomically(export, export_marks(desk))
            _say(f"Wrote {export}")
        if not (table or export):
            _serve(desk, publisher, port)
        elif not table:
            return 0
        if publisher.is_behind():
            publisher.publish()
        if publisher.is_behind():
            _say(f"The marks are saved, but the grades are not up to date. {publisher.problem}")
            return 3
    _say("The grades and the feedback hold every mark.")
    return 0


def _serve(desk: "Desk", publisher: "Publisher", port: int) -> None:
    from ridgemark.course.classrun.marks_csv import export_marks

    try:
        from ridgemark.course.marking.server import LOOPBACK, MarkingSite, listen
    except ModuleNotFoundError as error:
        raise UsageError(
            f"The marking page needs {error.name}: in the clone, pip install '.[mark]'."
        ) from None
    site = MarkingSite(desk, publisher, partial(export_marks, desk))
    # Being told to end is like Ctrl+C: the last marks are still published.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with listen(port) as listener, suppress(KeyboardInterrupt):
        _say(f"{desk.record.title}: open this address to mark. Whoever has it can change marks.")
        click.echo(f"  http://{LOOPBACK}:{listener.getsockname()[1]}/?token={site.token}")
        _say("Ctrl+C stops. Each mark is saved as you make it.")
        site.serve(listener)


def _say(text: str) -> None:
    click.echo(fill(printable(text), 80, break_on_hyphens=False, break_long_words=False))
