"""Writes a course folder from an instructor's solution, for `grade new --solution`.

Nothing reaches the folder until it has been checked: the real grader must give the solution full
marks and the starter none, and `grade verify` must find each entry sound.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ridgemark.graders.errors import RidgemarkError, UsageError
from ridgemark.graders.sandbox.launcher import Launcher
from ridgemark.graders.source.submission import open_submission
from ridgemark.reference import PRESETS

from ..assignment.assignment import OWN_FOLDER
from ..assignment.own_exercise import load_own
from ..files import write_atomically
from ..pool import Fault, ProcessPool
from ..student.grade_file import grade_file
from . import scaffold
from .entry import Entry, toml_value
from .parts import find_parts
from .soundness import proofs
from .starter import starter
from .study import Study, Survey

STARTER_FOLDER = "starter"
_MOST_PARTS = 100
# The study stops slow code by itself. This is for code that cannot be interrupted.
_SECONDS_FOR_JOB = 300


class Outcome(NamedTuple):
    """What was made of a solution.

    left: for each part that is not graded, the reason.
    covered: for each method that has no entry of its own, the entry that calls it first.
    notes: further sentences on what a person should look at.
    """

    entries: list[Entry]
    left: dict[str, str]
    covered: dict[str, str]
    given: list[str]
    skipped: list[str]
    notes: list[str]
    written: list[str]


def write_from_solution(folder: Path, path: Path) -> Outcome:
    """Study a solution, check the assignment that comes of it, and write that into the folder."""
    scaffold.refuse_existing(folder, [scaffold.ASSIGNMENT, f"{STARTER_FOLDER}/{path.name}"])
    submission = open_submission(path)
    parts = find_parts(submission.main)
    graded = [part.name for part in parts if part.kind == "graded"]
    hidden = [part.name for part in parts if part.kind != "given"]
    blank = starter(submission.main, path.read_bytes(), hidden, submission.is_notebook)
    if not graded:
        raise UsageError(f"{path} defines no function or method that students could write.")
    if len(graded) > _MOST_PARTS:
        raise UsageError(f"{path} defines more than {_MOST_PARTS} functions: split it.")
    with ProcessPool(partial(Study, path.absolute()), 1, "running the solution", True) as pool:
        survey = _job(pool, Study.survey, None)
        if isinstance(survey, Fault):
            raise UsageError(f"{path} could not be run. {survey.reason}")
        course = _Course(path, blank, survey, graded)
        course.settle(pool)
    files = course.files()
    scaffold.refuse_existing(folder, files)
    for name, text in files.items():
        write_atomically(folder / name, text)
    return course.outcome([*files, *scaffold.write_companions(folder)])


def _job(pool: ProcessPool[Study], function: Callable[[Study, Any], Any], job: Any) -> Any:
    ((_, answer),) = pool.as_completed(function, [job], _SECONDS_FOR_JOB)
    return answer


class _Course:
    """The assignment as it takes shape."""

    def __init__(self, path: Path, blank: str, survey: Survey, graded: Sequence[str]) -> None:
        self._path, self._blank, self._survey, self._graded = path, blank, survey, graded
        self._found: dict[str, Entry] = {}
        self._reasons: dict[str, str] = {}
        self._verified: set[str] = set()

    @property
    def _entries(self) -> list[Entry]:
        return [self._found[name] for name in self._graded if name in self._found]

    def settle(self, pool: ProcessPool[Study]) -> None:
        """Find an entry for each part. A match that fails a check gives way to a draft."""
        # Callers come first, since their cases show how an uncalled helper is used.
        for name in reversed(self._graded):
            if isinstance(entry := _job(pool, Study.match, name), Entry):
                self._found[name] = entry
            else:
                self._draft(pool, name)
        while self._found and (problems := self._problems()):
            for name, problem in problems.items():
                self._reasons[name] = problem
                if not (failed := self._found.pop(name)).source:
                    self._draft(pool, name)
                if entry := self._found.get(name):
                    doubt = f"it is like {failed.id} but was drafted, because {problem}"
                    self._found[name] = entry._replace(doubts=(*entry.doubts, doubt))
        if not self._found:
            reasons = " ".join(f"{n}: {r.rstrip('.')}." for n, r in list(self._reasons.items())[:5])
            skipped = "".join(f" The run skipped {place}." for place in self._survey.skipped[:1])
            raise UsageError(f"Nothing in {self._path} can be graded. {reasons}{skipped}")

    def _draft(self, pool: ProcessPool[Study], name: str) -> None:
        answer = _job(pool, Study.draft, name)
        if isinstance(answer, Entry):
            self._found[name] = answer
        else:
            self._reasons.setdefault(name, answer.reason if isinstance(answer, Fault) else answer)

    def _problems(self) -> dict[str, str]:
        """Write the files somewhere else, and return what the first failing check says, by part."""
        with TemporaryDirectory() as scratch:
            trial = Path(scratch)
            for name, text in self.files().items():
                write_atomically(trial / name, text)
            return dict(self._unreadable(trial)) or self._failed_checks(trial)

    def _failed_checks(self, trial: Path) -> dict[str, str]:
        """Grade and verify the entries that are new since the last round."""
        new = [entry.part for entry in self._entries if repr(entry) not in self._verified]
        assignment = str(trial / scaffold.ASSIGNMENT)
        problems = dict(self._misgraded(trial, new)) if new else {}
        graded = [name for name in new if name not in problems]
        for name, soundness in proofs(assignment, graded, quick=True) if graded else ():
            if soundness.problems:
                problems[name] = f"`grade verify` finds that {soundness.problems[0][:200]}"
            else:
                self._verified.add(repr(self._found[name]))
        return problems

    def _unreadable(self, trial: Path) -> Iterator[tuple[str, str]]:
        for entry in self._entries:
            try:
                if entry.source:
                    load_own(trial / OWN_FOLDER / f"{entry.id}.py", (), ())
            except RidgemarkError as error:
                yield entry.part, f"its draft is unsound ({str(error).split(': ', 1)[-1]})"

    def _misgraded(self, trial: Path, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        assignment = str(trial / scaffold.ASSIGNMENT)
        with Launcher() as launcher:
            full = grade_file(self._path, launcher, assignment=assignment, only=names)
            blank = trial / STARTER_FOLDER / self._path.name
            empty = grade_file(blank, launcher, assignment=assignment, only=names)
        for right, unwritten in zip(full.exercises, empty.exercises, strict=True):
            if right.score < right.max_score:
                yield right.id, f"the grader fails the solution itself ({right.message[:200]})"
            elif unwritten.score:
                yield right.id, "the starter would earn points for it"

    def files(self) -> dict[str, str]:
        """Return the text of each file, by its path in the course's folder."""
        files = {f"{OWN_FOLDER}/{e.id}.py": e.source for e in self._entries if e.source}
        files.update({name: self._survey.modules[m] for m, name in self._stand_ins.items()})
        files[f"{STARTER_FOLDER}/{self._path.name}"] = self._blank
        return {**files, scaffold.ASSIGNMENT: self._toml()}

    @property
    def _stand_ins(self) -> Mapping[str, str]:
        return {module: f"{STARTER_FOLDER}/{module}.py" for module in self._survey.modules}

    @property
    def _covered(self) -> dict[str, str]:
        """The methods without an entry that another entry calls first, each with that entry."""
        return {
            name: entry.part
            for name in self._graded
            for entry in self._entries
            for step in entry.keys.get("before", ())
            if name not in self._found
            if name == entry.part.partition(".")[0] + step.removeprefix("self").partition("(")[0]
        }

    @property
    def _left(self) -> list[str]:
        return [name for name in self._graded if name not in {**self._found, **self._covered}]

    def _toml(self) -> str:
        entries = self._entries
        preset = max(PRESETS, key=lambda name: sum(entry.fits(name) for entry in entries))
        built = {name for entry in entries for name in entry.libraries}
        libraries = sorted({"scipy", *self._survey.libraries, *built})
        top = {
            "format": 1,
            "title": self._path.stem.replace("_", " ").capitalize(),
            "convention": preset,
            "libraries": libraries if libraries != ["scipy"] else None,
            "stand_ins": self._stand_ins,
            "not_graded": self._left,
        }
        lines = "".join(f"{key} = {toml_value(value)}\n" for key, value in top.items() if value)
        return "\n".join([lines, scaffold.options(), *(entry.toml(preset) for entry in entries)])

    def outcome(self, written: list[str]) -> Outcome:
        """Return what there is to tell of the finished assignment."""
        notes = [
            f"Students can read {name}, which the solution uses: see that it gives nothing away."
            for name in self._stand_ins.values()
        ]
        unseen = [e.part for e in self._entries if not (e.source or e.part in self._survey.called)]
        if unseen:
            notes.append(
                f"No call showed the shapes that students get in {', '.join(unseen)}: "
                f"check their `arguments` in {scaffold.ASSIGNMENT}."
            )
        if allowed := {"sklearn", "statsmodels"} & set(self._survey.libraries):
            names = " and ".join(sorted(allowed))
            notes.append(f"The solution uses {names}, so `libraries` lets every function do so.")
        given = [p.name for p in self._survey.parts if p.kind == "given" and "__" not in p.name]
        left = {name: self._reasons[name] for name in self._left}
        skipped = self._survey.skipped
        return Outcome(self._entries, left, self._covered, given, skipped, notes, written)
