"""Finds the student's own modules that a file imports, without running anything."""

import posixpath
from collections.abc import Callable, Iterable, Mapping
from importlib.util import decode_source, find_spec

from ..errors import UnusableSubmission
from ..report import printable
from .files import Files
from .module import Module
from .notebook import Cell, code_cells, without_cell_magics
from .statement import Import

MOST_MODULES = 200
_MOST_ROOTS = 20
# These are loaded before any of the student's code, so their files cannot shadow them.
_ALREADY_LOADED = ("numpy", "ridgemark")

# Modules by dotted name and file. The files of one folder share this, so each is parsed once.
Parsed = dict[tuple[str, str], Module]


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
        self._files, self._rewrite, self._parsed = files, rewrite, parsed
        self._found: dict[str, Module | None] = {}
        self._written: dict[str, str] = {}
        self.stand_ins: Mapping[str, str] = {}
        self.folder = posixpath.dirname(file)
        self.is_notebook = not cells or cells[0].number is not None
        cells = [Cell(number, rewrite(text)) for number, text in cells]
        if self.is_notebook:
            cells, self._written = without_cell_magics(cells)
        name = posixpath.splitext(posixpath.basename(file))[0]
        self.main = Module(name, printable(file, 200), cells)
        self.roots: list[str] = []
        self.add_roots([self.folder, *_added_to_path(self.main, self.folder), ""])

    def add_roots(self, folders: Iterable[str]) -> None:
        """Search these folders too, after the present ones."""
        roots = list(dict.fromkeys([*self.roots, *folders]))[:_MOST_ROOTS]
        if roots != self.roots:
            self.roots = roots
            self._forget_misses()

    def use_stand_ins(self, stand_ins: Mapping[str, str]) -> None:
        """Fall back on these modules from now on."""
        if stand_ins != self.stand_ins:
            self.stand_ins = stand_ins
            self._forget_misses()

    def module(self, name: str) -> Module | None:
        """Return the student's own module of that dotted name, or None."""
        if name not in self._found:
            if sum(module is not None for module in self._found.values()) >= MOST_MODULES:
                raise UnusableSubmission(
                    f"The submission imports over {MOST_MODULES} of its files."
                )
            found = self._find(name)
            self._found[name] = found
        return self._found[name]

    def imported(self, importer: Module, entry: Import) -> list[Module]:
        """Return the student's own modules that an import runs, the outermost package first."""
        path = absolute_path(importer, entry)
        if entry.name not in ("", "*"):
            path.append(entry.name)
        found = (self.module(".".join(path[:end])) for end in range(1, len(path) + 1))
        return [module for module in found if module]

    def _forget_misses(self) -> None:
        self._found = {name: module for name, module in self._found.items() if module}

    def _find(self, name: str) -> Module | None:
        if name == self.main.name and not self.is_notebook:
            return self.main
        top = name.partition(".")[0]
        if top in _ALREADY_LOADED:
            return None
        stem = name.replace(".", "/")
        if f"{stem}.py" in self._written:
            return Module(name, f"{stem}.py", [Cell(None, self._written[f"{stem}.py"])])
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
        last = name.rpartition(".")[2]
        if last not in self.stand_ins:
            return None
        return Module(name, f"{last}.py (stand-in)", [Cell(None, self.stand_ins[last])])

    def _notebook(self, name: str, stem: str) -> Module | None:
        """Return the notebook that `%run` or an import hook would load."""
        file = posixpath.join(self.folder, f"{stem}.ipynb")
        try:
            content = self._files.read(file) if name != self.main.name else None
            cells = without_cell_magics(code_cells(file, content))[0] if content else []
        except UnusableSubmission:
            return None
        rewritten = [Cell(number, self._rewrite(text)) for number, text in cells]
        return Module(name, file, rewritten) if cells else None

    def _script(self, name: str, stem: str) -> Module | None:
        for root in self.roots:
            for file in (f"{stem}/__init__.py", f"{stem}.py"):
                file = posixpath.normpath(posixpath.join(root, file))
                if module := self._read(name, file):
                    self.add_roots(_added_to_path(module, posixpath.dirname(file)))
                    return module
        return None

    def _read(self, name: str, file: str) -> Module | None:
        if (name, file) not in self._parsed:
            content = self._files.read(file)
            if content is None:
                return None
            cells = [Cell(None, self._rewrite(_sibling_text(content)))]
            self._parsed[name, file] = Module(name, file, cells, file.endswith("/__init__.py"))
        return self._parsed[name, file]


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


def _added_to_path(module: Module, folder: str) -> list[str]:
    """Return the folders that it may put on sys.path: any that it names, and its own."""
    edits = [s for s in module.statements if "sys.path" in s.location.code]
    if not edits:
        return []
    variables = [b for s in edits for name in sorted(s.reads) for b in module.binders.get(name, ())]
    texts = [text for s in (*edits, *variables) for text in s.mentions.strings][:10]
    # A leading slash comes of joining by hand, as in `here + "/src"`.
    named = [posixpath.normpath(posixpath.join(folder, text.lstrip("/"))) for text in texts]
    return [*named, folder]


def _sibling_text(content: bytes) -> str:
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        # Only the functions that import it should suffer, and they should be told why.
        return "raise SyntaxError('this file is not UTF-8 text: save it as UTF-8')"
