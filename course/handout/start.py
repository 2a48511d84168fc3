"""Gives a student their folder from the class's handout, and never writes over their work."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable

from ..files import write_atomically
from .archive import files_for
from .header import PRACTICE_FILE
from .seals import plain_id


class Started(NamedTuple):
    """Where a student's files are. `kept` names those that were there already, and changed."""

    title: str
    folder: Path
    written: list[str]
    kept: list[str]


def start(handout: Path, id: str, folder: Path | None = None) -> Started:
    """Write those of the student's files that the folder lacks.

    The folder is named after the assignment and the id, unless one is given.
    """
    if not 0 < len(plain_id(id)) <= 320:
        raise UsageError("--id needs your student number, login or email address.")
    title, files = files_for(handout, id)
    if folder is None:
        words = [*re.findall(r"\w+", title[:30]), *re.findall(r"\w+", plain_id(id)[:30])]
        folder = Path("-".join(words).lower() or "homework")
    present = [name for name in files if os.path.lexists(folder / name)]
    kept = [name for name in present if not _holds(folder / name, files[name])]
    if PRACTICE_FILE in kept:
        raise UsageError(
            f"{printable(str(folder))} holds another sheet, or an earlier version of yours. "
            "Nothing was changed: name a new folder with --out, and copy your answers into it."
        )
    written = [name for name in files if name not in present]
    for name in written:
        write_atomically(folder / name, files[name])
    return Started(title, folder, written, kept)


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
