"""The student's side of the channel: loads their code and calls it. It makes no verdict.

Requests come from the grader and are pickled; replies go back as plain data.
"""

import errno
import faulthandler
import gc
import inspect
import io
import os
import pickle
import random
import sys
import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..draw import realize
from . import channel, libraries
from .confinement import library_paths
from .limits import MOST_PRINTED
from .modules import Importer, Program, Step

_SHOWN = 1000


class OutputFlood(BaseException):
    """The code printed past the limit."""


class _Printed(io.RawIOBase):
    """Standard output, of which only the start is kept."""

    def __init__(self) -> None:
        self.start, self.size = b"", 0

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self.start += bytes(data[: _SHOWN - len(self.start)])
        self.size += len(data)
        if self.size - len(data) <= MOST_PRINTED < self.size:
            raise OutputFlood
        return len(data)


class Worker:
    def __init__(self, requests: int, replies: int) -> None:
        self._requests, self._replies = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        self._names: dict[str, Any] = {}
        self._blank = np.nan
        self._capture()

    def serve(self) -> None:
        self._send({"ready": True})
        while True:
            method, *arguments = pickle.load(self._requests)
            self._capture()
            # The same submission must get the same score, even if it draws random numbers.
            random.seed(0)
            random._urandom = random.Random(0).randbytes  # type: ignore[attr-defined]
            if "numpy.random" in sys.modules:
                np.random.seed(0)
            summary = getattr(self, method)(*arguments)
            self._send({"done": summary, "printed": self._printed_text()})

    def load(self, program: Program) -> None:
        for name, content in program.data.items():
            try:
                Path(name).parent.mkdir(parents=True, exist_ok=True)
                Path(name).write_bytes(content)
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    self._send({"disk_full": True})
        libraries.install(program.refused)
        for maker in ("empty", "empty_like"):
            setattr(np, maker, self._filled(getattr(np, maker)))
        self._names = vars(Importer(program, self._step, self._ask).main())

    def read(self, name: str) -> None:
        self._answer(lambda: {"value": self._lookup(name)})

    def call(self, name: str, cases: list[bytes], blank: float) -> dict[str, Any]:
        function, self._blank = self._names.get(name), blank
        if not callable(function):
            return {"callable": False}
        for arguments in [[realize(argument) for argument in pickle.loads(case)] for case in cases]:
            if not self._answer(lambda a=arguments: _outcome(function, a)):  # type: ignore[misc]
                break
        return {"callable": True, "parameters": _parameters(function)}

    def _lookup(self, name: str) -> Any:
        if name not in self._names:
            raise NameError(f"name {name!r} is not defined", name=name)
        return self._names[name]

    def _answer(self, compute: Callable[[], dict[str, Any]]) -> bool:
        """Sends the value or the error, and says whether further cases are worth running."""
        try:
            self._send(compute())
        except BaseException as error:
            self._send({"error": _described(error)})
            return not type(error).__name__.endswith(channel.EXHAUSTION)
        return True

    def _step(self, step: Step, action: Callable[[], None]) -> None:
        self._send({"step": step.number})
        try:
            action()
        except BaseException as error:
            self._send({"failed": step.number, "error": _described(error)})

    def _ask(self, name: str, arguments: Sequence[Any]) -> tuple[bool, Any]:
        self._send({"ask": name, "arguments": arguments})
        answered, value = pickle.load(self._requests)
        return answered, value

    def _filled(self, empty: Any) -> Any:
        """Uninitialized memory would make a score depend on luck."""

        def filled(*args: Any, **kwargs: Any) -> Any:
            array = empty(*args, **kwargs)
            if sys._getframe(1).f_code.co_filename.startswith("<"):
                array.fill(self._blank if array.dtype.kind == "f" else 0)
            return array

        return filled

    def _send(self, message: dict[str, Any]) -> None:
        self._replies.write(channel.encode(message))
        self._replies.flush()

    def _capture(self) -> None:
        self._printed = _Printed()
        self._stdout = io.TextIOWrapper(io.BufferedWriter(self._printed), "utf-8", "replace")
        sys.stdout = sys.stderr = self._stdout

    def _printed_text(self) -> str:
        if not self._stdout.closed:
            self._printed.size = 0
            self._stdout.flush()
        return self._printed.start.decode(errors="replace")


def _outcome(function: Any, arguments: list[Any]) -> dict[str, Any]:
    arrays = {i: a.tobytes() for i, a in enumerate(arguments) if isinstance(a, np.ndarray)}
    value = function(*arguments)
    changed = [i for i, before in arrays.items() if arguments[i].tobytes() != before]
    return {"value": value, "changed": changed}


def _parameters(function: Any) -> list[str]:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return list(code.co_varnames[: code.co_argcount]) if code else []


def _described(error: BaseException) -> dict[str, Any]:
    frames, link = [], error.__traceback__
    while link:
        frames.append((link.tb_frame.f_code.co_filename, link.tb_lineno or 0))
        link = link.tb_next
    try:
        text = str(error)[:_SHOWN]
    except Exception:
        text = ""
    return {"kind": type(error).__name__, "text": text, "frames": frames[:20] + frames[20:][-20:]}


def prepare(scratch: str) -> None:
    """Leaves nothing of the user's own in the interpreter. A template does it for its workers."""
    kept = {k: v for k, v in os.environ.items() if k == "SYSTEMROOT" or k.startswith("OPENBLAS")}
    os.environ.clear()
    os.environ.update(kept, OMP_NUM_THREADS="1", MPLBACKEND="Agg", MPL_IGNORE_SYSTEM_FONTS="1")
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR"), scratch))
    tempfile.tempdir, sys.dont_write_bytecode = scratch, True
    sys.path[:], sys.argv[:] = library_paths(), ["submit.py"]
    sys.stdin = io.StringIO()
    warnings.simplefilter("ignore")
    gc.freeze()  # A collection would touch, and so copy, every page that a fork shares.


def serve(requests: int, replies: int, last_words: int) -> None:
    """Runs in the scratch folder, already prepared and confined."""
    leave = os._exit
    faulthandler.enable(last_words, all_threads=False)

    def leave_a_trace(status: int) -> None:
        faulthandler.dump_traceback(last_words, all_threads=False)
        leave(status)

    if hasattr(os, "register_at_fork"):
        # Where forks are not stopped, a child must not keep the channel open.
        os.register_at_fork(after_in_child=lambda: os.closerange(3, 256))
    os._exit = leave_a_trace  # type: ignore[assignment]
    try:
        Worker(requests, replies).serve()
    finally:
        leave(1)


def main() -> None:
    """The entry point where there is no template: the pipes are the standard streams."""
    pipes = [os.dup(standard) for standard in range(3)]
    for standard in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    prepare(os.getcwd())
    serve(*pipes)
