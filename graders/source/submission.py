"""A student's main file, parsed, with the means to find the modules and data beside it."""

import builtins
import posixpath
from collections.abc import Callable, Collection, Mapping
from importlib.util import decode_source, find_spec
from pathlib import Path

from ..errors import UnusableSubmission, did_you_mean
from ..report import printable
from .files import CODE_SUFFIXES, LARGEST_CODE, MB, Archive, Files, Folder, read_file
from .notebook import Cell, code_cells, without_cell_magics
from .salvage import statements
from .statement import Import, Statement

MOST_MODULES = 200
_MOST_ROOTS = 20


class Module:
    """A script or a notebook as a list of top-level statements."""

    def __init__(self, name: str, file: str, cells: list[Cell], package: bool = False) -> None:
        if sum(len(cell.text) for cell in cells) > LARGEST_CODE:
            raise UnusableSubmission(f"{file} holds more than {LARGEST_CODE // MB} MB of code.")
        self.name, self.file, self.cells, self.package = name, file, cells, package
        self.statements = [s for number, text in cells for s in statements(file, number, text)]
        self.binders: dict[str, list[Statement]] = {}
        for statement in self.statements if "." not in name and not package else ():
            statement.leave_package()
        for statement in self.statements:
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
        return name in self.binders or "*" in self.binders


class Submission:
    """`stand_ins` are modules, by name, to use where the submission comes without its own.

    `rewrite` is applied to all the code that is read.
    """

    def __init__(
        self, file: str, cells: list[Cell], files: Files, rewrite: Callable[[str], str] = str
    ) -> None:
        self._origin, self._rewrite = (file, cells, files), rewrite
        cells = [Cell(number, rewrite(text)) for number, text in cells]
        self.files, self.folder = files, posixpath.dirname(file)
        self.is_notebook = not cells or cells[0].number is not None
        self._written: dict[str, str] = {}
        if self.is_notebook:
            cells, self._written = without_cell_magics(cells)
        name = posixpath.splitext(posixpath.basename(file))[0]
        self.main = Module(name, printable(file, 200), cells)
        self.stand_ins: Mapping[str, str] = {}
        self._modules: dict[str, Module | None] = {}
        self._roots = list(
            dict.fromkeys([self.folder, *_added_to_path(self.main, self.folder), ""])
        )

    def rewritten(self, rewrite: Callable[[str], str]) -> "Submission":
        return Submission(*self._origin, rewrite)

    def home(self, name: str) -> "Submission":
        """Return the submission in which this function or variable is to be loaded and graded."""
        return self

    def definition(self, name: str) -> Statement | None:
        """Return the statement that really defines a name, or None if nothing here does."""
        binders = self.binders(name)
        return binders[-1] if binders else None

    def text_cell_defining(self, name: str) -> int | None:
        """Return the number of a notebook's Markdown or raw cell that holds this function."""
        return None

    @property
    def text(self) -> str:
        return "\n".join(cell.text for cell in self.main.cells)

    def module(self, name: str) -> Module | None:
        """The student's own module of that dotted name."""
        if name not in self._modules:
            if sum(module is not None for module in self._modules.values()) >= MOST_MODULES:
                raise UnusableSubmission(
                    f"The submission imports over {MOST_MODULES} of its files."
                )
            self._modules[name] = self._find(name)
        return self._modules[name]

    def imported(self, importer: Module, entry: Import) -> list[Module]:
        """The student's own modules that an import runs, the outermost package first."""
        parts = importer.name.split(".")
        base = parts[: len(parts) - entry.level + importer.package] if entry.level else []
        path = [*base, *filter(None, entry.module.split(".")), *{entry.name} - {"", "*"}]
        found = (self.module(".".join(path[: n + 1])) for n in range(len(path)))
        return [module for module in found if module]

    def binders(self, name: str) -> list[Statement]:
        """What defines a name for the main file, there or through `from sibling import *`."""
        pending, seen = [self.main], {self.main}
        while pending:
            module = pending.pop()
            if name in module.binders:
                return module.binders[name]
            for star in module.binders.get("*", ()):
                for entry in star.mentions.imports:
                    fresh = [m for m in self.imported(module, entry)[-1:] if m not in seen]
                    seen.update(fresh)
                    pending += fresh
        return []

    def data(self, name: str) -> bytes | None:
        """A data file that the code names, relative to the main file."""
        if len(name) > 200 or not name.isprintable() or name.endswith((*CODE_SUFFIXES, ".toml")):
            return None
        inside = posixpath.normpath(name)
        if inside.startswith(("/", ".")) or "\\" in inside or ":" in inside:
            return None
        return self.files.read(posixpath.join(self.folder, inside))

    def _find(self, name: str) -> Module | None:
        if name == self.main.name and not self.is_notebook:
            return self.main
        # These are loaded before any of the student's code, so their files cannot shadow them.
        if name.partition(".")[0] in ("numpy", "ridgemark"):
            return None
        stem = name.replace(".", "/")
        if f"{stem}.py" in self._written:
            return Module(name, f"{stem}.py", [Cell(None, self._written[f"{stem}.py"])])
        if module := self._read(name, stem):
            return module
        # `ex5.cost` is the cost.py beside this file, if the work was run from a folder above it.
        package, _, last = name.rpartition(".")
        if package and self.module(package):
            return None
        found = self._read(name, last) if package else None
        if not found and last in self.stand_ins:
            found = Module(name, f"{last}.py (stand-in)", [Cell(None, self.stand_ins[last])])
            if not package:
                return found
        found = found or self._read_notebook(name, stem)
        return found if found and not _is_library(name.partition(".")[0]) else None

    def _read_notebook(self, name: str, stem: str) -> Module | None:
        """One that `%run` or an import hook would load."""
        file = posixpath.join(self.folder, f"{stem}.ipynb")
        try:
            content = self.files.read(file) if name != self.main.name else None
            cells = without_cell_magics(code_cells(file, content))[0] if content else []
        except UnusableSubmission:
            return None
        rewritten = [Cell(number, self._rewrite(text)) for number, text in cells]
        return Module(name, file, rewritten) if cells else None

    def _read(self, name: str, stem: str) -> Module | None:
        for root in self._roots:
            for file in (f"{stem}/__init__.py", f"{stem}.py"):
                file = posixpath.normpath(posixpath.join(root, file))
                if (content := self.files.read(file)) is not None:
                    text = self._rewrite(_sibling_text(content))
                    module = Module(name, file, [Cell(None, text)], file.endswith("/__init__.py"))
                    added = _added_to_path(module, posixpath.dirname(file))
                    self._roots = list(dict.fromkeys([*self._roots, *added]))[:_MOST_ROOTS]
                    return module
        return None


class SeveralSolutions(UnusableSubmission):
    """A folder or zip whose `candidates` have equal claims to be the work."""

    def __init__(self, shown: str, candidates: list[Submission]) -> None:
        names = " and ".join(candidate.main.file for candidate in candidates[:3])
        super().__init__(f"{shown} holds several solutions, {names}: hand in only one.")
        self.candidates = candidates


def _added_to_path(module: Module, folder: str) -> list[str]:
    """The folders that it may put on sys.path: its own, and any named there or in a variable."""
    edits = [s for s in module.statements if "sys.path" in s.location.code]
    variables = [b for s in edits for name in sorted(s.reads) for b in module.binders.get(name, ())]
    texts = [text for s in (*edits, *variables) for text in s.mentions.strings][:10]
    # A leading slash comes of joining by hand, as in `here + "/src"`.
    named = [posixpath.normpath(posixpath.join(folder, text.lstrip("/"))) for text in texts]
    return [*named, folder] if edits else []


def _is_library(name: str) -> bool:
    """A bare folder on the grader's own path, which has no origin, is not one."""
    return name == "__main__" or bool((spec := find_spec(name)) and spec.origin)


def _sibling_text(content: bytes) -> str:
    try:
        return decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        # Only the functions that import it should suffer, and they should be told why.
        return "raise SyntaxError('this file is not UTF-8 text: save it as UTF-8')"


def open_submission(path: Path, wanted: Collection[str] = ()) -> Submission:
    """From a folder or zip, the main file is the one that defines most of the `wanted` names."""
    shown = printable(str(path))
    if path.is_dir():
        return _choose(shown, Folder(path), wanted)
    if not path.is_file():
        near = (
            printable(p.name) for suffix in CODE_SUFFIXES for p in path.parent.glob(f"*{suffix}")
        )
        raise UnusableSubmission(f"There is no file {shown}.{did_you_mean(path.name, near)}")
    if path.suffix.lower() == ".zip":
        return _choose(shown, Archive(path), wanted)
    return _parsed(path.name, read_file(path), Folder(path.parent))


def _parsed(file: str, content: bytes, files: Files) -> Submission:
    shown = printable(file, 200)
    if not content.strip():
        raise UnusableSubmission(f"{shown} is empty.")
    # A notebook that was renamed, or that a browser saved as .py or .json, is still one.
    if file.lower().endswith(".ipynb") or (content.lstrip()[:1] == b"{" and b'"cells"' in content):
        return Submission(file, code_cells(shown, content), files)
    problem = f"{shown} is not a Python file in UTF-8"
    if b"\0" in content:
        raise UnusableSubmission(f"{problem}: it is binary, or was saved as UTF-16.")
    try:
        return Submission(file, [Cell(None, decode_source(content))], files)
    except (SyntaxError, UnicodeError, LookupError):
        raise UnusableSubmission(f"{problem}: save it as UTF-8, or declare its encoding.") from None


def _choose(shown: str, files: Files, wanted: Collection[str]) -> Submission:
    ranked, refusals, size = [], [], 0
    for name in files.names():
        if name.lower().endswith(CODE_SUFFIXES) and (content := files.read(name)) is not None:
            try:
                submission = _parsed(name, content, files)
            except UnusableSubmission as refusal:
                refusals.append(refusal)
                continue
            if (size := size + len(submission.text)) > 2 * LARGEST_CODE:
                raise UnusableSubmission(f"{shown} holds over {2 * LARGEST_CODE // MB} MB of code.")
            ranked.append((_rank(submission, wanted), submission))
    best = max((rank for rank, _ in ranked), default=None)
    if refusals and not (best and best[0]):
        raise refusals[0]
    if best is None:
        raise UnusableSubmission(f"{shown} holds no .py or .ipynb file.")
    leaders = [submission for rank, submission in ranked if rank == best]
    if best[0] and len({leader.text for leader in leaders}) > 1:
        raise SeveralSolutions(shown, leaders)
    return leaders[0]


def _rank(submission: Submission, wanted: Collection[str]) -> tuple[int, bool, int]:
    """Written functions first, so that an untouched starter left beside the work never wins."""
    binders = {name: found[-1] for name in wanted if (found := submission.binders(name))}
    written = [name for name, binder in binders.items() if not binder.is_placeholder]
    own = sum(n in submission.main.binders and not binders[n].is_import for n in written)
    return len(written), submission.main.name.lower() == "submit", own
