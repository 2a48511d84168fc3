"""One script or notebook, as a list of top-level statements."""

import builtins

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

    def offers(self, name: str) -> bool:
        """Return whether the module may bind this name, itself or by a star import."""
        return name in self.binders or "*" in self.binders
