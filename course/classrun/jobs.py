"""Defines what passes between a class run and the processes of its pool."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ridgemark.graders.report import Report

from ..marking.answers import Evidence
from ..pool import Fault
from ..similarity.fingerprint import Fingerprint
from ..variants.variants import Variant


class GraderSetup(NamedTuple):
    """What a grading process needs before its first job.

    `hidden` are paths that students' code must not read. Their files are copied to `staging`.
    """

    assignment: str
    submissions: Path
    hidden: tuple[Path, ...]
    staging: Path


class HostIsolation(NamedTuple):
    """The isolation that workers get here, and whether it is enough for other people's code."""

    layers: tuple[str, ...]
    confined: bool


class HandinJob(NamedTuple):
    """One hand-in to grade.

    `variants` has one for each member of its group. `known` is the key of its stored result.
    """

    files: Mapping[str, str]
    variants: tuple[Variant, ...]
    known: str = ""


class HandinResult(NamedTuple):
    """The result of one hand-in.

    key: a hash of all that the report depends on. refusal: why no code could be run.
    ids: the sheet's id of each exercise in the report, which may use another of its names.
    files: the student's files, or zips, from which the exercises were graded.
    problems: for staff, what kept code from being read.
    headers: the mark and the convention of each header that is not that of the student's sheet.
    code: what is compared with other students' code.
    """

    key: str
    report: Report
    refusal: str = ""
    ids: Sequence[str] = ()
    files: Sequence[str] = ()
    problems: Sequence[str] = ()
    headers: Sequence[tuple[int, Any]] = ()
    code: Fingerprint = Fingerprint()


class Graded(NamedTuple):
    """A new result, which the student may see, and the evidence, which is for markers alone."""

    result: HandinResult
    evidence: Evidence


class Undecided(NamedTuple):
    """The outcome of a hand-in with several solutions, whose score depends on which counts."""

    reason: str


# An outcome of None means that the stored result still holds.
Outcome = Graded | Undecided | Fault | None
