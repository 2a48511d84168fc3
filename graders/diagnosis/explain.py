"""Turns a failed attempt into what the student is told."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..calling.clock import OutOfTime
from ..errors import listed, nearest
from ..report import Finding, Result
from ..sandbox.session import Failure
from ..scoring.attempt import Attempt
from ..scoring.returned_values import (
    Corrected,
    no_return,
    with_value_transposed,
    with_values_in_place,
)
from ..tasks.stacks import TRANSPOSED
from . import arguments as calling
from . import crashes, relations
from .advice import broken_laws
from .example import DEEP_EFFORT, EFFORT, smallest_example
from .loops import unset_without_steps
from .naming import in_own_names
from .omissions import only_zeros
from .suspects import find_mistakes, right_for_own

# What these say may be only the symptom of how the function takes its values.
_VAGUE = {
    "shape-mismatch",
    "factor",
    "undefined-name",
    "wrong-signature",
    "missing-module",
    "argument-ignored",
}

# The lines of a message, and the mistakes that they name.
Explanation = tuple[list[str], list[Finding]]


def explained(
    result: Result, attempt: Attempt, broken_helpers: Sequence[str], deep: bool, has_line: bool
) -> Result:
    """Add the causes of a failure, its place and a small failing input to the result."""
    if attempt.unwritten:
        return _absent(result, attempt)
    runner, failure = attempt.caller.runner, attempt.failure
    told, example, read = None, None, attempt
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Wrong implementations have every reason to warn.
        with suppress(OutOfTime), runner.clock.explaining(attempt.caller.function):
            corrected = _corrected(attempt)
            told = _diagnosis(attempt, corrected, has_line)
            # The place must be that of the crash which the message tells of.
            failure = corrected[0].failure
            # Of a function that returns too few values, the example shows those that it has.
            if len((other := with_values_in_place(attempt)[0]).caller.returns) < len(attempt.wrong):
                read = other
            if attempt.failing:
                effort = DEEP_EFFORT if deep else EFFORT
                example = smallest_example(read, effort, shrinks=deep or not has_line)
        lines, findings = told or _without_search(attempt)
        if attempt.failing and not example:
            example = smallest_example(read, 0)
    hints = attempt.task.hints
    lines += [hints[finding.id] for finding in findings if finding.id in hints]
    aided = attempt.caller.setup.helpers
    notes = [
        f"It was graded with a right {name} in place of yours, so this is a bug of its own."
        if aided and name in aided.called
        else f"It calls {name}, which does not pass yet: start there."
        for name in broken_helpers
        if not aided or name in aided.called
    ]
    frames = runner.locate(failure) if failure else ()
    return result._replace(
        message="\n".join(dict.fromkeys(lines)),
        mistakes=tuple(dict.fromkeys(findings)),
        location=frames[-1] if frames else result.location,
        traceback=frames,
        example=example,
        notes=tuple(notes),
        printed=attempt.replies.printed,
    )


def _without_search(attempt: Attempt) -> Explanation:
    """Say what the run itself shows, when there is no time to look for the cause."""
    if attempt.failure:
        return _crash(attempt, attempt.failure)
    lines = []
    for name, failing in attempt.wrong.items():
        sentence = _description(attempt, name) if failing else "right."
        lines.append(f"{name}: {sentence}" if len(attempt.wrong) > 1 else sentence)
    return lines, []


def _absent(result: Result, attempt: Attempt) -> Result:
    """Explain why there is no function to grade."""
    runner, name = attempt.caller.runner, attempt.caller.function
    submission = runner.graph.submission
    if not attempt.replies.callable and (cause := crashes.root_cause(runner, name, name)):
        statement, failure = cause
        crashes.blame_the_host(runner, failure)
        findings = crashes.known_cause(failure)
        happened = crashes.what_happened(failure, runner.rules.limits).removeprefix("It raised ")
        lines = [f"It could not be defined, because of {statement.location}. {happened}."]
        return result._replace(
            status="error",
            message="\n".join(lines + [finding.message for finding in findings]),
            mistakes=findings,
            location=statement.location,
            traceback=(statement.location,),
        )
    if attempt.replies.callable:
        return result._replace(message=f"{name} is not written yet.")
    if binders := submission.binders(name):
        place = binders[-1].location
        message = f"{name} is not a function once {place} has run: keep the name for the function."
        return result._replace(message=message, location=place)
    message = f"{submission.main.file} does not define {name}."
    defined = {n for n, found in submission.main.binders.items() if found[-1].is_definition}
    if cell := submission.text_cell_defining(name):
        message += f" Its def is in a text cell, number {cell}: make that a code cell."
    elif f"def {name}(" in submission.text:
        message += " Its def must stand at the top level, unindented and not commented out."
    elif near := nearest(name, defined - set(runner.names)):
        message += f" It defines {near}: did you mean {name}?"
    return result._replace(status="missing", message=message)


def _corrected(attempt: Attempt) -> Corrected:
    """Return the run whose values are explained, and what had to change in the call for it."""
    if attempt.misuse_of_rng or (attempt.replies.used_refused and not attempt.failure):
        return attempt, ()
    return calling.with_call_corrected(attempt)


def _diagnosis(attempt: Attempt, corrected: Corrected, has_line: bool) -> Explanation:
    """Find the causes of a failure: first in the call, then in each returned value."""
    if attempt.misuse_of_rng:
        return _explanation_of(attempt.misuse_of_rng)
    failure = attempt.failure
    if attempt.replies.used_refused and not failure:
        return _explanation_of(*crashes.known_cause(Failure("RefusedLibrary")))
    shown, found = corrected
    if failure and failure.is_fatal and not found:
        return _crash(attempt, failure)
    unreadable = no_return(shown) or only_zeros(shown)
    shown, idle = unset_without_steps(shown)
    lines, findings = _explanation_of(*found, *unreadable, *idle)
    if not unreadable and any(shown.wrong.values()):
        # The few calls that get past a missing name, such as those with no steps, prove little.
        is_blocked = _mostly_crashes(shown) and shown.failure and shown.failure.missing_name
        more_lines, more = ([], []) if is_blocked else _values(shown, has_line)
        crash_lines: list[str] = []
        if shown.failure:
            # The few calls that got through, such as those with a square X, only distract.
            if not more and _mostly_crashes(shown):
                more_lines = []
            is_explained = bool(more) and not shown.failure.missing_name
            crash_lines, causes = _crash(shown, shown.failure, is_explained)
            more_lines, more = crash_lines + more_lines, causes + more
            crash_lines = crash_lines[: len(crash_lines) - len(causes)]
        if {finding.id for finding in more} <= _VAGUE and (
            hidden := calling.other_signature(shown)
            or calling.global_in_place_of_argument(shown)
            or calling.needs_columns(shown)
        ):
            more_lines, more = [*crash_lines, hidden[0].message], list(hidden)
        lines, findings = lines + more_lines, findings + more
    elif found and shown.passed and not idle:
        lines.append("Apart from that, it is right.")
    changed = [argument_changed(shown, name) for name in shown.must_not_change]
    return lines + [finding.message for finding in changed], findings + changed


def _mostly_crashes(attempt: Attempt) -> bool:
    return 2 * len(attempt.crashes) > len(attempt.values)


def argument_changed(attempt: Attempt, argument: str) -> Finding:
    """Return the mistake of changing an argument that the caller still needs."""
    own = attempt.own_name(argument)
    message = f"It changes the caller's {own}; work on a copy: `v = {own}` does not make one."
    return Finding("argument-changed", message)


def _explanation_of(*findings: Finding) -> Explanation:
    return [finding.message for finding in findings], list(findings)


def _crash(attempt: Attempt, failure: Failure, explained: bool = False) -> Explanation:
    """Say what stopped the code and where, and name the cause unless it is `explained`."""
    runner, function = attempt.caller.runner, attempt.caller.function
    frames, name = runner.locate(failure), failure.missing_name
    # Where a slow run happens to be stopped says nothing of the fault.
    place = f" ({frames[-1]})" if frames and not failure.is_timeout else ""
    lines = [f"{crashes.what_happened(failure, runner.rules.limits)}{place}."]
    code = frames[-1].code if frames else ""
    findings = () if explained else crashes.known_cause(failure, code)
    if not findings and (cause := crashes.root_cause(runner, function, name)):
        statement, failure = cause
        happened = crashes.what_happened(failure, runner.rules.limits).removeprefix("It raised ")
        lines.append(f"{name} comes from {statement.location}, which failed. {happened}.")
        findings = crashes.known_cause(failure)
    elif not findings and failure.kind == "NameError" and name:
        findings = (crashes.undefined(runner, function, name),)
    elif not findings and "object is not callable" in failure.text:
        findings = _name_reused(attempt, code)
    crashes.blame_the_host(runner, failure)
    # Where a name or a library is at fault, the inputs that reach that line are beside the point.
    by_input = not failure.is_fatal and failure.kind not in ("NameError", "AttributeError")
    if by_input and (condition := relations.when_it_fails(attempt, set(attempt.crashes))):
        lines.append(f"It crashes only when {condition}.")
    return lines + [finding.message for finding in findings], list(findings)


def _name_reused(attempt: Attempt, line: str) -> tuple[Finding, ...]:
    """Name a top-level variable that hides a function which the failing line calls."""
    reach = attempt.caller.runner.graph.reach(attempt.caller.function)
    for statement in reversed(reach.statements):
        for name in sorted(statement.binds):
            if statement.is_assignment and re.search(rf"(?<![\w.]){name}\(", line):
                message = f"{statement.location} makes {name} a variable: give that another name."
                return (Finding("name-reused", message),)
    return ()


def _values(attempt: Attempt, has_line: bool) -> Explanation:
    """Explain each returned value on its own. A sentence that holds for several is said once."""
    names = [name for name in attempt.wrong if name in (attempt.caller.returns or attempt.wrong)]
    if not any(attempt.values):
        return [] if attempt.crashes else [f"It should return ({', '.join(names)})."], []
    outputs_of: dict[str, list[str]] = {}
    findings: list[Finding] = []
    unexplained = []
    for name in names:
        if set(attempt.wrong[name]) - set(attempt.crashes):
            found = _mistakes_in(attempt, name, findings, has_line)
            findings += found
            sentences = [in_own_names(attempt, finding.message) for finding in found]
            if not found and (source := right_for_own(attempt, name)):
                sentences = [f"It is right for the {source} that is returned, so mend that."]
            elif not found:
                unexplained.append(name)
                sentences = [_description(attempt, name, has_line)]
            for sentence in dict.fromkeys(sentences):
                outputs_of.setdefault(sentence, []).append(name)
    lines = [f"{name}: right." for name in names if not attempt.wrong[name]]
    for sentence, outputs in outputs_of.items():
        if len(attempt.wrong) > 1:
            lines.append(f"{listed(outputs)}: {sentence or 'wrong.'}")
        elif sentence:
            lines.append(sentence)
    if unexplained and not has_line:
        from .intermediates import how_far_right

        lines += how_far_right(attempt, unexplained)
        # A law that a known mistake already breaks would only be a second account of it.
        if not findings and all(_is_well_formed(attempt, name) for name in unexplained):
            lines += broken_laws(attempt, advice=False)
    return lines, [Finding(id, in_own_names(attempt, message)) for id, message in findings]


def _mistakes_in(
    attempt: Attempt, output: str, earlier: Sequence[Finding], quick: bool
) -> tuple[Finding, ...]:
    found, idle = find_mistakes(attempt, output, earlier, quick), attempt.idle_cases
    if not found and idle and not idle & set(attempt.wrong[output]):
        # With no steps, the value may come from a line of its own before the loop.
        found = find_mistakes(attempt.without(idle), output, earlier, quick)
    if not found and (turned := with_value_transposed(attempt, output)):
        found = (TRANSPOSED, *find_mistakes(turned, output, quick=quick))
    return found


def _is_well_formed(attempt: Attempt, output: str) -> bool:
    """Return whether a value is finite and has the right shape wherever it is returned."""
    return all(
        expected[output].distance(values[output]) < np.inf
        for values, expected in zip(attempt.values, attempt.task.expected)
        if output in values
    )


def _description(attempt: Attempt, output: str, has_line: bool = False) -> str:
    """Describe a wrong value that no mistake reproduces. Beside a proven line, be brief."""
    failing = [i for i in attempt.wrong[output] if i not in attempt.crashes]
    if not failing:
        return ""
    smallest = min(failing, key=lambda index: attempt.task.cases[index].size)
    value = attempt.values[smallest].get(output)
    complaint = attempt.task.expected[smallest][output].complaint(value)
    if attempt.caller.setup.helpers:
        complaint = re.sub(r"\d+(?=.*, but )", "…", complaint)  # A size could spell out a value.
    if has_line:
        return f"On one case, it {complaint}." if complaint else ""
    count = f"{len(failing)} of {len(attempt.values)} cases"
    sentences = [
        f"It is wrong on {count}." + (f" On one, it {complaint}." if complaint else ""),
        relations.wrong_entry(attempt, output),
        relations.precision_hint(attempt, output, failing),
        relations.right_elsewhere(attempt, set(failing)),
    ]
    return " ".join(filter(None, sentences))
