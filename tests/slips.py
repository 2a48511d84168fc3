"""Reads the corpus of beginners' slips, and grades one in either edition."""

import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from support import ROOT

from ridgemark.course.variants.practice_writer import frozen
from ridgemark.exercises import catalogue
from ridgemark.graders.grading import grade
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.source.files import Folder
from ridgemark.graders.source.notebook import Cell
from ridgemark.graders.source.submission import Submission
from ridgemark.graders.tasks.frozen_task import FrozenTask
from ridgemark.reference import PRESETS

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

FOLDER = ROOT / "tests" / "corpus" / "slips"


class Slip(NamedTuple):
    exercise: str
    style: str
    what: str
    right: str
    wrong: str

    @property
    def lines(self):
        """The lines of the wrong file that differ. Where one is missing, those on either side."""
        right, wrong = self.right.splitlines(), self.wrong.splitlines()
        start = next((i for i, (a, b) in enumerate(zip(right, wrong)) if a != b), len(wrong))
        same = 0
        while same < min(len(right), len(wrong)) - start and right[~same] == wrong[~same]:
            same += 1
        return set(range(start + 1, len(wrong) - same + 1)) or {start, start + 1}


def slips(batch):
    for path in sorted((FOLDER / batch).glob("*.toml")):
        for solution in tomllib.loads(path.read_text(encoding="utf-8"))["solution"]:
            source = solution["source"]
            for slip in solution["slip"]:
                wrong = source.replace(slip["right"], slip["wrong"])
                yield Slip(solution["exercise"], solution["style"], slip["what"], source, wrong)


@cache
def task(id, edition):
    live = OracleTask(catalogue.load(id), PRESETS["ng"])
    return live if edition == "full" else FrozenTask(live.spec, frozen(live), "damaged")


def graded(source, id, edition, launcher):
    submission = Submission("submit.py", [Cell(None, source)], Folder(Path(FOLDER)))
    return grade(submission, [task(id, edition)], launcher, for_staff=True).exercises[0]
