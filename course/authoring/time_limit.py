"""Stops the instructor's code when it runs too long, in the process that studies a solution."""

import _thread
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

# Code that waits uses no processor time, so it is stopped this much later by the wall clock.
_WAITING_SECONDS = 10


class TooSlow(BaseException):
    """The time ran out. It is no Exception, so that the running code's handlers let it pass."""


# What the instructor's code may raise, all of which only means that this one call did not work.
FAILURES = (Exception, SystemExit, TooSlow)


class Timer:
    """Interrupts the main thread once a block has used up its processor time."""

    def __init__(self) -> None:
        self._deadlines = inf, inf
        signal.signal(signal.SIGINT, self._interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        """Raise TooSlow in the enclosed code after this many seconds."""
        self._deadlines = (
            time.process_time() + seconds,
            time.monotonic() + _WAITING_SECONDS * (1 + seconds),
        )
        try:
            yield
        finally:
            self._deadlines = inf, inf

    def _is_late(self) -> bool:
        processor, wall = self._deadlines
        return time.process_time() > processor or time.monotonic() > wall

    def _interrupt(self, *_: object) -> None:
        if self._is_late():
            raise TooSlow

    def _watch(self) -> None:
        pause = threading.Event()
        while not pause.wait(0.05):
            if self._is_late():
                _thread.interrupt_main()
