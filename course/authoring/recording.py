"""Runs an instructor's solution, statement by statement, and records the calls of its parts.

This changes the process that it runs in, so it belongs in one of its own.
"""

import ast
import doctest
import inspect
import os
import random
import sys
import time
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import wraps
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ridgemark.graders.source.statement import Statement
from ridgemark.graders.source.submission import open_submission

from .parameter_names import family
from .parts import Part, Slot, Way, find_parts
from .time_limit import FAILURES, Timer, TooSlow

_SECONDS_FOR_STATEMENT, _SECONDS_FOR_IMPORT, _SECONDS_IN_ALL, _SECONDS_WHEN_LATE = 3, 30, 15, 0.2
_MOST_STEPS = 100
_MOST_CALLS = 12
# Later calls are kept too, since the first ones of a loop often have special values.
_KEPT_AMONG_ALIKE = (1, 2, 3, 10, 50)
_CHANGES_TO_FILES = ("os.remove", "os.rename", "os.rmdir", "os.mkdir", "shutil.rmtree")

Example = dict[Slot, Any]


class Call(NamedTuple):
    """One call: the arguments of it and of the object's earlier calls, and the object's state."""

    arguments: dict[str, dict[str, Any]]
    state: dict[str, Any]


class Solution:
    """A solution that has been run.

    names: its top-level names, as the run left them.
    skipped: for each statement that failed, its place and the cause.
    called: the parts that the run called.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.submission, self.timer = path, open_submission(path), Timer()
        self.parts = {part.name: part for part in find_parts(self.submission.main)}
        self.skipped: list[str] = []
        self._calls: defaultdict[str, list[Call]] = defaultdict(list)
        self._counts: Counter[tuple[str, str]] = Counter()
        # By the id of an object: that object, so that the id stays taken, and its latest calls.
        self._objects: dict[int, tuple[Any, dict[str, dict[str, Any]]]] = {}
        self._listening, self._shortens = set(self.parts), True
        module = sys.modules["solution"] = ModuleType("solution")
        self.names = vars(module)
        self.names.update(__file__=str(path), display=print)
        _prepare_process(path)
        self._deadline = time.process_time() + _SECONDS_IN_ALL
        self._run_all()
        self._listening, self._shortens = set(), False
        self.called = {name for name in self.parts if self._calls[name]}

    def examples(self, way: Way, *, overheard: bool = False) -> list[Example]:
        """Return the value of each slot in each recorded call. Defaults are left out.

        With `overheard`, calls on our own cases count too, if the file itself made none.
        """
        examples = []
        for call in self._calls[way.part] if overheard or way.part in self.called else ():
            given = {**call.arguments, "": call.state}
            known = {s: given[s.step][s.name] for s in way.slots if s.name in given.get(s.step, ())}
            if all(slot in known or slot.default for slot in way.slots):
                examples.append(known)
        return examples

    def overhear(self, run: Callable[[], object]) -> None:
        """Run some code, and record its calls of the parts that the file itself never called."""
        self._listening = {name for name in self.parts if not self._calls[name]}
        with suppress(*FAILURES), self.timer.limit(_SECONDS_FOR_STATEMENT):
            run()
        self._listening = set()

    def _run_all(self) -> None:
        for statement in self.submission.main.statements:
            for step, names in self._steps(statement, self.names):
                self._run(step, names)
            if statement.is_definition:
                self._watch(statement)
        for part in self.parts.values():
            names = dict(self.names)
            with suppress(ValueError):
                for example in doctest.DocTestParser().get_examples(part.docstring):
                    with suppress(*FAILURES), self.timer.limit(_SECONDS_WHEN_LATE):
                        exec(example.source, names)

    def _steps(
        self, statement: Statement, names: dict[str, Any]
    ) -> Iterator[tuple[Statement, dict[str, Any]]]:
        """Open up a main guard and a call of `main()`, so that one failure there costs one line."""
        body, origin = None, statement.origin
        match statement.node:
            case ast.If(test, guarded) if "__name__ ==" in ast.unparse(test):
                body = guarded
            case ast.Expr(ast.Call(ast.Name(name), [], [])) if names is self.names:
                if name in self.parts and not self.parts[name].ways[0].slots:
                    body, names = self.parts[name].node.body, dict(names)
                    origin = self.submission.main.binders[name][-1].origin
        if body is None:
            yield statement, names
        for node in body or ():
            if not isinstance(node, ast.Return):
                yield from self._steps(Statement(origin, node.lineno, node), names)

    def _run(self, statement: Statement, names: dict[str, Any]) -> None:
        started = time.process_time()
        seconds: float = _SECONDS_FOR_STATEMENT if started < self._deadline else _SECONDS_WHEN_LATE
        try:
            if statement.code is None:
                raise statement.problem or SyntaxError()
            with self.timer.limit(_SECONDS_FOR_IMPORT if statement.is_import else seconds):
                exec(statement.code, names)
        except FAILURES as error:
            place = statement.location
            cell = f"cell {place.cell}, " if place.cell else ""
            self.skipped.append(f"{cell}line {place.line} ({cause(error)})")
        if statement.is_import:
            self._deadline += time.process_time() - started
            if "matplotlib.figure" in sys.modules:
                sys.modules["matplotlib.figure"].Figure.savefig = _do_nothing

    def _watch(self, statement: Statement) -> None:
        """Put a recorder around the function, or each method, that a statement has defined."""
        for part in self.parts.values():
            owner, _, name = part.name.rpartition(".")
            if (owner or name) not in statement.binds & set(self.names):
                continue
            if not owner:
                if callable(self.names[name]):
                    self.names[name] = self._recorder(part, self.names[name], False)
                continue
            method = vars(self.names[owner]).get(name)
            if isinstance(method, FunctionType):
                setattr(self.names[owner], name, self._recorder(part, method, True))
            elif isinstance(method, staticmethod):
                recorder = self._recorder(part, method.__func__, False)
                setattr(self.names[owner], name, staticmethod(recorder))

    def _recorder(self, part: Part, function: Any, has_self: bool) -> Callable[..., Any]:
        signature = inspect.signature(function)
        counts = [name for name in signature.parameters if family(name) == "step count"]

        @wraps(function)
        def recorder(*values: Any, **keywords: Any) -> Any:
            if part.name not in self._listening:
                return function(*values, **keywords)
            bound = signature.bind(*values, **keywords)
            # Long training is cut short, so that the calls which need its result are reached.
            for name in counts if self._shortens else ():
                count = bound.arguments.get(name, signature.parameters[name].default)
                if isinstance(count, int) and count > _MOST_STEPS:
                    bound.arguments[name] = _MOST_STEPS
            self._note(part, bound.arguments, values[0] if has_self else None)
            return function(*bound.args, **bound.kwargs)

        return recorder

    def _note(self, part: Part, arguments: dict[str, Any], instance: Any) -> None:
        step = part.name.rpartition(".")[2]
        given = {name: value for name, value in arguments.items() if value is not instance}
        earlier = self._objects.setdefault(id(instance), (instance, {}))[1]
        if instance is not None:
            earlier[step] = given
        shapes = str([_outline(value) for value in given.values()])
        self._counts[part.name, shapes] += 1
        is_kept = self._counts[part.name, shapes] in _KEPT_AMONG_ALIKE
        if is_kept and len(self._calls[part.name]) < _MOST_CALLS:
            call = Call({**earlier, step: given}, getattr(instance, "__dict__", {}))
            with suppress(Exception):  # Such as an open file, which cannot be copied.
                self._calls[part.name].append(deepcopy(call))


def cause(error: BaseException) -> str:
    """Return a few words on why the instructor's code failed."""
    if isinstance(error, TooSlow):
        return "it takes too long"
    return " ".join(f"{type(error).__name__}: {error}".split())[:120].removesuffix(":")


def _outline(value: Any) -> Any:
    if isinstance(value, int | str):
        return value
    return len(value) if isinstance(value, list) else getattr(value, "shape", None)


def _do_nothing(*values: Any, **keywords: Any) -> None:
    return None


def _prepare_process(path: Path) -> None:
    """Let the solution find its neighbours, but open no window and change no file among them."""
    os.chdir(path.parent)
    sys.path.insert(0, str(path.parent))
    sys.argv, sys.dont_write_bytecode = [str(path)], True
    os.environ["MPLBACKEND"] = "agg"
    time.sleep = _do_nothing
    warnings.simplefilter("ignore")
    np.seterr(all="ignore")
    np.random.seed(0)
    random.seed(0)

    def keep_files(event: str, details: Sequence[Any]) -> None:
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in _CHANGES_TO_FILES) and not isinstance(details[0], int):
            target = Path(os.fsdecode(details[0]))
            is_beside = not target.is_absolute() or target.is_relative_to(path.parent)
            # Libraries keep their caches in hidden folders, which may lie beside the solution.
            is_cache = any(part.startswith(".") and part != ".." for part in target.parent.parts)
            if is_beside and not is_cache:
                raise PermissionError(f"this run may not change {target.name}")

    sys.addaudithook(keep_files)
