"""Writes a new course folder, with a first assignment or a ready-made one."""

import os
from collections.abc import Iterable
from pathlib import Path

from ridgemark.graders.errors import UsageError, did_you_mean

from ..edition import PACKAGE
from ..files import write_atomically

ASSIGNMENT, ROSTER, GITIGNORE = "assignment.toml", "roster.csv", ".gitignore"
_SOURCES = Path(PACKAGE, "templates", "new")


def ready_made() -> list[str]:
    """Return the names of the ready-made assignments."""
    return sorted(path.stem for path in (_SOURCES / "ready").glob("*.toml"))


def write_course(folder: Path, start: str | None = None) -> list[str]:
    """Write a course's first files, and return the names of those that were written.

    A roster or .gitignore that is already there is kept.
    """
    if start is not None and start not in (names := ready_made()):
        hint = did_you_mean(start, names) or f" There are {', '.join(names)}."
        raise UsageError(f"There is no ready-made assignment {start!r}.{hint}")
    refuse_existing(folder, [ASSIGNMENT])
    opening = (_SOURCES / (f"ready/{start}.toml" if start else "first.toml")).read_text("utf-8")
    write_atomically(folder / ASSIGNMENT, f"{opening}\n{options()}")
    return [ASSIGNMENT, *write_companions(folder)]


def options() -> str:
    """Return the part of every new assignment that sets `near_miss` and shows the optional keys."""
    return (_SOURCES / "options.toml").read_text("utf-8")


def refuse_existing(folder: Path, names: Iterable[str]) -> None:
    """Raise UsageError if the folder already has one of these files."""
    for name in names:
        if os.path.lexists(folder / name):
            raise UsageError(f"{folder / name} exists already: name another folder.")


def write_companions(folder: Path) -> list[str]:
    """Write the roster and the .gitignore where they are missing, and return their names."""
    sources = {ROSTER: ROSTER, GITIGNORE: "gitignore"}
    written = [name for name in sources if not (folder / name).exists()]
    for name in written:
        write_atomically(folder / name, (_SOURCES / sources[name]).read_bytes())
    return written
