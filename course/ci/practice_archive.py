"""Packs a whole class's practice files into one archive, for the public bundle.

Sheets share most of their exercises, so the files take far less room together than apart.
"""

import io
import lzma
import tarfile
from collections.abc import Iterable
from pathlib import Path

from ridgemark.graders.errors import GraderFault

ARCHIVE = "practice.tar.xz"
COMMON = "common"
# A part that repeats within this many bytes is stored only once.
_WINDOW = 2**26


def pack(files: Iterable[tuple[str, bytes]], most: int) -> bytes | None:
    """Return an archive of these named files, or None if it would take over `most` bytes."""
    packed = io.BytesIO()
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": _WINDOW}]
    with (
        lzma.LZMAFile(packed, "w", filters=filters) as stream,
        tarfile.open(fileobj=stream, mode="w|") as archive,
    ):
        for name, content in files:
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
            if packed.tell() > most:
                return None
    return packed.getvalue() if packed.tell() <= most else None


def unpack(bundle: Path, name: str) -> bytes | None:
    """Return the file of this name in the bundle's archive, or None if there is none."""
    try:
        with tarfile.open(bundle / ARCHIVE, "r:xz") as archive:
            for entry in archive:
                if entry.name == name and (file := archive.extractfile(entry)):
                    return file.read()
    except FileNotFoundError:
        return None
    except (EOFError, lzma.LZMAError, tarfile.TarError):
        raise GraderFault(f"{ARCHIVE} is damaged: build the bundle again.") from None
    return None
