"""Reads a folder or zip of submissions file by file, and never follows a link in it."""

import os
import stat
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Protocol

from ridgemark.graders.errors import GraderFault, UnusableSubmission, UsageError
from ridgemark.graders.report import printable
from ridgemark.graders.source.files import is_clutter

_DEEPEST = 24


class Download(Protocol):
    """The files of a whole class, as the instructor downloaded them.

    Names are relative, with forward slashes. That of an empty folder ends in one.
    """

    def names(self) -> Iterator[str]:
        """Yield the name of every file and empty folder."""

    def size(self, name: str) -> int | None:
        """Return a file's size in bytes, or None if it is not a regular file."""

    def open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        """Open a file to read its bytes."""


def escapes(name: str) -> bool:
    """Return whether a name leads outside the folder that holds it."""
    return name.startswith("/") or name[1:3] == ":/" or ".." in name.split("/")


class FolderDownload:
    """A download that is a folder. `without` are paths in it to pass over, such as the results."""

    def __init__(self, root: Path, without: Collection[Path] = ()) -> None:
        self._root = root.resolve()
        self._without = {str(path.resolve()) for path in without}

    def names(self) -> Iterator[str]:
        """Yield the name of every file and empty folder."""
        return self._walk("")

    def _walk(self, folder: str) -> Iterator[str]:
        try:
            entries = sorted(os.scandir(self._root / folder), key=lambda entry: entry.name)
        except OSError:
            if not folder:
                raise
            yield folder + "*"  # Reading it fails again later, for its owner alone.
            return
        entries = [e for e in entries if not is_clutter(e.name) and e.path not in self._without]
        if folder and not entries:
            yield folder
        for entry in entries:
            if entry.is_dir(follow_symlinks=False) and folder.count("/") < _DEEPEST:
                yield from self._walk(f"{folder}{entry.name}/")
            else:
                yield folder + entry.name

    def size(self, name: str) -> int | None:
        """Return a file's size in bytes, or None if it is not a regular file."""
        facts = os.lstat(self._root / name)
        return facts.st_size if stat.S_ISREG(facts.st_mode) else None

    def open(self, name: str) -> IO[bytes]:
        """Open a file, without following a link or waiting on a pipe."""
        careful = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
        return open(self._root / name, "rb", opener=lambda p, flags: os.open(p, flags | careful))


class ZipDownload:
    """A download that is a zip.

    Unlike a student's own zip, it has no limit as a whole: a bad entry concerns only its owner.
    """

    def __init__(self, path: Path) -> None:
        try:
            self._zip = zipfile.ZipFile(path)
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise UsageError(f"{printable(str(path))} is not a folder or a readable zip.") from None
        self._entries = {_name(entry): entry for entry in self._zip.infolist()}

    def names(self) -> Iterator[str]:
        """Yield the name of every file and empty folder, except clutter."""
        listed = filter(None, map(_name, self._zip.infolist()))
        names = sorted(name for name in listed if escapes(name) or not is_clutter(name))
        for name, following in zip(names, [*names[1:], ""]):
            if not (name.endswith("/") and following.startswith(name)):
                yield name

    def size(self, name: str) -> int | None:
        """Return the size that an entry declares. Refuse a link, or a path that leads outside."""
        entry = self._entries[name]
        if escapes(name) or stat.S_ISLNK(entry.external_attr >> 16):
            raise UnusableSubmission(
                f"It holds a link or a path that leads outside it: {printable(name, 100)}."
            )
        return entry.file_size

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        """Open an entry. Damage to the download is a fault, and not the student's doing."""
        entry = self._entries[name]
        # Other methods inflate a whole block at once, whatever size the entry declares.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise GraderFault("The download must be zipped with the usual Deflate method.")
        try:
            with self._zip.open(entry) as file:
                yield file
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
            raise GraderFault(f"The download is damaged: {printable(str(error), 200)}.") from None


def _name(entry: zipfile.ZipInfo) -> str:
    return entry.filename.replace("\\", "/").removeprefix("./")


def open_download(path: Path, without: Collection[Path] = ()) -> Download:
    """Open the folder or zip at `path`."""
    if not path.exists():
        raise UsageError(f"There is no folder or zip {printable(str(path))}.")
    return FolderDownload(path, without) if path.is_dir() else ZipDownload(path)
