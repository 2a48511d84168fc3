"""Keeps the time that a submission has used, and says how much each further run may have."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from math import inf

from ..sandbox.limits import Limits

# In multiples of the limit: the CPU time of all of an exercise's runs, and a whole file's sleep.
_CPU_FOR_EXERCISE = 2
_SLEEP_FOR_FILE = 1.5
# What a run still gets when those are used up, so that code that is quick can always pass.
_LEAST_CPU = 1 / 4
_LEAST_SLEEP = 1 / 20
_LEAST_TO_EXPLAIN = 1.0
_TICK = 0.1


class OutOfTime(BaseException):
    """Work in the grader's own process has used up its time. Oracles cannot catch it by chance."""


class Clock:
    """The accounts of one submission. An account is an exercise, or the loading of the file.

    timed_out: accounts that are known to hang, whose runs get only the least time.
    """

    def __init__(self, limits: Limits, timed_out: Collection[str] = ()) -> None:
        self._limits, self._timed_out = limits, set(timed_out)
        self._cpu: dict[str, float] = defaultdict(float)
        self._sleep: dict[str, float] = defaultdict(float)
        self._left_to_explain = inf
        self.alarm = Alarm()

    def allowance(self, account: str) -> Limits:
        """Return the limits for the next run. Raise OutOfTime if an explanation has used all."""
        cpu, sleep, memory = self._limits
        left = self._left_to_explain - self.alarm.elapsed
        if left <= 0:
            raise OutOfTime
        cpu_left = 0 if account in self._timed_out else cpu * _CPU_FOR_EXERCISE - self._cpu[account]
        sleep_left = min(
            sleep - self._sleep[account], sleep * _SLEEP_FOR_FILE - sum(self._sleep.values())
        )
        # A trial that hangs takes only half of what is left, so that others can follow it.
        return Limits(
            min(cpu, max(cpu_left, cpu * _LEAST_CPU), left / 2),
            min(max(sleep_left, sleep * _LEAST_SLEEP), left),
            memory,
        )

    def loading_allowance(self) -> Limits:
        """Return the limits for running the file's top-level statements once."""
        sleep = self._limits.idle_seconds
        left = sleep * _SLEEP_FOR_FILE - sum(self._sleep.values())
        return self._limits._replace(idle_seconds=min(sleep, max(left, sleep * _LEAST_SLEEP)))

    def charge(self, account: str, cpu: float, sleep: float, timed_out: bool = False) -> None:
        """Record what a run has used."""
        self._cpu[account] += cpu
        self._sleep[account] += sleep
        if account:
            self._left_to_explain -= cpu + sleep
        if timed_out:
            self._timed_out.add(account)

    @contextmanager
    def explaining(self, account: str) -> Iterator[None]:
        """Give the student's code and the oracle together what is left of the exercise's time."""
        limit = max(self._limits.cpu_seconds, Limits().cpu_seconds)
        sleep_left = max(self._limits.idle_seconds, Limits().idle_seconds) - self._sleep[account]
        self._left_to_explain = max(min(limit - self._cpu[account], sleep_left), _LEAST_TO_EXPLAIN)
        try:
            with self.alarm.when(lambda elapsed: elapsed > self._left_to_explain):
                yield
        finally:
            self._left_to_explain = inf


class Alarm:
    """Interrupts the thread that made it, where an oracle would otherwise never return."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()
        self._lock, self._stopped = threading.Lock(), threading.Event()
        self._watcher: threading.Thread | None = None
        self._is_due: Callable[[float], bool] | None = None
        self._start = 0.0
        self._has_rung = False

    @property
    def elapsed(self) -> float:
        """The CPU seconds that the thread has used since the alarm was set."""
        return self._now() - self._start

    @contextmanager
    def when(self, is_due: Callable[[float], bool] | None) -> Iterator[None]:
        """Raise OutOfTime in the block once `is_due(elapsed)`. None shields the block instead."""
        outer = self._is_due, self._start
        if is_due and self._watcher is None:
            self._watcher = threading.Thread(target=self._watch, daemon=True)
            self._watcher.start()
        try:
            self._set(is_due, self._now() if is_due else self._start)
            yield
        finally:
            self._set(*outer)

    def stop(self) -> None:
        """End the watching thread, if there is one."""
        self._stopped.set()
        if self._watcher:
            self._watcher.join()
        self._watcher = None
        self._stopped.clear()

    def _set(self, is_due: Callable[[float], bool] | None, start: float) -> None:
        with self._lock:
            if self._has_rung:
                self._has_rung = False
                self._raise(None)  # It may not have arrived yet, and must not arrive later.
            self._is_due, self._start = is_due, start

    def _watch(self) -> None:
        while not self._stopped.wait(_TICK):
            with self._lock:
                if self._is_due and self._is_due(self.elapsed):
                    self._is_due, self._has_rung = None, True
                    self._raise(OutOfTime)

    def _raise(self, exception: type[BaseException] | None) -> None:
        # Unlike a signal, this works in any thread and on Windows, and costs nothing until then.
        import ctypes

        argument = ctypes.py_object(exception) if exception else None
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread), argument)

    def _now(self) -> float:
        if hasattr(time, "pthread_getcpuclockid"):
            return time.clock_gettime(time.pthread_getcpuclockid(self._thread))
        return time.process_time()
