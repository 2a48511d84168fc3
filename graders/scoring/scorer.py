"""Runs each function in every way that the rules allow, and settles its points.

Nothing here explains a result, so this is all that ever meets the official cases.
"""

import builtins
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from ..calling.caller import Caller
from ..calling.runner import Runner, Setup
from ..calling.stand_ins import StandIns
from ..source.names import in_file, top_level
from ..tasks.task import Task
from .attempt import Attempt
from .credit import Credit, credit, halved

_MOST_CELLS = 4


class Verdict(NamedTuple):
    """The run that counts for one function, and its points.

    broken_helpers: the graded functions that it calls and that do not pass.
    waits_for: those of them that an oracle would answer for, if there were one.
    breaks: the callers that fail only because it changes an argument.
    """

    attempt: Attempt
    credit: Credit
    broken_helpers: tuple[str, ...] = ()
    waits_for: tuple[str, ...] = ()
    breaks: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        """Whether it earns full marks."""
        return self.attempt.passed and not self.breaks


class Scorer:
    """Scores one submission. `callers` holds a way to call each task, in the assignment's order."""

    def __init__(self, callers: Mapping[Task, Caller]) -> None:
        self._callers = {t: c._replace(function=in_file(c.function)) for t, c in callers.items()}
        self._calls: dict[Task, list[Task]] = {}
        self._first_runs: dict[Task, Verdict] = {}
        self._own: dict[Task, Verdict] = {}
        self._final: dict[Task, Verdict] = {}

    def verdicts(self, tasks: Sequence[Task]) -> dict[Task, Verdict]:
        """Return the verdict on each of these tasks."""
        # Later stages load the file in other ways, so every task has its first run before them.
        for task, following in zip_longest(tasks, tasks[1:]):
            if not self._calls_hanging_helper(task):
                self._first_run(task, following)
        return {task: self._charged_for_callers(task) for task in tasks}

    def stand_ins(self, runner: Runner, name: str) -> StandIns | None:
        """Return oracles for the broken functions that a question's answer is computed with."""
        called = self._reached(runner, name, [name])
        broken = {self._name(t): t for t in called if t.has_oracle and self._is_broken(t)}
        return StandIns(broken, runner.clock.alarm) if broken else None

    def right_helpers(self, task: Task) -> list[str]:
        """Return the names of the graded functions that a task's code calls, and that pass."""
        task = next(own for own in self._callers if task is own or task in own.editions)
        return [self._name(helper) for helper in self._called(task) if not self._is_broken(helper)]

    def _name(self, task: Task) -> str:
        return self._callers[task].function

    def _best_layout(self, caller: Caller) -> Verdict:
        def fit(verdict: Verdict) -> tuple[Any, ...]:
            # Where nothing else tells, the file keeps to the layout that its other functions need.
            runs = (earlier.attempt for earlier in self._first_runs.values())
            upright = any(run.passed and run.caller.columns for run in runs)
            attempt = verdict.attempt
            return _merit(verdict)[:2], attempt.fit_of_call, upright and attempt.caller.columns

        tasks = [caller.task, *(t for t in caller.task.editions if self._applies(t, caller))]
        usual, *others = [way for t in tasks for way in caller._replace(task=t).layouts()]
        best = _run(usual)
        for other in others:
            if not best.passed and not best.attempt.timed_out:
                best = max(best, _run(other), key=fit)
        if not best.passed and caller.runner.graph.reach(caller.function).may_change_interpreter:
            caller.runner.close()
        return best

    def _applies(self, edition: Task, caller: Caller) -> bool:
        """Return whether the submission has what an edition needs beside the function."""
        name, home = edition.spec.beside, caller.runner.graph.submission
        if not name or home.has_beside(name if "." in name else f"{name}.py"):
            return True
        files = {other.runner.graph.submission for other in self._callers.values()}
        return "." not in name and any(file.definition(name) for file in files)

    def _first_run(self, task: Task, following: Task | None = None) -> Verdict:
        if task not in self._first_runs:
            caller = self._callers[task]._replace(following=following)
            self._first_runs[task] = self._best_layout(caller)
        return self._first_runs[task]

    def _on_its_own(self, task: Task) -> Verdict:
        """Judge the function with the student's own helpers."""
        if task not in self._own:
            self._own[task] = self._best_loading(self._first_run(task))
        return self._own[task]

    def _best_loading(self, best: Verdict) -> Verdict:
        caller = best.attempt.caller
        if best.passed:
            return best
        for setup in _other_loadings(caller):
            other = self._best_layout(caller._replace(setup=setup, columns=False, flat=()))
            if other.credit.score > best.credit.score or other.passed:
                best = other
        return best

    def _is_broken(self, task: Task) -> bool:
        return self._calls_hanging_helper(task) or not self._on_its_own(task).passed

    def _called(self, task: Task) -> list[Task]:
        """Return the other graded functions that the student's code for this one refers to."""
        if task not in self._calls and task.spec.is_variable:
            # A loop that fills a list or a table works on the variable without setting it.
            needed = self._callers[task].runner.graph.needed([self._name(task)])
            words = {word for listed in needed.values() for s in listed for word in s.words}
            functions = (other for other in self._callers if not other.spec.is_variable)
            self._calls[task] = [t for t in functions if top_level(self._name(t)) in words]
        elif task not in self._calls:
            runner, function = self._callers[task].runner, self._name(task)
            start = [top_level(function)]
            if "." in function and task.spec.adapter:
                steps = task.spec.adapter._replace(function=function).pattern.steps
                start += [f".{step.name}" for step in steps if not step.is_state]
            self._calls[task] = [t for t in self._reached(runner, function, start) if t is not task]
        return self._calls[task]

    def _reached(self, runner: Runner, name: str, start: Sequence[str]) -> list[Task]:
        """Return the graded functions and methods that a name's code gets to from some words."""
        reach = runner.graph.reach(name)
        files = {module.file for module in reach.modules}

        def is_this_one(task: Task) -> bool:
            # Another file may have a function of the same name.
            if not any(":" in accepted for accepted in task.spec.functions):
                return True
            home = self._callers[task].runner.graph.submission
            return home.main.file in files and home.definition(self._name(task)) is not None

        found = [t for t in self._callers if reach.refers_to(top_level(self._name(t)))]
        found = [task for task in found if not task.spec.is_variable and is_this_one(task)]
        if not any("." in called for called in (name, *map(self._name, found))):
            return found
        from ..source.methods import is_in_use, words_in_use

        words = words_in_use(reach.statements, start)
        return [task for task in found if is_in_use(self._name(task), words)]

    def _helpers(self, task: Task) -> list[Task]:
        """Return the called functions that this one is judged without: the earlier ones."""
        order = list(self._callers)
        return [
            helper
            for helper in self._called(task)
            if order.index(helper) < order.index(task)
            # Two functions that only call each other must not both be excused.
            or (helper.spec.exercise in task.spec.uses and task not in self._called(helper))
        ]

    def _calls_hanging_helper(self, task: Task) -> bool:
        """Return whether running it with its own helpers would only cost another time limit."""
        hanging = [t for t, run in self._first_runs.items() if run.attempt.timed_out]
        if not hanging or task in self._first_runs:
            return False
        return any(helper in hanging and helper.has_oracle for helper in self._helpers(task))

    def _with_right_helpers(self, task: Task) -> Verdict:
        if task not in self._final:
            self._final[task] = self._judge_with_right_helpers(task)
        return self._final[task]

    def _judge_with_right_helpers(self, task: Task) -> Verdict:
        if not self._is_broken(task):
            return self._on_its_own(task)
        broken = [helper for helper in self._called(task) if self._is_broken(helper)]
        excused = [helper for helper in self._helpers(task) if helper in broken]
        oracles = {self._name(h): self._edition_used(h) for h in excused if h.has_oracle}
        best = self._with_oracles(task, oracles) if oracles else self._on_its_own(task)
        best = self._with_copied_arguments(task, best)
        waits_for = [self._name(helper) for helper in excused if not helper.has_oracle]
        return best._replace(
            broken_helpers=tuple(map(self._name, broken)),
            waits_for=() if best.passed else tuple(waits_for),
        )

    def _edition_used(self, task: Task) -> Task:
        """Return the edition that fits the student's function best, and so its callers too."""
        return self._first_runs[task].attempt.task if task in self._first_runs else task

    def _with_oracles(self, task: Task, oracles: Mapping[str, Task]) -> Verdict:
        caller = self._callers[task]
        stand_ins = StandIns(oracles, caller.runner.clock.alarm)
        aided = self._best_loading(
            self._best_layout(caller._replace(setup=Setup(helpers=stand_ins)))
        )
        if aided.passed:
            return aided
        own = self._on_its_own(task)
        # Code written around its own helper's interface shows nothing when the oracle answers.
        misfit = stand_ins.refused and aided.attempt.crashes and own.attempt.crashes
        if misfit or not stand_ins.called or _merit(aided) < _merit(own):
            return max(own, aided, key=lambda verdict: verdict.credit.score)
        aided.attempt.adopt_failures(own.attempt)
        return aided

    def _with_copied_arguments(self, task: Task, best: Verdict) -> Verdict:
        """Try again with copies for the helpers that are right but change an argument."""
        if best.passed:
            return best
        changes = [
            (self._name(helper), position)
            for helper in self._helpers(task)
            if not self._is_broken(helper)
            for argument in self._on_its_own(helper).attempt.changed
            for position in _positions(helper, argument)
        ]
        # Each alone comes first, since the caller may rely on one of the changes.
        trials: list[tuple[tuple[str, int], ...]] = [(change,) for change in changes]
        if len(changes) > 1:
            trials.append(tuple(changes))
        caller = best.attempt.caller
        for copied in trials:
            other = _run(caller._replace(setup=caller.setup._replace(copied=copied)))
            if other.credit.score > best.credit.score:
                best = other
            if best.passed:
                break
        return best

    def _charged_for_callers(self, task: Task) -> Verdict:
        """Move the charge for an argument that was changed to the function that changes it."""
        verdict = self._with_right_helpers(task)
        if not verdict.passed or not verdict.attempt.changed:
            return verdict
        breaks = []
        for other in self._callers:
            if task in self._helpers(other):
                copied = self._with_right_helpers(other).attempt.caller.setup.copied
                if any(name == self._name(task) for name, _ in copied):
                    breaks.append(self._name(other))
        if not breaks:
            return verdict
        return verdict._replace(credit=halved(verdict.credit), breaks=tuple(breaks))


def _run(caller: Caller) -> Verdict:
    attempt = Attempt(caller)
    return Verdict(attempt, credit(attempt))


def _positions(task: Task, argument: str) -> list[int]:
    """Return where among the function's parameters an input is passed."""
    if not (adapter := task.spec.adapter):
        return [task.spec.arguments.index(argument)]
    return [at for at in range(len(adapter.arguments)) if argument in adapter.inputs_at([at])]


def _merit(verdict: Verdict) -> tuple[float, bool, bool]:
    return verdict.credit.score, verdict.passed, not verdict.attempt.crashes


def _other_loadings(caller: Caller) -> Iterator[Setup]:
    """Yield the other states of the file in which the function may be right.

    A script may be run as well as imported, and a notebook is right just after the function's cell.
    """
    graph, function = caller.runner.graph, caller.function
    main = graph.submission.main
    needed = graph.needed([function])[main]
    if not graph.submission.is_notebook:
        if any("__name__" in statement.reads and not statement.is_inert for statement in needed):
            yield caller.setup._replace(as_script=True)
        return
    if caller.task.spec.is_variable:
        # Later cells may use the name again, or change the object that it stands for.
        changes = [*main.binders.get(function, ()), *main.changers.get(function, ())]
        cells = sorted({statement.origin.cell or 0 for statement in changes})
        yield from (caller.setup._replace(last_cell=cell) for cell in cells[:_MOST_CELLS])
        return
    binders = main.binders.get(top_level(function), [])
    definitions = [s for s in binders if s.is_definition or s.node is None] or binders
    if not definitions:
        return
    # A helper may come in a later cell than the function that calls it.
    first_binders = [
        main.binders[name][0]
        for module, name in graph.reach(function).names
        if module is main and name in main.binders and not hasattr(builtins, name)
    ]
    ready = max(s.origin.cell or 0 for s in (definitions[-1], *first_binders))
    if any((statement.origin.cell or 0) > ready for statement in needed):
        yield caller.setup._replace(last_cell=ready)
