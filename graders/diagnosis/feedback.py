"""Turns a verdict into the result that a student reads."""

import os

from ..calling.clock import OutOfTime
from ..errors import listed
from ..report import Finding, Result, Status, points, printable
from ..scoring.scorer import Verdict
from .advice import advised


def bare_result(verdict: Verdict) -> Result:
    """Return the points and the status alone, with nothing that the student's code has said."""
    attempt = verdict.attempt
    function = attempt.caller.function
    definition = attempt.caller.runner.graph.submission.definition(function)
    return Result(
        id=function,
        status=_status(verdict),
        score=verdict.credit.score,
        max_score=points(attempt.task.spec.points),
        checks=verdict.credit.checks,
        location=definition.location if definition else None,
        cases=len(attempt.task.cases),
        waits_for=verdict.waits_for,
    )


def _status(verdict: Verdict) -> Status:
    attempt = verdict.attempt
    if verdict.passed:
        return "passed"
    if attempt.unwritten:
        return "missing"
    if attempt.failure and not verdict.waits_for:
        return "timeout" if attempt.timed_out else "error"
    return "failed"


def explained_result(verdict: Verdict, deep: bool, has_line: bool = False) -> Result:
    """Return the result with its explanation, as far as that can be found in the time allowed.

    With `has_line`, a proven line stands beside it, so it is brief and quick to find.
    """
    result, caller = bare_result(verdict), verdict.attempt.caller
    try:
        if verdict.passed:
            with caller.runner.clock.explaining(caller.function):
                return advised(result, verdict.attempt, deep)
        return _failed(result, verdict, deep, has_line)
    except OutOfTime:
        return result
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        if os.environ.get("RIDGEMARK_DEBUG"):
            raise
        # The score was settled before the diagnosis, so a fault there must not withhold it.
        caller.runner.close()
        note = printable(f"The score stands, but explaining it met a fault of ours: {error!r}.")
        return result._replace(notes=(note,))


def _failed(result: Result, verdict: Verdict, deep: bool, has_line: bool) -> Result:
    from .explain import argument_changed, explained

    attempt = verdict.attempt
    if verdict.waits_for:
        names = listed(verdict.waits_for)
        message = (
            f"It is waiting for {names}, which it calls, so start there. Official grading "
            f"judges it as if {names} were right."
        )
        return result._replace(message=message)
    if verdict.breaks:
        changed = [argument_changed(attempt, name) for name in attempt.changed]
        reason = f"That breaks {listed(verdict.breaks)}, and costs half the points here."
        return _with_findings(result, changed, reason)
    if setting := verdict.credit.own_setting:
        right = listed(check.name for check in result.checks if check.passed)
        return _with_findings(result, [setting], f"{right}: right for those.")
    result = explained(result, attempt, verdict.broken_helpers, deep, has_line)
    if not result.score:
        return result
    lines = [result.message, *verdict.credit.reasons]
    return result._replace(message="\n".join(filter(None, lines)))


def _with_findings(result: Result, findings: list[Finding], last_line: str) -> Result:
    lines = [*(finding.message for finding in findings), last_line]
    return result._replace(message="\n".join(lines), mistakes=tuple(findings))
