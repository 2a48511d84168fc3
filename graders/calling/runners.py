"""Holds a runner for each of the files that a submission's exercises are spread over."""

from collections.abc import Iterator, Sequence

from ..sandbox.launcher import Launcher
from ..source.graph import Graph
from ..source.names import in_file
from ..source.submission import Submission
from .clock import Clock
from .runner import Rules, Runner


class Runners:
    """A runner for each file that defines one of `names`, found by that name.

    They share a launcher, which runs one worker at a time, and a clock.
    """

    def __init__(
        self,
        submission: Submission,
        names: Sequence[str],
        launcher: Launcher,
        rules: Rules,
        clock: Clock,
    ) -> None:
        self._clock = clock
        self._homes = {name: submission.home(name) for name in names}
        self._runners = {}
        for home in dict.fromkeys(self._homes.values()):
            own = [in_file(name) for name in names if self._homes[name] is home]
            self._runners[home] = Runner(Graph(home), own, launcher, rules, clock, self._close)

    def __getitem__(self, name: str) -> Runner:
        return self._runners[self._homes[name]]

    def __iter__(self) -> Iterator[Runner]:
        return iter(self._runners.values())

    def __enter__(self) -> "Runners":
        return self

    def __exit__(self, *_: object) -> None:
        self._clock.alarm.stop()
        self._close()

    def _close(self) -> None:
        for runner in self:
            runner.close()
