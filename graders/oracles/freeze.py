"""Stores a task's cases, answers and mistakes as data, for a `FrozenTask` to read."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import takewhile
from random import Random
from typing import Any

import numpy as np

from ..exercise import Case
from ..expectations import Expectation
from ..sandbox import channel
from ..sandbox.limits import MB
from ..tasks.frozen_task import LARGEST_PART, Frozen, deflate
from ..tasks.frozen_values import NotData, pack
from ..tasks.task import CRASH, Suspect
from .further_help import further_help
from .oracle_task import OracleTask

_SMALL_CASES = 5


def freeze(task: OracleTask, rivals: Callable[[str], Iterable[Suspect]]) -> Frozen:
    """Store the cases, each single mistake and the given rivals of each output as data.

    Raise NotData if a value cannot be stored.
    """
    count, outputs = len(task.cases), task.spec.returns

    def record(case: Case, expected: Mapping[str, Expectation]) -> Any:
        inputs = {n: case.inputs[n] for n in (*task.spec.arguments, "slack") if n in case.inputs}
        return pack((inputs, dict(expected), {name: task.answer(case, name) for name in outputs}))

    def outcomes(suspects: Iterable[Suspect]) -> list[Any]:
        return [[s.findings, [_outcome(s.on(i)) for i in range(count)]] for s in suspects]

    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Wrong implementations have every reason to warn.
        cases = {
            "scored": list(map(record, task.cases, task.expected)),
            "edges": [task.edge(index) for index in range(count)],
            "roles": dict(task.roles.by_name),
            "hints": dict(task.hints),
            "small": [record(case, task.expect(case)) for case in _small_cases(task)],
        }
        singles = {o: takewhile(lambda s: len(s.findings) == 1, task.suspects(o)) for o in outputs}
        mistakes = {
            "suspects": [outcomes(singles[output]) for output in outputs],
            "rivals": [outcomes(rivals(output)) for output in outputs],
            "further": further_help(task),
        }
    try:
        return Frozen(deflate(cases), deflate(mistakes))
    except channel.TooLarge:
        raise NotData(f"more than {LARGEST_PART // MB} MB of values") from None


def _outcome(expectation: Any) -> Any:
    try:
        return pack(expectation)
    except NotData:
        return CRASH  # Such as a complex result: it matches nothing that a worker can send.


def _small_cases(task: OracleTask) -> list[Case]:
    """Return the simplest case, and then a few others of small whole numbers."""
    cases, stream = [task.simplest()], Random(0)

    def pick(options: int, scripted: list[int]) -> int:
        return scripted.pop(0) if scripted else stream.randrange(options)

    for seed in range(1, _SMALL_CASES):
        # The first pick asks for small whole numbers, and the second is the seed of their values.
        cases.append(task.draw(partial(pick, scripted=[0, seed])))
    return [cases[0], *sorted(cases[1:], key=lambda case: case.size)]
