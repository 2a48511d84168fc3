"""Looks after the scratch folder, the only place where a worker may write."""

import os
import stat
import sys
from contextlib import suppress
from itertools import count
from typing import Any

_WORKING_FOLDER = os.path.join("course", "work")


def enter() -> None:
    """Move from the top of scratch to a working folder in which the code can write as at home.

    At home it may write to `figures/a.png` or `../results/a.txt`. So the working folder has
    parents within scratch, and a folder is created whenever a file in it is opened for writing.
    """
    scratch = os.path.join(os.getcwd(), "")
    os.makedirs(_WORKING_FOLDER)
    os.chdir(_WORKING_FOLDER)

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and arguments[2] & os.O_CREAT:
            with suppress(OSError, RecursionError):  # Opening the file then reports the cause.
                path = os.path.abspath(os.fsdecode(arguments[0]))
                if path.startswith(scratch):
                    os.makedirs(os.path.dirname(path), exist_ok=True)

    sys.addaudithook(audit)


def empty(scratch: str) -> bool:
    """Remove everything in a folder, however deep, and return whether that succeeded.

    Each subfolder is first moved to the top, so that neither the paths nor the stack grow.
    """
    places = (os.path.join(scratch, f"removed-{number}") for number in count())
    pending = [scratch]
    try:
        while pending:
            folder = pending.pop()
            for entry in list(os.scandir(folder)):
                if not _is_folder(entry):
                    os.unlink(entry.path)
                    continue
                os.chmod(entry.path, stat.S_IRWXU)
                place = next(place for place in places if not os.path.lexists(place))
                os.rename(entry.path, place)
                pending.append(place)
            if folder != scratch:
                os.rmdir(folder)
    except OSError:
        return False
    return True


def _is_folder(entry: os.DirEntry[str]) -> bool:
    """Return whether it is a real folder, and neither a link nor a Windows junction to one."""
    details = entry.stat(follow_symlinks=False)
    return stat.S_ISDIR(details.st_mode) and not getattr(details, "st_reparse_tag", 0)
