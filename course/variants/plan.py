"""Turns a variant into the tasks that grade it."""

import json
import sys
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ridgemark import course, exercises, graders, reference
from ridgemark.graders.calling.runner import Rules
from ridgemark.graders.exercise import Exercise
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.questions.answerable import Answerable
from ridgemark.graders.tasks.task import Task
from ridgemark.reference import Convention

from ..assignment.assignment import Assignment
from .options import refuse_clashes
from .record import DealFiles, convention_to_json, derive
from .stored_interface import interface_to_json
from .variants import Variant

# Enough for every convention of a dozen exercises.
_MOST_TASKS = 512
# A preset has no folder to keep a secret in; its official cases only differ from the local ones.
_PRESET_SECRET = b"preset"


class Plan(NamedTuple):
    """The tasks that grade one variant, with the assignment's title and rules."""

    title: str
    tasks: tuple[Task | Answerable, ...]
    rules: Rules


class Planner:
    """Makes the plan for each variant of an assignment.

    An official plan draws its cases from the secret, marks questions, and skips nothing.
    """

    def __init__(self, assignment: Assignment, *, official: bool, seed: int = 0) -> None:
        self.assignment, self.official, self.seed = assignment, official, seed
        self._entries = {entry.name: entry for entry in assignment.entries}
        written = (entry.interface.convention for entry in assignment.entries)
        refuse_clashes(assignment, filter(None, written))
        self._code_task = lru_cache(_MOST_TASKS)(self._new_code_task)
        self._secret = b""
        if official:
            self._secret = (
                DealFiles(assignment.path).secret() if assignment.path else _PRESET_SECRET
            )

    def plan(self, variant: Variant) -> Plan:
        """Return the tasks and rules that grade this variant."""
        rules = self.assignment.rules
        return Plan(
            self.assignment.title,
            tuple(self._task(name, variant) for name in variant.exercises),
            rules._replace(only_defined=rules.only_defined and not self.official),
        )

    def fingerprint(self, variant: Variant) -> str:
        """Return a digest of all that could move this student's score, before any late penalty."""
        entries = [self._entries[name] for name in variant.exercises]
        settings = [(e.id, e.points, interface_to_json(e.interface)) for e in entries]
        dealt = variant.convention, variant.seed, variant.dealt
        return _digest([self._common, json.dumps([settings, dealt]).encode()]).hex()

    @cached_property
    def _common(self) -> bytes:
        assignment = self.assignment
        mode = self.official, self.seed, derive(self._secret, "fingerprint")
        rules = assignment.rules._replace(data={})  # Their content counts, but not their place.
        settings = assignment.title, rules, assignment.practice_answers
        own = (path.read_bytes() for path in assignment.sources[1:])
        return _digest([_engine(), json.dumps([mode, settings]).encode(), *own])

    def _task(self, name: str, variant: Variant) -> Task | Answerable:
        entry = self._entries[name]
        exercise = self.assignment.load(entry.id)
        convention = entry.interface.convention or variant.convention
        if isinstance(exercise, Exercise):
            is_dealt = variant.dealt and not entry.interface.convention
            return self._code_task(name, convention.restricted(exercise.depends_on), is_dealt)
        from ridgemark.graders.questions.question import QuestionTask

        reveal = self.official or self.assignment.practice_answers
        return QuestionTask(exercise, variant.seed, convention, points=entry.points, reveal=reveal)

    def _new_code_task(self, name: str, convention: Convention, dealt: bool) -> OracleTask:
        entry, seed = self._entries[name], self.seed
        exercise = self.assignment.load(entry.id)
        assert isinstance(exercise, Exercise)
        task = partial(
            OracleTask,
            exercise,
            convention,
            interface=entry.interface,
            points=entry.points,
            dealt=dealt,
        )
        if not self.official or entry.interface.variable:
            return task(seed)
        secret = derive(self._secret, "cases", entry.id, convention_to_json(convention), seed)
        return task(secret, practice=task(seed))


@cache
def _engine() -> bytes:
    """Return a digest of Ridgemark's source and of the versions of Python and NumPy."""
    folders = [Path(package.__path__[0]) for package in (course, exercises, graders, reference)]
    sources = (path.read_bytes() for folder in folders for path in sorted(folder.rglob("*.py")))
    return _digest([f"{sys.version} {np.__version__}".encode(), *sources])


def _digest(parts: Iterable[bytes]) -> bytes:
    import hashlib

    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()
