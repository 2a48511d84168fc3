"""Finds the mistakes of a function that repeats a step, which no wrong formula reproduces."""

import ast
from itertools import islice

from ..expectations import Close, Stationary
from ..report import Finding
from ..scoring.attempt import Attempt
from .help_data import differ

# What comes of reading a variable that was never set, or the end of an empty list.
_UNSET = ("UnboundLocalError", "IndexError", "ValueError", "TypeError")
_MOST_SWEEPS = 1000


def unset_without_steps(attempt: Attempt) -> tuple[Attempt, tuple[Finding, ...]]:
    """Name the mistake of a result that only the loop sets, so that zero steps fail.

    Return the attempt without those cases, and the finding.
    """
    idle = attempt.idle_cases
    faulty = [name for name, failing in attempt.wrong.items() if idle & set(failing)]
    elsewhere = {failure.text for index, failure in attempt.crashes.items() if index not in idle}
    own = {i for i, f in attempt.crashes.items() if f.text not in elsewhere and not f.is_fatal}
    crashes = idle <= own and all(attempt.crashes[index].kind in _UNSET for index in idle)
    if len(idle) < 2 or not (crashes or _is_placeholder(attempt, faulty, idle)):
        return attempt, ()
    count = attempt.own_name(attempt.task.roles.name("step_count"))
    outcome = "what only the loop sets is not there to return"
    if not crashes:
        outcome = f"{faulty[0]} comes back as it was set up"
    message = (
        f"With {count} = 0 the loop never runs, so {outcome}. Work out the result after the loop."
    )
    return attempt.without(idle), (Finding("zero-steps", message),)


def _is_placeholder(attempt: Attempt, faulty: list[str], idle: set[int]) -> bool:
    """Return whether the one wrong value at zero steps is the same for all inputs."""
    if len(faulty) != 1 or len(attempt.wrong) == 1:
        return False
    return len({repr(attempt.values[index].get(faulty[0])) for index in idle}) == 1


def early_stop(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Name the mistake of stopping early: each wrong value is right for fewer steps."""
    task = attempt.task
    name = task.roles.name("step_count")
    failing = [i for i in attempt.wrong[output] if attempt.values[i].get(output) is not None]
    if len(failing) < 2 or min(task.step_count(task.cases[i]) for i in failing) < 2:
        return ()

    def is_earlier(index: int) -> bool:
        case, value = task.cases[index], attempt.values[index][output]
        fewer = (case.but(**{name: count}) for count in range(1, task.step_count(case)))
        # Such steps are short, so the usual tolerance would not tell them from other slips.
        return any(Close(task.answer(c, output), 1e-7).distance(value) <= 1 for c in fewer)

    if not (
        all(map(is_earlier, failing)) if task.has_oracle else _skips_last_step(attempt, output)
    ):
        return ()
    message = "The later steps have no effect on it."
    if _may_leave_a_loop(attempt):
        message = "It stops before the last step, while the weights still move."
    return (Finding("stops-early", message),)


def _skips_last_step(attempt: Attempt, output: str) -> bool:
    """Return whether the steps are right, but one fewer changes nothing wherever it is wrong."""
    task, caller = attempt.task, attempt.caller
    answered = [i for i, values in enumerate(attempt.values) if output in values]
    failing = [i for i in answered if i in attempt.wrong[output]]
    if sum(task.step_count(task.cases[i]) > 0 for i in answered if i not in failing) < 2:
        return False
    name, cases = task.roles.name("step_count"), [task.cases[i] for i in failing]
    replies = caller.run([case.but(**{name: task.step_count(case) - 1}) for case in cases]).replies
    return len(replies) == len(failing) and not any(
        differ(attempt.values[index][output], caller.values(reply).get(output))
        for index, reply in zip(failing, replies)
    )


def _may_leave_a_loop(attempt: Attempt) -> bool:
    """Return whether the code has a test that can end a loop."""
    statements = attempt.caller.runner.graph.reach(attempt.caller.function).statements
    nodes = [node for s in statements if s.node for node in ast.walk(s.node)]
    inside = (part for node in nodes if isinstance(node, ast.For) for part in ast.walk(node))
    tests = (part for node in inside if isinstance(node, ast.If) for part in ast.walk(node))
    exits = any(isinstance(node, ast.Break | ast.Return) for node in tests)
    return exits or any(isinstance(node, ast.While) for node in nodes)


def faulty_sweeps(attempt: Attempt, output: str) -> tuple[Finding, ...]:
    """Name the mistake of coordinate descent that stops too soon or uses stale weights."""

    def on_the_way(index: int, stale: bool = False) -> bool:
        expectation, value = attempt.task.expected[index][output], attempt.values[index][output]
        return isinstance(expectation, Stationary) and any(
            Close(w, 1e-9, 1e-12).distance(value) <= 1
            for w in islice(expectation.approach(stale), _MOST_SWEEPS)
        )

    answered = [i for i, values in enumerate(attempt.values) if output in values]
    failing = [i for i in answered if i in attempt.wrong[output]]
    if failing and all(map(on_the_way, failing)):
        tolerance = attempt.own_name(attempt.task.roles.name("tolerance")) or "the tolerance"
        message = (
            "The sweeps are right, but they stop too soon: the test must compare the largest "
            f"absolute change of all the weights with {tolerance}."
        )
        return (Finding("stops-early", message),)
    # Where stale sweeps diverge they leave nothing to compare, so the cases that settled tell.
    settled = [i for i in answered if i not in failing]
    if all(on_the_way(i, stale=True) for i in settled) and not all(map(on_the_way, settled)):
        message = (
            "Every update in a sweep uses the weights from before it, which can diverge; each "
            "must see the ones just updated."
        )
        return (Finding("stale-weights", message),)
    return ()
