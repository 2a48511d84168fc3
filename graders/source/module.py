"""One script or notebook, as a list of top-level statements."""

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
        named = []
        for text in texts:
            # A leading slash may come of joining by hand, as in `here + "/src"`.
            path = text.replace("\\", "/").strip("/")
            named.append(posixpath.join(folder, path))
            if text.startswith("/") or ":" in text:
                # A folder on the student's own machine may be below this one, or beside it.
                last = posixpath.basename(path)
                named += [posixpath.join(folder, last), posixpath.join(folder, "..", last)]
        return [*map(posixpath.normpath, named), folder]

    def offers(self, name: str) -> bool:
        """Return whether the module may bind this name, itself or by a star import."""
        return name in self.binders or "*" in self.binders
