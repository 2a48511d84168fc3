"""The two files beside an assignment: its secret, and the record of what was dealt.

Each vouches for the other, so that the loss of either is noticed.
"""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from operator import index
from pathlib import Path
from typing import Any, NamedTuple

from ridgemark.graders.errors import UsageError
from ridgemark.reference import Convention, Objective, Scale

from ..assignment.assignment import Assignment
from ..assignment.exercise_list import OBJECTIVES
from ..files import write_atomically
from ..tables.roster import Student, is_safe_id

FORMAT = 1
_RECORD_SUFFIX = ".dealt.json"


class Hand(NamedTuple):
    """What one student was dealt. `convention` is None where it was the same for all."""

    student: Student
    convention: Convention | None
    exercises: tuple[str, ...]
    seed: int


class Record(NamedTuple):
    """personal: whether the sheets differ. A record of sheets that do not is safe to lose.

    questions: each one's answers on a few fixed seeds, which show if its generator has changed.
    """

    hands: Mapping[str, Hand] = {}
    personal: bool = False
    deal: str = ""
    questions: Mapping[str, list[float | str]] = {}


def derive(secret: bytes, *purpose: Any) -> int:
    """A 48-bit number that tells nothing of the secret, nor of any other such number."""
    import hmac  # It loads OpenSSL, which a student's own check has no use for.

    return int.from_bytes(hmac.digest(secret, json.dumps(purpose).encode(), "sha256")[:6], "big")


def convention_to_json(convention: Convention) -> dict[str, Any]:
    scales = {name: [list(scale) for scale in convention.objective(name)] for name in OBJECTIVES}
    return {**convention._asdict(), **scales}


def convention_from_json(data: Any) -> Convention:
    """Raises ValueError for anything that `convention_to_json` does not write."""
    try:
        objectives = {name: Objective(*(Scale(*s) for s in data[name])) for name in OBJECTIVES}
        convention = Convention(**{**data, **objectives})
        scales = [scale for objective in objectives.values() for scale in objective]
        if (
            len(data) == len(Convention._fields)
            and all(0 < s.divisor <= 100 and s.power in (0, 1) for s in scales)
            and isinstance(convention.bias_penalized, bool)
            and convention.ones in ("first", "last")
            and convention.labels in ("0/1", "-1/+1")
        ):
            return convention
    except (LookupError, TypeError):
        pass
    raise ValueError("not a convention")


class DealFiles:
    """The secret and the record of the assignment at `path`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.record_path = path.with_name(path.stem + _RECORD_SUFFIX)
        self.secret_path = path.with_name(f".{path.stem}.secret")

    @property
    def start_over(self) -> str:
        return (
            f"If no sheet has gone out, start over: delete {self.record_path.name}, "
            f"{self.secret_path.name} and the sheets."
        )

    def record(self) -> Record:
        return self._state()[1]

    def secret(self) -> bytes:
        """Made on first use."""
        if secret := self._state()[0]:
            return secret
        with self.locked() as secret:
            return secret

    def files(self) -> list[Path]:
        self.secret()
        return [path for path in (self.record_path, self.secret_path) if path.exists()]

    @contextmanager
    def locked(self) -> Iterator[bytes]:
        """Keeps other runs from writing, and gives the secret."""
        from filelock import FileLock

        if not os.access(self.path.parent, os.W_OK):
            raise UsageError(f"{self.path.parent} must be writable, to keep the secret and record.")
        with FileLock(self.path.with_name(f".{self.path.stem}.lock")):
            if not (secret := self._state()[0]):
                self._refuse_if_renamed()
                self._write_secret(secret := os.urandom(32), dealt=0)
            yield secret

    def save(self, secret: bytes, record: Record) -> None:
        """Call it while `locked`."""
        hands, personal, deal, questions = record
        rows = ",\n".join(json.dumps(_hand_to_json(hands[id])) for id in sorted(hands))
        head = json.dumps(
            {"format": FORMAT, "deal": deal, "personal": personal, "questions": questions}
        )
        write_atomically(self.record_path, f'{head[:-1]}, "students": [\n{rows}\n]}}\n', 0o600)
        self._write_secret(secret, len(hands) * personal)

    def _write_secret(self, secret: bytes, dealt: int) -> None:
        content = json.dumps({"format": FORMAT, "secret": secret.hex(), "dealt": dealt})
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
    """Tells one deal from another, and is safe to show."""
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
    """Cached, because a class run asks once for each student."""
    try:
        data = json.loads(content)
        if data["format"] > FORMAT:
            raise UsageError(f"{path} was written by a newer Ridgemark: upgrade to read it.")
        return parse(data)
    except (LookupError, RecursionError, TypeError, ValueError):
        raise UsageError(f"{path} is damaged: restore it from a backup or a bundle.") from None


def _secret_from_json(data: Any) -> tuple[bytes, int]:
    if len(secret := bytes.fromhex(data["secret"])) != 32:
        raise ValueError
    return secret, index(data["dealt"])


def _record_from_json(data: Any) -> Record:
    hands = {hand.student.id: hand for hand in map(_hand_from_json, data["students"])}
    # A merge of two copies can leave a student with two rows.
    if len(hands) < len(data["students"]) or not isinstance(data["personal"], bool):
        raise ValueError
    questions = {id: list(answers) for id, answers in dict(data.get("questions", {})).items()}
    if not all(isinstance(answer, float | str) for q in questions.values() for answer in q):
        raise ValueError
    return Record(hands, data["personal"], data["deal"], questions)


def _hand_to_json(hand: Hand) -> dict[str, Any]:
    convention = hand.convention and convention_to_json(hand.convention)
    dealt = {"seed": hand.seed, "exercises": hand.exercises, "convention": convention}
    return {**hand.student._asdict(), **dealt}


def _hand_from_json(row: Any) -> Hand:
    student = Student(row["id"], row["name"], row["email"], tuple(row["aliases"]))
    texts = (*student[:3], *student.aliases, *row["exercises"])
    if not all(isinstance(text, str) for text in texts) or not is_safe_id(student.id):
        raise ValueError
    convention = None if row["convention"] is None else convention_from_json(row["convention"])
    return Hand(student, convention, tuple(row["exercises"]), index(row["seed"]))
