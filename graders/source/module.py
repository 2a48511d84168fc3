"""One script or notebook, as a list of top-level statements."""

import builtins
import posixpath
from collections.abc import Iterable
from functools import cached_property

from .notebook import Cell
from .statement import Statement


class Module:
    """A script or a notebook, parsed into top-level statements.

    name: the dotted name under which it is imported.
    file: its path inside the submission, as messages show it.
    package: whether it is a package's `__init__.py`.
    binders: for each name, the statements that bind it, in order. Star imports are under "*".
    """

    def __init__(
        self, name: str, file: str, cells: list[Cell], statements: list[Statement]
    ) -> None:
        self.name, self.file, self.cells, self.statements = name, file, cells, statements
        self.package = file.endswith("/__init__.py") and name != "__init__"
        self.binders: dict[str, list[Statement]] = {}
        for statement in self.statements:
            if "." not in name and not self.package:
                statement.leave_package()
            for bound in statement.binds:
                self.binders.setdefault(bound, []).append(statement)

    def is_variable(self, name: str) -> bool:
        """Bound to a value, rather than by a definition or an import."""
        return bool(self._assignments(name))

    def _assignments(self, name: str) -> list[Statement]:
        binders = self.binders.get(name, ())
        return [s for s in binders if s.node and not (s.is_definition or s.is_import)]

    def reuses(self, name: str) -> list[Statement]:
        """What gives a built-in or imported name a value, after a function has relied on it."""
        binders = self.binders.get(name, [])
        if not binders or not (binders[0].is_import or hasattr(builtins, name)):
            return []
        values = self._assignments(name)
        reliant = (s for s in self.statements if s.is_definition and name in s.reads)
        first = next(reliant, None) if values else None
        later = set(self.statements[self.statements.index(first) :]) if first else set()
        return [statement for statement in values if statement in later]

    def in_order(self, statements: Iterable[Statement]) -> list[Statement]:
        """Return some of this module's statements, each once, in the order in which they run."""
        return sorted(set(statements), key=self._positions.__getitem__)

    @cached_property
    def _positions(self) -> dict[Statement, int]:
        return {statement: position for position, statement in enumerate(self.statements)}

    @cached_property
    def changers(self) -> dict[str, list[Statement]]:
        """For each name, the top-level code that stores into its value or calls its methods."""
        changers: dict[str, list[Statement]] = {}
        for statement in self.statements:
            if not statement.is_definition:
                for name in statement.mentions.stored_into | statement.mentions.receivers:
                    changers.setdefault(name, []).append(statement)
        return changers

    @cached_property
    def added_to_path(self) -> list[str]:
        """The folders that it may put on sys.path: any that it names, and its own."""
        edits = [s for s in self.statements if "sys.path" in s.location.code][:10]
        if not edits:
            return []
        variables = [b for s in edits for n in sorted(s.reads) for b in self.binders.get(n, ())]
        texts = [text for s in (*edits, *variables) for text in s.mentions.strings][:10]
        folder = posixpath.dirname(self.file)
        # A leading slash comes of joining by hand, as in `here + "/src"`.
        named = [posixpath.normpath(posixpath.join(folder, text.lstrip("/"))) for text in texts]
        return [*named, folder]

    def offers(self, name: str) -> bool:
        """Return whether the module may bind this name, itself or by a star import."""
        return name in self.binders or "*" in self.binders
