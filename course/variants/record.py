"""Keeps the two files beside an assignment: its secret, and the record of what was dealt.

Each holds a fact about the other, so that the loss of either is noticed.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.graders.stored import checked, read_json
from ridgemark.reference import Convention

from ..assignment.assignment import Assignment
from ..assignment.exercise_list import OBJECTIVES
from ..files import write_atomically
from ..tables.roster import Student, is_safe_id

# Format 2 added options. A file that has none is written as format 1, which every release reads.
FORMAT = 2
_RECORD_SUFFIX = ".dealt.json"


class Hand(NamedTuple):
    """What one student was dealt. `convention` is None where it was the same for all."""

    student: Student
    convention: Convention | None
    exercises: tuple[str, ...]
    seed: int


class Record(NamedTuple):
    """What has been dealt, to each student by id.

    personal: whether the sheets differ. If they do not, the record is safe to lose.
    questions: each one's answers on a few fixed seeds, which show if its generator has changed.
    """

    hands: Mapping[str, Hand] = {}
    personal: bool = False
    deal: str = ""
    questions: Mapping[str, list[float | str]] = {}


class _StoredSecret(NamedTuple):
    secret: str
    dealt: int


class _StoredHand(NamedTuple):
    id: str
    name: str
    email: str
    aliases: tuple[str, ...]
    seed: int
    exercises: tuple[str, ...]
    convention: dict[str, Any] | None


class _StoredRecord(NamedTuple):
    deal: str
    personal: bool
    students: list[_StoredHand]
    questions: dict[str, list[float | str]] = {}


def derive(secret: bytes, *purpose: Any) -> int:
    """Return a 48-bit number that tells nothing of the secret, nor of any other such number."""
    import hmac  # It loads OpenSSL, which a student's own check has no use for.

    return int.from_bytes(hmac.digest(secret, json.dumps(purpose).encode(), "sha256")[:6], "big")


def convention_to_json(convention: Convention) -> dict[str, Any]:
    """Return a convention as records and headers store it."""
    scales = {name: [list(scale) for scale in convention.objective(name)] for name in OBJECTIVES}
    stored = {**convention._asdict(), **scales, "options": dict(convention.options)}
    if not convention.options:
        del stored["options"]
    return stored


def convention_from_json(data: Any) -> Convention:
    """Return the convention that `convention_to_json` wrote. Raise ValueError for anything else."""
    fields = checked(dict[str, Any], data)
    options = checked(dict[str, str], fields.get("options", {}))
    convention = checked(Convention, {**fields, "options": ()}).with_options(**options)
    scales = [scale for name in OBJECTIVES for scale in convention.objective(name)]
    in_range = all(0 < scale.divisor <= 100 and scale.power in (0, 1) for scale in scales)
    # The comparison finds a missing field, which would otherwise take its default.
    if not in_range or convention_to_json(convention) != data:
        raise ValueError("not a convention")
    return convention


class DealFiles:
    """The secret and the record of the assignment at `path`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record_path = path.with_name(path.stem + _RECORD_SUFFIX)
        self.secret_path = path.with_name(f".{path.stem}.secret")

    @property
    def start_over(self) -> str:
        """The sentence that tells an instructor how to deal again from nothing."""
        return (
            f"If no sheet has gone out, start over: delete {self.record_path.name}, "
            f"{self.secret_path.name} and the sheets."
        )

    def record(self) -> Record:
        """Return the record, which is empty if nothing has been dealt."""
        return self._state()[1]

    def secret(self) -> bytes:
        """Return the secret, and make one if there is none yet."""
        if secret := self._state()[0]:
            return secret
        with self.locked() as secret:
            return secret

    def files(self) -> list[Path]:
        """Return the paths of the secret and of any record. The secret is made if need be."""
        self.secret()
        return [path for path in (self.record_path, self.secret_path) if path.exists()]

    @contextmanager
    def locked(self) -> Iterator[bytes]:
        """Keep other runs from writing, and yield the secret."""
        from filelock import FileLock

        if not os.access(self.path.parent, os.W_OK):
            raise UsageError(f"{self.path.parent} must be writable, to keep the secret and record.")
        with FileLock(self.path.with_name(f".{self.path.stem}.lock")):
            if not (secret := self._state()[0]):
                self._refuse_if_renamed()
                self._write_secret(secret := os.urandom(32), dealt=0)
            yield secret

    def save(self, secret: bytes, record: Record) -> None:
        """Write the record, and note its size beside the secret. Call it while `locked`."""
        hands, personal, deal, questions = record
        rows = ",\n".join(json.dumps(_hand_to_json(hands[id])) for id in sorted(hands))
        has_options = any(hand.convention and hand.convention.options for hand in hands.values())
        version = FORMAT if has_options else 1
        head = json.dumps(
            {"format": version, "deal": deal, "personal": personal, "questions": questions}
        )
        write_atomically(self.record_path, f'{head[:-1]}, "students": [\n{rows}\n]}}\n', 0o600)
        self._write_secret(secret, len(hands) if personal else 0)

    def _write_secret(self, secret: bytes, dealt: int) -> None:
        content = json.dumps({"format": 1, "secret": secret.hex(), "dealt": dealt})
        write_atomically(self.secret_path, content + "\n", 0o600)

    def _state(self) -> tuple[bytes, Record]:
        secret, dealt = _read(self.secret_path, _secret_from_json) or (b"", 0)
        hands, personal, deal, _ = found = _read(self.record_path, _record_from_json) or Record()
        if personal and not secret:
            # Another run may have made both between the two reads.
            secret, _ = _read(self.secret_path, _secret_from_json) or (b"", 0)
        record, restore = self.record_path.name, "Restore it from a backup or a grading bundle."
        if personal and not secret:
            problem = f"{self.secret_path} is missing, and {record} was dealt with it."
        elif personal and deal != deal_id(secret):
            problem = f"{self.secret_path} is not the secret that {record} was dealt with."
        elif len(hands) < dealt:
            state = f"holds only {len(hands)}" if deal else "is missing"
            problem = f"{self.record_path} {state}, and {dealt} variants have been dealt."
        else:
            return secret, found
        raise UsageError(f"{problem} {restore} {self.start_over}")

    def _refuse_if_renamed(self) -> None:
        for record in self.path.parent.glob(f"*{_RECORD_SUFFIX}"):
            stem = record.name.removesuffix(_RECORD_SUFFIX)
            if stem != self.path.stem and not record.with_name(stem + self.path.suffix).exists():
                raise UsageError(
                    f"{record} belongs to no assignment. If {self.path.name} was renamed, rename "
                    f"it to {self.record_path.name} and .{stem}.secret to "
                    f"{self.secret_path.name}. If not, move it away."
                )


def official_files(assignment: Assignment) -> list[Path]:
    """Return all the files that official grading needs. The secret is made if there is none."""
    if not assignment.path:
        return []
    return [*assignment.sources, *DealFiles(assignment.path).files()]


def deal_id(secret: bytes) -> str:
    """Return a name that tells one deal from another, and is safe to show."""
    return f"{derive(secret, 'deal'):012x}"


def _read(path: Path, parse: Any) -> Any:
    try:
        return _parsed(path, path.read_bytes(), parse)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None


@lru_cache(maxsize=4)
def _parsed(path: Path, content: bytes, parse: Any) -> Any:
    """Parse one of the two files. It is cached, as a class run asks once for each student."""
    try:
        data = read_json(dict[str, Any], content)
        if checked(int, data.get("format")) > FORMAT:
            raise UsageError(f"{path} was written by a newer Ridgemark: upgrade to read it.")
        return parse(data)
    except ValueError:
        raise UsageError(f"{path} is damaged: restore it from a backup or a bundle.") from None


def _secret_from_json(data: Any) -> tuple[bytes, int]:
    stored = checked(_StoredSecret, data)
    secret = bytes.fromhex(stored.secret)
    if len(secret) != 32:
        raise ValueError("the secret has the wrong length")
    return secret, stored.dealt


def _record_from_json(data: Any) -> Record:
    stored = checked(_StoredRecord, data)
    hands = {row.id: _hand_from_row(row) for row in stored.students}
    # A merge of two copies can leave a student with two rows.
    if len(hands) < len(stored.students):
        raise ValueError("a student has two rows")
    return Record(hands, stored.personal, stored.deal, stored.questions)


def _hand_to_json(hand: Hand) -> dict[str, Any]:
    convention = convention_to_json(hand.convention) if hand.convention else None
    dealt = {"seed": hand.seed, "exercises": hand.exercises, "convention": convention}
    return {**hand.student._asdict(), **dealt}


def _hand_from_row(row: _StoredHand) -> Hand:
    if not is_safe_id(row.id):
        raise ValueError("an id cannot be a folder's name")
    student = Student(row.id, row.name, row.email, row.aliases)
    convention = None if row.convention is None else convention_from_json(row.convention)
    return Hand(student, convention, row.exercises, row.seed)
