"""Starts workers: forked from a template on Linux, and as new interpreters elsewhere."""

import json
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from ..errors import GraderFault
from .scratch import empty

_PASSED_ON = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "TMPDIR", "TEMP", "HOME", "APPDATA")
_PASSED_ON_PREFIXES = ("PYTHON", "RIDGEMARK_WITHOUT", "OPENBLAS_CORETYPE")
ONE_THREAD = {f"{blas}_NUM_THREADS": "1" for blas in ("OPENBLAS", "OMP", "MKL")}


class Process(NamedTuple):
    """A running worker. `reap` kills it if need be, and gives its exit status."""

    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    last_words: IO[bytes]
    reap: Callable[[], int]


class Launcher:
    """Runs one worker at a time. To grade in parallel, give each process its own.

    hidden: paths that the worker must not read, beside Ridgemark's own source.
    fork: the caller has loaded no solution or secret yet, so the template may be a copy of it,
        which spares a second import of NumPy.
    """

    def __init__(self, hidden: Iterable[Path] = (), *, fork: bool = False) -> None:
        self._hidden = [str(path.absolute()) for path in hidden]
        without = os.environ.get("RIDGEMARK_WITHOUT", "").split(",")
        self._forks = sys.platform == "linux" and "fork" not in without
        self._control: socket.socket | None = None
        self._wait: Callable[[], Any] = lambda: None
        self._host: dict[str, Any] | None = (
            None if self._forks else {"layers": [], "confined": False}
        )
        holds_no_secret = threading.active_count() == 1 and "ridgemark.reference" not in sys.modules
        if self._forks:
            self._start_template(fork and holds_no_secret)

    def __enter__(self) -> "Launcher":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def layers(self) -> tuple[str, ...]:
        """Return the kinds of isolation that this host gives a worker."""
        return ("process", *self._facts()["layers"])

    @property
    def confined(self) -> bool:
        """Return whether the layers are enough for running other people's code."""
        return bool(self._facts()["confined"])

    def start(self, memory_mb: int) -> Process:
        """Start a worker that may use this much memory."""
        try:
            return self._fork_worker(memory_mb) if self._forks else _spawn_worker()
        except OSError as error:
            raise GraderFault(f"Cannot start a worker process: {error}.") from error

    def close(self) -> None:
        """End the template, and wait until it has removed the scratch folder."""
        if self._control is not None:
            with suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)
            self._control.close()
            self._control = None
            self._wait()

    def _facts(self) -> dict[str, Any]:
        if self._host is None:
            self._host = self._receive()
        return self._host

    def _receive(self) -> dict[str, Any]:
        message = self._control.recv(4096) if self._control else b""
        reply: dict[str, Any] = json.loads(message or '{"fault": "it ended early"}')
        if "fault" in reply:
            self.close()
            raise GraderFault(f"The process that starts workers failed: {reply['fault']}.")
        return reply

    def _start_template(self, fork: bool) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._host = None
        with theirs:
            if not fork:
                call = f"template.serve({theirs.fileno()}, {self._hidden!a})"
                self._wait = _python("template", call, pass_fds=[theirs.fileno()]).wait
            elif (pid := os.fork()) != 0:
                self._wait = lambda: os.waitpid(pid, 0)
            else:
                try:
                    from . import template

                    template.serve(theirs.fileno(), self._hidden)
                finally:
                    os._exit(1)

    def _fork_worker(self, memory_mb: int) -> Process:
        if self._control is None:
            self._start_template(fork=False)
        self._facts()
        control = self._control
        assert control is not None
        (their_in, requests), (replies, their_out), (last, their_last) = (os.pipe() for _ in "123")
        socket.send_fds(control, [b"%d" % memory_mb], [their_in, their_out, their_last])
        for theirs in (their_in, their_out, their_last):
            os.close(theirs)
        pid = self._receive()["pid"]

        def reap() -> int:
            with suppress(OSError):
                control.send(b"reap")
            reply = self._receive()
            if not reply["clean"]:
                self.close()  # The next worker must not find this one's files.
            return int(reply["status"])

        return Process(
            pid, os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), os.fdopen(last, "rb"), reap
        )


def _spawn_worker() -> Process:
    import subprocess
    import tempfile

    scratch = tempfile.TemporaryDirectory(prefix="ridgemark-", ignore_cleanup_errors=True)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    child = _python("worker", "worker.main()", cwd=scratch.name, start_new_session=True, **pipes)

    def reap() -> int:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        status = child.wait()
        empty(scratch.name)
        scratch.cleanup()
        return int(status)

    return Process(child.pid, child.stdin, child.stdout, child.stderr, reap)


def _python(module: str, call: str, **options: Any) -> Any:
    import subprocess

    passed = {
        k: v for k, v in os.environ.items() if k in _PASSED_ON or k.startswith(_PASSED_ON_PREFIXES)
    }
    # The working folder leaves sys.path first: a student's random.py must not shadow Python's.
    code = (
        "import sys; sys.path = [p for p in sys.path if p] + "
        f"[{str(Path(__file__).parents[3])!a}]; from {__package__} import {module}; {call}"
    )
    environment = {**passed, **ONE_THREAD, "PYTHONHASHSEED": "0"}
    return subprocess.Popen([sys.executable, "-c", code], env=environment, **options)
