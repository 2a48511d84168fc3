"""Writes a plan's tasks into a starter's header, and makes them again from that header."""

from hashlib import sha256
from typing import TYPE_CHECKING, Any

from ridgemark.exercises import catalogue
from ridgemark.graders.oracles.oracle_task import OracleTask

from ..handout.header import Header
from .record import convention_from_json, convention_to_json
from .stored_interface import interface_from_json, interface_to_json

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
    exercise = task.exercise
    if exercise.id not in catalogue.topics() or catalogue.load(exercise.id) is not exercise:
        return None
    return [exercise.id, task.spec.points, interface_to_json(task.interface)]


def tasks_from_header(header: Header, seed: int) -> dict[str, OracleTask]:
    """Return those of the header's tasks that this catalogue can make, by id."""
    convention, tasks = convention_from_json(header.convention), {}
    for id, recipe in header.tasks.items():
        if recipe and recipe[0] in catalogue.topics():
            name, points, fields = recipe
            exercise, interface = catalogue.load(name), interface_from_json(fields)
            tasks[id] = OracleTask(
                exercise,
                (interface.convention or convention).restricted(exercise.depends_on),
                seed,
                interface=interface,
                points=float(points),
                dealt=header.dealt and not interface.convention,
            )
    return tasks
