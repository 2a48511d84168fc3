"""Finds the file that stands for each one which an assignment names, even if it was renamed."""

import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence

from .module import Module
from .names import file_of, top_level


def files_for(modules: Sequence[Module], names: Iterable[str]) -> dict[str, list[Module]]:
    """Return, for each of these names that is tied to a file, the modules that may be that file.

    They are those with its name, or else with its name inside theirs. If no module has any of the
    names, each may be any file, except for a function that two files have: see `_stands_for`.
    """
    tied = list(filter(file_of, names))
    parts: dict[str, set[str]] = {}
    for name in tied:
        parts.setdefault(file_of(name), set()).add(top_level(name))
    named = {file: _named(modules, file, parts[file]) for file in parts}
    if any(named.values()):
        return {name: named[file_of(name)] for name in tied}
    return {name: [m for m in modules if _stands_for(m, name, parts)] for name in tied}


def _named(modules: Sequence[Module], file: str, parts: set[str]) -> list[Module]:
    if same := [module for module in modules if _stem(module.file) == _stem(file)]:
        return same
    inside = re.compile(rf"(?<![a-z]){re.escape(_stem(file))}(?![a-z])")
    return [m for m in modules if inside.search(_stem(m.file)) and parts & m.binders.keys()]


def _stands_for(module: Module, name: str, parts: Mapping[str, set[str]]) -> bool:
    """Return whether, of the files that have this function, the module is most like the name's."""
    rivals = [file for file in parts if top_level(name) in parts[file]]
    return file_of(name) == max(rivals, key=lambda file: len(parts[file] & module.binders.keys()))


def _stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0].lower()
