"""What every benchmark shares: timing whole processes, the peers, and the table of ratios."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from core_exercises import EIGHT
from peers import PEERS

ROOT = Path(__file__).resolve().parents[1]


def assignment_toml(ids: Sequence[str] = EIGHT, convention: str = "ng") -> str:
    return (
        f'format = 1\ntitle = "Benchmark"\nconvention = "{convention}"\nexercises = {list(ids)}\n'
    )


class Timing(NamedTuple):
    """Seconds, and the peak memory of the largest single process."""

    wall: float
    cpu: float
    peak_mb: float


class Bench:
    """`root` is a scratch folder. `quick` asks a benchmark to leave out its largest sizes."""

    def __init__(self, root: Path, peers: Path | None, runs: int, quick: bool) -> None:
        self.root, self._peers, self.runs, self.quick = root, peers, runs, quick
        self.grade = Path(sys.executable).with_name("grade")
        self.peer = cache(self._peer)
        self.peer_time = cache(self._peer_time)
        # Users' Pythons cache bytecode and buffer their output, whatever this shell does.
        for name in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"):
            os.environ.pop(name, None)

    def write(self, name: str, text: str) -> Path:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def once(self, command: Sequence[Any], cwd: Path | None = None, status: int = 0) -> Timing:
        """Fails unless the command ends with that exit status."""
        with open(self.root / "log.txt", "wb") as log:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), cwd=cwd or self.root, stdout=log, stderr=log
            )
            _, ended, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(ended)
        if process.returncode != status:
            said = (self.root / "log.txt").read_text(errors="replace")[-2000:]
            raise RuntimeError(f"{command} ended with {process.returncode}:\n{said}")
        return Timing(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)

    def time(
        self, command: Sequence[Any], cwd: Path | None = None, status: int = 0, runs: int = 0
    ) -> Timing:
        """The median of several runs, after one to warm up."""
        samples = [self.once(command, cwd, status) for _ in range(1 + (runs or self.runs))][1:]
        return Timing(*map(statistics.median, zip(*samples)))

    def by_turns(self, *commands: Sequence[Any] | str, cwd: Path | None = None) -> list[float]:
        """Median seconds of each command or named peer, where a machine's drift would matter."""

        def seconds(command: Sequence[Any] | str) -> float:
            if isinstance(command, str):
                return float(self.peer(command).time_right())
            return self.once(command, cwd).wall

        turns = [[seconds(command) for command in commands] for _ in range(1 + 3 * self.runs)]
        return [statistics.median(samples) for samples in zip(*turns[1:])]

    def row(self, label: str, value: str, target: str = "", met: bool | None = None) -> None:
        verdict = {True: "met", False: "**missed**", None: ""}[met]
        print(f"| {label} | {value} | {target} | {verdict} |", flush=True)

    def ratio(
        self,
        label: str,
        seconds: float,
        base: float | None,
        name: str,
        *,
        most: float | None = None,
    ) -> None:
        """A time beside another from this run; `most` is the target for their ratio."""
        value = f"{seconds * 1000:.0f} ms" if seconds < 2 else f"{seconds:.1f} s"
        if base is None:
            self.row(label, f"{value}; {name} is not installed")
            return
        target, met = ("", None) if most is None else (f"≤ {most:.3g}×", seconds / base <= most)
        self.row(label, f"{value}, {seconds / base:.3g}× {name}", target, met)

    def _peer(self, name: str) -> Any:
        """A peer with its assignment built, or None if it is not installed."""
        pattern = f"lib/*/site-packages/{name.replace('-', '_')}-*.dist-info"
        if self._peers is None or not any(self._peers.glob(pattern)):
            return None
        return PEERS[name](self._peers, self.root / "peers" / name)

    def _peer_time(self, name: str) -> float | None:
        """Median seconds for one right submission. A slow peer is run only three times."""
        if (peer := self.peer(name)) is None:
            return None
        samples: list[float] = []
        while len(samples) < self.runs and (len(samples) < 3 or sum(samples) < 5):
            samples.append(peer.time_right())
        return statistics.median(samples)


def median_seconds(action: Callable[[], object], runs: int) -> float:
    """For what is called in this process."""
    samples = []
    for _ in range(1 + runs):
        start = time.perf_counter()
        action()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples[1:])
