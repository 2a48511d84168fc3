"""Talks to one worker on the grader's behalf. Nothing that the worker says is trusted."""

import pickle
import re
import signal
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ..errors import GraderFault
from ..report import printable
from . import channel
from .launcher import Launcher
from .limits import Limits
from .watchdog import Watchdog

_SIGKILL = 9
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d{1,9}) in')
_MISSING_NAME = re.compile(r"(?:name|cannot import name|module '\S+' has no attribute) '(\w+)'")


class Failure(NamedTuple):
    """An exception in the worker, by the name of its type, or the way that the worker died.

    A death's `kind` is in lower case: cpu, idle, memory, disk, exit, signal, killed or garbled.
    """

    kind: str
    text: str = ""
    frames: tuple[tuple[str, int], ...] = ()

    @property
    def is_timeout(self) -> bool:
        """Whether the worker was stopped at a time limit."""
        return self.kind in ("cpu", "idle")

    @property
    def is_fatal(self) -> bool:
        """Whether it ends the run, so that no further case is tried."""
        return self.kind.islower() or self.kind.endswith(channel.EXHAUSTION)

    @property
    def missing_name(self) -> str:
        """The name that a NameError, or a failed import of one name, is about."""
        match = _MISSING_NAME.match(self.text)
        return match[1] if match else ""

    @classmethod
    def from_reply(cls, reply: dict[str, Any]) -> "Failure":
        """Read the exception that a worker reports. Raise Garbled if it is malformed."""
        try:
            error = reply["error"]
            frames = tuple((str(file), int(line)) for file, line in error["frames"][:40])
            kind = printable(str(error["kind"]), 60)
            return cls(kind[:1].upper() + kind[1:], printable(str(error["text"]), 500), frames)
        except (LookupError, OverflowError, TypeError, ValueError) as cause:
            raise channel.Garbled from cause


class Died(Exception):
    """The worker has ended, and `failure` says how."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Session:
    """One worker's life. `oracle` answers its calls to the helpers that are replaced."""

    def __init__(
        self, launcher: Launcher, limits: Limits, oracle: Callable[[str, Any], tuple[bool, Any]]
    ) -> None:
        self._process, self._oracle = launcher.start(limits.memory_mb), oracle
        self.watchdog = Watchdog(self._process.pid)
        self._ready = False
        self._ending: tuple[int, bytes] | None = None

    def exchange(
        self,
        *request: Any,
        limits: Limits,
        most: int,
        meanwhile: Callable[[], object] = lambda: None,
    ) -> Iterator[dict[str, Any]]:
        """Send a request and yield the replies, of which the last has `done`. May raise Died."""
        try:
            with self.watchdog.watching(limits):
                self._send(request)
            meanwhile()  # Unwatched: a worker that waits for a slow oracle is not at fault.
            with self.watchdog.watching(limits):
                if not self._ready:
                    self._ready = self._receive() == {"ready": True}
                for _ in range(most + 1):
                    yield (reply := self._receive())
                    if "done" in reply:
                        return
                raise channel.Garbled
        except (EOFError, BrokenPipeError, channel.Garbled) as error:
            raise self.death(garbled=isinstance(error, channel.Garbled)) from None

    def death(self, garbled: bool) -> Died:
        """Close the session, and return the exception that says how its worker ended."""
        status, last_words = self.close()
        if not self._ready:
            said = last_words.decode(errors="replace").strip()[-300:]
            raise GraderFault(f"A worker process did not start (status {status}). {said}".strip())
        dump = _DUMPED_FRAME.findall(last_words.decode("unicode_escape", errors="replace"))
        frames = tuple((file, int(line)) for file, line in reversed(dump[:40]))
        if self.watchdog.verdict or garbled:
            return Died(Failure(self.watchdog.verdict or "garbled", "", frames))
        if status >= 0:
            return Died(Failure("exit", str(status), frames))
        if status == -_SIGKILL:
            return Died(Failure("killed"))
        return Died(Failure("signal", signal.strsignal(-status) or str(-status), frames))

    def close(self) -> tuple[int, bytes]:
        """End the worker, and return its exit status and what it wrote as it died."""
        if self._ending is None:
            self.watchdog.stop()
            self._ending = 0, b""
            try:
                self._ending = self._process.reap(), self._process.last_words.read(2**16)
            finally:
                for pipe in self._process[1:4]:
                    with suppress(OSError):
                        pipe.close()
        return self._ending

    def _send(self, message: Any) -> None:
        self._process.requests.write(pickle.dumps(message))
        self._process.requests.flush()

    def _receive(self) -> dict[str, Any]:
        while isinstance(reply := channel.read(self._process.replies), dict):
            if "ask" not in reply:
                return reply
            self.watchdog.is_waiting_for_us = True
            answer = self._oracle(str(reply["ask"]), reply.get("arguments"))
            self.watchdog.is_waiting_for_us = False
            self._send(answer)
        raise channel.Garbled
