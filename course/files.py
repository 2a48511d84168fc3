"""Writes files so that nobody ever reads half of one, and packs files into a zip."""

import io
import os
import stat
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path


def write_atomically(path: Path, content: str | bytes, mode: int = 0o666) -> None:
    """Write a whole file or nothing, and make any folder that is missing.

    Text is written as UTF-8, with its newlines as they are.
    """
    data = content.encode(errors="replace") if isinstance(content, str) else content
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        if path.is_char_device() or path.is_fifo():
            path.write_bytes(data)  # Such as /dev/null, which must not be replaced.
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def zipped(files: Mapping[str, bytes], mode: int = 0o644, scripts: Collection[str] = ()) -> bytes:
    """Return a zip of these files, by name. The same files always give the same bytes.

    The files named in `scripts` can be run by anyone, and the others get `mode`.
    """
    import zipfile  # Grading one file imports this module, and has no use for zips.

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts even if built on Windows.
            entry.external_attr = (stat.S_IFREG | (0o755 if name in scripts else mode)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
