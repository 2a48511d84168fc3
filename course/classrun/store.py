"""Keeps the folder of results. One run at a time writes to it, and only whole files.

A file that somebody has edited is never overwritten or removed: it is set aside under a new name.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from ridgemark.graders.errors import UsageError
from ridgemark.graders.report import Report
from ridgemark.graders.stored import checked, read_json

from ..files import write_atomically
from ..variants.record import derive
from .jobs import HandinResult

# A page ends with a digest of itself, so that an edit shows even after a run that was killed.
_STAMPED_PAGE = re.compile(rb"(.*)<!-- sha256 ([0-9a-f]{64}) -->\n", re.DOTALL)
_DAMAGE = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


class LastRun(NamedTuple):
    """What the last run that reached its end left for the next.

    assignment: its title and its path. digests: those of the tables that it wrote, by name.
    """

    assignment: Sequence[str] = ()
    scores: Mapping[str, float | None] | None = None
    digests: Mapping[str, str] = {}


class _RunRecord(NamedTuple):
    """The content of .last-run.json. `grades` is the digest of grades.csv."""

    assignment: tuple[str, str]
    scores: Mapping[str, float | None]
    grades: str
    digests: Mapping[str, str] = {}


class ResultsFolder:
    """The folder of results. `kept` has the old and the new path of each file that was set aside.

    Results are sealed with the course's `secret`, so that one that was changed is not reused.
    """

    def __init__(self, root: Path, secret: bytes) -> None:
        self.root, self.staging, self._secret = root, root / ".staging", secret
        self._students, self._last_run = root / "students", root / ".last-run.json"
        self.kept: list[tuple[Path, Path]] = []

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs out. The system frees the lock however this one ends."""
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            held = FileLock(self.root / ".lock").acquire(blocking=False)
        except Timeout:
            raise UsageError(f"Another run is writing to {self.root}: wait for it.") from None
        with held:
            shutil.rmtree(self.staging, ignore_errors=True)
            self.staging.mkdir(mode=0o700, exist_ok=True)
            try:
                yield
            finally:
                shutil.rmtree(self.staging, ignore_errors=True)

    def result(self, student_id: str) -> HandinResult | None:
        """Return a student's stored result, or None if it is absent, damaged or changed."""
        with suppress(FileNotFoundError, *_DAMAGE):
            data = json.loads((self._students / student_id / "result.json").read_bytes())
            if data.pop("seal") == self._seal(data):
                return checked(HandinResult, {**data, "report": Report.from_json(data)})
        return None

    def save(self, student_id: str, marked: HandinResult | None, feedback: str) -> None:
        """Write a student's page, and write or remove their result."""
        folder, text = self._students / student_id, None
        if marked:
            facts = {name: fact for name, fact in marked._asdict().items() if name != "report"}
            data = {**marked.report.to_json(), **facts}
            text = json.dumps({**data, "seal": self._seal(data)}) + "\n"
        self._put(folder / "result.json", text)
        self._put(folder / "feedback.html", feedback)

    def keep_only(self, student_ids: Collection[str]) -> None:
        """Remove what we wrote for anyone else, and nothing but that."""
        # Where letter case is ignored, the folder of S1 may be the one named s1.
        by_case = {id.casefold(): self._students / id for id in student_ids}
        for folder in self._students.glob("*"):
            twin = by_case.get(folder.name.casefold())
            kept = folder.name in student_ids or (twin and twin.exists() and twin.samefile(folder))
            if not kept and folder.is_dir():
                self._put(folder / "result.json", None)
                self._put(folder / "feedback.html", None)
                with suppress(OSError):
                    folder.rmdir()

    def last_run(self) -> LastRun:
        """Return the facts of the last complete run. A damaged record counts as none."""
        with suppress(FileNotFoundError, ValueError):
            record = read_json(_RunRecord, self._last_run.read_bytes())
            digests = {"grades.csv": record.grades, **record.digests}
            return LastRun(record.assignment, record.scores, digests)
        return LastRun()

    def publish(
        self,
        files: Mapping[str, str | bytes | None],
        assignment: Sequence[str],
        scores: Mapping[str, float | None],
    ) -> None:
        """Write each of the class's files, or remove it if its text is None, and end the run."""
        for name, text in files.items():
            self._put(self.root / name, text)
        digests = {name: _digest(_encoded(text)) for name, text in files.items() if text}
        facts = {"assignment": assignment, "scores": scores, "grades": digests.pop("grades.csv")}
        write_atomically(self._last_run, json.dumps({**facts, "digests": digests}))

    def _put(self, path: Path, text: str | bytes | None) -> None:
        content = None if text is None else _encoded(text)
        if content is not None and path.suffix == ".html":
            content += f"<!-- sha256 {_digest(content)} -->\n".encode()
        if path.exists():
            present = path.read_bytes()
            if present == content:
                return
            if self._is_edited(path, present):
                names = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
                aside = next(name for name in names if not name.exists())
                self.kept.append((path, path.rename(aside)))
        if content is None:
            path.unlink(missing_ok=True)
        else:
            write_atomically(path, content)

    def _is_edited(self, path: Path, content: bytes) -> bool:
        if path.suffix in (".csv", ".zip"):
            return _digest(content) != self.last_run().digests.get(path.name)
        if path.suffix == ".html" and b"<!-- sha256 " in content:
            stamped = _STAMPED_PAGE.fullmatch(content)
            return not stamped or _digest(stamped[1]) != stamped[2].decode()
        if path.suffix == ".json" and b'"seal"' in content:
            return self.result(path.parent.name) is None
        # It has lost its stamp, or release 0.1.0 wrote it. Only its date can tell which.
        return not self._last_run.exists() or path.stat().st_mtime > self._last_run.stat().st_mtime

    def _seal(self, data: Mapping[str, Any]) -> str:
        return f"{derive(self._secret, 'result', data):012x}"


def _encoded(text: str | bytes) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else text


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
