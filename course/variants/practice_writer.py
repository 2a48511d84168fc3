"""Writes a variant's practice file, which `handout.practice` reads."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ridgemark.graders.oracles.freeze import freeze
from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.tasks.frozen_task import Frozen, deflate
from ridgemark.graders.tasks.frozen_values import NotData
from ridgemark.graders.tasks.task import Suspect, Task
from ridgemark.reference import PRESETS

from ..handout.header import StoredRules
from ..handout.practice import join_parts
from .header_tasks import header_of
from .plan import Plan
from .variants import Variant


def frozen(task: OracleTask) -> Frozen | None:
    """Return a task's cases and mistakes as data, or None if its inputs or checks are code.

    Of the other conventions only two kinds are kept: the presets, since they give the stock
    answers, and those that differ from the task's in one option alone.
    """
    if task.spec.is_variable:
        return None  # Its one case is the official one.
    objectives = task.exercise.objectives
    stock = {
        (name, preset.objective(name), preset.bias_penalized)
        for name in objectives
        for preset in PRESETS.values()
    }

    def rivals(output: str) -> Iterator[Suspect]:
        own = task.convention
        for other, suspect in zip(own.rivals(task.exercise.depends_on), task.rivals(output)):
            poses = {(name, other.objective(name), other.bias_penalized) for name in objectives}
            is_stock = poses & stock and (other.bias_penalized or other.ones == "first")
            changed = set(other.options) - set(own.options)
            is_near = len(changed) == 1 and other._replace(options=own.options) == own
            if is_near or (is_stock and other.has_default_options):
                yield suspect

    try:
        return freeze(task, rivals)
    except NotData:
        return None


def practice_file(
    plan: Plan,
    variant: Variant,
    freezer: Callable[[OracleTask], Frozen | None] = frozen,
    tasks: Iterable[Any] | None = None,
) -> bytes:
    """Return the bytes of a variant's practice file.

    `plan` must not be an official one. `tasks` are stored in place of the plan's, if given.
    """
    header = header_of(plan, variant)
    entries: list[dict[str, Any]] = []
    parts: list[bytes] = []
    stored_tasks: Iterable[Any] = plan.tasks if tasks is None else tasks
    for task in stored_tasks:
        if not isinstance(task, Task):
            entries.append({"question": task.to_json()})
        elif all(stored := [freezer(way) for way in _ways(task)]):
            editions = {"editions": [way.spec for way in task.editions]} if task.editions else {}
            entries.append({"spec": task.spec, "dealt": task.dealt, **editions})
            parts += [part for way in stored for part in way or ()]
        else:
            entries.append({"left_out": task.spec.id})
    index = deflate([header.mark, header.title, StoredRules.of(header.rules), entries])
    return join_parts([index, *parts])


def _ways(task: Any) -> list[OracleTask]:
    return [task, *task.editions]
