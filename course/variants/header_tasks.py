"""Writes a plan's tasks into a starter's header, and makes them again from that header."""

from hashlib import sha256
from typing import TYPE_CHECKING, Any

import numpy as np

from ridgemark.exercises import catalogue
from ridgemark.graders.exercise import NOTHING
from ridgemark.graders.oracles.oracle_task import Interface, OracleTask

from ..handout.header import Header
from .record import convention_from_json, convention_to_json

if TYPE_CHECKING:
    from .plan import Plan
    from .variants import Variant


def header_of(plan: "Plan", variant: "Variant") -> Header:
    """Return the header for one student's starter."""
    convention = convention_to_json(variant.convention)
    tasks = {task.spec.id: _recipe(task) for task in plan.tasks}
    identity = ascii([variant.student.id, variant.seed, convention, sorted(tasks)])
    mark = int.from_bytes(sha256(identity.encode()).digest()[:4], "big")
    rules = plan.rules._replace(stand_ins=dict(plan.rules.stand_ins))
    return Header(mark, plan.title, convention, variant.dealt, rules, tasks)


def _recipe(task: Any) -> list[Any] | None:
    """Return how to make a task from the catalogue, or None if it does not come from there."""
    if not isinstance(task, OracleTask):
        return None
    spec, exercise = task.spec, task.exercise
    if exercise.id not in catalogue.topics() or catalogue.load(exercise.id) is not exercise:
        return None
    # Only what differs from the exercise's own interface is stored, to keep the header short.
    interface: dict[str, Any] = {}
    if spec.functions != (exercise.id,):
        interface["functions"] = spec.functions
    if spec.arguments and spec.arguments != exercise.arguments:
        interface["arguments"] = spec.arguments
    if spec.returns and list(spec.returns) != list(exercise.outputs):
        interface["returns"] = list(spec.returns)
    if task.fixed:
        interface["fixed"] = {
            name: {"array": value.tolist()} if isinstance(value, np.ndarray) else value
            for name, value in task.fixed.items()
        }
    if spec.columns:
        interface["columns"] = spec.columns
    return [exercise.id, spec.points, interface]


def tasks_from_header(header: Header, seed: int) -> dict[str, OracleTask]:
    """Return those of the header's tasks that this catalogue can make, by id."""
    convention, tasks = convention_from_json(header.convention), {}
    for id, recipe in header.tasks.items():
        if recipe and recipe[0] in catalogue.topics():
            name, points, fields = recipe
            exercise = catalogue.load(name)
            tasks[id] = OracleTask(
                exercise,
                convention.restricted(exercise.depends_on),
                seed,
                interface=_interface(**fields),
                points=float(points),
                dealt=header.dealt,
            )
    return tasks


def _interface(fixed: Any = NOTHING, columns: bool = False, **names: Any) -> Interface:
    values = {key: np.array(v["array"]) if isinstance(v, dict) else v for key, v in fixed.items()}
    return Interface(**{key: tuple(v) for key, v in names.items()}, fixed=values, columns=columns)
