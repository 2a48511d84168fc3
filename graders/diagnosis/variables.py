"""Explains a graded variable. Its one case is the official one, so no right value is ever shown."""

import numpy as np

from ..errors import listed
from ..report import Finding, Result
from ..scoring.attempt import Attempt
from ..scoring.scorer import Verdict
from . import crashes
from .feedback import bare_result


def variable_result(verdict: Verdict) -> Result:
    """Return the result for a variable, with the mistakes that reproduce its value."""
    attempt, result = verdict.attempt, bare_result(verdict)
    runner, name = attempt.caller.runner, attempt.caller.function
    helpers = attempt.caller.setup.helpers
    if verdict.passed:
        if not (helpers and helpers.called):
            return result
        names = listed(sorted(helpers.called))
        return result._replace(message=f"Right with a right {names}; not charged twice.")
    cause = crashes.root_cause(runner, name, name)
    if failure := cause[1] if cause and attempt.unwritten else attempt.failure:
        crashes.blame_the_host(runner, failure)
        findings = crashes.known_cause(failure)
        lines = [f"{crashes.what_happened(failure, runner.rules.limits)}."]
        return result._replace(
            status="timeout" if failure.is_timeout else "error",
            message="\n".join(lines + [finding.message for finding in findings]),
            mistakes=findings,
            location=cause[0].location if cause else result.location,
        )
    if attempt.unwritten:
        return result._replace(message=f"Not answered: the file gives {name} no value.")
    lines, mistakes = [], list[Finding]()
    for output in attempt.wrong:
        sentence, found = _explained(attempt, output)
        lines.append(f"{output}: {sentence}" if len(attempt.wrong) > 1 else sentence)
        mistakes += found
    return result._replace(message="\n".join(lines), mistakes=tuple(dict.fromkeys(mistakes)))


def _explained(attempt: Attempt, output: str) -> tuple[str, tuple[Finding, ...]]:
    if not attempt.wrong[output]:
        return "right.", ()
    task, value = attempt.task, attempt.values[0].get(output)
    with np.errstate(all="ignore"):
        if complaint := task.expected[0][output].complaint(value):
            return f"It {complaint}.", ()
        # With one value as evidence, a search among combined mistakes would find one by chance.
        for suspect in task.suspects(output):
            if len(suspect.findings) > 1:
                break
            wrong = suspect.on(0)
            if hasattr(wrong, "distance") and wrong.distance(value) <= 1:
                return suspect.findings[0].message, suspect.findings
    return "It is not the right value.", ()
