"""Finds the top-level statements that define what a function refers to."""

from collections.abc import Iterable
from functools import cached_property

from .module import Module
from .names import top_level
from .statement import Statement
from .submission import Submission

_MEDDLING = {
    *("os", "sys", "builtins", "threading", "warnings", "signal", "seterr", "__import__"),
    *("globals", "exec", "eval", "setattr", "vars", "locals"),
}


class Reach:
    """The statements, in every module of a submission, that bind what some names refer to.

    `names` holds each name that was looked up, with its module, whether or not anything binds it.
    """

    def __init__(self, submission: Submission, names: Iterable[str]) -> None:
        self.submission = submission
        self.statements: dict[Statement, Module] = {}
        self.modules = {submission.main: None}
        self.names: set[tuple[Module, str]] = set()
        self._pending = [(submission.main, top_level(name)) for name in names]
        self._attributes: set[str] = set()
        self._follow_pending()

    def add(self, module: Module, statement: Statement) -> None:
        """Take in a further statement, with all that it refers to."""
        self.modules.setdefault(module)
        self._include(module, statement)
        self._follow_pending()

    def _follow_pending(self) -> None:
        while self._pending:
            needed = self._pending.pop()
            if needed not in self.names:
                self.names.add(needed)
                self._follow(*needed)

    def _follow(self, module: Module, name: str) -> None:
        for statement in module.binders.get(name, ()):
            self._include(module, statement)
        # A star import may bind any name, even one that is bound before it.
        for star in module.binders.get("*", ()):
            self._include(module, star)
            for entry in star.mentions.imports:
                self._pending += [(own, name) for own in self.submission.imported(module, entry)]

    def _include(self, module: Module, statement: Statement) -> None:
        if statement in self.statements:
            return
        self.statements[statement] = module
        self._pending += [(module, name) for name in statement.reads]
        for entry in statement.mentions.imports:
            for source in self.submission.imported(module, entry):
                self.modules.setdefault(source)
                self._pending += [(source, n) for n in self._attributes if source.offers(n)]
                if entry.name not in ("", "*"):
                    self._pending.append((source, entry.name))
        # Any attribute may be `sibling.name`.
        fresh = statement.mentions.attributes - self._attributes
        self._attributes |= fresh
        siblings = [m for m in self.modules if m is not self.submission.main]
        self._pending += [(m, name) for m in siblings for name in fresh if m.offers(name)]

    def refers_to(self, name: str) -> bool:
        """Return whether the code looks up this name, in any module."""
        return any(name == found for _, found in self.names)

    @cached_property
    def words(self) -> set[str]:
        """Every name, attribute and imported module that the statements mention."""
        words = set(self._attributes)
        for statement in self.statements:
            words |= statement.mentions.names
            words.update(w for e in statement.mentions.imports for w in (e.module, e.name))
        return words

    @property
    def may_change_interpreter(self) -> bool:
        """Whether calling the code may leave something changed for the next function."""
        stores = any(
            s.mentions.declared_global or s.mentions.stored_into & s.reads for s in self.statements
        )
        return stores or bool(self.words & _MEDDLING)
