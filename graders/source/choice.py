"""Decides which file of a folder answers each exercise, and lists the ways to read the folder."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

from .answers import fingerprint, is_written
from .declared_files import files_for
from .definitions import Definition, Definitions
from .finder import Finder
from .module import Module
from .names import file_of, in_file, top_level

MOST_READINGS = 8
_RELATIVE_IMPORT = re.compile(r"^[ \t]*from[ \t]+\.", re.MULTILINE)

# The accepted names of one exercise, the preferred one first.
Names = tuple[str, ...]


class Reading(NamedTuple):
    """One complete way to read a folder: its main file, and the file to load for each name."""

    main: Finder
    homes: dict[str, Finder]


class Readings(NamedTuple):
    """The ways to read a folder, which are several only if answers differ.

    ranked: every file, the likeliest main file first.
    disputed: for each exercise with different answers, one file for each answer.
    """

    ways: list[Reading]
    ranked: list[Finder]
    disputed: dict[str, list[str]]
    holds_work: bool


class _Answer(NamedTuple):
    """What one file offers for one exercise. A stronger answer hides the weaker ones."""

    strength: int
    definition: Definition


# A stub is no answer. A value or a library's function gives way to a function that the student
# wrote, since `ridge = Ridge()` in a script that draws plots is not a second solution.
_STUB, _LIBRARY, _VALUE, _FUNCTION = range(4)


class _File:
    """One file of the folder, with its answer to each exercise that it has one for."""

    def __init__(
        self,
        finder: Finder,
        exercises: Sequence[Names],
        steps: Iterator[int],
        declared: Mapping[str, list[Module]],
    ) -> None:
        self.finder, self.definitions = finder, Definitions(finder, steps)
        self.answers: dict[Names, _Answer] = {}
        for names in exercises:
            here = [n for n in names if not file_of(n) or finder.main in declared[n]]
            found = [answer for name in here if (answer := self._answer(name))]
            if found:
                self.answers[names] = max(found, key=lambda answer: answer.strength)

    def _answer(self, name: str) -> _Answer | None:
        main = self.finder.main
        owner, _, method = in_file(name).partition(".")
        found = self.definitions.meaning(main, owner) if main.offers(owner) else None
        if not isinstance(found, Definition):
            return None
        statement = self.definitions.member(found, method) if method else found.statement
        if statement is None:
            return None
        if not is_written(statement):
            return _Answer(_STUB, found)
        if found.statement.is_import:
            return _Answer(_LIBRARY, found)
        return _Answer(_FUNCTION if found.is_function else _VALUE, found)

    def owns(self, names: Names) -> bool:
        return self.answers[names].definition.module is self.finder.main

    def hides(self, names: Names) -> bool:
        """Return whether it imports the function, but also uses the name for something else."""
        binders = [s for name in names for s in self.finder.main.binders.get(top_level(name), ())]
        return not self.owns(names) and not all(s.is_import for s in binders)

    def rank(self) -> tuple[bool, bool, int, bool, int]:
        """Return a key that puts the likeliest main file last. It never settles a dispute."""
        main = self.finder.main
        written = [names for names, answer in self.answers.items() if answer.strength > _STUB]
        own = sum(map(self.owns, written))
        # A module of a package is best loaded by way of a file that imports it.
        in_package = any(_RELATIVE_IMPORT.search(cell.text) for cell in main.cells)
        stands_alone = bool(written) and not in_package
        return stands_alone, own > 0, len(written), main.name.lower() == "submit", own

    def fingerprint(self, names: Names) -> bytes:
        return fingerprint(self.finder, self.definitions, self.answers[names].definition)


def readings(finders: Sequence[Finder], exercises: Sequence[Names]) -> Readings:
    """Return the ways to read these files, at most MOST_READINGS of them.

    Each way prefers one file, and takes from the others what that file lacks. Short of the
    limit, each distinct answer is part of at least one way.
    """
    steps = count()
    declared = files_for([f.main for f in finders], [n for names in exercises for n in names])
    files = [_File(finder, exercises, steps, declared) for finder in finders]
    _share_roots(files)
    files.sort(key=_File.rank, reverse=True)
    rivals = {names: found for names in exercises if (found := _rivals(files, names))}
    disputed = {names: found for names, found in rivals.items() if len(found) > 1}
    contenders = {file for found in disputed.values() for same in found for file in same}
    ways: dict[tuple[int, ...], Reading] = {}
    for preferred in [file for file in files if file in contenders] or files[:1]:
        chosen = {names: _position(found, preferred) for names, found in rivals.items()}
        homes = {}
        for names, position in chosen.items():
            same = rivals[names][position]
            home = preferred if preferred in same and not preferred.hides(names) else same[0]
            homes.update(dict.fromkeys(names, home.finder))
        ways.setdefault(tuple(chosen.values()), Reading(preferred.finder, homes))
        if len(ways) == MOST_READINGS:
            break
    return Readings(
        list(ways.values()),
        [file.finder for file in files],
        {
            in_file(names[0]): sorted(
                {same[0].answers[names].definition.module.file for same in found}
            )
            for names, found in disputed.items()
        },
        any(answer.strength > _STUB for file in files for answer in file.answers.values()),
    )


def _position(rivals: list[list[_File]], preferred: _File) -> int:
    return next((number for number, same in enumerate(rivals) if preferred in same), 0)


def _rivals(files: list[_File], names: Names) -> list[list[_File]]:
    """Return the files with the strongest answers to an exercise, grouped by answer."""
    holders = [file for file in files if names in file.answers]
    if not holders:
        return []
    strongest = max(file.answers[names].strength for file in holders)
    holders = [file for file in holders if file.answers[names].strength == strongest]
    holders.sort(key=lambda file: file.hides(names))
    if strongest <= _LIBRARY or len(holders) == 1:
        return [holders]
    # One statement is one answer, whichever file imports it. Its own file speaks for it.
    by_place: dict[object, bytes] = {}
    for file in sorted(holders, key=lambda file: not file.owns(names)):
        if _place(file, names) not in by_place:
            by_place[_place(file, names)] = file.fingerprint(names)
    by_code: dict[bytes, list[_File]] = {}
    for file in holders:
        by_code.setdefault(by_place[_place(file, names)], []).append(file)
    return list(by_code.values())


def _place(file: _File, names: Names) -> object:
    """Return where an answer stands. The text counts, as a notebook may write a file anew."""
    statement = file.answers[names].definition.statement
    origin = statement.origin
    return origin.file, origin.cell, statement.line, hash(tuple(origin.lines))


def _share_roots(files: list[_File]) -> None:
    """Let a module that is loaded alone find what it finds when another file imports it."""
    by_name = {file.finder.main.file: file for file in files}
    for file in files:
        for answer in file.answers.values():
            if definer := by_name.get(answer.definition.module.file):
                definer.finder.add_roots(file.finder.roots)
