"""Shares jobs among processes, so that no job can end the run or hold it up for ever."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from ridgemark.graders.errors import GraderFault
from ridgemark.graders.sandbox.launcher import ONE_THREAD

from .jobs import Fault, Host, Job, Outcome, Setup

# How often the pool looks for jobs that are asleep, in seconds.
_TICK = 0.25
# A job that used less than this share of a core since the last look is asleep, unless it waits
# for a core.
_ASLEEP_BELOW = 0.2
# Each process that stands in for a sleeping one costs memory, about 100 MB.
_MOST_EXTRA = 8


def cores() -> int:
    """Return the number of cores that this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class _Member:
    """One process, which is started again after a fault.

    busy_since: when its job began, or None if it has none. asleep: that job uses no core now.
    """

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self.busy_since: float | None = None
        self.asleep = False
        self._last_look = (0.0, 0.0)
        self._start()

    def _start(self) -> None:
        # The working folder leaves sys.path first: it may hold students' files.
        path = [entry for entry in sys.path if entry]
        code = f"import sys; sys.path = {path!a}; from {__package__}.grader_process import serve; serve()"
        self._host: Host | None = None
        self._process = subprocess.Popen(
            [sys.executable, "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ONE_THREAD, "PYTHONHASHSEED": "0"},
            start_new_session=True,  # Ctrl-C is for the parent to handle.
        )
        with suppress(OSError):
            self._send(self._setup)

    def host(self) -> Host:
        if self._host is None:
            greeting = self._receive()
            if isinstance(greeting, Fault):
                raise GraderFault(greeting.reason)
            self._host = Host(*greeting)
        return self._host

    def do(self, job: Job, seconds: float) -> Outcome:
        if self._process.poll() is not None:
            self.stop()
            self._start()
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self.kill()

        timer = threading.Timer(seconds, give_up)
        timer.daemon = True
        timer.start()
        try:
            self.host()
            self._send(job)
            outcome: Outcome = self._receive()
        except GraderFault as fault:
            outcome = Fault(str(fault))
        except BrokenPipeError:
            outcome = self._death()
        finally:
            timer.cancel()
        if isinstance(outcome, Fault):
            self.stop()
            return Fault(f"Grading took over {seconds:.0f} s.") if late.is_set() else outcome
        return outcome

    def look(self) -> None:
        """Find out whether the job, with the student's code that it runs, is asleep."""
        now, since = time.monotonic(), self.busy_since
        if since is None or now - since < _TICK:
            return  # Most jobs end sooner, and looking costs a few milliseconds.
        try:
            leader = psutil.Process(self._process.pid)
            family = [leader, *leader.children(recursive=True)]
            used = sum(sum(process.cpu_times()[:2]) for process in family)
            # Only Linux tells a process that waits for a core from one that sleeps.
            waiting = sys.platform == "linux" and any(p.status() == "running" for p in family)
        except psutil.Error:
            return
        then, before = self._last_look
        self._last_look = now, used
        idle = abs(used - before) < _ASLEEP_BELOW * (now - then)
        self.asleep = idle and not waiting and then > since

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        """An idle process ends by itself once its input does."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self.kill()
        self._process.wait()
        self._process.stdout.close()

    def _send(self, message: object) -> None:
        assert self._process.stdin
        self._process.stdin.write(pickle.dumps(message))
        self._process.stdin.flush()

    def _receive(self) -> Any:
        assert self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            return self._death()

    def _death(self) -> Fault:
        self.stop()
        return Fault(f"The grading process died (status {self._process.returncode}).")


class Pool:
    """Keeps `size` cores busy. While a job sleeps, a further process takes over its core."""

    def __init__(self, setup: Setup, size: int) -> None:
        self._setup, self._size = setup, size
        self._members = [_Member(setup) for _ in range(size)]
        self._threads: list[threading.Thread] = []
        self._closing = False

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._closing = True
        for member in self._members if failure else ():
            member.kill()
        for thread in self._threads:
            thread.join()
        for member in self._members:
            member.stop()

    @property
    def host(self) -> Host:
        return self._members[0].host()

    def run(self, jobs: Sequence[Job], seconds_each: float) -> Iterator[tuple[int, Outcome]]:
        """Yield each job's position and outcome, as it ends.

        A process takes a stretch of neighbouring jobs, so that it can reuse their tasks, and then
        helps with the far end of the longest stretch that is left.
        """
        most = self._size + _MOST_EXTRA
        edges = [len(jobs) * n // self._size for n in range(self._size + 1)]
        stretches = [deque(range(start, end)) for start, end in zip(edges, edges[1:])]
        done: SimpleQueue[tuple[int, Outcome]] = SimpleQueue()
        choosing = threading.Lock()
        room = threading.Semaphore(2 * most)  # Finished results must not pile up unsaved.

        def take(member: _Member, own: deque[int]) -> int | None:
            """Return the next job for this process, or None if there is no job or no free core."""
            with choosing:
                awake = sum(m.busy_since is not None and not m.asleep for m in self._members)
                if awake >= self._size or not any(stretches) or not room.acquire(blocking=False):
                    return None
                member.busy_since, member.asleep = time.monotonic(), False
                return own.popleft() if own else max(stretches, key=len).pop()

        def work(member: _Member, own: deque[int]) -> None:
            while any(stretches) and not self._closing:
                if (index := take(member, own)) is None:
                    time.sleep(_TICK / 5)
                    continue
                try:
                    outcome = member.do(jobs[index], seconds_each)
                except Exception as error:  # The host has no room for another process or thread.
                    outcome = Fault(f"Cannot start a grading process: {error}.")
                member.busy_since, member.asleep = None, False
                done.put((index, outcome))

        def employ(member: _Member, own: deque[int]) -> None:
            thread = threading.Thread(target=work, args=(member, own), daemon=True)
            thread.start()
            self._threads.append(thread)

        for member, own in zip(self._members, stretches):
            employ(member, own)
        left, next_look = len(jobs), 0.0
        while left:
            if any(stretches) and time.monotonic() > next_look:
                for member in self._members:
                    member.look()
                next_look = time.monotonic() + _TICK
                available = sum(not member.asleep for member in self._members)
                if available < self._size and len(self._members) < most:
                    # On a host with no room for another process, the others go on alone.
                    with suppress(OSError, RuntimeError):
                        self._members.append(_Member(self._setup))
                        employ(self._members[-1], deque())
            try:
                finished = done.get(timeout=_TICK)
            except Empty:
                continue
            yield finished
            room.release()
            left -= 1
