"""One script or notebook, as a list of top-level statements."""

import builtins

from ..errors import UnusableSubmission
from .files import LARGEST_CODE, MB
from .notebook import Cell
from .salvage import statements
from .statement import Statement


class Module:
    """A script or a notebook, parsed into top-level statements.

    name: the dotted name under which it is imported.
    file: its path inside the submission, as messages show it.
    package: whether it is a package's `__init__.py`.
    binders: for each name, the statements that bind it, in order. Star imports are under "*".
    """

    def __init__(self, name: str, file: str, cells: list[Cell], package: bool = False) -> None:
        if sum(len(cell.text) for cell in cells) > LARGEST_CODE:
            raise UnusableSubmission(f"{file} holds more than {LARGEST_CODE // MB} MB of code.")
        self.name, self.file, self.cells, self.package = name, file, cells, package
        self.statements = [s for number, text in cells for s in statements(file, number, text)]
        self.binders: dict[str, list[Statement]] = {}
        for statement in self.statements:
            if "." not in name and not package:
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
