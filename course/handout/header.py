"""Reads and writes the comment lines by which a starter names its variant.

They hold no secret. Official grading never reads them, so changing them changes only a student's
own checks.
"""

import re
from typing import Any, NamedTuple

from ridgemark.graders.calling.runner import HINTS, MOST_FOR_NEAR_MISS, Rules
from ridgemark.graders.errors import UnusableSubmission
from ridgemark.graders.report import HandItem, printable
from ridgemark.graders.sandbox.limits import Limits

MARKER = "# ridgemark-variant:"
PRACTICE_FILE = "practice.ridgemark"
_WIDTH = 56
_LARGEST = 2**20
_HIGHEST_LIMITS = Limits(3600, 3600, 2**16)


class StoredRules(NamedTuple):
    """The fields of `Rules` that a header and a practice file hold."""

    limits: Limits
    libraries: tuple[str, ...]
    stand_ins: dict[str, str]
    only_defined: bool
    hints: str = "line"
    near_miss: float = 0
    by_hand: tuple[HandItem, ...] = ()

    @classmethod
    def of(cls, rules: Rules) -> "StoredRules":
        """Return the part of these rules that is stored."""
        fields = {name: getattr(rules, name) for name in cls._fields}
        return cls(**{**fields, "stand_ins": dict(rules.stand_ins)})

    def restored(self) -> Rules:
        """Return the rules to grade by. Raise ValueError if a limit is out of range."""
        if not all(0 < limit <= most for limit, most in zip(self.limits, _HIGHEST_LIMITS)):
            raise ValueError("a limit is out of range")
        if self.hints not in HINTS or not 0 <= self.near_miss <= MOST_FOR_NEAR_MISS:
            raise ValueError("a setting is out of range")
        return Rules(**self._asdict())


class Header(NamedTuple):
    """What a starter says about its variant.

    mark: a number that is equal in a starter and in its practice file.
    tasks: by id, how to make the task from the catalogue, or None if it is not in there.
    """

    mark: int
    title: str
    convention: Any
    dealt: bool
    rules: Rules
    tasks: dict[str, Any]


class _StoredHeader(NamedTuple):
    mark: int
    title: str
    convention: Any
    dealt: bool
    rules: StoredRules
    tasks: dict[str, Any]


def header_lines(header: Header) -> str:
    """Return the header as the comment lines that go into a starter."""
    import json
    import zlib
    from base64 import b64encode

    fields = {**header._asdict(), "rules": StoredRules.of(header.rules)}
    text = json.dumps(list(fields.values()), separators=(",", ":"))
    code = b64encode(zlib.compress(text.encode(), 9)).decode()
    return "\n".join(f"{MARKER} {code[at : at + _WIDTH]}" for at in range(0, len(code), _WIDTH))


def read_header(text: str, file: str) -> Header | None:
    """Return the header in a file's text, or None if it has none.

    Where it holds several, as a notebook's history may, the last one counts.
    """
    if MARKER[2:] not in text:
        return None
    blocks = re.findall(rf"(?m)(?:^[ \t]*#[ \t]*{MARKER[2:]}.*(?:\n|\Z))+", text)
    if not blocks:
        return None
    import zlib
    from binascii import a2b_base64

    from ridgemark.graders.stored import read_json

    try:
        code = "".join(line.partition(":")[2] for line in blocks[-1].splitlines())
        inflater = zlib.decompressobj()
        content = inflater.decompress(a2b_base64(code), _LARGEST)
        if not inflater.eof:
            raise ValueError("the header is cut short or too large")
        mark, title, convention, dealt, rules, tasks = read_json(_StoredHeader, content)
        tasks = {printable(id, 200): task for id, task in tasks.items()}
        return Header(mark, printable(title), convention, dealt, rules.restored(), tasks)
    except (ValueError, zlib.error):
        raise damaged_header(file) from None


def damaged_header(file: str) -> UnusableSubmission:
    """Return the error for a file whose header cannot be used."""
    return UnusableSubmission(
        f"The `{MARKER}` lines in {file} are damaged: copy them again from your starter."
    )
