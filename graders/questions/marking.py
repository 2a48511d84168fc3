"""Fetches the variable that answers a question from the student's code, and marks it."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from ..calling.runner import Helpers, Reply, Runner, Setup
from ..errors import nearest
from ..report import Check, Finding, Result, points
from ..sandbox.session import Failure
from ..tasks.task import Spec
from .answer_key import Key
from .answers import Blank, Malformed, split

WELL_FORMED = "Well formed. Whether it is right is not checked here."


def mark(
    runner: Runner,
    spec: Spec,
    blanks: Sequence[Blank],
    keys: Sequence[Key],
    data_file: tuple[str, str] | None,
    helpers: Helpers | None = None,
) -> Result:
    """Mark one question. With no `keys` there are no points, and only the form is checked."""
    name, submission = spec.id, runner.graph.submission
    binders = submission.binders(name)
    place = binders[-1].location if binders else None
    result = Result(name, "missing", 0, points(spec.points) if keys else 0, location=place)
    if not binders:
        near = nearest(name, list(submission.main.binders)[:500], 0.85)
        hint = f" Is {near} a misspelling of it?" if near and near not in runner.names else ""
        return result._replace(message=f"Not answered: the file does not set {name}.{hint}")
    setup = Setup(helpers=helpers)
    # The answer may be computed from the file, by a student who hands in only the code.
    if data_file and (file := PurePath(data_file[0]).name) in submission.text:
        setup = setup._replace(handed_out=((file, data_file[1].encode()),))
    reply = _read(runner, name, setup)
    if reply.failure:
        return _crashed(runner, result, reply.failure, blanks)
    if reply.value is None:
        message = f"Not answered: {name} is None."
        if len(binders) > 1:
            message += " It is set more than once, and the last time counts."
        return result._replace(message=message)
    result = judged(result, reply.value, blanks, keys)
    if not helpers:
        return result
    # The value comes from the oracle, so it is not shown.
    verdict = "right" if result.status == "passed" else "not right"
    message = (
        f"With a right {' and '.join(sorted(helpers.called))} in place of yours, it is {verdict}."
    )
    message = " ".join([message, *(mistake.message for mistake in result.mistakes)])
    return result._replace(message=message, answers=())


def judged(result: Result, value: Any, blanks: Sequence[Blank], keys: Sequence[Key]) -> Result:
    """Return `result` with the verdict on a value. The parts share its points equally."""
    try:
        values = split(value, blanks)
    except Malformed as problem:
        return result._replace(status="failed", message=str(problem))
    answers, faults, mistakes = dict[int, float | str](), dict[int, str](), list[Finding]()
    for index, blank in enumerate(blanks):
        try:
            answers[index] = blank.read(values[index])
        except Malformed as problem:
            faults[index] = str(problem)
    given = {index: (keys[index], answer) for index, answer in answers.items() if keys}
    for index, (key, answer) in given.items():
        if key.accepts(answer):
            continue
        shown = f"({answer})" if key.blank.letters else f"{answer:.10g}"
        faults[index] = f"{shown} is not right."
        if mistake := key.mistake(answer, list(given.values())):
            if mistake not in mistakes:
                faults[index] += f" {mistake.message}"
            mistakes.append(mistake)
    lines = [
        f"{blanks[index].name}: {fault}" if len(blanks) > 1 else fault
        for index, fault in sorted(faults.items())
    ]
    share = points(result.max_score / len(blanks))
    checks = [
        Check(key.blank.name or "answer", i not in faults, share) for i, key in enumerate(keys)
    ]
    return result._replace(
        status="failed" if faults else "passed",
        score=points(result.max_score * (len(blanks) - len(faults)) / len(blanks)),
        message="\n".join(lines) or ("" if keys else WELL_FORMED),
        mistakes=tuple(dict.fromkeys(mistakes)),
        checks=tuple(checks),
        answers=tuple(answers.get(index) for index in range(len(blanks))),
    )


def _read(runner: Runner, name: str, setup: Setup) -> Reply:
    """Read the answer. How it is read never depends on what is right, or a file could guess."""
    graph = runner.graph
    if any("__name__" in s.reads for s in graph.needed([name])[graph.submission.main]):
        as_script = runner.read(setup._replace(as_script=True), name)
        if as_script.value is not None:
            return as_script
    reply = runner.read(setup, name)
    last = graph.submission.binders(name)[-1]
    if last.problem or (last in runner.failed and not setup.helpers):
        from ..diagnosis.crashes import statement_failure

        # What an earlier line left in the variable is not the answer.
        return Reply(failure=statement_failure(runner, last))
    return reply


def _crashed(runner: Runner, result: Result, failure: Failure, blanks: Sequence[Blank]) -> Result:
    from ..diagnosis import crashes

    if cause := crashes.root_cause(runner, result.id, failure.missing_name):
        result, failure = result._replace(location=cause[0].location), cause[1]
    crashes.blame_the_host(runner, failure)
    mistakes, unknown = crashes.known_cause(failure), failure.missing_name
    if len(unknown) == 1 and any(unknown.lower() in blank.letters for blank in blanks):
        mistakes = (Finding("letter-without-quotes", f'Put the letter in quotes: "{unknown}".'),)
    elif unknown and not mistakes and failure.kind == "NameError":
        mistakes = (crashes.undefined(runner, result.id, unknown),)
    happened = f"{crashes.what_happened(failure, runner.rules.limits)}."
    return result._replace(
        status="timeout" if failure.is_timeout else "error",
        message=" ".join([happened, *(mistake.message for mistake in mistakes)]),
        mistakes=mistakes,
        traceback=runner.locate(failure),
    )
