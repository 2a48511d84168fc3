"""Brings the grades, the gradebook and the feedback up to date while staff mark."""

import asyncio
import subprocess
import time
from collections.abc import Sequence

from .desk import Desk

_SECONDS_OF_QUIET = 2
_LONGEST_WAIT = 30


class Publisher:
    """Runs `command` in a process of its own whenever marks are newer than the grades.

    `problem` is why that last failed, or "".
    """

    def __init__(self, desk: Desk, command: Sequence[str]) -> None:
        self._desk, self._command = desk, command
        self.problem = ""

    def is_behind(self) -> bool:
        """Return whether some mark has not reached the grades."""
        self._desk.catch_up()
        return self._desk.log.version != self._desk.record.published

    def publish(self) -> None:
        """Run the command, and wait for it. Ctrl+C in the terminal does not reach it."""
        ran = subprocess.run(
            self._command,
            # `python -m` imports from the current folder, which may hold students' files.
            cwd=self._desk.out,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        )
        last_line = ran.stderr.strip().rpartition("\n")[2]
        self.problem = (last_line or "It was stopped.") if ran.returncode else ""

    async def keep_up(self) -> None:
        """Publish when the markers pause, or every so often if they never do, until cancelled."""
        seen, since = self._desk.log.version, time.monotonic()
        while True:
            await asyncio.sleep(_SECONDS_OF_QUIET)
            is_behind = self.is_behind()
            is_due = time.monotonic() - since > _LONGEST_WAIT
            is_quiet, seen = seen == self._desk.log.version, self._desk.log.version
            if not is_behind:
                self.problem, since = "", time.monotonic()
            elif is_due or (is_quiet and not self.problem):
                await asyncio.to_thread(self.publish)
                since = time.monotonic()
