"""Grades on Gradescope, from /autograder/submission to results/results.json."""

import os
import sys
import time
from pathlib import Path
from typing import Any

from ridgemark.graders.report import Result, points

from ..ci.running import BundleSettings, NoGrade, attempt, write_results
from ..output.plain_text import feedback, note_lines
from .gradescope_metadata import lateness, members, read_metadata
from .official import official_grader

# Gradescope's default for the top-level output is HTML.
_AS_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")


def main(root: Path) -> None:
    """Grade the submission under `root`, and write results.json whatever happens."""
    started = time.monotonic()
    outcome = attempt(lambda: _graded(root))
    results = without_grade(outcome) if isinstance(outcome, NoGrade) else outcome
    seconds = round(time.monotonic() - started, 2)
    write_results(root / "results" / "results.json", {**results, "execution_time": seconds})


def without_grade(cause: NoGrade) -> dict[str, Any]:
    """Return the results that explain why there is no grade.

    They have a score of 0, since Gradescope rejects results without one and hides the reason.
    """
    text = str(cause)
    if cause.is_fault:
        text += "\nThe 0 shown is a placeholder until they regrade."
    name = "Not graded: a fault of the grader" if cause.is_fault else "Unusable submission"
    return {
        "score": 0,
        "output": text,
        **_AS_TEXT,
        "tests": [{"name": name, "status": "failed", "visibility": "visible"}],
        "extra_data": {"fault": cause.is_fault},
    }


def _graded(root: Path) -> dict[str, Any]:
    settings = _settings(root / "source")
    metadata = read_metadata(root / "submission_metadata.json")
    with official_grader(root, root / "source", root / "submission", settings) as grader:
        from ..variants.variants import recorded, variant_of

        assignment, factor, lines = grader.assignment, 1.0, []
        if not metadata.is_test_run(settings.staff):
            group = members(metadata, assignment)
            variants = list(group.values())
            factor, note = lateness(metadata, assignment, group)
            if note:
                lines.append(f"Handed in {note}.")
        elif assignment.is_personal:
            dealt = list(recorded(assignment).values())
            variants = [grader.named_in_header(dealt) or dealt[0]]
            lines.append(f"A test run, on the variant of {variants[0].student.id}.")
        else:
            variants = [variant_of(assignment, None)]
        report = grader.best(variants)
    # This part is shown even while the tests are hidden, so it tells nothing of the score.
    lines += [f"Graded {report.file}.", *note_lines(report)]
    return {
        "score": points(report.score * factor),
        "output": "\n".join(lines),
        **_AS_TEXT,
        "visibility": assignment.visibility,
        "stdout_visibility": "hidden",
        "tests": [_test(n, r, grader.visibility(r)) for n, r in enumerate(report.exercises, 1)],
        "extra_data": {"late_factor": factor, "isolation": report.isolation},
    }


def _settings(source: Path) -> BundleSettings:
    settings = BundleSettings.read(source)
    given = os.environ.get("TIMEOUT_SECONDS", "")  # The platform's limit, though undocumented.
    return settings._replace(seconds=int(given)) if given.isdecimal() and int(given) else settings


def _test(number: int, result: Result, visibility: str) -> dict[str, Any]:
    return {
        "number": str(number),
        "name": result.id,
        "score": result.score,
        "max_score": result.max_score,
        "status": "passed" if result.status == "passed" else "failed",
        "output": feedback(result),
        "visibility": visibility,
        "tags": [mistake.id for mistake in result.mistakes],
    }


if __name__ == "__main__":
    main(Path(sys.argv[1]))
