"""Runs an instructor's Python file, and reports the errors in it by line, as theirs."""

import ast
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cached_property
from pathlib import Path
from traceback import walk_tb
from types import ModuleType
from typing import Any

from ridgemark.graders.errors import RidgemarkError, UsageError
from ridgemark.graders.exercise import Undefined
from ridgemark.graders.report import printable

from ..tables.table import read_text

_TYPOS = (NameError, ImportError)


class _Crash(UsageError, ValueError):
    """An error that the instructor's code may have raised only because its input was wrong.

    Diagnosis feeds an oracle wrong inputs on purpose, and takes a ValueError as its answer.
    """


class OwnFile:
    """The Python file of one of the instructor's own exercises."""

    def __init__(self, path: Path) -> None:
        self.path, self.text = path, read_text(path, 2**20)

    @cached_property
    def tree(self) -> ast.Module:
        """The file's syntax tree."""
        try:
            return ast.parse(self.text, str(self.path))
        except (SyntaxError, ValueError) as error:
            problem = f"SyntaxError: {getattr(error, 'msg', error)}"
            raise self.error(problem, getattr(error, "lineno", None) or 1) from None

    def run(self) -> dict[str, Any]:
        """Run the file, and return its top-level names."""
        module = ModuleType(f"ridgemark_own_{self.path.stem}")
        # As if it lay among ours, so that a copy of one of those finds `..shared`.
        module.__file__, module.__package__ = str(self.path), "ridgemark.exercises.own"
        sys.modules[module.__name__] = module
        with self.blamed():
            exec(compile(self.tree, str(self.path), "exec"), vars(module))
        return vars(module)

    def line_of(self, name: str) -> int:
        """Return the last line that gives a function, variable or keyword of this name."""
        for wanted in (name, "exercise"):
            if lines := [n.lineno for n in ast.walk(self.tree) if _given(n) == wanted]:  # type: ignore[attr-defined]
                return int(max(lines))
        return 1

    def error(self, problem: str, at: int | str, kind: type[UsageError] = UsageError) -> UsageError:
        """Return an error that points at a line, given as a number or as a name for `line_of`."""
        line = at if isinstance(at, int) else self.line_of(at)
        said = printable(" ".join(problem.split()), 400).rstrip(".")
        return kind(f"An error in the instructor's exercise, {self.path}, line {line}: {said}.")

    @contextmanager
    def blamed(
        self, at: str = "exercise", typos: tuple[type[Exception], ...] = (Exception,)
    ) -> Iterator[None]:
        """Report whatever the enclosed code raises as an error in this file.

        `typos` are the exceptions that are faults whatever the input. Any other may come from an
        input that is wrong on purpose, and is raised as a ValueError that diagnosis can catch.
        """
        try:
            # A stray print must not land in a report on standard output.
            with redirect_stdout(sys.stderr):
                yield
        except _Crash as crash:
            if Exception in typos:
                raise UsageError(str(crash)) from None
            raise crash from None
        except RidgemarkError:
            raise
        except (Exception, SystemExit) as error:
            if isinstance(error, Undefined) and Exception not in typos:
                raise
            frames = walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == str(self.path)]
            kind = UsageError if isinstance(error, (SystemExit, *typos)) else _Crash
            problem = f"{type(error).__name__}: {error}".removesuffix(": ")
            raise self.error(problem, lines[-1] if lines else at, kind) from None

    def guarded(self, function: Callable[..., Any], at: str, *typos: type[Exception]) -> Any:
        """Wrap a function in `blamed`, allowing for diagnosis to call it with wrong values."""

        def call(*arguments: Any) -> Any:
            with self.blamed(at, (*_TYPOS, *typos)):
                return function(*arguments)

        return call


def _given(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else None
    return node.name if isinstance(node, ast.FunctionDef) else getattr(node, "arg", None)
