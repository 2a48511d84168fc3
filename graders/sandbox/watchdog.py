"""Stops a worker that passes a limit. It watches from outside, where the code cannot reach it."""

import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .limits import MB, MOST_WRITTEN, Limits

_TICK = 0.1


class Watchdog:
    """Watches one worker. `verdict` becomes the limit that it passed: cpu, idle, memory or disk.

    `cpu` and `idle` are the seconds that the latest request has used.
    """

    def __init__(self, pid: int) -> None:
        self._pid, self._limits = pid, Limits()
        self.cpu = self.idle = 0.0
        # Set while the grader answers a helper's call: waiting for that is not sleeping.
        self.is_waiting_for_us = False
        self._job: object | None = None
        self._over = threading.Event()
        self.verdict = ""
        # The share of CPU time that counts; importing a library is not the student's slowness.
        self.rate = 1.0
        self._thread = threading.Thread(target=self._patrol, daemon=True)
        self._thread.start()

    @contextmanager
    def watching(self, limits: Limits) -> Iterator[None]:
        """Hold the worker to these limits for the length of the block."""
        self._limits, self.rate, self.cpu, self.idle = limits, 1.0, 0.0, 0.0
        self._job, start = object(), time.monotonic()
        try:
            yield
        finally:
            self._job = None
            # Measuring starts up to two ticks late, and many short requests can add up.
            self.cpu += min(time.monotonic() - start, 2 * _TICK)

    def stop(self) -> None:
        """Stop watching, and wait for the watching thread to end."""
        self._over.set()
        self._thread.join()

    def _patrol(self) -> None:
        seen = None
        while not self._over.wait(_TICK):
            # Most requests end within a tick, and then psutil is never imported.
            if self._job is not None and self._job is seen:
                import psutil

                with suppress(psutil.Error):
                    self._guard(psutil.Process(self._pid), seen)
            seen = self._job

    def _guard(self, process: Any, job: object) -> None:
        clock = sum(process.cpu_times()[:2])
        while not self._over.wait(_TICK) and self._job is job:
            clock, before = sum(process.cpu_times()[:2]), clock
            self.cpu += (clock - before) * self.rate
            runnable = sys.platform == "linux" and process.status() == "running"
            if not (runnable or self.is_waiting_for_us):
                self.idle += max(0, _TICK - (clock - before))
            passed = {
                "cpu": self.cpu > self._limits.cpu_seconds,
                "idle": self.idle > self._limits.idle_seconds,
                "memory": process.memory_info().rss > self._limits.memory_mb * MB,
                "disk": _written(process) > MOST_WRITTEN,
            }
            if any(passed.values()):
                self.verdict = next(limit for limit, over in passed.items() if over)
                if sys.platform != "win32":
                    # The worker answers this signal by saying which line it is on.
                    process.send_signal(signal.SIGABRT)
                    self._over.wait(2 * _TICK)
                process.kill()
                return


def _written(process: Any) -> int:
    try:
        return int(process.io_counters().write_chars)
    except Exception:  # Not every kernel counts it, and the other limits must hold regardless.
        return 0
