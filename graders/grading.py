"""The path of a submission: choose the tasks, have each marked, and make the report."""

from collections.abc import Collection, Mapping, Sequence

from .marker import Marker
from .report import Report, Result
from .runner import Rules, Runner
from .sandbox.launcher import Launcher
from .source.reach import Graph
from .source.submission import Submission
from .task import Answerable, Spec, Task


def grade(
    submission: Submission,
    tasks: Sequence[Task | Answerable],
    launcher: Launcher,
    rules: Rules = Rules(),  # noqa: B008 (immutable)
    *,
    only: Collection[str] = (),
    deep: bool = False,
) -> Report:
    """Grades `tasks`, or those of them whose ids are in `only`. `deep` searches on for advice."""
    submission.stand_ins = rules.stand_ins
    functions = {task: _function(submission, task.spec) for task in tasks}
    asked = [task for task in tasks if not only or task.spec.id in only]
    chosen = [t for t in asked if not rules.only_defined or submission.binders(functions[t])]
    used = {exercise for task in chosen for exercise in task.spec.uses}
    needed = {t: functions[t] for t in tasks if t in chosen or t.spec.exercise in used}
    runner = Runner(Graph(submission), list(needed.values()), launcher, rules)
    try:
        answers = {functions[t]: t.mark(runner) for t in chosen if not isinstance(t, Task)}
        marker = Marker(runner, {t: name for t, name in needed.items() if isinstance(t, Task)})
        code = marker.results([task for task in chosen if isinstance(task, Task)], deep)
    finally:
        runner.close()
    if any(_is_dated(result) for result in code):
        code = _beneath_dated_code(code, submission, needed, launcher, rules)
    by_name = {**answers, **{result.id: result for result in code}}
    results = tuple(by_name[functions[task]] for task in chosen if functions[task] in by_name)
    return Report(
        file=submission.main.file,
        exercises=results,
        notes=_notes(runner) + _not_graded(rules),
        isolation=launcher.layers,
        skipped=tuple(t.spec.id for t in asked if functions[t] not in by_name),
    )


def _not_graded(rules: Rules) -> tuple[str, ...]:
    if not rules.not_graded:
        return ()
    return (f"The course also asks for {', '.join(rules.not_graded)}, which this does not grade.",)


def _is_dated(result: Result) -> bool:
    return any(mistake.id in ("python-2", "numpy-version") for mistake in result.mistakes)


def _beneath_dated_code(
    results: Sequence[Result],
    submission: Submission,
    functions: Mapping[Task | Answerable, str],
    launcher: Launcher,
    rules: Rules,
) -> tuple[Result, ...]:
    """Adds what is left once the code is brought up to date. The scores stay."""
    from .source.dated import updated

    current = submission.rewritten(updated)
    current.stand_ins = rules.stand_ins
    tasks = {task: name for task, name in functions.items() if isinstance(task, Task)}
    dated = {result.id for result in results if _is_dated(result)}
    runner = Runner(Graph(current), list(tasks.values()), launcher, rules)
    try:
        again = Marker(runner, tasks).results([t for t in tasks if tasks[t] in dated], False)
    finally:
        runner.close()
    beneath = {result.id: result for result in again if not _is_dated(result)}

    def deepened(result: Result, rest: Result) -> Result:
        verdict = f"this is left:\n{rest.message}" if rest.message else "it is right."
        message = f"{result.message}\nWith all such lines brought up to date, {verdict}"
        return result._replace(message=message, mistakes=result.mistakes + rest.mistakes)

    return tuple(deepened(r, beneath[r.id]) if r.id in beneath else r for r in results)


def _function(submission: Submission, spec: Spec) -> str:
    names = spec.functions
    return next((name for name in names if submission.binders(name)), names[0])


def _notes(runner: Runner) -> tuple[str, ...]:
    modules = runner.graph.needed(runner.names)
    if not runner.failed and not any(s.problem for m in modules for s in m.statements):
        return ()
    from .diagnosis.crashes import loading_notes

    return loading_notes(runner, modules)
