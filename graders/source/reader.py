"""Turns the text of scripts and notebooks into modules, as Python, IPython or marimo reads them."""

import ast
import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import decode_source

from ..errors import UnusableSubmission
from ..report import printable
from .files import LARGEST_CODE, MB, Files
from .module import Module
from .notebook import Cell, code_cells
from .salvage import Broken, Piece, plain_pieces, script_pieces
from .statement import Origin, Statement

_MOST_RUNS = 200
_DEEPEST_RUN = 8
_NOT_UTF_8 = "raise SyntaxError('this file is not UTF-8 text: save it as UTF-8')"


class Reader:
    """Reads one main file and those that it uses, and keeps what their magics leave behind.

    folders: the main file's folder, and each that `%cd` has moved to since.
    runs: the files that `%run` loads, each under a module name of its own.
    written: the files that `%%writefile` makes. Nothing is written to disk.
    """

    def __init__(self, files: Files, folder: str, rewrite: Callable[[str], str]) -> None:
        self._files, self._rewrite = files, rewrite
        self.folders = [folder]
        self.runs: dict[str, Module] = {}
        self.written: dict[str, bytes] = {}
        self.constants: dict[str, str] = {}
        self._as_imported: dict[str, bytes] = {}
        self._reloads = False
        self._running: list[str] = []
        self._run_count = self._run_size = 0

    def read(self, file: str) -> bytes | None:
        """Return a file's content, which may be what a cell has written."""
        return self.written[file] if file in self.written else self._files.read(file)

    def read_for_import(self, file: str) -> bytes | None:
        """Return a module's content. Once imported, it changes only if the notebook reloads it."""
        if file in self._as_imported and not self._reloads:
            return self._as_imported[file]
        return self.read(file)

    def module(self, name: str, file: str, cells: list[Cell]) -> Module:
        """Parse a script, which is one cell without a number, or a notebook's code cells."""
        shown = printable(file, 200)
        if sum(len(cell.text) for cell in cells) > LARGEST_CODE:
            raise UnusableSubmission(f"{shown} holds more than {LARGEST_CODE // MB} MB of code.")
        cells = [Cell(number, self._rewrite(_with_plain_line_ends(text))) for number, text in cells]
        self._running.append(file)
        statements = []
        for cell in cells:
            self._reloads = self._reloads or "reload" in cell.text
            for statement in self._statements(shown, cell):
                self._notice(statement)
                statements.append(statement)
        self._running.pop()
        return Module(name, shown, cells, statements)

    def write(self, path: str, text: str, append: bool) -> None:
        """Remember a file that a cell writes."""
        file = self._places(path)[0]
        before = self.read(file) if append else None
        self.written[file] = (before or b"") + text.encode(errors="replace")

    def change_folder(self, path: str) -> None:
        """Look for files in this folder from now on, unless it is on the student's own machine."""
        folder = posixpath.normpath(posixpath.join(self.folders[-1], path.replace("\\", "/")))
        if not _is_outside(folder):
            self.folders.append("" if folder == "." else folder)

    def run(
        self, path: str, shares_names: bool, as_main: bool
    ) -> Sequence[ast.stmt | Statement] | None:
        """Return the statements that do what `%run` does, or None if there is no such file.

        A notebook, and a script run with `-i`, works on the caller's own names. Any other script
        has names of its own, which are copied afterwards.
        """
        found = self._runnable(path)
        if found is None:
            return None
        file, cells = found
        self._run_count += 1
        self._run_size += sum(len(cell.text) for cell in cells)
        if self._run_count > _MOST_RUNS or self._run_size > LARGEST_CODE:
            limits = f"{_MOST_RUNS} files or {LARGEST_CODE // MB} MB of code"
            raise UnusableSubmission(f"The submission loads over {limits} with %run.")
        name = f"run_{self._run_count}_of_{_stem(file).replace('.', '_')}"
        module = self.module(name, file, cells)
        if shares_names or not file.lower().endswith(".py"):
            return module.statements
        own_name = "__main__" if as_main else _stem(file)
        naming = Statement(Origin(module.file, None, []), 1, _parsed(f"__name__ = {own_name!r}"))
        # A star import alone would leave out private names, and those that `__all__` omits.
        hidden = [n for n in module.binders if n.startswith("_") or "__all__" in module.binders]
        copied = ["*", *(n for n in hidden if n != "*" and not n.startswith("__"))]
        if any("__name__" in statement.reads for statement in module.statements):
            module = Module(name, module.file, module.cells, [naming, *module.statements])
        self.runs[name] = module
        return [ast.ImportFrom(name, [ast.alias(each)], 0) for each in copied]

    def _runnable(self, path: str) -> tuple[str, list[Cell]] | None:
        if len(self._running) > _DEEPEST_RUN or not path or len(path) > 200:
            return None
        for place in self._places(path):
            for file in (place, f"{place}.py", f"{place}.ipy", f"{place}.ipynb"):
                try:
                    content = None if file in self._running else self.read(file)
                    if content is not None:
                        return file, sibling_cells(file, content)
                except UnusableSubmission:
                    return None
        return None

    def _places(self, path: str) -> list[str]:
        """Return where a path may lead. One on the student's machine is looked for by its name."""
        path = path.replace("\\", "/")
        places = [posixpath.normpath(posixpath.join(f, path)) for f in reversed(self.folders[-9:])]
        inside = [place for place in places if not _is_outside(place)]
        return inside or [posixpath.join(self.folders[0], posixpath.basename(path))]

    def _statements(self, file: str, cell: Cell) -> Iterator[Statement]:
        origin = Origin(file, cell.number, cell.text.split("\n"))
        for piece in self._pieces(cell):
            if isinstance(piece, Statement):
                yield piece
            elif isinstance(piece, Broken):
                yield Statement(origin, piece.line, problem=piece.problem, defines=piece.defines)
            else:
                for node in _unguarded(origin, piece):
                    yield from (Statement(origin, node.lineno, part) for part in _split(node))

    def _pieces(self, cell: Cell) -> Iterable[Piece | Statement]:
        pieces: Sequence[Piece] | None = plain_pieces(cell.text)
        if pieces is not None and "get_ipython" not in cell.text and "marimo" not in cell.text:
            return pieces
        # Plain Python is the usual case, and need not wait for these imports.
        from .magics import Magics
        from .marimo import unwrapped

        if cell.number is not None:
            return Magics(self, in_notebook=True).cell(cell.text)
        return Magics(self, in_notebook=False).expand(unwrapped(pieces or script_pieces(cell.text)))

    def _notice(self, statement: Statement) -> None:
        """Keep track of the constants that magics may name, and of when written files are read."""
        for name in statement.binds:
            self.constants.pop(name, None)
        match statement.node:
            case ast.Assign([ast.Name(name)], ast.Constant(str() | int() | float() as value)):
                if not isinstance(value, int) or value.bit_length() < 64:
                    self.constants[name] = str(value)
        if self.written and not statement.is_definition:
            for entry in statement.mentions.imports:
                for module in (entry.module, f"{entry.module}.{entry.name}"):
                    file = self._places(f"{module.replace('.', '/')}.py")[0]
                    if file in self.written:
                        self._as_imported.setdefault(file, self.written[file])


def sibling_cells(file: str, content: bytes) -> list[Cell]:
    """Return the code of a script or notebook that the main file imports or runs."""
    if file.lower().endswith(".ipynb"):
        return code_cells(file, content)
    try:
        return [Cell(None, decode_source(content))]
    except (SyntaxError, UnicodeError, LookupError):
        # Only the functions that import it should suffer, and they should be told why.
        return [Cell(None, _NOT_UTF_8)]


def _with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _is_outside(path: str) -> bool:
    return path.startswith(("/", "..")) or any(sign in path for sign in ":~$\0")


def _stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0]


def _parsed(code: str) -> ast.stmt:
    return ast.parse(code).body[0]


def _split(node: ast.stmt) -> list[ast.stmt]:
    """Return one statement for each imported name, so that a missing library costs only itself."""
    parts: list[ast.stmt] = [node]
    if isinstance(node, ast.Import):
        parts = [ast.Import([alias]) for alias in node.names]
    elif isinstance(node, ast.ImportFrom):
        parts = [ast.ImportFrom(node.module, [alias], node.level) for alias in node.names]
    return [ast.copy_location(part, node) for part in parts]


def _unguarded(origin: Origin, node: ast.stmt) -> list[ast.stmt]:
    """Take imports out of a `try` with no fallback, so that one failure does not skip the rest."""
    if not isinstance(node, ast.Try) or node.orelse or node.finalbody:
        return [node]
    imports = all(isinstance(inner, ast.Import | ast.ImportFrom) for inner in node.body)
    handling = (Statement(origin, 0, inner) for handler in node.handlers for inner in handler.body)
    return node.body if imports and not any(s.binds for s in handling) else [node]
