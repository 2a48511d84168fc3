"""Writes the one handout of a whole class, which `handout.archive` reads.

Most of a student's folder is practice cases, which differ little between variants. So each is
stored once, next to the other variants of its exercise, where xz finds what they have in common.
"""

import hashlib
import hmac
import json
import lzma
import re
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from ridgemark.templates.loader import environment

from ..handout.archive import FORMAT, INDEX, Index, Piece, sealed_name
from ..handout.header import PRACTICE_FILE
from ..handout.practice import split_parts
from ..handout.seals import lock_for, masked, plain_id
from ..tables.roster import Student
from ..wheel import build_wheel

# A student unpacks one whole pack for each exercise, so packs stay small.
_FULL_PACK = 8 * 2**20
_IMAGE = re.compile(rb"(?<=;base64,)([A-Za-z0-9+/=]{1000,})")


class HandoutWriter:
    """A handout to which students are added one at a time. It is kept in `scratch` until done.

    common: the names of the files that are the same for everybody.
    """

    def __init__(
        self, scratch: Path, secret: bytes, students: Sequence[Student], common: Collection[str]
    ) -> None:
        self._scratch, self._common = scratch / "handout", common
        self._scratch.mkdir()
        self._secret = hmac.digest(secret, b"handout.zip", "sha256")
        self._salt = hashlib.sha256(self._secret).digest()[:16]
        self._names = _names(students)
        self._ids: dict[str, str] = {}
        self._sealed: set[str] = set()
        self._stored: dict[bytes, Piece] = {}
        self._open_packs: dict[object, int] = {}
        self._pack_sizes: defaultdict[int, int] = defaultdict(int)

    def add(self, student: Student, files: Mapping[str, str | bytes]) -> None:
        """Store one student's files, which must not name them."""
        own = bytearray()
        recipes: defaultdict[str, list[Piece]] = defaultdict(list)
        for name, given in files.items():
            content = given.encode(errors="replace") if isinstance(given, str) else given
            for shelf, piece in self._pieces(name, content):
                if shelf is None:
                    recipes[name].append(Piece(0, len(own), len(piece)))
                    own += piece
                else:
                    recipes[name].append(self._shared(shelf, piece, name == PRACTICE_FILE))
        packed = _compressed(json.dumps(recipes).encode() + b"\n" + own)
        # The key follows the content, so that no stream is ever used for two texts.
        key = hmac.digest(self._secret, b"key:" + packed, "sha256")
        self._sealed.add(sealed_name(key))
        (self._scratch / Path(sealed_name(key)).name).write_bytes(masked(packed, key))
        for id in self._names[student.id]:
            lock = lock_for(id, self._salt, self._secret)
            self._ids[lock.name] = masked(key, lock.mask).hex()

    def finish(self, title: str, path: Path) -> None:
        """Write the zip, with the student edition in it. Its order says nothing of the roster's."""
        wheel = build_wheel(self._scratch, student=True)
        index = Index(FORMAT, title, self._salt.hex(), dict(sorted(self._ids.items())))
        with zipfile.ZipFile(path, "w") as archive:

            def store(name: str, content: str | bytes) -> None:
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content)

            for name in ("README.txt", "pyproject.toml", "install_wheel.py"):
                template = environment().get_template(f"handout/{name}.j2")
                store(name, template.render(title=title, wheel=wheel.name))
            store(wheel.name, wheel.read_bytes())
            store(INDEX, json.dumps(index))
            for pack in self._pack_sizes:
                store(f"shared/{pack}.xz", _compressed((self._scratch / str(pack)).read_bytes()))
            for name in sorted(self._sealed):
                store(name, (self._scratch / Path(name).name).read_bytes())

    def _pieces(self, name: str, content: bytes) -> Iterator[tuple[object, bytes]]:
        """Cut up a file. Yield each piece with the shelf that shares it, or None to seal it."""
        if name == PRACTICE_FILE:
            index, *parts = split_parts(content)
            yield None, zlib.decompress(index)
            yield from ((position // 2, part) for position, part in enumerate(parts))
        elif name in self._common:
            yield "data", content
        else:
            for position, piece in enumerate(_IMAGE.split(content)):
                yield "images" if position % 2 else None, piece

    def _shared(self, shelf: object, content: bytes, is_deflated: bool) -> Piece:
        """Return where a piece is, after adding it to its shelf's pack if it is new."""
        digest = hashlib.sha256(content).digest()
        if digest not in self._stored:
            content = zlib.decompress(content) if is_deflated else content
            pack = self._open_packs.get(shelf)
            if pack is None or self._pack_sizes[pack] >= _FULL_PACK:
                pack = self._open_packs[shelf] = len(self._pack_sizes) + 1
            with open(self._scratch / str(pack), "ab") as file:
                file.write(content)
            self._stored[digest] = Piece(pack, self._pack_sizes[pack], len(content))
            self._pack_sizes[pack] += len(content)
        return self._stored[digest]


def _names(students: Sequence[Student]) -> dict[str, list[str]]:
    """Return what each student may give as their id. An alias that two could mean is left out."""
    spelt = {
        s.id: [plain_id(name).casefold() for name in (s.id, s.email, *s.aliases)] for s in students
    }
    claims = Counter(name for names in spelt.values() for name in set(names))
    return {
        id: [own, *{alias for alias in aliases if alias and alias != own and claims[alias] == 1}]
        for id, (own, *aliases) in spelt.items()
    }


def _compressed(content: bytes) -> bytes:
    window = max(2**16, min(len(content), _FULL_PACK))
    return lzma.compress(
        content, filters=[{"id": lzma.FILTER_LZMA2, "preset": 1, "dict_size": window}]
    )
