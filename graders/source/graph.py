"""Chooses the statements to run, leaving out only those that cannot change a result.

A function that refers to nothing but definitions, constants and libraries needs only those. Once
it refers to state, such as a list or an object, every statement that can get at that state runs
too, under whatever alias. The search works on words, without asking which module they are in, so
that it errs towards running a statement.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from .module import Module
from .reach import Reach
from .statement import Import, Statement
from .submission import Submission

# These two stand among the words for state that has no name in the student's code. The first is
# what every function depends on, and the second is files, the environment and random generators.
_INTERPRETER, _WORLD = "<interpreter>", "<world>"

# With one of these, the text no longer shows which names the code reads and binds.
_DYNAMIC_NAMES = {"exec", "eval", "globals", "vars", "setattr", "delattr", "__import__"}
_DYNAMIC_WORDS = {
    *("__dict__", "__globals__", "__builtins__", "__setattr__", "__code__", "__defaults__"),
    *("__kwdefaults__", "f_globals", "modules", "importlib", "runpy", "mock", "__main__"),
}
_SWITCHES = {"seterr", "seterrcall", "simplefilter", "filterwarnings", "setrecursionlimit"}
_RANDOM = {"random", "rvs", "sample", "rand", "randn", "seed", "sklearn"}
_FILES = {
    *("open", "load", "loadtxt", "genfromtxt", "fromfile", "loadmat", "read_csv", "read_table"),
    *("save", "savez", "savetxt", "tofile", "savemat", "to_csv", "memmap"),
}
# Apart from the words above, a call into one of these changes no later call's numbers.
_STATELESS_LIBRARIES = {
    *("numpy", "scipy", "pandas", "sklearn", "matplotlib", "pylab", "seaborn", "numba", "tqdm"),
    *("IPython", "ridgemark", "math", "cmath", "statistics", "fractions", "numbers", "random"),
    *("itertools", "functools", "operator", "collections", "heapq", "bisect", "copy", "re"),
    *("typing", "dataclasses", "abc", "enum", "__future__", "time", "warnings", "logging"),
}


class Graph:
    """The dependencies among a submission's statements."""

    def __init__(self, submission: Submission) -> None:
        self.submission = submission
        self._reaches: dict[str, Reach] = {}
        self._needed: dict[tuple[str, ...], dict[Module, list[Statement]]] = {}

    def reach(self, name: str) -> Reach:
        """Return what one name of the main file refers to, directly or not."""
        if name not in self._reaches:
            self._reaches[name] = Reach(self.submission, [name])
        return self._reaches[name]

    def needed(self, names: Iterable[str]) -> dict[Module, list[Statement]]:
        """Return what must run for these names to be as Python leaves them, module by module."""
        key = tuple(names)
        if key not in self._needed:
            reach = Reach(self.submission, key)
            if self._add_state_changes(reach):
                self._needed[key] = {
                    module: [s for s in module.statements if s in reach.statements]
                    for module in reach.modules
                }
            else:
                self._needed[key] = {module: module.statements for module in self._importers}
        return self._needed[key]

    def _add_state_changes(self, reach: Reach) -> bool:
        """Add whatever may change what the reach reads. Return False if that cannot be told."""
        searched: set[str] = set()
        examined: set[Statement] = set()
        pending = [_INTERPRETER]
        while pending:
            word = pending.pop()
            if word not in searched:
                searched.add(word)
                for module, statement in self._users.get(word, ()):
                    if statement.is_inert:
                        # It does nothing yet, but whoever uses its name gets at the same state.
                        pending += statement.binds
                    else:
                        self._add(reach, module, statement)
            if pending:
                continue
            for statement, module in reach.statements.items():
                if statement not in examined:
                    examined.add(statement)
                    if self._is_dynamic(statement):
                        return False
                    pending += self._state_of(module, statement)
        return True

    def _add(self, reach: Reach, module: Module, statement: Statement) -> None:
        """Add a statement, and the imports without which its module would not run."""
        pending = [(module, statement)]
        seen = {self.submission.main}
        while pending:
            module, statement = pending.pop()
            reach.add(module, statement)
            if module not in seen:
                seen.add(module)
                pending += self._importers[module]

    def _state_of(self, module: Module, statement: Statement) -> Iterator[str]:
        """Yield the words whose users may change what this statement sees or makes."""
        mentions = statement.mentions
        yield from (_assigning(word) for word in statement.words)
        yield from mentions.declared_global
        yield from mentions.stored_into & statement.reads
        if not statement.is_inert:
            yield from statement.binds
        if self._uses_world(module, statement):
            yield _WORLD

    @cached_property
    def _users(self) -> dict[str, list[tuple[Module, Statement]]]:
        """For each word, the statements that use it."""
        users = defaultdict(list)
        if all(s.is_inert for module in self._importers for s in module.statements):
            return {}
        siblings = list(self._importers)[1:]
        exported = {name for module in siblings for name in module.binders}
        for module in self._importers:
            for statement in module.statements:
                for word in self._used_by(module, statement, exported):
                    users[word].append((module, statement))
        return users

    def _used_by(self, module: Module, statement: Statement, exported: set[str]) -> Iterator[str]:
        mentions = statement.mentions
        yield from statement.reads | (statement.words & exported)
        yield from map(_assigning, mentions.stored_attributes | mentions.declared_global)
        if not statement.is_inert:
            yield "*"  # It may use whatever a star import has brought in.
        if self._is_dynamic(statement) or statement.words & _SWITCHES:
            yield _INTERPRETER
        if self._uses_world(module, statement):
            yield _WORLD

    def _is_dynamic(self, statement: Statement) -> bool:
        looks_into_sibling = "getattr" in statement.reads and len(self._importers) > 1
        hides_names = statement.reads & _DYNAMIC_NAMES or statement.words & _DYNAMIC_WORDS
        return looks_into_sibling or bool(hides_names)

    def _uses_world(self, module: Module, statement: Statement) -> bool:
        return bool(statement.words & (_FILES | _RANDOM)) or any(
            _may_hold_state(entry) and not self.submission.imported(module, entry)
            for entry in statement.mentions.imports
        )

    @cached_property
    def _importers(self) -> dict[Module, list[tuple[Module, Statement]]]:
        """Every module that Python would load, the main one first, with what imports it."""
        modules = [self.submission.main]
        importers: dict[Module, list[tuple[Module, Statement]]] = {self.submission.main: []}
        for module in modules:
            for statement in module.statements:
                for entry in statement.mentions.imports:
                    for imported in self.submission.imported(module, entry):
                        if imported not in importers:
                            modules.append(imported)
                        importers.setdefault(imported, []).append((module, statement))
        return importers


def _assigning(word: str) -> str:
    """Return the word under which `global word` and `thing.word = ...` are listed."""
    return f"={word}"


def _may_hold_state(entry: Import) -> bool:
    library = entry.module.partition(".")[0]
    # An unknown star import is usually a course's own module that was not handed in.
    known = entry.name != "*" or library in sys.stdlib_module_names
    return known and library not in _STATELESS_LIBRARIES
