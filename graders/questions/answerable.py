"""States what the engine needs from a question in order to grade it."""

from typing import Protocol

from ..calling.runner import Helpers, Runner
from ..report import Result
from ..tasks.task import Spec


class Answerable(Protocol):
    """A question that is answered with a top-level value, and that marks the answer itself."""

    spec: Spec

    def mark(self, runner: Runner, helpers: Helpers | None = None) -> Result:
        """Read the student's answer through `runner`, and return the result."""
