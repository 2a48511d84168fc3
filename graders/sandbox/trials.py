"""Inside the worker: runs edited versions of the student's definitions, and counts their work.

Work is counted in lines and calls, not in seconds, so that a search always ends at the same place.
"""

import __future__

import signal
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from . import channel

# An edited text can hold several alternatives, of which this variable picks one.
SWITCH = "_alternative"
CRASHED, STOPPED = -1, -2
_LARGEST_VALUE = 100_000
# What compiling a character, and making a call from here, cost in lines.
_WORK_OF_CHARACTER = 0.4
_WORK_OF_TRIAL = 40
_WORK_FOR_CASE, _WORK_FOR_ALL_CASES = 300_000, 2_000_000
# An edit can make a single line take minutes, as n ** n ** n does. No right one comes near this.
_LEAST_SECONDS = 0.05
_SECONDS_FOR_LINE = 50e-6
_WORK_OF_SLOW_TRIAL = 50_000


class Patch(NamedTuple):
    """A new text for a top-level statement of a module. `label` is its file name in tracebacks."""

    module: str
    label: str
    text: str
    binds: tuple[str, ...]


class Batch(NamedTuple):
    """Patches that go together, with the number of alternatives that they hold."""

    patches: tuple[Patch, ...]
    alternatives: int = 1


class _Stopped(BaseException):
    """The code has done more work than it may."""


class _TooSlow(BaseException):
    """A few lines have taken far longer than they could in right code."""


Modules = dict[str, dict[str, Any]]


@contextmanager
def patched(modules: Modules, patches: Sequence[Patch]) -> Iterator[None]:
    """Put the new definitions in the place of the old, under all their names, for a while."""
    saved: list[tuple[dict[str, Any], str, Any]] = []
    heirs: list[tuple[type, tuple[type, ...]]] = []
    # An edit may bind any name, not only those that the statement bound before.
    known = {patch.module: dict(modules[patch.module]) for patch in patches}
    try:
        for patch in patches:
            names = modules[patch.module]
            names["_np"] = np
            old = {name: names[name] for name in patch.binds if name in names}
            flags = __future__.annotations.compiler_flag
            exec(compile(patch.text, patch.label, "exec", flags, dont_inherit=True), names)
            for name, value in old.items():
                if isinstance(value, type):
                    for subclass in list[type](value.__subclasses__()):
                        heirs.append((subclass, subclass.__bases__))
                        bases = (names[name] if b is value else b for b in subclass.__bases__)
                        subclass.__bases__ = tuple(bases)
                for other in modules.values():
                    if callable(value) and other is not names:
                        for alias in [alias for alias in other if other[alias] is value]:
                            saved.append((other, alias, value))
                            other[alias] = names[name]
        yield
    finally:
        for names, name, value in reversed(saved):
            names[name] = value
        for subclass, inherited in reversed(heirs):
            subclass.__bases__ = inherited
        for module, before in known.items():
            modules[module].update(before)
            for name in modules[module].keys() - before.keys():
                del modules[module][name]


def metered(function: Callable[..., Any], meter: "Meter") -> Callable[..., Any]:
    """Return the function, held to the work that an edit may do on all of an exercise's cases."""

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        left = min(_WORK_FOR_CASE, int(_WORK_FOR_ALL_CASES - meter.work))
        try:
            return meter.run(partial(function, *args, **kwargs), 0 if meter.has_stopped else left)
        except _Stopped:
            meter.has_stopped = True
            raise

    return call


class Meter:
    """Counts the lines of the student's code and all calls, and stops a run that does too many."""

    def __init__(self) -> None:
        self.work, self.has_stopped = 0.0, False

    def run(
        self,
        action: Callable[[], Any],
        most: int,
        watch: Callable[[FrameType, str], None] | None = None,
    ) -> Any:
        """Return what the action returns. `watch` sees each event in the student's frames."""
        left, is_importing = most, False

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal left
            left -= 1
            if watch:
                watch(frame, event)
            if left < 0:
                raise _Stopped
            return on_line

        def on_call(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal left, is_importing
            if is_importing:
                return None
            # An import happens once, and a library must not be left half loaded.
            is_importing = frame.f_code.co_name == "_find_and_load"
            if is_importing:
                return on_import
            left -= 1
            return on_line if "#" in frame.f_code.co_filename else None

        def on_import(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal is_importing
            is_importing = event != "return"
            return on_import

        def on_alarm(*_: Any) -> None:
            if not is_importing:
                raise _TooSlow

        with _alarm(_LEAST_SECONDS + most * _SECONDS_FOR_LINE, on_alarm):
            sys.settrace(on_call)
            try:
                return action()
            finally:
                sys.settrace(None)
                self.work += most - left + _WORK_OF_TRIAL


@contextmanager
def _alarm(cpu_seconds: float, handler: Callable[..., None]) -> Iterator[None]:
    """Call the handler after that much CPU time. Windows has only the grader's own limit."""
    if sys.platform == "win32":
        yield
        return
    signal.signal(signal.SIGPROF, handler)
    signal.setitimer(signal.ITIMER_PROF, cpu_seconds, cpu_seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def try_batches(
    modules: Modules,
    call: Callable[[], dict[str, Any]],
    send: Callable[[bytes], None],
    batches: Sequence[Batch],
    most_each: int,
    most_in_all: float,
) -> dict[str, Any]:
    """Make the call under each alternative, and send each value that has not come before.

    The summary has, for each alternative that was tried, the number of its value, CRASHED or
    STOPPED.
    """
    meter, numbers = Meter(), dict[bytes, int]()
    outcomes: list[int] = []

    def outcome() -> int:
        try:
            frame = channel.encode(meter.run(call, most_each), _LARGEST_VALUE)
        except _Stopped:
            return STOPPED
        except _TooSlow:
            meter.work += _WORK_OF_SLOW_TRIAL
            return CRASHED
        except BaseException:
            return CRASHED
        if frame not in numbers:
            numbers[frame] = len(numbers)
            send(frame)
        return numbers[frame]

    for patches, alternatives in batches:
        done = len(outcomes)
        meter.work += _WORK_OF_CHARACTER * sum(len(patch.text) for patch in patches)
        try:
            _pick(modules, 0)
            with patched(modules, patches):
                for number in range(alternatives):
                    if meter.work > most_in_all:
                        return {"outcomes": outcomes, "work": meter.work}
                    _pick(modules, number)
                    outcomes.append(outcome())
        except Exception:
            outcomes += [CRASHED] * (done + alternatives - len(outcomes))
    return {"outcomes": outcomes, "work": meter.work}


def _pick(modules: Modules, number: int) -> None:
    for names in modules.values():
        names[SWITCH] = number


def survey(
    modules: Modules, call: Callable[[], object], patches: Sequence[Patch], most: int
) -> dict[str, Any]:
    """Make the call once, and report its work, its lines and the forms of its variables."""
    lines: dict[str, Counter[int]] = {patch.label: Counter() for patch in patches}
    forms: dict[str, dict[str, str]] = {label: {} for label in lines}
    crashes = dict.fromkeys(lines, 0)

    def watch(frame: FrameType, event: str) -> None:
        label = frame.f_code.co_filename
        if label in lines and (frame.f_lineno not in lines[label] or event != "line"):
            forms[label].update({name: _form(value) for name, value in frame.f_locals.items()})
        if label in lines:
            lines[label][frame.f_lineno] += 1
            if event == "exception":
                crashes[label] = frame.f_lineno

    meter, stopped = Meter(), False
    try:
        with patched(modules, patches):
            meter.run(call, most, watch)
    except BaseException as error:
        stopped = isinstance(error, _Stopped)
    found = {"lines": lines, "forms": forms, "crashes": crashes}
    return {"work": meter.work, "stopped": stopped, **found}


def _form(value: Any) -> str:
    if isinstance(value, int | np.integer):
        return "whole"
    if isinstance(value, float | np.floating):
        return "number"
    if isinstance(value, np.ndarray):
        return f"{value.ndim}-D whole" if value.dtype.kind in "ib" else f"{value.ndim}-D"
    if isinstance(value, list | tuple | range) and len(value):
        inner = _form(value[0]) if value[0] is not value else "other"
        deeper = {"whole": "1-D whole", "number": "1-D"}.get(inner, "2-D")
        return "other" if inner == "other" else deeper
    return "1-D" if isinstance(value, list) else "other"
