"""Holds the jobs of the process in which a solution is run, matched and drafted."""

import sys
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from .drafting import CannotDraft, draft
from .entry import Entry
from .matching import Matcher
from .parts import Part, names_in
from .recording import Solution

# An assignment must list these before a graded function may call them.
_LISTED_LIBRARIES = ("scipy", "sklearn", "statsmodels", "pandas", "torch")


class Survey(NamedTuple):
    """What a run of the solution showed.

    skipped: the place and the cause of each statement that failed.
    modules: by name, the source of each of the course's own modules that the parts use.
    """

    parts: list[Part]
    skipped: list[str]
    libraries: list[str]
    modules: dict[str, str]
    called: set[str]


class Study(AbstractContextManager["Study"]):
    """One solution, which is run when the first job needs it."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __exit__(self, *_: object) -> None:
        return None

    @cached_property
    def _solution(self) -> Solution:
        return Solution(self._path)

    @cached_property
    def _matcher(self) -> Matcher:
        return Matcher(self._solution)

    def survey(self, _: None) -> Survey:
        """Run the solution, and return its parts with what they need."""
        solution = self._solution
        parts, homes = list(solution.parts.values()), set()
        for name in {name for p in parts if p.kind != "given" for name in names_in(p.node)}:
            value = solution.names.get(name)
            homes.add(str(getattr(value, "__module__", None) or getattr(value, "__name__", "")))
        siblings = {home: solution.submission.module(home) for home in homes & set(sys.modules)}
        modules = {
            home: module.cells[0].text
            for home, module in siblings.items()
            if module and module is not solution.submission.main and home.isidentifier()
        }
        used = {home.partition(".")[0] for home in homes}
        libraries = [name for name in _LISTED_LIBRARIES if name in used]
        return Survey(parts, solution.skipped, libraries, modules, solution.called)

    def match(self, name: str) -> Entry | None:
        """Return the entry of a catalogue exercise that reproduces a part, if there is one."""
        return self._matcher.match(self._solution.parts[name])

    def draft(self, name: str) -> Entry | str:
        """Return the entry of an own exercise for a part, or the reason why there is none."""
        if name.partition(".")[0] not in self._solution.names:
            return "the statement that defines it failed"
        try:
            return draft(self._solution, self._solution.parts[name])
        except CannotDraft as reason:
            return str(reason)
