"""Grades a repository in GitHub Actions or Classroom 50, with only the student edition."""

import os
import posixpath
import sys
from pathlib import Path

from ridgemark.graders.errors import UnusableSubmission, UsageError
from ridgemark.graders.report import Report
from ridgemark.graders.sandbox.launcher import Launcher

from ..files import write_atomically
from .github_output import classroom_result, log, summary
from .practice_archive import COMMON, unpack
from .running import Budget, BundleSettings, NoGrade, attempt, write_results


def main(bundle: Path, spent: float) -> int:
    """Grade the working folder, write the log and the summary, and return the exit status.

    `spent` is the number of seconds that installing has already taken.
    """
    outcome = attempt(lambda: _graded(bundle, spent))
    sys.stdout.buffer.write(log(outcome).encode())
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(path, "a", encoding="utf-8") as file:
            file.write(summary(outcome))
    if isinstance(outcome, NoGrade) and outcome.is_fault:
        return 3
    if "SUBMISSION_TAG" in os.environ:
        write_results(Path("result.json"), classroom_result(outcome, os.environ))
        write_atomically(Path("release-body.md"), summary(outcome))
        return 0  # Classroom 50 takes any other status for a failure of its own.
    if isinstance(outcome, NoGrade):
        return 2
    return int(any(result.status != "passed" for result in outcome.exercises))


def _graded(bundle: Path, spent: float) -> Report:
    settings = BundleSettings.read(bundle)
    budget = Budget(settings, spent)
    with Launcher() as launcher:
        from ridgemark.graders.source.submission import open_submission

        from ..handout.header import PRACTICE_FILE, read_header
        from ..handout.practice import parse_practice

        submission = open_submission(Path.cwd(), [tuple(names) for names in settings.functions])
        file = submission.main.file
        header = None
        if not (stored := unpack(bundle, COMMON)):
            headers = (read_header(each.text, each.main.file) for each in submission.neighbours)
            header = next(filter(None, headers), None)
            stored = unpack(bundle, str(header.mark)) if header else None
        if stored:
            practice = parse_practice(stored)
        elif own := submission.files.read(posixpath.join(submission.folder, PRACTICE_FILE)):
            try:
                practice = parse_practice(own)
            except UsageError as error:
                raise UnusableSubmission(str(error)) from None
            if header and header.mark != practice.mark:
                raise UnusableSubmission(f"{PRACTICE_FILE} and {file} are from different sheets.")
        else:
            raise UnusableSubmission(f"Commit your handout's {PRACTICE_FILE} beside {file}.")
        report = budget.grade(submission, practice.tasks, launcher, practice.rules)
    notes = report.notes
    if practice.left_out:
        notes += (f"Only official grading can mark {', '.join(practice.left_out)}.",)
    report = report._replace(title=practice.title, practice=True, notes=notes)
    if practice.rules.by_hand:
        from ..student.hand_results import hand_items_note

        report = report._replace(notes=(*notes, hand_items_note(practice.rules.by_hand)))
    return report


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), float(sys.argv[2])))
