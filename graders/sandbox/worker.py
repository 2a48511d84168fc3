"""Loads the student's code and calls it, in the worker process. It makes no verdict.

Requests come from the grader and are pickled; replies go back as plain data.
"""

import _thread
import errno
import faulthandler
import gc
import inspect
import io
import os
import pickle
import sys
import tempfile
import warnings
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from . import channel, recording, scratch, trials
from .arguments import rebuild, snapshot
from .confinement import library_paths
from .invocation import SELF, Invocation, find, perform
from .libraries import install as libraries
from .libraries import older_numpy, refusal
from .libraries.placeholder import is_submission
from .limits import MOST_PRINTED
from .modules import Importer, Program, Step
from .seeding import Seeds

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
    """Carries out the grader's requests. Each names a method, and the first is always `load`."""

    def __init__(self, requests: int, replies: int) -> None:
        self._requests, self._replies = os.fdopen(requests, "rb"), os.fdopen(replies, "wb")
        self._names: dict[str, Any] = {}
        self._modules: trials.Modules = {}
        self._blank = np.nan
        self._asking = _thread.allocate_lock()
        self._seeds = Seeds()
        self._capture()

    def serve(self, confine: Callable[[Collection[str]], None]) -> None:
        """Answer requests for ever. `confine` is told the refused libraries before code runs."""
        method, *arguments = pickle.load(self._requests)
        confine(arguments[0].refused)
        self._send({"ready": True})
        while True:
            self._capture()
            self._seeds.rewind()
            summary = getattr(self, method)(*arguments)
            self._send({"done": summary, "printed": self._printed_text()})
            method, *arguments = pickle.load(self._requests)

    def load(self, program: Program) -> None:
        """Put the data files in place, and run the top-level statements."""
        try:
            scratch.enter()
        except OSError:
            self._send({"disk_full": True})
        for name, content in program.data.items():
            try:
                Path(name).write_bytes(content)
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT):
                    self._send({"disk_full": True})
        libraries.install(program.refused, own=program.modules)
        for maker in ("empty", "empty_like"):
            setattr(np, maker, self._filled(getattr(np, maker)))
        self._importer = Importer(program, self._step, self._ask)
        self._names = vars(self._importer.main())
        loaded = {name: vars(sys.modules[name]) for name in program.modules if name in sys.modules}
        self._modules = {**loaded, program.main: self._names}
        self._seeds.remember()

    def read(self, name: str) -> None:
        """Send the value of a top-level name."""
        self._answer(lambda: {"value": self._lookup(name)})

    def call(
        self, name: str, cases: list[bytes], blank: float, patches: Sequence[trials.Patch]
    ) -> dict[str, Any]:
        """Call a function on each pickled case, and send each outcome as it comes."""
        if not patches:
            return self._call_on_each(name, cases, blank, self._outcome)
        meter = trials.Meter()
        with trials.patched(self._modules, patches):
            summary = self._call_on_each(name, cases, blank, trials.metered(self._outcome, meter))
        return {**summary, "work": meter.work}

    def look_at(self, name: str, case: bytes) -> dict[str, Any]:
        """Send the parts of a variable that an adapter asks for, as if a call had returned it."""
        if name in self._names:
            self._answer(partial(self._outcome, name, case))
        return {"callable": name in self._names}

    def try_edits(
        self, name: str, case: bytes, batches: Sequence[trials.Batch], each: int, in_all: float
    ) -> dict[str, Any]:
        """Call a function on one case under each edit, within the given amounts of work."""
        call = partial(self._call_once, name, case)
        return trials.try_batches(self._modules, call, self._send_frame, batches, each, in_all)

    def survey(
        self, name: str, case: bytes, patches: Sequence[trials.Patch], most: int
    ) -> dict[str, Any]:
        """Call a function on one case, and report what its definitions did."""
        return trials.survey(self._modules, partial(self._call_once, name, case), patches, most)

    def record(
        self, name: str, case: bytes, patches: Sequence[trials.Patch], most: int
    ) -> dict[str, Any]:
        """Call a function on one case, and report the values of its expressions."""
        return recording.record(self._modules, partial(self._call_once, name, case), patches, most)

    def _call_once(self, name: str, case: bytes) -> dict[str, Any]:
        outcome = self._outcome(name, case)
        refusal.check(outcome["value"])
        return outcome

    def _call_on_each(
        self, name: str, cases: list[bytes], blank: float, outcome: Callable[..., dict[str, Any]]
    ) -> dict[str, Any]:
        function, self._blank = find(self._names, name), blank
        if not callable(function):
            return {"callable": False}
        older_numpy.used.clear()
        refusal.converted.clear()
        for case in cases:
            if not self._answer(partial(outcome, name, case)):
                break
        return {
            "callable": True,
            "parameters": _parameters(self._names, name),
            "older_numpy": older_numpy.used[:3],
            "refused": refusal.converted[:1],
        }

    def _outcome(self, name: str, case: bytes) -> dict[str, Any]:
        call = rebuild(case)
        libraries.adapt_loaded()
        self._importer.replace_methods(self._modules.values())  # An edit makes its class anew.
        arguments = list(call.values if isinstance(call, Invocation) else call)
        before = [snapshot(argument) for argument in arguments]
        if isinstance(call, Invocation):
            value = perform(call, self._names, name)
        else:
            value = self._names[name](*arguments)
        changed = [i for i, argument in enumerate(arguments) if snapshot(argument) != before[i]]
        return {"value": channel.with_text_keys(value), "changed": changed}

    def _lookup(self, name: str) -> Any:
        if name not in self._names:
            raise NameError(f"name {name!r} is not defined", name=name)
        return self._names[name]

    def _answer(self, compute: Callable[[], dict[str, Any]]) -> bool:
        """Send the value or the error, and return whether further cases are worth running."""
        try:
            outcome = compute()
            refusal.check(outcome["value"])
            self._send(outcome)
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
        refusal.check(arguments)
        with self._asking:  # Threads of the student's code share the one channel.
            self._send({"ask": name, "arguments": arguments})
            answered, value = pickle.load(self._requests)
        return answered, value

    def _filled(self, empty: Any) -> Any:
        """Return `empty` with its arrays filled, so that no score depends on leftover memory."""

        def filled(*args: Any, **kwargs: Any) -> Any:
            array = empty(*args, **kwargs)
            if is_submission(sys._getframe(1)):
                array.fill(self._blank if array.dtype.kind == "f" else 0)
            return array

        return filled

    def _send(self, message: dict[str, Any]) -> None:
        self._send_frame(channel.encode(message))

    def _send_frame(self, frame: bytes) -> None:
        self._replies.write(frame)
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


def _parameters(names: dict[str, Any], name: str) -> list[str]:
    code = getattr(inspect.unwrap(find(names, name)), "__code__", None)
    parameters = list(code.co_varnames[: code.co_argcount]) if code else []
    return parameters[1:] if "." in name and parameters[:1] in ([SELF], ["cls"]) else parameters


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


def prepare(folder: str) -> None:
    """Clear the user's settings from the interpreter. A template does it for all its workers."""
    kept = {k: v for k, v in os.environ.items() if k == "SYSTEMROOT" or k.startswith("OPENBLAS")}
    os.environ.clear()
    os.environ.update(kept, OMP_NUM_THREADS="1", MPLBACKEND="Agg", MPL_IGNORE_SYSTEM_FONTS="1")
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "MPLCONFIGDIR"), folder))
    tempfile.tempdir, sys.dont_write_bytecode = folder, True
    sys.path[:], sys.argv[:] = library_paths(), ["submit.py"]
    sys.stdin = io.StringIO()
    warnings.simplefilter("ignore")
    older_numpy.restore()
    gc.freeze()  # A collection would touch, and so copy, every page that a fork shares.


def serve(pipes: Sequence[int], confine: Callable[[Collection[str]], None]) -> None:
    """Run a worker in the scratch folder, on the pipes for requests, replies and last words."""
    requests, replies, last_words = pipes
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
        Worker(requests, replies).serve(confine)
    finally:
        leave(1)


def main() -> None:
    """Run an unconfined worker on the standard streams, where there is no template to fork."""
    pipes = [os.dup(standard) for standard in range(3)]
    for standard in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    prepare(os.getcwd())
    serve(pipes, confine=lambda refused: None)
