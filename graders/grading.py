"""Grades one submission: chooses the tasks, has them scored and explained, and makes the report.

Official cases only ever settle points. Every word about a failure comes from a second run, on
practice cases, in a worker that has not seen them.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from .calling.caller import Caller
from .calling.clock import Clock
from .calling.runner import Rules, Runner
from .calling.runners import Runners
from .diagnosis.feedback import bare_result, explained_result
from .questions.answerable import Answerable
from .report import Report, Result, points
from .sandbox.launcher import Launcher
from .scoring.attempt import Attempt
from .scoring.scorer import Scorer, Verdict
from .source.names import file_of, in_file
from .source.submission import Submission
from .tasks.task import Spec, Task

Item = Task | Answerable
# The share of the time asleep that the run on practice cases may take, beside the official one.
_SLEEP_IN_PRACTICE = 1 / 10


class _Work(NamedTuple):
    """A submission, with the name that it uses for each item of the assignment."""

    submission: Submission
    names: Mapping[Item, str]
    launcher: Launcher
    rules: Rules
    finds_lines: bool


class _Marked(NamedTuple):
    """The results by name, and the notes on top-level statements that failed.

    mended: for each function that one edit mends, a way to call it with that edit.
    """

    results: dict[str, Result]
    notes: tuple[str, ...]
    mended: dict[str, Caller]


def grade(
    submission: Submission,
    tasks: Sequence[Item],
    launcher: Launcher,
    rules: Rules = Rules(),  # noqa: B008 (immutable)
    *,
    only: Collection[str] = (),
    deep: bool = False,
    for_staff: bool = False,
) -> Report:
    """Grade `tasks`, or those of them whose ids are in `only`.

    `deep` searches on for advice. A report `for_staff` holds every proven edit, so a student may
    see it only through `Report.with_hints`.
    """
    submission.stand_ins = rules.stand_ins
    names = {task: _name_used(submission, task.spec) for task in tasks}
    graded = {
        t: n for t, n in names.items() if not rules.only_defined or _is_defined(submission, n)
    }
    asked = [task for task in tasks if not only or task.spec.id in only]
    chosen = [task for task in asked if task in graded]
    finds_lines = for_staff or rules.hints != "none" or rules.near_miss > 0
    work = _Work(submission, graded, launcher, rules, finds_lines)
    if any(isinstance(task, Task) and task.practice for task in tasks):
        results, notes, mended = _mark_officially(work, chosen)
    else:
        results, notes, mended = _mark_openly(work, chosen, Clock(rules.limits), deep)
    for name in mended:
        results[name] = _with_near_miss(results[name], rules.near_miss)
    notes += tuple(submission.unread)
    if rules.not_graded:
        left = ", ".join(rules.not_graded)
        notes += (f"The course also asks for {left}, which this does not grade.",)
    marked = [task for task in chosen if names[task] in results]
    report = Report(
        file=submission.main.file,
        exercises=tuple(_with_ids({t: results[names[t]] for t in marked}, rules.only_defined)),
        notes=notes,
        isolation=launcher.layers,
        skipped=tuple(task.spec.id for task in asked if names[task] not in results),
    )
    return report if for_staff else report.with_hints(rules.hints)


def _with_ids(results: Mapping[Item, Result], may_be_short: bool) -> Iterator[Result]:
    """Yield the results, each under the name that the student used unless that would mislead."""
    used = [result.id for result in results.values()]
    for task, result in results.items():
        spec = task.spec
        is_renamed = spec.id != in_file(spec.functions[0])
        is_clear = result.id in spec.functions or (may_be_short and used.count(result.id) == 1)
        yield result if is_clear and not is_renamed else result._replace(id=spec.id)


def _with_near_miss(result: Result, share: float) -> Result:
    back = points(share * (result.max_score - result.score))
    if not back:
        return result
    reason = f"One small edit mends it, so it gets {back:g} of the lost points back."
    return result._replace(score=points(result.score + back), message=f"{result.message}\n{reason}")


def _name_used(submission: Submission, spec: Spec) -> str:
    defined = (name for name in spec.functions if _is_defined(submission, name))
    return next(defined, next(filter(file_of, spec.functions), spec.functions[0]))


def _is_defined(submission: Submission, name: str) -> bool:
    return submission.home(name).definition(name) is not None


def _mark(work: _Work, chosen: Sequence[Item], clock: Clock, deep: bool) -> _Marked:
    """Score the chosen items, and explain each whose cases are not secret."""
    names = work.names
    tasks = [task for task in names if isinstance(task, Task)]
    questions = [task for task in chosen if not isinstance(task, Task)]
    loaded = [names[task] for task in names if task in tasks or task in questions]
    with Runners(work.submission, loaded, work.launcher, work.rules, clock) as runners:
        # Questions come first, so that no answer can repeat a case that its worker has seen.
        results = {names[task]: task.mark(runners[names[task]]) for task in questions}
        scorer = Scorer({t: Caller(runners[names[t]], t, names[t]) for t in tasks})
        verdicts = scorer.verdicts([task for task in chosen if isinstance(task, Task)])
        for question in questions:
            runner = runners[names[question]]
            if stand_ins := scorer.stand_ins(runner, names[question]):
                aided = question.mark(runner, stand_ins)
                if stand_ins.called and not stand_ins.refused:
                    results[names[question]] = aided
        mended = {}
        for task, verdict in verdicts.items():
            if work.rules.only_defined and verdict.attempt.is_variable:
                continue
            if task.spec.is_variable:
                from .diagnosis.variables import variable_result

                results[names[task]] = variable_result(verdict)
                continue
            if task.practice and not verdict.passed:
                results[names[task]] = bare_result(verdict)
                continue
            results[names[task]], caller = _with_words(verdict, scorer, work, deep)
            if caller:
                mended[names[task]] = caller
        notes = [note for runner in runners for note in _loading_notes(runner)]
    return _Marked(results, tuple(dict.fromkeys(notes)), mended)


def _with_words(
    verdict: Verdict, scorer: Scorer, work: _Work, deep: bool
) -> tuple[Result, Caller | None]:
    """Return the explained result and, for a near miss, a way to call the mended code."""
    if verdict.passed or not work.finds_lines:
        return explained_result(verdict, deep), None
    from .diagnosis.matching import fits_another_sheet
    from .mending.fault_lines import locate

    lines, caller = locate(verdict, scorer.right_helpers(verdict.attempt.task))
    # Two edits may stand for a stack of mistakes, which only the full search names.
    is_one_edit = bool(lines) and len({line.mend for line in lines}) == len(lines)
    result = explained_result(verdict, deep, is_one_edit)._replace(fault_lines=lines)
    # A classmate's answer is often one constant away, and must not earn points for that.
    if caller and work.rules.near_miss and not fits_another_sheet(verdict.attempt):
        return result, caller
    return result, None


def _loading_notes(runner: Runner) -> tuple[str, ...]:
    modules = runner.graph.needed(runner.names)
    if not runner.failed and not any(s.problem for m in modules for s in m.statements):
        return ()
    from .diagnosis.crashes import loading_notes

    return loading_notes(runner, modules)


def _mark_openly(work: _Work, chosen: Sequence[Item], clock: Clock, deep: bool) -> _Marked:
    """Mark on cases that may be shown, and add what lies beneath code that is out of date."""
    marked = _mark(work, chosen, clock, deep)
    results = marked.results
    dated = [t for t in chosen if isinstance(t, Task) and _is_dated(results.get(work.names[t]))]
    if not dated:
        return marked
    from .source.dated import updated

    current = work.submission.rewritten(updated)
    current.stand_ins = work.rules.stand_ins
    beneath = _mark(
        work._replace(submission=current, finds_lines=False), dated, clock, False
    ).results
    for name, rest in beneath.items():
        if not _is_dated(rest):
            verdict = f"this is left:\n{rest.message}" if rest.message else "it is right."
            lines = results[name].message, f"With all such lines brought up to date, {verdict}"
            results[name] = results[name]._replace(
                message="\n".join(lines), mistakes=results[name].mistakes + rest.mistakes
            )
    return marked


def _is_dated(result: Result | None) -> bool:
    if not result or not result.mistakes:
        return False
    from .source.dated import DATED_MISTAKES

    return any(mistake.id in DATED_MISTAKES for mistake in result.mistakes)


def _mark_officially(work: _Work, chosen: Sequence[Item]) -> _Marked:
    """Take the points from the official cases, and the words from practice cases."""
    names, limits = work.names, work.rules.limits
    twins = {task: task.practice or task for task in names if isinstance(task, Task)}
    rehearsal = work._replace(names={twin: names[task] for task, twin in twins.items()})

    def practise(tasks: Sequence[Task], timed_out: Collection[str] = ()) -> _Marked:
        brief = limits._replace(idle_seconds=limits.idle_seconds * _SLEEP_IN_PRACTICE)
        return _mark_openly(rehearsal, [twins[t] for t in tasks], Clock(brief, timed_out), False)

    code = [task for task in chosen if isinstance(task, Task) and not task.spec.is_variable]
    # Without Landlock a worker can leave files for the next, so the practice run must come first.
    words = None if "landlock" in work.launcher.layers else practise(code)
    results, notes, _ = _mark(work, chosen, Clock(limits), False)
    failing = [t for t in code if names[t] in results and results[names[t]].status != "passed"]
    if words:
        notes = words.notes
    elif failing:
        words = practise(failing, [name for name in results if results[name].status == "timeout"])
    for name in (names[task] for task in failing):
        results[name] = _in_practice_words(results[name], words and words.results.get(name))
    mended = {}
    if words and work.rules.near_miss:
        for task in failing:
            caller = words.mended.get(names[task])
            if caller and _passes_in_secret(caller._replace(task=_official(task, caller.task))):
                mended[names[task]] = caller
    return _Marked(results, notes, mended)


def _official(task: Task, practice: Task) -> Task:
    """Return the edition of an official task that goes with the practice task which was used."""
    return next((edition for edition in task.editions if edition.practice is practice), task)


def _passes_in_secret(caller: Caller) -> bool:
    """Run edited code on the official cases, once all the words have been found."""
    try:
        return Attempt(caller).passed
    finally:
        caller.runner.clock.alarm.stop()
        caller.runner.close()


def _in_practice_words(official: Result, practice: Result | None) -> Result:
    """Return the official points with what the practice cases show, where that explains them."""
    outcome = {"timeout": "runs out of time", "error": "fails"}.get(official.status, "is wrong")
    secret = f"It {outcome} on some of the official cases, which stay secret."
    if practice is None or (practice.status == "timeout" and official.status != "timeout"):
        return official._replace(message=secret)
    if practice.status == "passed":
        advice = "It is right on the practice cases, so look for an input that it does not expect."
        return official._replace(message=f"{secret} {advice}")
    if official.status == "missing":
        return practice._replace(score=official.score, checks=official.checks)
    message = practice.message
    if (practice.score, practice.status) != (official.score, official.status):
        message = f"{secret} On the practice cases it fails otherwise:\n{message}"
    return practice._replace(
        status=official.status, score=official.score, checks=official.checks, message=message
    )
