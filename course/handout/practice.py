"""Reads a practice file, which holds one variant's cases, expected values and known mistakes.

It is a signature, a CRC-32 of the rest, and parts that each start with their length: an index,
then two for each way to call a function (see `Frozen`). Reading it needs no oracle.
"""

import struct
import zlib
from collections.abc import Iterable, Sequence
from math import inf
from pathlib import Path
from typing import Any, NamedTuple

from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.errors import UsageError
from ridgemark.graders.questions.answerable import Answerable
from ridgemark.graders.report import printable
from ridgemark.graders.source.files import read_file
from ridgemark.graders.stored import checked
from ridgemark.graders.tasks.frozen_task import (
    Frozen,
    FrozenTask,
    checked_spec,
    inflate,
    reading,
)
from ridgemark.graders.tasks.task import Spec, Task

from .first_roles import first_roles
from .header import PRACTICE_FILE as PRACTICE_FILE
from .header import StoredRules

_SIGNATURE = b"Ridgemark practice 1\n"
_NUMBER = struct.Struct("<I")
_MOST_TASKS = 500


class _Index(NamedTuple):
    """The first part of the file, with an entry for each exercise."""

    mark: int
    title: str
    rules: StoredRules
    entries: list[dict[str, Any]]


class Practice(NamedTuple):
    """The contents of a practice file.

    left_out: the ids of the exercises that could not be stored as data.
    """

    title: str
    tasks: Sequence[Task | Answerable]
    rules: Rules
    mark: int
    left_out: tuple[str, ...]


def read_practice(path: Path) -> Practice:
    """Read the practice file at this path."""
    return parse_practice(read_file(path), printable(path.name))


def parse_practice(content: bytes, name: str = PRACTICE_FILE) -> Practice:
    """Return what a practice file's bytes hold. Raise UsageError if they are damaged."""
    damaged = f"{name} is damaged, or from another version of Ridgemark: get it again."
    checksum, body = content[len(_SIGNATURE) :][:4], content[len(_SIGNATURE) + 4 :]
    if not content.startswith(_SIGNATURE) or checksum != _NUMBER.pack(zlib.crc32(body)):
        raise UsageError(damaged)
    with reading(damaged):
        parts = _parts(body)
        mark, title, rules, entries = checked(_Index, inflate(parts.pop()))
        if len(entries) > _MOST_TASKS:
            raise ValueError
        tasks: list[Task | Answerable] = []
        for entry in entries:
            if "question" in entry:
                tasks.append(_question(entry["question"]))
            elif "left_out" not in entry:
                specs = map(checked_spec, [entry["spec"], *entry.get("editions", ())])
                task, *editions = (_task(spec, parts, entry["dealt"], damaged) for spec in specs)
                task.editions = editions
                tasks.append(task)
        left_out = tuple(printable(e["left_out"], 200) for e in entries if "left_out" in e)
        return Practice(printable(title), tasks, rules.restored(), mark, left_out)


def _task(spec: Spec, parts: list[bytes], dealt: object, damaged: str) -> FrozenTask:
    """Return the task that the next two parts hold, and take those from the list."""
    stored, roles = Frozen(parts.pop(), parts.pop()), first_roles(spec.arguments)
    return FrozenTask(spec, stored, damaged, dealt=bool(dealt), default_roles=roles)


def _question(data: Any) -> Answerable:
    """Return a stored question, after checking all that grading will read from it."""
    from ridgemark.graders.questions.question import QuestionTask

    task = QuestionTask.from_json(data)
    checked_spec(task.spec._replace(returns={blank.name: 1 for blank in task.blanks}))
    name, text = data["data_file"] or ("", "")
    texts = [name, text, *(blank.letters for blank in task.blanks)]
    for key in task.keys:
        texts += [words for wrong in key.wrong for words in (wrong.id, wrong.message)]
    checked(list[str], texts)
    if len(task.keys) not in (0, len(task.blanks)):
        raise ValueError
    if not all(0 <= b.within < inf and not (b.letters and b.within) for b in task.blanks):
        raise ValueError
    for key in task.keys:
        for value in (key.value, *(wrong.value for wrong in key.wrong)):
            key.source(value)  # Fails here, not in grading, if it is malformed.
    return task


def join_parts(parts: Iterable[bytes]) -> bytes:
    """Return the bytes of a practice file that has these parts."""
    body = b"".join(_NUMBER.pack(len(part)) + part for part in parts)
    return _SIGNATURE + _NUMBER.pack(zlib.crc32(body)) + body


def split_parts(content: bytes) -> list[bytes]:
    """Return the parts that `join_parts` was given."""
    return _parts(content[len(_SIGNATURE) + _NUMBER.size :])[::-1]


def _parts(body: bytes) -> list[bytes]:
    """Split a file's body into its parts, and return them with the last one first."""
    parts: list[bytes] = []
    at = 0
    while at < len(body):
        size = int.from_bytes(body[at : at + _NUMBER.size], "little")
        at += _NUMBER.size + size
        if at > len(body) or len(parts) > 2 * _MOST_TASKS:
            raise ValueError
        parts.append(body[at - size : at])
    return parts[::-1]
