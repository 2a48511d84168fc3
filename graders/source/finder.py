"""Finds the student's own modules that a file imports, without running anything."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from importlib.util import find_spec

from ..errors import UnusableSubmission
from .files import Files
from .module import Module
from .notebook import Cell
from .reader import Reader, sibling_cells
from .statement import Import

MOST_MODULES = 200
_MOST_ROOTS = 20
# These are loaded before any of the student's code, so their files cannot shadow them.
_ALREADY_LOADED = ("numpy", "ridgemark")

# Modules by dotted name, file and content. The files of a folder share them, to parse each once.
Parsed = dict[tuple[str, str, bytes], Module]


class Finder:
    """Answers the imports of one main file, and of the modules that it imports in turn.

    roots: the folders that are searched, in order, like `sys.path`.
    stand_ins: the text of modules, by name, to use where the submission lacks its own.
    """

    def __init__(
        self,
        file: str,
        cells: list[Cell],
        files: Files,
        rewrite: Callable[[str], str],
        parsed: Parsed,
    ) -> None:
        self._parsed = parsed
        self._found: dict[str, Module] = {}
        self._missing: set[str] = set()
        self.stand_ins: Mapping[str, str] = {}
        self.folder = posixpath.dirname(file)
        self.is_notebook = not cells or cells[0].number is not None
        self._reader = Reader(files, self.folder, rewrite)
        name = posixpath.splitext(posixpath.basename(file))[0]
        self.main = self._reader.module(name, file, cells)
        self.roots: list[str] = []
        self.add_roots([self.folder, *reversed(self._reader.folders)])
        self.add_roots([*self.main.added_to_path, ""])
        # A script that `%run` loads can import the modules beside it.
        self.add_roots(posixpath.dirname(run.file) for run in self._reader.runs.values())

    def data(self, path: str) -> bytes | None:
        """Return the file at a path from the main file's folder, or from one that it moves to."""
        folders = dict.fromkeys(reversed(self._reader.folders[-_MOST_ROOTS:]))
        contents = (self._reader.read(posixpath.join(folder, path)) for folder in folders)
        return next((content for content in contents if content is not None), None)

    def add_roots(self, folders: Iterable[str]) -> None:
        """Search these folders too, after the present ones."""
        roots = list(dict.fromkeys([*self.roots, *folders]))[:_MOST_ROOTS]
        if roots != self.roots:
            self.roots = roots
            self._missing.clear()

    def use_stand_ins(self, stand_ins: Mapping[str, str]) -> None:
        """Fall back on these modules from now on."""
        if stand_ins != self.stand_ins:
            self.stand_ins = stand_ins
            self._missing.clear()

    def module(self, name: str) -> Module | None:
        """Return the student's own module of that dotted name, or None."""
        if name not in self._found and name not in self._missing:
            if len(self._found) >= MOST_MODULES:
                raise UnusableSubmission(
                    f"The submission imports over {MOST_MODULES} of its files."
                )
            if module := self._find(name):
                self._found[name] = module
            else:
                self._missing.add(name)
        return self._found.get(name)

    def imported(self, importer: Module, entry: Import) -> list[Module]:
        """Return the student's own modules that an import runs, the outermost package first."""
        path = absolute_path(importer, entry)
        if entry.name not in ("", "*"):
            path.append(entry.name)
        found = (self.module(".".join(path[:end])) for end in range(1, len(path) + 1))
        return [module for module in found if module]

    def _find(self, name: str) -> Module | None:
        if name == self.main.name and not self.is_notebook:
            return self.main
        if name in self._reader.runs:
            return self._reader.runs[name]
        top = name.partition(".")[0]
        if top in _ALREADY_LOADED:
            return None
        stem = name.replace(".", "/")
        if module := self._script(name, stem):
            return module
        package, _, last = name.rpartition(".")
        if package and self.module(package):
            return None
        if not package and name in self.stand_ins:
            return self._stand_in(name)
        # `ex5.cost` is the cost.py beside this file, if the work was run from a folder above it.
        found = self._script(name, last) if package else None
        found = found or self._stand_in(name) or self._notebook(name, stem)
        return found if found and not is_library(top) else None

    def _stand_in(self, name: str) -> Module | None:
        last = name if name in self.stand_ins else name.rpartition(".")[2]
        if last not in self.stand_ins:
            return None
        cells = [Cell(None, self.stand_ins[last])]
        return self._reader.module(name, f"{last}.py (stand-in)", cells)

    def _notebook(self, name: str, stem: str) -> Module | None:
        """Return the notebook that an import hook would load."""
        if name == self.main.name:
            return None
        try:
            return self._read(name, posixpath.join(self.folder, f"{stem}.ipynb"))
        except UnusableSubmission:
            return None

    def _script(self, name: str, stem: str) -> Module | None:
        for root in self.roots:
            for file in (f"{stem}/__init__.py", f"{stem}.py"):
                file = posixpath.normpath(posixpath.join(root, file))
                if module := self._read(name, file):
                    self.add_roots(module.added_to_path)
                    return module
        return None

    def _read(self, name: str, file: str) -> Module | None:
        content = self._reader.read_for_import(file)
        if content is None:
            return None
        module = self._parsed.get((name, file, content))
        if module is None:
            runs = len(self._reader.runs)
            module = self._reader.module(name, file, sibling_cells(file, content))
            # The files that it runs are known to this reader alone, so it cannot be shared.
            if len(self._reader.runs) == runs:
                self._parsed[name, file, content] = module
        return module


def absolute_path(importer: Module, entry: Import) -> list[str]:
    """Return the parts of the dotted name that an import reads from, with leading dots resolved."""
    path = [part for part in entry.module.split(".") if part]
    if not entry.level:
        return path
    parts = importer.name.split(".")
    if not importer.package:
        parts.pop()
    return [*parts[: len(parts) - entry.level + 1], *path]


def is_library(name: str) -> bool:
    """Return whether a top-level module is installed. A bare folder on our path does not count."""
    if name == "__main__":
        return True
    try:
        spec = find_spec(name)
    except (ImportError, ValueError):
        return False
    return bool(spec and spec.origin)
