"""Writes an answer key's code: the model solutions, with the sheet's interface."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from ridgemark.exercises import notation
from ridgemark.graders.diagnosis.example import call_text
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.reference import Convention


def solution_file(
    tasks: Sequence[OracleTask], convention: Convention, load: Callable[[str], Any]
) -> str:
    """Return the source of a file that solves all of these tasks."""
    models = notation.solution_file([task.exercise for task in tasks], convention, load)
    adapted = [task for task in tasks if _is_adapted(task)]
    kept = {task.spec.id: task.exercise for task in tasks if task not in adapted}
    taken = [task.spec.id for task in adapted if task.spec.id not in kept]
    return "\n\n".join([_renamed(models, taken), *(_adapter(task, taken) for task in adapted)])


def solution(task: OracleTask, convention: Convention) -> str:
    """Return the source that solves one task, as its answer key prints it."""
    model = notation.solution(task.exercise, convention)
    if not _is_adapted(task):
        return model
    return _renamed(model, [task.spec.id]) + "\n\n" + _adapter(task, [task.spec.id])


def fixed(task: OracleTask) -> dict[str, str]:
    """Return the arguments that the assignment holds at one value, each value as Python source."""
    held = {name: value for name, value in task.fixed.items() if name in task.exercise.arguments}
    return {name: call_text("", (), [value])[1:-1] for name, value in held.items()}


def gaps(task: OracleTask) -> list[str]:
    """Return the arguments and results that the sheet asks for and the model solution lacks."""
    spec, exercise = task.spec, task.exercise
    known = {*exercise.arguments, *exercise.outputs}
    return [name for name in (*spec.arguments, *spec.returns) if name not in known]


def _is_adapted(task: OracleTask) -> bool:
    spec, exercise = task.spec, task.exercise
    own = (exercise.id, exercise.arguments, list(exercise.outputs))
    return (spec.id, spec.arguments, list(spec.returns)) != own


def _renamed(source: str, taken: Sequence[str]) -> str:
    """Put an underscore before the name of each model whose name an adapter needs."""
    for name in taken:
        source = re.sub(rf"(?<![\w.]){name}\(", f"_{name}(", source)
    return source


def _adapter(task: OracleTask, taken: Sequence[str]) -> str:
    spec, exercise = task.spec, task.exercise
    given = [name for name in exercise.arguments if name in (*spec.arguments, *task.fixed)]
    call = _renamed(f"{exercise.id}({', '.join(f'{name}={name}' for name in given)})", taken)
    lines = [
        f"{name} = {value}" for name, value in fixed(task).items() if name not in spec.arguments
    ]
    lines.append(f"{', '.join(exercise.outputs)} = {call}")
    lines += [f"{name} = None  # not in the model" for name in spec.returns if name in gaps(task)]
    body = "".join(f"    {line}\n" for line in [*lines, f"return {', '.join(spec.returns)}"])
    return f"def {spec.id}({', '.join(spec.arguments)}):\n{body}"
