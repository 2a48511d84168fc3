"""Computes the optional part of a practice file, which only the diagnosis reads."""

from typing import Any

from ..diagnosis.help_data import PARTS
from ..tasks.task import Task


def further_help(task: Task) -> dict[str, Any]:
    """Return the optional help for a task, as plain data."""
    return {name: compute(task) for name, compute in PARTS.items()}
