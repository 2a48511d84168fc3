"""What a student handed in: a main file, and the other files that hold answers, modules or data."""

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from importlib.util import decode_source
from pathlib import Path

from ..errors import UnusableSubmission, did_you_mean
from ..report import printable
from .definitions import Definition, Definitions
from .files import CODE_SUFFIXES, LARGEST_CODE, MB, Archive, Files, Folder, read_file
from .finder import Finder, Parsed
from .module import Module
from .names import file_of, in_file, top_level
from .notebook import Cell, defines, read_notebook
from .statement import Import, Statement

# Each item is the name of a function or variable, or all the accepted names of one exercise.
Wanted = Collection[str | Sequence[str]]


class Submission:
    """One parsed file, with the means to find the modules, data and other answers beside it.

    `rewrite` is applied to all the code that is read.

    neighbours: every code file of the folder or zip, the likeliest main file first.
    unread: a sentence for each code file of the folder or zip that could not be read.
    """

    def __init__(
        self,
        file: str,
        cells: list[Cell],
        files: Files,
        rewrite: Callable[[str], str] = str,
        parsed: Parsed | None = None,
    ) -> None:
        self._file, self._cells, self._rewrite, self.files = file, cells, rewrite, files
        self._finder = Finder(file, cells, files, rewrite, {} if parsed is None else parsed)
        self._definitions = Definitions(self._finder)
        self._homes: dict[str, Submission] = {}
        self.main, self.folder = self._finder.main, self._finder.folder
        self.is_notebook = self._finder.is_notebook
        self.neighbours: Sequence[Submission] = ()
        self.unread: tuple[str, ...] = ()
        self._text_cells: list[Cell] = []

    @property
    def stand_ins(self) -> Mapping[str, str]:
        """The text of modules, by name, to use where the submission comes without its own."""
        return self._finder.stand_ins

    @stand_ins.setter
    def stand_ins(self, stand_ins: Mapping[str, str]) -> None:
        """Set the modules that are supplied where the submission lacks its own."""
        if stand_ins != self.stand_ins:
            self._finder.use_stand_ins(stand_ins)
            self._definitions = Definitions(self._finder)

    @property
    def text(self) -> str:
        """The code of the main file."""
        return "\n".join(cell.text for cell in self.main.cells)

    def rewritten(self, rewrite: Callable[[str], str]) -> "Submission":
        """Return the submission anew, with `rewrite` applied to all the code that it reads."""
        again = Submission(self._file, self._cells, self.files, rewrite)
        again._finder.add_roots(self._finder.roots)
        others = {home: home.rewritten(rewrite) for home in set(self._homes.values()) - {self}}
        again._homes = {name: others.get(home, again) for name, home in self._homes.items()}
        return again

    def home(self, name: str) -> "Submission":
        """Return the submission in which this function or variable is to be loaded and graded.

        That is this one, unless another file of the folder defines the name, or the name stands
        for a module that defines it, as it does after `import polyFeatures`.
        """
        if name not in self._homes:
            top = top_level(name)
            self._homes[name] = self._module_named(top) or self._mislaid(top) or self
        home = self._homes[name]
        home.stand_ins = self.stand_ins
        return home

    def definition(self, name: str) -> Statement | None:
        """Return the statement that really defines a name, in whichever file that is.

        Imports, star imports and aliases are followed. An import from a library is itself the
        definition, and an import from somewhere that is absent defines nothing. For
        `Class.method` it is the statement inside that class, or inside one of its bases.
        """
        home = self.home(name)
        owner, _, method = in_file(name).partition(".")
        found = home._definitions.meaning(home.main, owner)
        if not isinstance(found, Definition):
            return None
        return home._definitions.member(found, method) if method else found.statement

    def text_cell_defining(self, name: str) -> int | None:
        """Return the number of a notebook's Markdown or raw cell that holds this function."""
        cells = self.home(name)._text_cells
        return next((cell.number for cell in reversed(cells) if defines(cell, name)), None)

    def module(self, name: str) -> Module | None:
        """Return the student's own module of that dotted name, or None."""
        return self._finder.module(name)

    def imported(self, importer: Module, entry: Import) -> list[Module]:
        """Return the student's own modules that an import runs, the outermost package first."""
        return self._finder.imported(importer, entry)

    def binders(self, name: str) -> list[Statement]:
        """Return what binds a name in the main file, there or through `from sibling import *`."""
        name, pending, seen = top_level(name), [self.main], {self.main}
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

    def has_beside(self, file: str) -> bool:
        """Return whether a file of this name is in the main file's folder."""
        return self.files.read(posixpath.join(self.folder, file)) is not None

    def data(self, name: str) -> bytes | None:
        """Return the content of a data file that the code names, relative to the main file."""
        if len(name) > 200 or not name.isprintable() or name.endswith((*CODE_SUFFIXES, ".toml")):
            return None
        inside = posixpath.normpath(name)
        if inside.startswith(("/", ".")) or "\\" in inside or ":" in inside:
            return None
        return self._finder.data(inside)

    def _set_aside_other_files(self, files: Sequence["Submission"], wanted: Wanted) -> None:
        """Give an empty home to each name that is tied to a file which is not among these."""
        names = [name for names in _exercises(wanted) for name in names]
        if not (tied := [name for name in names if file_of(name)]):
            return
        from .declared_files import files_for

        found = files_for([file.main for file in files], tied)
        for name in tied:
            modules = found[name]
            if not modules:
                self._homes[name] = Submission(file_of(name), [Cell(None, "")], self.files)
            elif name not in self._homes:
                self._homes[name] = next(file for file in files if file.main is modules[0])

    def _mislaid(self, name: str) -> "Submission | None":
        """Return another notebook of the folder that has this function, but only in a text cell."""
        if name in self.main.binders:
            return None
        others = (other for other in self.neighbours if other.main is not self.main)
        return next((o for o in others if any(defines(c, name) for c in o._text_cells)), None)

    def _module_named(self, name: str) -> "Submission | None":
        """Return the module that this name stands for, if it defines the same name."""
        module = self._definitions.meaning(self.main, name)
        if not isinstance(module, Module) or module is self.main:
            return None
        if not isinstance(self._definitions.meaning(module, name), Definition):
            return None
        home = Submission(module.file, module.cells, self.files, self._rewrite)
        home._finder.add_roots(self._finder.roots)
        return home


class SeveralSolutions(UnusableSubmission):
    """A folder or zip holds different answers to one exercise.

    candidates: each is a complete way to read the folder. There are at most eight.
    disputed: for each exercise with different answers, the files that hold them.
    """

    def __init__(
        self,
        shown: str,
        candidates: list[Submission],
        disputed: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.candidates, self.disputed = candidates, disputed or {}
        files: Sequence[str] = [candidate.main.file for candidate in candidates]
        subject = ""
        if disputed:
            exercise, files = next(iter(disputed.items()))
            subject = f" to {exercise}"
        names = printable(" and ".join(files[:3]), 600)
        super().__init__(f"{shown} holds several solutions{subject}, {names}: hand in only one.")


def open_submission(path: Path, wanted: Wanted = ()) -> Submission:
    """Open a script, a notebook, a folder or a zip.

    In a folder or zip, each of the `wanted` exercises is found in the file that defines it. Give
    the accepted names of one exercise as a tuple. Two different answers raise SeveralSolutions.
    """
    shown = printable(str(path))
    if path.is_dir():
        return _open_several(shown, Folder(path), wanted)
    if not path.is_file():
        near = (
            printable(p.name) for suffix in CODE_SUFFIXES for p in path.parent.glob(f"*{suffix}")
        )
        raise UnusableSubmission(f"There is no file {shown}.{did_you_mean(path.name, near)}")
    if path.suffix.lower() == ".zip":
        return _open_several(shown, Archive(path), wanted)
    submission = _open_one(path.name, read_file(path), Folder(path.parent), {})
    submission._set_aside_other_files([submission], wanted)
    return submission


def _exercises(wanted: Wanted) -> list[tuple[str, ...]]:
    return sorted({(names,) if isinstance(names, str) else tuple(names) for names in wanted})


def _open_one(file: str, content: bytes, files: Files, parsed: Parsed) -> Submission:
    shown = printable(file, 200)
    if not content.strip():
        raise UnusableSubmission(f"{shown} is empty.")
    # A notebook that was renamed, or that a browser saved as .py or .json, is still one.
    if file.lower().endswith(".ipynb") or (content.lstrip()[:1] == b"{" and b'"cells"' in content):
        code, prose = read_notebook(shown, content)
        notebook = Submission(file, code, files, parsed=parsed)
        notebook._text_cells = prose
        return notebook
    problem = f"{shown} is not a Python file in UTF-8"
    if b"\0" in content:
        raise UnusableSubmission(f"{problem}: it is binary, or was saved as UTF-16.")
    try:
        text = decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        raise UnusableSubmission(f"{problem}: save it as UTF-8, or declare its encoding.") from None
    return Submission(file, [Cell(None, text)], files, parsed=parsed)


def _open_several(shown: str, files: Files, wanted: Wanted) -> Submission:
    # Grading a single file needs none of this, so it is imported only here.
    from copy import copy

    from .choice import readings

    opened, unread, empty = _open_each(shown, files)
    if not opened:
        raise UnusableSubmission([*unread, *empty, f"{shown} holds no .py or .ipynb file."][0])
    by_finder = {submission._finder: submission for submission in opened}
    found = readings(list(by_finder), _exercises(wanted))
    if unread and wanted and not found.holds_work:
        raise UnusableSubmission(unread[0])
    candidates = []
    for way in found.ways:
        # One file can be the main file of one reading, and a mere home in another.
        main = by_finder[way.main]
        candidate = copy(main)
        candidate._homes = {}
        for name, home in way.homes.items():
            is_main = home is way.main and not file_of(name)
            candidate._homes[name] = candidate if is_main else by_finder[home]
        candidate._set_aside_other_files(opened, wanted)
        candidate.neighbours = [by_finder[finder] for finder in found.ranked]
        candidate.unread = tuple(unread)
        candidates.append(candidate)
    if len(candidates) > 1:
        raise SeveralSolutions(shown, candidates, found.disputed)
    return candidates[0]


def _open_each(shown: str, files: Files) -> tuple[list[Submission], list[str], list[str]]:
    """Return the code files, and a sentence for each that is unreadable and each that is empty."""
    opened, unread, empty, size = [], list[str](), list[str](), 0
    parsed: Parsed = {}
    for name in files.names():
        content = files.read(name) if name.lower().endswith(CODE_SUFFIXES) else None
        if content is None:
            continue
        try:
            opened.append(_open_one(name, content, files, parsed))
        except UnusableSubmission as refusal:
            (unread if content.strip() else empty).append(str(refusal))
            continue
        size += len(opened[-1].text)
        if size > 2 * LARGEST_CODE:
            raise UnusableSubmission(f"{shown} holds over {2 * LARGEST_CODE // MB} MB of code.")
    return opened, unread, empty
