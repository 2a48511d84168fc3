"""Reads the files of a submission, from a folder or a zip, within limits of size and number."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from stat import S_ISLNK
from typing import Protocol

from ..errors import UnusableSubmission
from ..report import printable

MB = 2**20
LARGEST_CODE = 2 * MB
LARGEST_FILE = 100 * MB
LARGEST_ARCHIVE = 300 * MB
MOST_FILES = 5000
CODE_SUFFIXES = (".py", ".ipynb")

_CLUTTER = {"__MACOSX", "__pycache__", "site-packages", "node_modules", "venv"}
_OURS = Path(__file__).resolve().parents[2]
_OUR_FOLDERS = [_OURS / name for name in ("reference", "exercises", "graders", "course")]


class Files(Protocol):
    """A set of files that can be read by name. Names are relative, with forward slashes."""

    def names(self) -> list[str]:
        """Return the names of the files, sorted."""

    def read(self, name: str) -> bytes | None:
        """Return the content of a regular file among these, or None."""


def is_clutter(name: str) -> bool:
    """Return whether a path is hidden, or lies in a folder that tools leave behind."""
    return any(part.startswith(".") or part in _CLUTTER for part in name.split("/"))


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise UnusableSubmission(f"{printable(name)} is larger than the limit of {limit // MB} MB.")


def read_file(path: Path) -> bytes:
    """Return a file's content, or refuse the submission if it is too large or unreadable."""
    try:
        _check_size(path.name, path.stat().st_size, LARGEST_FILE)
        return path.read_bytes()
    except OSError as error:
        raise UnusableSubmission(f"Cannot read {printable(str(path))}: {error.strerror}.") from None


class Folder:
    """The files in a folder on disk.

    It follows no link out of the folder, and never serves our own source from a checkout.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()

    def names(self) -> list[str]:
        """Return the names of the files, sorted."""
        found = []
        for name in self._walk():
            found.append(name)
            if len(found) > MOST_FILES:
                raise UnusableSubmission(f"{self.root.name} holds more than {MOST_FILES} files.")
        return sorted(found)

    def _walk(self) -> Iterator[str]:
        for folder, subfolders, files in os.walk(self.root):
            base = Path(folder).relative_to(self.root)
            subfolders[:] = [s for s in subfolders if not is_clutter(s) and len(base.parts) < 20]
            yield from ((base / name).as_posix() for name in files if not is_clutter(name))

    def read(self, name: str) -> bytes | None:
        """Return the content of a regular file among these, or None."""
        if is_clutter(name) or not os.path.isfile(self.root / name):
            return None
        path = (self.root / name).resolve()
        ours = any(path.is_relative_to(folder) for folder in _OUR_FOLDERS)
        return read_file(path) if path.is_relative_to(self.root) and not ours else None


class Archive:
    """The files in a zip. They are read in place, and nothing is unpacked to disk."""

    def __init__(self, path: Path) -> None:
        import io
        import zipfile

        self._label = printable(path.name)
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(read_file(path)))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise UnusableSubmission(f"{self._label} is not a readable zip file.") from None
        entries = self._zip.infolist()
        if len(entries) > MOST_FILES:
            raise UnusableSubmission(f"{self._label} holds more than {MOST_FILES} files.")
        _check_size(f"{path.name}, unpacked,", sum(e.file_size for e in entries), LARGEST_ARCHIVE)
        self._entries = {}
        for entry in entries:
            name = PurePosixPath(entry.filename.replace("\\", "/"))
            if name.is_absolute() or ".." in name.parts or S_ISLNK(entry.external_attr >> 16):
                raise UnusableSubmission(
                    f"{self._label} holds a link or a path that leads outside it: "
                    f"{printable(entry.filename, 100)}."
                )
            if not entry.is_dir() and not is_clutter(str(name)):
                self._entries[str(name)] = entry

    def names(self) -> list[str]:
        """Return the names of the files, sorted."""
        return sorted(self._entries)

    def read(self, name: str) -> bytes | None:
        """Return the content of a regular file among these, or None."""
        if name not in self._entries:
            return None
        entry = self._entries[name]
        _check_size(name, entry.file_size, LARGEST_FILE)
        # Other methods inflate a whole block at once, whatever size the entry declares.
        if entry.compress_type not in (0, 8):
            raise UnusableSubmission(f"{self._label} must be zipped with the usual Deflate method.")
        try:
            with self._zip.open(entry) as file:
                return file.read(entry.file_size)
        except Exception as error:  # zipfile and zlib raise half a dozen unrelated types.
            cause = printable(str(error), 200)
            raise UnusableSubmission(f"{self._label} cannot be unpacked: {cause}.") from None
