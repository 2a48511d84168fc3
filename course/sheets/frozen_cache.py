"""Keeps frozen tasks on disk, so that a run's processes share them in flat memory."""

import hashlib
from pathlib import Path

from ridgemark.graders.oracles.oracle_task import OracleTask
from ridgemark.graders.tasks.frozen_task import Frozen

from ..files import write_atomically
from ..variants.practice_writer import frozen


def frozen_in(folder: Path, task: OracleTask) -> Frozen | None:
    """Return the task's frozen form, from `folder` if it is there, or None if it has none."""
    name = ascii([task.spec.id, task.convention])
    key = hashlib.sha256(name.encode()).hexdigest()
    cases, mistakes = folder / f"{key}.cases", folder / f"{key}.mistakes"
    if not cases.exists():
        made = frozen(task) or Frozen(b"", b"")
        write_atomically(mistakes, made.mistakes)
        write_atomically(cases, made.cases)
    stored = Frozen(cases.read_bytes(), mistakes.read_bytes())
    return stored if stored.cases else None
