"""The comment lines by which a starter names its variant. They hold no secret.

Official grading never reads them, so changing them changes only a student's own checks.
"""

import re
from typing import Any, NamedTuple

from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.errors import UnusableSubmission
from ridgemark.graders.report import printable
from ridgemark.graders.sandbox.limits import Limits

MARKER = "# ridgemark-variant:"
PRACTICE_FILE = "practice.ridgemark"
_WIDTH = 56
_LARGEST = 2**20
_HIGHEST_LIMITS = Limits(3600, 3600, 2**16)


class Header(NamedTuple):
    """mark: equal in a starter and in its practice file.

    tasks: by id, how to make the task from the catalogue, or None if it is not in there.
    """

    mark: int
    title: str
    convention: Any
    dealt: bool
    rules: Rules
    tasks: dict[str, Any]


def header_lines(header: Header) -> str:
    import json
    import zlib
    from base64 import b64encode

    fields = {**header._asdict(), "rules": stored_rules(header.rules)}
    text = json.dumps(list(fields.values()), separators=(",", ":"))
    code = b64encode(zlib.compress(text.encode(), 9)).decode()
    return "\n".join(f"{MARKER} {code[at : at + _WIDTH]}" for at in range(0, len(code), _WIDTH))


def read_header(text: str, file: str) -> Header | None:
    """Where a file holds several, as a notebook's history may, the last one counts."""
    if MARKER[2:] not in text:
        return None
    blocks = re.findall(rf"(?m)(?:^[ \t]*#[ \t]*{MARKER[2:]}.*(?:\n|\Z))+", text)
    if not blocks:
        return None
    import json
    import zlib
    from binascii import a2b_base64

    try:
        code = "".join(line.partition(":")[2] for line in blocks[-1].splitlines())
        inflater = zlib.decompressobj()
        content = inflater.decompress(a2b_base64(code), _LARGEST)
        mark, title, convention, dealt, rules, tasks = json.loads(content if inflater.eof else "")
        tasks = {printable(id, 200): task for id, task in tasks.items()}
        return Header(mark, printable(title), convention, bool(dealt), checked_rules(rules), tasks)
    except (AttributeError, RecursionError, TypeError, ValueError, zlib.error):
        raise damaged(file) from None


def damaged(file: str) -> UnusableSubmission:
    return UnusableSubmission(
        f"The `{MARKER}` lines in {file} are damaged: copy them again from your starter."
    )


def stored_rules(rules: Rules) -> list[Any]:
    """Return the rules as a starter's header and a practice file hold them."""
    return [rules.limits, rules.libraries, rules.stand_ins, rules.only_defined]


def checked_rules(fields: Any) -> Rules:
    """Rules from the list that JSON makes of them. Raises TypeError or ValueError."""
    limits, libraries, stand_ins, only_defined = fields
    if not all(0 < limit <= most for limit, most in zip(limits, _HIGHEST_LIMITS, strict=True)):
        raise ValueError
    stand_ins = dict(stand_ins)
    if not all(isinstance(text, str) for text in (*libraries, *stand_ins, *stand_ins.values())):
        raise TypeError
    limits = Limits(limits[0], limits[1], int(limits[2]))
    return Rules(limits, tuple(libraries), stand_ins, bool(only_defined))
