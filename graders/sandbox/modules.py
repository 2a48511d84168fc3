"""Inside the worker: runs the chosen statements as modules, each statement on its own."""

import marshal
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NamedTuple

from .proxy import Ask, proxy


class Step(NamedTuple):
    """A statement. Without `code`, it is a definition that is broken: its names are unbound."""

    number: int
    code: bytes | None
    binds: tuple[str, ...]


class Program(NamedTuple):
    """modules: the steps of each, by dotted name.

    functions: names that keep their function when a later statement reuses them for a value.
    helpers: functions that the grader answers instead, with their number of arguments.
    refused: libraries that may be imported but not called.
    """

    main: str
    run_as: str
    modules: Mapping[str, Sequence[Step]]
    packages: Collection[str]
    functions: Collection[str]
    helpers: Mapping[str, int]
    refused: Collection[str]
    data: Mapping[str, bytes]


class Importer:
    """`run(step, action)` carries out one statement, and survives whatever it raises."""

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
        program = self._program
        sys.meta_path.insert(0, self)
        for name in set(program.modules) - {program.main}:
            sys.modules.pop(name, None)
        module = sys.modules[program.run_as] = ModuleType(program.run_as)
        sys.modules.setdefault(program.main, module)
        self._execute(module, program.main)
        return module

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        package = name in self._parents or name in self._program.packages
        if package or name in self._program.modules:
            loader: Any = self  # importlib.abc, with the base class, is slow to import.
            return ModuleSpec(name, loader, is_package=package)
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self._execute(module, module.__name__)

    def _execute(self, module: ModuleType, name: str) -> None:
        names = vars(module)
        names.update(__file__=f"{name.replace('.', '/')}.py", display=print)
        for step in self._program.modules.get(name, ()):
            before = {n: names.get(n) for n in step.binds if n in self._program.functions}
            self._run(step, partial(_carry_out, step, names))
            for bound, earlier in before.items():
                if callable(earlier) and bound in names and not callable(names[bound]):
                    names[bound] = earlier
            for helper in self._program.helpers.keys() & set(step.binds):
                arity = self._program.helpers[helper]
                names[helper] = proxy(helper, names.get(helper), arity, self._ask)


def _carry_out(step: Step, names: dict[str, Any]) -> None:
    if step.code is not None:
        exec(marshal.loads(step.code), names)
    for bound in step.binds if step.code is None else ():
        names.pop(bound, None)
