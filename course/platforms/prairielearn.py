"""Grades in PrairieLearn, from /grade/student to /grade/results/results.json."""

import sys
from pathlib import Path
from typing import Any

from ..ci.running import BundleSettings, NoGrade, attempt, write_results
from ..output.plain_text import feedback, note_lines
from .official import official_grader


def main(root: Path, spent: float) -> None:
    """Grade the submission under `root`, and write results.json whatever happens."""
    outcome = attempt(lambda: _graded(root, spent))
    results = without_grade(outcome) if isinstance(outcome, NoGrade) else outcome
    write_results(root / "results" / "results.json", results)


def without_grade(cause: NoGrade) -> dict[str, Any]:
    """Return results that explain why there is no grade, and cost no points and no attempt."""
    return {"gradable": False, "format_errors": [str(cause)]}


def _graded(root: Path, spent: float) -> dict[str, Any]:
    tests = root / "tests"
    with official_grader(
        root, tests, root / "student", BundleSettings.read(tests), spent
    ) as grader:
        from ..variants.variants import variant_of

        report = grader.best([variant_of(grader.assignment, None)])
    results = {
        "gradable": True,
        "score": report.share,
        "message": "\n".join(note_lines(report)),
    }
    if grader.assignment.visibility != "visible":
        return results  # PrairieLearn shows at once all that it is given.
    # Its 1 MiB counts JSON's escapes, of up to 12 bytes for a character.
    longest = 2**20 // (16 * len(report.exercises))
    shown = [
        {
            "name": r.id,
            "points": r.score,
            "max_points": r.max_score,
            "message": feedback(r, longest),
        }
        for r in report.exercises
    ]
    return {**results, "tests": shown}


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]))
