"""Copies one student's files into a private folder of their own, and finds their work there.

The engine takes modules and data from beside the main file, so nobody else's may lie there.
"""

import errno
import hashlib
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ridgemark.graders.errors import UnusableSubmission
from ridgemark.graders.report import printable
from ridgemark.graders.source.files import LARGEST_ARCHIVE, LARGEST_FILE, MB, MOST_FILES
from ridgemark.graders.source.submission import SeveralSolutions, open_submission
from ridgemark.graders.tasks.task import Spec

from .download import Download, FolderDownload, escapes
from .readings import HandinReading

_MOST_ZIPS = 10
# What Canvas and browsers add to the name of a second copy.
_COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))(?=\.py$)")
_BAD_NAME = (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EILSEQ)


class Work(NamedTuple):
    """One student's files by name, and a sentence for each that was left out."""

    files: Mapping[str, bytes]
    left_out: tuple[str, ...] = ()

    def digest(self) -> str:
        """Return a hash that changes whenever the student's files do."""
        digest = hashlib.sha256(ascii(self.left_out).encode())
        for name, content in sorted(self.files.items()):
            digest.update(f"{name!a} {len(content)} ".encode())
            digest.update(content)
        return digest.hexdigest()


def collect(download: Download, names: Mapping[str, str]) -> Work:
    """Read one student's files. `names` maps their own names to those in the download."""
    if len(names) > MOST_FILES:
        raise UnusableSubmission(f"The submission holds more than {MOST_FILES} files.")
    sizes, left_out = {}, []
    for name, source in names.items():
        size, shown = download.size(source), printable(name, 100)
        if escapes(name.replace("\\", "/")):
            raise UnusableSubmission(f"The path {shown} leads outside the submission.")
        if size is None:
            left_out.append(f"{shown} is left out: it is a link or a special file.")
        elif size > LARGEST_FILE:
            left_out.append(f"{shown} is left out: it is over {LARGEST_FILE // MB} MB.")
        else:
            sizes[name] = size
    if sum(sizes.values()) > LARGEST_ARCHIVE:
        raise UnusableSubmission(f"The submission is larger than {LARGEST_ARCHIVE // MB} MB.")
    files = {}
    for name, size in sizes.items():
        with download.open(names[name]) as file:
            files[name] = file.read(size)
    return Work(files, tuple(left_out[:5]))


def collect_folder(folder: Path) -> Work:
    """Read a folder that holds one student's files and nothing else."""
    download = FolderDownload(folder)
    return collect(download, {name: name for name in download.names() if name[-1] != "/"})


def doubled_module(work: Work) -> str:
    """Return a sentence if a module that the code imports was handed in in two versions."""
    for name, content in work.files.items():
        original = _COPY_NUMBER.sub("", name)
        if work.files.get(original, content) != content:
            module = re.escape(Path(original).stem)
            # A line of a notebook starts after a quote mark.
            pattern = rf'(?m)^[ \t"]*(import +([\w.]+, *)*|from +){module}\b'.encode()
            importers = (text for other, text in work.files.items() if other != name)
            if any(re.search(pattern, text) for text in importers):
                return printable(f"It holds two versions of a module: {original} and {name}.")
    return ""


@contextmanager
def solutions(
    work: Work, specs: Sequence[Spec], within: Path | None = None
) -> Iterator[list[HandinReading]]:
    """Give every way to read the work, from a folder that lasts as long as the block."""
    with tempfile.TemporaryDirectory(prefix="ridgemark-", dir=within) as private:
        folder = Path(private)
        for name, content in work.files.items():
            _write(folder, name, content)
        try:
            found = _readings(folder, work, specs)
        except UnusableSubmission as refusal:
            reason = str(refusal).replace(printable(str(folder / "_"))[:-1], "")
            reason = reason.replace(printable(private), "The submission")
            raise UnusableSubmission(" ".join([reason, *work.left_out])) from None
        yield found


def _write(folder: Path, name: str, content: bytes) -> None:
    try:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with open(folder / name, "xb") as file:
            file.write(content)
    except OSError as error:
        if error.errno not in _BAD_NAME:
            raise
        raise UnusableSubmission(
            f"{printable(name, 100)} cannot be a file's name: {error.strerror}."
        ) from None


def _readings(folder: Path, work: Work, specs: Sequence[Spec]) -> list[HandinReading]:
    """Return the readings of the loose files and of each zip, less those that answer nothing."""
    zips = sorted(name for name in work.files if name.lower().endswith(".zip"))
    if len(zips) > _MOST_ZIPS:
        raise UnusableSubmission(f"The submission holds more than {_MOST_ZIPS} zips.")
    found, refusals = [], []
    for archive in ["", *zips]:
        try:
            submissions = [open_submission(folder / archive, [spec.functions for spec in specs])]
        except SeveralSolutions as several:
            submissions = several.candidates
        except UnusableSubmission as refusal:  # A zip may well hold nothing but data.
            refusals.append(refusal)
            continue
        found += [HandinReading(submission, archive) for submission in submissions]
    if not found:
        raise refusals[-1]
    return [reading for reading in found if any(map(reading.answers, specs))] or found[:1]
