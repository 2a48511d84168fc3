"""Writes a new course folder, with a first assignment or a ready-made one."""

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
    if (folder / ASSIGNMENT).exists():
        raise UsageError(f"{folder / ASSIGNMENT} exists already: name another folder.")
    sources = {
        ASSIGNMENT: (f"ready/{start}.toml" if start else "first.toml", "options.toml"),
        ROSTER: (ROSTER,),
        GITIGNORE: ("gitignore",),
    }
    written = [name for name in sources if not (folder / name).exists()]
    for name in written:
        parts = ((_SOURCES / part).read_bytes() for part in sources[name])
        write_atomically(folder / name, b"\n".join(parts))
    return written
