"""Inside the worker: runs the chosen statements as modules, each statement on its own."""

import marshal
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from .invocation import Invocation
from .method_proxy import asking_function, replace_method
from .proxy import Ask, asking, copying


class Step(NamedTuple):
    """One statement to run. Without `code` it is a broken definition, whose names are unbound."""

    number: int
    code: bytes | None
    binds: tuple[str, ...]


class Program(NamedTuple):
    """All that a worker needs to load a submission.

    modules: the steps of each, by dotted name.
    helpers: functions that the grader answers instead, with their parameters or adapted call.
    copied: functions that are given a copy of an argument, each with that argument's position.
    refused: libraries that may be imported but not called.
    """

    main: str
    run_as: str
    modules: Mapping[str, Sequence[Step]]
    packages: Collection[str]
    helpers: Mapping[str, tuple[str, ...] | Invocation]
    copied: Sequence[tuple[str, int]]
    refused: Collection[str]
    data: Mapping[str, bytes]


class Importer:
    """Builds the student's modules. `run` carries out a statement, and survives its errors."""

    def __init__(
        self,
        program: Program,
        run: Callable[[Step, Callable[[], None]], None],
        ask: Ask,
    ) -> None:
        self._program, self._run, self._ask = program, run, ask
        self._parents = {
            name[:at] for name in program.modules for at, c in enumerate(name) if c == "."
        }

    def main(self) -> ModuleType:
        """Run the main file, and return it as a module."""
        program = self._program
        sys.meta_path.insert(0, self)
        for name in set(program.modules) - {program.main}:
            sys.modules.pop(name, None)
        module = sys.modules[program.run_as] = ModuleType(program.run_as)
        sys.modules.setdefault(program.main, module)
        self._execute(module, program.main)
        return module

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Tell Python's import system that we load the student's own modules."""
        package = name in self._parents or name in self._program.packages
        if package or name in self._program.modules:
            loader: Any = self  # importlib.abc, with the base class, is slow to import.
            return ModuleSpec(name, loader, is_package=package)
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave the making of the empty module to Python."""
        return

    def exec_module(self, module: ModuleType) -> None:
        """Run the chosen statements of one of the student's modules."""
        self._execute(module, module.__name__)

    def _execute(self, module: ModuleType, name: str) -> None:
        names = vars(module)
        names.update(__file__=f"{name.replace('.', '/')}.py", display=print)
        program = self._program
        # A caller is judged as if its helper were right, even if that is not defined at all.
        for helper in program.helpers:
            if "." not in helper:
                names[helper] = self._asking(helper, None)
        for step in program.modules.get(name, ()):
            self._run(step, partial(_carry_out, step, names))
            for bound in step.binds:
                self._replace_helper(names, bound)
            self.replace_methods([names])

    def replace_methods(self, modules: Collection[dict[str, Any]]) -> None:
        """Have the grader answer for the helpers that are methods of these modules' classes."""
        for helper, call in self._program.helpers.items():
            if "." in helper and isinstance(call, Invocation):
                for names in modules:
                    if isinstance(owner := names.get(helper.partition(".")[0]), type):
                        replace_method(owner, helper, call, self._ask)

    def _asking(self, name: str, original: Any) -> Any:
        call = self._program.helpers[name]
        if isinstance(call, Invocation):
            return asking_function(name, original, call, self._ask)
        return asking(name, original, call, self._ask)

    def _replace_helper(self, names: dict[str, Any], name: str) -> None:
        program, own = self._program, names.get(name)
        positions = [position for helper, position in program.copied if helper == name]
        if name in program.helpers and (own is None or callable(own)):
            names[name] = self._asking(name, own)
        elif positions and callable(own):
            names[name] = copying(own, positions)


def _carry_out(step: Step, names: dict[str, Any]) -> None:
    if step.code is None:
        for bound in step.binds:
            names.pop(bound, None)
        return
    # A statement with a top-level `await` gives a coroutine, which has yet to be run.
    coroutine = eval(marshal.loads(step.code), names)
    if coroutine is not None:
        import asyncio

        asyncio.run(coroutine)
