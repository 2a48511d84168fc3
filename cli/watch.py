"""Grades again whenever the work is saved, for `grade FILE --watch`."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from ridgemark.graders.errors import RidgemarkError
from ridgemark.graders.source.files import Folder

_POLL_SECONDS = 0.01
# Looking takes at most about a twentieth of a core, however full the folder is.
_REST = 20


def watch(path: Path, also: Path | None, grade: Callable[[], int]) -> int:
    """Call `grade` after each change to `path` or `also`, until Ctrl-C. Return its last status."""
    status, graded, seen = 1, None, _state(path, also)
    with suppress(KeyboardInterrupt):
        while True:
            start = time.process_time()
            before, seen = seen, _state(path, also)
            pause = max(_POLL_SECONDS, min(_REST * (time.process_time() - start), 0.5))
            # An editor may save in several steps, so the files must stand still for one look.
            if seen == before != graded:
                graded = seen
                status = _run(grade)
                prompt = f"{time.strftime('%H:%M:%S')} Save to grade again; Ctrl-C ends."
                click.secho(prompt, dim=True, err=True)
            time.sleep(pause)
    return status


def _run(grade: Callable[[], int]) -> int:
    click.clear()
    try:
        return grade()
    except RidgemarkError as error:
        click.echo(f"grade: {error}", err=True)
        return error.exit_code


def _state(path: Path, also: Path | None) -> dict[Path, tuple[int, int]]:
    if path.is_dir():
        files = [path / name for name in Folder(path).names() if name.endswith((".py", ".ipynb"))]
    else:
        files = [path, *path.parent.glob("*.py")]
    state = {}
    for file in filter(None, (*files, also)):
        with suppress(OSError):  # It is absent for a moment while an editor replaces it.
            facts = file.stat()
            state[file] = facts.st_mtime_ns, facts.st_size
    return state
