"""Writes a practice result for GitHub: a log, a summary and Classroom 50's file."""

import math
import re
import secrets
from collections.abc import Iterator, Mapping
from datetime import datetime, timezone
from typing import Any

from ridgemark.graders.report import Report, Result, printable

from ..output.plain_text import feedback, inert, main_place, note_lines, score_text, status_text
from .running import NoGrade

_PRACTICE = "This is practice. Your grade is made from your repository, on other cases."
_LONGEST_ANNOTATION = 4000
_LONGEST_SUMMARY = 2**20 - 2**12


def log(outcome: Report | NoGrade) -> str:
    """Return the job's log, with an annotation for each exercise that did not pass.

    Workflow commands are switched off around the feedback, by a token that is drawn after the
    student's code has ended.
    """
    if isinstance(outcome, NoGrade):
        return _command("error", str(outcome), title="No practice score") + "\n"
    token = secrets.token_hex(16)
    score = f"Practice score: {score_text(outcome)}"
    lines = [
        f"::stop-commands::{token}",
        inert("\n".join([*_plain_lines(outcome), score])),
        f"::{token}::",
        *(
            _annotation(result, outcome)
            for result in outcome.exercises
            if result.status != "passed"
        ),
        _command("notice", _PRACTICE, title=score),
    ]
    return "\n".join(lines) + "\n"


def _plain_lines(report: Report) -> Iterator[str]:
    for result in report.exercises:
        yield f"{result.id}: {status_text(result)}, {score_text(result)}"
        yield from (f"  {line}" for line in feedback(result).splitlines())
    yield from note_lines(report)


def _annotation(result: Result, report: Report) -> str:
    place = main_place(result)
    where = {"file": place.file if place else report.file}
    if place and place.cell is None:  # A cell's line is not a line of the notebook's file.
        where["line"] = str(place.line)
    kind = "notice" if result.waits_for else "error"
    return _command(kind, feedback(result), **where, title=f"{result.id} {score_text(result)}")


def _command(name: str, message: str, **properties: str) -> str:
    def escaped(text: str, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in inert(text))

    listed = ",".join(key + "=" + escaped(value, "%\n:,") for key, value in properties.items())
    return f"::{name} {listed}::" + escaped(message[:_LONGEST_ANNOTATION], "%\n")


def summary(outcome: Report | NoGrade) -> str:
    """Return the job's summary, in Markdown."""
    if isinstance(outcome, NoGrade):
        return f"## No practice score\n\n{_fenced(str(outcome))}\n"
    rows = [
        f"| {_literal(result.id)} | {status_text(result)} | {score_text(result)} |"
        for result in outcome.exercises
    ]
    text = (
        f"## Practice score: {score_text(outcome)}\n\n{_literal(outcome.title)}\n\n{_PRACTICE}\n\n"
        + "\n".join(["| Exercise | Result | Points |", "|---|---|--:|", *rows])
        + "\n"
    )
    sections = {_literal(result.id): feedback(result) for result in outcome.exercises}
    for heading, body in [*sections.items(), ("Notes", "\n".join(outcome.notes))]:
        section = f"\n### {heading}\n\n{_fenced(body)}\n"
        # GitHub drops the whole summary if it is too long.
        if body and len((text + section).encode()) < _LONGEST_SUMMARY:
            text += section
    return text


def _literal(text: str) -> str:
    line = printable(text, 200).replace("\n", " ")
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", line)


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text, len(text))}\n{fence}"


def classroom_result(outcome: Report | NoGrade, env: Mapping[str, str]) -> dict[str, Any]:
    """Return the content of Classroom 50's result.json. `env` is the job's environment."""
    if isinstance(outcome, NoGrade):
        # With no tests at all, the result would count as a pass.
        results = [Result("submission", "error", 0, 1, str(outcome))]
    else:
        results = list(outcome.exercises)
    tests = [_classroom_test(result) for result in results]
    return {
        "schema": "classroom50/result/v1",
        "classroom": env["CLASSROOM"],
        "assignment": env["ASSIGNMENT"],
        "submission": env["SUBMISSION_TAG"],
        "commit": env["COMMIT_URL"],
        "release": env["RELEASE_URL"],
        "review": env.get("REVIEW_URL") or env["COMMIT_URL"],
        # Its runner overwrites these three, but its schema requires them.
        "assignment_type": env.get("ASSIGNMENT_TYPE", "individual"),
        "owner": env.get("OWNER") or env["USERNAME"],
        "datetime": datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": sum(test["score"] for test in tests),
        "max-score": sum(test["max-score"] for test in tests),
        "tests": tests,
    }


def _classroom_test(result: Result) -> dict[str, Any]:
    """Return one test, with whole-number scores rounded so that only a pass has full marks."""
    passed, most = result.status == "passed", math.ceil(result.max_score)
    return {
        "test-name": f"{result.id} (practice)",
        "passed": passed,
        "score": most if passed else math.floor(result.score),
        "max-score": most,
        "output": feedback(result),
    }
