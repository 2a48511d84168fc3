"""Makes one report from the several ways in which a student's files can be read."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from ridgemark.graders.report import Report, printable
from ridgemark.graders.source.answers import is_written
from ridgemark.graders.source.submission import Submission
from ridgemark.graders.tasks.task import Spec

_MOST_PROBLEMS = 3
_Sheet = TypeVar("_Sheet")


class HandinReading(NamedTuple):
    """One way to read either the loose files or one zip, whose name is then in `archive`."""

    submission: Submission
    archive: str = ""

    def answers(self, spec: Spec) -> bool:
        """Return whether it holds a written answer to this exercise, and not just a stub."""
        definitions = map(self.submission.definition, spec.functions)
        return any(is_written(definition) for definition in definitions if definition)

    def home(self, spec: Spec) -> Submission:
        """Return the file from which this exercise is graded."""
        defined = filter(self.submission.definition, spec.functions)
        return self.submission.home(next(defined, spec.functions[0]))

    def label(self, spec: Spec) -> str:
        """Return the name of that file, behind the name of its zip."""
        file = self.home(spec).main.file
        return f"{printable(self.archive, 100)}/{file}" if self.archive else file


class Combined(NamedTuple):
    """The report on all the readings together.

    sources: for each exercise, the reading that it was taken from.
    dispute: a sentence, if two answers to one exercise earn different scores.
    """

    report: Report
    sources: list[HandinReading]
    dispute: str


def combine(
    readings: Sequence[HandinReading], reports: Sequence[Report], specs: Sequence[Spec]
) -> Combined:
    """Take each exercise from a reading that answers it. There is one report for each reading."""
    results, sources, disputes = [], [], []
    notes: list[str] = []
    for position, spec in enumerate(specs):
        graded = list(zip(readings, reports))
        rivals = [pair for pair in graded if pair[0].answers(spec)] or graded[:1]
        scores = {
            (reading.label(spec), report.exercises[position].score) for reading, report in rivals
        }
        if len({score for _, score in scores}) > 1:
            earned = ", ".join(f"{label} earns {score}" for label, score in sorted(scores))
            disputes.append(f"It holds several solutions to {spec.id}: {earned}.")
        reading, report = max(rivals, key=lambda pair: pair[1].exercises[position].score)
        results.append(report.exercises[position])
        sources.append(reading)
        notes += report.notes
    report = reports[0]._replace(exercises=tuple(results), notes=tuple(dict.fromkeys(notes)))
    return Combined(report, sources, disputes[0] if disputes else "")


def best_of_variants(
    sheets: Sequence[_Sheet], grade: Callable[[_Sheet, float], Combined]
) -> tuple[Combined, _Sheet]:
    """Grade a group's work on each member's sheet, and return the best result with its sheet.

    A group may follow the sheet of any of its members. Of equal results the first counts. `grade`
    is also told the sheet's fair share of the time that is left, for platforms that have a limit.
    """
    graded = [(grade(sheet, 1 / (len(sheets) - n)), sheet) for n, sheet in enumerate(sheets)]
    return max(graded, key=lambda pair: pair[0].report.share)


def graded_files(sources: Sequence[HandinReading], specs: Sequence[Spec]) -> list[str]:
    """Return the files that the student handed in and that hold a graded answer."""
    pairs = list(zip(sources, specs))
    answered = [(reading, spec) for reading, spec in pairs if reading.answers(spec)]
    names = (reading.archive or reading.label(spec) for reading, spec in answered or pairs[:1])
    return list(dict.fromkeys(names))


def problems(readings: Sequence[HandinReading], specs: Sequence[Spec], report: Report) -> list[str]:
    """Return a sentence for each thing that kept the student's code from being read."""
    found = list(dict.fromkeys(_problems(readings, specs, report.score < report.max_score)))
    if len(found) > _MOST_PROBLEMS:
        found[_MOST_PROBLEMS:] = [f"There are {len(found) - _MOST_PROBLEMS} more such problems."]
    return found


def _problems(
    readings: Sequence[HandinReading], specs: Sequence[Spec], lost_points: bool
) -> Iterator[str]:
    any_answer = False
    for reading in readings:
        submission = reading.submission
        files = [reading.home(spec) for spec in specs]
        if lost_points:  # The missing work may be in any file.
            files += submission.neighbours
            yield from submission.unread
        for file in files:
            # Notebooks often hold cells that were never meant to run.
            if file.is_notebook and not lost_points:
                continue
            for statement in file.main.statements:
                if statement.problem:
                    cause = printable(str(statement.problem.msg), 100)
                    yield f"{statement.location} does not parse: {cause}."
        any_answer = any_answer or any(map(reading.answers, specs))
    if not any_answer:
        yield "It holds no written answer to any exercise."
