"""Shares jobs among processes, for the class run, the sheets and `grade verify`.

A job that is killed or stuck harms no other, Ctrl-C reaches only the parent, and results never
pile up in memory. The standard library's pools break or hang when one of their processes dies.
"""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from itertools import pairwise
from queue import Empty, SimpleQueue
from typing import Any, Generic, NamedTuple, TypeVar

from ridgemark.graders.errors import GraderFault, RidgemarkError
from ridgemark.graders.report import printable
from ridgemark.graders.sandbox.launcher import ONE_THREAD

_Tool = TypeVar("_Tool")
_Job = TypeVar("_Job")
_Answer = TypeVar("_Answer")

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


class Fault(NamedTuple):
    """Why a job has no answer: a fault of ours or of the host.

    `errno` is the system's code for it, if it has one. `raised` is the job's exception, pickled,
    if there was one. It is empty if the process died or took too long.
    """

    reason: str
    errno: int | None = None
    raised: bytes = b""


class _Member:
    """One process of the pool, which is started again after a fault.

    `busy_since` is when its job began, or None if it has none. `asleep` says whether that job is
    using no core now.
    """

    def __init__(self, prepare: object, activity: str, quiet: bool) -> None:
        self._prepare, self._activity, self._quiet = prepare, activity, quiet
        self.busy_since: float | None = None
        self.asleep = False
        self._last_look = (0.0, 0.0)
        self._start()

    def _start(self) -> None:
        # The working folder leaves sys.path first: it may hold students' files.
        path = [entry for entry in sys.path if entry]
        code = f"import sys; sys.path = {path!a}; from {__name__} import serve"
        self._process = subprocess.Popen(
            [sys.executable, "-c", f"{code}; serve({self._quiet})"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ONE_THREAD, "PYTHONHASHSEED": "0"},
            start_new_session=True,  # Ctrl-C is for the parent to handle.
        )
        self._send(self._prepare)

    def do(self, call: tuple[Any, ...], seconds: float) -> Any:
        """Send a function and its arguments to the process, and return the answer or a Fault."""
        if self._process.poll() is not None:
            self.stop()
            self._start()
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self.kill()

        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), give_up)
        timer.daemon = True
        timer.start()
        try:
            self._send(call)
            outcome = self._receive()
        finally:
            timer.cancel()
        if isinstance(outcome, Fault):
            self.stop()
            if late.is_set():
                return Fault(f"{self._activity.capitalize()} took over {seconds:.0f} s.")
        return outcome

    def look(self) -> None:
        """Find out whether the job, with the student's code that it runs, is asleep."""
        now, since = time.monotonic(), self.busy_since
        if since is None or now - since < _TICK:
            return  # Most jobs end sooner, and looking costs a few milliseconds.
        import psutil  # The processes of the pool load this module too, and never look.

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
        """End the process at once."""
        self._process.kill()

    def stop(self) -> None:
        """Close the input, at which an idle process ends, and kill the process if it does not."""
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
        with suppress(OSError):  # If the process has ended, the next reply tells why.
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()

    def _receive(self) -> Any:
        assert self._process.stdout
        try:
            return pickle.load(self._process.stdout)
        except (EOFError, pickle.UnpicklingError):
            self.stop()
            return Fault(f"The {self._activity} process died (status {self._process.returncode}).")


class ProcessPool(Generic[_Tool]):
    """A set of processes that keeps `size` cores busy. Use it in a `with` block.

    Each process enters `prepare()` once. What that gives is the first argument of every job's
    function. Functions, jobs and answers are pickled. `activity`, such as "grading", names the work
    in messages. What jobs print is dropped if `quiet`, and otherwise goes to standard error.
    """

    def __init__(
        self,
        prepare: Callable[[], AbstractContextManager[_Tool]],
        size: int,
        activity: str,
        quiet: bool = False,
    ) -> None:
        self._new_member = partial(_Member, prepare, activity, quiet)
        self._size, self._activity = size, activity
        self._members = [self._new_member() for _ in range(size)]
        self._threads: list[threading.Thread] = []
        self._closing = False

    def __enter__(self) -> "ProcessPool[_Tool]":
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        self._closing = True
        if failure:
            for member in self._members:
                member.kill()
        for thread in self._threads:
            thread.join()
        for member in self._members:
            member.stop()

    def call(self, function: Callable[[_Tool], _Answer]) -> _Answer:
        """Run one function in the first process, before any jobs. A fault raises GraderFault."""
        outcome: _Answer | Fault = self._members[0].do((function,), math.inf)
        if isinstance(outcome, Fault):
            raise GraderFault(outcome.reason)
        return outcome

    def as_completed(
        self, function: Callable[[_Tool, _Job], _Answer], jobs: Sequence[_Job], seconds_each: float
    ) -> Iterator[tuple[int, _Answer | Fault]]:
        """Yield each job's position and its answer or Fault, as it ends.

        A process takes a stretch of neighbouring jobs, so that it can reuse their tasks, and then
        helps with the far end of the longest stretch that is left. While a job sleeps, a further
        process takes over its core.
        """
        edges = [len(jobs) * n // self._size for n in range(self._size + 1)]
        stretches = [deque(range(start, end)) for start, end in pairwise(edges)]
        most = self._size + _MOST_EXTRA
        room = threading.Semaphore(2 * most)
        for finished in self._run(function, jobs, seconds_each, stretches, room, most):
            yield finished
            room.release()

    def in_order(
        self, function: Callable[[_Tool, _Job], _Answer], jobs: Sequence[_Job], if_killed: str
    ) -> Generator[_Answer, None, None]:
        """Yield the answers in the order of the jobs, and raise the first job's error that comes.

        If a process dies, this raises GraderFault with the message `if_killed`.
        """
        queue = deque(range(len(jobs)))  # All the processes share it, so jobs start in order.
        room = threading.Semaphore(8 * self._size)
        finished = self._run(function, jobs, math.inf, [queue] * self._size, room, self._size)
        early: dict[int, _Answer | Fault] = {}
        for position in range(len(jobs)):
            while position not in early:
                index, outcome = next(finished)
                early[index] = outcome
            outcome = early.pop(position)
            if isinstance(outcome, Fault):
                raise pickle.loads(outcome.raised) if outcome.raised else GraderFault(if_killed)
            yield outcome
            room.release()

    def _run(
        self,
        function: Callable[[_Tool, _Job], _Answer],
        jobs: Sequence[_Job],
        seconds_each: float,
        stretches: list[deque[int]],
        room: threading.Semaphore,
        most: int,
    ) -> Iterator[tuple[int, _Answer | Fault]]:
        """Run the jobs on at most `most` processes, and yield each outcome as it comes.

        Each job takes one unit of `room`, which the caller gives back once it has used the outcome.
        """
        done: SimpleQueue[tuple[int, _Answer | Fault]] = SimpleQueue()
        choosing = threading.Lock()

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
                    outcome = member.do((function, jobs[index]), seconds_each)
                except Exception as error:  # The host has no room for another process or thread.
                    reason = f"Cannot start a {self._activity} process: {error}."
                    outcome = _fault(GraderFault(reason))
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
            if most > self._size and any(stretches) and time.monotonic() > next_look:
                for member in self._members:
                    member.look()
                next_look = time.monotonic() + _TICK
                available = sum(not member.asleep for member in self._members)
                if available < self._size and len(self._members) < most:
                    # On a host with no room for another process, the others go on alone.
                    with suppress(OSError, RuntimeError):
                        self._members.append(self._new_member())
                        employ(self._members[-1], deque())
            try:
                finished = done.get(timeout=_TICK)
            except Empty:
                continue
            yield finished
            left -= 1


def serve(quiet: bool) -> None:
    """Answer jobs in a process of the pool, until its input ends or there is a fault."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    # What an instructor's exercise prints, or its children inherit, must not be the channel.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere if quiet else 2, 1)

    def receive() -> Any:
        with suppress(EOFError, pickle.UnpicklingError):
            return pickle.load(requests)
        return None

    def send(message: object) -> None:
        sys.stdout.flush()
        rest = memoryview(pickle.dumps(message))
        while rest:
            rest = rest[replies.write(rest) :]

    with suppress(BrokenPipeError):
        try:
            if prepare := receive():
                with prepare() as tool:
                    while call := receive():
                        function, *arguments = call
                        send(function(tool, *arguments))
        except Exception as error:
            send(_fault(error))
    os._exit(0)


def _fault(error: Exception) -> Fault:
    """Describe an exception for the parent, and pickle it so that the parent can raise it."""
    errno = None
    if isinstance(error, RidgemarkError):
        reason = str(error)
    elif isinstance(error, OSError):
        reason, errno = printable(f"{error}."), error.errno
    else:
        if os.environ.get("RIDGEMARK_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        reason = printable(f"A fault in Ridgemark or in an exercise: {error!r}.", 300)
    try:
        raised = pickle.dumps(error)
        pickle.loads(raised)
    except Exception:  # An exercise may define an exception that cannot be pickled.
        raised = pickle.dumps(GraderFault(reason))
    return Fault(reason, errno, raised)
