"""Reads one student's files from the handout that a whole class shares.

docs/sheets.md describes the format, and `sheets.handout_writer` writes it.
"""

import hashlib
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import printable
from ridgemark.graders.stored import read_json

from .header import PRACTICE_FILE
from .practice import join_parts
from .seals import masked, plain_id, possible_locks

FORMAT = 1
HANDOUT = "handout.zip"
INDEX = "handout.json"
# Stands wherever a sheet would name its student, until `grade start` puts the id there.
ANYONE = "RIDGEMARKSTUDENT"
# For any one entry as it unpacks, and for all that is unpacked for one student.
LARGEST_ENTRY = 64 * 2**20
_LARGEST_UNPACKED = 1024 * 2**20
_LARGEST_FOLDER = 256 * 2**20
_MOST_FILES = 500
_PLAIN_NAME = re.compile(r"(?i)(?!(con|prn|aux|nul|com\d|lpt\d)(\.|$))\w([\w .,()@+=&-]*[\w)])?")
_FAULTS = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, LookupError, OSError, OverflowError, RuntimeError, ValueError),
)


class Index(NamedTuple):
    """What anybody can read of a handout.

    ids: by the name of each id's lock, its student's key under the lock's mask, in hex.
    """

    format: int
    title: str
    salt: str
    ids: dict[str, str]


class Piece(NamedTuple):
    """A stretch of a pack. Pack 0 is the student's own, and the others are shared."""

    pack: int
    start: int
    size: int


def is_plain_name(name: str) -> bool:
    """Return whether this names a file inside a folder, on every system."""
    return len(name.encode(errors="replace")) <= 200 and bool(_PLAIN_NAME.fullmatch(name))


def sealed_name(key: bytes) -> str:
    """Return the name of the entry that this student's key opens."""
    return f"sealed/{hashlib.sha256(key).hexdigest()[:32]}"


def files_for(handout: Path, id: str) -> tuple[str, dict[str, bytes]]:
    """Return the assignment's title and a student's files, from the zip or its unzipped folder."""
    name = printable(str(handout))
    if not (handout.is_file() or handout.is_dir()):
        raise UsageError(f"There is no file {name}: download {HANDOUT} from your course's page.")
    try:
        with _opened(handout) as read:
            index = _index(read(INDEX), name)
            files = _unpacked(read, _key(index, id, name))
    except _FAULTS:
        raise UsageError(
            f"{name} is damaged, or is not a handout from `grade sheets`: download it again."
        ) from None
    # The id goes into HTML, JSON and Python, so it keeps only what is text in all of them.
    label = re.sub(r"[^\w.@+-]", "", plain_id(id)).encode()
    for file in files.keys() & {"sheet.html", "submit.py", "submit.ipynb"}:
        files[file] = files[file].replace(ANYONE.encode(), label)
    return printable(index.title, 200), files


@contextmanager
def _opened(handout: Path) -> Iterator[Callable[[str], bytes]]:
    """Give a function that reads one entry. Some browsers unzip what they download."""
    if handout.is_dir():
        yield partial(_from_folder, handout)
    else:
        with zipfile.ZipFile(handout) as archive:
            yield partial(_from_zip, archive)


def _from_folder(folder: Path, entry: str) -> bytes:
    path = folder / entry
    if not path.is_file() or path.stat().st_size > LARGEST_ENTRY:
        raise ValueError(entry)
    return path.read_bytes()


def _from_zip(archive: zipfile.ZipFile, entry: str) -> bytes:
    # The other methods unpack all that they are given, whatever size was asked for.
    if archive.getinfo(entry).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(entry)
    with archive.open(entry) as file:
        content = file.read(LARGEST_ENTRY + 1)
    if len(content) > LARGEST_ENTRY:
        raise ValueError(entry)
    return content


def _index(content: bytes, name: str) -> Index:
    version = re.match(rb"\[(\d{1,9}),", content)
    if version and int(version[1]) > FORMAT:
        raise UsageError(f"{name} is from a newer Ridgemark: install it with pip install {name}")
    index = read_json(Index, content)
    if len(index.salt) > 64:
        raise ValueError("the salt is too long")
    return index


def _key(index: Index, id: str, name: str) -> bytes:
    for lock in possible_locks(id, bytes.fromhex(index.salt)):
        if lock.name in index.ids:
            return masked(bytes.fromhex(index.ids[lock.name]), lock.mask)
    raise UsageError(
        f'{name} has no sheet for "{printable(id, 80)}". Try your student number, login or email '
        "address as the class list has it. If you joined late, ask for a new handout."
    )


def _unpacked(read: Callable[[str], bytes], key: bytes) -> dict[str, bytes]:
    """Return the files of the student with this key, put together from their pieces."""
    listing, _, own = _decompressed(masked(read(sealed_name(key)), key)).partition(b"\n")
    recipes = read_json(dict[str, list[Piece]], listing)
    wanted = sorted({piece for pieces in recipes.values() for piece in pieces})
    sizes = [piece.size for pieces in recipes.values() for piece in pieces]
    if len(set(map(str.casefold, recipes))) != len(recipes) or not all(map(is_plain_name, recipes)):
        raise ValueError("a name is unsafe")
    if len(recipes) > _MOST_FILES or min(sizes) < 0 or sum(sizes) > _LARGEST_FOLDER:
        raise ValueError("the folder is too large")
    found, pack, number, unpacked = {}, own, 0, 0
    for piece in wanted:
        if piece.pack != number:
            number, pack = piece.pack, _decompressed(read(f"shared/{piece.pack}.xz"))
            unpacked += len(pack)
        if unpacked > _LARGEST_UNPACKED or not 0 <= piece.start <= len(pack) - piece.size:
            raise ValueError("a piece lies outside its pack")
        found[piece] = pack[piece.start : piece.start + piece.size]
    return {file: _joined(file, [found[p] for p in pieces]) for file, pieces in recipes.items()}


def _joined(file: str, pieces: list[bytes]) -> bytes:
    if file == PRACTICE_FILE:
        return join_parts(zlib.compress(piece, 1) for piece in pieces)
    return b"".join(pieces)


def _decompressed(packed: bytes) -> bytes:
    """Return the content of an xz stream, whose own checksum shows any damage."""
    reader = lzma.LZMADecompressor(lzma.FORMAT_XZ, memlimit=2 * LARGEST_ENTRY)
    content = reader.decompress(packed, LARGEST_ENTRY)
    if not reader.eof:
        raise ValueError("a pack is cut short or too large")
    return content
