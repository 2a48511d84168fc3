"""Writes an answer key's code: the model solutions, with the sheet's interface."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from ridgemark.exercises import notation
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.reference import Convention

from .adapted_problems import literal
from .adapted_solutions import Models, class_source, function_source
from .adapted_solutions import gaps as gaps
from .signatures import adapter_of, is_plain, owner_of

# The name in a call or a def, unless it is a method's.
_CALL = r"(?<![\w.])(?<!    def )\w+(?=\()"


def solution_file(
    tasks: Sequence[OracleTask], convention: Convention, load: Callable[[str], Any]
) -> str:
    """Return the source of a file that solves all of these tasks."""
    groups: dict[Convention, list[OracleTask]] = {}
    for task in tasks:
        groups.setdefault(task.interface.convention or convention, []).append(task)
    first = next(iter(groups.values()), [])
    adapted = [task for task in tasks if _is_adapted(task) or task not in first]
    taken = [adapter_of(task).function for task in adapted]
    sources, models = [], {}
    for number, (own, group) in enumerate(groups.items() or [(convention, [])], 1):
        source = notation.solution_file([task.exercise for task in group], own, load)
        names = {name: f"_{name}" for name in taken}
        if number > 1:
            # Each further convention has its own copies of the models, under other names.
            source = source.removeprefix("import numpy as np\n").lstrip()
            names = {name: f"_{name}_{number}" for name in re.findall(r"(?m)^def (\w+)", source)}
        sources.append(_renamed(source, names))
        models.update({task: names.get(task.exercise.id, task.exercise.id) for task in group})
    return "\n\n".join([*sources, *_interfaces(adapted, models)])


def solution(task: OracleTask, convention: Convention) -> str:
    """Return the source that solves one task, as its answer key prints it."""
    model = notation.solution(task.exercise, task.interface.convention or convention)
    if not _is_adapted(task):
        return model
    name = adapter_of(task).function
    own = f"_{name}" if name == task.exercise.id else task.exercise.id
    return "\n\n".join(
        [_renamed(model, {task.exercise.id: own}), *_interfaces([task], {task: own})]
    )


def fixed(task: OracleTask) -> dict[str, str]:
    """Return the arguments that the assignment holds at one value, each value as Python source."""
    held = {name: value for name, value in task.fixed.items() if name in task.exercise.arguments}
    return {name: literal(value) for name, value in held.items()}


def _is_adapted(task: OracleTask) -> bool:
    spec, exercise = task.spec, task.exercise
    own = (exercise.id, exercise.arguments, list(exercise.outputs))
    return not is_plain(task) or (spec.id, spec.arguments, list(spec.returns)) != own


def _renamed(source: str, names: dict[str, str]) -> str:
    """Give the models the names that leave the sheet's own free."""
    return re.sub(_CALL, lambda call: names.get(call[0], call[0]), source)


def _interfaces(tasks: Collection[OracleTask], models: Models) -> list[str]:
    """Return a function for each task, and one class for all the methods that belong to it."""
    sources = {}
    for task in tasks:
        if owner := owner_of(task):
            sources[owner] = class_source([t for t in tasks if owner_of(t) == owner], models)
        else:
            sources[task.spec.id] = function_source(task, models[task])
    return list(sources.values())
